"""Today's engines beside those of an earlier commit, in one run. Arguments: the commit, and words to pick some rows.

The two take turns, since a shared machine changes speed from second to second. Each ratio is the median of 15.
"""

import gc
import importlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import quantiles

from tests.support.samples import ROOT

WORK = {
    "six decks": "bj.simulate(basic, 10_000_000, bj.CASINO, **quiet)",
    "an infinite deck": "bj.simulate(bj.strategy_simple, 20_000_000, **quiet)",
    "the plain loop, an infinite deck": "bj.simulate(bj.strategy_simple, 15_000, plain=True, **quiet)",
    "the plain loop, six decks": "bj.simulate(basic, 15_000, bj.CASINO, plain=True, **quiet)",
    "Qwixx, thrifty against thrifty": "qwixx.compare(house.thrifty, house.thrifty, 600, **quiet)",
    "Qwixx, planner against greedy": "qwixx.compare(house.planner, house.greedy, 100, **quiet)",
    "Qwixx, champion against default": "qwixx.compare(house.champion, house.default, 60, **quiet)",
    "War": "[war.play(*war.deal(8, seed=seed), limit=2000) for seed in range(300)]",
}


def names_from(package):
    bj, qwixx, war = (importlib.import_module(f"{package}.{game}") for game in ("blackjack", "qwixx", "war"))
    games = {"bj": bj, "qwixx": qwixx, "war": war, "house": qwixx.house}
    return games | {"basic": bj.best_strategy(bj.CASINO), "quiet": {"seed": 1, "progress": False}}


def seconds(work, names):
    gc.collect()
    start = time.process_time()
    exec(work, names)
    return time.process_time() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", sys.argv[1], "helpers"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        Path(folder, "helpers").rename(Path(folder, "earlier_helpers"))
        sys.path.append(folder)
        earlier, today = names_from("earlier_helpers"), names_from("helpers")
        for label, work in WORK.items():
            if all(word in label for word in sys.argv[2:]):
                low, middle, high = quantiles(seconds(work, earlier) / seconds(work, today) for _ in range(15))
                print(f"{label:46}{middle:5.2f} times as fast (the middle half: {low:.2f} to {high:.2f})", flush=True)
