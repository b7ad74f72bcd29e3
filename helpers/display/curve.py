"""A small line chart for the steppers, with a cursor that costs almost nothing to move."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .scene import FAINT, INK, LINE_COLORS, LINE_DASHES, PAPER, Line, Rect, Shape, Text, dot


class Curve:
    """`values` has a row for each step and a column for each of `names`. The chart fills `frame`.

    The first row is step `first`. The axes reach as far as the values do, or to step `last` and to `high`.
    """

    def __init__(
        self,
        values: ArrayLike,
        names: Sequence[str],
        x_label: str,
        y_label: str,
        frame: Rect,
        first: int = 0,
        last: int = 0,
        high: int = 1,
    ) -> None:
        self.values = np.asarray(values)
        self.first = first
        self.last = max(last, first + len(self.values) - 1)
        self.left = frame.x + 56
        self.right = frame.x + frame.width - 24
        self.top = frame.y + 34
        self.bottom = frame.y + frame.height - 28
        self.low = min(0, int(self.values.min()))
        self.high = max(high, int(self.values.max()))
        self.shapes: list[Shape] = [
            frame,
            Text(frame.x + 10, frame.y + 16, y_label, 16),
            Text((self.left + self.right) / 2, self.bottom + 15, x_label, 16, anchor="middle"),
            Text(self.left, self.bottom + 15, f"{first:,}", 16, anchor="middle"),
            Text(self.right + 8, self.bottom + 15, f"{self.last:,}", 16, anchor="end"),
        ]
        for level in self.low, (self.low + self.high) // 2, self.high:
            self.shapes.append(Line([(self.left, self.y(level)), (self.right, self.y(level))], FAINT, 1))
            self.shapes.append(Text(self.left - 10, self.y(level), str(level), 16, anchor="end"))
        self.lines: list[Line] = []
        self.on_top: list[Shape] = []
        letters = max(10, min(max(map(len, names)), int((self.right - self.left) / len(names) - 48) // 10))
        for column, name in enumerate(names):
            style = LINE_COLORS[column], 2.5, LINE_DASHES[column]
            key = self.right - (48 + 10 * letters) * (len(names) - column) + 16
            self.lines.append(
                Line([(self.x(first + i), self.y(v)) for i, v in enumerate(self.values[:, column].tolist())], *style)
            )
            self.shapes.append(Line([(key, frame.y + 16), (key + 30, frame.y + 16)], *style))
            self.shapes.append(
                Text(key + 36, frame.y + 16, name if len(name) <= letters else name[: letters - 1] + "…", 16)
            )

    def x(self, step: float) -> float:
        return self.left + (self.right - self.left) * (step - self.first) / max(1, self.last - self.first)

    def y(self, value: float) -> float:
        return self.bottom - (self.bottom - self.top) * (value - self.low) / (self.high - self.low)

    def shade(self, start: int, label: str) -> None:
        """Mark the stretch from a step to the last value, however short it is."""
        end = self.x(self.first + len(self.values) - 1)
        x = min(max(self.x(start), self.left), end - 5)
        self.shapes.insert(1, Rect(x, self.top, end - x, self.bottom - self.top, "#ffe9a8", INK))
        self.on_top.append(Rect(end - 62, self.top + 2, 54, 22, PAPER, INK, radius=4))
        self.on_top.append(Text(end - 35, self.top + 13, label, 16, anchor="middle", bold=True))

    def at(self, step: int, suspense: bool = False) -> list[Shape]:
        """The chart with its cursor. With `suspense`, the lines stop there."""
        x = self.x(step)
        end = step - self.first + 1
        lines = [line._replace(points=line.points[:end]) for line in self.lines] if suspense else self.lines
        dots = [dot(x, self.y(value), 5, color) for value, color in zip(self.values[step - self.first], LINE_COLORS)]
        return [*self.shapes, *lines, *self.on_top, Line([(x, self.top), (x, self.bottom)], INK, 1.5), *dots]
