"""Run an exercise's own solution: to learn the values of its bare hidden cases, and to find checks that are unfair."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import replace

from nbformat import NotebookNode

from helpers.words import counted
from simgames.exercise.labels import grade_id, is_test
from simgames.exercise.notebook import Exercise
from simgames.exercise.points import disagreements
from simgames.files import Problem
from simgames.grading.autograde import Outcome, Settings, autograde
from simgames.intake.notebooks import clean_notebook
from simgames.runner.run_all import Allowed, Reply, allowed_for

ANOTHER_SEED = 1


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


def with_answer_keys(exercise: Exercise, allowed: Allowed | None = None) -> Exercise:
    """The exercise, ready to grade with: each check knows what the solution gives in its bare cases."""
    if not any(is_test(cell) and _has_bare_cases(cell) for cell in exercise.template.cells):
        return exercise
    found = {}

    def keep(cell: NotebookNode, reply: Reply) -> None:
        found[grade_id(cell)] = reply.get("answer_key", [])

    settings = Settings(allowed or allowed_for(exercise), is_solution=True)
    autograde(exercise, clean_notebook(exercise.source), settings, keep)
    template = copy.deepcopy(exercise.template)
    for cell in filter(is_test, template.cells):
        cell.metadata.answer_key = found[grade_id(cell)]
    return replace(exercise, template=template)


def _run_solution(exercise: Exercise, allowed: Allowed) -> Outcome:
    return autograde(exercise, clean_notebook(exercise.source), Settings(allowed, is_solution=True))[1]


def _short_of_full_marks(exercise: Exercise, outcome: Outcome) -> list[str]:
    return [name for name, score in outcome.scores.items() if score < exercise.points[name]]


def _passed_by_doing_nothing(exercise: Exercise, allowed: Allowed) -> list[str]:
    idle = clean_notebook(exercise.released)
    for cell in idle.cells:
        cell.source = re.sub(r"(?m)^( +)raise NotImplementedError\(\)", r"\1pass", cell.source)
    outcome = autograde(exercise, idle, Settings(allowed, is_solution=True))[1]
    return [name for name, score in outcome.scores.items() if 0 < exercise.points[name] <= score]


def unfair_checks(exercise: Exercise, allowed: Allowed) -> dict[str, str]:
    """By question: why its check cannot tell a right answer from a wrong one. The exercise has its answer keys."""
    if exercise.entry or not any(map(is_test, exercise.template.cells)):  # few strategies earn everything
        return {}
    faults = {
        name: f"a function that does nothing passes the check of {name}"
        for name in _passed_by_doing_nothing(exercise, allowed)
    }
    failed = _short_of_full_marks(exercise, _run_solution(exercise, replace(allowed, seed=ANOTHER_SEED)))
    always_failed = _short_of_full_marks(exercise, _run_solution(exercise, allowed)) if failed else []
    for name in failed:
        faults[name] = f"the instructor's own solution fails the check of {name}"
        if name not in always_failed:
            faults[name] += " with other random numbers, so right answers would too. Give its cases a `within=`"
    return faults


def _faults(exercise: Exercise) -> Iterator[str]:
    yield from disagreements(exercise.source)
    numbers = {cell.id: number for number, cell in enumerate(exercise.source.cells, 1)}
    for cell in exercise.released.cells:
        if is_test(cell) and _has_bare_cases(cell):
            yield f"cell {numbers[cell.id]}: put each q.hidden between ### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."

    if not any(map(is_test, exercise.template.cells)):
        return
    allowed = allowed_for(exercise)
    exercise = with_answer_keys(exercise, allowed)
    solved = _run_solution(exercise, allowed)
    _, blank = autograde(exercise, clean_notebook(exercise.released), Settings(allowed, is_solution=True))
    short = _short_of_full_marks(exercise, solved)
    unfair = {} if short or any(blank.scores.values()) else unfair_checks(exercise, allowed)
    for cell in exercise.template.cells:
        name = grade_id(cell)
        said = solved.feedback.get(cell.id, "")
        if not is_test(cell):
            if said and short:  # a line that failed here may be why a check fails below
                yield f"cell {numbers[cell.id]}: {said}"
            continue
        where = f"cell {numbers[cell.id]}, the check of {name}"
        points = exercise.points[name]
        if name in short:
            yield f"{where}: your solution earns {solved.scores[name]:g} of {points:g}.\n{said}"
        if name in unfair:
            yield f"cell {numbers[cell.id]}: {unfair[name]}."
        if blank.scores[name] > 0:
            yield (
                f"{where}: a blank notebook earns {blank.scores[name]:g} of {points:g}. Does it try the answer? Is "
                "your solution, in the cell above, between ### BEGIN SOLUTION and ### END SOLUTION, spelled just so?"
            )


def validate(exercise: Exercise) -> None:
    """Raise Problem unless the solution earns everything, a blank nothing, and the points agree everywhere."""
    if faults := [fault.replace("\n", "\n    ") for fault in _faults(exercise)]:
        listed = "\n  ".join(faults)
        raise Problem(f"{exercise.name}.ipynb is not fit to hand out, so nothing was written.\n  {listed}")
    count = len(exercise.points)
    print(f"Proved {exercise.name}: {counted(count, 'question')}, {exercise.out_of:g} points.")
