"""The record of a game: each roll, the final scores and the winners."""

from dataclasses import dataclass
from typing import NamedTuple

from .dice import Dice
from .sheet import Mark, Sheet


class Step(NamedTuple):
    """One roll of a game: what each player did, and the position afterward.

    roller: the seat of the player who rolled.
    dice: the roll.
    white_marks: each seat's `Mark` in the white action, or None if it passed.
    color_mark: the roller's `Mark` in the color action, or None.
    penalty: True if the roller took a penalty.
    sheets: each seat's sheet after the roll.
    locked: the colors of the rows that are locked after the roll.
    """

    roller: int
    dice: Dice
    white_marks: list[Mark | None]
    color_mark: Mark | None
    penalty: bool
    sheets: tuple[Sheet, ...]
    locked: frozenset[str]


@dataclass(frozen=True, repr=False)
class Game:
    """What `play_game` returns: the record of a game, complete enough to replay it.

    names: the name of the player in each seat. Seats are numbered from 0.
    steps: a `Step` for each roll.
    seed: the number that decided the dice.

    Most often you will want `.scores`, `.winners` or `.sheets`.
    """

    names: tuple[str, ...]
    steps: tuple[Step, ...]
    seed: int

    @property
    def sheets(self) -> tuple[Sheet, ...]:
        """Each seat's sheet after the last roll."""
        if not self.steps:
            return (Sheet(),) * len(self.names)
        return self.steps[-1].sheets

    @property
    def scores(self) -> list[int]:
        """Each seat's score after the last roll."""
        return [sheet.score for sheet in self.sheets]

    @property
    def winners(self) -> list[int]:
        """Rule 10: a list of the seats with the top score. They share the win."""
        scores = self.scores
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    @property
    def rolls(self) -> list[Dice]:
        """The dice of each roll. Give them to `play_game` to play on them again."""
        return [step.dice for step in self.steps]

    def share(self, seat: int) -> float:
        """A seat's share of the win: 1 for a win, 0 for a loss, 0.5 if two tie."""
        winners = self.winners
        if seat not in winners:
            return 0.0
        return 1 / len(winners)

    def __repr__(self) -> str:
        results = [f"{name} {score}" for name, score in zip(self.names, self.scores)]
        return f"Qwixx, {len(self.steps)} rolls: {', '.join(results)}"


class OutOfRolls(ValueError):
    """The scripted rolls ended before the game did. `.game` is the game so far."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.game = game

    def __str__(self) -> str:
        rolls = len(self.game.steps)
        return (
            f"The game is not over after the {rolls} scripted rolls. Script some more."
        )
