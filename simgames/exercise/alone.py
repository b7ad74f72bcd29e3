"""What the edition for learning alone adds to an exercise. `helpers.checks.alone` shows it, when it is time."""

import ast
import json
import re
from itertools import takewhile

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from simgames.exercise.labels import grade_id, has_tag, is_code_of, is_question, is_test, is_written, last_heading
from simgames.exercise.markers import CHECK
from simgames.exercise.notebook import Exercise

FORMAT = 1
MARKER_LINE = re.compile(r"(?m)^.*(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME).*\n?")


def _unmarked(cells: list[NotebookNode]) -> str:
    return "\n\n".join(MARKER_LINE.sub("", cell.source).strip() for cell in cells)


def _listing(cells: list[NotebookNode]) -> list[str]:
    return [f"```python\n{_unmarked(cells)}\n```"] if cells else []


def _has_a_bare_case(check: str) -> bool:
    """Does a hidden case leave its expected value to the model solution?"""
    calls = [node for node in ast.walk(ast.parse(check)) if isinstance(node, ast.Call)]
    hidden = [call for call in calls if ast.unparse(call.func).endswith(".hidden")]
    return any(len(call.args) < 2 and "expected" not in [word.arg for word in call.keywords] for call in hidden)


def for_learning_alone(exercise: Exercise) -> bytes:
    """Of the `solution-only` cells, it has only those with a tag that says what they are. The rest are for markers."""
    cells = exercise.source.cells
    visible = {grade_id(cell): cell.source for cell in exercise.released.cells}
    checked = {}
    written = {}
    title = ""
    program: list[NotebookNode] = []  # all the model's code so far
    unexplained: list[NotebookNode] = []  # the part of it that is since the last question
    for place, cell in enumerate(cells):
        if heading := last_heading(cell):
            title = heading["title"]
        if cell.cell_type == "code" and is_solution(cell):
            program.append(cell)
            unexplained.append(cell)
        if not is_question(cell):
            continue
        below = list(takewhile(lambda other: not is_question(other), cells[place + 1 :]))
        notes = [other.source for other in below if has_tag(other, "why-it-works") or has_tag(other, "sample-answers")]
        if is_written(cell):
            code = [other for other in cells if is_code_of(other, cell)]
            text = cell.source if cell.cell_type == "markdown" else _listing([cell])[0]
            model = notes or [MARKER_LINE.sub("", text).strip()]
            our_code = ["Here is our own code for this question.", *_listing(code)] if code else []
            written[title or grade_id(cell)] = "\n\n".join([*our_code, *model])
        for name in CHECK.findall(cell.source) if is_test(cell) else []:
            checked[name] = {
                "visible_check": visible[grade_id(cell)],
                "whole_check": cell.source,
                "solution": _unmarked(program) if _has_a_bare_case(cell.source) else "",
                "explained": "\n\n".join([*_listing(unexplained), *notes]),
            }
        unexplained = []
    closing = "\n\n".join(cell.source for cell in cells if has_tag(cell, "closing"))
    stored = {"format": FORMAT, "checked": checked, "samples": written, "closing": closing}
    return (json.dumps(stored, indent=1, ensure_ascii=False) + "\n").encode()
