"""The autograder zip, run in Gradescope's layout of folders."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from simgames.grading.autograde import Settings, autograde
from simgames.intake.notebooks import read_submission
from simgames.runner.run_all import Allowed
from tests.support.samples import exercise, save, short_stage_3, simgames, solved, worked
from tests.support.teaching import add_poker, poker_answers

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux")


@pytest.fixture(scope="module")
def root():
    """Like /autograder, it is a folder that anybody can enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield unpacked(Path(name), "war")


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


def unpacked(parent, exercise, *options):
    """An autograder, in a folder of its own."""
    other = Path(tempfile.mkdtemp(dir=parent))
    other.chmod(0o755)
    assert simgames("gradescope", exercise, "--out", other / "a.zip", *options) == 0
    shutil.unpack_archive(other / "a.zip", other / "source")
    shutil.copy(other / "source/run_autograder", other)
    return other


def test_stage_3_fills_in_the_leaderboard(root, tmp_path):
    found = results(
        unpacked(root.parent, "qwixx_3_strategy", "--source", short_stage_3(tmp_path)), worked("qwixx_3_strategy")
    )
    [thrifty, default] = found["leaderboard"]
    assert "thrifty" in thrifty["name"] and 54 <= thrifty["value"] < default["value"] <= 100
    assert f"{thrifty['value']}%" in found["tests"][0]["output"]
    assert "leaderboard" not in results(root, solved("war"))


def test_data_files_and_bare_hidden_cases_reach_it(root, tmp_path, monkeypatch):
    teaching = tmp_path / "teaching"
    assert simgames("copy", teaching, "--solutions", "--through", "war") == 0
    monkeypatch.chdir(teaching)
    add_poker(teaching)
    assert simgames("release") == 0
    assert results(unpacked(root.parent, "poker"), poker_answers(teaching))["score"] == 6.5


def test_a_strategy_plays_fewer_games_when_time_is_short():
    code = b"def strategy(turn): return max(turn.moves, key=lambda m: 2 * len(m.marks) - m.skipped - 3 * m.penalty)"
    settings = Settings(Allowed(deadline=time.time()))
    notebook, outcome = autograde(exercise("qwixx_3_strategy"), read_submission("a.py", code), settings)
    assert outcome.scores["strategy"] > 70 and "played fewer games" in outcome.flags[0].words
    assert "of 200 games against thrifty" in "".join(outcome.feedback.values())
