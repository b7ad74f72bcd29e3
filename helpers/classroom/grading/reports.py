"""What grading writes: the tables of marks, a feedback page for each student, and a summary of the class."""

from pathlib import Path
from statistics import mean
from typing import Any

from ..files import render, write, write_keeping_edits
from ..publishing.exercises import Exercise
from ..tables import csv_text
from .copying import write_similarity_page
from .decisions import Decisions
from .export import MarkColumn
from .flags import KINDS, status_of
from .marking_pages import write_marking_pages
from .returning import write_feedback_zip
from .rows import Row
from .similarity import Work


def _by_question(exercise: Exercise, rows: list[Row]) -> list[list[Any]]:
    table: list[list[Any]] = [["question", "points", "marked", "mean", "full", "partial", "zero"]]
    for name, points in exercise.points.items():
        scores = [score for row in rows if row.marks and (score := row.marks[name].score) is not None]
        full = sum(score >= points for score in scores)
        zero = sum(score <= 0 < points for score in scores)
        average = round(mean(scores), 2) if scores else None
        table.append([name, points, len(scores), average, full, len(scores) - full - zero, zero])
    return table


def _grades(exercise: Exercise, rows: list[Row]) -> list[list[Any]]:
    fixed = ["student", "status", "score", "max_score"]
    last = ["late_penalty"] if any(row.penalty for row in rows) else []
    questions = [f"{name} (question)" if name in fixed + last else name for name in exercise.points]
    table: list[list[Any]] = [fixed + questions + last]
    for row in rows:
        by_question = [row.marks[name].score if row.marks else None for name in exercise.points]
        penalty = [row.penalty or None] if last else []
        table.append([row.student, row.status, row.score, exercise.out_of, *by_question, *penalty])
    return table


def _needs(rows: list[Row]) -> list[dict[str, Any]]:
    """What needs the instructor: each kind of thing, with the students that it concerns."""
    needs = []
    for kind, about in KINDS.items():
        cases = [(row, [flag.words for flag in row.flags if flag.kind == kind]) for row in rows]
        if cases := [(row, words) for row, words in cases if words]:
            needs.append({"about": about, "cases": cases})
    return needs


def _write_feedback(exercise: Exercise, rows: list[Row], out: Path, known: set[str]) -> None:
    for row in rows:
        if row.id:
            write(out / "feedback" / f"{row.id}.html", render("feedback.html", exercise=exercise, row=row))
    for student in known - {row.id for row in rows}:  # such as a file that has since been renamed
        (out / "feedback" / f"{student}.html").unlink(missing_ok=True)


def _write_tables(
    exercise: Exercise, rows: list[Row], out: Path, column: MarkColumn | None, state: dict[str, Any]
) -> None:
    comments = [[row.student, name, mark.comment] for row in rows for name, mark in row.marks.items() if mark.comment]
    write_keeping_edits(out / "grades.csv", csv_text(_grades(exercise, rows)), state)
    write_keeping_edits(out / "comments.csv", csv_text([["student", "question", "comment"], *comments]), state)
    write(out / "summary.csv", csv_text(_by_question(exercise, rows)))
    if column:
        write_keeping_edits(out / "roster.csv", column.whole_roster(), state)
        write_keeping_edits(out / "import.csv", column.to_import(), state)


def _print_rows(rows: list[Row]) -> None:
    """Waiting for a marker is the usual state of a whole class, so that gets one line."""
    for row in rows:
        status = status_of([flag for flag in row.flags if flag.kind != "to mark"])
        kept = [flag.words for flag in row.flags if flag.kind == "kept"]
        if words := ([] if status == "ok" else [status]) + kept + row.notes:
            print(f"  {row.student}: {'; '.join(words)}")
    if waiting := sum(bool(row.unmarked) for row in rows):
        print(f"  Written answers need marking by hand in {waiting}. The pages for that are in the folder marking.")


def write_all(
    rows: list[Row],
    decisions: Decisions,
    earlier: list[Work],
    out: Path,
    column: MarkColumn | None,
    state: dict[str, Any],
) -> None:
    exercise = decisions.counted
    _write_feedback(exercise, rows, out, set(state["students"]))
    _write_tables(exercise, rows, out, column, state)
    write_marking_pages(exercise, rows, out)
    remarks = [
        *([column.remark()] if column else []),
        " ".join(write_feedback_zip(exercise, rows, out, column.roster if column else None)),
        write_similarity_page(exercise, rows, decisions.partners, earlier, out),
    ]
    if decisions.removed:
        remarks.append(f"Removed by your decision: {'; '.join(row.student for row in decisions.removed)}.")
    page = render(
        "summary.html",
        exercise=exercise,
        rows=rows,
        faults=decisions.report(),
        needs=_needs(rows),
        summary=_by_question(exercise, rows),
        other_editions=sum(row.outcome.is_other_edition for row in rows),
        remarks=remarks,
    )
    write(out / "summary.html", page)

    graded = sum(bool(row.marks) for row in rows)
    print(f"{graded} of {len(rows)} graded. Open summary.html in {out} first: it says what needs you.")
    _print_rows(rows)
    print(*remarks, *decisions.report(), sep="\n")
