"""What a student wrote for each question, picked out of the notebook that we rebuilt from their submission."""

from itertools import takewhile
from typing import NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_solution

from simgames.exercise.labels import grade_id, has_tag, is_question, is_written
from simgames.files import digest


class Answer(NamedTuple):
    cells: list[NotebookNode]  # the answer's own, and any code that the student added above it
    question: NotebookNode  # the cell that carries the points: a check, or the written answer itself
    beside: list[NotebookNode]  # for a written answer: the cells that the student added just above and below it
    evidence: list[NotebookNode]  # the other code that a written answer may speak of, with its outputs

    @property
    def shown(self) -> list[NotebookNode]:
        """All of the answer, as a marker should read it."""
        if not (is_written(self.question) and is_solution(self.question)):
            return self.cells + [cell for cell in self.beside if cell not in self.cells]
        return [self.question, *self.beside]

    @property
    def is_blank(self) -> bool:
        """Is this a written answer in which nothing has been written?"""
        question = self.question
        if not (is_written(question) and is_solution(question)) or self.beside:
            return False
        return bool(compute_checksum(question) == question.metadata.nbgrader.get("checksum"))

    @property
    def version(self) -> str:
        """Changes when the answer does. The letter keeps a spreadsheet from taking it for a number."""
        own = [self.question] if is_written(self.question) else self.cells
        pictures = [sorted(cell.get("attachments", {})) for cell in own]
        rest = digest([cell.source for cell in self.beside], pictures)
        return "v" + digest([cell.source for cell in own])[:8] + rest[:4]


def _is_added(cell: NotebookNode) -> bool:
    return bool(cell.id.startswith("added-"))


def _added_beside(cells: list[NotebookNode], place: int) -> list[NotebookNode]:
    above = list(takewhile(_is_added, reversed(cells[:place])))[::-1]
    below = list(takewhile(_is_added, cells[place + 1 :]))
    return [cell for cell in above + below if not cell.id.startswith("added-imports")]


def answers_in(notebook: NotebookNode) -> dict[str, Answer]:
    answers = {}
    cells: list[NotebookNode] = []
    evidence: list[NotebookNode] = []  # since the last written answer
    for place, cell in enumerate(notebook.cells):
        is_theirs = is_solution(cell) or (_is_added(cell) and cell.cell_type == "code")
        if is_theirs:
            cells.append(cell)
        shows_something = cell.get("outputs") and not is_question(cell) and not has_tag(cell, "setup")
        if cell.cell_type == "code" and (is_theirs or shows_something) and not is_written(cell):
            evidence.append(cell)
        if is_written(cell):
            beside = _added_beside(notebook.cells, place)
            answers[grade_id(cell)] = Answer(cells, cell, beside, [other for other in evidence if other not in beside])
            evidence = []
        elif is_question(cell):
            answers[grade_id(cell)] = Answer(cells, cell, [], [])
        if is_question(cell):
            cells = []
    return answers
