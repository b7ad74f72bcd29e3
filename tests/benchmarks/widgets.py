"""Milliseconds from a click to the changed picture, and to the first sign of life, in a real JupyterLab."""

import tempfile
from pathlib import Path
from statistics import median

import nbformat

from tests.support import lab
from tests.support.samples import save

LONG = "[2, 3, 1, 10, 8, 6, 5, 7, 9, 4], [6, 4, 2, 10, 3, 9, 5, 1, 8, 7]"
SETUP = """
from helpers import blackjack as bj, qwixx
from helpers.display import *

def pile_total(cards):
    if not cards:
        return 0
    return cards[0] + pile_total(cards[1:])
"""
WIDGETS = {  # each with the controls to click in turn
    "war_stepper()": ["Next"],
    f"war_stepper({LONG})": ["Last", "Back", "First"],
    f"war_stepper({LONG}, seed=1)": ["Deal"],
    "qwixx_sheet(qwixx.house.champion, seed=4)": ["New game"],
    "blackjack_table(bj.strategy_simple, seed=1, bankroll=99)": ["Strategy's move"],
    "qwixx_replay(qwixx.play_game([qwixx.default_strategy] * 2, seed=1))": ["Next"],
    "qwixx_sheet(seed=4)": ["7", "Undo"],
    "rules_explorer()": ["6:5", "3:2"],
    "code_stepper(pile_total, list(range(1, 14)))": ["Next"],
    "sampling_explorer([-1, 0, 1, 1.5], [0.5, 0.08, 0.38, 0.04])": ["Draw again"],
}
CLICK = """(panel, label) => new Promise(done => {
    let sign = Infinity;
    const start = performance.now(), watcher = new MutationObserver(() => {
        watcher.disconnect();
        requestAnimationFrame(() => done([performance.now() - start, Math.min(sign, performance.now() - start)]));
    });
    const look = () => {
        const working = getComputedStyle(panel, '::after');
        if (working.content != 'none' && working.opacity == '1') sign = performance.now() - start;
        else if (performance.now() - start < 1000) requestAnimationFrame(look);
    };
    look();
    watcher.observe(panel.querySelector('svg[role=img]').parentNode, {childList: true});
    [...panel.querySelectorAll('button')].find(button => button.textContent.trim() == label).click();
})"""

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, lab.server(Path(name)) as server, lab.browser() as chromium:
        sources = [SETUP, *WIDGETS]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = list(map(nbformat.v4.new_code_cell, sources))
        save(Path(name, "widgets.ipynb"), nbformat.v4.new_notebook(cells=cells, metadata=kernel))
        page = lab.open_notebook(chromium, server, "widgets.ipynb")
        for index, (source, labels) in enumerate(WIDGETS.items()):
            page.evaluate(f"{lab.NOTEBOOK}.scrollToItem({index + 1})")
            panel = page.locator(".jp-CodeCell").nth(index + 1).locator(".sg-panel")
            panel.scroll_into_view_if_needed()
            times = []
            for label in (labels * 24)[:24]:
                page.wait_for_timeout(250)
                times.append(panel.evaluate(CLICK, label))
            changes, signs = zip(*times)
            figures = f"median {median(changes):4.0f} ms, slowest {max(changes):4.0f} ms"
            first_sign = f"to change or say Working: median {median(signs):3.0f} ms, slowest {max(signs):3.0f} ms"
            print(f"{source[:24]:25}{labels[0]:16}{figures}; {first_sign}")
