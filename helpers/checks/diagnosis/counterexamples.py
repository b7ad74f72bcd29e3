"""An answer that passes its examples may still be wrong. Look for an input that shows it, among many made-up ones.

`known/` has a short digest of the right result for each of those inputs, and so holds neither a result nor a solution.
"""

import hashlib
import inspect
import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..judging import Evaluate
from ..values import brief, to_builtin
from .behavior import plain
from .trial import Trial

INPUTS = 500
MAX_CALL = 300  # letters. The learner must be able to read it.
OFF_THE_EDGE = 3.14159e-7  # added before rounding, so that a result such as 0.015625 is not halfway between two marks


class Probed(NamedTuple):
    call: str  # as it would be typed
    got: str
    call_mark: str
    result_mark: str


def _mark(value: Any, length: int) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:length]


def mark_of_examples(examples: list[Trial]) -> str:
    """It changes if an instructor changes the question, and then our right results no longer apply."""
    return _mark([(trial.code, plain(trial.expected)) for trial in examples], 12)


def _as_typed(value: Any) -> str:
    """The code that makes this argument. Raises TypeError if it has none that a learner could type."""
    if isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            _as_typed(item)
    elif isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    elif getattr(value, "__qualname__", "").startswith("scripted_shoe."):
        return f"scripted_shoe({list(inspect.getclosurevars(value).nonlocals['script'])})"
    elif not isinstance(value, int | float | str | None) and type(value).__module__ != "__main__":
        raise TypeError
    return repr(value)


def _call(name: str, arguments: tuple) -> str:
    """As it would be typed, or nothing."""
    with suppress(TypeError):
        call = f"{name}({', '.join(map(_as_typed, arguments))})"
        return call if len(call) <= MAX_CALL and not re.search(r"(?<!np\.)array\(|<", call) else ""
    return ""


def _for_comparing(value: Any) -> Any:
    """Two right results may differ in their last digits. Raises TypeError for a value that cannot be compared."""
    if isinstance(value, Iterator):  # looking at it would use it up
        raise TypeError
    value = to_builtin(value)
    if isinstance(value, list):
        return list(map(_for_comparing, value))
    if isinstance(value, dict):
        return {key: _for_comparing(item) for key, item in value.items()}
    if isinstance(value, Real):
        return round(float(value) + OFF_THE_EDGE, 5)
    if isinstance(value, str | None):
        return value
    raise TypeError


def _in_any_order(result: Any) -> Any:
    """A probe with one call sorts its result if the order is free. With several calls, we cannot tell."""
    return sorted(map(_in_any_order, result), key=repr) if isinstance(result, list) else result


def _probed(evaluate: Evaluate, name: str, answer: Callable) -> Iterator[Probed]:
    calls: list[tuple[str, Any]] = []

    def watched(*arguments: Any) -> Any:
        calls.append((_call(name, arguments), answer(*arguments)))
        return calls[-1][1]

    for seed in range(INPUTS):
        calls.clear()
        try:
            value = evaluate(**{"rng": random.Random(seed), name: watched})
        except Exception:  # an error may come from an input that the question does not ask about
            continue
        for call, result in calls:
            with suppress(TypeError):
                if call and not callable(result):  # what a function then does depends on more than this call
                    compared = _for_comparing(value) if len(calls) == 1 else _in_any_order(_for_comparing(result))
                    yield Probed(call, brief(result), _mark(call, 8), _mark(plain(compared), 3))


def probed(evaluate: Evaluate, name: str, answer: Callable) -> Iterator[Probed]:
    """`evaluate` runs a probe, as in behavior.py. An input that cannot be typed, such as a function, is left out."""
    return islice(_probed(evaluate, name, answer), INPUTS)


def counterexample(evaluate: Evaluate, name: str, answer: Callable, right: str) -> Probed | None:
    """`right` has each call's mark and that of its right result, as in `0a1b2c3d=4e5 6f7a8b9c=0d1`."""
    marks = dict(pair.split("=") for pair in right.split())
    tried = probed(evaluate, name, answer)
    return next((each for each in tried if marks.get(each.call_mark, each.result_mark) != each.result_mark), None)
