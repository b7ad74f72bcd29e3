"""nbgrader's labels, which say what each cell of an exercise is. Where the author has given none, we work them out.

So a question's name and points are written once, in its check. A label that is there already is left as it is.
"""

import re
from collections import Counter

from nbformat import NotebookNode, from_dict
from nbgrader import utils

from simgames.exercise.markers import CHECK
from simgames.exercise.setup_cell import folded
from simgames.files import Problem
from simgames.tables import words

CHECK_POINTS = re.compile(CHECK.pattern + r"""["']\s*,(?:[^@]*?points\s*=)??\s*(\d*\.?\d+)""", re.MULTILINE)
HEADING = re.compile(r"^#{2,3} +(?:\d+\.? )?(?P<title>.*?)(?: *\((?P<points>\d*\.?\d+) points?\b.*\))? *$", re.M)
END = from_dict({"cell_type": "markdown", "source": "## The end", "metadata": {}})  # it closes the last section


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def has_tag(cell: NotebookNode, tag: str) -> bool:
    return tag in cell.metadata.get("tags", [])


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell)


def is_written(cell: NotebookNode) -> bool:
    """Is this cell marked by hand?"""
    return (utils.is_grade(cell) or utils.is_task(cell)) and not is_test(cell)


def is_question(cell: NotebookNode) -> bool:
    """Does this cell carry points?"""
    return is_test(cell) or is_written(cell)


def is_skipped(cell: NotebookNode) -> bool:
    """Is this a demonstration, which grading does not run?"""
    return has_tag(cell, "not-graded")


def is_blank_page(cell: NotebookNode) -> bool:
    """Is this an answer that starts as an empty cell, and may go on in as many more as the student likes?"""
    return has_tag(cell, "blank-page")


def is_code_of(cell: NotebookNode, written: NotebookNode) -> bool:
    """Is this one of the code cells of that written answer?"""
    return is_blank_page(cell) and bool(re.fullmatch(rf"{grade_id(written)}_code(_\d+)?", grade_id(cell)))


def points_in_check(cell: NotebookNode) -> float | None:
    stated = [float(points) for _, points in CHECK_POINTS.findall(cell.source)]
    return sum(stated) if stated else None


def last_heading(cell: NotebookNode) -> re.Match[str] | None:
    """The heading under which the following cells stand, if this cell has one."""
    is_prose = cell.cell_type == "markdown" and not utils.is_solution(cell) and not has_tag(cell, "hints")
    if not is_prose or has_tag(cell, "solution-only") or "BEGIN SOLUTION" in cell.source:
        return None
    return next(reversed(list(HEADING.finditer(cell.source))), None)


def _label(cell: NotebookNode, name: str, is_answer: bool, points: float | None = None) -> None:
    label = {"grade_id": name, "solution": is_answer, "locked": not is_answer, "grade": points is not None}
    stated = {} if points is None else {"points": int(points) if points.is_integer() else points}
    cell.metadata.nbgrader = from_dict({**label, **stated, "task": False, "schema_version": 3})


def _forget_pasted_labels(cells: list[NotebookNode]) -> None:
    """A question may have begun as a copy of another, and its cells then came with that one's labels."""
    counts = Counter(map(grade_id, cells))
    name = ""  # of the nearest check below
    for cell in reversed(cells):
        name = next(iter(CHECK.findall(cell.source)), name)
        label = grade_id(cell)
        is_question_code = cell.cell_type == "code" and (is_test(cell) or utils.is_solution(cell))
        if is_question_code and name and counts[label] > 1 and label not in (name, f"{name}_answer"):
            del cell.metadata["nbgrader"]
            counts[label] -= 1


def _label_check(cell: NotebookNode, answers: list[NotebookNode], where: str) -> None:
    name = CHECK.findall(cell.source)[0]
    if not grade_id(cell):
        if (points := points_in_check(cell)) is None:
            raise Problem(f'{where} must state its points as a number: @checks.question("{name}", points=4)')
        _label(cell, name, is_answer=False, points=points)
        cell.metadata.update(folded())
    for count, answer in enumerate(reversed(answers), 1):
        if not grade_id(answer):
            suffix = f"_{count}" if count > 1 else ""
            _label(answer, f"{name}_answer{suffix}", is_answer=True)


def _label_written(cell: NotebookNode, heading: re.Match[str] | None, where: str) -> None:
    if not heading or not heading["points"]:
        raise Problem(f"{where} is a written answer, so it needs a heading with points: ## 3. Explain it (4 points)")
    name = re.sub(r"[^a-z0-9_]", "", "_".join(words(heading["title"]))).strip("_")
    _label(cell, name or "written", is_answer=True, points=float(heading["points"]))


def _label_open_answer(code: list[NotebookNode], written: NotebookNode) -> None:
    """Code that no check follows is part of the written answer under the same heading, and a person marks it."""
    for count, cell in enumerate(code, 1):
        suffix = f"_{count}" if count > 1 else ""
        _label(cell, f"{grade_id(written)}_code{suffix}", is_answer=True)
        cell.metadata.tags = list(dict.fromkeys([*cell.metadata.get("tags", []), "blank-page"]))


def add_labels(notebook: NotebookNode, file_name: str) -> None:
    """Code with a solution in it is an answer to the next check. Text with a solution in it is a written answer."""
    numbered = [pair for pair in enumerate(notebook.cells, 1) if not has_tag(pair[1], "solution-only")]
    _forget_pasted_labels([cell for _, cell in numbered])
    heading = None
    written = None  # the written answer under that heading
    under_heading: list[NotebookNode] = []
    answers: dict[str, NotebookNode] = {}  # those that no check has followed yet, by their place in words
    for number, cell in [*numbered, (0, END)]:
        where = f"{file_name}, cell {number},"
        if next_heading := last_heading(cell):
            if written:
                code = [answer for answer in answers.values() if answer in under_heading and not grade_id(answer)]
                _label_open_answer(code, written)
                answers = {place: answer for place, answer in answers.items() if answer not in code}
            heading = next_heading
            written = None
            under_heading = []
        under_heading.append(cell)
        has_solution = "BEGIN SOLUTION" in cell.source
        if cell.cell_type != "code":
            if has_solution and not grade_id(cell):
                _label_written(cell, heading, where)
                written = cell
        elif CHECK.search(cell.source) and not has_solution:
            if answers or "BEGIN HIDDEN TESTS" in cell.source:
                _label_check(cell, list(answers.values()), where)
            answers = {}
        elif has_solution and not is_written(cell):
            answers[where] = cell
        elif is_test(cell):
            answers = {place: answer for place, answer in answers.items() if not grade_id(answer)}
    for where, cell in answers.items():
        if not grade_id(cell):
            raise Problem(
                f"{where} has a solution, so a cell with its @checks.question must follow it. Or, if a person is to "
                "mark it, put a written answer under the same heading."
            )


def refuse_repeated_ids(notebook: NotebookNode, file_name: str) -> None:
    """An id is a column of the marks, and is how we find a student's answer. So two cells cannot share one."""
    first_cell: dict[str, int] = {}
    for number, cell in enumerate(notebook.cells, 1):
        name = "" if has_tag(cell, "solution-only") else grade_id(cell)
        if name and first_cell.setdefault(name, number) != number:
            raise Problem(
                f"{file_name}, cells {first_cell[name]} and {number}, both have the id {name}. Give each question its "
                "own name. If one cell is a pasted copy, put its text into a new cell."
            )
