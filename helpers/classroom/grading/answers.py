"""What a student wrote for each question, picked out of the notebook that we rebuilt from their hand-in."""

from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ..files import digest
from ..publishing.labels import grade_id, has_tag, is_question, is_written


class Answer(NamedTuple):
    cells: list[NotebookNode]  # the answer's own, and any code that the student added above it
    question: NotebookNode  # the cell that carries the points: a check, or the written answer itself
    evidence: list[NotebookNode]  # the code that a written answer may speak of, with its outputs

    @property
    def version(self) -> str:
        """Changes when the answer does. The letter keeps a spreadsheet from taking it for a number."""
        cells = [self.question] if is_written(self.question) else self.cells
        return "v" + digest([cell.source for cell in cells])[:8]


def answers_in(notebook: NotebookNode) -> dict[str, Answer]:
    answers = {}
    cells: list[NotebookNode] = []
    evidence: list[NotebookNode] = []  # since the last written answer
    for cell in notebook.cells:
        is_theirs = is_solution(cell) or (cell.id.startswith("added-") and cell.cell_type == "code")
        if is_theirs:
            cells.append(cell)
        shows_something = cell.get("outputs") and not is_question(cell) and not has_tag(cell, "setup")
        if cell.cell_type == "code" and (is_theirs or shows_something):
            evidence.append(cell)
        if is_question(cell):
            answers[grade_id(cell)] = Answer(cells, cell, evidence if is_written(cell) else [])
            cells = []
        if is_written(cell):
            evidence = []
    return answers
