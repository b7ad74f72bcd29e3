"""A small line chart for the steppers, with a cursor that costs almost nothing to move."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .scene import FAINT, INK, LINE_COLORS, LINE_DASHES, PAPER, Line, Rect, Shape, Text, dot

MOST_POINTS = 500


class Curve:
    """`values` has a row for each step and a column for each of `names`. The chart fills `frame`."""

    def __init__(self, values: ArrayLike, names: Sequence[str], x_label: str, y_label: str, frame: Rect) -> None:
        self.values = np.asarray(values)
        self.left, self.right = frame.x + 56, frame.x + frame.width - 24
        self.top, self.bottom = frame.y + 34, frame.y + frame.height - 28
        self.low, self.high = min(0, int(self.values.min())), max(1, int(self.values.max()))
        last = len(self.values) - 1
        self.shapes: list[Shape] = [
            frame,
            Text(frame.x + 10, frame.y + 16, y_label, 16),
            Text((self.left + self.right) / 2, self.bottom + 15, x_label, 16, anchor="middle"),
            Text(self.left, self.bottom + 15, "0", 16, anchor="middle"),
            Text(self.right + 8, self.bottom + 15, f"{last:,}", 16, anchor="end"),
        ]
        for level in self.low, (self.low + self.high) // 2, self.high:
            self.shapes.append(Line([(self.left, self.y(level)), (self.right, self.y(level))], FAINT, 1))
            self.shapes.append(Text(self.left - 10, self.y(level), str(level), 16, anchor="end"))
        for column, name in enumerate(names):
            style = LINE_COLORS[column], 2.5 if last < MOST_POINTS else 1.5, LINE_DASHES[column]
            key = self.right - 148 * (len(names) - column) + 16
            self.shapes.append(Line([(self.x(i), self.y(v)) for i, v in _thinned(self.values[:, column])], *style))
            self.shapes.append(Line([(key, frame.y + 16), (key + 30, frame.y + 16)], *style)._replace(width=3))
            self.shapes.append(Text(key + 36, frame.y + 16, name[:11], 16))

    def x(self, step: float) -> float:
        return self.left + (self.right - self.left) * step / max(1, len(self.values) - 1)

    def y(self, value: float) -> float:
        return self.bottom - (self.bottom - self.top) * (value - self.low) / (self.high - self.low)

    def shade(self, start: int, label: str) -> None:
        """Mark the stretch from a step to the end, however short it is."""
        x = min(self.x(start), self.right - 5)
        self.shapes.insert(1, Rect(x, self.top, self.right - x, self.bottom - self.top, "#ffe9a8", INK))
        self.shapes.append(Rect(self.right - 62, self.top + 2, 54, 22, PAPER, INK, radius=4))
        self.shapes.append(Text(self.right - 35, self.top + 13, label, 16, anchor="middle", bold=True))

    def at(self, step: int) -> list[Shape]:
        x = self.x(step)
        dots = [dot(x, self.y(value), 5, color) for value, color in zip(self.values[step], LINE_COLORS)]
        return [*self.shapes, Line([(x, self.top), (x, self.bottom)], INK, 1.5), *dots]


def _thinned(values: np.ndarray) -> list[tuple[int, int]]:
    """Keep each stretch's lowest and highest point, so that no narrow escape is smoothed away."""
    keep = {0, len(values) - 1}
    for stretch in np.array_split(np.arange(len(values)), min(len(values), MOST_POINTS // 2)):
        keep |= {int(stretch[values[stretch].argmin()]), int(stretch[values[stretch].argmax()])}
    return [(index, int(values[index])) for index in sorted(keep)]
