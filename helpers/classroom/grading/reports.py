"""What grading writes: the tables of marks, a feedback page for each student, and a summary of the class."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

import mistune
from markupsafe import Markup
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from ..files import render, write, write_keeping_edits
from ..publishing.exercises import Exercise
from ..publishing.labels import grade_id
from ..tables import csv_text
from .export import MarkColumn
from .flags import KINDS, Flag, status_of
from .gradebook import CourseFolder, Mark
from .marking import Outcome

_markdown = mistune.create_markdown(escape=True, hard_wrap=True)


@dataclass
class Row:
    id: str  # empty for a student who has handed in nothing
    student: str
    flags: list[Flag]
    notes: list[str]  # worth knowing, but no reason to doubt the marks
    marks: dict[str, Mark] = field(default_factory=dict)  # empty if it could not be graded
    outcome: Outcome = field(default_factory=Outcome)

    @property
    def status(self) -> str:
        return status_of(self.flags)

    @property
    def score(self) -> float | None:
        """The marks so far."""
        return round(sum(mark.score or 0.0 for mark in self.marks.values()), 2) if self.marks else None

    @property
    def final_score(self) -> float | None:
        is_unmarked = any(mark.score is None for mark in self.marks.values())
        return None if is_unmarked or any(KINDS[flag.kind].holds_back for flag in self.flags) else self.score


def _questions(exercise: Exercise, row: Row, notebook: NotebookNode | None) -> list[dict[str, Any]]:
    """For each question: the student's own cells, their errors, and the verdict. Never a test's source or output."""
    questions = {}
    cells: list[dict[str, Any]] = []
    for cell in notebook.cells if notebook and row.marks else []:
        name = grade_id(cell)
        words = row.outcome.feedback.get(cell.id, "")
        is_theirs = is_solution(cell) or (cell.id.startswith("added-") and cell.cell_type == "code")
        if is_theirs:
            pictures = [pair for picture in cell.get("attachments", {}).values() for pair in picture.items()]
            cells.append({"source": cell.source, "remark": words, "pictures": pictures})
        if name in exercise.points:
            mark = row.marks[name]
            comment = Markup(_markdown(mark.comment))
            questions[name] = {"name": name, "cells": cells, "verdict": words, "mark": mark, "comment": comment}
            cells = []
    return [questions[name] | {"points": points} for name, points in exercise.points.items() if name in questions]


def _by_question(exercise: Exercise, rows: list[Row]) -> list[list[Any]]:
    table: list[list[Any]] = [["question", "points", "marked", "mean", "full", "partial", "zero"]]
    for name, points in exercise.points.items():
        scores = [score for row in rows if row.marks and (score := row.marks[name].score) is not None]
        full = sum(score >= points for score in scores)
        zero = sum(score <= 0 < points for score in scores)
        average = round(mean(scores), 2) if scores else None
        table.append([name, points, len(scores), average, full, len(scores) - full - zero, zero])
    return table


def _grades(exercise: Exercise, rows: list[Row], out_of: float) -> list[list[Any]]:
    fixed = ["student", "status", "score", "max_score"]
    table: list[list[Any]] = [fixed + [f"{name} (question)" if name in fixed else name for name in exercise.points]]
    for row in rows:
        by_question = [row.marks[name].score if row.marks else None for name in exercise.points]
        table.append([row.student, row.status, row.score, out_of, *by_question])
    return table


def _needs(rows: list[Row]) -> list[dict[str, Any]]:
    """What needs the instructor: each kind of thing, with the students that it concerns."""
    needs = []
    for kind, about in KINDS.items():
        cases = [(row, [flag.words for flag in row.flags if flag.kind == kind]) for row in rows]
        if cases := [(row, words) for row, words in cases if words]:
            needs.append({"about": about, "cases": cases})
    return needs


def _write_feedback(
    exercise: Exercise, rows: list[Row], out: Path, folder: CourseFolder, known: set[str]
) -> dict[str, Any]:
    """Returns each student's questions, since the summary shows them too."""
    questions = {row.id: _questions(exercise, row, folder.notebook("autograded", row.id)) for row in rows if row.id}
    for row in rows:
        if row.id:
            page = render("feedback.html", exercise=exercise, row=row, questions=questions[row.id])
            write(out / "feedback" / f"{row.id}.html", page)
    for student in known - set(questions):  # such as a file that has since been renamed
        (out / "feedback" / f"{student}.html").unlink(missing_ok=True)
    return questions


def write_all(
    exercise: Exercise,
    rows: list[Row],
    out: Path,
    folder: CourseFolder,
    column: MarkColumn | None,
    state: dict[str, Any],
) -> None:
    questions = _write_feedback(exercise, rows, out, folder, set(state["students"]))
    summary = _by_question(exercise, rows)
    comments = [[row.student, name, mark.comment] for row in rows for name, mark in row.marks.items() if mark.comment]
    write_keeping_edits(out / "grades.csv", csv_text(_grades(exercise, rows, exercise.out_of)), state)
    write_keeping_edits(out / "comments.csv", csv_text([["student", "question", "comment"], *comments]), state)
    write(out / "summary.csv", csv_text(summary))
    page = render(
        "summary.html",
        exercise=exercise,
        rows=rows,
        needs=_needs(rows),
        summary=summary,
        questions=questions,
        other_editions=sum(row.outcome.is_other_edition for row in rows),
        remark=column.remark() if column else "",
    )
    write(out / "summary.html", page)
    if column:
        write_keeping_edits(out / "roster.csv", column.whole_roster(), state)
        write_keeping_edits(out / "import.csv", column.to_import(), state)

    graded = sum(bool(row.marks) for row in rows)
    print(f"{graded} of {len(rows)} graded. Open summary.html in {out} first: it says what needs you.")
    if column:
        print(column.remark())
    for row in rows:
        kept = [flag.words for flag in row.flags if flag.kind == "kept"]
        if words := ([] if row.status == "ok" else [row.status]) + kept + row.notes:
            print(f"  {row.student}: {'; '.join(words)}")
