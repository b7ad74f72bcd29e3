"""The course of a game: rolls, the two actions, locks, penalties and the end."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np

from .moves import PASS, Dice, LegalMove, Move, color_moves, open_boxes, roller_moves, row_boxes, white_moves
from .sheet import LAST_NUMBER, ROW_INDEX, Mark, Sheet, build, is_over
from .turn import Player, Strategy, Turn

Seed = int | np.random.Generator | None


class Step(NamedTuple):
    """One roll: what each seat marked, and the position afterwards."""

    roller: int
    dice: Dice
    white_marks: list[Mark | None]  # by seat
    color_mark: Mark | None
    penalty: bool
    sheets: tuple[Sheet, ...]
    locked: frozenset[str]


@dataclass(frozen=True, repr=False)
class Game:
    """The record of a game, complete enough to replay it."""

    names: tuple[str, ...]
    steps: tuple[Step, ...]
    seed: int

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        return self.steps[-1].sheets if self.steps else (Sheet(),) * len(self.names)

    @property
    def scores(self) -> list[int]:
        return [sheet.score for sheet in self.sheets]

    @property
    def winners(self) -> list[int]:
        """Rule 10: the seats with the top score share the win."""
        scores = self.scores
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    @property
    def rolls(self) -> list[Dice]:
        return [step.dice for step in self.steps]

    def share(self, seat: int) -> float:
        """1 for a win, 0 for a loss, and an equal part of 1 for a tie."""
        winners = self.winners
        return (seat in winners) / len(winners)

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {score}" for name, score in zip(self.names, self.scores))
        return f"Qwixx, {len(self.steps)} rolls: {scores}"


class OutOfRolls(ValueError):
    """The scripted rolls ended before the game did. `.game` is the game so far."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.game = game

    def __str__(self) -> str:
        return f"The game is not over after the {len(self.game.steps)} scripted rolls. Script some more."


def derive_seed(*parts: object) -> int:
    """A seed that is fixed by its parts but does not give them away."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=12).digest())


def as_number(seed: Seed) -> int:
    """A generator gives up just one number, so what it yields later cannot depend on how a game went."""
    return int(seed) if isinstance(seed, int | np.integer) else int(np.random.default_rng(seed).integers(2**63))


_FACES = bytes(byte % 6 + 1 for byte in range(256))
_UNFAIR = bytes(range(252, 256))  # without these, each face has 42 bytes


def _random_rolls(seed: int) -> Iterator[Dice]:
    """Hash bytes serve as dice: they are the same everywhere, and far quicker to start than a generator."""

    def block(number: int) -> Iterator[Dice]:
        faces = iter(hashlib.shake_128(b"dice %d %d" % (seed, number)).digest(168).translate(_FACES, _UNFAIR))
        return map(build, repeat(Dice), zip(*[faces] * 6))

    return chain.from_iterable(map(block, count()))


def _scripted_rolls(rolls: Iterable[Sequence[int]]) -> Iterator[Dice]:
    for number, roll in enumerate(rolls, 1):
        if np.shape(roll) != (6,) or any(die not in range(1, 7) for die in roll):
            raise ValueError(
                f"Roll {number} is {roll!r}. A roll is six dice from 1 to 6: white, white, red, yellow, green, blue."
            )
        yield Dice._make(map(int, roll))


class Table:
    """A game in progress. `turns` holds the open questions and `play` answers them, until there are none."""

    def __init__(
        self, names: Sequence[str], seed: Seed = None, first: int = 0, rolls: Iterable[Sequence[int]] | None = None
    ) -> None:
        if not 2 <= len(names) <= 5:
            raise ValueError(f"Qwixx is for two to five players, not {len(names)} (rule 1).")
        if first not in range(len(names)):
            raise ValueError(f"first={first!r} is not a seat. The seats are 0 to {len(names) - 1}.")
        self.seed = as_number(seed)
        self.players = [Player(name, derive_seed(self.seed, seat)) for seat, name in enumerate(names)]
        self.sheets = [Sheet()] * len(names)
        self.locked: frozenset[str] = frozenset()
        self.steps: list[Step] = []
        self.turns: list[Turn] = []
        self._boxes = [open_boxes(sheet, self.locked) for sheet in self.sheets]  # kept up to date by _mark
        self._white_marks: list[Mark | None] = []
        self._rolls = _random_rolls(self.seed) if rolls is None else _scripted_rolls(rolls)
        self._roll(int(first), tuple(self.sheets))

    @property
    def game(self) -> Game:
        return Game(tuple(player.name for player in self.players), tuple(self.steps), self.seed)

    def play(self, choices: Sequence[Move]) -> None:
        """Carry out one move for each of `turns`. If any is illegal, nothing changes."""
        white_marks, move = [], PASS
        for index, turn in enumerate(self.turns):
            choice = turn.legal(choices[index])
            white_marks.append(choice.white)
            if turn.seat == self._roller:
                move = choice
        if turn.white_done:
            return self._color_action(move)

        # Rules 3 and 6: in the white action, everybody marks at once.
        roller, someone_else_locked = self._roller, False
        self._white_marks = white_marks
        for seat, mark in enumerate(white_marks):
            if mark is not None and self._mark(seat, mark) and seat != roller:
                someone_else_locked = True

        if self.locked and is_over(self.locked):  # rule 9: no color action and no penalty
            self._color_action(PASS)
        elif someone_else_locked:  # rule 7: a die has left since the roller chose
            marked = white_marks[roller]
            left = color_moves(self._boxes[roller], turn.dice, self.locked, marked_white=marked is not None)
            again = self.turns[roller]._replace(sheets=tuple(self.sheets), locked=self.locked, moves=left)
            self.turns = [again._replace(white_done=True, white_mark=marked)]
        else:
            self._color_action(move)

    def _mark(self, seat: int, mark: Mark) -> bool:
        """Cross a box. Returns whether that locks its row, which rule 5 then closes to everyone."""
        color = mark.row
        index = ROW_INDEX[color]
        self.sheets[seat] = sheet = self.sheets[seat].with_mark(mark)
        self._boxes[seat][index] = row_boxes(color, sheet[index])
        if mark.number != LAST_NUMBER[color]:
            return False
        self.locked |= {mark.row}
        self._boxes = [open_boxes(sheet, self.locked) for sheet in self.sheets]
        return True

    def _color_action(self, move: LegalMove) -> None:
        """Rules 4 and 8: the roller's color mark or penalty. Then the next roll, if the game goes on."""
        roller = self._roller
        if move.color:
            self._mark(roller, move.color)
        elif move.penalty:
            self.sheets[roller] = self.sheets[roller].with_penalty()
        sheets, locked = tuple(self.sheets), self.locked
        self.steps.append(
            build(Step, (roller, self._dice, self._white_marks, move.color, move.penalty, sheets, locked))
        )
        if (locked or move.penalty) and is_over(locked, sheets[roller].penalties):
            self.turns = []
        else:
            self._roll((roller + 1) % len(sheets), sheets)

    def _roll(self, roller: int, sheets: tuple[Sheet, ...]) -> None:
        dice = next(self._rolls, None)
        if dice is None:
            raise OutOfRolls(self.game)
        self._roller: int = roller
        self._dice: Dice = dice
        number, locked = len(self.steps) + 1, self.locked
        self.turns = turns = []
        for seat, rows in enumerate(self._boxes):
            moves = roller_moves(rows, dice, locked) if seat == roller else white_moves(rows, dice)
            turns.append(
                build(Turn, (number, seat, roller, dice, sheets, locked, moves, self.players[seat], False, None))
            )


def name_of(strategy: Strategy) -> str:
    if not callable(strategy):
        raise TypeError(f"A strategy is a function of turn, not {strategy!r}. Pass its name without parentheses.")
    return getattr(strategy, "__name__", type(strategy).__name__)


def play_game(
    strategies: Sequence[Strategy], seed: Seed = None, first: int = 0, rolls: Iterable[Sequence[int]] | None = None
) -> Game:
    """Play one game, with a strategy in each seat. Seat `first` rolls first.

    The dice depend on `seed` alone. Give `rolls` to script them instead.
    """
    table = Table([name_of(strategy) for strategy in strategies], seed, first, rolls)
    while table.turns:
        choices = []
        for turn in table.turns:
            choices.append(strategies[turn.seat](turn))
        table.play(choices)
    return table.game
