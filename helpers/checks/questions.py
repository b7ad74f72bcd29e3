"""Run a check and print its verdict: under a question of an exercise, or under a task in a lesson."""

import builtins
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from ..coming_back import forgotten
from ..learner.answers import model_answer
from . import alone
from . import cases as all_cases
from .cases import NO_VISIBLE_CHECKS, TOOLS, CheckResult, Question, results
from .cells import watcher
from .changes import CheckedAnswer
from .diagnosis.code import has_dots
from .diagnosis.complaint import labeled
from .diagnosis.errors import error_hint

Cases = Callable[[Question], None]


class Verdict(NamedTuple):
    """What the student was last told about a question or a task."""

    result: CheckResult
    answer: CheckedAnswer
    has_passed: bool
    share_of_examples: float  # that passed, with the further examples, which carry no marks


_verdicts: dict[str, Verdict] = {}


def run_cases(cases: Cases, q: Question) -> None:
    """The cases see `np`, `war`, `bj`, `qwixx` and `checks`, but no name that a student could have changed."""
    names = {**TOOLS, "checks": sys.modules[__package__], "__name__": "check", "__builtins__": builtins}
    FunctionType(cases.__code__, names)(q)


def _unless_a_cell_is_missing(q: Question, result: CheckResult) -> CheckResult:
    """In a new kernel, a right answer fails for want of the cells above it. That is no verdict on the answer."""
    for name in [] if q.to_do or all_cases.is_grading else result.missing:
        if words := forgotten(name, watcher.running):
            return CheckResult(q.name, result.points, 0, "not checked", words, facts={"is_unknown": True})
    return result


def _judge(q: Question, cases: Cases, points: float) -> CheckResult:
    if error := watcher.error_in(q.name):
        q.has_gaps = False
        kind = type(error).__name__
        q.fatal = f"The cell that defines {q.name} stopped with an error ({kind}). Fix it, and run it again."
        if hint := error_hint(error, []):
            q.fatal += f"\n{labeled('Hint', hint)}"
    if not (q.fatal or q.to_do):
        run_cases(cases, q)
    result = results[q.name] = _unless_a_cell_is_missing(q, q.result(points))
    if not all_cases.is_grading:
        passed = sum(trial.passed for trial in q.trials) / len(q.trials) if q.trials else 1
        _verdicts[q.name] = Verdict(result, q.checked_answer(), _sign(q, result) == "✓", passed)
    return result


def _sign(q: Question, result: CheckResult) -> str:
    if q.is_pass or (result.share == 1 and all(trial.passed for trial in q.trials)):
        return "✓"
    return "…" if q.to_do or result.facts.get("is_unknown") else "✗"


def question(name: str, points: float, forbid: str = "") -> Callable[[Cases], None]:
    """Run the decorated function as the check of the notebook's `name`, and print the verdict.

    `forbid` lists, with spaces between, the package's modules or functions that the answer may not call.
    """

    def check(cases: Cases) -> None:
        q = Question(name, cases.__globals__, tuple(forbid.split()))
        result = _judge(q, cases, points)
        model = None if all_cases.is_grading else model_answer(name, getattr(watcher.running, "raw_cell", ""))
        if model and (_sign(q, result) == "✓" or result.verdict == NO_VISIBLE_CHECKS):
            print(alone.SECOND_ROUND, flush=True)
            q = Question(name, cases.__globals__, tuple(forbid.split()))
            q.shows_hidden = True
            all_of_them = alone.whole_check(name, model["whole_check"])
            with alone.answer_key_from(model["solution"], q, partial(run_cases, all_of_them)):
                result = _judge(q, all_of_them, points)
        print(f"{_sign(q, result)} {name} ({points:g} points): {result.verdict}\n{result.details}".rstrip())
        if model:
            alone.show_model(name, model, _sign(q, result), result.share)

    return check


def task(name: str, repair: bool = False, forbid: str = "", find_out: bool = False) -> Callable[[Cases], None]:
    """Like `question`, for a Your turn in a lesson. It has no points, and `...` marks what is still to write.

    With `repair`, the task starts as faulty code. Its first failure then shows no hint, which would give it away.
    With `find_out`, a failure does not show the true figures of an estimate or a plot.
    """

    def check(cases: Cases) -> None:
        q = Question(name, cases.__globals__, tuple(forbid.split()))
        q.needs_its_generator = True
        q.is_a_find_out = find_out
        q.gives_hints = not repair or name in results
        q.has_gaps = q.notebook.get(name) is ... or any(map(has_dots, q.code()[:1]))
        result = _judge(q, cases, points=0)
        sign = _sign(q, result)
        details = result.details
        if sign == "…" and q.has_gaps:
            details = details or "Replace each ... in the cell above with your own code, and run that cell again."
        if sign == "✗" and not q.gives_hints:
            details += "\nLook for the mistake yourself first. If you run this check again, it gives a hint too."
        print(f"{sign} {name}: {result.verdict}\n{details}".rstrip())

    return check


def yours(name: str, ours: Callable) -> Any:
    """The function that you wrote for the task `name`, if its check has given it a ✓. Until then, `ours`."""
    verdict = _verdicts.get(name)
    if not verdict or not verdict.has_passed:
        print(f"Using ours in place of {name}, until its check shows a ✓.")
        return ours
    if verdict.answer.has_changed:
        print(f"Using ours in place of {name}, which has changed. Run its check again.")
        return ours
    print(f"Using your own {name}.")
    return verdict.answer.notebook[name]


def _as_it_stands(result: CheckResult) -> CheckResult:
    """A result, unless its answer has changed since. It never has all the points while an example fails."""
    verdict = _verdicts.get(result.name)
    if not verdict:
        return result
    if verdict.answer.has_changed:
        return CheckResult(result.name, result.points, 0, "changed since it was checked: run its check again")
    if verdict.result is result and result.share == 1:
        return replace(result, share=verdict.share_of_examples)
    return result


def summary(questions: Mapping[str, float] | None = None) -> None:
    """List the latest verdict on each question.

    `questions` gives every question's points, in order, so that one whose check has not been run is listed too.
    `simgames release` writes it into each exercise.
    """
    listed = questions or {name: result.points for name, result in results.items()}
    earned: float | None = 0.0
    for name, points in listed.items():
        unchecked = CheckResult(name, points, 0, "not checked yet: run its check")
        result = _as_it_stands(results[name]) if name in results else unchecked
        score = None if result.facts.get("is_unknown") or result.facts.get("too_few_games") else result.share * points
        earned = None if score is None or earned is None else earned + score
        print(f"{name:24}{_figure(score)} of {points:<4g} {result.verdict}")
    total = sum(listed.values())
    print(
        f"{'Total':24}{_figure(earned)} of {total:<4g} on these checks" if listed else "There are no checks to add up."
    )
    if not all_cases.is_grading:
        ticked = {name for name, told in _verdicts.items() if told.has_passed and not told.answer.has_changed}
        alone.show_ending(set(listed), all_have_passed=ticked >= set(listed))


def _figure(score: float | None) -> str:
    return "    ?" if score is None else f"{score:5.1f}"
