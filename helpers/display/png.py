"""Pictures as PNG, which is what a notebook saves. Matplotlib is slow to import, so this is imported only for that."""

import io
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from .scene import Rect, Scene, Text


def png_of(figure: Figure, dpi: float) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=dpi, metadata={"Software": None})
    return buffer.getvalue()


def png_of_scene(scene: Scene) -> bytes:
    # At 72 dots an inch, one of matplotlib's points is one of our pixels.
    figure = Figure(figsize=(scene.width / 72, scene.height / 72), facecolor=scene.background)
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.width), ylim=(scene.height, 0))
    axes.set_axis_off()
    style: dict[str, Any]
    for layer, s in enumerate(scene.shapes):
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
