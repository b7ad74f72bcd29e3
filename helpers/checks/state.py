"""Notice a strategy that remembers things outside `turn.memory`. In a tournament, many games would share them."""

import gc
import inspect
import io
import itertools
import random
from collections.abc import Iterator
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ..qwixx import Strategy
from ..qwixx.game import name_of

MAX_OBJECTS = 2_000_000  # looked at in one snapshot
PLAIN = int | float | str | bytes | None | np.generic | itertools.count
# A generator of random numbers changes as it is used, but games can share one without harm.
NOT_MEMORY = ModuleType | io.IOBase | np.random.Generator | np.random.RandomState | random.Random


def _is_own(thing: Any) -> bool:
    """Was this function or class written in the student's notebook or file, and not in a library?"""
    return getattr(thing, "__module__", None) in ("__main__", None)


def _names_used(function: FunctionType) -> Iterator[tuple[str, Any]]:
    codes = [function.__code__]
    for code in codes:  # the list grows by the functions inside
        codes += filter(inspect.iscode, code.co_consts)
        yield from ((name, function.__globals__[name]) for name in code.co_names if name in function.__globals__)
    yield from zip(function.__code__.co_freevars, function.__closure__ or ())
    yield f"{function.__name__}'s defaults", (function.__defaults__, function.__kwdefaults__)
    yield f"{function.__name__}'s attributes", vars(function)


def _named_parts(name: str, thing: Any) -> list[tuple[str, Any]]:
    """What a thing holds. Each part goes under its own name if it has one, and otherwise under the thing's."""
    if hasattr(type(thing), "cache_info"):  # a cache changes no answer
        return [(name, thing.__wrapped__)]
    if isinstance(thing, FunctionType):
        return list(_names_used(thing)) if _is_own(thing) else []
    if isinstance(thing, MethodType):
        return [(name, thing.__self__), (name, thing.__func__)]
    if isinstance(thing, type):
        own = [(f"{thing.__name__}.{key}", part) for key, part in vars(thing).items()] if _is_own(thing) else []
        return own + [(name, base) for base in thing.__bases__]
    if _is_own(type(thing)) and hasattr(thing, "__dict__") and not isinstance(thing, list | dict):
        return [(name, type(thing)), *((f"{name}.{key}", part) for key, part in vars(thing).items())]
    if isinstance(thing, dict):
        return [(name, part) for pair in thing.items() for part in pair]
    return [(name, part) for part in gc.get_referents(thing)]


def kept_state(strategy: Strategy) -> dict[str, int]:
    """A summary of all the data that a strategy can reach, by name: globals, closures, defaults and attributes."""
    summary: dict[str, int] = {}
    waiting = [(name_of(strategy), strategy)]
    seen = {}
    for _ in range(MAX_OBJECTS):
        if not waiting:
            break
        name, thing = waiting.pop()
        if isinstance(thing, PLAIN | np.ndarray):
            value: object = thing.tobytes() if isinstance(thing, np.ndarray) else repr(thing)
        elif isinstance(thing, NOT_MEMORY) or id(thing) in seen:
            continue
        else:
            seen[id(thing)] = thing  # holding it keeps its id from being used again
            parts = _named_parts(name, thing)
            waiting += parts
            value = sum(part_name == name for part_name, _ in parts)
        summary[name] = hash((summary.get(name), value))
    return summary


def state_warning(strategy: Strategy, before: dict[str, int]) -> str:
    changed = [name for name, value in kept_state(strategy).items() if before.get(name) != value]
    if not changed:
        return ""
    return (
        f"Warning: your strategy changes {', '.join(changed[:5])} as it plays.\n"
        "The tournament plays many games at once, so they would share it.\n"
        "Keep what you want to remember about a game in turn.memory."
    )
