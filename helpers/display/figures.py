"""Matplotlib figures: the course's style, and a way to show one together with its description."""

from base64 import b64encode
from html import escape
from typing import Any

import matplotlib as mpl
from IPython.display import display
from matplotlib.figure import Figure

from .scene import FAINT, LINE_COLORS, PAPER, Scene, png_of

Bundle = tuple[dict[str, Any], dict[str, Any]]  # a notebook output's data and metadata, by MIME type


def use_course_style() -> None:
    """Large type, a solid background for the dark theme, and lines that differ by more than color."""
    lines = mpl.rcsetup.cycler(color=LINE_COLORS, linestyle=["-", "--", ":", "-.", (0, (2, 3))])
    mpl.rc("figure", figsize=(8.6, 2.9), facecolor=PAPER)
    mpl.rc("figure.constrained_layout", use=True)
    mpl.rc("font", size=13)
    mpl.rc("lines", linewidth=2)
    mpl.rc("axes", prop_cycle=lines, grid=True, axisbelow=True, titlesize=13)
    mpl.rc("axes.spines", top=False, right=False)
    mpl.rc("grid", color=FAINT, linewidth=0.6)


def _bundle(png: bytes, width: float, description: str, **notes: object) -> Bundle:
    data = {"image/png": b64encode(png).decode(), "text/plain": description}
    return data, {"image/png": {"width": round(width), "alt": description, **notes}}


def scene_bundle(scene: Scene) -> Bundle:
    return _bundle(scene.png(), scene.width, scene.description)


def show_scene(scene: Scene) -> None:
    data, metadata = scene_bundle(scene)
    display(data, metadata=metadata, raw=True)


def figure_bundle(figure: Figure, description: str) -> Bundle:
    labels = [[axes.get_xlabel(), axes.get_ylabel()] for axes in figure.axes if axes.get_label() != "<colorbar>"]
    return _bundle(png_of(figure, dpi=150), 100 * figure.get_figwidth(), description, axis_labels=labels)


def show(description: str, figure: Figure | None = None) -> None:
    """Show the current figure, with words for whoever cannot see it.

    JupyterLab drops an image's alternative text, so the words also appear as a caption.
    """
    import matplotlib.pyplot as plt  # slow to import, and the widgets do without it

    figure = figure or plt.gcf()
    data, metadata = figure_bundle(figure, description)
    plt.close(figure)
    display(data, metadata=metadata, raw=True)
    display({"text/html": f"<small><i>{escape(description)}</i></small>"}, raw=True)
