"""The nbgrader course folder. Its gradebook holds every mark, and Formgrader enters those made by hand."""

import shutil
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from alembic.script import ScriptDirectory
from nbformat import NotebookNode
from nbgrader import api, dbutil
from nbgrader import preprocessors as steps
from nbgrader.utils import determine_grade, is_task

from ..checks.running import swapped
from .execution import execute
from .exercises import Exercise, apply, grade_id, is_test, is_written, notebook_text, read_exercise, read_notebook
from .files import TEMPLATES, Problem, write
from .intake import slim
from .rebuild import rebuild


class Execute(steps.NbGraderPreprocessor):
    """Our execution step, for nbgrader's own Autograde. The course folder's configuration names it."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        name, root = resources["nbgrader"]["assignment"], Path(self.config.CourseDirectory.root)
        exercise = read_exercise(root / "source" / name / f"{name}.ipynb")
        notebook = rebuild(exercise, slim(nb)).notebook
        for flag in execute(exercise, notebook).flags:
            self.log.warning(flag)
        return notebook, resources


class Mark(NamedTuple):
    score: float | None  # None until it has been marked by hand
    comment: str
    by_hand: bool
    unreviewed: bool  # nobody has saved a mark for it since it was flagged


def _schema_version() -> str | None:
    """nbgrader finds this by running the `alembic` command, which fails unless the environment is activated."""
    return ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()


class CourseFolder:
    def __init__(self, root: Path, exercise: Exercise) -> None:
        self.root, self.exercise, name = root, exercise, exercise.name
        if not (root / "nbgrader_config.py").exists():
            write(root / "nbgrader_config.py", (TEMPLATES / "nbgrader_config.py.in").read_bytes())
        url = f"sqlite:///{(root / 'gradebook.db').resolve()}"
        with swapped(vars(api), {"get_alembic_version": _schema_version}):
            self.book = api.Gradebook(url)
        self.book.update_or_create_assignment(name)
        try:
            apply(exercise.template, steps.SaveCells, db_url=url, assignment=name, notebook=name)
        except RuntimeError:
            self.book.close()
            raise Problem(
                f"Graded or locked cells have been added to {name} or removed since it was graded into this folder, "
                "and its gradebook cannot follow that. Grade into a new folder with --out; this one is left as it was."
            ) from None
        self.book.db.expire_all()
        write(root / "source" / name / f"{name}.ipynb", notebook_text(exercise.source))
        write(root / "release" / name / f"{name}.ipynb", notebook_text(exercise.released))

    def path(self, step: str, student: str) -> Path:
        return self.root / step / student / self.exercise.name / f"{self.exercise.name}.ipynb"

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
        self.book.update_or_create_student(student, last_name=name)
        with warnings.catch_warnings(action="ignore"):  # SQLAlchemy grumbles at how nbgrader builds its objects
            self.book.update_or_create_submission(self.exercise.name, student)
        grades, changed = self._grades(student), []
        sources = {grade_id(cell): cell.source for cell in earlier.cells} if earlier else {}
        for cell in graded.cells:
            if is_test(cell) or is_written(cell):
                grade, score = grades[grade_id(cell)], None if is_task(cell) else determine_grade(cell)[0]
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

    def marks(self, student: str) -> dict[str, Mark]:
        found = self.book.find_submission_notebook(self.exercise.name, self.exercise.name, student)
        comments, marks = {comment.name: comment.manual_comment or "" for comment in found.comments}, {}
        for name, grade in self._grades(student).items():
            score = grade.auto_score if grade.manual_score is None else grade.manual_score
            score = None if score is None else score + (grade.extra_credit or 0)
            comment = comments.get(name) or comments.get(f"{name}_answer", "")
            marks[name] = Mark(score, comment, grade.manual_score is not None, grade.needs_manual_grade)
        return {name: marks[name] for name in self.exercise.points}
