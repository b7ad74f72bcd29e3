"""Show what the checks say to wrong answers: `python -m tests.tools.wrong_answers [FILE.toml]`.

The default is the bank, `wrong_answers.toml`. Use it to judge the hints on a new set of mistakes.
"""

import io
import linecache
import sys
import tomllib
from contextlib import redirect_stdout
from itertools import count
from pathlib import Path

import nbformat

from helpers.checks import questions

ROOT = Path(__file__).parents[2]
_cell_numbers = count()


def read_bank(path=ROOT / "tests/data/wrong_answers.toml"):
    return tomllib.loads(Path(path).read_text("utf-8"))["wrong"]


def run_cell(source, notebook):
    """Run code as a kernel does, keeping its source where a check can read it. Returns what it printed."""
    name = f"<cell {next(_cell_numbers)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(source, name, "exec"), notebook)
    return printed.getvalue()


def check_answer(exercise, question, code):
    """Put an answer into a released exercise. Returns what its check prints, and the notebook's names."""
    notebook = {"__name__": "__main__"}
    questions.results.clear()
    for cell in nbformat.read(ROOT / f"course/exercises/{exercise}.ipynb", 4).cells:
        about = cell.metadata.get("nbgrader", {})
        if about.get("grade_id") == question:
            run_cell(code, notebook)
            return run_cell(cell.source, notebook), notebook
        if cell.cell_type == "code" and about and not about["grade"]:
            run_cell(cell.source, notebook)
    raise LookupError(f"{exercise} has no question {question}")


if __name__ == "__main__":
    for number, wrong in enumerate(read_bank(*sys.argv[1:])):
        print(f"--- {number}: {wrong['cause']}")
        print(check_answer(wrong["exercise"], wrong["question"], wrong["code"])[0])
