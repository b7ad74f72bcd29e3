"""What a strategy is shown when it is asked for a move."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .moves import Dice, LegalMove, Move
from .sheet import COLORS, MARKS_TO_LOCK, Mark, Sheet, is_over


class Player:
    """What belongs to one player for the length of one game."""

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self.seed = seed
        self.memory: dict[Any, Any] = {}

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


class Turn(NamedTuple):
    """A read-only view of the game from one seat. A strategy returns one of its `moves`."""

    number: int  # 1 for the game's first roll
    seat: int
    roller: int
    dice: Dice
    sheets: tuple[Sheet, ...]  # everybody's, in seat order
    locked: frozenset[str]
    moves: tuple[LegalMove, ...]  # the last one marks nothing
    player: Player
    white_done: bool = False  # the roller is being asked again, for the color action alone
    white_mark: Mark | None = None  # if so, what the roller marked in the white action

    @property
    def is_roller(self) -> bool:
        return self.seat == self.roller

    @property
    def sheet(self) -> Sheet:
        return self.sheets[self.seat]

    @property
    def opponents(self) -> tuple[Sheet, ...]:
        """The other players' sheets, starting with the next seat."""
        return self.sheets[self.seat + 1 :] + self.sheets[: self.seat]

    @property
    def rng(self) -> np.random.Generator:
        """This player's own random numbers. Using them does not change the dice."""
        return self.player.rng

    @property
    def memory(self) -> dict[Any, Any]:
        """A dict that lasts for one game, for whatever the strategy wants to remember."""
        return self.player.memory

    def legal(self, move: object) -> LegalMove:
        """The one of `moves` that equals `move`. Raises IllegalMove if there is none."""
        for candidate in self.moves:
            if candidate is move:  # the usual case, and far quicker than ==
                return candidate
        if isinstance(move, Move) and move in self.moves:
            return self.moves[self.moves.index(move)]
        raise IllegalMove(self, move)

    def sheet_after(self, move: Move) -> Sheet:
        move, sheet = self.legal(move), self.sheet
        for mark in move.marks:
            sheet = sheet.with_mark(mark)
        return sheet.with_penalty() if move.penalty else sheet

    def score_after(self, move: Move) -> int:
        return self.sheet_after(move).score

    def locked_after(self, move: Move) -> frozenset[str]:
        return self.locked.union(self.legal(move).locks)

    def ends_game(self, move: Move) -> bool:
        """Would this move end the game, whatever the others do?"""
        return is_over(self.locked_after(move), self.sheet.penalties + self.legal(move).penalty)

    def why_not(self, move: object) -> str | None:
        """The rule that forbids a move, in words, or None if the move is legal."""
        if not isinstance(move, Move):
            advice = (
                " Is a return statement missing, or was no move good enough? To mark nothing is a move too."
                if move is None
                else ""
            )
            return f"A strategy must return a Move, but this one returned {move!r:.80}.{advice}"
        if move in self.moves:
            return None
        if move.white and self.white_done:
            return "The white action is over; only the color action is left (rule 4)."
        if move.white and move.white.number != self.dice.white_sum:
            return f"The white dice add up to {self.dice.white_sum}, not {move.white.number} (rule 3)."
        if move.white and Move(move.white) not in self.moves:
            return _why_closed(move.white, self.sheet, self.locked)
        assert move.color  # marking nothing is always legal, and the white half is sound
        if not self.is_roller:
            return "Only the roller may use the colored dice (rule 4)."
        white_alone = Move(move.white)
        sheet, locked = self.sheet_after(white_alone), self.locked_after(white_alone)
        if is_over(locked):
            return f"Marking {move.white} ends the game, so there is no color action (rule 9)."
        sums = sorted(set(self.dice.color_sums(move.color.row)))
        if move.color.row not in locked and move.color.number not in sums:
            made = " or ".join(map(str, sums))
            return f"A white die and the {move.color.row} die make {made}, not {move.color.number} (rule 4)."
        return _why_closed(move.color, sheet, locked)

    def __repr__(self) -> str:
        dice = ", ".join(f"{color} {getattr(self.dice, color)}" for color in COLORS if color not in self.locked)
        role = "color action only" if self.white_done else "roller" if self.is_roller else "not the roller"
        locked = "".join(f"; {color} is locked" for color in COLORS if color in self.locked)
        return (
            f"Roll {self.number}, seat {self.seat} ({role})\n"
            f"white {self.dice.white1} and {self.dice.white2}, {dice}{locked}\n{self.sheet!r}"
        )


Strategy = Callable[[Turn], Move]


def _why_closed(mark: Mark, sheet: Sheet, locked: frozenset[str]) -> str:
    name, row = str(mark).capitalize(), sheet.row(mark.row)
    if mark.row in locked:
        return f"The {mark.row} row is locked, and its die has left the game (rules 5 and 7)."
    if mark.number in row:
        return f"{name} is marked already (rule 2)."
    if mark.number not in sheet.numbers_left(mark.row):
        return f"{name} lies to the left of your {mark.row} {row[-1]}, and marks go left to right (rule 2)."
    return f"{name} needs {MARKS_TO_LOCK} earlier marks in the {mark.row} row; you have {len(row)} (rule 5)."


class IllegalMove(ValueError):
    """A strategy broke a rule. `.turn` is the position and `.move` is what the strategy returned."""

    def __init__(self, turn: Turn, move: object) -> None:
        super().__init__(turn, move)
        self.turn, self.move = turn, move

    def __str__(self) -> str:
        who = f"{self.turn.player.name} (seat {self.turn.seat}), roll {self.turn.number}"
        return f"{who}: {self.turn.why_not(self.move)} Choose one of turn.moves.\n{self.turn!r}"
