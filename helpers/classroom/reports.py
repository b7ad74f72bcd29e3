"""What grading writes: grades.csv, the roster, a feedback page for each student and a summary of the class."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from .execution import Outcome
from .exercises import Exercise, grade_id
from .files import csv_text, render, write, write_keeping_edits
from .gradebook import CourseFolder, Mark
from .roster import Roster


@dataclass
class Row:
    id: str
    student: str
    status: str
    notes: list[str]  # worth knowing, but no reason to doubt the marks
    marks: dict[str, Mark] = field(default_factory=dict)  # empty if it could not be graded
    outcome: Outcome = field(default_factory=Outcome)

    @property
    def score(self) -> float | None:
        """The marks so far."""
        return round(sum(mark.score or 0.0 for mark in self.marks.values()), 2) if self.marks else None

    @property
    def final_score(self) -> float | None:
        return None if any(mark.score is None for mark in self.marks.values()) else self.score


def _questions(exercise: Exercise, row: Row, notebook: NotebookNode | None) -> list[dict[str, Any]]:
    """For each question: the student's own cells, their errors, and the verdict. Never a test's source or output."""
    questions, cells = [], []
    for cell in notebook.cells if notebook and row.marks else []:
        name, words = grade_id(cell), row.outcome.feedback.get(cell.id, "")
        if is_solution(cell) or (cell.id.startswith("added-") and cell.cell_type == "code"):
            cells.append({"source": cell.source, "error": words})
        if name in exercise.points:
            questions.append(
                {
                    "name": name,
                    "cells": cells,
                    "verdict": words,
                    "mark": row.marks[name],
                    "points": exercise.points[name],
                }
            )
            cells = []
    return questions


def _by_question(exercise: Exercise, rows: list[Row]) -> list[list[Any]]:
    table: list[list[Any]] = [["question", "points", "marked", "mean", "full", "partial", "zero"]]
    for name, points in exercise.points.items():
        scores = [score for row in rows if row.marks and (score := row.marks[name].score) is not None]
        full, zero = sum(score >= points for score in scores), sum(score <= 0 < points for score in scores)
        table.append(
            [
                name,
                points,
                len(scores),
                round(mean(scores), 2) if scores else None,
                full,
                len(scores) - full - zero,
                zero,
            ]
        )
    return table


def write_all(
    exercise: Exercise, rows: list[Row], out: Path, folder: CourseFolder, roster: Roster | None, state: dict[str, Any]
) -> None:
    out_of, summary = sum(exercise.points.values()), _by_question(exercise, rows)
    fixed = ["student", "status", "score", "max_score"]
    table: list[list[Any]] = [[*fixed, *(f"{name} (question)" if name in fixed else name for name in exercise.points)]]
    for row in rows:
        table.append(
            [
                row.student,
                row.status,
                row.score,
                out_of,
                *(row.marks[q].score if row.marks else None for q in exercise.points),
            ]
        )
        if row.id:
            questions = _questions(exercise, row, folder.notebook("autograded", row.id))
            write(
                out / "feedback" / f"{row.id}.html",
                render("feedback.html", exercise=exercise.name, row=row, out_of=out_of, questions=questions),
            )
    write_keeping_edits(out / "grades.csv", csv_text(table), state)
    write(out / "summary.csv", csv_text(summary))
    write(
        out / "summary.html", render("summary.html", exercise=exercise.name, rows=rows, out_of=out_of, summary=summary)
    )
    if roster:
        write_keeping_edits(out / "roster.csv", roster.text(), state)

    graded = sum(bool(row.marks) for row in rows)
    print(f"{graded} of {len(rows)} graded. See grades.csv, summary.html and feedback in {out}.")
    if roster:
        print(f"roster.csv has the finished marks in its column {roster.header[roster.column]!r}.")
    for row in rows:
        if words := [row.status] * (row.status != "ok") + row.notes:
            print(f"  {row.student}: {'; '.join(words)}")
