"""The places where an exercise tells a student its points: the headings, the opening and the summary."""

import re
from collections.abc import Iterator

from nbformat import NotebookNode

from helpers.words import counted
from simgames.exercise.labels import CHECK, grade_id, has_tag, is_question, is_test, last_heading, points_in_check

NUMBERS = ["No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Eleven", "Twelve"]
TOTAL = re.compile(rf"\b(?:{'|'.join(NUMBERS)}|\d+) questions?, [\d.]+ points")
SPLIT = re.compile(r"(The code earns )[\d.]+( points automatically, and a person marks the writing for )\d*\.?\d+")


def points_of(cells: list[NotebookNode]) -> float:
    return sum(float(cell.metadata.nbgrader.get("points", 0)) for cell in cells)


def _sections(notebook: NotebookNode) -> list[tuple[int, re.Match[str], list[NotebookNode]]]:
    """Each heading that has questions under it: its cell's index, the heading, and the cells with the points."""
    sections: list[tuple[int, re.Match[str], list[NotebookNode]]] = []
    for index, cell in enumerate(notebook.cells):
        if heading := last_heading(cell):
            sections.append((index, heading, []))
        if sections and is_question(cell) and not has_tag(cell, "solution-only"):
            sections[-1][2].append(cell)
    return [section for section in sections if section[2]]


def _list_questions_in_summary(notebook: NotebookNode) -> None:
    """Tell `checks.summary()` of every question, since it cannot see a check that has not been run."""
    tests = [cell for cell in notebook.cells if is_test(cell)]
    lines = [f'    "{name}": {points_of([cell]):g},\n' for cell in tests for name in CHECK.findall(cell.source)]
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.strip() == "checks.summary()" and lines:
            cell.source = f"checks.summary({{\n{''.join(lines)}}})"


def state_points(notebook: NotebookNode) -> None:
    """Write the points wherever they follow from those of the questions."""
    for index, heading, cells in _sections(notebook):
        if not heading["points"]:
            points = points_of(cells)
            before = heading.string[: heading.end()].rstrip()
            after = heading.string[heading.end() :]
            notebook.cells[index].source = f"{before} ({counted(points, 'point')}){after}"

    questions = [cell for cell in notebook.cells if is_question(cell)]
    count = len(questions)
    total = points_of(questions)
    automatic = points_of([cell for cell in questions if is_test(cell)])
    in_words = NUMBERS[count] if count < len(NUMBERS) else count
    for opening in notebook.cells[:1]:
        noun = "question" if count == 1 else "questions"
        opening.source = TOTAL.sub(f"{in_words} {noun}, {total:g} points", opening.source)
        opening.source = SPLIT.sub(rf"\g<1>{automatic:g}\g<2>{total - automatic:g}", opening.source)
    _list_questions_in_summary(notebook)


def disagreements(source: NotebookNode) -> Iterator[str]:
    """Each place where a student would be told other points than grading gives."""
    for number, cell in enumerate(source.cells, 1):
        if is_test(cell) and (stated := points_in_check(cell)) not in (None, points_of([cell])):
            yield (
                f"cell {number}: the check of {grade_id(cell)} says {stated:g} points, but the cell's label says "
                f"{points_of([cell]):g}. The label is in JupyterLab's Create Assignment panel. Make them agree."
            )
    for index, heading, cells in _sections(source):
        if heading["points"] and float(heading["points"]) != points_of(cells):
            yield (
                f"cell {index + 1}: the heading says {heading['points']} points, but {', '.join(map(grade_id, cells))} "
                f"earns {points_of(cells):g}. Delete the points from the heading, and the release will fill them in."
            )
