"""nbgrader's folder. It is an export, for Formgrader, whose marks come back as one more marker's.

No automatic score is ever read from it. nbgrader makes its database, and we fill that with plain SQL, since nbgrader's
own functions take longer for each student the more students there are.

`GradedFolder.in_formgrader` notes, by the id of each piece of work, what Formgrader now shows (`result`, `shown`), and
what a mark there was made about if that is something else (`marked`). nbgrader's own flag, `needs_manual_grade`, stays
set on such a mark until somebody saves it again.
"""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import sqlalchemy
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader import api, dbutil
from nbgrader import preprocessors as steps

from helpers.checks.running import swapped
from simgames.decisions.parse import Decision
from simgames.exercise.labels import grade_id, is_test
from simgames.exercise.notebook import Exercise, apply, notebook_text, read_exercise
from simgames.exercise.validate import with_answer_keys
from simgames.files import TEMPLATES, Problem, digest, write
from simgames.grading.autograde import Outcome, Settings, autograde
from simgames.grading.folder import GradedFolder, Result
from simgames.grading.works import Work
from simgames.intake.notebooks import clean_notebook
from simgames.runner.run_all import allowed_for

MARKER = "Formgrader"
BY_STUDENT_AND_CELL = """
    JOIN base_cell ON base_cell.id = cell_id JOIN submitted_notebook ON submitted_notebook.id = {0}.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""
Place = tuple[str, str]  # a student's id, and a cell's name


class Typed(NamedTuple):
    """What people have typed in Formgrader."""

    grades: dict[Place, tuple[float | None, float | None, bool]]  # a score, extra credit, and `needs_manual_grade`
    comments: dict[Place, str]


def _with_scores(notebook: NotebookNode, outcome: Outcome) -> NotebookNode:
    """nbgrader shows a test's outputs, and its Autograde reads the score from the last."""
    cells = []
    for cell in notebook.cells:
        if is_test(cell):
            verdict = NotebookNode(output_type="stream", name="stdout", text=outcome.feedback[cell.id])
            score = new_output("execute_result", {"text/plain": str(outcome.scores[grade_id(cell)])})
            cell = NotebookNode(cell | {"outputs": [verdict, score]})
        cells.append(cell)
    return NotebookNode(notebook | {"cells": cells})


class Execute(steps.NbGraderPreprocessor):
    """Our execution step, for nbgrader's own Autograde. The folder's nbgrader_config.py names it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        name = resources["nbgrader"]["assignment"]
        root = Path(self.config.CourseDirectory.root)
        exercise = with_answer_keys(read_exercise(root / "source" / name / f"{name}.ipynb"))
        notebook, outcome = autograde(exercise, clean_notebook(nb), Settings(allowed_for(exercise)))
        for flag in outcome.flags:
            self.log.warning(flag.words)
        return _with_scores(notebook, outcome), resources


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path)) as database, database:
            yield database
    except sqlite3.DatabaseError as error:
        raise Problem(f"Formgrader's marks, in {path}, could not be used: {error}") from None


def _typed(path: Path) -> Typed:
    if not path.exists():
        return Typed({}, {})
    with _database(path) as database:
        grades = database.execute(
            f"SELECT student_id, name, manual_score, extra_credit, needs_manual_grade FROM grade "
            f"{BY_STUDENT_AND_CELL.format('grade')} WHERE manual_score IS NOT NULL OR extra_credit != 0"
        )
        comments = database.execute(
            f"SELECT student_id, name, manual_comment FROM comment "
            f"{BY_STUDENT_AND_CELL.format('comment')} WHERE manual_comment != ''"
        )
        return Typed({row[:2]: row[2:] for row in grades}, {row[:2]: row[2] for row in comments})


def _marked_version(about: dict[str, Any], question: str, needs_another_look: bool) -> str:
    """The version of the answer that Formgrader's mark is for."""
    return about["marked"][question] if needs_another_look and question in about["marked"] else about["shown"][question]


def marks_typed(folder: GradedFolder) -> list[Decision]:
    typed = _typed(folder.path / "nbgrader" / "gradebook.db")
    comments = defaultdict(list)
    for (work_id, cell), comment in typed.comments.items():  # it keeps these by answer, and a question may have several
        comments[work_id, folder.in_formgrader.get(work_id, {}).get("cells", {}).get(cell, "")].append(comment)
    rows = []
    for work_id, question in dict.fromkeys([*typed.grades, *comments]):
        about = folder.in_formgrader.get(work_id)
        if about and question in about["shown"] and question in folder.points:
            score, extra_credit, needs_another_look = typed.grades.get((work_id, question), (None, 0, False))
            comment = "\n\n".join(comments[work_id, question])
            version = _marked_version(about, question, needs_another_look)
            row = Decision(MARKER, "mark", folder.exercise, work_id, question, score, comment, "", MARKER)
            rows.append(replace(row, version=version, is_assistants=True, extra_credit=extra_credit or 0))
    return rows


def _describe_exercise(path: Path, exercise: Exercise) -> None:
    """Raises RuntimeError if the database has submissions, and the exercise's cells are no longer theirs."""

    def escaped(sign: re.Match[str]) -> str:  # SQLAlchemy would misread these two signs, and cannot take every accent
        return str(sqlalchemy.URL.create("sqlite", database=sign[0])).removeprefix("sqlite:///")

    url = "sqlite:///" + re.sub("[%?]", escaped, str(path.resolve()))
    # nbgrader finds this by running the `alembic` command, which fails unless the environment is activated.
    schema_version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head
    with swapped(vars(api), {"get_alembic_version": schema_version}), api.Gradebook(url) as book:
        book.update_or_create_assignment(exercise.name)
    apply(exercise.template, steps.SaveCells, db_url=url, assignment=exercise.name, notebook=exercise.name)


def _add_students(database: sqlite3.Connection, names: dict[str, str], typed: Typed) -> None:
    """A row for every cell of each student who has none yet, with what was typed for them in an earlier database."""
    [(notebook, assignment)] = database.execute("SELECT id, assignment_id FROM notebook")
    cells = database.execute("SELECT id, name, type FROM base_cell").fetchall()
    present = {student for (student,) in database.execute("SELECT student_id FROM submitted_assignment")}
    for student, name in names.items():
        first, _, last = name.rpartition(" ")  # Formgrader shows "last, first", or the id if it has neither
        if ", " in name:
            last, _, first = name.partition(", ")
        database.execute(
            "INSERT INTO student (id, first_name, last_name) VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET first_name = excluded.first_name, last_name = excluded.last_name",
            (student, first or None, last if first else None),
        )
        if student in present:
            continue
        submission = uuid4().hex
        database.execute(
            "INSERT INTO submitted_assignment VALUES (?, ?, ?, NULL, NULL)", (submission, assignment, student)
        )
        database.execute("INSERT INTO submitted_notebook VALUES (?, ?, ?, 0, NULL)", (submission, submission, notebook))
        for cell, cell_name, kind in cells:
            ids = uuid4().hex, submission, cell
            if kind != "SolutionCell":
                grade = typed.grades.get((student, cell_name), (None, None, False))
                database.execute("INSERT INTO grade VALUES (?, ?, ?, NULL, ?, ?, ?)", (*ids, *grade))
            if kind != "GradeCell":
                comment = typed.comments.get((student, cell_name))
                database.execute("INSERT INTO comment VALUES (?, ?, ?, NULL, ?)", (*ids, comment))


def _prepare(root: Path, exercise: Exercise, names: dict[str, str]) -> None:
    """nbgrader cannot add a question to a database that is in use. So we start another, and keep the old one."""
    path = root / "gradebook.db"
    draft = root / "gradebook.new.db"
    typed = _typed(path)
    if not (root / "nbgrader_config.py").exists():
        write(root / "nbgrader_config.py", (TEMPLATES / "nbgrader_config.py.in").read_bytes())
    with suppress(RuntimeError):
        if path.exists():
            return _describe_exercise(path, exercise)
    draft.unlink(missing_ok=True)
    _describe_exercise(draft, exercise)
    with _database(draft) as database:
        marked = {student: student for student, _ in [*typed.grades, *typed.comments]}
        _add_students(database, marked | names, typed)
    if path.exists():
        write(
            next(kept for n in count(1) if not (kept := path.with_stem(f"gradebook.{n}")).exists()), path.read_bytes()
        )
    draft.replace(path)


def shown_of(result: Result) -> dict[str, Any]:
    """What to note of a result that Formgrader shows."""
    return {
        "result": digest(result.notebook, result.outcome.scores),
        "shown": {name: answer.version for name, answer in result.answers.items()},
        "cells": {
            grade_id(cell): name for name, answer in result.answers.items() for cell in [*answer.cells, answer.question]
        },
        "marked": {},
    }


def _show(
    database: sqlite3.Connection, grades: dict[str, tuple], result: Result, before: dict[str, Any]
) -> dict[str, Any]:
    """Enter one student's automatic scores, and flag each mark by hand that was made about something else."""
    about = shown_of(result)
    for name, answer in result.answers.items():
        row, earlier, manual, needs_another_look = grades[name]
        automatic = 0 if answer.is_blank else result.outcome.scores.get(name)
        if manual is not None and name in before.get("shown", {}):
            marked = _marked_version(before, name, needs_another_look)
            if automatic is not None and earlier is not None and automatic > max(earlier, manual):
                marked = "before the check gave more"
            if marked != answer.version:
                about["marked"][name] = marked
        needs_a_marker = name in about["marked"] or (manual is None and automatic is None)
        database.execute(
            "UPDATE grade SET auto_score = ?, needs_manual_grade = ? WHERE id = ?", (automatic, needs_a_marker, row)
        )
    return about


def export(folder: GradedFolder, exercise: Exercise, names: dict[Work, str]) -> None:
    """Bring nbgrader's folder up to date. Nothing that was typed in Formgrader is changed."""
    root = folder.path / "nbgrader"
    file = Path(exercise.name, f"{exercise.name}.ipynb")
    source = root / "source" / file
    results = {work.id: result for work in names if (result := folder.result(work.submission)) and not result.problem}
    students = {work.id: name for work, name in names.items() if work.id in results}
    text = notebook_text(exercise.source)
    if not (source.exists() and (root / "gradebook.db").exists() and source.read_bytes() == text.encode()):
        _prepare(root, exercise, students)
        write(root / "release" / file, notebook_text(exercise.released))
        write(source, text)
    for name, content in exercise.files.items():
        write(source.parent / name, content)

    with _database(root / "gradebook.db") as database:
        _add_students(database, students, Typed({}, {}))
        grades: dict[str, dict[str, tuple]] = defaultdict(dict)
        query = "SELECT student_id, name, grade.id, auto_score, manual_score, needs_manual_grade FROM grade"
        for student, name, *values in database.execute(query + BY_STUDENT_AND_CELL.format("grade")).fetchall():
            grades[student][name] = tuple(values)
        now_shown = {}
        for student, result in results.items():
            before = folder.in_formgrader.get(student, {})
            now_shown[student] = _show(database, grades[student], result, before)
            if (
                now_shown[student]["result"] != before.get("result")
                or not (root / "autograded" / student / file).exists()
            ):
                notebook = json.dumps(_with_scores(result.notebook, result.outcome))
                write(root / "submitted" / student / file, notebook)
                write(root / "autograded" / student / file, notebook)
    folder.in_formgrader |= now_shown
