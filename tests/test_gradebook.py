"""A term's use of the grader: every exercise, marking by hand, grading again, nbgrader and Gradescope."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbgrader.api import Gradebook
from samples import COURSE, EXERCISES, exercise, place, read_csv, save, simgames, solved, untouched

from helpers.classroom import execution
from helpers.classroom.exercises import grade_id, is_test, read_notebook


@pytest.mark.parametrize("name", EXERCISES)
def test_solutions_earn_everything_and_untouched_exercises_nothing(tmp_path, name):
    save(tmp_path / "in/solved.ipynb", solved(name))
    save(tmp_path / "in/untouched.ipynb", untouched(name))
    assert simgames("grade", name, tmp_path / "in", "--out", tmp_path / "out") == 0
    rows = read_csv(tmp_path / "out/grades.csv")
    automatic = sum(cell.metadata.nbgrader.points for cell in exercise(name).source.cells if is_test(cell))
    assert float(rows["solved"]["score"]) == automatic
    assert rows["solved"]["status"].startswith("needs marking" if name == "qwixx_2_plan" else "ok")
    assert (rows["untouched"]["score"], rows["untouched"]["status"]) == ("0", "ok")


def test_marks_made_by_hand_survive(tmp_path):
    name, out = "qwixx_2_plan", tmp_path / "out"
    roster = save(tmp_path / "roster.csv", "Name\nada\nabsent\n")

    def grade(notebook):
        simgames("grade", name, save(tmp_path / "in/ada.ipynb", notebook).parent, "--out", out, "--roster", roster)
        return read_csv(out / "grades.csv")["ada"]

    assert grade(solved(name))["outline"] == "" and read_csv(out / "roster.csv")["ada"][name] == ""
    assert read_csv(out / "grades.csv")["absent"]["status"] == "no submission"
    with Gradebook(f"sqlite:///{out / 'nbgrader/gradebook.db'}") as book:
        for question in "read_the_experiment", "price_of_a_skip", "learn_from_a_loss", "outline":
            book.find_grade(question, name, name, "ada").manual_score = 3
        book.find_comment("outline", name, name, "ada").manual_comment = "Say <when>."
        book.db.commit()
    save(out / "grades.csv", "my own notes")
    row = grade(solved(name))
    assert (row["score"], row["status"], read_csv(out / "roster.csv")["ada"][name]) == ("30", "ok", "30")
    assert (out / "grades.edited-1.csv").read_text() == "my own notes"
    assert "Say &lt;when&gt;." in (out / "feedback/ada.html").read_text("utf-8")

    row = grade("not a notebook")
    assert row["score"] == "" and "corrupt" in row["status"] and read_csv(out / "roster.csv")["ada"][name] == ""
    row = grade(solved(name, outline="A new outline."))
    assert row["outline"] == "3" and row["status"] == "check: outline has changed since it was marked by hand"


def test_a_written_answer_in_a_new_cell_is_found(tmp_path):
    notebook = untouched("qwixx_2_plan")
    notebook.cells.insert(place(notebook, "outline") + 1, nbformat.v4.new_markdown_cell("My plan."))
    simgames("grade", "qwixx_2_plan", save(tmp_path / "a.ipynb", notebook), "--out", tmp_path / "out")
    assert "needs marking by hand: outline" in read_csv(tmp_path / "out/grades.csv")["a"]["status"]


def test_resuming_late_work_and_removed_work(tmp_path, monkeypatch, capsys):
    real, runs, out = execution.execute, [], tmp_path / "out"

    def interrupted_once(*arguments):
        runs.append(1)
        if len(runs) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(execution, "execute", interrupted_once)
    for name in "ab":
        save(tmp_path / f"in/{name}.ipynb", solved("war"))
    assert [simgames("grade", "war", tmp_path / "in", "--out", out, "--jobs", 1) for _ in range(3)] == [130, 0, 0]
    assert len(runs) == 3

    simgames("grade", "war", save(tmp_path / "late.ipynb", untouched("war")), "--out", out)
    (tmp_path / "in/b.ipynb").unlink()
    simgames("grade", "war", tmp_path / "in", "--out", out)
    assert {name: row["score"] for name, row in read_csv(out / "grades.csv").items()} == {
        "a": "40",
        "b": "",
        "late": "0",
    }
    assert len(runs) == 4
    assert simgames("grade", "blackjack", tmp_path / "in", "--out", out) == 1
    assert "holds the grades of war" in capsys.readouterr().err


def test_nbgraders_own_autograde_uses_our_step(tmp_path):
    save(tmp_path / "in/blank.ipynb", untouched("war"))
    save(tmp_path / "in/solved.ipynb", solved("war"))
    simgames("grade", "war", tmp_path / "in", "--out", tmp_path / "out")
    course = tmp_path / "out/nbgrader"
    shutil.copytree(course / "submitted/solved", course / "submitted/added")
    for command in ["autograde", "war", "--force"], ["generate_feedback", "war", "--student", "solved"]:
        subprocess.run([sys.executable, "-m", "nbgrader", *command], cwd=course, check=True, capture_output=True)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert [book.find_submission("war", name).score for name in ("blank", "solved", "added")] == [0, 40, 40]
    assert "HIDDEN" not in (course / "feedback/solved/war/war.html").read_text("utf-8")


def test_an_instructors_own_exercise(tmp_path):
    source = read_notebook(COURSE / "instructor/source/war/war.ipynb")
    test = next(cell for cell in source.cells if grade_id(cell) == "deal_out")
    test.source = "### BEGIN HIDDEN TESTS\nassert deal_out([1, 2]) == ([1], [2]), 'secret'\n### END HIDDEN TESTS"
    test.metadata.nbgrader.points = 14
    private = save(tmp_path / "source/war/war.ipynb", source).parents[1]
    assert simgames("release", "--source", private) == 0
    assert "secret" not in (tmp_path / "exercises/war.ipynb").read_text("utf-8")
    save(tmp_path / "exercises/solved.ipynb", solved("war"))
    simgames("grade", "war", tmp_path / "exercises", "--out", tmp_path / "out", "--source", private)
    assert {name: row["score"] for name, row in read_csv(tmp_path / "out/grades.csv").items()} == {
        "solved": "50",
        "war": "0",
    }

    work = read_notebook(tmp_path / "exercises/war.ipynb")
    work.cells[place(work, "deal_out_answer")].source = "# my work"
    save(tmp_path / "exercises/war.ipynb", work)
    assert simgames("release", "--source", private) == 1
    assert "# my work" in (tmp_path / "exercises/war.ipynb").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="Gradescope runs on Linux")
def test_gradescope_zip_in_its_folder_layout(tmp_path):
    assert simgames("gradescope", "war", "--out", tmp_path / "a.zip") == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "source")
    subprocess.run(["bash", "-n", tmp_path / "source/setup.sh"], check=True)
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)

    def results(content):
        save(tmp_path / "submission/my war.ipynb", content)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        subprocess.run(["bash", tmp_path / "run_autograder"], check=True, env={**os.environ, "PATH": path})
        return json.loads((tmp_path / "results/results.json").read_bytes())

    found = results(solved("war", deal_out="def deal_out(deck): return deck"))
    assert found["score"] == 36 == sum(test["score"] for test in found["tests"])
    assert found["tests"][0]["max_score"] == 4 and "Expected" in found["tests"][0]["output"]
    assert "corrupt" in results("{")["output"]
