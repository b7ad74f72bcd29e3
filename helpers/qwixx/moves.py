"""The same rules as rules.py, made fast. To learn a rule, read that file, not this one.

The same boxes come up in game after game. So each `Box` is made only once, and each
remembers the moves that start with it. Listing a turn's moves is then a few look-ups.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from .actions import PASS, PENALTY, LegalMove
from .dice import Dice
from .sheet import (
    COLORS,
    LAST_NUMBER,
    MARKS_TO_LOCK,
    ROW_INDEX,
    Mark,
    Row,
    Sheet,
    is_over,
    numbers_left,
)


@dataclass(frozen=True, slots=True, eq=False)
class Box:
    """A box to the right of a row's last mark."""

    mark: Mark
    skipped: int  # how many boxes lie between that mark and this box
    locks: tuple[str, ...]  # its row, if it is the last box
    marks_needed: int  # how many more the row needs before this box may be marked
    known_moves: KnownMoves  # those with this box as the white mark


def combine(white: Box | None, color: Box | None) -> LegalMove | None:
    """The move that marks these boxes in the two actions, or None if it is illegal."""
    boxes = [box for box in (white, color) if box is not None]
    if not boxes:
        return None

    if white and color and white.mark.row == color.mark.row:
        # Rule 4: the second must be further right. Rule 5: the first counts as a mark.
        is_legal = color.skipped > white.skipped and color.marks_needed <= 1
        skipped = color.skipped - 1
    else:
        is_legal = all(box.marks_needed == 0 for box in boxes)
        skipped = sum(box.skipped for box in boxes)
    if not is_legal:
        return None

    return LegalMove(
        white=white.mark if white else None,
        color=color.mark if color else None,
        marks=tuple(box.mark for box in boxes),
        skipped=skipped,
        locks=tuple(row for box in boxes for row in box.locks),
    )


class KnownMoves(dict[Box | None, LegalMove | None]):
    """The moves that start with one white mark, by the box of their color action."""

    white: Box | None = None

    def __missing__(self, color: Box | None) -> LegalMove | None:
        """Python calls this for a key that is not in the dict yet."""
        return self.setdefault(color, combine(self.white, color))


Boxes = tuple[Box | None, ...]  # one row's, by number. None is a box that is gone.
_NO_BOXES: Boxes = (None,) * 13
_WITHOUT_WHITE = KnownMoves()


@cache
def _box(color: str, number: int, skipped: int, marks_needed: int) -> Box:
    locks = (color,) if number == LAST_NUMBER[color] else ()
    box = Box(Mark(color, number), skipped, locks, marks_needed, KnownMoves())
    box.known_moves.white = box
    return box


@cache
def _boxes(color: str, numbers: Row, needed_to_lock: int) -> Boxes:
    boxes = list(_NO_BOXES)
    for skipped, number in enumerate(numbers):
        marks_needed = needed_to_lock if number == LAST_NUMBER[color] else 0
        boxes[number] = _box(color, number, skipped, marks_needed)
    return tuple(boxes)


@cache
def row_boxes(color: str, row: Row) -> Boxes:
    """The boxes that are left in a row with these marks."""
    needed_to_lock = max(0, MARKS_TO_LOCK - len(row))
    return _boxes(color, numbers_left(color, row), needed_to_lock)


def open_boxes(sheet: Sheet, locked: frozenset[str]) -> list[Boxes]:
    """The boxes that are left in each row. A locked row has none."""
    rows = list(map(row_boxes, COLORS, sheet))
    for color in locked:
        rows[ROW_INDEX[color]] = _NO_BOXES
    return rows


def legal_moves(
    rows: list[Boxes],
    dice: Dice,
    locked: frozenset[str],
    is_roller: bool,
    white_done: bool,
    white_mark: Mark | None,
) -> tuple[LegalMove, ...]:
    """The moves of a `Turn`. `rows` comes from `open_boxes`."""
    if white_done:
        return color_moves(rows, dice, locked, marked_white=white_mark is not None)
    if is_roller:
        return roller_moves(rows, dice, locked)
    return white_moves(rows, dice)


def white_moves(rows: list[Boxes], dice: Dice) -> tuple[LegalMove, ...]:
    """The moves of a player who did not roll."""
    white_sum = dice.white1 + dice.white2
    moves = []
    for boxes in rows:
        box = boxes[white_sum]
        if box is not None:
            move = box.known_moves[None]
            if move is not None:
                moves.append(move)
    moves.append(PASS)
    return tuple(moves)


def roller_moves(
    rows: list[Boxes], dice: Dice, locked: frozenset[str]
) -> tuple[LegalMove, ...]:
    """The roller's moves: the white action, the color action, both, or a penalty."""
    red, yellow, green, blue = rows
    white1, white2, red_die, yellow_die, green_die, blue_die = dice

    color_boxes: list[Box | None] = [None]  # None is to leave the color action out
    white_dice = (white1,) if white1 == white2 else (white1, white2)
    for white_die in white_dice:
        offered = (
            red[white_die + red_die],
            yellow[white_die + yellow_die],
            green[white_die + green_die],
            blue[white_die + blue_die],
        )
        for box in offered:
            if box is not None:
                color_boxes.append(box)

    # Each look-up gives a move, or None for two boxes that cannot both be marked.
    # `map(d.__getitem__, keys)` is a quicker way to write `[d[key] for key in keys]`.
    moves = list(map(_WITHOUT_WHITE.__getitem__, color_boxes))
    white_sum = white1 + white2
    for boxes in rows:
        white = boxes[white_sum]
        if white is None:
            continue
        known_moves = white.known_moves
        if white.locks and is_over(locked.union(white.locks)):
            moves.append(known_moves[None])  # rule 9: no color action follows
        else:
            moves += map(known_moves.__getitem__, color_boxes)
    return (*filter(None, moves), PENALTY)


def color_moves(
    rows: list[Boxes], dice: Dice, locked: frozenset[str], marked_white: bool
) -> tuple[LegalMove, ...]:
    """The roller's moves once the white action is over."""
    all_moves = roller_moves(rows, dice, locked)
    moves = [move for move in all_moves if move.color and not move.white]
    return (*moves, PASS if marked_white else PENALTY)


def find_move(
    rows: list[Boxes],
    dice: Dice,
    locked: frozenset[str],
    white: Mark | None,
    color: Mark | None,
) -> LegalMove | None:
    """The one of `roller_moves` with these marks, if any, without listing the rest."""
    known_moves = _WITHOUT_WHITE
    if white is not None:
        white_box = rows[ROW_INDEX[white.row]][white.number]
        if white_box is None or white.number != dice.white1 + dice.white2:
            return None
        if color and white_box.locks and is_over(locked.union(white_box.locks)):
            return None
        known_moves = white_box.known_moves
    if color is None:
        return known_moves[None]

    color_box = rows[ROW_INDEX[color.row]][color.number]
    if color_box is None or color.number not in dice.color_sums(color.row):
        return None
    return known_moves[color_box]
