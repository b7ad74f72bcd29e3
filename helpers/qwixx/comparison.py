"""Measure one strategy against another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..progress import progress_bar
from .game import Game, Seed, as_number, derive_seed, name_of, play_game
from .turn import Strategy


def pairings(games: int, seed: int) -> list[tuple[int, int]]:
    """The dice seed and the challenger's seat for each game. Each seed is played from both seats."""
    if not isinstance(games, int | np.integer) or games < 2 or games % 2:
        raise ValueError(f"Games are played in pairs, with the seats swapped: give an even number, not {games!r}.")
    return [(derive_seed(seed, "pair", pair), seat) for pair in range(games // 2) for seat in (0, 1)]


def paired_games(strategy: Strategy, opponent: Strategy, games: int, seed: Seed) -> Iterator[tuple[Game, int]]:
    """Yield each game together with the seat that `strategy` had in it."""
    for dice, seat in pairings(games, as_number(seed)):
        yield play_game([opponent, strategy] if seat else [strategy, opponent], seed=dice), seat


def win_interval(shares: ArrayLike) -> tuple[float, float]:
    """A 95% interval for the mean of independent win shares, each from 0 to 1."""
    shares = np.asarray(shares)
    if len(shares) < 2:
        return 0.0, 1.0
    mean = float(shares.mean())
    # A run without one upset has no spread, yet upsets could still have a chance of 3/n (the "rule of three").
    margin = max(1.96 * float(shares.std(ddof=1)) / len(shares) ** 0.5, 3 / len(shares) * max(mean, 1 - mean))
    return max(0.0, mean - margin), min(1.0, mean + margin)


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Everything here is seen from the side of the first strategy."""

    names: tuple[str, str]
    scores: np.ndarray  # a row for each game: its score, then the opponent's
    lost: list[Game]

    @property
    def games(self) -> int:
        return len(self.scores)

    @property
    def shares(self) -> np.ndarray:
        """For each game: 1 for a win, 0.5 for a tie and 0 for a loss."""
        return (np.sign(self.scores[:, 0] - self.scores[:, 1]) + 1) / 2

    @property
    def win_rate(self) -> float:
        return float(self.shares.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """Two games on the same dice are not independent, so each pair counts as one observation."""
        return win_interval(self.shares.reshape(-1, 2).mean(axis=1))

    def __repr__(self) -> str:
        (low, high), (mine, theirs) = self.interval, self.scores.mean(axis=0)
        return (
            f"{self.names[0]} wins {self.win_rate:.1%} of {self.games:,} games against {self.names[1]}\n"
            f"95% interval {low:.1%} to {high:.1%}; mean scores {mine:.1f} and {theirs:.1f}"
        )


def compare(
    strategy: Strategy,
    opponent: Strategy,
    games: int = 1000,
    seed: Seed = None,
    *,
    keep_lost: int = 1000,
    progress: bool = True,
) -> Comparison:
    """Play two strategies against each other, twice on each set of dice with the seats swapped.

    The first `keep_lost` games that `strategy` loses are kept for replay. A long run shows a progress bar.
    """
    names = name_of(strategy), name_of(opponent)
    scores, lost = [], list[Game]()
    played = paired_games(strategy, opponent, games, seed)
    for game, seat in progress_bar(progress, iterable=played, total=games, unit="game"):
        final = game.scores
        scores.append((final[seat], final[1 - seat]))
        if final[seat] < final[1 - seat] and len(lost) < keep_lost:
            lost.append(game)
    return Comparison(names, np.array(scores), lost)
