"""Run an exercise's own solution: to learn the values of its bare hidden cases, and to find checks that are unfair."""

import ast
import copy
import re
from collections.abc import Iterator
from dataclasses import replace

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from helpers.words import counted
from simgames.exercise.in_view import private_parts_in_view
from simgames.exercise.labels import grade_id, has_tag, is_test
from simgames.exercise.notebook import Exercise
from simgames.exercise.points import disagreements, unearnable
from simgames.files import Problem
from simgames.grading.autograde import Outcome, Settings, autograde
from simgames.intake.notebooks import clean_notebook
from simgames.runner.run_all import Allowed, Reply, allowed_for, run_plainly

OTHER_SEEDS = 1, 2, 3, 4  # a value with few outcomes, such as a coin's, can come out the same by luck
DRAWS_AT_RANDOM = re.compile(r"rand|rng|shuffle|sample|choice")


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
    code = "\n".join(cell.source for cell in exercise.source.cells if cell.cell_type == "code")
    failed: list[str] = []
    for seed in OTHER_SEEDS if DRAWS_AT_RANDOM.search(code) else OTHER_SEEDS[:1]:
        failed += _short_of_full_marks(exercise, _run_solution(exercise, replace(allowed, seed=seed)))
    always_failed = _short_of_full_marks(exercise, _run_solution(exercise, allowed)) if failed else []
    for name in failed:
        faults[name] = f"the instructor's own solution fails the check of {name}"
        if name not in always_failed:
            faults[name] += (
                " with other random numbers, so right answers would too. Have its cases expect a `checks.Estimate`"
            )
    return faults


def solution_earns_everything(exercise: Exercise) -> bool:
    return not _short_of_full_marks(exercise, _run_solution(exercise, allowed_for(exercise)))


def _faults_of_students_version(exercise: Exercise, files: dict[str, bytes]) -> Iterator[str]:
    """Run it as a student who gets everything right would, with no hidden line and only the listed files."""
    sources = {cell.id: (number, cell.source) for number, cell in enumerate(exercise.source.cells, 1)}
    cells = [cell for cell in copy.deepcopy(exercise.released.cells) if cell.cell_type == "code" and cell.id in sources]
    for cell in cells:
        try:
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            compile(TransformerManager().transform_cell(cell.source), "the cell", "exec", flags)
        except SyntaxError as error:
            if not has_tag(cell, "raises-exception"):
                yield (
                    f"cell {sources[cell.id][0]}: without its marked lines it is not Python ({error.msg}). Put the "
                    "markers round whole statements, and indent them as those are."
                )
                return
        if is_solution(cell):
            cell.source = sources[cell.id][1]
    may_fail = {cell.id for cell in cells if has_tag(cell, "raises-exception")}
    for lost in run_plainly(cells, files, allowed_for(exercise)):
        if lost.cell not in may_fail and lost.cause != "EOFError":  # nobody is here to answer input()
            yield (
                f"cell {sources[lost.cell][0]}: in the students' version, even with your answers, {lost.words}\n"
                "They get no hidden line, no `solution-only` cell, and only the files on the list. If the error is "
                "meant, give the cell the tag `raises-exception`."
            )
            return
    for cell in filter(is_test, cells):
        printed = "".join(output.get("text", "") for output in cell.outputs)
        if not exercise.entry and re.search(r"(?m)^✗ ", printed):
            yield f"cell {sources[cell.id][0]}: in the students' version, your own answer fails the check.\n{printed}"


def _faults_of_checks(exercise: Exercise) -> Iterator[str]:
    numbers = {cell.id: number for number, cell in enumerate(exercise.source.cells, 1)}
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


def _unfit(exercise: Exercise, faults: list[str]) -> Problem:
    listed = "\n  ".join(fault.replace("\n", "\n    ") for fault in faults)
    return Problem(f"{exercise.name}.ipynb is not fit to hand out, so nothing was written.\n  {listed}")


def refuse_faults_in_text(exercise: Exercise) -> None:
    """Those that can be found without running anything."""
    if faults := [*private_parts_in_view(exercise), *unearnable(exercise.source), *disagreements(exercise.source)]:
        raise _unfit(exercise, faults)


def validate(exercise: Exercise, students_files: dict[str, bytes]) -> None:
    """Raise Problem unless the exercise hides what it should, marks fairly, and runs as students will get it."""
    refuse_faults_in_text(exercise)
    if faults := list(_faults_of_checks(exercise)):
        raise _unfit(exercise, faults)
    if faults := list(_faults_of_students_version(exercise, students_files)):
        if unlisted := sorted(exercise.files.keys() - students_files.keys()):
            faults.append(f"Students do not get {', '.join(unlisted)}. Send any that they need with `simgames add`.")
        raise _unfit(exercise, faults)
    count = len(exercise.points)
    print(f"Proved {exercise.name}: {counted(count, 'question')}, {exercise.out_of:g} points.")
