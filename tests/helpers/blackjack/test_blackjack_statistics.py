"""The interval holds the truth as often as it says, and the quick shuffle is fair."""

import math
from dataclasses import replace

import numpy as np
import pytest

from helpers import blackjack as bj
from helpers.blackjack import shuffling
from tests.support.coverage import coverage


@pytest.mark.parametrize("rules, hands", [(bj.Rules(), 100), *((bj.CASINO, n) for n in (100, 200, 1000, 4400))])
def test_the_interval_holds_the_truth_95_times_in_100(rules, hands):
    share, runs = coverage(bj.best_strategy(rules), rules, hands, runs=1500)
    assert runs == 1500 and share == pytest.approx(0.95, abs=0.017)  # three standard errors


def test_a_counters_interval_holds_it_too():
    rules = replace(bj.CASINO, decks=2)
    share, runs = coverage(bj.best_strategy(rules), rules, 1600, runs=1500, counts_cards=True)
    assert runs == 1500 and share == pytest.approx(0.95, abs=0.017)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    "hands, bet, is_enough", [(1, 1, False), (99, 1, False), (100, 1, True), (2000, abs, False), (5000, abs, True)]
)
def test_too_few_hands_are_called_too_few(hands, bet, is_enough, plain):
    result = bj.simulate(bj.strategy_dealer, hands, bj.CASINO, seed=1, bet=bet, plain=plain)
    assert ("too few hands" not in repr(result)) == math.isfinite(result.interval[1]) == is_enough
    assert ("100 shoes" in repr(result)) == (hands == 2000)


def is_even(counts):
    """A chi-squared test, at about four standard deviations."""
    expected, freedom = counts.mean(), counts.size - 1
    return ((counts - expected) ** 2 / expected).sum() < freedom + 4 * math.sqrt(2 * freedom)


@pytest.mark.parametrize("ticket_bits", [28, 3], ids=["as used", "with many ties"])
def test_the_quick_shuffle_makes_every_order_equally_likely(ticket_bits):
    ranks = next(shuffling.by_sorting(240_000, 6, np.random.default_rng(1), ticket_bits))
    _, counts = np.unique(ranks @ 6 ** np.arange(6), return_counts=True)
    assert len(counts) == math.factorial(6) and is_even(counts)


def test_the_quick_shuffle_keeps_six_decks_whole_and_favors_no_place():
    ranks = next(shuffling.by_sorting(10_000, 312, np.random.default_rng(1)))
    assert (np.sort(ranks, axis=1) == np.repeat(range(13), 24)).all()
    assert is_even(np.array([(ranks == rank).sum(axis=0) for rank in range(13)]))
    assert (ranks[:, 1:] == ranks[:, :-1]).mean() == pytest.approx(23 / 311, abs=0.0006)


def test_the_quick_shuffle_gives_the_published_edge_and_repeats():
    basic = bj.best_strategy(bj.CASINO)
    result = bj.simulate(basic, 20_000_000, bj.CASINO, seed=0, progress=False)
    assert abs(result.mean + 0.00426) < 3 * result.stderr
    runs = [bj.record(basic, 500, bj.CASINO, 1, quick_shuffle=quick).gains.tolist() for quick in (True, True, False)]
    assert runs[0] == runs[1] == runs[2]
