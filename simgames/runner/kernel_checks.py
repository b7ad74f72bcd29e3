"""What the grader keeps in a submission's kernel, to run the tests and hear their results first hand.

Marks come from here and never from a cell's output, so printing a pass or silencing a failure changes nothing.
This stops mistakes and casual tampering. It is no sandbox.
"""

import builtins
import math
import sys
from collections.abc import Callable
from dataclasses import asdict
from types import FunctionType
from typing import Any

from helpers import checks
from helpers.checks import cases, cells, strategy
from helpers.checks.answer_key import key
from helpers.checks.randomness import make_repeatable

_BUILTINS = ("abs", "all", "any", "eval", "exec", "isinstance", "len", "max", "min", "sum", "type")
_ABSENT = object()
_originals: list[tuple[Any, str, Any]] = []


def _leave(*arguments: object) -> None:
    raise RuntimeError("exit() does nothing while a notebook is graded")


def begin(notebook: dict[str, Any], on_progress: Callable[[], None], deadline: float | None, seed: int) -> None:
    """Call before any of the student's code runs. `on_progress` is called as each case of a test starts."""
    cells.watcher.start()
    cases.on_progress = on_progress
    strategy.deadline = deadline
    cases.is_grading = True
    notebook["exit"] = notebook["quit"] = _leave
    cases.seed_offset = seed
    make_repeatable(seed)
    _originals.extend((builtins, name, vars(builtins)[name]) for name in _BUILTINS)
    owners: list[Any] = [
        math,
        *(module for name, module in sys.modules.items() if name.startswith(("helpers.", "simgames."))),
    ]
    for owner in owners:
        for name, value in vars(owner).items():
            if not name.startswith("__") or isinstance(value, FunctionType):
                _originals.append((owner, name, value))
            if isinstance(value, FunctionType):
                _originals.append((value, "__code__", value.__code__))
            elif isinstance(value, type) and value.__module__ == owner.__name__:
                owners.append(value)


def restore() -> bool:
    """Undo any change to the package. Returns whether there was one."""
    changed = [
        (owner, name, value)
        for owner, name, value in _originals
        if (owner.__code__ if name == "__code__" else vars(owner).get(name, _ABSENT)) is not value
    ]
    for owner, name, value in changed:
        setattr(owner, name, value)
    return bool(changed)


def kind_of(error: BaseException) -> str:
    """The name of a class that the student's code made could be made to spell out a hidden case."""
    return next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ != "__main__")


def run_test(notebook: dict[str, Any], source: str, answer_key: list[str] | None, is_solution: bool) -> dict[str, Any]:
    """Run a test cell's source among the notebook's names, and report how it went."""
    key.start(answer_key, is_solution)
    tampered = restore() or notebook.get("checks", checks) is not checks
    notebook["checks"] = checks
    error = ""
    missing: list[str] = []
    cases.results.clear()
    try:
        exec(compile(source, "<test>", "exec"), notebook)
    except BaseException as raised:
        error = kind_of(raised)
        if is_solution:  # the message could give a hidden test away, so a student is not told it
            error += f": {raised}"
        missing = [raised.name] if isinstance(raised, NameError) and raised.name else []
    if restore():
        tampered = True
        error = "a change to the checks"
    results = [asdict(result) for result in cases.results.values()]
    missing += [name for result in cases.results.values() for name in result.missing]
    return {"error": error, "results": results, "tampered": tampered, "missing": missing, "answer_key": key.found}
