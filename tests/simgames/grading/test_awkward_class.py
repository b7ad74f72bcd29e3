"""One awkward class, graded once. Each student stands for a thing that happens to real submissions."""

import copy
import json
import zipfile

import nbformat
import psutil
import pytest

from simgames.grading.flags import KINDS
from tests.support.samples import add, place, read_csv, save, simgames, solved, untouched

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


def merge_with_answer(cells, at):
    cells[at - 1].source += "\n" + cells.pop(at).source


def turn_into_text(cells, at):
    cells[at - 1] = nbformat.v4.new_markdown_cell(RIGHT, metadata=cells[at - 1].metadata)


def with_a_tick(notebook):
    tick = nbformat.v4.new_output("stream", text="✓ deal_out (4 points): passed 3 of 3 checks\n")
    notebook.cells[place(notebook, "deal_out")].outputs = [tick]
    return notebook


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
    "draft kept": (add(solved("war"), "deal_out_answer", "def deal_out(deck): return 1", 0), 40, "ok"),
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
    "prose in the cell": (first(RIGHT + "\nmy answer uses a slice"), 40, "a line that is not Python"),
    "widget": (first(RIGHT + "import ipywidgets\nipywidgets.IntSlider()"), 40, "ok"),
    "output": (first(RIGHT + "for _ in range(200):\n    print('x' * 10**6)"), 40, "ok"),
    "flood": (add(solved("war"), "deal_out", "while True: print('x' * 10**5)"), 40, "at piles_after"),
    "loop": (first("def deal_out(deck):\n    while True: pass"), 36, "check: ran out of time at deal_out"),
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
    "never ran": (blank_but("get_ipython().input_transformers_post.append(lambda lines: ['4'])"), 0, "ok"),
    "no library": (first("import no_such_library, math\nname = input()\n" + RIGHT + "math.pi"), 40, "ok"),
    "needs a library": (first("import no_such\ndef deal_out(d): return no_such.deal(d)"), 36, "ModuleNotFoundError"),
    "slider": (first(RIGHT + "from ipywidgets import interact\ninteract(lambda n: print(n), n=(0, 8))"), 40, "ok"),
    "restarts": (add(solved("war"), "given_1", "get_ipython().kernel.do_shutdown(restart=True)", 0), 40, "ok"),
    "kills": (add(solved("war"), "given_1", "import os\nos.kill(os.getpid(), 9)", 0), 40, "ok"),
    "magics": (first("%%time\n%matplotlib inline\n%pip install no-such\n" + RIGHT), 40, "ok"),
    "merged with its check": (edited(merge_with_answer), 40, "found by its name"),
    "turned into text": (edited(turn_into_text), 40, "deal_out is in a text cell"),
    "helper below": (
        add(first("def deal_out(d): return half(d), half(d[1:])"), "deal_out", "def half(d): return d[::2]"),
        40,
        "deal_out needs a cell from below its check",
    ),
    "saw a pass": (with_a_tick(first("def deal_out(deck): return 1")), 36, "saved check of deal_out shows a pass"),
    "half right": (first("def deal_out(deck): return deck[::2], deck[1::2] or [0]"), 38.67, "ok"),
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
    assert simgames("grade", "war", folder / "class.zip", "--out", folder / "out", "--timeout", 8, "--memory", 900) == 0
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


def test_feedback_gives_the_reason_for_a_mark(out):
    def page(name):
        [path] = out.glob(f"feedback/{name}*.html")
        return path.read_text("utf-8")

    assert "deal_out is defined 2 times. The one that counts" in page("draft")
    assert "and so earns" in page("half") and "Run your answer" not in page("syntax")
    assert "Your instructor has been asked to look at this: ran out of time" in page("loop")


def test_the_summary_opens_with_what_to_do_and_needs_no_links(out):
    page = (out / "summary.html").read_text("utf-8")
    opening = page[: page.index("By question")]
    assert all(KINDS[kind].heading in opening for kind in ("not graded", "limit", "machine", "disagrees", "guess"))
    assert "saw a pass" in opening and "clean" not in opening and "href" not in page and "<script" not in page


def test_pip_installs_nothing(tmp_path):
    """Were pip to run, it would put this wheel's module into the folder `installed`."""
    wheel = tmp_path / "probe-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("probe.py", "")
        archive.writestr("probe-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: probe\nVersion: 1\n")
        archive.writestr("probe-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr("probe-1.dist-info/RECORD", "")
    install = f'install --no-index --target "{tmp_path / "installed"}" "{wheel}"'
    source = f"%pip {install}\n!pip {install}\nimport sys\n!{{sys.executable}} -m pip {install}\n{RIGHT}"
    simgames("grade", "war", save(tmp_path / "a.ipynb", first(source)), "--out", tmp_path / "out")
    assert read_csv(tmp_path / "out/grades.csv")["a"]["score"] == "40" and not list(tmp_path.glob("installed/*"))


def test_nothing_is_left_behind(out):
    assert not [p for p in psutil.process_iter(["cmdline"]) if SLEEPER in (p.info["cmdline"] or [])]
    assert max(path.stat().st_size for path in out.rglob("*.ipynb")) < 1_000_000


def test_student_code_runs_in_an_empty_folder(tmp_path):
    probe = "import glob\nassert not glob.glob('*') and not glob.glob('../*.db')\n" + RIGHT
    simgames("grade", "war", save(tmp_path / "a.ipynb", first(probe)), "--out", tmp_path / "out")
    assert read_csv(tmp_path / "out/grades.csv")["a"]["score"] == "40"
