"""Dice and moves: what a player may do with a roll."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from .sheet import COLORS, LAST_NUMBER, MARKS_TO_LOCK, ROW_INDEX, Mark, Row, Sheet, is_over, numbers_left


class Dice(NamedTuple):
    white1: int
    white2: int
    red: int
    yellow: int
    green: int
    blue: int

    @property
    def white_sum(self) -> int:
        return self.white1 + self.white2

    def color_sums(self, color: str) -> tuple[int, int]:
        """Rule 4: each white die plus the die of this color."""
        die = getattr(self, color)
        return self.white1 + die, self.white2 + die


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Move:
    """A mark for the white action and one for the color action. `Move()` marks nothing."""

    white: Mark | None = None
    color: Mark | None = None

    def __post_init__(self) -> None:
        for mark in self.white, self.color:
            if mark is not None and not isinstance(mark, Mark):
                raise TypeError(f"Each half of a Move is a Mark, such as Mark('red', 5), or None; not {mark!r}.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and (self.white, self.color) == (other.white, other.color)

    def __hash__(self) -> int:
        return hash((self.white, self.color))

    def __repr__(self) -> str:
        halves = [f"{action}: {mark}" for action, mark in (("white", self.white), ("color", self.color)) if mark]
        return f"<{', '.join(halves) or 'no mark'}>"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class LegalMove(Move):
    """One of `turn.moves`: a move that knows its effects. It equals the plain `Move` with the same marks."""

    marks: tuple[Mark, ...] = ()
    skipped: int = 0  # how many boxes it passes over
    locks: tuple[str, ...] = ()  # the rows that it locks
    penalty: bool = False

    def __repr__(self) -> str:
        return "<penalty>" if self.penalty else Move.__repr__(self)


PASS = LegalMove()
PENALTY = LegalMove(penalty=True)


@dataclass(frozen=True, slots=True, eq=False)
class Box:
    """A box to the right of a row's last mark."""

    mark: Mark
    skipped: int
    locks: tuple[str, ...]  # its row, if it is the last box
    marks_short: int  # how many more marks the row needs before this box may be marked
    known_moves: "KnownMoves"  # with this box as the white mark


def combine(white: Box | None, color: Box | None) -> LegalMove | None:
    """The move that marks one box in the white action and another in the color action, if that is legal."""
    if white is None or color is None:
        box = white or color
        if box is None or box.marks_short:  # rule 5
            return None
        return LegalMove(box.mark if white else None, box.mark if color else None, (box.mark,), box.skipped, box.locks)
    if white.mark.row != color.mark.row:
        skipped, legal = white.skipped + color.skipped, not (white.marks_short or color.marks_short)
    else:  # Rule 4: the same row again, but further right. The white mark counts towards rule 5.
        skipped, legal = color.skipped - 1, color.skipped > white.skipped and color.marks_short <= 1
    marks = white.mark, color.mark
    return LegalMove(*marks, marks, skipped, white.locks + color.locks) if legal else None


# The same boxes come up in every game. So each is made once, and `combine` is asked once about each pair.
class KnownMoves(dict[Box | None, LegalMove | None]):
    """The moves that start with one white mark, by the box of their color action."""

    white: Box | None = None

    def __missing__(self, color: Box | None) -> LegalMove | None:
        return self.setdefault(color, combine(self.white, color))


Boxes = tuple[Box | None, ...]  # one row's, indexed by number
_WITHOUT_WHITE = KnownMoves()
_LOCKED: Boxes = (None,) * 13


@cache
def _box(color: str, number: int, skipped: int, marks_short: int) -> Box:
    box = Box(Mark(color, number), skipped, (color,) if number == LAST_NUMBER[color] else (), marks_short, KnownMoves())
    box.known_moves.white = box
    return box


@cache
def _boxes(color: str, numbers: Row, marks_short: int) -> Boxes:
    boxes = list(_LOCKED)
    for skipped, number in enumerate(numbers):
        boxes[number] = _box(color, number, skipped, marks_short if number == LAST_NUMBER[color] else 0)
    return tuple(boxes)


@cache
def row_boxes(color: str, row: Row) -> Boxes:
    return _boxes(color, numbers_left(color, row), max(0, MARKS_TO_LOCK - len(row)))


def open_boxes(sheet: Sheet, locked: frozenset[str]) -> list[Boxes]:
    """Rules 2, 5 and 7: the boxes that are left in each row. A locked row has none."""
    rows = list(map(row_boxes, COLORS, sheet))
    for color in locked:
        rows[COLORS.index(color)] = _LOCKED
    return rows


def white_moves(rows: list[Boxes], dice: Dice) -> tuple[LegalMove, ...]:
    """Rule 3: a player who did not roll may mark the white sum in one row, or pass for free."""
    number, moves = dice[0] + dice[1], []
    for boxes in rows:
        if (box := boxes[number]) and (move := box.known_moves[None]):
            moves.append(move)
    moves.append(PASS)
    return tuple(moves)


def roller_moves(rows: list[Boxes], dice: Dice, locked: frozenset[str]) -> tuple[LegalMove, ...]:
    """Rules 3, 4 and 8: the white action, the color action, both in that order, or a penalty."""
    red, yellow, green, blue = rows
    white1, white2, r, y, g, b = dice
    number = white1 + white2
    offered: tuple[Box | None, ...] = red[white1 + r], yellow[white1 + y], green[white1 + g], blue[white1 + b]
    if white2 != white1:
        offered += red[white2 + r], yellow[white2 + y], green[white2 + g], blue[white2 + b]
    colors = None, *filter(None, offered)

    moves = [*map(_WITHOUT_WHITE.__getitem__, colors)]
    for white in red[number], yellow[number], green[number], blue[number]:
        if white is None:
            continue
        if white.locks and is_over(locked.union(white.locks)):  # rule 9: no color action follows
            moves.append(white.known_moves[None])
        else:
            moves += map(white.known_moves.__getitem__, colors)
    return (*filter(None, moves), PENALTY)


def color_moves(rows: list[Boxes], dice: Dice, locked: frozenset[str], marked_white: bool) -> tuple[LegalMove, ...]:
    """The roller's choices once the white action is over."""
    moves = [move for move in roller_moves(rows, dice, locked) if move.color and not move.white]
    return (*moves, PASS if marked_white else PENALTY)


def find_move(
    rows: list[Boxes], dice: Dice, locked: frozenset[str], white: Mark | None, color: Mark | None
) -> LegalMove | None:
    """The one of `roller_moves` that makes one or both of these marks, if any, found without listing the others."""
    moves, box = _WITHOUT_WHITE, None
    if white:
        first = rows[ROW_INDEX[white.row]][white.number]
        if not first or white.number != dice[0] + dice[1]:
            return None
        if color and first.locks and is_over(locked.union(first.locks)):
            return None
        moves = first.known_moves
    if color:
        index = ROW_INDEX[color.row]
        box = rows[index][color.number]
        if not box or color.number - dice[2 + index] not in dice[:2]:
            return None
    return moves[box]


def legal_moves(
    rows: list[Boxes], dice: Dice, locked: frozenset[str], is_roller: bool, white_done: bool, white_mark: object
) -> tuple[LegalMove, ...]:
    if white_done:
        return color_moves(rows, dice, locked, marked_white=white_mark is not None)
    return roller_moves(rows, dice, locked) if is_roller else white_moves(rows, dice)
