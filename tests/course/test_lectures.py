"""A lesson, presented in a real JupyterLab. `python -m tests.tools.slides DIR` presents them all."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.support import lab, lecture
from tests.support.samples import COURSE, save

pytestmark = lab.needs_chromium
SIGN = "getComputedStyle(document.querySelector('.jp-NotebookPanel'), '::after')"
RUN = "code => void jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code})"


def present(name, folder):
    with lab.server(folder) as server, lab.browser() as chromium:
        return lecture.give(lab.open_notebook(chromium, server, name, run=False))


@pytest.mark.parametrize("lesson", ["toolbox/debugging.ipynb"])
def test_shift_enter_alone_shows_the_whole_lesson(lesson, tmp_path):
    path = COURSE / lesson
    lecture.copy_lesson(path, tmp_path)
    given = present(path.name, tmp_path)
    assert list(given.faults.values()) == []
    saved = nbformat.read(path, as_version=4).cells
    assert given.outputs_seen == {index for index, cell in enumerate(saved) if cell.get("outputs")}


def test_a_badly_laid_out_lesson_is_noticed_and_a_running_cell_shows_a_sign(tmp_path):
    layout = [
        ("slide", new_markdown_cell("A question")),
        ("", new_code_cell("1 + 1")),
        ("", new_markdown_cell("The conclusion")),
        ("slide", new_code_cell("2 + 2")),
        ("slide", new_code_cell("print('line\\n' * 40)")),
        ("fragment", new_markdown_cell("The end")),
        ("skip", new_code_cell("3 + 3")),
    ]
    notebook = nbformat.read(COURSE / "01_war.ipynb", as_version=4)
    notebook.cells = [cell for _, cell in layout]
    for slide_type, cell in layout:
        cell.metadata.slideshow = {"slide_type": slide_type}
    save(tmp_path / "bad.ipynb", notebook)
    with lab.server(tmp_path) as server, lab.browser() as chromium:
        page = lab.open_notebook(chromium, server, "bad.ipynb", run=False)
        assert set(lecture.give(page).faults) >= {
            (2, "shows before the code above it has run"),
            (3, "has an output that was never on the screen"),
            (4, "overflows"),
            (6, "never ran"),
        }

        page.wait_for_function(f"{SIGN}.visibility == 'hidden'")
        page.evaluate(RUN, "import time; time.sleep(60)")
        page.wait_for_function(f"{SIGN}.visibility == 'visible' && {SIGN}.content.includes('Running')")
