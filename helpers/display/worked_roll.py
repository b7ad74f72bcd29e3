"""One roll of Qwixx in three frames: the dice, the white action and the color action. The engine plays it."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from .. import qwixx
from ..qwixx import Mark, Move, Sheet
from ..qwixx.dice import dice_in_words
from ..qwixx.sheet import is_over
from . import qwixx_pictures as pictures
from .figures import show_scene
from .scene import Scene, Shape, Text

NAMES = "you", "rival"
EMPTY = Sheet()
WHITE_TOP = 92
COLOR_TOP = 280
HEIGHT = 452


def _legal_or_refused(turn: qwixx.Turn, move: Move) -> tuple[qwixx.LegalMove, str]:
    """The move, if it is legal. If not, what is left of it, and the reason."""
    reason = turn.why_not(move)
    if not reason:
        return turn.legal(move), ""
    if move.white and Move(white=move.white) in turn.moves:
        what_is_left = Move(white=move.white)
    elif Move(color=move.color) in turn.moves:
        what_is_left = Move(color=move.color)
    else:
        what_is_left = Move()
    whose = "Refused" if turn.is_roller else "Your rival is refused, and is told"
    return turn.legal(what_is_left), f"{whose}: {reason}"


def play_worked_roll(
    dice: Sequence[int], sheets: Sequence[Sheet], white: Sequence[str | None], color: Mark | None
) -> tuple[qwixx.Table, list[str]]:
    """Seat 0 rolls. Returns the table afterward, and the reason for each mark that was refused."""
    table = qwixx.Table(NAMES, seed=0, rolls=[dice, dice], sheets=sheets)
    white_marks = [Mark(row, table.dice.white_sum) if row else None for row in white]
    wishes = Move(white_marks[0], color), Move(white_marks[1])
    moves, refusals = zip(*map(_legal_or_refused, table.turns, wishes))
    table.play(moves)
    if table.white_done:  # the rival locked a row, so the roller is asked for the color action again
        move, refusal = _legal_or_refused(table.turns[0], Move(color=color))
        table.play([move])
        refusals += (refusal,)
    return table, list(dict.fromkeys(filter(None, refusals)))


def qwixx_roll(
    dice: Sequence[int],
    you: Sheet = EMPTY,
    rival: Sheet = EMPTY,
    white: Sequence[str | None] = (None, None),
    color: tuple[str, int] | None = None,
) -> None:
    """Picture one roll, on which you are the roller. `you` and `rival` are the sheets before it.

    `white` names the row in which each of you marks the white sum, or None. `color` is your colored mark, such as
    `("red", 9)`. A mark that breaks a rule is left out, and the picture says why.
    """
    table, refusals = play_worked_roll(dice, [you, rival], white, Mark(*color) if color else None)
    step = table.steps[0]
    after_white = [sheet.with_mark(mark) if mark else sheet for sheet, mark in zip([you, rival], step.white_marks)]
    locked_before = {*you.locks, *rival.locks}
    locked_between = {*after_white[0].locks, *after_white[1].locks}

    rolled = f"1. You roll. The white dice make {step.dice.white_sum}."
    yours, theirs = (str(mark or "nothing") for mark in step.white_marks)
    white_words = f"2. The white action: you mark {yours}, and your rival marks {theirs}."
    color_words = f"3. The color action: you mark {step.color_mark or 'nothing'}."
    if is_over(frozenset(locked_between)):
        color_words = "3. There is no color action, because the game is over."
    notes = [*refusals, "You marked nothing, so you take a penalty." if step.penalty else ""]
    notes.append("" if table.asked else pictures.result_words(table.game))
    said = " ".join(filter(None, notes))

    shapes: list[Shape] = pictures.dice_shapes(10, 8, step.dice, locked_before)
    shapes.append(Text(400, 32, rolled, 18, bold=True))
    shapes.append(Text(8, WHITE_TOP, white_words, 18, bold=True))
    new_marks = [[mark] if mark else [] for mark in step.white_marks]
    shapes += pictures.sheet_grid(WHITE_TOP + 14, after_white, NAMES, locked_between, new_marks)[0]
    shapes.append(Text(8, COLOR_TOP, color_words, 18, bold=True))
    new_mark = [step.color_mark] if step.color_mark else []
    shapes += pictures.sheet_shapes(8, COLOR_TOP + 14, step.sheets[0], NAMES[0], step.locked, new_mark)
    shapes += [Text(462, COLOR_TOP + 54 + 24 * n, line, 17) for n, line in enumerate(textwrap.wrap(said, 44))]
    told = [f"Dice: {dice_in_words(step.dice, locked_before)}.", rolled, white_words, color_words, said]
    told.append(f"Your sheet: {pictures.sheet_words(step.sheets[0])}.")
    show_scene(Scene(900, HEIGHT, " ".join(filter(None, told)), shapes))
