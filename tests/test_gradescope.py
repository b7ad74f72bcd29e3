"""The autograder zip, run in Gradescope's layout of folders."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import pytest
from samples import exercise, save, simgames, solved

from helpers.classroom.grading.marking import Settings, mark
from helpers.classroom.intake.notebooks import read_hand_in
from helpers.classroom.run_all import Allowed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux")


@pytest.fixture(scope="module")
def root():
    """Like /autograder, it is a folder that anybody can enter."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        assert simgames("gradescope", "war", "--out", root / "a.zip") == 0
        with zipfile.ZipFile(root / "a.zip") as archive:
            archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        yield root


def results(root, content):
    save(root / "submission/my war.ipynb", content)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    subprocess.run(["bash", root / "run_autograder"], check=True, env={**os.environ, "PATH": path})
    return json.loads((root / "results/results.json").read_bytes())


def test_marks_and_feedback(root):
    subprocess.run(["bash", "-n", root / "source/setup.sh"], check=True)
    found = results(root, solved("war", deal_out="def deal_out(deck): return deck"))
    assert found["score"] == 36 == sum(test["score"] for test in found["tests"])
    assert found["tests"][0]["max_score"] == 4 and "Expected" in found["tests"][0]["output"]
    assert "corrupt" in results(root, "{")["output"]


def test_the_zip_has_no_solution(root):
    text = "".join(path.read_text("utf-8", "replace") for path in (root / "source").rglob("*") if path.is_file())
    assert "BEGIN HIDDEN TESTS" in text and "Why it works" not in text and "deck[1::2]" not in text


@pytest.mark.skipif(os.name == "nt" or os.geteuid() != 0, reason="only root can become another user")
def test_the_students_code_can_use_libraries_but_cannot_read_the_tests_or_the_results(root):
    source = f"""import fractions, statistics, ipywidgets, numpy.polynomial
open("mine.txt", "w").close()
open("{root}/source/exercise.json")
open("{root}/results/results.json")
big = b"x" * 1_000_000_000
def deal_out(deck): return deck[::2], deck[1::2]"""
    found = results(root, solved("war", deal_out=source))
    output = found["tests"][0]["output"]
    assert (found["score"], output.count("did not finish"), output.count("PermissionError")) == (40, 3, 2), output
    assert "MemoryError" in output


def test_a_strategy_plays_fewer_games_when_time_is_short():
    code = b"def strategy(turn): return max(turn.moves, key=lambda m: 2 * len(m.marks) - m.skipped - 3 * m.penalty)"
    settings = Settings(Allowed(deadline=time.time()))
    notebook, outcome = mark(exercise("qwixx_3_strategy"), read_hand_in("a.py", code), settings)
    assert outcome.scores["strategy"] > 70 and "played fewer games" in outcome.flags[0].words
    assert "of 200 games against thrifty" in "".join(outcome.feedback.values())
