"""The cases of one check, and the share of the points that they earn. docs/authoring.md shows how to write one."""

import ast
import builtins
import copy
import random
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from types import CodeType
from typing import Any

import numpy as np

from .. import blackjack, qwixx, war
from .answer_key import FROM_THE_SOLUTION, key
from .changes import CheckedAnswer
from .diagnosis import behavior, flaws
from .diagnosis import complaint as wording
from .diagnosis.code import code_hint
from .diagnosis.counterexamples import counterexample, mark_of_examples
from .diagnosis.errors import error_hint
from .diagnosis.source import Code, answer_code, was_typed_in
from .diagnosis.trial import Trial
from .forbidden import ForbiddenCall, defining_name, exempt
from .judging import Evaluate, Judged, Judgment
from .running import Attempt, attempt, explain, swapped
from .scoring import Case, share_earned
from .tables import is_from_pandas
from .time_limits import TooSlow
from .values import Prints, Raises, brief, same, to_builtin

SECONDS_PER_CASE = 3
SECONDS_TO_JUDGE = 20  # at least, for a plot, or for one batch of runs of a random answer
NO_VISIBLE_CHECKS = "has no visible checks, so it is checked when it is graded"
TOOLS = {"np": np, "war": war, "bj": blackjack, "qwixx": qwixx}


@dataclass
class CheckResult:
    name: str
    points: float
    share: float  # of the points, from 0 to 1
    verdict: str
    details: str = ""  # about a visible case
    facts: dict[str, Any] = field(default_factory=dict)  # for the instructor's tools
    # What grading needs in order to explain a mark, and to doubt it:
    reason: str = ""  # how the cases led to the share
    is_awarded: bool = False  # the check set the share itself, and wrote the details
    passes_visible: bool = False  # the student's own check would show a tick
    errors: list[str] = field(default_factory=list)  # the kind of each error that the answer raised
    missing: list[str] = field(default_factory=list)  # the names that were needed, and not yet defined or written


results: dict[str, CheckResult] = {}
on_progress: Callable[[], None] | None = None  # the grader listens here, to tell a long test from a stuck one
is_grading = False
seed_offset = 0  # the grader changes this, to see whether a solution passes with other random numbers


class Question:
    """Collects the cases of one question, each of which is run as it is stated."""

    def __init__(self, name: str, notebook: dict[str, Any], forbid: tuple[str, ...]) -> None:
        self.name = name
        self.notebook = notebook
        self.forbid = tuple(map(defining_name, forbid))
        self.cases: list[Case] = []  # those that carry marks
        self.trials: list[Trial] = []  # what the student may be shown
        self.examples: list[Trial] = []  # the visible cases that carry marks
        self.has_gaps = False  # it is plainly unfinished, so nothing need be run
        self.fatal = ""  # a reason for no marks at all
        self.awarded: tuple[float, str, str] | None = None
        self.is_pass = False  # it earns a tick, though perhaps not all the points
        self.gives_hints = True
        self.needs_its_generator = False  # for a tick, the same `rng` must give the same result
        self.is_a_find_out = False
        self.shows_hidden = key.is_solution  # to an instructor, or in the edition for learning alone
        self.facts: dict[str, Any] = {}
        self._is_unwritten: dict[str, bool] = {}  # for each part that has been tried
        self._errors: list[BaseException] = []
        self._stand_ins: dict[str, Any] = {}
        self._timeouts = 0
        self._every_case_counts = False
        self._escaped: list[str] = []  # a clue to each visible faulty version that a test let through
        self._further: list[Callable[[], None]] = []  # the cases that carry no marks, not yet run
        self._known_mistakes: list[tuple[Any, str]] = []  # those of the latest case

    def use(self, **stand_ins: Callable) -> None:
        """Put correct versions in place of earlier answers, so that one mistake is not charged twice."""
        self._stand_ins.update({name: exempt(function) for name, function in stand_ins.items()})

    @property
    def to_do(self) -> bool:
        """Has no part of the answer been written yet?"""
        return self.has_gaps or (bool(self._is_unwritten) and all(self._is_unwritten.values()))

    def run(
        self,
        code: str,
        given: dict[str, Any],
        seconds: float = SECONDS_PER_CASE,
        seed: int = 0,
        action: Callable[[Evaluate], Any] = lambda evaluate: evaluate(),
    ) -> Attempt:
        """Run some lines among the notebook's names. The last is an expression, which gives the value.

        Give an `action` to run them more than once, or to watch them as they run.
        """
        part = self._part_tried_by(code)
        if self.has_gaps or self._is_unwritten.get(part) or self.fatal or self._timeouts >= 2:
            return Attempt(None, TooSlow(), "")
        if part == self.name and part not in self.notebook:
            self._is_unwritten[part] = True
            return Attempt(None, NameError(f"name {part!r} is not defined", name=part), "")
        if on_progress:
            on_progress()
        done = self._attempt(code, given, seconds, seed + seed_offset, action)
        self._errors += [done.error] if done.error else []
        self._timeouts += isinstance(done.error, TooSlow)
        is_missing = isinstance(done.error, NameError) and done.error.name == part
        has_passed = any(case.passed for case in self.cases if case.part in (part, ""))
        self._is_unwritten[part] = (is_missing or isinstance(done.error, NotImplementedError)) and not has_passed
        if isinstance(done.error, ForbiddenCall):
            self.fatal = explain(done.error)
        return done

    def run_aside(self, code: str, action: Callable[[Evaluate], Any], /, **given: Any) -> Any:
        """The action's value, or None if it fails. Nothing that happens here counts toward the marks."""
        return self._attempt(code, given, SECONDS_PER_CASE, 0, action).value

    def _attempt(
        self, code: str, given: dict[str, Any], seconds: float, seed: int, action: Callable[[Evaluate], Any]
    ) -> Attempt:
        with swapped(self.notebook, self._stand_ins):
            names = {**self.notebook, **vars(builtins), **TOOLS, **given}

            def evaluate(**more: Any) -> Any:
                return _run_generator(_evaluate(code, names | more))

            return attempt(lambda: action(evaluate), seconds, self.forbid, seed)

    def _fault_beyond_the_examples(self) -> str:
        """What to say if an answer that has passed every example has a flaw, or fails on a made-up input."""
        mark = mark_of_examples(self.examples)  # what we know of the right answer is void if the question has changed
        of_this_question = [known for known in behavior.foreseen().get(self.name, []) if known.get("examples") == mark]
        if hint := next(filter(None, flaws.flaws_of(self, of_this_question)), ""):
            self.trials.append(Trial(self.name, {}, None, 0, "", Attempt(None, None, ""), False, {}))
            return wording.labeled("Hint", hint)
        for known in (known for known in of_this_question if "right" in known):
            search = partial(counterexample, name=self.name, answer=self.notebook[self.name], right=known["right"])
            if found := self.run_aside(known["probe"], search):
                self.trials.append(Trial(found.call, {}, None, 0, "", Attempt(None, None, ""), False, {}))
                return wording.counterexample(found.call, found.got, self._foreseen_mistake(self.name))
        return ""

    def _foreseen_mistake(self, part: str) -> str:
        """The hint for a mistake that does just what this answer does, on every example and every probe."""
        for known in [] if self._timeouts or not self.gives_hints else behavior.foreseen().get(part, []):
            outcomes = self.run_aside(known["probe"], behavior.outcomes_of_probes)
            digest = attempt(partial(behavior.digest_of, self.examples, outcomes), SECONDS_PER_CASE)
            if hint := known["hints"].get(digest.value):
                return hint
        return ""

    def _judged(self, code: str, expected: Judged, within: float, seconds: float, inputs: dict[str, Any]) -> Judgment:
        def run(action: Callable[[Evaluate], Any], batch: int) -> Attempt:
            seed = zlib.crc32(f"{code} {expected} {batch} {seed_offset}".encode())  # no two cases share their luck
            return self.run(code, inputs, seconds, seed, action)

        return expected.judge(run, within, seconds)

    def _try(self, code: str, expected: Any, note: str, within: float, seconds: float, given: dict[str, Any]) -> Trial:
        inputs = copy.deepcopy(given)
        judgment = None
        if isinstance(expected, Judged):
            expected = expected.kept_secret() if self.is_a_find_out else expected
            judgment = self._judged(code, expected, within, max(seconds, SECONDS_TO_JUDGE), inputs)
            done = judgment.done
            is_right = judgment.is_right
        else:
            done = self.run(code, inputs, seconds)
            if expected is FROM_THE_SOLUTION:
                expected = key.keep(done) if key.known is None else key.next_value()
            is_right = _is_as_expected(done, expected, within, seconds)
        changed = {
            name: inputs[name]
            for name, value in given.items()
            if (isinstance(value, list | dict | np.ndarray) or is_from_pandas(value)) and not same(inputs[name], value)
        }
        return Trial(code, given, expected, within, note, done, is_right, changed, judgment)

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
        """A case: `code` should give `expected`. Other keywords name its inputs, which it must leave unchanged.

        `expected` is a value, or one of `checks.Raises`, `Prints`, `Estimate`, `Plot` and `Histogram`.
        `hint` says what the case is about. It is shown as a note, where the mistake itself cannot be named.
        """
        trial = self._try(code, expected, hint, within, seconds, given)
        constant = None if trial.judgment else brief(trial.expected)
        self.cases.append(Case(trial.passed, hidden, constant, self._part_tried_by(code)))
        self._known_mistakes = trial.known_mistakes
        if not hidden:
            self.examples.append(trial)
        if not hidden or self.shows_hidden:
            self.trials.append(trial)

    def _part_tried_by(self, code: str) -> str:
        names = [name for name in re.findall(r"\w+", code) if name not in TOOLS and name not in vars(builtins)]
        return self.name if self.name in names or not names else names[0]

    def hidden(self, code: str, expected: Any = FROM_THE_SOLUTION, **options: Any) -> None:
        """A case for grading. The student learns only how many of these passed.

        Leave out `expected`, and the case expects whatever the model solution gives.
        """
        self.expect(code, expected, hidden=True, **options)

    def also(self, code: str, expected: Any, hint: str = "", *, within: float = 1e-9, **given: Any) -> None:
        """A case that gives feedback and carries no marks, so that adding it to a released question changes no grade.

        It runs after the other cases, and grading leaves it out.
        """
        known_mistakes: list[tuple[Any, str]] = []
        self._known_mistakes = known_mistakes
        place = len(self.trials) + len(self._further)  # the student is shown the first failure, in the stated order

        def run_later() -> None:
            trial = self._try(code, expected, hint, within, SECONDS_PER_CASE, given)
            trial.known_mistakes = known_mistakes
            self.trials.insert(place, trial)

        self._further.append(run_later)

    def if_got(self, wrong_value: Any, hint: str) -> None:
        """If the case just stated is the first to fail, and gives this value, suggest a mistake that leads to it.

        One value proves nothing, so this is shown as "Maybe", beside the case's note, and only if nothing surer is
        known. Word it as "This is what you get if ...".
        """
        self._known_mistakes.append((wrong_value, hint))

    def catches(self, correct: Callable, faulty: Callable, hint: str = "", hidden: bool = False) -> None:
        """A case in which the answer is a test: it must accept `correct`, and raise an error on `faulty`."""
        self._every_case_counts = True
        last_call: list[str] = []
        faulty_calls: list[tuple] = []

        def watched(*arguments: Any, **keywords: Any) -> Any:
            shown = ", ".join(map(brief, [*arguments, *keywords.values()]))
            last_call[:] = [f"Your test last called the function with ({shown}),"]
            try:
                value = correct(*arguments, **keywords)
            except ValueError:
                last_call.append(wording.RIGHTLY_RAISED)
                raise
            last_call.append(f"and the function rightly gave {brief(value)}.")
            return value

        def watched_faulty(*arguments: Any, **keywords: Any) -> Any:
            faulty_calls.append(arguments)
            return faulty(*arguments, **keywords)

        # The order changes from case to case, so a test cannot pass by counting how often it has been run.
        order = random.Random(f"{self.name} {len(self.cases)}")
        versions = [watched_faulty] + [watched] * order.choice([1, 1, 2])
        order.shuffle(versions)
        caught = wrongly = None
        for version in versions:
            error = self.run(f"{self.name}(f)", {"f": exempt(version)}).error
            if version is watched_faulty:
                caught = error if faulty_calls else None
            elif wrongly := error:
                break
        if wrongly and not (self.to_do or self.fatal):
            self.fatal = wording.rejection(wrongly, last_call, self.code(), self.gives_hints)
        self.cases.append(Case(caught is not None, hidden, ""))
        if caught is None and (not hidden or self.shows_hidden):
            self._escaped.append(hint if last_call else "Your test never calls the function that it is given.")

    def must_use(self, name: str, reason: str) -> None:
        """Refuse an answer that does not call this function, in a task that asks for one particular method."""
        statements = [statement for code in self.code() for statement in code.tree.body]
        call = rf"(?<![\w.]){name}\(" if name in self.notebook else rf"{name}\("  # so `plt.show` is not our `show`
        if statements and not any(re.search(call, ast.unparse(statement)) for statement in statements):
            self.fatal = self.fatal or reason

    def must_work_out(self, reason: str) -> None:
        """Refuse a value that has only been typed in, in a task that asks for the code that makes it."""
        if not self.to_do and was_typed_in(self.name, self.notebook) and all(case.passed for case in self.cases):
            self.fatal = self.fatal or reason

    def award(self, share: float, verdict: str, details: str = "") -> None:
        """Set the share of the points directly, for a question that is not a list of cases."""
        self.awarded = share, verdict, details

    def code(self, part: str = "") -> list[Code]:
        """The functions of the answer, or of one of its parts, as far as they can be read."""
        name = part or self.name
        return attempt(lambda: answer_code(name, self.notebook, set(self._stand_ins)), SECONDS_PER_CASE).value or []

    def checked_answer(self) -> CheckedAnswer:
        """A record of the answer as it is now, which can tell later whether it has changed."""
        return CheckedAnswer({self.name, *self._is_unwritten}, self.notebook, set(self._stand_ins))

    def explain(self, error: BaseException) -> str:
        """An error that the answer raised, with a hint if there is one."""
        codes = self.code()
        hint = code_hint(codes) or error_hint(error, codes)
        return explain(error) + (f"\n{wording.labeled('Hint', hint)}" if hint else "")

    def _complaint(self) -> str:
        if self._escaped:
            return wording.escape(self._escaped[0], self.code(), self.gives_hints)
        if all(trial.passed for trial in self.trials):
            return ""
        part = self._part_tried_by(next(trial.code for trial in self.trials if not trial.passed))
        codes = self.code(part) or self.code()
        evidence = wording.Evidence(part, self.trials, codes, self._foreseen_mistake(part))
        # A student's value can do anything when it is compared or printed, and that must not cost a mark.
        said = attempt(lambda: wording.complaint(evidence, self.notebook, self.gives_hints), SECONDS_PER_CASE)
        return said.value or "The result could not be compared with the expected value."

    def result(self, points: float) -> CheckResult:
        """The verdict on all the cases so far, for a question that is worth these points."""
        result = self._verdict(points)
        visible = [case.passed for case in self.cases if not case.hidden]
        if self.to_do or self.fatal:
            result.passes_visible = False
        elif self.awarded:
            result.passes_visible = self.is_pass or result.share == 1
        else:
            result.passes_visible = all(visible)
        result.errors = sorted({type(error).__name__ for error in self._errors})
        missing = {error.name for error in self._errors if isinstance(error, NameError) and error.name}
        result.missing = sorted(missing | ({self.name} if self.to_do else set()))
        return result

    def _verdict(self, points: float) -> CheckResult:
        if self.to_do:
            part = next(iter(self._is_unwritten), self.name)
            reason = wording.why_still_to_do(part, self.notebook, self.code(part), set(results), is_grading)
            return CheckResult(self.name, points, 0, "still to do", reason)
        if self.fatal:
            return CheckResult(self.name, points, 0, "not yet right", self.fatal)
        if self.awarded:
            return CheckResult(self.name, points, *self.awarded, self.facts, is_awarded=True)
        if self.name not in self.notebook and not self.cases:
            return CheckResult(self.name, points, 0, "still to do")
        if not self.cases:
            return CheckResult(self.name, points, 0, NO_VISIBLE_CHECKS, facts={"is_unknown": True})
        values = [name for name in self._is_unwritten if name in self.notebook and not callable(self.notebook[name])]
        share, reason = share_earned(self.cases, values, self._every_case_counts)
        tallies = []
        for label, hidden in ("checks", False), ("hidden checks", True):
            if group := [case.passed for case in self.cases if case.hidden == hidden]:
                tallies.append(f"{sum(group)} of {len(group)} {label}")
        verdict = f"passed {' and '.join(tallies)}"
        all_passed = all(trial.passed for trial in self.trials)
        for run_later in [] if is_grading else self._further:
            if not self._timeouts:
                run_later()
        seems_right = not is_grading and share == 1 and all(trial.passed for trial in self.trials)
        details = self._fault_beyond_the_examples() if seems_right else self._complaint()
        if all_passed and not all(trial.passed for trial in self.trials):
            verdict += ", but then failed a further example"
        facts = {"foreseen": self._foreseen_mistake(self.name)} if is_grading and all_passed and share < 1 else {}
        return CheckResult(self.name, points, share, verdict, details, facts, reason=reason)


def _is_as_expected(done: Attempt, expected: Any, within: float, seconds: float) -> bool:
    if isinstance(expected, Raises):
        return isinstance(done.error, expected.kind)
    if isinstance(expected, Prints):
        return not done.error and expected.fits(done.printed)
    return not done.error and bool(attempt(lambda: same(done.value, expected, within), seconds).value)


@lru_cache(maxsize=100)  # a random case is run many times
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    """A case's steps, and the expression on its last line."""
    *steps, last = ast.parse(code.strip()).body
    return compile(ast.Module(steps, []), "<case>", "exec"), compile(ast.unparse(last), "<case>", "eval")


def _evaluate(code: str, names: dict[str, Any]) -> Any:
    steps, last = _compiled(code)
    exec(steps, names)
    return eval(last, names)


def _run_generator(value: Any) -> Any:
    """A generator has not run yet, so run it while the time limit is on."""
    return to_builtin(value) if hasattr(value, "__next__") else value
