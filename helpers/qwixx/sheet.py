"""The score sheet: its rows, which boxes may be marked, and what the marks are worth.

Comments and messages throughout this package cite the rules by their numbers in chapter 8.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

RISING = tuple(range(2, 13))
ROWS = {"red": RISING, "yellow": RISING, "green": RISING[::-1], "blue": RISING[::-1]}
COLORS = tuple(ROWS)
LAST_NUMBER = {color: numbers[-1] for color, numbers in ROWS.items()}
MARKS_TO_LOCK = 5
PENALTY_POINTS = 5
PENALTIES_TO_END = 4
LOCKS_TO_END = 2
ROW_INDEX = {color: index for index, color in enumerate(COLORS)}

# build(Sheet, fields) is Sheet(*fields) in a third of the time. A game makes some 200 named tuples.
build = tuple.__new__

Row = tuple[int, ...]  # the numbers marked in one row, from left to right


def check_color(color: str) -> str:
    if color not in COLORS:
        raise ValueError(f"There is no {color!r} row. The rows are {', '.join(COLORS)}.")
    return color


@dataclass(frozen=True, slots=True)
class Mark:
    """A cross in one box."""

    row: str
    number: int

    def __post_init__(self) -> None:
        if self.number not in ROWS[check_color(self.row)]:
            raise ValueError(f"There is no box {self.number!r}. Each row has the numbers 2 to 12.")

    @property
    def column(self) -> int:
        """How far the box is from the left edge of the sheet, from 0 to 10."""
        return ROWS[self.row].index(self.number)

    def __str__(self) -> str:
        return f"{self.row} {self.number}"


def numbers_left(color: str, row: Row) -> Row:
    """Rule 2: marks go from left to right, so only the boxes beyond the last mark are left."""
    return ROWS[color][ROWS[color].index(row[-1]) + 1 :] if row else ROWS[color]


def points(marks: int) -> int:
    """Rule 10: what a row with this many marks scores."""
    return marks * (marks + 1) // 2


def mark_count(color: str, row: Row) -> int:
    """The marks in a row. By rule 5, the last box earns one more: the lock."""
    return len(row) + (LAST_NUMBER[color] in row)


@cache
def _row_score(color: str, row: Row) -> int:
    return points(mark_count(color, row))


class Sheet(NamedTuple):
    """One player's sheet. It never changes: marking it gives a new one."""

    red: Row = ()
    yellow: Row = ()
    green: Row = ()
    blue: Row = ()
    penalties: int = 0

    def row(self, color: str) -> Row:
        """The numbers marked in a row, from left to right."""
        return getattr(self, check_color(color))

    def mark_count(self, color: str) -> int:
        """How many marks count towards a row's score, the lock included."""
        return mark_count(color, self.row(color))

    def numbers_left(self, color: str) -> Row:
        """The numbers to the right of a row's last mark, whether or not someone has locked the row."""
        return numbers_left(color, self.row(color))

    @property
    def score(self) -> int:
        return sum(map(_row_score, COLORS, self)) - PENALTY_POINTS * self.penalties

    @property
    def skipped(self) -> int:
        """How many boxes have been passed over and lost."""
        return sum(len(ROWS[c]) - len(self.row(c)) - len(self.numbers_left(c)) for c in COLORS)

    @property
    def locks(self) -> tuple[str, ...]:
        """The rows that this player has locked."""
        return tuple(color for color in COLORS if not self.numbers_left(color))

    def with_mark(self, mark: Mark) -> "Sheet":
        fields: list = [*self]
        fields[ROW_INDEX[mark.row]] += (mark.number,)
        return build(Sheet, fields)

    def with_penalty(self) -> "Sheet":
        return self._replace(penalties=self.penalties + 1)

    def __repr__(self) -> str:
        def cell(color: str, number: int) -> str:
            return "X" if number in self.row(color) else str(number) if number in self.numbers_left(color) else "."

        rows = [f"{c:7}" + "".join(f"{cell(c, n):>3}" for n in ROWS[c]) + "  lock" * (c in self.locks) for c in COLORS]
        return "\n".join([*rows, f"penalties {self.penalties}, score {self.score}"])


def is_over(locked: frozenset[str], penalties: int = 0) -> bool:
    """Rule 9: two locked rows, or a fourth penalty, end the game."""
    return len(locked) >= LOCKS_TO_END or penalties >= PENALTIES_TO_END
