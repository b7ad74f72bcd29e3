"""Measure one strategy against another."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..progress import progress_bar
from ..seeds import Seed
from .dice import derive_seed, seed_to_int
from .game import name_of, play_game
from .record import Game
from .turn import Strategy


def compare(
    strategy: Strategy,
    opponent: Strategy,
    games: int = 1000,
    seed: Seed = None,
    *,
    keep_lost: int = 1000,
    progress: bool = True,
) -> Comparison:
    """Play two strategies against each other, and return how often the first wins.

    games: an even number. Each set of dice is played twice, with the seats swapped,
        so that neither strategy has the better luck.
    seed: a whole number gives the same dice each time.
    keep_lost: how many of the games that `strategy` loses to keep. To watch one,
        pass `result.lost[0]` to `qwixx_replay`, from `helpers.display`.
    progress: if True, a long run shows a progress bar.

    Returns a `Comparison`, which has `.win_rate`, `.interval`, `.scores` and `.lost`.
    A tie counts as half a win. An illegal move stops it, with an `IllegalMove` error.

    >>> result = qwixx.compare(qwixx.house.thrifty, qwixx.house.tidy, games=200, seed=1)
    >>> result
    thrifty wins 68.5% of 200 games against tidy
    95% interval 63.1% to 73.9%; mean scores 80.2 and 64.0
    >>> low, high = result.interval
    >>> low > 0.5
    True
    """
    names = name_of(strategy), name_of(opponent)
    scores = []
    lost: list[Game] = []
    played = paired_games(strategy, opponent, games, seed)
    for game, seat in progress_bar(progress, iterable=played, total=games, unit="game"):
        final_scores = game.scores
        mine = final_scores[seat]
        theirs = final_scores[1 - seat]
        scores.append((mine, theirs))
        if mine < theirs and len(lost) < keep_lost:
            lost.append(game)
    return Comparison(names, np.array(scores), lost)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found. Wins and losses are those of the first strategy.

    names: the names of the strategy and of its opponent.
    scores: an array with a row for each game: its score, and then the opponent's.
    lost: a list of games that it lost, for `helpers.display.qwixx_replay`.
    """

    names: tuple[str, str]
    scores: np.ndarray
    lost: list[Game]

    @property
    def games(self) -> int:
        """How many games were played."""
        return len(self.scores)

    @property
    def shares(self) -> np.ndarray:
        """An array with an entry for each game: 1 for a win, 0.5 for a tie, or 0."""
        lead = self.scores[:, 0] - self.scores[:, 1]
        return np.select([lead > 0, lead == 0], [1.0, 0.5], default=0.0)

    @property
    def win_rate(self) -> float:
        """The share of the games that it won, from 0 to 1. A tie is half a win."""
        return float(self.shares.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the true win rate, as (low, high).

        Two games on the same dice are not independent, so each such pair counts as
        one observation. With very few games, the interval is wide, up to (0, 1).
        """
        pairs = self.shares.reshape(-1, 2)
        return win_interval(pairs.mean(axis=1))

    def __repr__(self) -> str:
        name, opponent = self.names
        low, high = self.interval
        mine, theirs = self.scores.mean(axis=0)
        return (
            f"{name} wins {self.win_rate:.1%} of {self.games:,} games "
            f"against {opponent}\n"
            f"95% interval {low:.1%} to {high:.1%}; "
            f"mean scores {mine:.1f} and {theirs:.1f}"
        )


def win_interval(shares: ArrayLike) -> tuple[float, float]:
    """A 95% interval for the mean of independent win shares, each from 0 to 1."""
    shares = np.asarray(shares)
    count = len(shares)
    if count < 2:
        return 0.0, 1.0
    mean = float(shares.mean())
    stderr = float(shares.std(ddof=1)) / math.sqrt(count)
    # A run without one upset has no spread, yet upsets could still have a chance of
    # 3 / count. (That is called the rule of three.) The margin is never less than
    # the distance by which so many upsets would move the mean.
    largest_upset = max(mean, 1 - mean)  # from the mean to a share of 0, or of 1
    smallest_margin = 3 / count * largest_upset
    margin = max(1.96 * stderr, smallest_margin)
    return max(0.0, mean - margin), min(1.0, mean + margin)


def pairings(games: int, seed: int) -> list[tuple[int, int]]:
    """For each game, the seed of its dice and the seat of the first strategy."""
    if not isinstance(games, int | np.integer) or games < 2 or games % 2 == 1:
        raise ValueError(
            "Games are played in pairs, with the seats swapped: "
            f"give an even number, not {games!r}."
        )
    found = []
    for pair in range(games // 2):
        dice_seed = derive_seed(seed, "pair", pair)
        found += [(dice_seed, 0), (dice_seed, 1)]
    return found


def paired_games(
    strategy: Strategy, opponent: Strategy, games: int, seed: Seed
) -> Iterator[tuple[Game, int]]:
    """Yield each game, together with the seat that `strategy` had in it."""
    for dice_seed, seat in pairings(games, seed_to_int(seed)):
        players = [strategy, opponent] if seat == 0 else [opponent, strategy]
        yield play_game(players, seed=dice_seed), seat
