"""What a strategy is shown when it is asked for a move."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from . import refusals
from .actions import LegalMove, Move
from .dice import Dice, dice_in_words
from .sheet import COLORS, Mark, Sheet, is_over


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
    """The game as one player sees it. A strategy takes one, and returns one of `moves`.

    moves: every legal move. Each is a `LegalMove`. The last one marks nothing.
    number: which roll of the game this is, starting from 1.
    seat: your seat, starting from 0.
    roller: the seat of the player who rolled. See also `is_roller`.
    dice: the roll.
    sheets: everybody's sheet, in seat order. See also `sheet` and `opponents`.
    locked: the colors of the rows that anybody has locked.
    player: it holds your own random generator, `turn.rng`, and `turn.memory`, a
        dictionary that lasts for one game.
    white_done: nearly always False. It is True when you are the roller, and another
        player has just locked a row in the white action. Unless that has ended the
        game, you are then asked again, for the color action alone.
    white_mark: when `white_done` is True, your mark in the white action, or None.

    `score_after`, `sheet_after` and `ends_game` say what a legal move would do, and
    `why_not` says why a move is illegal.

    >>> table = qwixx.Table(["you", "rival"], rolls=[(1, 2, 3, 4, 5, 6)])
    >>> turn = table.turns[1]  # you rolled, and this is what your rival sees
    >>> turn.moves
    (<white: red 3>, <white: yellow 3>, <white: green 3>, <white: blue 3>, <no mark>)
    >>> turn.moves[0].skipped
    1
    >>> turn.score_after(turn.moves[0])
    1
    """

    number: int
    seat: int
    roller: int
    dice: Dice
    sheets: tuple[Sheet, ...]
    locked: frozenset[str]
    moves: tuple[LegalMove, ...]
    player: Player
    white_done: bool = False
    white_mark: Mark | None = None

    @property
    def is_roller(self) -> bool:
        """Did you roll these dice? Only the roller has a color action, or a penalty."""
        return self.seat == self.roller

    @property
    def sheet(self) -> Sheet:
        """Your own sheet."""
        return self.sheets[self.seat]

    @property
    def opponents(self) -> tuple[Sheet, ...]:
        """The other players' sheets, starting with the next seat."""
        return self.sheets[self.seat + 1 :] + self.sheets[: self.seat]

    @property
    def rng(self) -> np.random.Generator:
        """Your own NumPy generator of random numbers. It does not change the dice."""
        return self.player.rng

    @property
    def memory(self) -> dict[Any, Any]:
        """A dict that lasts for one game, for whatever you want to remember."""
        return self.player.memory

    def legal(self, move: object) -> LegalMove:
        """The one of `moves` that equals `move`. Raises IllegalMove if none does."""
        for candidate in self.moves:
            if candidate is move:  # the usual case, and far quicker than ==
                return candidate
        if isinstance(move, Move) and move in self.moves:
            return self.moves[self.moves.index(move)]
        raise IllegalMove(self, move)

    def sheet_after(self, move: Move) -> Sheet:
        """Your sheet as it would be after a move. The game itself does not change."""
        move = self.legal(move)
        sheet = self.sheet
        for mark in move.marks:
            sheet = sheet.with_mark(mark)
        if move.penalty:
            sheet = sheet.with_penalty()
        return sheet

    def score_after(self, move: Move) -> int:
        """Your score as it would be after a move. An illegal move is an error."""
        return self.sheet_after(move).score

    def locked_after(self, move: Move) -> frozenset[str]:
        """The colors that would be locked after a move, if nobody else locks a row."""
        return self.locked.union(self.legal(move).locks)

    def ends_game(self, move: Move) -> bool:
        """Would this move end the game, if nobody else locks a row on this roll?"""
        penalties = self.sheet.penalties
        if self.legal(move).penalty:
            penalties += 1
        return is_over(self.locked_after(move), penalties)

    def why_not(self, move: object) -> str | None:
        """The rule that forbids a move, in words, or None if the move is legal.

        >>> turn = qwixx.Table(["you", "rival"], rolls=[(1, 2, 3, 4, 5, 6)]).turns[0]
        >>> turn.why_not(qwixx.Move(white=qwixx.Mark("red", 7)))
        'The white dice add up to 3, not 7 (rule 3).'
        """
        return refusals.why_not(self, move)

    def __repr__(self) -> str:
        if self.white_done:
            role = "color action only"
        elif self.is_roller:
            role = "roller"
        else:
            role = "not the roller"
        dice = dice_in_words(self.dice, self.locked)
        for color in COLORS:
            if color in self.locked:
                dice += f"; {color} is locked"
        return f"Roll {self.number}, seat {self.seat} ({role})\n{dice}\n{self.sheet!r}"


Strategy = Callable[[Turn], Move]


class IllegalMove(ValueError):
    """A strategy broke a rule. `.turn` is what it saw, and `.move` is its answer."""

    def __init__(self, turn: Turn, move: object) -> None:
        super().__init__(turn, move)
        self.turn = turn
        self.move = move

    def __str__(self) -> str:
        turn = self.turn
        who = f"{turn.player.name} (seat {turn.seat}), roll {turn.number}"
        return f"{who}: {turn.why_not(self.move)} Choose one of turn.moves.\n{turn!r}"
