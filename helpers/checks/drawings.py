"""Catch the figures that some code draws, and read what their axes show, whichever of matplotlib's styles drew it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

Point = tuple[float, float]


class Bar(NamedTuple):
    start: float  # its two sides, along the axis that it stands on
    end: float
    height: float


class Scale(NamedTuple):
    """One of the two axes of a plot."""

    label: str
    limits: tuple[float, float]  # the lower comes first
    names: dict[float, str]  # what is written at each tick, where that is a name and not the tick's own number


@dataclass(frozen=True)
class Drawing:
    """What one pair of axes shows."""

    across: Scale
    up: Scale
    points: list[Point]  # of its lines and its dots, and at the ends of its bars
    edges: list[Point]  # the ends of its error bars, and the outlines of its shaded bands
    bar_sets: list[list[Bar]]  # each is perhaps a histogram
    lies_on_its_side: bool  # its bars are horizontal
    is_invisible: bool = False  # it has only lines of one point each, with no markers

    def turned(self) -> Drawing:
        """The same, with its two axes exchanged."""
        points = [(y, x) for x, y in self.points]
        edges = [(y, x) for x, y in self.edges]
        return Drawing(self.up, self.across, points, edges, self.bar_sets, not self.lies_on_its_side)


def _scale(axis: Axis, label: str, limits: tuple[float, float]) -> Scale:
    from matplotlib.ticker import LogFormatter, PercentFormatter, ScalarFormatter

    names = {}
    if not isinstance(axis.get_major_formatter(), ScalarFormatter | LogFormatter | PercentFormatter):
        names = {float(tick): text.get_text() for tick, text in zip(axis.get_ticklocs(), axis.get_ticklabels())}
    return Scale(label.strip(), (min(limits), max(limits)), names)


def _steps(outline: np.ndarray) -> list[Bar]:
    """A histogram that is drawn as one outline goes up, across, up or down, across, and so on."""
    sides = zip(outline, outline[1:])
    return [Bar(left[0], right[0], left[1]) for left, right in sides if right[0] > left[0] and left[1] == right[1]]


def _as_points(pairs: Any) -> list[Point]:
    table: np.ndarray = np.ma.filled(np.ma.asarray(pairs, dtype=float), np.nan).reshape(-1, 2)
    return list(zip(table[:, 0].tolist(), table[:, 1].tolist()))


def _read(axes: Axes) -> Drawing:
    from matplotlib.collections import PathCollection
    from matplotlib.container import BarContainer
    from matplotlib.patches import Polygon, StepPatch

    points: list[Point] = []
    edges: list[Point] = []
    for line in axes.get_lines():
        if line.get_transform() == axes.transData:  # which leaves out axhline and axvline
            points += _as_points(line.get_xydata())
    for collection in axes.collections:
        if isinstance(collection, PathCollection):
            points += _as_points(collection.get_offsets())
        else:
            edges += [point for path in collection.get_paths() for point in _as_points(path.vertices)]

    bar_sets = []
    lies_on_its_side = False
    for bars in (container for container in axes.containers if isinstance(container, BarContainer)):
        boxes = [bar.get_bbox() for bar in bars]
        lies_on_its_side = bars.orientation == "horizontal"
        if lies_on_its_side:
            bar_sets.append([Bar(box.y0, box.y1, box.width) for box in boxes])
            points += [(box.x1, (box.y0 + box.y1) / 2) for box in boxes]
        else:
            bar_sets.append([Bar(box.x0, box.x1, box.height) for box in boxes])
            points += [((box.x0 + box.x1) / 2, box.y1) for box in boxes]
    if len(bar_sets) > 1:  # a loop may have drawn the bars one at a time
        bar_sets.append(sorted(bar for bars in bar_sets for bar in bars))
    outlines = [patch for patch in axes.patches if isinstance(patch, Polygon | StepPatch)]
    bar_sets += [_steps(np.asarray(outline.get_path().vertices)) for outline in outlines]

    # Plots that share an axis usually label it only once.
    x_label = max((other.get_xlabel() for other in axes.get_shared_x_axes().get_siblings(axes)), key=len)
    y_label = max((other.get_ylabel() for other in axes.get_shared_y_axes().get_siblings(axes)), key=len)
    figure: Any = axes.figure
    across = _scale(axes.xaxis, x_label or figure.get_supxlabel(), axes.get_xlim())
    up = _scale(axes.yaxis, y_label or figure.get_supylabel(), axes.get_ylim())
    unmarked = [line for line in axes.get_lines() if len(line.get_path()) == 1 and line.get_marker() == "None"]
    is_invisible = len(unmarked) == len(points) > 1 and not edges
    return Drawing(across, up, points, edges, bar_sets, lies_on_its_side, is_invisible)


def _axes_in(value: Any) -> Iterator[Axes]:
    """A case may also name a figure or its axes, which an earlier cell has drawn."""
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    if isinstance(value, Figure):
        yield from value.axes
    elif isinstance(value, Axes):
        yield value


def drawings_by(draw: Callable[[], Any]) -> list[Drawing]:
    """Call a function, and read each plot that it makes. None of them is shown, or left open."""
    from unittest.mock import patch

    import matplotlib.pyplot as plt
    from IPython.utils.capture import capture_output
    from matplotlib.figure import Figure

    figures: list[Figure] = []
    start_figure = Figure.__init__

    def noting_it(figure: Figure, *arguments: Any, **options: Any) -> None:
        start_figure(figure, *arguments, **options)
        figures.append(figure)

    def close_them(*arguments: Any, **options: Any) -> None:
        for figure in figures:
            plt.close(figure)

    with patch.object(Figure, "__init__", noting_it), patch.object(plt, "show", close_them):
        try:
            with capture_output(stdout=False, stderr=False):
                plt.figure()  # so that the answer does not draw into a figure that was open already
                value = draw()
        finally:
            close_them()
    found = [axes for made in [*figures, value] for axes in _axes_in(made)]
    return [_read(axes) for axes in dict.fromkeys(found) if axes.has_data()]
