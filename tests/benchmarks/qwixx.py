"""The engine's speed, the ladder's strength, and how often stage three's grade errs."""

import contextlib
import io
import time
from itertools import pairwise

import numpy as np

from helpers import checks, qwixx
from helpers.checks import strategy as grading
from helpers.checks.fingerprints import fixed_positions
from helpers.qwixx import house
from tests.benchmarks import median_seconds
from tests.support.samples import place, worked


class TimedLines(io.StringIO):
    def __init__(self):
        super().__init__()
        self.start = time.perf_counter()
        self.lines = []

    def write(self, text):
        if text.strip():
            self.lines.append(f"{time.perf_counter() - self.start:5.1f} {text.strip()}")
        return len(text)


def compare(one, other, games):
    return qwixx.compare(one, other, games, seed=2026, keep_lost=0, progress=False)


def blend(strong, weak, chance):
    """Plays as `strong` in this share of its games, which sets its win rate anywhere between the two."""

    def strategy(turn):
        if "as" not in turn.memory:
            turn.memory["as"] = strong if turn.rng.random() < chance else weak
        return turn.memory["as"](turn)

    return strategy


def misgrading(strong, weak, rival, threshold):
    """Build a strategy on each side of the threshold, then resample its pairs of games into many gradings."""
    high, low = (compare(strategy, rival, 4000).win_rate for strategy in (strong, weak))
    for target in threshold - 0.02, threshold + 0.02:
        result = compare(blend(strong, weak, (target - low) / (high - low)), rival, 12_000)
        pairs = result.shares.reshape(-1, 2).mean(axis=1)
        values, counts = np.unique(pairs, return_counts=True)
        draws = np.random.default_rng(1).multinomial(grading.GRADING_GAMES // 2, counts / len(pairs), 200_000)
        rates = draws @ values / (grading.GRADING_GAMES // 2) + target - pairs.mean()  # centered on the target
        wrong = np.mean((rates >= threshold) != (target >= threshold))
        print(f"true {target:.0%} (built: {pairs.mean():.1%}) against {rival.__name__}: misgraded {wrong:.2%}")


if __name__ == "__main__":
    seconds = median_seconds(lambda: compare(house.thrifty, house.thrifty, 5000))
    print(f"thrifty against thrifty: {5000 / seconds:,.0f} games/s")
    turns = fixed_positions() * 20
    print(f"champion: {1000 * median_seconds(lambda: list(map(house.champion, turns))) / len(turns):.3f} ms a move")
    for lower, upper in pairwise(house.LADDER.values()):
        print(compare(upper, lower, 4000))
    print(compare(house.champion, house.thrifty, 10_000))
    table = [house.champion, house.planner, house.thrifty, house.tidy]
    orders = np.random.default_rng(1).permuted(np.tile(range(4), (3000, 1)), axis=1).tolist()
    games = [(qwixx.play_game([table[i] for i in order], seed=seed), order) for seed, order in enumerate(orders)]
    print({s.__name__: f"{np.mean([g.share(o.index(i)) for g, o in games]):.1%}" for i, s in enumerate(table)})

    notebook = worked("qwixx_3_strategy")
    solution = {"qwixx": qwixx}
    exec(notebook.cells[place(notebook, "strategy_answer")].source, solution)
    print(compare(solution["strategy"], house.thrifty, 10_000))
    with contextlib.redirect_stdout(TimedLines()) as report:
        checks.strategy_report(solution["strategy"])
    print("strategy_report on the worked solution, with the second at which each line came:", *report.lines, sep="\n")
    misgrading(house.thrifty, house.greedy, house.default, grading.PASS_RATE)
    misgrading(solution["strategy"], house.thrifty, house.thrifty, grading.FULL_RATE)
