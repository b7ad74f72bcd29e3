"""The nbgrader course folder. Its gradebook holds every mark, and Formgrader enters those made by hand."""

import re
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy
from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, dbutil
from nbgrader import preprocessors as steps
from nbgrader.utils import determine_grade, is_solution, is_task

from ...checks.running import swapped
from ..files import TEMPLATES, Problem, write
from ..intake.notebooks import clean_notebook
from ..publishing.exercises import Exercise, apply, notebook_text, read_exercise, read_notebook
from ..publishing.labels import grade_id, is_test, is_written
from ..run_all import Allowed, usual_seconds
from .marking import Settings, mark
from .proving import with_answer_keys


class Execute(steps.NbGraderPreprocessor):
    """Our execution step, for nbgrader's own Autograde. The course folder's configuration names it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        name = resources["nbgrader"]["assignment"]
        root = Path(self.config.CourseDirectory.root)
        exercise = with_answer_keys(read_exercise(root / "source" / name / f"{name}.ipynb"))
        notebook, outcome = mark(exercise, clean_notebook(nb), Settings(Allowed(usual_seconds(exercise))))
        for flag in outcome.flags:
            self.log.warning(flag.words)
        return notebook, resources


class Grade(NamedTuple):
    score: float | None  # None until it has been marked by hand
    comment: str
    by_hand: bool
    unreviewed: bool  # nobody has saved a mark for it since it was flagged
    extra_credit: float  # which is part of the score


def _schema_version() -> str | None:
    """nbgrader finds this by running the `alembic` command, which fails unless the environment is activated."""
    return ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()


def _database_url(path: Path) -> str:
    """SQLAlchemy escapes the two signs that it would misread. It cannot take every accent, so it gets only those."""

    def escaped(sign: re.Match[str]) -> str:
        return str(sqlalchemy.URL.create("sqlite", database=sign[0])).removeprefix("sqlite:///")

    return "sqlite:///" + re.sub("[%?]", escaped, str(path.resolve()))


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except sqlalchemy.exc.DatabaseError as error:
        raise Problem(f"The gradebook, nbgrader/gradebook.db, could not be used: {error.orig}") from None


class CourseFolder:
    def __init__(self, root: Path, exercise: Exercise) -> None:
        self.root = root
        self.exercise = exercise
        name = exercise.name
        if not (root / "nbgrader_config.py").exists():
            write(root / "nbgrader_config.py", (TEMPLATES / "nbgrader_config.py.in").read_bytes())
        url = _database_url(root / "gradebook.db")
        with swapped(vars(api), {"get_alembic_version": _schema_version}):
            self.book = api.Gradebook(url)
        self.book.update_or_create_assignment(name)
        try:
            apply(exercise.template, steps.SaveCells, db_url=url, assignment=name, notebook=name)
        except RuntimeError:
            self.book.close()
            raise Problem(
                f"Graded or locked cells have been added to {name} or removed since it was graded into this folder, "
                "and its gradebook cannot follow that. To leave a question out, put it back, and `drop` it in "
                "decisions.csv. Otherwise, grade into a new folder with --out; this one is left as it was."
            ) from None
        self.book.db.expire_all()
        write(root / "source" / name / f"{name}.ipynb", notebook_text(exercise.source))
        write(root / "release" / name / f"{name}.ipynb", notebook_text(exercise.released))
        for file, content in exercise.files.items():
            write(root / "source" / name / file, content)

    def path(self, step: str, student: str) -> Path:
        return self.root / step / student / self.exercise.name / f"{self.exercise.name}.ipynb"

    def stored_copy(self, student: str) -> Path:
        """What the student handed in, as nbgrader's folder has it."""
        submitted = self.path("submitted", student)
        return submitted if submitted.exists() else self.path("withdrawn", student)

    def notebook(self, step: str, student: str) -> NotebookNode | None:
        path = self.path(step, student)
        return read_notebook(path) if path.exists() else None

    def _grades(self, student: str) -> dict[str, Any]:
        try:
            found = self.book.find_submission_notebook(self.exercise.name, self.exercise.name, student)
        except api.MissingEntry:
            return {}
        return {grade.name: grade for grade in found.grades}

    def has(self, student: str) -> bool:
        return self.path("autograded", student).exists() and bool(self._grades(student))

    def record(self, student: str, name: str, submitted: NotebookNode, graded: NotebookNode) -> list[str]:
        """Enter the automatic marks. Those made by hand stay; any whose answer has changed are returned."""
        earlier = self.notebook("autograded", student)
        first, _, last = name.rpartition(" ")  # Formgrader shows "last, first", or the id if it has neither
        self.book.update_or_create_student(student, first_name=first or None, last_name=last if first else None)
        with warnings.catch_warnings(action="ignore"):  # SQLAlchemy grumbles at how nbgrader builds its objects
            self.book.update_or_create_submission(self.exercise.name, student)
        grades = self._grades(student)
        changed = []
        sources = {grade_id(cell): cell.source for cell in earlier.cells} if earlier else {}
        for cell in graded.cells:
            if is_test(cell) or is_written(cell):
                grade = grades[grade_id(cell)]
                score = None if is_task(cell) else determine_grade(cell)[0]
                differs = grade.auto_score != score if is_test(cell) else sources.get(grade.name) != cell.source
                if grade.manual_score is None:
                    grade.needs_manual_grade = score is None
                elif differs:
                    grade.needs_manual_grade = True
                    changed.append(grade.name)
                grade.auto_score = score
        self.book.db.commit()
        write(self.path("submitted", student), notebook_text(submitted))
        write(self.path("autograded", student), notebook_text(graded))
        return changed

    def withdraw(self, student: str) -> None:
        """A student's latest hand-in cannot be graded, so the automatic marks of an earlier one must not stand."""
        for grade in self._grades(student).values():
            grade.auto_score = None
        self.book.db.commit()
        if (path := self.path("submitted", student)).exists():
            write(self.path("withdrawn", student), path.read_bytes())
            shutil.rmtree(path.parent)

    def _comments(self, student: str) -> dict[str, str]:
        """By question. Formgrader keeps a comment with an answer's cell, and a question may have several of those."""
        found = self.book.find_submission_notebook(self.exercise.name, self.exercise.name, student)
        by_cell = {comment.name: comment.manual_comment for comment in found.comments}
        by_question = {}
        said: list[str] = []
        for cell in self.exercise.template.cells:
            if (is_solution(cell) or is_task(cell)) and by_cell.get(grade_id(cell)):
                said.append(by_cell[grade_id(cell)])
            if is_test(cell) or is_written(cell):
                by_question[grade_id(cell)] = "\n\n".join(said)
                said = []
        return by_question

    def marks(self, student: str) -> dict[str, Grade]:
        grades = self._grades(student)
        marks = {}
        for name, comment in self._comments(student).items():
            grade = grades[name]
            by_hand = grade.manual_score is not None
            score = grade.manual_score if by_hand else grade.auto_score
            extra = grade.extra_credit or 0
            marks[name] = Grade(
                None if score is None else score + extra, comment, by_hand, grade.needs_manual_grade, extra
            )
        return marks
