"""Run an exercise's own solution: to learn the values of its bare hidden cases, and to prove it fit to release."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import replace

from nbformat import NotebookNode

from ...words import counted
from ..files import Problem
from ..intake.notebooks import clean_notebook
from ..publishing.exercises import Exercise
from ..publishing.labels import grade_id, is_test
from ..publishing.points import disagreements
from ..run_all import Allowed, Reply, usual_seconds
from .marking import Outcome, Settings, mark


def _has_bare_cases(cell: NotebookNode) -> bool:
    """Is there a `q.hidden(code)` here, without an expected value?"""
    try:
        calls = [node for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Call)]
    except SyntaxError:  # it may be IPython's own syntax, so only running it can tell
        return ".hidden(" in cell.source
    return any(
        len(call.args) < 2 and "expected" not in [keyword.arg for keyword in call.keywords]
        for call in calls
        if isinstance(call.func, ast.Attribute) and call.func.attr == "hidden"
    )


def run_solution(exercise: Exercise, allowed: Allowed) -> Outcome:
    return mark(exercise, clean_notebook(exercise.source), Settings(allowed, is_solution=True))[1]


def with_answer_keys(exercise: Exercise, allowed: Allowed | None = None) -> Exercise:
    """The exercise, ready to grade with: each check knows what the solution gives in its bare cases."""
    if not any(is_test(cell) and _has_bare_cases(cell) for cell in exercise.template.cells):
        return exercise
    found = {}

    def keep(cell: NotebookNode, reply: Reply) -> None:
        found[grade_id(cell)] = reply.get("answer_key", [])

    settings = Settings(allowed or Allowed(usual_seconds(exercise)), is_solution=True)
    mark(exercise, clean_notebook(exercise.source), settings, keep)
    template = copy.deepcopy(exercise.template)
    for cell in filter(is_test, template.cells):
        cell.metadata.answer_key = found[grade_id(cell)]
    return replace(exercise, template=template)


def _faults(exercise: Exercise) -> Iterator[str]:
    yield from disagreements(exercise.source)
    numbers = {cell.id: number for number, cell in enumerate(exercise.source.cells, 1)}
    for cell in exercise.released.cells:
        if is_test(cell) and _has_bare_cases(cell):
            yield f"cell {numbers[cell.id]}: put each q.hidden between ### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."

    tests = [cell for cell in exercise.template.cells if is_test(cell)]
    if not tests:
        return
    allowed = Allowed(usual_seconds(exercise))
    exercise = with_answer_keys(exercise, allowed)
    solved = run_solution(exercise, allowed)
    _, blank = mark(exercise, clean_notebook(exercise.released), Settings(allowed))
    is_short = any(solved.scores[grade_id(cell)] < exercise.points[grade_id(cell)] for cell in tests)
    for cell in exercise.template.cells:
        name = grade_id(cell)
        said = solved.feedback.get(cell.id, "")
        if not is_test(cell):
            if said and is_short:  # a line that failed here may be why a check fails below
                yield f"cell {numbers[cell.id]}: {said}"
            continue
        where = f"cell {numbers[cell.id]}, the check of {name}"
        points = exercise.points[name]
        if solved.scores[name] < points:
            yield f"{where}: your solution earns {solved.scores[name]:g} of {points:g}.\n{said}"
        if blank.scores[name] > 0:
            yield (
                f"{where}: a blank notebook earns {blank.scores[name]:g} of {points:g}. Does it try the answer? Is "
                "your solution, in the cell above, between ### BEGIN SOLUTION and ### END SOLUTION, spelled just so?"
            )


def prove(exercise: Exercise) -> None:
    """Raise Problem unless the solution earns everything, a blank nothing, and the points agree everywhere."""
    if faults := [fault.replace("\n", "\n    ") for fault in _faults(exercise)]:
        listed = "\n  ".join(faults)
        raise Problem(f"{exercise.name}.ipynb is not fit to hand out, so nothing was written.\n  {listed}")
    count = len(exercise.points)
    print(f"Proved {exercise.name}: {counted(count, 'question')}, {exercise.out_of:g} points.")
