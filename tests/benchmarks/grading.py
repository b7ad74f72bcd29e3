"""`simgames grade` beside stock `nbgrader autograde`, on one class of qwixx_1_functions.

Arguments: the size of the class, and `alone` to leave nbgrader out.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import run_module
from tests.support.samples import COURSE, exercise, read_csv, save, solved

NAME = "qwixx_1_functions"


def write_class(folder, size):
    """Two students in three get one question wrong."""
    questions = list(exercise(NAME).points)
    paths = []
    for number in range(size):
        wrong = questions[number % len(questions)]
        notebook = solved(NAME, **({wrong: f"def {wrong}(*given):\n    return {number}"} if number % 3 else {}))
        paths.append(save(folder / f"s{number}.ipynb", notebook))
    return paths


if __name__ == "__main__":
    size = int(sys.argv[1]) if sys.argv[1:] else 120
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])  # for nbgrader
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, notebook in enumerate(write_class(folder / "in", size)):
            save(folder / f"stock/submitted/s{number}/{NAME}/{NAME}.ipynb", notebook.read_bytes())
        ours, memory = run_module("simgames", "grade", NAME, folder / "in", "--out", folder / "out", "--jobs", 2)
        assert all(row["score"] for row in read_csv(folder / "out/grades.csv").values())
        print(f"simgames grade: {ours:.0f} s for {size}, {ours / size:.2f} s each, {memory:.0f} MB", flush=True)
        if "alone" in sys.argv:
            sys.exit()
        shutil.copytree(COURSE / "instructor/source" / NAME, folder / "stock/source" / NAME)
        run_module("nbgrader", "generate_assignment", NAME, cwd=folder / "stock")
        stock, _ = run_module("nbgrader", "autograde", NAME, cwd=folder / "stock")
        print(f"nbgrader autograde: {stock:.0f} s, {stock / size:.2f} s each: {stock / ours:.1f} times as long")
