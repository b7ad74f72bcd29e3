"""Notice a function that changes something when it is called.

A strategy that draws a random number, or counts its calls, may give the same answers
thousands of times and then a different one. Asking it again cannot show that. But each
call leaves a trace: in a generator, a variable, a list or an attribute.
"""

import gc
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MethodType,
    ModuleType,
)
from typing import Any

import numpy as np

LIBRARIES = {"helpers", "numpy", *sys.stdlib_module_names}  # their code is not searched


def _names_in(code: CodeType) -> list[str]:
    inner = [part for part in code.co_consts if isinstance(part, CodeType)]
    return [*code.co_names, *(name for part in inner for name in _names_in(part))]


def _used_by(function: FunctionType) -> list[Any]:
    """The values that a function takes from outside itself."""
    names = _names_in(function.__code__)
    used: list[Any] = [function.__defaults__, function.__kwdefaults__, vars(function)]
    used += function.__closure__ or ()
    places = [function.__globals__]
    for place in places:  # it grows, so that `np.random.rand` is followed to its end
        for value in [place[name] for name in names if name in place]:
            if not isinstance(value, ModuleType):
                used.append(value)
            elif not any(vars(value) is other for other in places):
                places.append(vars(value))
    return used


def _parts_of(value: Any) -> list[Any]:
    """The values inside a function, a method or an object."""
    if isinstance(value, MethodType):
        return [value.__self__, value.__func__]
    if isinstance(value, BuiltinMethodType):
        return [value.__self__]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, CellType):  # a variable of a closure
        return gc.get_referents(value)
    module = getattr(value, "__module__", "builtins")
    is_a_librarys = str(module).partition(".")[0] in LIBRARIES
    if isinstance(value, ModuleType) or (is_a_librarys and callable(value)):
        return []
    if isinstance(value, FunctionType):
        return _used_by(value)
    return [type(value), *getattr(value, "__dict__", {}).values()]


def _state_and_parts(value: Any) -> tuple[object, list[Any]]:
    """What there is to compare in a value itself, and the other values in it."""
    if value is np.random.default_rng:
        return object(), []  # it makes a new generator, so nothing is ever the same
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state), []
    if isinstance(value, np.random.RandomState | random.Random):
        return hash(repr(value.__getstate__())), []
    if isinstance(value, np.ndarray):
        return hash(value.tobytes()), []
    if isinstance(value, int | float | str | np.generic | None):
        return repr(value), []
    if isinstance(value, dict):
        return len(value), list(value.values())
    if isinstance(value, list | tuple | set | deque):
        return len(value), list(value)
    if isinstance(value, Iterator):
        return object(), []  # it cannot be looked into without being used up
    return None, _parts_of(value)


def _snapshot(function: Callable) -> list[object]:
    states = []
    seen: dict[int, Any] = {}
    waiting: list[Any] = [function]
    while waiting:
        value = waiting.pop()
        state, parts = _state_and_parts(value)
        states.append(state)
        if id(value) not in seen:
            seen[id(value)] = value
            waiting += parts
    return states


def keeps_changing(function: Callable, ask: Callable[[], object]) -> bool:
    """Does `ask`, which calls the function, change anything that the function uses?

    Call `ask` once beforehand, so that a cache of answers is already full.
    """
    before = _snapshot(function)
    ask()
    return _snapshot(function) != before
