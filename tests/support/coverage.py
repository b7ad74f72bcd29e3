"""How often the interval of a run of blackjack holds the truth, for a test and for a benchmark."""

import numpy as np

from helpers.blackjack import lockstep
from helpers.blackjack.machine import build_machine
from helpers.blackjack.plan import make_plans
from helpers.blackjack.totals import Totals


def counters_bets(true_counts):
    return np.where(true_counts >= 2, 8.0, 1.0)


def coverage(strategy, rules, hands, runs, counts_cards=False):
    """The share of runs whose interval holds the mean of them all, among those that give one; and how many do.

    Each run starts at a new shoe, as one call of `simulate` does. Sharing a machine saves tabulating it each time.
    """
    machine = build_machine(make_plans(strategy, rules), rules)
    source = lockstep.batches(machine, rules, 10**7, np.random.default_rng(1), counting=True)
    results, gain, played = [], 0, 0
    while len(results) < runs or played < 3_000_000:
        batch = next(source)
        gains = batch.gains * (counters_bets(batch.true_counts) if counts_cards else 1)
        gain, played = gain + gains.sum(), played + len(gains)
        starts = batch.shoe_starts
        while len(results) < runs and len(starts) and starts[0] + hands <= len(gains):
            end = starts[0] + hands
            totals = Totals(is_finite=rules.decks is not None, bet_varies=counts_cards)
            totals.add(gains[starts[0] : end], hands, starts[starts < end] - starts[0])
            results.append(totals.result())
            starts = starts[starts >= end]
    intervals = [result.interval for result in results if result.is_enough]
    held = sum(low <= gain / played <= high for low, high in intervals)
    return held / max(1, len(intervals)), len(intervals)
