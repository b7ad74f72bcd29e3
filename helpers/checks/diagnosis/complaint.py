"""Weigh the evidence on a failed check, and write what the student reads."""

import difflib
import math
import textwrap
from typing import Any, NamedTuple

from ..running import explain
from ..time_limits import TooSlow
from ..values import Prints, Raises, brief, same
from . import code as in_code
from . import differences
from .errors import error_hint
from .pasting import input_lines
from .source import Code
from .trial import Trial

LABEL_WIDTH = 10
PAGE_WIDTH = 92
ABOUT_THE_CODE = "What your code does: "
RIGHTLY_RAISED = "and the function rightly raised an error."
UNCHANGED = "Leave the arguments as they were. Work on a copy, or build a new value."


def labeled(label: str, text: str) -> str:
    """Text beside its label. Sentences are wrapped to the page; a value is left on one line."""
    lines = text.splitlines()
    if label in ("Hint", "Maybe", "Note"):
        lines = textwrap.wrap(text, PAGE_WIDTH - LABEL_WIDTH, break_on_hyphens=False)
    return label.ljust(LABEL_WIDTH) + f"\n{' ' * LABEL_WIDTH}".join(lines)


class Evidence(NamedTuple):
    """All that is known about an answer that has failed."""

    name: str
    trials: list[Trial]
    codes: list[Code]
    foreseen: str  # the hint for a known mistake, if the answer behaves as that does on every input tried


def _about_the_answer(hint: str) -> str:
    """By itself, "A tie counts as a win" could be read as a rule of the game."""
    return hint if not hint or hint.startswith(("It ", "Your ")) else ABOUT_THE_CODE + hint


def _suggestion(trial: Trial, trials: list[Trial]) -> str:
    """What `if_got` says of this value, unless the same mistake would have given another value in another case."""

    def fitting(case: Trial) -> list[str]:
        within = case.judgment.within if case.judgment else case.within
        known = [] if case.done.error else case.known_mistakes
        return [hint for value, hint in known if same(case.done.value, value, within)]

    ruled_out = {hint for other in trials for _, hint in other.known_mistakes if hint not in fitting(other)}
    return next((hint for hint in fitting(trial) if hint not in ruled_out), "")


def _cause(trial: Trial, evidence: Evidence) -> str:
    """The mistake itself, from the surest evidence that there is."""
    name, trials, codes, foreseen = evidence
    got = trial.done.value
    error = trial.done.error
    if isinstance(error, UnboundLocalError):  # the line failed before any other mistake in it could matter
        return _about_the_answer(foreseen) or error_hint(error, codes)
    if hint := in_code.code_hint(codes) or _about_the_answer(foreseen):
        return hint
    if error:
        return error_hint(error, codes)
    if isinstance(trial.expected, Raises | Prints):
        return ""
    if hint := differences.slip(got, trial.expected):
        return hint
    if differences.looks_rounded(got, trial.expected) and any(map(in_code.calls_round, codes)):
        return "This is the right value, rounded. Return it without rounding."
    if got is None:
        return in_code.why_none(codes[0], trial.done.printed) if codes and trial.shows_result_of(name) else ""
    if trial.shows_result_of(name):
        alike = [other.expected for other in trials if other.shows_result_of(name) and not other.judgment]
        return differences.wrong_kind(got, alike)
    return ""


def _remarks(trial: Trial, trials: list[Trial], codes: list[Code]) -> list[str]:
    """True things that may lead to the mistake, for when it cannot be named."""
    if trial.done.error:
        return []
    compared = [other for other in trials if not other.judgment and not other.done.error]
    wrong = [(other.done.value, other.expected) for other in compared if not other.is_right]
    remarks = [differences.pattern(trial.done.value, trial.expected, wrong)]
    if codes:
        remarks.append(in_code.unused_argument(codes[0]))
        if isinstance(trial.expected, float) and trial.expected % 1:
            remarks.append(in_code.rounds_down(codes[0]))
    return remarks


def _advice(trial: Trial, evidence: Evidence) -> list[tuple[str, str]]:
    """Hints are about this answer. The note is about the case, so it is shown only where nothing better is known."""
    name, trials, codes, _ = evidence
    advice = []
    if trial.changed:
        advice.append(("Hint", (codes and in_code.how_it_changed(codes[0])) or UNCHANGED))
    if trial.is_right:
        return advice
    error = trial.done.error
    if trial.judgment and not error:
        returns_none = trial.done.value is None and trial.judgment.got == "None" and trial.shows_result_of(name)
        cause = in_code.why_none(codes[0], trial.done.printed) if codes and returns_none else ""
        maybe = "" if cause else _suggestion(trial, trials)
        note = trial.note if trial.judgment.needs_note and not cause else ""
        return [*advice, ("Hint", trial.judgment.fault), ("Hint", cause), ("Maybe", maybe), ("Note", note)]
    cause = _cause(trial, evidence)
    if trial.changed and not in_code.code_hint(codes) and not error:
        return advice  # the wrong value may only follow from the change
    advice += [("Hint", hint) for hint in ([cause] if cause else _remarks(trial, trials, codes))]
    if not cause:
        advice.append(("Maybe", _suggestion(trial, trials)))
    # These errors often come from the very thing that makes a case special, such as an empty list.
    is_edge_error = isinstance(error, LookupError | ValueError | ZeroDivisionError) or "NoneType" in str(error)
    is_about_the_case = (is_edge_error or trial.judgment) and any(other.passed for other in trials)
    if is_about_the_case or not cause and (not error or isinstance(error, TooSlow | ValueError)):
        advice.append(("Note", trial.note))
    return advice


def _expected(trial: Trial) -> str:
    if trial.within <= 1e-6 or trial.judgment:
        return brief(trial.expected)
    useful_digits = 2 - math.floor(math.log10(trial.within))
    shown = round(trial.expected, useful_digits) if isinstance(trial.expected, float) else trial.expected
    return f"{brief(shown)}, give or take {trial.within:g}"


def complaint(evidence: Evidence, notebook: dict[str, Any], hints: bool) -> str:
    """One failed case: its input, what was expected, what came, and why."""
    name = evidence.name
    trial = next(trial for trial in evidence.trials if not trial.passed)
    lines = input_lines(name, trial, notebook)
    # Several lines start at the margin, since Python would refuse them if they were pasted with uneven indents.
    several = "\n".join(["Input     (to try it yourself, paste these lines into a new cell)", "", *lines, ""])
    # Where the task is to work out one number, to show that number would be to do the task.
    is_the_whole_answer = trial.code == name and isinstance(trial.expected, int | float)
    a_number = "a number" if isinstance(trial.done.value, str) else "a number, but not this value"
    value = Prints(trial.done.printed) if isinstance(trial.expected, Prints) else trial.done.value
    got = trial.judgment.got if trial.judgment and trial.judgment.got else brief(value)
    rows = [
        ("Expected", a_number if is_the_whole_answer else _expected(trial)),
        ("Got", explain(trial.done.error) if trial.done.error else got),
        *(("Changed", f"{given} was changed to {brief(value)}") for given, value in trial.changed.items()),
        *(_advice(trial, evidence) if hints else []),
    ]
    first = labeled("Input", lines[0]) if len(lines) == 1 else several
    return "\n".join([first, *(labeled(label, text) for label, text in rows if text)])


def counterexample(call: str, got: str, hint: str) -> str:
    """The check knows that the result is wrong, and does not know the right one."""
    expected = "another value. Work this one out by hand, from the question's rules."
    rows = [("Input", call), ("Expected", expected), ("Got", got), ("Hint", _about_the_answer(hint))]
    return "\n".join(labeled(label, text) for label, text in rows if text)


def why_still_to_do(
    name: str, notebook: dict[str, Any], codes: list[Code], other_questions: set[str], is_grading: bool
) -> str:
    """An answer may seem unwritten because of a line that was left in, or because it has the wrong name."""
    if codes and (hint := in_code.unfinished_line(codes[0])):
        return hint
    own = [
        other
        for other, value in notebook.items()
        if getattr(value, "__globals__", None) is notebook and other != name and other not in other_questions
    ]
    by_letters = {other.lower().replace("_", ""): other for other in own}
    if close := difflib.get_close_matches(name.lower().replace("_", ""), by_letters, n=1, cutoff=0.82):
        return f"There is a function called {by_letters[close[0]]}. If that is your answer, rename it to {name}."
    if is_grading and name not in notebook:
        return f"Nothing in the notebook is called {name}. Is its name spelled as in the question?"
    return "" if name in notebook else f"Nothing is called {name} yet. Run your answer's cell first."


def rejection(error: BaseException, last_call: list[str], codes: list[Code], hints: bool) -> str:
    """The answer is a test, and it failed on the correct function."""
    if isinstance(error, AssertionError):
        verdict = "Your test rejects the correct function."
        hint = (
            "The function is right, so the mistake is in the test: in what this assert expects, "
            "or in the lines that prepare for it. Compare them with the question."
        )
    else:
        verdict = "Your test itself crashed."
        hint = error_hint(error, codes)
        if not hint and RIGHTLY_RAISED in last_call:
            hint = "Your test called the function directly with arguments that it must refuse, so the error got out."
    hint = in_code.code_hint(codes) or hint
    return "\n".join([verdict, explain(error), *last_call, *([labeled("Hint", hint)] if hint and hints else [])])


def escape(clue: str, codes: list[Code], hints: bool) -> str:
    """The answer is a test, and a faulty version got through it."""
    hint = in_code.code_hint(codes) or in_code.without_assert(codes) or clue
    rows = [
        ("Expected", "your test fails when we give it a function with a bug"),
        ("Got", "it passed, and missed the bug"),
    ]
    return "\n".join(labeled(label, text) for label, text in [*rows, ("Hint", hint if hints else "")] if text)
