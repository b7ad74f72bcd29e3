"""What keeps the tick from an answer that has passed every example. None of it changes a grade."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..estimates import Estimate
from ..judging import Evaluate
from ..values import brief, same
from .code import generator_thrown_away
from .trial import Trial

if TYPE_CHECKING:
    from ..cases import Question

KINDS = {"list": list, "tuple": tuple, "bool": bool}
IN_WORDS = {list: "a list, in square brackets", tuple: "a tuple, in parentheses", bool: "True or False"}
TRIES = 3  # two different games may have the same result by luck
IGNORES_ITS_GENERATOR = (
    "The same generator gave two different results, so some of the random numbers come from somewhere else. Take them "
    "all from the generator that your function is given, and pass it on to any function that needs it."
)


def _of_another_kind(got: Any, expected: Any, asked_for: list[type]) -> str:
    if type(expected) in asked_for and type(got) in (list, tuple, int) and type(got) is not type(expected):
        return f"The value is right, but {brief(got)} should be {IN_WORDS[type(expected)]}."
    has_parts = isinstance(got, list | tuple) and isinstance(expected, list | tuple)
    parts = zip(got, expected) if has_parts else []
    return next(filter(None, (_of_another_kind(*pair, asked_for) for pair in parts)), "")


def _wrong_kind(name: str, examples: list[Trial], asked_for: Collection[str]) -> str:
    """A check counts a list and a tuple as the same, and 0 as False. But a task may have asked for one of them."""
    kinds = [KINDS[kind] for kind in asked_for]
    results = [trial for trial in examples if trial.shows_result_of(name)]
    return next(filter(None, (_of_another_kind(trial.done.value, trial.expected, kinds) for trial in results)), "")


def _ignores_its_generator(evaluate: Evaluate) -> bool:
    """`evaluate` runs a case whose code has `rng`."""
    pairs = ([evaluate(rng=np.random.default_rng(seed)) for _ in range(2)] for seed in range(TRIES))
    return not all(same(first, second) for first, second in pairs)


def flaws_of(q: "Question", known: list[dict[str, Any]]) -> Iterator[str]:
    """Each is a hint, or empty. `known` has the question's entries from `known/`."""
    yield from map(generator_thrown_away, q.code())
    yield from (trial.judgment.flaw for trial in q.examples if trial.judgment)
    simulations = [trial for trial in q.examples if isinstance(trial.expected, Estimate) and "rng" in trial.code]
    for trial in simulations[-1:] if q.needs_its_generator else []:
        if q.run_aside(trial.code, _ignores_its_generator, **trial.given):
            yield IGNORES_ITS_GENERATOR
    yield from (_wrong_kind(q.name, q.examples, entry["kinds"]) for entry in known)
