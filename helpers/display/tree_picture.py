"""Draw every call that a recursive function makes, with what each one returns."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from .figures import show_scene
from .scene import INK, MONO_WIDTH, Line, Rect, Scene, Shape, Text, arrow
from .tracing import Stopped, stoppable

MAX_CALLS = 40
MAX_LETTERS = 36
SIZE = 15
ROW_HEIGHT = 30
GAP = 44
BRANCH_FILL = "#e3eef8"
LEAF_FILL = "#ffe9a8"


@dataclass
class Call:
    arguments: str
    result: str = ""
    inner: list["Call"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return f"({self.arguments}) → {self.result}"

    def family(self, depth: int = 0) -> Iterator[tuple["Call", int]]:
        """This call and all those under it, in the order in which they began, each with its depth."""
        yield self, depth
        for call in self.inner:
            yield from call.family(depth + 1)


def _short(value: Any) -> str:
    text = f"{value:.3g}" if isinstance(value, float) else repr(value)
    return text if len(text) <= MAX_LETTERS else text[: MAX_LETTERS - 1] + "…"


def record_calls(function: Callable, arguments: tuple[Any, ...]) -> Call:
    """A call that a cache answers does not run the function, and so it is not recorded."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        raise TypeError("Give a function that was written with def, without parentheses, and then its arguments.")
    outside = Call("")
    stack = [outside]
    count = 0

    def watch(frame: FrameType, event: str, value: Any) -> bool:
        nonlocal count
        if frame.f_code is code and event == "call":
            given = [frame.f_locals[name] for name in code.co_varnames[: code.co_argcount]]
            call = Call(", ".join(map(_short, given)))
            stack[-1].inner.append(call)
            stack.append(call)
            count += 1
        elif frame.f_code is code and event == "return":
            stack.pop().result = _short(value)
        return count > MAX_CALLS

    try:
        with stoppable(watch):
            function(*arguments)
    except Stopped:
        count = MAX_CALLS + 1
    if count > MAX_CALLS:
        raise ValueError(f"This takes more than {MAX_CALLS} calls, or too long, to draw. Try a smaller example.")
    if not outside.inner:
        raise ValueError(f"{code.co_name} did not run, because its cache has the answer. Run its def again first.")
    return outside.inner[0]


def call_tree(function: Callable, /, *arguments: Any) -> None:
    """Call a function, and draw each call that it makes to itself: `call_tree(pile_total, [4, 6])`.

    A box shows a call's arguments and its result. The calls that make no further call are gold.
    """
    first = record_calls(function, arguments)
    calls = list(first.family())
    width = 20 + SIZE * MONO_WIDTH * max(len(call.label) for call, _ in calls)
    shapes: list[Shape] = [Text(10, 16, f"Calls of {function.__name__}: (arguments) → result", SIZE, bold=True)]
    next_row = 0

    def place(call: Call, depth: int) -> float:
        """Draw a call and those under it. Returns the height of its box's middle."""
        nonlocal next_row
        x = 10 + (width + GAP) * depth
        heights = [place(inner, depth + 1) for inner in call.inner]
        if heights:
            y = (heights[0] + heights[-1]) / 2
        else:
            y = 48 + ROW_HEIGHT * next_row
            next_row += 1
        for height in heights:
            fork = x + width + GAP / 3
            shapes.append(Line([(x + width, y), (fork, y), (fork, height)], INK, 1.5))
            shapes.extend(arrow((fork, height), (x + width + GAP - 2, height)))
        shapes.append(Rect(x, y - 12, width, 24, BRANCH_FILL if heights else LEAF_FILL, INK, radius=5))
        shapes.append(Text(x + 10, y, call.label, SIZE, mono=True))
        return y

    place(first, 0)
    told = "; ".join(f"{call.arguments} gives {call.result}" for call, _ in calls)
    levels = 1 + max(depth for _, depth in calls)
    right = max(520, int((width + GAP) * levels) - GAP + 20)
    show_scene(Scene(right, 40 + ROW_HEIGHT * next_row, f"A tree of {len(calls)} calls, in order: {told}.", shapes))
