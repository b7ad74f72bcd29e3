"""Stop an answer that calls the package's own version of what it was meant to write."""

import inspect
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any


class ForbiddenCall(BaseException):
    """The answer called the package's own version of what it was meant to write."""


def exempt(function: Callable) -> Callable:
    """A function that a check puts in the student's hands, and which may therefore use the package."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **keywords)

    return call


def _is_exempt(frame: FrameType) -> bool:
    """Was this call made, directly or not, by a function that `exempt` returned?"""
    callers = (caller.f_code.co_qualname for caller, _ in traceback.walk_stack(frame))
    return "exempt.<locals>.call" in callers


def defining_name(public_name: str) -> str:
    """Where a module, class or function is defined: `helpers.war.draw` is `helpers.war.rules.draw`."""
    try:
        found = inspect.unwrap(pkgutil.resolve_name(public_name))
    except (ImportError, AttributeError, ValueError):
        raise ValueError(f"forbid names {public_name}, which does not exist. Give its full name.") from None
    found = found.fget if isinstance(found, property) else found
    if inspect.ismodule(found):
        return found.__name__
    if inspect.isfunction(found) or inspect.ismethod(found) or inspect.isclass(found):
        return f"{found.__module__}.{found.__qualname__}"
    raise ValueError(f"forbid cannot watch {public_name}. It takes modules, and what is written with def or class.")


@contextmanager
def forbidding(names: tuple[str, ...]) -> Iterator[None]:
    """Raise ForbiddenCall if a function is called that is one of `names`, or is defined inside one of them."""
    prefixes = tuple(f"{name}." for name in names)
    called: list[str] = []
    harmless: set[CodeType] = set()

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_code in harmless:
            return
        name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}."
        if not name.startswith(prefixes):
            harmless.add(frame.f_code)
        elif not _is_exempt(frame):
            called.append(frame.f_code.co_name)
            raise ForbiddenCall(called[0])

    before = sys.gettrace()
    sys.settrace(on_call if names else before)
    try:
        yield
    finally:
        sys.settrace(before)
    if called:  # the student's code caught it
        raise ForbiddenCall(called[0])
