"""The plain, vectorized and exact engines, held to each other and to published figures (Wizard of Odds)."""

import random
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

from helpers import blackjack as bj
from helpers.blackjack import lockstep
from helpers.blackjack.cards import SUIT
from helpers.blackjack.machine import build_machine
from helpers.blackjack.plan import make_plans

INFINITE = replace(bj.CASINO, decks=None)
RULES = [
    bj.Rules(),
    INFINITE,
    replace(INFINITE, hits_soft_17=True, natural_pays=1.2, double_after_split=False),
    bj.Rules(can_double=False, max_hands=1),
    bj.Rules(max_hands=2),
]


def wild(mine, dealer_face_up):
    """Splits and doubles whenever it can, and looks at the number and make-up of its cards."""
    if len(mine) >= 5 or (7 in mine and len(mine) == 3):
        return "S"
    return "PDH" if bj.total(mine) < 12 else "PH" if bj.total(mine) < 15 + dealer_face_up % 3 else "PS"


@pytest.mark.parametrize(
    "strategy, percent",
    [
        (bj.strategy_simple, -6.15398),
        (bj.strategy_dealer, -5.67463),
        (lambda mine, up: "H" if bj.total(mine) < 12 else "S", -8.08401),
    ],
)
def test_exact_returns(strategy, percent):
    assert round(100 * bj.expected_return(strategy), 5) == percent


def test_best_play():
    assert round(100 * bj.expected_return(bj.best_strategy(RULES[3]), RULES[3]), 5) == -2.42081
    assert round(100 * bj.expected_return(bj.best_strategy(INFINITE), INFINITE), 6) == -0.511734


@pytest.mark.parametrize(
    "soft, chances",
    [
        (False, [0.145126, 0.139497, 0.133464, 0.180252, 0.072731, 0.047337, 0.281593]),
        (True, [0.133260, 0.141507, 0.135474, 0.182262, 0.074741, 0.047337, 0.285419]),
    ],
)
def test_dealer_outcomes(soft, chances):
    assert [round(p, 6) for p in bj.dealer_outcomes(rules=bj.Rules(hits_soft_17=soft)).values()] == chances


@pytest.mark.parametrize(
    "cards, up, values",
    [
        ([10, 6], 10, {"S": -0.540430, "H": -0.539826}),
        ([8, 8], 10, {"P": -0.480686}),
        ([10, 2], 4, {"S": -0.211063, "H": -0.213537}),
        ([5, 6], 6, {"D": 0.667380}),
        ([1, 7], 9, {"S": -0.183163, "H": -0.100744}),
    ],
)
def test_action_values(cards, up, values):
    found = bj.action_values(cards, up, INFINITE)
    assert {action: round(found[action], 6) for action in values} == values


@pytest.mark.parametrize("rules", RULES)
def test_three_engines_agree(rules):
    exact, chart = bj.expected_return(wild, rules), bj.best_strategy(rules)
    fast, slow = bj.simulate(wild, 4_000_000, rules, seed=1), bj.simulate(wild, 30_000, rules, seed=1, plain=True)
    assert abs(fast.mean - exact) < 3.5 * fast.stderr
    assert abs(slow.mean - exact) < 3.5 * slow.stderr
    assert fast.sd == pytest.approx(slow.sd, rel=0.03)
    assert bj.expected_return(chart, rules) == pytest.approx(chart.expected_return, abs=1e-12)


@pytest.mark.parametrize("soft", [False, True])
def test_fast_engine_deals_the_same_rounds_as_the_plain_one(soft):
    """Without splits, whose second cards the two deal in different orders, they must agree hand for hand."""
    rules, rng = replace(bj.CASINO, decks=2, max_hands=1, hits_soft_17=soft), np.random.default_rng(1)
    ranks = np.array([rng.permutation(104) % 13 for _ in range(60)]).T
    batch = lockstep.play_shoes(build_machine(make_plans(wild, rules), rules), ranks, rules, rng, counting=True)
    gains, counts = [], []
    for column in ranks.T:
        shoe = bj.FiniteShoe(rules, order=[SUIT[rank] for rank in column])
        while not shoe.is_spent:
            counts.append(shoe.true_count)
            gains.append(bj.play_hand(shoe, wild, rules=rules))
    assert batch.gains.tolist() == gains
    assert batch.true_counts.tolist() == pytest.approx(counts)


def test_engines_agree_on_a_shoe_dealt_to_the_last_card():
    rules = replace(bj.CASINO, decks=1, penetration=1)
    fast, slow = bj.simulate(wild, 1_000_000, rules, seed=1), bj.simulate(wild, 40_000, rules, seed=1, plain=True)
    assert abs(fast.mean - slow.mean) < 3.5 * slow.stderr


@pytest.mark.parametrize(
    "change, percent", [({}, -0.426), ({"hits_soft_17": True}, -0.639), ({"natural_pays": 1.2}, -0.426 - 1.36)]
)
def test_six_decks_agree_with_published_edges(change, percent):
    rules = replace(bj.CASINO, **change)
    result = bj.simulate(bj.best_strategy(rules), 20_000_000, rules, seed=0, progress=False)
    assert result.interval[0] < percent / 100 < result.interval[1]
    assert 1.13 < result.sd < 1.17


def test_intervals_are_honest_for_a_counter():
    rules, rng = replace(bj.CASINO, decks=1), np.random.default_rng(1)

    def bet(true_count):
        return 8 if true_count > 1 else 1

    result = bj.simulate(bj.strategy_dealer, 2_000_000, rules, rng, bet)
    stretches = bj.record(bj.strategy_dealer, 2_000_000, rules, rng, bet).gains.reshape(1000, -1).mean(axis=1)
    assert result.stderr == pytest.approx(stretches.std() / 1000**0.5, rel=0.07)


@pytest.mark.parametrize("kind", ["random", "stateful", "order"])
def test_untabulable_strategies_are_played_by_hand(kind):
    rng, calls, asked = random.Random(1), count(), []
    hits = {"random": lambda mine: rng.random() < 0.5, "stateful": lambda mine: next(calls) % 7 < 3}
    hit = hits.get(kind, lambda mine: mine[0] < mine[-1])

    def strategy(mine, up):
        asked.append("H" if hit(mine) else "S")
        return asked[-1]

    with pytest.warns(UserWarning, match="hand by hand"):
        result = bj.simulate(strategy, 200, seed=1)
    # The last answers that it gave are those of the 200 hands, so they play the same cards to the same result.
    replays = []
    for start in reversed(range(len(asked) - 199)):
        answers = iter(asked[start:])
        with suppress(RuntimeError, StopIteration):
            replays.append(bj.simulate(lambda mine, up, answers=answers: next(answers), 200, seed=1, plain=True))
        if result in replays:
            break
    assert result in replays


RARELY_DIFFERENT = {
    "NumPy's generator": "rng = np.random.default_rng(1)\ndef odd(mine): return rng.random() < 1e-7",
    "a new generator": "def odd(mine): return mine == [10, 6] and np.random.default_rng().random() < 1e-7",
    "the random module": "def odd(mine): return mine == [10, 6] and random.random() < 1e-7",
    "NumPy's global generator": "def odd(mine): return np.random.rand() < 1e-7",
    "a global count": "calls = 0\ndef odd(mine):\n global calls\n calls += 1\n return calls > 10**7",
    "a list": "def odd(mine, seen=[0]):\n seen[0] += 1\n return seen[0] > 10**7",
    "an attribute": "class Odd:\n n = 0\n def __call__(s, mine):\n  s.n += 1\n  return s.n > 10**7\nodd = Odd()",
    "a closure": "def make(n):\n def odd(mine):\n  nonlocal n\n  n += 1\n  return n > 1e7\n return odd\nodd = make(0)",
    "one order of three cards": "def odd(mine): return mine == [3, 2, 7]",
}
NEVER_DIFFERENT = {
    "a cache": "known = {}\ndef odd(mine): return known.setdefault(tuple(mine), False)",
    "a table": "table = np.zeros(40, bool)\ndef odd(mine): return table[int(np.sum(mine))] or not bj.total(mine)",
}


def strategy_with(source):
    names = {"np": np, "random": random, "bj": bj, "__name__": "__main__"}
    exec(f"{source}\ndef strategy(mine, up): return 'S' if odd(mine) or sum(mine) > 16 else 'H'", names)
    return names["strategy"]


@pytest.mark.parametrize("kind", RARELY_DIFFERENT)
def test_a_strategy_that_changes_its_mind_only_rarely_is_played_hand_by_hand(kind):
    with pytest.warns(UserWarning, match="hand by hand"):
        bj.simulate(strategy_with(RARELY_DIFFERENT[kind]), 100, seed=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", NEVER_DIFFERENT)
def test_a_strategy_that_only_looks_things_up_keeps_the_fast_engine(kind):
    plainest = strategy_with("def odd(mine): return False")
    assert bj.simulate(strategy_with(NEVER_DIFFERENT[kind]), 100, seed=1) == bj.simulate(plainest, 100, seed=1)


def test_seeds_repeat():
    runs = [bj.simulate(bj.strategy_simple, 5000, bj.CASINO, seed) for seed in (1, np.random.default_rng(1), 2)]
    assert runs[0] == runs[1] != runs[2]


def test_memory_is_flat():
    peaks = []
    for hands in 1_000_000, 10_000_000:
        tracemalloc.start()
        bj.simulate(bj.strategy_dealer, hands, seed=1, progress=False)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


@pytest.mark.parametrize("rules", [bj.Rules(), bj.CASINO])
def test_a_round_taken_step_by_step_is_the_round_that_play_hand_plays(rules):
    shoe, same_shoe = bj.shoe_for(rules, seed=1), bj.shoe_for(rules, seed=1)
    for _ in range(2000):
        current = bj.deal_round(shoe, 2, rules)
        while not current.is_over:
            current = current.act(current.ask(wild))
        assert sum(current.gains) == bj.play_hand(same_shoe, wild, 2, rules)
