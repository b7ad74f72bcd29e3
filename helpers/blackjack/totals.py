"""Add up a simulation as it goes, and work out its mean and its 95% interval."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

MIN_HANDS = 100  # with fewer, 1.96 standard errors miss the truth too often
MIN_SHOES = 100  # the same goes for a standard error that is worked out from shoes


@dataclass(frozen=True, repr=False)
class Result:
    """What `simulate` found.

    hands: how many rounds were played. A split still counts as one round.
    mean: the average gain in a round. It is negative if the player lost money.
    stderr: the standard error of that mean.
    sd: the standard deviation of the gain in one round.
    mean_bet: the average bet, before any doubling or splitting.
    is_enough: were there enough rounds for an interval? That takes 100 hands, or
        100 shoes if the bet is a function and the shoe is finite.
    """

    hands: int
    mean: float
    stderr: float
    sd: float
    mean_bet: float
    is_enough: bool = True

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the true mean: 1.96 standard errors on each side.

        If there were too few hands to tell, it runs from -inf to inf.

        >>> bj.simulate(bj.strategy_simple, 20, seed=1).interval
        (-inf, inf)
        """
        if not self.is_enough:
            return -math.inf, math.inf
        margin = 1.96 * self.stderr
        return self.mean - margin, self.mean + margin

    def __repr__(self) -> str:
        found = f"{self.mean:+.4f} a hand over {self.hands:,} hands"
        if not self.is_enough:
            if self.hands < MIN_HANDS:
                reason = f"a 95% interval needs at least {MIN_HANDS}"
            else:
                reason = (
                    "with a bet function, a 95% interval needs enough of them "
                    f"to play through {MIN_SHOES} shoes"
                )
            return f"{found} (too few hands: {reason})"
        low, high = self.interval
        return f"{found} (95% interval {low:+.4f} to {high:+.4f})"


class Totals:
    """The few sums that a `Result` needs, so that the rounds need not be kept."""

    def __init__(self, is_finite: bool, bet_varies: bool) -> None:
        self.is_finite = is_finite  # is the shoe made of real decks?
        self.bet_varies = bet_varies
        self.hands = 0
        self.staked = 0.0
        self.gain = 0.0
        self.gain_squared = 0.0
        # These are summed over shoes. A shoe's length is its number of rounds.
        self.shoes = 0
        self.shoe_gain_squared = 0.0
        self.shoe_gain_by_length = 0.0
        self.shoe_length_squared = 0.0

    def add(self, gains: np.ndarray, staked: float, shoe_starts: np.ndarray) -> None:
        """Count more rounds. `shoe_starts` says where in `gains` each shoe begins."""
        self.hands += len(gains)
        self.staked += staked
        self.gain += float(gains.sum())
        self.gain_squared += float(np.square(gains).sum())

        shoe_gains = np.add.reduceat(gains, shoe_starts)  # the sum of each shoe's part
        shoe_lengths = np.diff(shoe_starts, append=len(gains))
        self.shoes += len(shoe_starts)
        self.shoe_gain_squared += float(np.sum(shoe_gains**2))
        self.shoe_gain_by_length += float(np.sum(shoe_gains * shoe_lengths))
        self.shoe_length_squared += float(np.sum(shoe_lengths**2))

    @property
    def mean(self) -> float:
        return self.gain / self.hands

    @property
    def sd(self) -> float:
        if self.hands == 1:
            return math.inf
        # This equals the sum of (gain - mean) ** 2 over all the rounds.
        squared_deviations = self.gain_squared - self.hands * self.mean**2
        return math.sqrt(max(0, squared_deviations) / (self.hands - 1))

    @property
    def stderr(self) -> float:
        """The standard error of the mean.

        The rounds of one finite shoe are slightly related, since they share its
        cards, but whole shoes are independent. So a long run is judged by its shoes.
        A few shoes are too few for that, and the usual formula is then much nearer.
        """
        if not self.is_finite or self.shoes < MIN_SHOES:
            return self.sd / math.sqrt(self.hands)

        # This equals the sum of (gain - mean * length) ** 2 over all the shoes.
        squared_deviations = (
            self.shoe_gain_squared
            - 2 * self.mean * self.shoe_gain_by_length
            + self.mean**2 * self.shoe_length_squared
        )
        variance_of_a_shoe = max(0, squared_deviations) / (self.shoes - 1)
        return math.sqrt(variance_of_a_shoe * self.shoes) / self.hands

    def result(self) -> Result:
        if self.is_finite and self.bet_varies:
            # A counter's big bets come in a few shoes, which a short run may miss.
            is_enough = self.shoes >= MIN_SHOES
        else:
            is_enough = self.hands >= MIN_HANDS
        mean_bet = self.staked / self.hands
        return Result(self.hands, self.mean, self.stderr, self.sd, mean_bet, is_enough)
