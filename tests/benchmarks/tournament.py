"""Time and memory of tournaments between entries of thrifty's weight. Arguments: ENTRIESxGAMES ..."""

import sys
import tempfile
from pathlib import Path

from tests.benchmarks import run_module
from tests.support.samples import read_csv, save

ENTRY = """
def strategy(turn):
    best = turn.moves[-1]
    best_worth = -22 if best.penalty else 0
    for move in turn.moves[:-1]:
        worth = (30 if move.white and move.color else 15) - {skip_price} * move.skipped
        if move.locks:
            worth += 30
        if worth > best_worth:
            best, best_worth = move, worth
    return best
"""


def write_entries(folder, count):
    for number in range(count):
        save(folder / f"e{number}.py", ENTRY.format(skip_price=8 + number % 5))


if __name__ == "__main__":
    for size in sys.argv[1:] or ["12x100", "12x1000", "40x100", "120x100"]:
        entries, games = map(int, size.split("x"))
        with tempfile.TemporaryDirectory() as name:
            write_entries(Path(name, "in"), entries)
            out = Path(name, "out")
            seconds, memory = run_module(
                "simgames", "tournament", Path(name, "in"), "--out", out, "--games", games, "--jobs", 2
            )
            assert {row["status"] for row in read_csv(out / "standings.csv").values()} == {"ok"}
        total = games * entries * (entries - 1) // 2
        print(f"{entries} entries, {total:,} games: {seconds:.0f} s, {memory:.0f} MB", flush=True)
