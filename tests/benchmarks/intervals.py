"""How often a 95% interval holds the truth, for which we take the mean of a much longer run."""

import numpy as np

from helpers import blackjack as bj
from helpers import qwixx
from helpers.qwixx import house
from helpers.qwixx.comparison import win_interval
from tests.support.coverage import coverage

RUNS = 4000


def blackjack_rows(label, rules, sizes, counts_cards=False):
    for hands in sizes:
        share, runs = coverage(bj.best_strategy(rules), rules, hands, RUNS, counts_cards)
        print(f"{label}, {hands:,} hands: {share:.1%} of {runs:,} runs", flush=True)


def qwixx_rows(strategy, opponent, sizes):
    """Each short run is drawn from the pairs of games in one long run."""
    long_run = qwixx.compare(strategy, opponent, 10_000, seed=1, keep_lost=0, progress=False)
    pairs = long_run.shares.reshape(-1, 2).mean(axis=1)
    rng = np.random.default_rng(1)
    for games in sizes:
        intervals = [win_interval(rng.choice(pairs, games // 2)) for _ in range(RUNS)]
        share = np.mean([low <= long_run.win_rate <= high for low, high in intervals])
        print(f"Qwixx, a win rate of {long_run.win_rate:.0%}, {games:,} games: {share:.1%}", flush=True)


if __name__ == "__main__":
    blackjack_rows("An infinite deck", bj.Rules(), [100, 200, 1000, 5000])
    blackjack_rows("Six decks", bj.CASINO, [100, 200, 1000, 5000])
    blackjack_rows("Six decks, betting by the count", bj.CASINO, [5000], counts_cards=True)
    qwixx_rows(house.greedy, house.default, [10, 20, 50, 100, 200, 1000, 5000])
    qwixx_rows(house.tidy, house.greedy, [10, 20, 50, 100, 200, 1000, 5000])
