"""Build the notebooks of course/instructor/sample_class, from today's exercises and tests/data/answers."""

import ast

from simgames.exercise.notebook import notebook_text
from tests.support.samples import COURSE, EXERCISES, notebook_of, save
from tests.support.written_class import independent

FOLDER = COURSE / "instructor/sample_class"


def disguised(source):
    """The same code without its comments, and with a new name for each variable that a function makes."""
    tree = ast.parse(source)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own -= {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        own -= {name for node in ast.walk(function) if isinstance(node, ast.Nonlocal) for name in node.names}
        for name in names:
            if name.id in own:
                name.id = f"my_{name.id}"
    return ast.unparse(tree)


def _copy_of(notebook):
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = disguised(cell.source)
    return notebook


def files():
    """Two hand-ins are named as if they came by email, and two as Canvas names them."""
    found = {}
    for name in EXERCISES:
        answers = independent(name)
        notebooks = {
            "sample_complete.ipynb": notebook_of(name, answers["1a"]),
            "sample_halfway.ipynb": notebook_of(name, answers["3a"]),
            f"samplelate_LATE_503_9003_{name}.ipynb": notebook_of(name, answers["2a"]),
            f"samplecopy_504_9004_{name}.ipynb": _copy_of(notebook_of(name, answers["2a"])),
        }
        found |= {FOLDER / name / file: notebook_text(notebook) for file, notebook in notebooks.items()}
    return found


def rebuild():
    for path in FOLDER.glob("*/*.ipynb"):
        path.unlink()
    for path, text in files().items():
        save(path, text)
