"""A picture made of a few kinds of shape. It can be drawn as SVG (quick) or as a PNG (shows anywhere)."""

import io
import math
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

# Every picture paints its own background, so it looks the same in the light and the dark theme.
INK, PAPER, FAINT, FELT, GOLD = "#1b1b1b", "#ffffff", "#d5d9dd", "#14513a", "#ffd45e"
# Okabe and Ito's colors, which people without full color vision can tell apart, each with its own dashes.
LINE_COLORS = ("#0072b2", "#d55e00", "#1b1b1b", "#009e73", "#cc79a7")
LINE_DASHES: tuple[tuple[float, ...], ...] = ((), (3, 1.2), (1, 1.2), (5, 1.2, 1, 1.2), (2, 2.5))

MONO_WIDTH = 0.602  # of a letter of code, as a share of its size

Point = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    edge: str = "none"
    edge_width: float = 1
    radius: float = 0
    dashes: tuple[float, ...] = ()  # of the edge, in its widths


class Text(NamedTuple):
    x: float
    y: float  # of the middle of the letters
    words: str
    size: float = 18
    color: str = INK
    anchor: str = "start"  # or "middle" or "end"
    bold: bool = False
    mono: bool = False  # for code


class Line(NamedTuple):
    points: Sequence[Point]
    color: str = INK
    width: float = 2
    dashes: tuple[float, ...] = ()  # in line widths


Shape = Rect | Text | Line


def dot(x: float, y: float, radius: float, color: str) -> Rect:
    return Rect(x - radius, y - radius, 2 * radius, 2 * radius, color, radius=radius)


def arrow(start: Point, end: Point) -> list[Shape]:
    backward = math.atan2(start[1] - end[1], start[0] - end[0])
    left, right = ((end[0] + 9 * math.cos(backward + a), end[1] + 9 * math.sin(backward + a)) for a in (-0.45, 0.45))
    return [Line([start, end], INK, 1.5), Line([left, end, right], INK, 1.5)]


class Scene(NamedTuple):
    width: int
    height: int
    description: str
    shapes: list[Shape]
    background: str = PAPER

    def svg(self) -> str:
        backdrop = Rect(0, 0, self.width, self.height, self.background, radius=8)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {self.height}" role="img" '
            f'aria-label="{escape(self.description)}" font-family="DejaVu Sans, Verdana, sans-serif" '
            f'style="display:block;width:100%;max-width:{self.width}px">'
            f"{''.join(map(_svg, [backdrop, *self.shapes]))}</svg>"
        )

    def png(self) -> bytes:
        # At 72 dots an inch, one of matplotlib's points is one of our pixels.
        figure = Figure(figsize=(self.width / 72, self.height / 72), facecolor=self.background)
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        axes.set_axis_off()
        style: dict[str, Any]
        for layer, s in enumerate(self.shapes):
            if isinstance(s, Rect):
                style = {"fc": s.fill, "ec": s.edge, "lw": s.edge_width, "zorder": layer}
                style["ls"] = (0, s.dashes) if s.dashes else "solid"
                corners = f"round,pad=0,rounding_size={s.radius}"
                axes.add_patch(FancyBboxPatch((s.x, s.y), s.width, s.height, corners, **style))
            elif isinstance(s, Text):
                style = {"size": s.size, "color": s.color, "weight": "bold" if s.bold else "normal", "zorder": layer}
                style["family"] = "DejaVu Sans Mono" if s.mono else "DejaVu Sans"
                side = {"start": "left", "middle": "center", "end": "right"}[s.anchor]
                axes.text(s.x, s.y + 0.35 * s.size, s.words, ha=side, parse_math=False, **style)
            else:
                axes.plot(*zip(*s.points), color=s.color, lw=s.width, ls=(0, s.dashes), zorder=layer)
        return png_of(figure, dpi=108)


def png_of(figure: Figure, dpi: float) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=dpi, metadata={"Software": None})
    return buffer.getvalue()


def _dash_array(dashes: tuple[float, ...], width: float) -> str:
    return " ".join(f"{dash * width:g}" for dash in dashes) or "none"


def _svg(s: Shape) -> str:
    if isinstance(s, Rect):
        dashed = f' stroke-dasharray="{_dash_array(s.dashes, s.edge_width)}"' if s.dashes else ""
        return (
            f'<rect x="{s.x:g}" y="{s.y:g}" width="{s.width:g}" height="{s.height:g}" rx="{s.radius:g}" '
            f'fill="{s.fill}" stroke="{s.edge}" stroke-width="{s.edge_width:g}"{dashed}/>'
        )
    if isinstance(s, Text):
        bold = ' font-weight="bold"' if s.bold else ""
        family = ' font-family="DejaVu Sans Mono, Menlo, Courier New, monospace"' if s.mono else ""
        return (
            f'<text x="{s.x:g}" y="{s.y + 0.35 * s.size:g}" font-size="{s.size:g}" fill="{s.color}" '
            f'text-anchor="{s.anchor}"{bold}{family}>{escape(s.words)}</text>'
        )
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in s.points)
    dashes = _dash_array(s.dashes, s.width)
    stroke = f'stroke="{s.color}" stroke-width="{s.width:g}" stroke-dasharray="{dashes}"'
    return f'<polyline points="{points}" fill="none" {stroke}/>'
