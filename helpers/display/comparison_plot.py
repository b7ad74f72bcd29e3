"""The histogram that shows a comparison of two Qwixx strategies."""

import numpy as np
from matplotlib.figure import Figure

from .. import qwixx
from .scene import INK, LINE_COLORS


def comparison_figure(comparison: qwixx.Comparison) -> Figure:
    figure = Figure()
    axes = figure.subplots()
    bins = np.arange(comparison.scores.min() // 5 * 5, comparison.scores.max() + 6, 5).tolist()
    mine, theirs = comparison.scores.T
    axes.hist(mine, bins, color=LINE_COLORS[0], alpha=0.6, label=comparison.names[0].strip("_"))
    axes.hist(theirs, bins, histtype="step", color=INK, linewidth=2, label=comparison.names[1].strip("_"))
    axes.set(xlabel="Final score", ylabel="Games", title=repr(comparison))
    axes.legend()
    return figure
