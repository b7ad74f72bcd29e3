"""Many players play the same number of hands: the histogram of their means, and their 95% intervals."""

from __future__ import annotations

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from .panel import Panel, row
from .scene import INK, LINE_COLORS, Line, Rect, Scene, Shape, Text, dot

HANDS = (25, 50, 100, 200, 400, 800, 1600, 3200, 6400)
PLAYERS = 2000
INTERVALS = 100
BINS = 56
BLUE, ORANGE = LINE_COLORS[:2]
TOP = 62  # of both charts
BOTTOM = 332
HISTOGRAM_LEFT = 25
INTERVALS_LEFT = 475
CHART_WIDTH = 400


class SamplingExplorer(Panel):
    def __init__(self, gains: np.ndarray, chances: np.ndarray, seed: int | np.random.Generator | None) -> None:
        super().__init__()
        self.gains = gains
        self.chances = chances
        self.rng = np.random.default_rng(seed)
        self.truth = float(gains @ chances)
        # The axis stays the same for every number of hands, so that the reader sees the picture narrow.
        self.reach = 4 * float(np.sqrt((gains - self.truth) ** 2 @ chances / HANDS[0]))
        self.slider = widgets.SelectionSlider(
            options=HANDS, value=100, description="Hands", layout={"flex": "1 1 300px"}
        )
        self.slider.observe(self.on(self.draw), "value")
        self.draw()
        self.lay_out(self.picture, row(self.button("Draw again", self.draw), self.slider))

    def draw(self) -> None:
        """A player's mean and margin depend only on how often each gain came up, so we draw just those counts."""
        hands = self.slider.value
        shares = self.rng.multinomial(hands, self.chances, size=PLAYERS) / hands
        self.means = shares @ self.gains
        squared_distances = (self.gains - self.means.reshape(-1, 1)) ** 2
        deviations = np.sqrt((shares * squared_distances).sum(axis=1))
        self.margins = 1.96 * deviations / np.sqrt(hands)

    @property
    def holds_truth(self) -> np.ndarray:
        """For each interval that is drawn, whether the expected value lies inside it."""
        return (np.abs(self.means - self.truth) <= self.margins)[:INTERVALS]

    def _x(self, left: float, gain: float) -> float:
        from_middle = np.clip((gain - self.truth) / self.reach, -1, 1)
        return float(left + CHART_WIDTH * (1 + from_middle) / 2)

    def _axis(self, left: float, title: str, finding: str) -> list[Shape]:
        middle = self._x(left, self.truth)
        shapes: list[Shape] = [
            Text(left, 16, title, 17, bold=True),
            Text(left, 40, finding, 17),
            Line([(left, BOTTOM), (left + CHART_WIDTH, BOTTOM)], INK, 1),
            Line([(middle, TOP - 4), (middle, BOTTOM)], INK, 1.5, dashes=(4, 3)),
            Text(middle, BOTTOM + 38, "Mean gain (dashed: the truth)", 16, anchor="middle"),
        ]
        for part in -0.75, -0.375, 0, 0.375, 0.75:
            gain = self.truth + part * self.reach
            x = self._x(left, gain)
            shapes.append(Line([(x, BOTTOM), (x, BOTTOM + 5)], INK, 1))
            shapes.append(Text(x, BOTTOM + 16, f"{gain:+.2f}", 15, anchor="middle"))
        return shapes

    def _bars(self) -> list[Shape]:
        # The means of a few hands can take only certain values. Bins that are as wide as a whole number of those
        # steps hold the same number of them, and so give the bars no false gaps.
        smallest_step = np.diff(np.unique(self.gains)).min() / self.slider.value
        wanted = min(2 * self.reach / BINS, self.means.std() / 2)
        width = smallest_step * max(2, 2 * round(wanted / smallest_step / 2))
        edges = np.arange(self.means.min() - smallest_step / 2, self.means.max() + width, width)
        counts, _ = np.histogram(self.means, edges)
        shapes: list[Shape] = []
        for low, count in zip(edges, counts):
            left = self._x(HISTOGRAM_LEFT, low)
            right = self._x(HISTOGRAM_LEFT, low + width)
            height = (BOTTOM - TOP) * count / counts.max()
            shapes.append(Rect(left, BOTTOM - height, right - left, height, BLUE, BLUE, 0.5))
        return shapes

    def _intervals(self) -> list[Shape]:
        shapes: list[Shape] = []
        for number, (mean, margin, is_hit) in enumerate(zip(self.means, self.margins, self.holds_truth)):
            y = TOP + (BOTTOM - TOP - 4) * number / INTERVALS
            ends = [(self._x(INTERVALS_LEFT, end), y) for end in (mean - margin, mean + margin)]
            shapes.append(Line(ends, BLUE, 1) if is_hit else Line(ends, ORANGE, 3))
            if not is_hit:
                shapes.append(dot(INTERVALS_LEFT + CHART_WIDTH + 10, y, 4, ORANGE))
        return shapes

    def scene(self) -> Scene:
        hands = self.slider.value
        hits = int(self.holds_truth.sum())
        means = f"Means of {PLAYERS:,} players, {hands:,} hands each"
        spread = f"Their standard deviation is {self.means.std():.3f}."
        intervals = f"95% intervals of the first {INTERVALS} players"
        score = f"{hits} hold the truth. A dot marks each miss."
        shapes = self._bars() + self._axis(HISTOGRAM_LEFT, means, spread)
        shapes += self._intervals() + self._axis(INTERVALS_LEFT, intervals, score)
        return Scene(900, BOTTOM + 52, f"{means}, as a histogram. {spread} {intervals}: {score}", shapes)


def sampling_explorer(
    gains: ArrayLike, chances: ArrayLike, seed: int | np.random.Generator | None = None
) -> SamplingExplorer:
    """See how the means of many players spread out, in a game with these gains and their chances.

    A slider sets the number of hands that each player plays, and a button has them all play again.
    """
    gains = np.asarray(gains, dtype=float)
    chances = np.asarray(chances, dtype=float)
    if gains.ndim != 1 or gains.shape != chances.shape:
        raise ValueError("Give two lists of the same length: the possible gains, and the chance of each.")
    if (chances < 0).any() or not np.isclose(chances.sum(), 1):
        raise ValueError(f"The chances must be 0 or more, and add up to 1. These add up to {chances.sum():g}.")
    if not np.isfinite(gains).all() or len(set(gains[chances > 0])) < 2:
        raise ValueError("The game needs at least two different gains that can happen, or nothing would vary.")
    return SamplingExplorer(gains, chances / chances.sum(), seed)
