"""What a check adds in the edition for learning alone: a second round of cases, model answers, and samples."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from ..learner.answers import exercises_with
from ..learner.notebooks import saved_check_shows
from .answer_key import key
from .cases import Question
from .running import attempt

FAILURES_BEFORE_HELP = 3
SECONDS_FOR_THE_MODEL = 60
SECOND_ROUND = "It passed the examples, so it was also tried on the hidden cases that a class is graded on."
OFFER = "Stuck? Try the hints below first. Or click here for our answer, and why it works"

_failures: Counter[str] = Counter()


def whole_check(name: str, source: str) -> Callable[[Question], None]:
    """The function under `@checks.question(name, ...)`, with its hidden cases."""
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef) and node.decorator_list]
    function = next(node for node in functions if repr(name) in ast.unparse(node.decorator_list[0]))
    function.decorator_list = []
    names: dict[str, Any] = {}
    exec(compile(ast.Module([function], []), "<check>", "exec"), names)
    return names[function.name]


@contextmanager
def answer_key_from(solution: str, q: Question, run_cases: Callable[[Question], None]) -> Iterator[None]:
    """A bare hidden case expects whatever the model solution gives, so that goes through the cases first."""
    try:
        if solution:
            names = dict(q.notebook)
            attempt(lambda: exec(solution, names), SECONDS_FOR_THE_MODEL)
            key.start(None, is_solution=False)
            run_cases(Question(q.name, names, ()))
            key.start(key.found, is_solution=False)
        yield
    finally:
        key.start(None, is_solution=False)


def _show_fold(title: str, text: str, is_open: bool) -> None:
    from IPython.display import display  # slow to import, and grading does without it

    fold = f"<details{' open' if is_open else ''}><summary>{title}</summary>\n\n{text}\n\n</details>"
    display({"text/markdown": fold, "text/plain": f"{title}\n\n{text}" if is_open else title}, raw=True)


def show_model(name: str, model: dict[str, str], sign: str, share: float) -> None:
    """After a pass it is open, unless there are points left to win. After several failures it is offered, closed."""
    _failures[name] += sign == "✗"
    if sign == "✓" and share == 1:
        _show_fold("Compare yours with our answer", model["explained"], is_open=True)
    elif sign == "✓":
        _show_fold("When you have gone as far as you want to, click here for ours", model["explained"], is_open=False)
    elif sign == "✗" and (_failures[name] >= FAILURES_BEFORE_HELP or saved_check_shows(name, OFFER)):
        _failures[name] = FAILURES_BEFORE_HELP
        _show_fold(OFFER, model["explained"], is_open=False)


def show_ending(questions: set[str], all_have_passed: bool) -> None:
    """The samples for each written question, and the answer to the exercise's own question."""
    for exercise in exercises_with(questions):
        for heading, text in exercise["samples"].items():
            _show_fold(f"<b>{escape(heading)}</b> (click here when you have written yours)", text, is_open=False)
        if exercise["closing"]:
            is_finished = all_have_passed and not exercise["samples"]
            title = "What you have found out" + ("" if is_finished else ": click here when you have finished")
            _show_fold(title, exercise["closing"], is_open=is_finished)
