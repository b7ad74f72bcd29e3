"""Say why a move is not allowed. rules.py decides that; this only finds the words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .actions import Move
from .sheet import MARKS_TO_LOCK, Mark, Sheet, is_over

if TYPE_CHECKING:
    from .turn import Turn


def why_not(turn: Turn, move: object) -> str | None:
    """The first rule that a move breaks, in words, or None if it is legal."""
    if not isinstance(move, Move):
        words = f"A strategy must return a Move, but this one returned {move!r:.80}."
        if move is None:
            words += (
                " Is a return statement missing, or was no move good enough?"
                " To mark nothing is a move too."
            )
        return words
    if move in turn.moves:
        return None
    if move.white and Move(move.white) not in turn.moves:
        return _why_not_white(turn, move.white)
    assert move.color  # marking nothing is always legal, and the white half is sound
    return _why_not_color(turn, Move(move.white), move.color)


def _why_not_white(turn: Turn, mark: Mark) -> str:
    if turn.white_done:
        return "The white action is over; only the color action is left (rule 4)."
    white_sum = turn.dice.white_sum
    if mark.number != white_sum:
        return f"The white dice add up to {white_sum}, not {mark.number} (rule 3)."
    return _why_closed(mark, turn.sheet, turn.locked)


def _why_not_color(turn: Turn, white_half: Move, mark: Mark) -> str:
    if not turn.is_roller:
        return "Only the roller may use the colored dice (rule 4)."
    locked = turn.locked_after(white_half)
    if is_over(locked):
        return (
            f"Marking {white_half.white} ends the game, "
            "so there is no color action (rule 9)."
        )
    sums = sorted(set(turn.dice.color_sums(mark.row)))
    if mark.row not in locked and mark.number not in sums:
        made = " or ".join(str(number) for number in sums)
        return (
            f"A white die and the {mark.row} die make {made}, "
            f"not {mark.number} (rule 4)."
        )
    return _why_closed(mark, turn.sheet_after(white_half), locked)


def _why_closed(mark: Mark, sheet: Sheet, locked: frozenset[str]) -> str:
    name = str(mark).capitalize()
    row = sheet.row(mark.row)
    if mark.row in locked:
        return (
            f"The {mark.row} row is locked, "
            "and its die has left the game (rules 5 and 7)."
        )
    if mark.number in row:
        return f"{name} is marked already (rule 2)."
    if mark.number not in sheet.numbers_left(mark.row):
        return (
            f"{name} lies to the left of your {mark.row} {row[-1]}, "
            "and marks go left to right (rule 2)."
        )
    return (
        f"{name} needs {MARKS_TO_LOCK} earlier marks in the {mark.row} row; "
        f"you have {len(row)} (rule 5)."
    )
