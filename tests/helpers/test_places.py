"""A notebook away from the installed course: on a hub, on Colab, in the wrong kernel, or alone in Downloads."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers import places
from helpers.checks import installation
from helpers.display.figures import STYLE
from helpers.display.scene import FAINT, LINE_COLORS
from simgames.exercise.setup_cell import setup_text
from tests.support import lite
from tests.support.samples import COURSE, read_csv, save, simgames, solved
from tests.tools import parts

LIBRARIES = sysconfig.get_path("purelib")
ON_COLAB = "import sys; sys.modules['google.colab'] = sys\n"
WIDGETS = """
from helpers import blackjack as bj, checks, qwixx, war
from helpers.display import *
def add(cards): return cards + [1]
panels = [
    war_stepper(), blackjack_table(seed=1), rules_explorer(), qwixx_sheet(seed=4), code_stepper(add, [4]),
    qwixx_replay(qwixx.play_game([qwixx.house.tidy] * 2, seed=1)), sampling_explorer([-1, 1], [0.5, 0.5], seed=1),
    predict("How many?", {"one": "No.", "two": "Yes."}, "two"),
]
def buttons(widget):
    inner = [button for child in getattr(widget, "children", []) for button in buttons(child)]
    return inner + [widget] * hasattr(widget, "click")
for panel in panels:
    for button in buttons(panel)[:12]:
        button.click()
        assert "Error" not in panel.message.value, panel.message.value
@checks.task("add")
def _check(q): q.expect("add([2])", [2, 1])
"""


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("student") / "a/b/c/course"
    assert simgames("copy", folder, "--through", "04") == 0
    return folder


def first_cell(path):
    return next(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")


def python(code, folder, libraries=(LIBRARIES,), typed=""):
    """What a Python prints that has these libraries, but has not installed the course."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, libraries)), "PYTHONUTF8": "1", "NO_PROXY": "*"}
    done = subprocess.run(
        [sys.executable, "-S", "-c", code],
        cwd=folder,
        env=environment,
        input=typed,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", ["01_war.ipynb", "toolbox/functions.ipynb", "exercises/war.ipynb"])
def test_a_hand_out_runs_from_any_of_its_folders_without_being_installed(handout, name):
    code = first_cell(handout / name) + "\nfrom helpers import war; print(war.__file__)"
    assert python(code, (handout / name).parent).strip() == str(handout / "src/helpers/war/__init__.py")


def test_the_first_cell_says_what_to_do(handout, tmp_path):
    code = first_cell(handout / "exercises/war.ipynb")
    in_wrong_kernel = python(code, handout / "exercises", libraries=[])
    assert "lacks numpy" in in_wrong_kernel and "pick its kernel" in in_wrong_kernel
    assert "Move it back into the course's" in python(code, tmp_path)
    save(tmp_path / "helpers.py", "")
    assert "Your own file helpers.py" in python(code, tmp_path)


def test_on_colab_one_notebook_fetches_the_course(handout, tmp_path):
    shutil.make_archive(tmp_path / "host/games/course", "zip", handout)
    use_it = "\nimport os; from helpers import war; print(os.listdir('first_tests'), war.draw([2], [1]))"
    with lite.served(tmp_path / "host/games") as address:
        for name, site, typed in ("known", address, ""), ("asked", "", f"{address}/index.html\n"):
            (tmp_path / name).mkdir()
            printed = python(ON_COLAB + setup_text("", site) + use_it, tmp_path / name, typed=typed)
            assert "scoring.py" in printed and "([2, 1], [])" in printed
        assert "no course at" in python(ON_COLAB + setup_text("", f"{address}/wrong"), tmp_path / "host")
    assert "([2, 1], [])" in python(ON_COLAB + setup_text("") + use_it, tmp_path / "known")  # after a restart


@parts.needs_parts
def test_every_widget_works_on_colabs_ipywidgets(handout):
    code = f"{setup_text('')}\n{WIDGETS}\nimport ipywidgets; print(ipywidgets.__version__); checks.check_installation()"
    printed = python(ON_COLAB + code, handout, libraries=[parts.COLAB, LIBRARIES])
    assert "✓ add" in printed and "7.7.1" in printed and "All is well" in printed


def test_games_checks_and_live_widgets_do_not_import_matplotlib(handout):
    code = f"{setup_text('')}\n{WIDGETS}\nimport sys; print('matplotlib' in sys.modules)"
    assert python(code, handout).endswith("False\n")


def test_a_plot_has_the_courses_style_whichever_is_imported_first(handout):
    imports = ["import helpers.display", "import matplotlib"]
    for order in imports, imports[::-1]:
        lines = [setup_text(""), "import IPython; IPython.InteractiveShell.instance()", *order]
        assert python("\n".join([*lines, "print(matplotlib.rcParams['font.size'])"]), handout) == "13.0\n"
    assert all(color.removeprefix("#") in STYLE.read_text("utf-8") for color in (*LINE_COLORS, FAINT))


def test_the_installation_check_asks_only_for_what_the_place_needs(monkeypatch):
    monkeypatch.setitem(installation.MIN_VERSIONS, "jupyterlab", "99")
    monkeypatch.setitem(installation.MIN_VERSIONS, "nbval", "99")
    monkeypatch.setattr(os, "environ", {})
    assert places.in_own_jupyterlab() and len(installation.installation_problems()) == 1
    for sign in "JUPYTERHUB_USER", "VSCODE_PID":
        monkeypatch.setattr(os, "environ", {sign: "1"})
        assert installation.installation_problems() == []


def test_an_instructors_own_lesson_gets_the_cell(tmp_path):
    assert simgames("copy", tmp_path / "teaching", "--solutions", "--through", "war") == 0
    cells = [new_markdown_cell("# Poker"), new_code_cell("from helpers import war")]
    save(tmp_path / "teaching/01b_poker.ipynb", new_notebook(cells=cells))
    source = "--source", tmp_path / "teaching/instructor/source"
    assert simgames("add", "01b_poker", *source) == simgames("copy", tmp_path / "out", *source) == 0
    assert first_cell(tmp_path / "out/01b_poker.ipynb") == setup_text("")
    nbformat.validate(json.loads((tmp_path / "out/01b_poker.ipynb").read_bytes()))
    assert first_cell(tmp_path / "out/01_war.ipynb") == first_cell(COURSE / "01_war.ipynb")


def test_grading_passes_over_the_cell_but_not_over_what_a_student_adds_to_it(tmp_path):
    with_address = solved("war")
    with_address.cells[1].source = setup_text("exercises", "https://example.org/games")
    added_to = solved("war", deal_out="def deal_out(deck): return deck[::STEP], deck[1::STEP]")
    added_to.cells[1].source += "\nSTEP = 2"
    save(tmp_path / "in/a.ipynb", with_address)
    save(tmp_path / "in/b.ipynb", added_to)
    assert simgames("grade", "war", tmp_path / "in", "--out", tmp_path / "out") == 0
    assert {(row["score"], row["status"]) for row in read_csv(tmp_path / "out/grades.csv").values()} == {("40", "ok")}
    assert "get_the_course" not in (tmp_path / "out/feedback/a.html").read_text("utf-8")
