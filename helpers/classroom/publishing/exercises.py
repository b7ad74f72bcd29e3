"""An exercise's source notebook, and the student's version that is released from it."""

import copy
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from nbgrader import utils

from ..files import Problem, digest, write
from ..tables import decode

CHECK = re.compile(r"""^@checks\.question\(\s*["'](\w+)""", re.MULTILINE)
_QUIET = logging.Logger("nbgrader", logging.CRITICAL)


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(decode(path.read_bytes()), as_version=4)
    except (Problem, ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise Problem(f"{path} is not a readable notebook: {str(error)[:200]}") from None


def notebook_text(notebook: NotebookNode) -> str:
    return nbformat.writes(notebook) + "\n"


def grade_id(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def is_test(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell)


def is_skipped(cell: NotebookNode) -> bool:
    """Is this a demonstration, which grading does not run?"""
    return "not-graded" in cell.metadata.get("tags", [])


def is_written(cell: NotebookNode) -> bool:
    """Is this cell marked by hand?"""
    return (utils.is_grade(cell) or utils.is_task(cell)) and not is_test(cell)


def apply(notebook: NotebookNode, /, *kinds: Any, **resources: str) -> NotebookNode:
    """A copy of the notebook, after some of nbgrader's preprocessors."""
    notebook = copy.deepcopy(notebook)
    for kind in kinds:
        notebook, _ = kind(log=_QUIET).preprocess(notebook, {"nbgrader": resources})
    return notebook


@dataclass(frozen=True)
class Exercise:
    name: str
    source: NotebookNode  # with solutions and hidden tests
    template: NotebookNode  # with hidden tests, but no solutions: what submissions are rebuilt on
    released: NotebookNode  # with neither

    @property
    def points(self) -> dict[str, float]:
        """The points of each question, in order."""
        graded = [cell for cell in self.template.cells if is_test(cell) or is_written(cell)]
        return {grade_id(cell): float(cell.metadata.nbgrader.points) for cell in graded}

    @property
    def out_of(self) -> float:
        return sum(self.points.values())

    @property
    def entry(self) -> str:
        """The name of the function that a tournament would take from this exercise, if any."""
        return self.template.metadata.simgames.get("entry", "")


def _edition(notebook: NotebookNode) -> str:
    return digest([cell.source for cell in notebook.cells])


def _starter_code(notebook: NotebookNode) -> list[NotebookNode]:
    stubs = [cell.source for cell in notebook.cells if cell.cell_type == "code" and utils.is_solution(cell)]
    listing = "\n\n".join(f"```python\n{stub}\n```" for stub in stubs)
    text = (
        f"## Starter code\n\n<details><summary>Each answer cell as it was at first</summary>\n\n{listing}\n\n</details>"
    )
    return [nbformat.v4.new_markdown_cell(text, id="starter-code")] if stubs else []


def _list_questions_in_summary(notebook: NotebookNode) -> None:
    """Tell `checks.summary()` of every question, since it cannot see a check that has not been run."""
    tests = [cell for cell in notebook.cells if is_test(cell)]
    lines = [
        f'    "{name}": {cell.metadata.nbgrader.points:g},\n' for cell in tests for name in CHECK.findall(cell.source)
    ]
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.strip() == "checks.summary()" and lines:
            cell.source = f"checks.summary({{\n{''.join(lines)}}})"


def read_exercise(path: Path) -> Exercise:
    source = read_notebook(path)
    draft = copy.deepcopy(source)
    draft.cells = [cell for cell in draft.cells if "solution-only" not in cell.metadata.get("tags", [])]
    draft.nbformat_minor = max(5, draft.nbformat_minor)
    draft.metadata.pop("widgets", None)
    for number, cell in enumerate(draft.cells):
        cell.setdefault("id", digest(path.stem, number)[:8])
        if cell.cell_type == "markdown":  # a released exercise lies two folders higher than its source
            cell.source = re.sub(r"\]\(\.\./([\w-]+)/\1\.ipynb", r"](\1.ipynb", cell.source).replace(
                "](../../../", "](../"
            )
    try:
        template = apply(
            draft,
            steps.LockCells,
            steps.ClearSolutions,
            steps.ClearOutput,
            steps.CheckCellMetadata,
            steps.ComputeChecksums,
        )
        _list_questions_in_summary(template)
        template.cells += _starter_code(template)
        released = apply(template, steps.ClearHiddenTests, steps.ClearMarkScheme, steps.ComputeChecksums)
    except (RuntimeError, ValueError, nbformat.ValidationError) as error:
        raise Problem(f"{path} cannot be released: {str(error)[:300]}") from None
    about = {**source.metadata.get("simgames", {}), "exercise": path.stem, "edition": _edition(released)}
    template.metadata.simgames = released.metadata.simgames = about
    return Exercise(path.stem, source, template, released)


def exercise_paths(source: Path) -> dict[str, Path]:
    """The exercises in a source folder, by name."""
    paths = {path.stem: path for path in sorted(source.glob("*/*.ipynb")) if path.stem == path.parent.name}
    if not paths:
        raise Problem(f"{source} holds no exercise. Each is a folder with a notebook of the same name: war/war.ipynb.")
    return paths


def find_exercise(name: str, source: Path) -> Exercise:
    paths, name = exercise_paths(source), Path(name).name.removesuffix(".ipynb")
    if name not in paths:
        raise Problem(f"There is no exercise {name!r} in {source}. Choose from: {', '.join(paths)}.")
    exercise = read_exercise(paths[name])
    if not exercise.points:
        raise Problem(f"{paths[name]} has no cell that carries points, so there is nothing to grade.")
    return exercise


def _holds_work(path: Path) -> bool:
    try:
        notebook = read_notebook(path)
    except Problem:
        return True
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]  # running the last cell adds an empty one
    return notebook.metadata.get("simgames", {}).get("edition") != _edition(notebook)


def release(source: Path, out: Path) -> None:
    """Write the student's version of every exercise. One that has been worked in is never replaced."""
    exercises = {out / f"{name}.ipynb": read_exercise(path) for name, path in exercise_paths(source).items()}
    if edited := [str(path) for path in exercises if path.exists() and _holds_work(path)]:
        raise Problem(
            f"Nothing was released, since it would replace work in {', '.join(edited)}. Move it, or use --out."
        )
    for path, exercise in exercises.items():
        write(path, notebook_text(exercise.released))
    print(f"Released {len(exercises)} exercise{'s' * (len(exercises) != 1)} to {out}.")
