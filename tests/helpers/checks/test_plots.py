"""A plot is judged by what its axes show, whichever of matplotlib's styles drew it."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from helpers import checks
from helpers.checks import questions
from helpers.display import show
from tests.tools.wrong_answers import run_cell

X, Y, MARGINS = [10, 20, 35], np.array([0.3, 0.5, 0.45]), np.array([0.02, 0.03, 0.025])
VALUES = np.random.default_rng(1).geometric(0.1, size=300)
LABELS = 'plt.xlabel("Across"); plt.ylabel("Up")'


def said_of(body, expected):
    notebook = {"__name__": "__main__", "checks": checks, "np": np, "pd": pd, "plt": plt, "Figure": Figure}
    notebook |= {"show": show, "x": X, "y": Y, "m": MARGINS, "values": VALUES, "expected": expected}
    check = '@checks.question("draw", points=1)\ndef _check(q):\n    q.expect("draw()", q.notebook["expected"])'
    open_before = plt.get_fignums()
    said = run_cell(f"def draw():\n    {body}\n{check}", notebook)
    assert plt.get_fignums() == open_before
    assert (questions.results["draw"].share == 1) == said.startswith("✓")
    return " ".join(said.split())


WITH_ERROR_BARS = [
    f"plt.errorbar(x, y, yerr=m); {LABELS}",
    f"plt.errorbar(x, y, yerr=m, fmt='o', capsize=4); plt.axhline(0.5); {LABELS}; plt.show()",
    f"plt.errorbar(x, 100 * y, yerr=100 * m * 2 / 1.96); {LABELS}; show('In percent.')",
    f"[plt.errorbar(*point, fmt='ok') for point in zip(x, y, m)]; {LABELS}; plt.close()",
    f"plt.bar(x, y, yerr=m); {LABELS}",
    f"plt.bar([str(each) for each in x], y, yerr=m); {LABELS}",
    f"plt.barh(x, y, xerr=m); {LABELS}",
    f"plt.plot(x, y); plt.fill_between(x, y - m, y + m); {LABELS}",
    f"plt.scatter(x, y); plt.vlines(x, y - m, y + m); {LABELS}",
    f"plt.errorbar(range(3), y, m); plt.xticks(range(3), x); {LABELS}",
    f"plt.errorbar(x, y, m); plt.xscale('log'); {LABELS}",
    "axes = plt.subplots(2)[1][1]; axes.errorbar(x, y, m); axes.set(xlabel='Across', ylabel='Up')",
    "axes = Figure().add_subplot(xlabel='Across', ylabel='Up'); axes.errorbar(x, y, m)",
    "pd.Series(y, x).plot.bar(yerr=m, xlabel='Across', ylabel='Up')",
    f"plt.plot([1, 2]); plt.show(); plt.errorbar(x, y, m); {LABELS}",
]


@pytest.mark.parametrize("body", WITH_ERROR_BARS)
def test_a_right_plot_with_error_bars(body):
    assert said_of(body, checks.Plot(X, Y, MARGINS)).startswith("✓")


@pytest.mark.parametrize("function", ["plot", "scatter", "step", "stem", "bar", "semilogy"])
def test_a_right_plot(function):
    assert said_of(f"plt.{function}(x, y); {LABELS}", checks.Plot(X, Y)).startswith("✓")


WRONG = {
    "pass": "no plot",
    f"plt.errorbar(x, y + 0.1, m); {LABELS}": "At 10, the plot is too high",
    f"plt.errorbar(range(3), y, m); {LABELS}": "nothing at 10",
    f"plt.errorbar(y, x, xerr=m); {LABELS}": "axes exchanged",
    f"plt.plot(x, y); {LABELS}": "no error bar at 10",
    f"plt.errorbar(x, y, m / 1.96); {LABELS}": "one standard error",
    f"plt.errorbar(x, y, 2 * m); {LABELS}": "should reach about 0.02",
    f"plt.errorbar(x, y, m); plt.ylim(0.29, 0.51); {LABELS}": "runs out of the picture",
    "plt.errorbar(x, y, m); plt.ylabel('Up')": "plt.xlabel",
    "plt.errorbar(x, y, m); plt.xlabel('Across')": "plt.ylabel",
    "plt.errorbar(x, y[:2], m)": "ValueError",
}


@pytest.mark.parametrize("body", WRONG)
def test_a_wrong_plot_is_told_what_is_wrong(body):
    said = said_of(body, checks.Plot(X, Y, MARGINS))
    assert said.startswith("✗") and WRONG[body] in said


def test_bars_may_have_to_start_at_zero():
    honest = checks.Plot(X, Y, bars_from_zero=True)
    assert "must start at 0" in said_of(f"plt.bar(x, y); plt.ylim(0.2, 0.6); {LABELS}", honest)
    assert said_of(f"plt.scatter(x, y); plt.ylim(0.2, 0.6); {LABELS}", honest).startswith("✓")


@pytest.mark.parametrize(
    "body",
    [
        "plt.hist(values)",
        "plt.hist(values, bins=range(1, 40))",
        "plt.hist(values, bins=33, rwidth=0.8)",
        "plt.hist(values, bins=[0, 2, 5, 10, 30, 100], density=True)",
        "plt.hist(values, histtype='step')",
        "plt.hist(values, 17, histtype='stepfilled')",
        "plt.hist(values, orientation='horizontal')",
        "plt.stairs(*np.histogram(values))",
        "plt.bar(*np.unique(values, return_counts=True))",
        "pd.Series(values).plot.hist()",
    ],
)
def test_a_right_histogram(body):
    assert said_of(f"{body}; {LABELS}", checks.Histogram(VALUES)).startswith("✓")


@pytest.mark.parametrize(
    "body, words",
    [
        ("plt.plot(values)", "no bars"),
        ("plt.bar(range(len(values)), values)", "do not count these values"),
        ("plt.hist(values[:200])", "do not count these values"),
        ("plt.hist(values, bins=range(6))", "cover nearly all"),
        ("plt.hist(values, bins=2)", "only 2 bars"),
    ],
)
def test_a_wrong_histogram(body, words):
    assert words in said_of(f"{body}; {LABELS}", checks.Histogram(VALUES))


@pytest.mark.parametrize(
    "body, words",
    [
        (f"[plt.plot(*point) for point in zip(x, y)]; {LABELS}", "Nothing can be seen"),
        ("plt.plot(x, y); plt.xlabel('Share that bust'); plt.ylabel('Card')", "labels are swapped"),
        ("plt.plot(x, 100 * y); plt.xlabel('Card'); plt.ylabel('Fraction that bust')", "has percentages"),
    ],
)
def test_a_flaw_costs_the_tick_and_no_marks(body, words):
    notebook = {"__name__": "__main__", "checks": checks, "plt": plt, "x": X, "y": Y, "expected": checks.Plot(X, Y)}
    check = '@checks.question("draw", points=1)\ndef _check(q):\n    q.expect("draw()", q.notebook["expected"])'
    said = run_cell(f"def draw():\n    {body}\n{check}", notebook)
    assert said.startswith("✗") and words in said and questions.results["draw"].share == 1
