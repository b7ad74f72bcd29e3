"""In a kernel: find the functions that pass a check, whatever they are called. The gate asks this of what goes out.

Nobody has asked for these functions to be run, and they get arguments that were not meant for them. So the kernel is
first made unable to write a file, start a program or use the network.
"""

import copy
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType, SimpleNamespace
from typing import Any

from helpers import checks
from helpers.checks import cases
from helpers.checks.answer_key import FROM_THE_SOLUTION, key
from helpers.checks.cases import SECONDS_PER_CASE
from helpers.checks.diagnosis.trial import Trial
from helpers.checks.questions import Cases, run_cases
from helpers.checks.running import Attempt, attempt, swapped
from helpers.checks.time_limits import TooSlow

SECONDS_TO_IMPORT = 10
SECONDS_TO_DEFINE = 0.1  # an assignment that takes longer is a demonstration
SECONDS_AT_FIRST = 0.5  # for a check's first case, which nearly every function fails
SECONDS_FOR_ASSERTIONS = 5
SECONDS_FOR_A_CHECK = 60
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
ACTS_OUTSIDE = ("os.", "shutil.", "subprocess.", "socket.", "sqlite3.", "webbrowser.", "_winapi.", "winreg.")
ONLY_READS = ("os.listdir", "os.scandir", "os.walk", "os.putenv", "os.unsetenv", "os.add_dll_directory")

Names = dict[str, Any]


def _refuse_side_effects(event: str, arguments: tuple) -> None:
    """An audit hook. Python calls it before it opens a file, and before much else."""
    is_writing = event == "open" and arguments[2] & WRITING
    if is_writing or (event.startswith(ACTS_OUTSIDE) and event not in ONLY_READS):
        raise PermissionError(f"{event} is not allowed in a tryout")


class _StopsAtAFailure(checks.Question):
    def __init__(self, name: str, names: Names, forbid: str, model: Names) -> None:
        super().__init__(name, names, tuple(forbid.split()))
        self.model = model

    def run(self, code: str, given: Names, seconds: float = SECONDS_PER_CASE, *more: Any, **options: Any) -> Attempt:
        is_hurried = not self.cases and seconds == SECONDS_PER_CASE  # a case that is known to be slow keeps its time
        done = super().run(code, given, SECONDS_AT_FIRST if is_hurried else seconds, *more, **options)
        if isinstance(done.error, TooSlow):
            raise AssertionError(code)
        return done

    def _try(self, code: str, expected: Any, note: str, within: float, seconds: float, given: Names) -> Trial:
        if expected is FROM_THE_SOLUTION:
            with swapped(self.notebook, self.model):
                expected = key.keep(self.run(code, copy.deepcopy(given), seconds))
        trial = super()._try(code, expected, note, within, seconds, given)
        if not trial.passed:
            raise AssertionError(code)
        return trial

    def has_passed(self) -> bool:
        if self.awarded:
            return self.awarded[0] == 1
        return bool(self.cases) and not self.fatal and all(case.passed for case in self.cases)


def _passes(function: Callable, asked: str, check: str, names: Names) -> bool:
    """Does the check pass, with this function in place of the one that it asks for?"""
    model = {asked: names.get(asked)}

    def question(name: str, *others: Any, forbid: str = "", **options: Any) -> Callable[[Cases], None]:
        def run(stated: Cases) -> None:
            q = _StopsAtAFailure(name, names, forbid, model)
            run_cases(stated, q)
            if not q.has_passed():
                raise AssertionError(name)

        return run

    strict_checks = SimpleNamespace(**vars(checks) | {"question": question, "task": question})
    with swapped(names, {asked: function, "checks": strict_checks}):
        seconds = SECONDS_FOR_A_CHECK if "@checks." in check else SECONDS_FOR_ASSERTIONS
        return not attempt(partial(exec, check, names), seconds).error


def _names_from(statements: list[str]) -> Names:
    """A statement that fails is left out."""
    names: Names = {"__name__": "__main__"}
    for statement in statements:
        _report_progress()
        seconds = SECONDS_TO_IMPORT if statement.startswith(("import ", "from ")) else SECONDS_TO_DEFINE
        attempt(partial(exec, statement, names), seconds)
    return names


def _report_progress() -> None:
    if cases.on_progress:
        cases.on_progress()


def _takes_the_same_arguments(function: FunctionType, model: Any) -> bool:
    if not isinstance(model, FunctionType):
        return False
    try:
        inspect.signature(function).bind(*range(model.__code__.co_argcount))
    except TypeError:
        return function.__code__.co_argcount == model.__code__.co_argcount - len(model.__defaults__ or ())
    return True


def _functions_of(definitions: list[list[str]], names: Names) -> Iterator[tuple[int, str, FunctionType]]:
    for number, (name, code) in enumerate(definitions):
        if not attempt(partial(exec, code, names), SECONDS_TO_DEFINE).error:
            yield number, name, names[name]


def first_to_pass(definitions: list[list[str]], around: list[str], notebooks: list[list]) -> list[int]:
    """The numbers of a function, a notebook and that notebook's check, where the function passes. Or nothing.

    Each definition is a name and its code, which may need the statements `around` it. Each notebook is its statements,
    and its checks: the name that each asks for, and its code.
    """
    sys.addaudithook(_refuse_side_effects)
    own_names = _names_from(around)
    functions = list(_functions_of(definitions, own_names))
    for notebook_number, (statements, its_checks) in enumerate(notebooks):
        names = _names_from(statements)
        lent = {name: value for name, value in names.items() if name not in own_names}  # an answer may use another
        for check_number, (asked, check) in enumerate(its_checks):
            for number, name, function in functions:
                if not _takes_the_same_arguments(function, names.get(asked)):
                    continue
                _report_progress()
                helpers = {other: value for other, value in lent.items() if other != asked}
                with swapped(own_names, helpers | {name: function}):
                    has_passed = _passes(function, asked, check, names)
                if has_passed and not _passes(lambda *arguments, **options: None, asked, check, names):
                    return [number, notebook_number, check_number]
    return []
