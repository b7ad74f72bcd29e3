"""How the cost of a term's commands grows with the class. Kernels are stand-ins, so this is all our own work."""

import contextlib
import io
import random
import tempfile
import time
from pathlib import Path
from unittest import mock

from simgames.runner import run_all
from tests.support.samples import read_csv, save, simgames
from tests.support.small_course import SmallCourse, worksheet
from tests.support.stand_in_kernel import StandInKernel

WORDS = [f"word{number}" for number in range(300)]


def cpu_seconds(platform, size):
    """For a first grading, a second with decisions, and the term's total. One student in ten has a decision."""
    rng = random.Random(1)
    names = [
        "".join(rng.choices("abcdefghijklm", k=6)) + " " + "".join(rng.choices("nopqrstu", k=8)) for _ in range(size)
    ]
    with tempfile.TemporaryDirectory() as root, contextlib.chdir(root):
        course = SmallCourse(Path(root))
        notebooks = {}
        for number, name in enumerate(names, 1000):
            file = f"{name.replace(' ', '')}_{number}_{number + 9000}_test.ipynb"
            file = file if platform == "Canvas" else f"{name}_{number}_assignsubmission_file/test.ipynb"
            why = " ".join(rng.choices(WORDS, weights=[1 / rank**2 for rank in range(1, 301)], k=40))
            notebooks[file] = course.notebook("test", triple=f"x * 3 + {number % 2}", why=why)
        rows = [
            (number, name, f"5 October 2026, {number % 24}:{number % 60:02}") for number, name in enumerate(names, 1000)
        ]
        canvas = "\n".join(["Student,ID,Section", "Points Possible,,", *(f"{name},{n},A" for n, name, _ in rows)])
        save(course.roster, canvas if platform == "Canvas" else worksheet(*rows))
        grade = "grade", "test", course.download(notebooks), "--out", "graded", "--roster", course.roster, "--jobs", 1

        start = time.process_time()
        with contextlib.redirect_stdout(io.StringIO()):
            assert simgames(*grade) == 0
            marks = [f"test,mark,{name},triple,4," for name in names[::10]]
            course.decide(",penalty,,,10%,", "test,deadline,,,5 Oct 2026 12:00,", "test,mark,everybody,why,5,", *marks)
            assert simgames(*grade) == simgames("gradebook", "graded", "--out", "term.csv") == 0
        seconds = time.process_time() - start
        assert sum(bool(row["total"]) for row in read_csv("term.csv").values()) == size
    return seconds


if __name__ == "__main__":
    with mock.patch.object(run_all, "Child", StandInKernel):
        for platform in "Canvas", "Moodle":
            cpu_seconds(platform, 10)  # so that imports are not counted
            small, large = cpu_seconds(platform, 120), cpu_seconds(platform, 1200)
            print(f"{platform}: {small:.1f} s for 120, {large:.1f} s for 1,200: {large / small:.1f} times", flush=True)
