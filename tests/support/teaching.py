"""An instructor's changes to a teaching folder, and what to look for in a hand-out."""

import json
import zipfile

from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from simgames.exercise.notebook import read_notebook
from simgames.publish.markdown import linked_files
from tests.support.samples import place, save, simgames

BEST = """def best(file):
    ### BEGIN SOLUTION
    return max(int(line) for line in open(file))
    ### END SOLUTION"""
BEST_CHECK = """@checks.question("best", forbid="helpers.war", points=2.5)
def _check(q):
    q.expect("best('scores.csv')", 9)
    ### BEGIN HIDDEN TESTS
    for name in "scores.csv", "more/low.csv":
        q.hidden("best(name)", name=name)
    ### END HIDDEN TESTS"""


def dead_links(folder):
    for path in [*folder.rglob("*.ipynb"), *folder.rglob("*.md")]:
        texts = [path.read_text("utf-8")]
        if path.suffix == ".ipynb":
            texts = ["".join(c["source"]) for c in json.loads(texts[0])["cells"] if c["cell_type"] == "markdown"]
        yield from (file for text in texts for file in linked_files(text) if not (path.parent / file).exists())


def lesson(path, *cells):
    """A notebook from its cells. A string is a text cell."""
    return save(
        path, new_notebook(cells=[new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells])
    )


def written_exercise(teaching, name, *cells):
    """One that has no check, and so is quick to validate."""
    cells = cells or ("## 1. Why? (3 points)", "BEGIN SOLUTION\nBecause.\nEND SOLUTION")
    return lesson(teaching / f"instructor/source/{name}/{name}.ipynb", f"# {name}", *cells)


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edit(path, change):
    notebook = read_notebook(path)
    change(notebook.cells)
    save(path, notebook)


def add_poker(teaching):
    """A new exercise, with one more question that reads data files."""
    assert simgames("new", "poker", "--after", "2") == 0
    folder = teaching / "instructor/source/poker"
    save(folder / "scores.csv", "3\n9\n")
    save(folder / "more/low.csv", "1\n2\n")
    question = [new_markdown_cell("## 2. The best\n\nFind it."), new_code_cell(BEST), new_code_cell(BEST_CHECK)]
    edit(folder / "poker.ipynb", lambda cells: cells.__setitem__(slice(7, 7), question))
    assert simgames("add", folder / "scores.csv", folder / "more/low.csv", "--source", folder.parent) == 0
    return folder / "poker.ipynb"


def poker_answers(teaching, best="return max(map(int, open(file)))"):
    notebook = read_notebook(teaching / "exercises/poker.ipynb")
    notebook.cells[place(notebook, "high_cards_answer")].source = "def high_cards(h): return sum(c > 9 for c in h)"
    notebook.cells[place(notebook, "best_answer")].source = f"def best(file): {best}"
    return notebook
