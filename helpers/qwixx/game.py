"""The course of a game: rolls, the two actions, locks, penalties and the end."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np

from .moves import PASS, PENALTY, Dice, LegalMove, Move, find_move, legal_moves, open_boxes, row_boxes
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
    """A game in progress. `turns` holds the open questions and `play` answers them, until there are none.

    Listing the moves is half the work of a game. A referee, whose players list their own, leaves `turns` alone: it
    puts the question to the seats in `asked`, checks each answer with `find`, and then calls `carry_out`.
    """

    def __init__(
        self,
        names: Sequence[str],
        seed: Seed = None,
        first: int = 0,
        rolls: Iterable[Sequence[int]] | None = None,
        sheets: Sequence[Sheet] | None = None,
    ) -> None:
        """Give `sheets`, one for each name, to start from the middle of a game."""
        if not 2 <= len(names) <= 5:
            raise ValueError(f"Qwixx is for two to five players, not {len(names)} (rule 1).")
        if first not in range(len(names)):
            raise ValueError(f"first={first!r} is not a seat. The seats are 0 to {len(names) - 1}.")
        self.seed = as_number(seed)
        self.players = [Player(name, derive_seed(self.seed, seat)) for seat, name in enumerate(names)]
        self.sheets = [Sheet()] * len(names)
        self.locked: frozenset[str] = frozenset()
        if sheets is not None:
            self._start_from(sheets)
        self.steps: list[Step] = []
        self.asked: Sequence[int] = ()  # the seats that must now move; none, once the game is over
        self.white_done = False
        self.white_mark: Mark | None = None
        self._seats = tuple(range(len(names)))
        self._turns: list[Turn] | None = None
        self._boxes = [open_boxes(sheet, self.locked) for sheet in self.sheets]  # kept up to date by _mark
        self._white_marks: list[Mark | None] = []
        self._rolls = _random_rolls(self.seed) if rolls is None else _scripted_rolls(rolls)
        self._roll(int(first))

    def _start_from(self, sheets: Sequence[Sheet]) -> None:
        if len(sheets) != len(self.players):
            raise ValueError(f"There are {len(self.players)} players, but {len(sheets)} sheets.")
        self.sheets = list(sheets)
        self.locked = frozenset(color for sheet in sheets for color in sheet.locks)
        if is_over(self.locked, max(sheet.penalties for sheet in sheets)):
            raise ValueError("With these sheets, the game is already over (rule 9).")

    @property
    def game(self) -> Game:
        return Game(tuple(player.name for player in self.players), tuple(self.steps), self.seed)

    @property
    def turns(self) -> list[Turn]:
        if self._turns is None:
            self._turns = list(map(self.turn, self.asked))
        return self._turns

    def turn(self, seat: int) -> Turn:
        """The question for one of the seats in `asked`."""
        roller, dice, locked, done, mark = self.roller, self.dice, self.locked, self.white_done, self.white_mark
        moves = legal_moves(self._boxes[seat], dice, locked, seat == roller, done, mark)
        number, sheets = len(self.steps) + 1, tuple(self.sheets)
        return build(Turn, (number, seat, roller, dice, sheets, locked, moves, self.players[seat], done, mark))

    def find(self, seat: int, white: Mark | None, color: Mark | None) -> LegalMove | None:
        """The one of `turn(seat).moves` that makes these marks, or None."""
        if not (white or color):
            return PENALTY if seat == self.roller and not self.white_mark else PASS
        if (white and self.white_done) or (color and seat != self.roller):
            return None
        return find_move(self._boxes[seat], self.dice, self.locked, white, color)

    def play(self, choices: Sequence[Move]) -> None:
        """Carry out one move for each of `turns`. If any is illegal, nothing changes."""
        moves = []
        for index, turn in enumerate(self.turns):
            moves.append(turn.legal(choices[index]))
        self.carry_out(moves)

    def carry_out(self, moves: Sequence[LegalMove]) -> None:
        """Take one move, known to be legal, for each seat in `asked`."""
        if not self.asked:
            raise ValueError("This game has ended, so there is no move to make.")
        self._turns = None
        if self.white_done:
            return self._color_action(moves[0])

        # Rules 3 and 6: in the white action, everybody marks at once.
        roller, someone_else_locked = self.roller, False
        self._white_marks = marks = []
        for seat, move in enumerate(moves):
            marks.append(mark := move.white)
            if mark is not None and self._mark(seat, mark) and seat != roller:
                someone_else_locked = True

        if self.locked and is_over(self.locked):  # rule 9: no color action and no penalty
            self._color_action(PASS)
        elif someone_else_locked:  # rule 7: a die has left since the roller chose
            self.asked, self.white_done, self.white_mark = (roller,), True, marks[roller]
        else:
            self._color_action(moves[roller])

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
        roller = self.roller
        if move.color:
            self._mark(roller, move.color)
        elif move.penalty:
            self.sheets[roller] = self.sheets[roller].with_penalty()
        sheets, locked = tuple(self.sheets), self.locked
        self.steps.append(build(Step, (roller, self.dice, self._white_marks, move.color, move.penalty, sheets, locked)))
        if (locked or move.penalty) and is_over(locked, sheets[roller].penalties):
            self.asked = ()
        else:
            self._roll((roller + 1) % len(sheets))

    def _roll(self, roller: int) -> None:
        dice = next(self._rolls, None)
        if dice is None:
            self.asked = ()
            raise OutOfRolls(self.game)
        self.roller: int = roller
        self.dice: Dice = dice
        self.asked, self.white_done, self.white_mark = self._seats, False, None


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
    while table.asked:
        moves = []
        for seat in table.asked:
            turn = table.turn(seat)
            moves.append(turn.legal(strategies[seat](turn)))
        table.carry_out(moves)
    return table.game
