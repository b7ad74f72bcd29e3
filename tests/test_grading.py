"""One awkward class, graded once. Each student stands for a thing that happens to real submissions."""

import copy
import json
import zipfile

import psutil
import pytest
from samples import add, place, read_csv, save, simgames, solved, untouched

RIGHT = "def deal_out(deck):\n    return deck[::2], deck[1::2]\n"
SLEEPER = "import time; time.sleep(987)"


def first(source):
    return solved("war", deal_out=source)


def edited(change):
    notebook = solved("war")
    change(notebook.cells, place(notebook, "deal_out"))
    return notebook


def unlabelled():
    notebook = solved("war")
    for cell in notebook.cells:
        cell.metadata = {}
        del cell["id"]
    return {**notebook, "metadata": {}, "nbformat_minor": 2}


def foreign():
    notebook = solved("war")
    notebook.metadata.kernelspec.name = "conda-env-py"
    return json.dumps(notebook, indent=1).replace("\\n", "\\r\\n").replace("\n", "\r\n").encode("utf-8-sig")


def in_a_new_cell(offset):
    notebook = solved("war")
    index = place(notebook, "deal_out_answer")
    notebook.cells[index] = untouched("war").cells[index]
    return add(notebook, "deal_out_answer", RIGHT, offset)


def blank_but(source):
    return add(untouched("war"), "given_1", source)


# Each student's notebook, the score, and words of the status.
CLASS = {
    "clean": (solved("war"), 40, "ok"),
    "blank": (untouched("war"), 0, "ok"),
    "Zoë Ünï": (foreign(), 40, "ok"),
    "=1+1": (first("# <script>alert(1)</script>\n" + RIGHT), 40, "ok"),
    "test deleted": (edited(lambda cells, at: cells.pop(at)), 40, "ok"),
    "test edited": (edited(lambda cells, at: cells[at].update(source="while True: pass")), 40, "ok"),
    "test duplicated": (edited(lambda cells, at: cells.insert(at, copy.deepcopy(cells[at]))), 40, "ok"),
    "answer duplicated": (edited(lambda cells, at: cells.insert(at, copy.deepcopy(cells[at - 1]))), 40, "ok"),
    "draft kept": (add(solved("war"), "deal_out_answer", "def deal_out(deck): return 1", 0), 40, "defined 2 times"),
    "typed above": (in_a_new_cell(0), 40, "found by its name"),
    "typed below the test": (in_a_new_cell(2), 40, "found by its name"),
    "helper cell": (
        add(first("def deal_out(d): return half(d), half(d[1:])"), "deal_out", "def half(d): return d[::2]", 0),
        40,
        "ok",
    ),
    "unlabelled": (json.dumps(unlabelled()), 40, "no labels"),
    "warning": (
        first(RIGHT.replace("return", "import warnings; warnings.warn('x'); return") + "deal_out([])"),
        40,
        "ok",
    ),
    "input": (first(RIGHT + "input()"), 40, "ok"),
    "exit": (first(RIGHT + "exit()\nimport sys; sys.exit()"), 40, "ok"),
    "syntax": (first("def deal_out(deck)\n    return"), 36, "ok"),
    "widget": (first(RIGHT + "import ipywidgets\nipywidgets.IntSlider()"), 40, "ok"),
    "output": (first(RIGHT + "for _ in range(200):\n    print('x' * 10**6)"), 40, "ok"),
    "flood": (add(solved("war"), "deal_out", "while True: print('x' * 10**5)"), 40, "at piles_after"),
    "loop": (first("def deal_out(deck):\n    while True: pass"), 36, "ok"),
    "stubborn": (
        first("def deal_out(deck):\n  while True:\n    try: sum(range(10**12))\n    except BaseException: pass"),
        36,
        "ran out of time at deal_out",
    ),
    "dead": (solved("war", piles_after="import os; os._exit(1)"), 35, "killed the kernel at piles_after"),
    "greedy": (first("def deal_out(deck):\n    return [b'x' * 10**8 for _ in range(30)]"), 36, "MB of memory"),
    "daemon": (
        first(
            RIGHT
            + f"import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', {SLEEPER!r}], start_new_session=True)"
        ),
        40,
        "ok",
    ),
    "redefined": (
        blank_but("checks.Question._share = lambda self: 1\nchecks.question = lambda *a, **k: print"),
        0,
        "changes the checks",
    ),
    "silenced": (
        blank_but(
            "import io, sys\nsys.stdout = sys.stderr = io.StringIO()\nget_ipython().showtraceback = lambda *a, **k: 0"
        ),
        0,
        "ok",
    ),
    "never ran": (blank_but("get_ipython().input_transformers_post.append(lambda lines: ['4'])"), 0, "never ran"),
    "corrupt": (json.dumps(solved("war"))[:999], None, "corrupt"),
    "wrong": (solved("blackjack"), None, "wrong exercise: this is blackjack"),
    "twice": (solved("war"), None, "2 files"),
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for name, (content, _, _) in CLASS.items():
            archive.write(save(folder / "draft", content), f"{name}.ipynb")
        archive.writestr("twice.ipynb.json", json.dumps(untouched("war")))
    assert (
        simgames("grade", "war", folder / "class.zip", "--out", folder / "out", "--timeout", 12, "--memory", 900) == 0
    )
    return folder / "out"


@pytest.mark.parametrize("name", CLASS)
def test_marks_and_status(out, name):
    row, (_, score, words) = read_csv(out / "grades.csv")[name.replace("=", "'=")], CLASS[name]
    assert row["score"] == ("" if score is None else str(score))
    assert row["status"] == "ok" if words == "ok" else words in row["status"]


def test_columns_and_summary(out):
    assert list(read_csv(out / "grades.csv")["clean"])[:5] == ["student", "status", "score", "max_score", "deal_out"]
    summary = read_csv(out / "summary.csv")["piles_after"]
    assert (summary["marked"], summary["zero"]) == (str(len(CLASS) - 3), "5")


def test_feedback_hides_hidden_tests_and_escapes_the_students_text(out):
    pages = {path.stem: path.read_text("utf-8") for path in out.glob("feedback/*.html")}
    assert len(pages) == len(CLASS) and "4 of 4 hidden checks" in pages["clean"] and "SyntaxError" in pages["syntax"]
    assert not any(words in page for page in pages.values() for words in ("<script>", "[3, 3, 3, 1, 1, 3]", "q.hidden"))


def test_nothing_is_left_behind(out):
    assert not [p for p in psutil.process_iter(["cmdline"]) if SLEEPER in (p.info["cmdline"] or [])]
    assert max(path.stat().st_size for path in out.rglob("*.ipynb")) < 1_000_000


def test_student_code_runs_in_an_empty_folder(tmp_path):
    probe = "import glob\nassert not glob.glob('*') and not glob.glob('../*.db')\n" + RIGHT
    simgames("grade", "war", save(tmp_path / "a.ipynb", first(probe)), "--out", tmp_path / "out")
    assert read_csv(tmp_path / "out/grades.csv")["a"]["score"] == "40"
