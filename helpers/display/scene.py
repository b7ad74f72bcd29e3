"""A picture made of a few kinds of shape. It can be drawn as SVG (quick) or as a PNG (shows anywhere)."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

# Every picture paints its own background, so it looks the same in the light and the dark theme.
INK = "#1b1b1b"
PAPER = "#ffffff"
FAINT = "#d5d9dd"
FELT = "#14513a"
GOLD = "#ffd45e"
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

    def svg_pieces(self) -> list[str]:
        """The opening tag, each shape, and the closing tag."""
        backdrop = Rect(0, 0, self.width, self.height, self.background, radius=8)
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {self.height}" role="img" '
            f'aria-label="{escape(self.description)}" font-family="DejaVu Sans, Verdana, sans-serif" '
            f'style="display:block;width:100%;max-width:{self.width}px">'
        )
        return [opening, *map(_svg, [backdrop, *self.shapes]), "</svg>"]

    def svg(self) -> str:
        return "".join(self.svg_pieces())

    def png(self) -> bytes:
        from .png import png_of_scene

        return png_of_scene(self)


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
