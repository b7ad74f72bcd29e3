"""Correct versions of the functions of the Qwixx project's first stage, for its checks to lend.

Each translates the exercise's lists and dicts and asks the engine, so none of them is a solution to copy.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .. import qwixx
from ..qwixx import COLORS, ROWS, Dice, Mark, Move, Sheet, Turn, house, moves, rules
from ..qwixx.sheet import is_over
from ..qwixx.turn import Player

Plain = dict[str, Any]  # a sheet or a roll, as the exercise writes it
Pick = Callable[[list[tuple[str, int]]], tuple[str, int]]


def _sheet(sheet: Plain) -> Sheet:
    return Sheet._make([*(tuple(sheet[color]) for color in COLORS), sheet["penalties"]])


def as_plain(sheet: Sheet) -> Plain:
    return {**{color: list(sheet.row(color)) for color in COLORS}, "penalties": sheet.penalties}


def _turn(sheet: Plain, dice: Plain, locked: Iterable[str]) -> Turn:
    mine = _sheet(sheet)
    rolled = Dice(**dice)
    closed = frozenset(locked)
    legal = moves.roller_moves(moves.open_boxes(mine, closed), rolled, closed)
    return Turn(1, 0, 0, rolled, (mine,), closed, legal, Player("", 0))


def _pairs(singles: Iterable[Move]) -> list[tuple[str, int]]:
    return list(dict.fromkeys((m.row, m.number) for move in singles for m in (move.white, move.color) if m))


def column(color: str, number: int) -> int:
    return Mark(color, number).column


def can_mark(sheet: Plain, color: str, number: int, locked: Iterable[str]) -> bool:
    return number in ROWS[color] and rules.can_mark(_sheet(sheet), Mark(color, number), frozenset(locked))


def legal_marks(sheet: Plain, dice: Plain, locked: Iterable[str]) -> list[tuple[str, int]]:
    return _pairs(move for move in _turn(sheet, dice, locked).moves if len(move.marks) == 1)


def add_mark(sheet: Plain, color: str, number: int) -> Plain:
    return as_plain(_sheet(sheet).with_mark(Mark(color, number)))


def add_penalty(sheet: Plain) -> Plain:
    return as_plain(_sheet(sheet).with_penalty())


def locked_rows(sheets: Sequence[Plain]) -> list[str]:
    return list(dict.fromkeys(color for sheet in sheets for color in _sheet(sheet).locks))


def sheet_score(sheet: Plain) -> int:
    return _sheet(sheet).score


def game_over(sheets: Sequence[Plain]) -> bool:
    return is_over(frozenset(locked_rows(sheets)), max(sheet["penalties"] for sheet in sheets))


def default_mark(sheet: Plain, dice: Plain, locked: Iterable[str], pick: Pick) -> tuple[str, int] | None:
    tied = _pairs(house.leftmost_moves(_turn(sheet, dice, locked)))
    return pick(tied) if tied else None


def play_roll(sheets: Sequence[Plain], roller: int, dice: Plain, pick: Pick) -> list[Plain]:
    turn = _turn(sheets[roller], dice, locked_rows(sheets))
    by_mark = {pair: move for move in house.leftmost_moves(turn) for pair in _pairs([move])}
    after = as_plain(turn.sheet_after(by_mark[pick(list(by_mark))] if by_mark else turn.moves[-1]))
    return [after if seat == roller else sheet for seat, sheet in enumerate(sheets)]


_IN_ORDER = (
    column, can_mark, legal_marks, add_mark, add_penalty, locked_rows, sheet_score, game_over, default_mark, play_roll,
)  # fmt: skip


def before(question: str) -> dict[str, Callable]:
    """The functions that come before this one in the exercise, by name."""
    names = [function.__name__ for function in _IN_ORDER]
    if question in names:
        names = names[: names.index(question)]
    return dict(zip(names, _IN_ORDER))


def engine_game(seed: int, players: int = 2) -> tuple[list[Plain], list[Plain]]:
    """The rolls and final sheets of a game between default strategies that break ties as `min` does."""

    def default(turn: Turn) -> Move:
        return min(house.leftmost_moves(turn), key=lambda move: _pairs([move]))

    game = qwixx.play_game([default] * players, seed=seed)
    return [dice._asdict() for dice in game.rolls], [as_plain(sheet) for sheet in game.sheets]
