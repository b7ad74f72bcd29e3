"""Hands a second on one core, beside the plain loop and Gymnasium (`pip install gymnasium`)."""

import tracemalloc
from dataclasses import replace
from functools import partial

from helpers import blackjack as bj
from helpers import war
from tests.benchmarks import median_seconds, timed


def gymnasium_hands(hands):
    import gymnasium

    table = gymnasium.make("Blackjack-v1", natural=True)
    table.reset(seed=1)
    for _ in range(hands):
        (total, face_up, _), over = table.reset()[0], False
        while not over:
            (total, face_up, _), _, over, _, _ = table.step(int(total < 17 and (face_up > 6 or face_up == 1)))


def speed(label, hands, play):
    print(f"{label:44}{hands / median_seconds(partial(play, hands)):14,.0f} hands/s")


if __name__ == "__main__":
    simulate, basic = partial(bj.simulate, seed=1, progress=False), bj.best_strategy(bj.CASINO)
    speed("simulate, an infinite deck", 100_000_000, partial(simulate, bj.strategy_simple))
    speed("simulate, casino rules and six decks", 50_000_000, partial(simulate, basic, rules=bj.CASINO))
    speed("plain loop, an infinite deck", 50_000, partial(simulate, bj.strategy_simple, plain=True))
    speed("plain loop, casino rules and six decks", 50_000, partial(simulate, basic, rules=bj.CASINO, plain=True))
    try:
        speed("Gymnasium Blackjack-v1", 20_000, gymnasium_hands)
    except ImportError:
        print("Gymnasium is not installed.")

    for hands in 1_000_000, 100_000_000:
        tracemalloc.start()
        simulate(bj.strategy_simple, hands)
        print(f"peak allocation for {hands:,} hands: {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB")
        tracemalloc.stop()
    infinite = replace(bj.CASINO, decks=None)
    seconds, chart = timed(lambda: bj.best_strategy(infinite))
    print(
        f"best_strategy {seconds:.2f} s, expected_return {timed(lambda: bj.expected_return(chart, infinite))[0]:.2f} s"
    )
    for change in {}, {"hits_soft_17": True}, {"natural_pays": 1.2}:
        rules = replace(bj.CASINO, **change)
        result = simulate(bj.best_strategy(rules), 100_000_000, rules)
        print(f"six decks {change}: {result.mean:.3%} ± {1.96 * result.stderr:.3%}, sd {result.sd:.3f}")
    deal = [2, 3, 1, 10, 8, 6, 5, 7, 9, 4], [6, 4, 2, 10, 3, 9, 5, 1, 8, 7]
    print(f"proving the ten-card War deal endless: {median_seconds(lambda: war.play(*deal)):.2f} s")
