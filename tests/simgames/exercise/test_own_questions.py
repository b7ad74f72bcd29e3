"""The kinds of question that an instructor writes: each is marked rightly, or its check is named as unfair."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from simgames.exercise.notebook import find_exercise
from simgames.exercise.validate import with_answer_keys
from simgames.grading.autograde import Settings, autograde
from simgames.intake.answers import answers_in
from simgames.intake.notebooks import clean_notebook
from tests.support.samples import add, place, read_csv, save, simgames
from tests.support.samples import exercise as stock


def solution(head, body):
    indent = "    " if head else ""
    lines = ["### BEGIN SOLUTION", *body.split("\n"), "### END SOLUTION"]
    return new_code_cell("\n".join([head, *(indent + line for line in lines)]).strip())


def check(name, *hidden, points=4):
    lines = ["### BEGIN HIDDEN TESTS", *(f"q.hidden({case})" for case in hidden), "### END HIDDEN TESTS"]
    return f'@checks.question("{name}", points={points})\ndef _check(q):\n    ' + "\n    ".join(lines)


def own_exercise(tmp_path, *cells):
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in ("from helpers import checks", *cells)]
    save(tmp_path / "source/own/own.ipynb", new_notebook(cells=cells))
    return find_exercise("own", tmp_path / "source")


def answered(exercise, label, source):
    notebook = clean_notebook(exercise.released)
    notebook.cells[place(exercise.released, label)].source = source
    return notebook


QUESTIONS = {
    "printed": (
        solution("def f(n):", "print('You rolled', n)"),
        check("f", '"f(5)"', '"f(2)"'),
        {"def f(n): print(f'You rolled {n} ')": 4, "def f(n): pass": 0},
    ),
    "not a number": (
        solution("def f(wins):", "return sum(wins) / len(wins) if wins else float('nan')"),
        check("f", '"f([])"', '"f([1, 9])"'),
        {"import numpy as np\ndef f(wins): return np.mean(wins)": 4, "def f(wins): return np.mean(wins or [0])": 0},
    ),
    "a table": (
        solution("import pandas as pd\ndef f(rolls):", "return pd.DataFrame({'total': map(sum, rolls)})"),
        check("f", '"f([[1, 2], [3, 3]])"', '"f([[6, 6]])"'),
        {
            "def f(rolls): return pd.DataFrame(rolls).sum(axis=1).to_frame('total')": 4,
            "def f(rolls): return pd.DataFrame({'total': map(max, rolls)})": 0,
        },
    ),
    "two numbers": (
        solution("", "f = 3.5\nsd = 1.708"),
        check("f", '"f"', '"sd", within=0.01'),
        {"f = 3.5\nsd = 2.92": 2, "f = 3\nsd = 1.71": 2},
    ),
    "two checks in a cell": (
        solution("", "f = 1\ng = 2"),
        check("f", '"f"', points=9) + "\n\n" + check("g", '"g"', points=1),
        {"f = 1\ng = 0": 9, "f = 0\ng = 2": 1},
    ),
}


@pytest.mark.parametrize("answer, test, scores", QUESTIONS.values(), ids=QUESTIONS)
def test_each_answer_earns_what_it_should(tmp_path, answer, test, scores):
    exercise = with_answer_keys(own_exercise(tmp_path, answer, test))
    compile(exercise.released.cells[place(exercise.released, "f")].source, "the students' check", "exec")
    earned = {
        code: autograde(exercise, answered(exercise, "f_answer", code), Settings())[1].scores["f"] for code in scores
    }
    assert earned == scores


@pytest.mark.parametrize(
    "body, cause",
    [
        ("import random\nreturn [random.random() for _ in range(n)]", "with other random numbers"),
        ("import numpy as np\nreturn np.random.default_rng().random(n)", "with other random numbers"),
        ("drawing = [n]", "a function that does nothing passes"),
    ],
)
def test_a_check_that_cannot_be_fair_gives_no_marks(tmp_path, capsys, body, cause):
    exercise = own_exercise(tmp_path, solution("def f(n):", body), check("f", '"f(5)"', '"f(7)"'))
    assert simgames("release", "--source", tmp_path / "source") == 1 and cause in capsys.readouterr().err
    work = save(tmp_path / "ada.ipynb", answered(exercise, "f_answer", "def f(n): return [0.5] * n"))
    options = (
        "--source",
        tmp_path / "source",
        "--out",
        tmp_path / "out",
        "--roster",
        save(tmp_path / "r.csv", "Name\nada"),
    )
    assert simgames("grade", "own", work, *options) == 0
    assert cause in read_csv(tmp_path / "out/grades.csv")["ada"]["status"]
    assert read_csv(tmp_path / "out/import.csv") == {}


def test_a_plot_in_a_new_cell_goes_to_the_marker(tmp_path):
    plot = solution("", "print('a plot')")
    plot.metadata.nbgrader = {
        "grade": True,
        "solution": True,
        "locked": False,
        "points": 4,
        "grade_id": "plot",
        "schema_version": 3,
    }
    exercise = own_exercise(tmp_path, new_markdown_cell("## Plot it (4 points)"), plot)
    assert answers_in(autograde(exercise, clean_notebook(exercise.released), Settings())[0])["plot"].is_blank
    work = save(tmp_path / "ada.ipynb", add(exercise.released, "plot", "print('MY' + 'PLOT')"))
    assert simgames("grade", "own", work, "--source", tmp_path / "source", "--out", tmp_path / "out") == 0
    assert read_csv(tmp_path / "out/grades.csv")["ada"]["status"] == "needs marking by hand: plot"
    assert "MYPLOT" in (tmp_path / "out/marking/plot.html").read_text("utf-8")


def test_the_model_answers_picture_is_the_markers_alone(tmp_path):
    model = new_markdown_cell("BEGIN SOLUTION\n![tree](attachment:tree.png)\nEND SOLUTION")
    model.attachments = {"tree.png": {"image/png": "U0VDUkVU"}}
    exercise = own_exercise(tmp_path, new_markdown_cell("## Why (4 points)"), model)
    work = save(tmp_path / "ada.ipynb", answered(exercise, "why", "Because."))
    assert simgames("grade", "own", work, "--source", tmp_path / "source", "--out", tmp_path / "out") == 0
    assert "U0VDUkVU" not in str(exercise.released) + (tmp_path / "out/feedback/ada.html").read_text("utf-8")
    assert (tmp_path / "out/marking/why.html").read_text("utf-8").count("U0VDUkVU") == 1


@pytest.mark.parametrize("call", ["", "f(5)"])
def test_a_test_cannot_pass_by_counting_its_calls(call):
    exercise = stock("testing")
    code = f"calls = []\ndef test_is_bust(f):\n    calls.append(1)\n    {call}\n    assert len(calls) % 2 == 0"
    _, outcome = autograde(exercise, answered(exercise, "test_is_bust_answer", code), Settings())
    assert outcome.scores["test_is_bust"] == 0
