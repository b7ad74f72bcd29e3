"""The rules of Qwixx, with the numbers that chapter 8 gives them.

After each rule is the code that applies it. `Table` is in game.py, `Sheet` and
`is_over` are in sheet.py, and `Game` is in record.py. The other names are in this file.

 1. Two to five players take turns as the roller, who rolls two white dice and four
    colored ones.                                                    Table
 2. Marks go from left to right.                                     can_mark
 3. In the white action, every player may mark the sum of the white dice, in any one
    row. They all choose at the same time.                           white_marks
 4. Then, in the color action, only the roller may mark one white die plus one colored
    die, in the row of that color.                                   color_marks
 5. The last box of a row needs five earlier marks in that row.      can_mark
    It earns an extra mark, the lock,                                Sheet.mark_count
    and it closes the row for every player.                          Table._mark
 6. In one white action, several players may each lock a row, and even the same
    row.                                                             Table.carry_out
 7. The die of a locked row leaves the game at once.                 can_mark
    So after another player's lock, the roller chooses the color mark
    again.                                                    moves_when_asked_again
 8. A roller who marks nothing takes a penalty of 5 points,          legal_moves
    unless the white action has already ended the game.              Table.carry_out
 9. The game ends at once when two rows are locked, or when anybody takes a fourth
    penalty.                                                         is_over
10. A row scores 1 + 2 + 3 + ... for its marks. The score is the sum of the rows, less
    the penalties.                                                   Sheet.score
    The highest score wins, and equal scores share the win.          Game.winners

A game gets its moves from moves.py, which gives the same answers as this file, only
faster. A test holds the two together.
"""

from __future__ import annotations

from collections.abc import Collection

from .actions import PASS, PENALTY, LegalMove
from .dice import Dice
from .sheet import COLORS, LAST_NUMBER, MARKS_TO_LOCK, Mark, Sheet, is_over


def can_mark(sheet: Sheet, mark: Mark, locked: Collection[str] = ()) -> bool:
    """May this box be marked, if the dice make its number?

    `locked` holds the colors of the rows that any player has locked.

    >>> sheet = qwixx.Sheet(red=(3, 6))
    >>> qwixx.rules.can_mark(sheet, qwixx.Mark("red", 8))
    True
    >>> qwixx.rules.can_mark(sheet, qwixx.Mark("red", 12))
    False
    """
    if mark.row in locked:
        return False  # rules 5 and 7
    if mark.number not in sheet.numbers_left(mark.row):
        return False  # rule 2
    if is_last_box(mark):
        return len(sheet.row(mark.row)) >= MARKS_TO_LOCK  # rule 5
    return True


def is_last_box(mark: Mark) -> bool:
    """Is this red 12, yellow 12, green 2 or blue 2? To mark it locks its row."""
    return mark.number == LAST_NUMBER[mark.row]


def white_marks(sheet: Sheet, dice: Dice, locked: Collection[str] = ()) -> list[Mark]:
    """Rule 3: the boxes that a player may choose from in the white action."""
    marks = [Mark(color, dice.white_sum) for color in COLORS]
    return [mark for mark in marks if can_mark(sheet, mark, locked)]


def color_marks(sheet: Sheet, dice: Dice, locked: Collection[str] = ()) -> list[Mark]:
    """Rule 4: the boxes that the roller may choose from in the color action.

    `sheet` and `locked` are as the white action left them. So a white mark counts as
    one of the five that the last box needs, even on the same roll.
    """
    if is_over(frozenset(locked)):
        return []  # rule 9: the white action ended the game
    marks = []
    for white_die in dice.white1, dice.white2:
        for color in COLORS:
            mark = Mark(color, white_die + getattr(dice, color))
            if can_mark(sheet, mark, locked) and mark not in marks:
                marks.append(mark)
    return marks


def legal_moves(
    sheet: Sheet, dice: Dice, locked: Collection[str] = (), is_roller: bool = True
) -> list[LegalMove]:
    """All that a player may do with a roll, in the order of `turn.moves`.

    >>> dice = qwixx.Dice(white1=1, white2=2, red=3, yellow=4, green=5, blue=6)
    >>> qwixx.rules.legal_moves(qwixx.Sheet(red=(4,)), dice, is_roller=False)
    [<white: yellow 3>, <white: green 3>, <white: blue 3>, <no mark>]
    """
    if not is_roller:
        moves = [
            _move(sheet, white, None) for white in white_marks(sheet, dice, locked)
        ]
        return [*moves, PASS]  # rule 8: only the roller can take a penalty

    # The color action alone.
    moves = [_move(sheet, None, color) for color in color_marks(sheet, dice, locked)]

    # The white action alone, or followed by the color action.
    for white in white_marks(sheet, dice, locked):
        moves.append(_move(sheet, white, None))
        sheet_now = sheet.with_mark(white)
        locked_now = {*locked, *sheet_now.locks}
        for color in color_marks(sheet_now, dice, locked_now):
            moves.append(_move(sheet, white, color))

    # Rule 8: the roller may always mark nothing, even if a box could be marked.
    return [*moves, PENALTY]


def moves_when_asked_again(
    sheet: Sheet, dice: Dice, locked: Collection[str], marked_white: bool
) -> list[LegalMove]:
    """The roller's moves after another player has locked a row in the white action.

    To keep strategies simple, we ask the roller for both marks in one move. But by
    rule 7 a die has now left the game. So the white mark stands, and the roller
    chooses the color mark again.
    """
    moves = [_move(sheet, None, color) for color in color_marks(sheet, dice, locked)]
    if marked_white:
        return [*moves, PASS]
    return [*moves, PENALTY]  # rule 8


def _move(sheet: Sheet, white: Mark | None, color: Mark | None) -> LegalMove:
    """The move that makes these marks, with what it skips and what it locks."""
    marks = tuple(mark for mark in (white, color) if mark is not None)
    after = sheet
    for mark in marks:
        after = after.with_mark(mark)
    locks = tuple(mark.row for mark in marks if is_last_box(mark))
    return LegalMove(white, color, marks, after.skipped - sheet.skipped, locks)
