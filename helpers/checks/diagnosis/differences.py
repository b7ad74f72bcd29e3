"""Hints from how a value differs from the expected one."""

import math
from collections.abc import Set
from numbers import Real
from typing import Any

from ..values import brief, kind, same, to_builtin

LONG = 60  # characters: a longer value is hard to compare by eye


def _has(items: Any, item: Any) -> bool:
    return any(same(item, other) for other in items)


def _as_text(value: Any) -> Any:
    return [_as_text(item) for item in value] if isinstance(value, list) else str(value)


def _listed(items: list[Any]) -> str:
    return ", ".join(map(brief, items[:4])) + (", and more" if len(items) > 4 else "")


def slip(got: Any, expected: Any) -> str:
    """A value that is right but for its form. This is the whole mistake, whatever the case is about."""
    got = to_builtin(got)
    expected = to_builtin(expected)
    if isinstance(got, str) and isinstance(expected, str):
        if got.lower() == expected.lower():
            return "Only the capital letters differ, and Python treats a capital as a different letter."
        if "".join(got.split()) == "".join(expected.split()):
            return "Only the spaces differ."
        if "{" in got and "{" not in expected:
            return "The braces were not filled in. An f-string needs an `f` before its opening quote."
        return ""
    if _as_text(got) == _as_text(expected) and not isinstance(expected, dict | Set):
        return (
            'It looks right, but text and values are mixed up. In quotes, "7" and "True" are text; 7 and True are not.'
        )
    if isinstance(got, list) and len(got) == 1 and same(got[0], expected):
        return "The right value is there, but it is wrapped in one list too many."
    if isinstance(expected, list) and len(expected) == 1 and same(got, expected[0]):
        return "The right value is there, but it should be inside a list, even when it is the only one."
    if isinstance(got, list) and isinstance(expected, list) and len(expected) > 2 and same(got, expected[1:]):
        return f"The first entry, {brief(expected[0])}, is missing. Everything after it is right."
    if isinstance(got, float) and isinstance(expected, float) and math.isclose(got, 100 * expected):
        return "This is 100 times too large. Return a fraction, not a percentage."
    return ""


def looks_rounded(got: Any, expected: Any) -> bool:
    """Another mistake can give such a value too: a margin of 0.1, and not 0.098, comes from using 2 for 1.96."""
    are_decimals = isinstance(got, float) and isinstance(expected, float)
    return are_decimals and any(got == round(expected, digits) for digits in range(1, 7))


def wrong_kind(got: Any, every_expected: list[Any]) -> str:
    """What to return instead. Where the cases expect several kinds, any of those may be legal."""
    kinds = list(dict.fromkeys(kind(expected) for expected in every_expected))
    if callable(got):
        return "This is a function, not its result. To call a function, put parentheses after its name."
    if kind(got) in kinds or len(kinds) > 1 or {kind(got), *kinds} == {"one number", "True or False"}:
        return ""
    return f"The answer should be {kinds[0]}, and this is {kind(got)}."


def _of_sets(got: Any, expected: Set) -> str:
    missing = sorted((item for item in expected if not _has(got, item)), key=repr)
    extra = [item for item in got if not _has(expected, item)]
    said = [f"Missing: {_listed(missing)}."] if missing else []
    said += [f"Should not be there: {_listed(extra)}."] if extra else []
    return " ".join(said) or "The right items are there, but some are listed more than once."


def _of_lists(got: list[Any], expected: list[Any]) -> str:
    if got and len(got) < len(expected) and same(got, expected[: len(got)]):
        return f"It starts right, but stops too soon: its length is {len(got)}, not {len(expected)}."
    if expected and len(got) > len(expected) and same(got[: len(expected)], expected):
        return f"It starts right, but goes on too long: its length is {len(got)}, not {len(expected)}."
    if expected and len(got) == len(expected) + 1 and same(got[1:], expected):
        return f"There is an extra {brief(got[0])} at the start. Everything after it is right."
    if len(got) == len(expected) > 1 and same(got[::-1], expected):
        return "The right items are there, in the opposite order."
    if len(got) == len(expected) > 2 and sorted(map(repr, got)) == sorted(map(repr, expected)):
        return "The right items are there, in a different order."
    return ""


def _of_numbers(pairs: list[tuple[float, float]]) -> str:
    """What the wrong numbers of all the cases have in common. One case alone could be a coincidence."""
    if len(pairs) < 2:
        return ""
    gaps = {round(got - expected, 9) for got, expected in pairs}
    if gaps in ({1}, {-1}):
        return f"Each wrong answer is exactly 1 too {'large' if gaps == {1} else 'small'}."
    if all(math.isclose(got, -expected) for got, expected in pairs):
        return "Each wrong answer has the right size and the opposite sign."
    return ""


def first_difference(got: Any, expected: Any, place: str = "") -> str:
    """Where two long values first differ, as a path such as `[1]['red']`."""
    got = to_builtin(got)
    expected = to_builtin(expected)
    if isinstance(got, dict) and isinstance(expected, dict):
        if missing := [key for key in expected if key not in got]:
            return f"The dictionary{place and f' at {place}'} has no key {missing[0]!r}."
        if extra := [key for key in got if key not in expected]:
            return f"The dictionary{place and f' at {place}'} has an extra key, {extra[0]!r}."
        keys: Any = list(expected)
    elif isinstance(got, list) and isinstance(expected, list) and (not place or len(repr(expected)) > LONG):
        keys = range(min(len(got), len(expected)))
    else:
        return f"The first difference is at {place}: expected {brief(expected)}, got {brief(got)}." if place else ""
    for key in keys:
        if not same(got[key], expected[key]):
            return first_difference(got[key], expected[key], f"{place}[{key!r}]")
    return f"The length{place and f' at {place}'} is {len(got)}, and should be {len(expected)}."


def pattern(got: Any, expected: Any, all_wrong: list[tuple[Any, Any]]) -> str:
    """How the value differs. This describes the mistake, and leaves its cause open."""
    is_long = len(brief(expected)) > LONG
    if isinstance(expected, Set) and isinstance(to_builtin(got), list | Set):
        return _of_sets(list(got), expected)
    got = to_builtin(got)
    expected = to_builtin(expected)
    if isinstance(got, list) and isinstance(expected, list) and (said := _of_lists(got, expected)):
        return said
    if all(isinstance(n, Real) and not isinstance(n, bool) for pair in all_wrong for n in to_builtin(pair)):
        return _of_numbers(all_wrong)
    return first_difference(got, expected) if is_long or isinstance(expected, dict) else ""
