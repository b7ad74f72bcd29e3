"""The check under each question of an exercise. docs/architecture.md shows how to write one."""

import builtins
import copy
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from textwrap import indent
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from .. import blackjack, qwixx, war
from .running import Attempt, Borrowed, TooSlow, attempt, explain, lent, swapped
from .values import Raises, brief, kind, plain, same

SECONDS_PER_CASE = 3
# A case's own hint is about a wrong value. After an error, these are more likely to help.
ERROR_HINTS = {
    UnboundLocalError: "Assigning to a name makes it local to that function. Change the list in place, or rename.",
    NameError: "Check the spelling, and that you have run the cell which defines or imports that name.",
    IndexError: "Something is shorter than you expect. Can it be empty here?",
    KeyError: "The dictionary does not have that key yet.",
    RecursionError: "The recursion never reaches a case that returns without calling itself.",
    TypeError: "A value is of the wrong kind. None often means a missing return, and a list cannot be a key.",
}


class Case(NamedTuple):
    passed: bool
    hidden: bool
    expected: str
    complaint: str


@dataclass
class Result:
    name: str
    points: float
    share: float  # of the points, from 0 to 1
    verdict: str
    details: str = ""  # never anything about a hidden case's input
    facts: dict[str, Any] = field(default_factory=dict)  # for the instructor's tools


results: dict[str, Result] = {}
on_progress: Callable[[], None] | None = None  # the grader listens here, to tell a long test from a stuck one


class Question:
    """Collects the cases of one question, each of which is run as it is stated."""

    def __init__(self, name: str, notebook: dict[str, Any], forbid: tuple[str, ...]) -> None:
        self.name, self.notebook, self.forbid = name, notebook, forbid
        self.cases: list[Case] = []
        self.to_do = False
        self.fatal = ""  # a reason for no marks at all
        self.awarded: tuple[float, str, str] | None = None
        self.is_pass = False  # it earns a tick, though perhaps not all the points
        self.facts: dict[str, Any] = {}
        self._stand_ins: dict[str, Any] = {}
        self._timeouts = 0
        self._every_case_counts = False

    def use(self, **stand_ins: Callable) -> None:
        """Put correct versions in place of earlier answers, so that one mistake is not charged twice."""
        self._stand_ins.update({name: lent(function) for name, function in stand_ins.items()})

    def run(self, code: str, given: dict[str, Any], seconds: float = SECONDS_PER_CASE, seed: int = 0) -> Attempt:
        """Evaluate an expression among the notebook's names."""
        if self.to_do or self.fatal or self._timeouts >= 2:
            return Attempt(None, TooSlow(), "")
        if self.name not in self.notebook:
            self.to_do = True
            return Attempt(None, NameError(self.name), "")
        if on_progress:
            on_progress()
        with swapped(self.notebook, self._stand_ins):
            names = {**self.notebook, **vars(builtins), **TOOLS, **given}
            done = attempt(lambda: _settled(eval(code, names)), seconds, self.forbid, seed)
        self._timeouts += isinstance(done.error, TooSlow)
        self.to_do = isinstance(done.error, NotImplementedError) and not any(case.passed for case in self.cases)
        if isinstance(done.error, Borrowed):
            self.fatal = explain(done.error)
        return done

    def expect(
        self,
        code: str,
        expected: Any,
        hint: str = "",
        *,
        within: float = 1e-9,
        seconds: float = SECONDS_PER_CASE,
        hidden: bool = False,
        **given: Any,
    ) -> None:
        """A case: `code` should give `expected`. Other keywords name its inputs, which it must leave unchanged."""
        inputs = copy.deepcopy(given)
        done = self.run(code, inputs, seconds)
        if isinstance(expected, Raises):
            passed = isinstance(done.error, expected.kind)
        else:
            passed = not done.error and bool(attempt(lambda: same(done.value, expected, within), seconds).value)
        got = explain(done.error) if done.error else brief(done.value)
        changed = [
            name
            for name, value in given.items()
            if isinstance(value, list | dict | np.ndarray) and not same(inputs[name], value)
        ]
        if passed and changed:
            passed, got = False, f"the right value, but {changed[0]} was changed to {brief(inputs[changed[0]])}"
            hint = "Leave the arguments as they were. Work on a copy, or build a new value."
        elif not passed and not isinstance(expected, Raises):
            hint = _best_hint(done, expected, hint)
        tolerance = f", give or take {within:g}" if within > 1e-6 else ""
        shown = {name: value for name, value in given.items() if not callable(value)}
        lines = [("Input", code), *(("  with", f"{name} = {brief(value)}") for name, value in shown.items())]
        lines += [("Expected", brief(expected) + tolerance), ("Got", got), ("Hint", hint)]
        complaint = "\n".join(f"{label:10}{indent(text, ' ' * 10).lstrip()}" for label, text in lines if text)
        self.cases.append(Case(passed, hidden, brief(expected), complaint))

    def hidden(self, code: str, expected: Any, **options: Any) -> None:
        """A case for grading. The student learns only how many of these passed."""
        self.expect(code, expected, hidden=True, **options)

    def catches(self, correct: Callable, faulty: Callable, hint: str = "", hidden: bool = False) -> None:
        """A case in which the answer is a test: it must accept `correct`, and raise an error on `faulty`."""
        self._every_case_counts = True
        last_call: list[Any] = []

        def watched(*arguments: Any, **keywords: Any) -> Any:
            last_call[:] = [[*arguments, *keywords.values()]]
            last_call.append(correct(*arguments, **keywords))
            return last_call[-1]

        caught = self.run(f"{self.name}(f)", {"f": lent(faulty)}).error
        wrongly = self.run(f"{self.name}(f)", {"f": lent(watched)}).error
        if wrongly and not (self.to_do or self.fatal):
            asserted = isinstance(wrongly, AssertionError)
            verdict = "Your test rejects the correct function." if asserted else "Your test itself crashed."
            told = [
                f"{label} {brief(v)}"
                for label, v in zip(["Its last call had the arguments", "and rightly gave"], last_call)
            ]
            self.fatal = "\n".join([verdict, explain(wrongly), *told])
        elif not last_call:
            hint = "Your test never calls the function that it is given."
        elif not any(case.passed for case in self.cases):
            hint += " A test catches a fault only through an assert."
        complaint = f"Expected  a failing assert\nGot       none: a faulty version passed your tests\nHint      {hint}"
        self.cases.append(Case(caught is not None, hidden, "", complaint))

    def award(self, share: float, verdict: str, details: str = "") -> None:
        """Set the share of the points directly, for a question that is not a list of cases."""
        self.awarded = share, verdict, details

    def _share(self) -> float:
        """The share of cases passed, but no more than that of the hidden ones beyond what a constant would pass.

        So an answer that recites the visible cases earns nothing.
        """
        overall = sum(case.passed for case in self.cases) / len(self.cases)
        hidden = [case for case in self.cases if case.hidden]
        if not hidden or self._every_case_counts:
            return overall
        free = max(Counter(case.expected for case in hidden).values()) % len(hidden)
        return min(overall, max(0, sum(case.passed for case in hidden) - free) / (len(hidden) - free))

    def result(self, points: float) -> Result:
        if self.to_do:
            missing = (
                ""
                if self.name in self.notebook
                else f"Nothing is called {self.name} yet. Run your answer's cell first."
            )
            return Result(self.name, points, 0, "still to do", missing)
        if self.fatal:
            return Result(self.name, points, 0, "not yet right", self.fatal)
        if self.awarded:
            return Result(self.name, points, *self.awarded, self.facts)
        tallies = []
        for label, hidden in ("checks", False), ("hidden checks", True):
            if group := [case.passed for case in self.cases if case.hidden == hidden]:
                tallies.append(f"{sum(group)} of {len(group)} {label}")
        failed = [case.complaint for case in self.cases if not case.passed and not case.hidden]
        return Result(self.name, points, self._share(), f"passed {' and '.join(tallies)}", "".join(failed[:1]))


TOOLS = {"np": np, "war": war, "bj": blackjack, "qwixx": qwixx}


def _best_hint(done: Attempt, expected: Any, hint: str) -> str:
    if done.error and not isinstance(done.error, TooSlow):
        return ERROR_HINTS.get(type(done.error), "Run this input in a new cell to see the whole error.")
    if done.error or expected is None or kind(done.value) == kind(expected):
        return hint
    if done.value is None:
        return "It printed something, but print is not return." if done.printed else "Is a return missing?"
    return f"Return {kind(expected)}."


def _settled(value: Any) -> Any:
    """A generator has not run yet, so run it while the time limit is on."""
    return plain(value) if hasattr(value, "__next__") else value


def question(name: str, points: float, forbid: str = "") -> Callable[[Callable[[Question], None]], None]:
    """Run the decorated function as the check of the notebook's `name`, and print the verdict.

    `forbid` lists, with spaces between, the package's modules or functions that the answer may not call.
    The function sees `np`, `war`, `bj`, `qwixx` and `checks`, but no name that a student could have changed.
    """

    def check(cases: Callable[[Question], None]) -> None:
        q = Question(name, cases.__globals__, tuple(forbid.split()))
        FunctionType(
            cases.__code__, {**TOOLS, "checks": sys.modules[__package__], "__name__": "check", "__builtins__": builtins}
        )(q)
        results[name] = result = q.result(points)
        mark = "✓" if result.share == 1 or q.is_pass else "…" if q.to_do else "✗"
        print(f"{mark} {name} ({points:g} points): {result.verdict}\n{indent(result.details, '  ')}".rstrip())

    return check


def summary() -> None:
    """List the latest verdict on each question."""
    for result in results.values():
        print(f"{result.name:24}{result.share * result.points:5.1f} of {result.points:<4g} {result.verdict}")
    earned, possible = (sum(r.share * r.points for r in results.values()), sum(r.points for r in results.values()))
    print(f"{'Total':24}{earned:5.1f} of {possible:<4g} on these checks")
