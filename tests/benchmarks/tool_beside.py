"""`grade` and `tournament` beside those of an earlier commit. Arguments: the commit, and the size of the class.

The two take turns, since a shared machine changes speed from minute to minute.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import run_module
from tests.benchmarks.grading import NAME, write_class
from tests.benchmarks.tournament import write_entries
from tests.support.samples import ROOT

if __name__ == "__main__":
    size = int(sys.argv[2]) if sys.argv[2:] else 40
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for version, commit in ("earlier", sys.argv[1]), ("today", "HEAD"):
            subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, folder / version], check=True)
            subprocess.run(["git", "checkout", "-q", commit], cwd=folder / version, check=True)
        write_class(folder / "class", size)
        write_entries(folder / "entries", size // 2)
        for command in ["grade", NAME, folder / "class"], ["tournament", folder / "entries"]:
            seconds = {"earlier": 0.0, "today": 0.0}
            for turn, version in enumerate(["earlier", "today", "today", "earlier"]):
                package = "simgames" if (folder / version / "simgames").is_dir() else "helpers"
                out = folder / f"{command[0]}-{turn}"
                seconds[version] += (
                    run_module(package, *command, "--out", out, "--jobs", 2, cwd=folder / version)[0] / 2
                )
            print(
                f"{command[0]}: {seconds['today']:.0f} s today, and {seconds['earlier']:.0f} s at {sys.argv[1]}",
                flush=True,
            )
