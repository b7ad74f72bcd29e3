"""Judge a plot by what its axes show: the data, the error bars and the labels. Colors and styles do not matter."""

import math
import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from .drawings import Bar, Drawing, Point, Scale, drawings_by
from .judging import Judged, Judgment, Run
from .values import to_builtin

MARGIN_TOLERANCE = 0.05  # so that 2 will do for 1.96
RANDOM_MARGIN_TOLERANCE = 0.3  # where the answer has played its own games, its margins differ from ours by luck
LEAST_IN_BARS = 0.9  # of the values. A histogram may leave out the far end of a long tail.
FEWEST_BARS = 4
A_SHARE = re.compile(r"(?i)fraction|share|proportion|percent|probability|chance")


class Stage(IntEnum):
    """How far a plot got. Of several plots in one answer, the student is told about the one that got furthest."""

    DATA = 1
    ERROR_BARS = 2
    IN_VIEW = 3
    LABELS = 4
    RIGHT = 5


class Verdict(NamedTuple):
    stage: Stage
    got: str = ""
    fault: str = ""
    flaw: str = ""  # see Judgment


def _label_verdict(drawing: Drawing) -> Verdict:
    if not drawing.across.label:
        return Verdict(
            Stage.LABELS, "the right data, with no label along the bottom", "Call plt.xlabel, before `show`."
        )
    if not drawing.up.label:
        return Verdict(Stage.LABELS, "the right data, with no label at the side", "Call plt.ylabel, before `show`.")
    return Verdict(Stage.RIGHT)


class _Drawn(Judged):
    @abstractmethod
    def _verdict(self, drawing: Drawing, within: float) -> Verdict:
        """How one pair of axes does."""

    def judge(self, run: Run, within: float, seconds: float) -> Judgment:
        """Run the case once, and judge it by the best of the plots that it draws."""
        import matplotlib.pyplot  # noqa: F401  (loading it must not count against the answer's time)

        done = run(drawings_by, 0)
        if done.error:
            return Judgment(done)
        nothing = Verdict(Stage.DATA, "no plot", "It must draw the plot itself, each time that it is called.")
        verdicts = [self._verdict(drawing, within) for drawing in done.value]
        best = max(verdicts, key=lambda verdict: verdict.stage, default=nothing)
        return Judgment(done, best.got, best.fault, needs_note=best.stage <= Stage.ERROR_BARS, flaw=best.flaw)


def _place(x: Any) -> str:
    """The same for 5, 5.0 and "5", since a number on an axis may have been written as a name."""
    with suppress(TypeError, ValueError):
        return f"{round(float(x), 9) + 0:.7g}"
    return str(x)


def _heights(points: list[Point], across: Scale) -> dict[str, list[float]]:
    """By each place along the bottom, how high each thing there is."""
    names = {_place(tick): _place(name) for tick, name in across.names.items()}
    heights = defaultdict(list)
    for x, y in points:
        heights[_place(x)].append(y)
        if _place(x) in names:
            heights[names[_place(x)]].append(y)
    return heights


class Plot(_Drawn):
    """Expect a plot of `y` against `x`, as a line, dots or bars, with both axes labeled. It may show more besides.

    x: numbers or names.
    y: shares from -1 to 1 may also be drawn as percentages. If `y` is random, give the case a `within=`.
    margins: one number, or one for each point. Error bars, or a shaded band, must reach this far each way.
    bars_from_zero: refuse bars on an axis that has been cut off.
    """

    def __init__(
        self,
        x: Sequence[Any],
        y: Sequence[float],
        margins: Sequence[float] | float | None = None,
        bars_from_zero: bool = False,
    ) -> None:
        self.bars_from_zero = bars_from_zero
        self.x = to_builtin(x if isinstance(x, Sequence) else list(x))
        self.y = np.array(list(y), dtype=float)
        if not self.x or len(self.x) != len(self.y):
            raise ValueError(f"A Plot needs one y for each x, but has {len(self.y)} for {len(self.x)}.")
        self.margins = None if margins is None else np.broadcast_to(np.asarray(margins, dtype=float), self.y.shape)

    def __repr__(self) -> str:
        points = [f"({x}, {y:.3g})" for x, y in zip(self.x[:3], self.y)] + (["..."] if len(self.x) > 3 else [])
        with_bars = "" if self.margins is None else "error bars and "
        if self.is_secret:
            return f"a plot of the true values at {', '.join(map(str, self.x))}, with {with_bars}both axes labeled"
        return f"a plot of {', '.join(points)}, with {with_bars}both axes labeled"

    def _verdict(self, drawing: Drawing, within: float) -> Verdict:
        units = [1, 100] if abs(self.y).max() <= 1 else [1]
        upright, turned = (
            max((self._in_units(each, unit, within) for unit in units), key=lambda verdict: verdict.stage)
            for each in (drawing, drawing.turned())
        )
        if upright.stage > Stage.DATA or turned.stage == Stage.DATA:
            return upright
        if drawing.lies_on_its_side or all(isinstance(x, str) for x in self.x):
            return turned if turned.stage != Stage.LABELS else _label_verdict(drawing)
        fault = "The first list that you give to a plot goes across, and the second goes up."
        return Verdict(Stage.DATA, "the right data, with the two axes exchanged", fault)

    def _in_units(self, drawing: Drawing, unit: int, within: float) -> Verdict:
        heights = _heights(drawing.points, drawing.across)
        drawn = []  # for each expected point, the heights that could be it
        for x, y in zip(self.x, self.y):
            there = heights[_place(x)]
            drawn.append([height for height in there if math.isclose(height / unit, y, rel_tol=1e-3, abs_tol=within)])
            if not there:
                return Verdict(Stage.DATA, f"a plot with nothing at {x}", "Check the values that go along the bottom.")
            if not drawn[-1]:
                nearest = min(there, key=lambda height: abs(height / unit - y))
                fault = f"At {x}, the plot is too {'high' if nearest > y * unit else 'low'}."
                fault += "" if self.is_secret else f" It should be near {y:.3g}."
                return Verdict(Stage.DATA, f"a plot with the point ({x}, {nearest:.3g})", fault)
        low, high = drawing.up.limits
        if self.margins is not None:
            marks = _heights(drawing.points + drawing.edges, drawing.across)
            tolerance = MARGIN_TOLERANCE if within < 1e-6 else RANDOM_MARGIN_TOLERANCE
            for x, candidates, margin in zip(self.x, drawn, unit * self.margins):
                if verdict := _error_bar_verdict(x, candidates, margin, marks[_place(x)], tolerance, (low, high)):
                    return verdict
        if np.mean([any(low <= height <= high for height in candidates) for candidates in drawn]) < 0.5:
            return Verdict(Stage.IN_VIEW, "the right data, but most of it is outside the picture", "Check plt.ylim.")
        if self.bars_from_zero and drawing.bar_sets and not low <= 0 <= high:
            fault = "The eye compares the lengths of bars, so they must start at 0."
            return Verdict(Stage.IN_VIEW, f"bars on an axis that starts at {low:g}", fault)
        return _label_verdict(drawing)._replace(flaw=self._flaw(drawing, unit))

    def _flaw(self, drawing: Drawing, unit: int) -> str:
        if drawing.is_invisible:
            return "Nothing can be seen, since a line needs two points. Call plt.plot once, with the two whole lists."
        has_shares_only_upward = abs(self.y).max() <= 1 and all(isinstance(x, int | str) for x in self.x)
        if has_shares_only_upward and A_SHARE.match(drawing.across.label) and not A_SHARE.search(drawing.up.label):
            return "The labels are swapped. plt.xlabel is for the bottom, and plt.ylabel is for the side."
        if unit == 100 and self.y.any() and re.fullmatch(r"(?i)fraction(?!.*(%|percent)).*", drawing.up.label):
            return "The label at the side says fraction, but the plot has percentages."
        return ""


def _error_bar_verdict(
    x: Any, heights: list[float], margin: float, marks: list[float], tolerance: float, limits: tuple[float, float]
) -> Verdict | None:
    """What is wrong with the error bar at one point, if anything. `marks` has the height of all that is drawn there."""

    def ends(height: float, reach: float) -> list[float]:
        """The two ends of an error bar of about this reach, if it is there."""
        wanted = [height - reach, height + reach]
        found = [min(marks, key=lambda mark: abs(mark - end)) for end in wanted]
        return found if np.allclose(found, wanted, rtol=1e-9, atol=tolerance * reach) else []

    if found := next(filter(None, (ends(height, margin) for height in heights)), None):
        if limits[0] <= found[0] and found[1] <= limits[1]:
            return None
        fault = "The limits of the axis hide how long it is. Leave out plt.ylim, or give it more room."
        return Verdict(Stage.IN_VIEW, f"an error bar at {x} that runs out of the picture", fault)
    if max(marks) == min(marks):
        fault = "Give each point its interval, with plt.errorbar and yerr=."
        return Verdict(Stage.ERROR_BARS, f"the right points, with no error bar at {x}", fault)
    fault = f"It should reach about {margin:.2g} above the point, and as far below."
    if any(ends(height, margin / 1.96) for height in heights):
        fault += " This one reaches one standard error, and a margin is 1.96 of them."
    return Verdict(Stage.ERROR_BARS, f"an error bar at {x} that goes from {min(marks):.3g} to {max(marks):.3g}", fault)


class Histogram(_Drawn):
    """Expect a histogram of these values, with both axes labeled. It may have any bins, and show shares."""

    def __init__(self, values: Sequence[float]) -> None:
        self.values = np.array(list(values), dtype=float)

    def __repr__(self) -> str:
        return f"a histogram of the {len(self.values):,} values, with both axes labeled"

    def _possible_edges(self, bars: list[Bar]) -> Iterator[np.ndarray]:
        """Bars may be narrower than their bins. And a value on an edge falls either way, as the edge was rounded."""
        own = np.array([bars[0].start, *(bar.end for bar in bars)])
        middles = np.array([(bar.start + bar.end) / 2 for bar in bars])
        half_step = np.diff(middles).min() / 2
        between = np.array([middles[0] - half_step, *(middles[:-1] + middles[1:]) / 2, middles[-1] + half_step])
        tiny = 1e-9 * (own[-1] - own[0])
        for edges in own, between:
            yield np.append(edges[:-1] - tiny, edges[-1] + tiny)
            if np.allclose(edges[[0, -1]], [self.values.min(), self.values.max()]):
                yield np.histogram_bin_edges(self.values, len(bars))

    def _is_shown_by(self, bars: list[Bar]) -> bool:
        heights = np.array([bar.height for bar in bars], dtype=float)
        for edges in self._possible_edges(bars) if len(bars) > 1 and heights.any() else []:
            if (np.diff(edges) <= 0).any():
                continue
            counts, _ = np.histogram(self.values, edges)
            if counts.sum() >= LEAST_IN_BARS * len(self.values):
                for sizes in heights, heights * np.diff(edges):  # in a density, it is the areas that count
                    if np.allclose(sizes / sizes.sum(), counts / counts.sum()):
                        return True
        return False

    def _verdict(self, drawing: Drawing, within: float) -> Verdict:
        if not drawing.bar_sets:
            return Verdict(Stage.DATA, "a plot with no bars", "plt.hist sorts values into bins, and draws the bars.")
        right = [bars for bars in drawing.bar_sets if self._is_shown_by(sorted(bars))]
        if not right:
            fault = "Is plt.hist given exactly the right values? If you choose the bins, they must cover nearly all."
            return Verdict(Stage.DATA, "bars that do not count these values", fault)
        filled = max(sum(bar.height > 0 for bar in bars) for bars in right)
        if filled < min(FEWEST_BARS, len(set(self.values))):
            return Verdict(Stage.IN_VIEW, f"only {filled} bars", "That hides the shape. Use narrower bins.")
        return _label_verdict(drawing)
