"""The score sheet: its rows, its marks, and what the marks are worth.

Comments and messages cite the rules by their numbers. rules.py lists them.
"""

from dataclasses import dataclass
from typing import NamedTuple

RISING = (2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)
FALLING = RISING[::-1]
ROWS = {"red": RISING, "yellow": RISING, "green": FALLING, "blue": FALLING}
COLORS = tuple(ROWS)
LAST_NUMBER = {color: numbers[-1] for color, numbers in ROWS.items()}
ROW_INDEX = {color: index for index, color in enumerate(COLORS)}

MARKS_TO_LOCK = 5  # rule 5
PENALTY_POINTS = 5  # rule 8
LOCKS_TO_END = 2  # rule 9
PENALTIES_TO_END = 4  # rule 9

Row = tuple[int, ...]  # the numbers marked in one row, from left to right


def numbers_left(color: str, row: Row) -> Row:
    """Rule 2: marks go from left to right, so only boxes beyond the last are left."""
    numbers = ROWS[color]
    if not row:
        return numbers
    last_column = numbers.index(row[-1])
    return numbers[last_column + 1 :]


def mark_count(color: str, row: Row) -> int:
    """Rule 5: the last box of a row earns one more mark, the lock."""
    if LAST_NUMBER[color] in row:
        return len(row) + 1
    return len(row)


def is_over(locked: frozenset[str], penalties: int = 0) -> bool:
    """Rule 9: two locked rows, or one player's fourth penalty, end the game."""
    return len(locked) >= LOCKS_TO_END or penalties >= PENALTIES_TO_END


def points(marks: int) -> int:
    """Rule 10: what a row with this many marks scores. It is 1 + 2 + ... + marks.

    >>> qwixx.points(4)
    10
    """
    return marks * (marks + 1) // 2


@dataclass(frozen=True, slots=True)
class Mark:
    """A cross in one box. `row` is a color, and `number` is from 2 to 12.

    >>> mark = qwixx.Mark("green", 11)
    >>> print(mark)
    green 11
    """

    row: str
    number: int

    def __post_init__(self) -> None:
        if self.number not in ROWS[check_color(self.row)]:
            raise ValueError(
                f"There is no box {self.number!r}. Each row has the numbers 2 to 12."
            )

    @property
    def column(self) -> int:
        """How far the box is from the left edge of the sheet, from 0 to 10.

        >>> qwixx.Mark("green", 11).column  # green runs from 12 down to 2
        1
        """
        return ROWS[self.row].index(self.number)

    def __str__(self) -> str:
        return f"{self.row} {self.number}"


class Sheet(NamedTuple):
    """One player's sheet. It never changes: marking it gives a new one.

    red, yellow, green, blue: the numbers marked in that row, from left to right.
    penalties: how many penalties the player has taken.

    >>> sheet = qwixx.Sheet(red=(3, 4, 7), penalties=1)
    >>> sheet.score  # 1 + 2 + 3 for the marks, and -5 for the penalty
    1
    >>> sheet.numbers_left("red")
    (8, 9, 10, 11, 12)
    """

    red: Row = ()
    yellow: Row = ()
    green: Row = ()
    blue: Row = ()
    penalties: int = 0

    def row(self, color: str) -> Row:
        """The numbers marked in a row, from left to right."""
        return getattr(self, check_color(color))

    def mark_count(self, color: str) -> int:
        """How many marks count toward a row's score. A lock is one of them.

        >>> qwixx.Sheet(red=(2, 3, 4, 5, 6, 12)).mark_count("red")
        7
        """
        return mark_count(color, self.row(color))

    def numbers_left(self, color: str) -> Row:
        """The numbers to the right of a row's last mark.

        A sheet does not know what other players have locked. `turn.locked` does.
        """
        return numbers_left(color, self.row(color))

    @property
    def score(self) -> int:
        """The points for each of the four rows, less 5 for each penalty."""
        score = -PENALTY_POINTS * self.penalties
        for color in COLORS:
            score += points(mark_count(color, getattr(self, color)))
        return score

    @property
    def skipped(self) -> int:
        """How many boxes have been passed over, and so can never be marked.

        >>> qwixx.Sheet(red=(3, 4, 7)).skipped  # red 2, 5 and 6
        3
        """
        skipped = 0
        for color in COLORS:
            marked = len(self.row(color))
            left = len(self.numbers_left(color))
            skipped += len(ROWS[color]) - marked - left
        return skipped

    @property
    def locks(self) -> tuple[str, ...]:
        """The colors of the rows that this player has locked."""
        return tuple(color for color in COLORS if not self.numbers_left(color))

    def with_mark(self, mark: Mark) -> "Sheet":
        """A new sheet with one more mark. **It does not check that the mark is legal.**

        In a strategy, use `turn.sheet_after(move)`, which does.

        >>> qwixx.Sheet().with_mark(qwixx.Mark("red", 5)).red
        (5,)
        """
        fields: list = list(self)
        index = ROW_INDEX[mark.row]
        fields[index] = tuple(fields[index]) + (mark.number,)
        return Sheet._make(fields)

    def with_penalty(self) -> "Sheet":
        """A new sheet with one more penalty."""
        return self._replace(penalties=self.penalties + 1)

    def __repr__(self) -> str:
        lines = [self._row_as_text(color) for color in COLORS]
        lines.append(f"penalties {self.penalties}, score {self.score}")
        return "\n".join(lines)

    def _row_as_text(self, color: str) -> str:
        text = f"{color:7}"
        for number in ROWS[color]:
            if number in self.row(color):
                text += "  X"
            elif number in self.numbers_left(color):
                text += f"{number:3}"
            else:
                text += "  ."  # skipped
        if color in self.locks:
            text += "  lock"
        return text


def check_color(color: str) -> str:
    """Return the color, or raise an error if no row has it."""
    if color not in COLORS:
        raise ValueError(
            f"There is no {color!r} row. The rows are {', '.join(COLORS)}."
        )
    return color
