"""Tables of results, as text and as colors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .figures import show_scene
from .scene import INK, PAPER, Rect, Scene, Shape, Text

MAX_NAMES = 12
BLUE = (0, 114, 178)
ORANGE = (213, 94, 0)
GRAY = "#d5d9dd"
FULL_COLOR_AT = 0.3  # a win rate this far from one half


def print_table(headings: Sequence[Any], rows: Sequence[Sequence[Any]]) -> None:
    """Print a list of rows under their headings, with the columns lined up."""
    lines = [[str(item) for item in line] for line in [headings, *rows]]
    for line in lines:
        if len(line) != len(headings):
            raise ValueError(f"There are {len(headings)} headings, but this row has {len(line)} items: {line}.")
    widths = [max(map(len, column)) for column in zip(*lines)]
    for line in lines:
        print("  ".join(item.rjust(width) for item, width in zip(line, widths)).rstrip())


def _shade(rate: float) -> tuple[str, str]:
    """The fill of a square, and a color for its text that can be read on that fill."""
    strength = min(1.0, abs(rate - 0.5) / FULL_COLOR_AT)
    parts = [round(255 + strength * (full - 255)) for full in (BLUE if rate > 0.5 else ORANGE)]
    return "#" + bytes(parts).hex(), PAPER if rate > 0.5 and strength > 0.8 else INK


def heat_map(names: Sequence[str], rates: Mapping[tuple[str, str], float]) -> None:
    """Draw who beat whom. `rates[one, other]` is the share of their games that `one` won."""
    if not 2 <= len(names) <= MAX_NAMES:
        raise ValueError(f"A heat map here takes 2 to {MAX_NAMES} names, not {len(names)}.")
    left = 120
    top = 56
    width = min(110, 770 // len(names))
    height = 36
    shapes: list[Shape] = [Text(left, 14, "Games won (%) by each row, against each column", 17, bold=True)]
    told = []
    for row, one in enumerate(names):
        y = top + height * row
        shapes.append(Text(left - 8, y + height / 2, one[:11], 16, anchor="end"))
        shapes.append(Text(left + width * (row + 0.5), top - 14, one[: width // 10], 16, anchor="middle"))
        for column, other in enumerate(names):
            fill, ink = (GRAY, INK) if one == other else _shade(rates[one, other])
            shapes.append(Rect(left + width * column, y, width, height, fill, "#999999"))
            if one != other:
                percent = f"{100 * rates[one, other]:.0f}"
                shapes.append(Text(left + width * (column + 0.5), y + height / 2, percent, 17, ink, "middle"))
        told.append(f"{one} wins " + ", ".join(f"{rates[one, other]:.0%}" for other in names if other != one))
    description = f"A heat map of win rates, against the others in order: {'; '.join(told)}."
    show_scene(Scene(max(620, left + width * len(names) + 10), top + height * len(names) + 8, description, shapes))
