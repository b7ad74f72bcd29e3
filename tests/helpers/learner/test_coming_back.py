"""A new kernel, in a notebook that was half done."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest

from helpers import coming_back
from helpers.display import predict_widget
from tests.support.samples import COURSE
from tests.tools.wrong_answers import run_cell

# It starts as a kernel does, with the startup files, and runs the cells that it is given.
SHELL = """
import json, sys
from IPython.terminal.ipapp import TerminalIPythonApp
app = TerminalIPythonApp.instance()
app.initialize(["--no-banner", "--colors=nocolor", "--HistoryManager.enabled=False"])
print("helpers" in sys.modules, [name for name in app.shell.user_ns if "watch" in name])
for source, cell_id in json.load(sys.stdin):
    print("=====")
    app.shell.run_cell(source, store_history=True, cell_id=cell_id)
"""


@pytest.fixture(scope="module")
def said(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    for name in "route.toml", "03_blackjack.ipynb":
        shutil.copy(COURSE / name, folder)
    cells = nbformat.read(folder / "03_blackjack.ipynb", 4).cells
    check = next(cell for cell in cells if '@checks.task("draw_three"' in cell.source)
    runs = {
        "check": (check.source, check.id),
        "check without its id": (check.source + "\n", None),
        "typing error": ("new_hnad", check.id),
        "imports": ("from helpers import checks, blackjack as bj", "new"),
        "answer": ("def draw_three(shoe):\n    return shoe(3)", "new"),
        "check again": (check.source, check.id),
    }
    command = [sys.executable, "-c", SHELL]
    given = json.dumps(list(runs.values()))
    run = subprocess.run(command, input=given, cwd=folder, capture_output=True, encoding="utf-8", check=True)
    return dict(zip(["start", *runs], run.stdout.split("=====\n")))


def test_starting_imports_nothing_and_leaves_no_name(said):
    assert said["start"].strip() == "False []"


@pytest.mark.parametrize("run", ["check", "check without its id", "check again"])
def test_a_forgotten_name_says_how_to_carry_on(said, run):
    assert "Run All Above" in said[run] and "NameError" not in said[run] and "✗" not in said[run]


def test_any_other_missing_name_gets_its_traceback(said):
    assert "NameError: name 'new_hnad'" in said["typing error"] and "Run All Above" not in said["typing error"]


def test_a_predict_never_shows_what_a_later_cell_made_of_it(monkeypatch):
    monkeypatch.setattr(predict_widget, "_first_outputs", {})
    notebook = {"predict": predict_widget.predict}
    ask = "panel = predict('03_blackjack/4')"
    assert "Run All Above" in run_cell(f"def strategy_simple(mine, up): return 'S'\n{ask}", notebook)
    run_cell(f"def strategy_simple(mine, up): return 'H'\n{ask}", notebook)
    run_cell(f"def strategy_simple(mine, up): return 'S'\n{ask}", notebook)
    assert notebook["panel"].output == "'H'"


def test_only_a_name_that_other_cells_can_use_is_one_that_was_forgotten():
    cell = "%time 1\nimport numpy as np\nfor deal in []:\n    total = 0\ndef make_adder(start):\n    cards = []"
    assert coming_back._names_made_by(cell) == {"np", "deal", "total", "make_adder"}
