"""How long a newcomer waits on the site. Arguments: built sites to compare, or none to build and time today's.

Each visit is by a browser that has never seen the site. The sites take turns, and each figure is the median of five.
The files come from this machine, so a real visit also takes the time to download them.
"""

import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.benchmarks import timed
from tests.support import lab, lite
from tests.support.samples import simgames
from tests.tools import parts

VISITS = 5


def make_a_move(stepper):
    stepper.get_by_role("button", name="Next").click()
    stepper.get_by_text("Round 1: ").first.wait_for(state="attached")


def play_on_the_front_page(page, address):
    page.goto(f"{address}/index.html", wait_until="commit")
    make_a_move(page.locator(".stepper"))


def play_in_the_notebook(page):
    """Chapter 0's first game, as its first paragraph says."""
    page.get_by_role("link", name="Run it in your browser").click()
    lite.wait_for_python(page)
    lite.run_cell(page, 1)
    lite.run_cell(page, 2)
    make_a_move(page.locator(".sg-panel"))


def visit(chromium, site, address):
    page = lite.new_page(chromium)
    seconds = {}
    if (site / "_frames").exists():
        seconds["from asking for the front page to its first move"] = timed(
            lambda: play_on_the_front_page(page, address)
        )[0]
    page.goto(f"{address}/00_start_here.html")
    seconds["from the click to a move in the notebook"] = timed(lambda: play_in_the_notebook(page))[0]
    page.context.close()
    return seconds


if __name__ == "__main__":
    with ExitStack() as stack:
        sites = [Path(argument).resolve() for argument in sys.argv[1:]]
        if not sites:
            sites = [Path(stack.enter_context(tempfile.TemporaryDirectory()), "site")]
            assert simgames("site", sites[0], "--pyodide", parts.PYODIDE) == 0
        addresses = [stack.enter_context(lite.served(site)) for site in sites]
        chromium = stack.enter_context(lab.browser())
        rounds = [[visit(chromium, *pair) for pair in zip(sites, addresses)] for _ in range(VISITS)]
        for site, visits in zip(sites, zip(*rounds)):
            for label in visits[0]:
                times = [seconds[label] for seconds in visits]
                print(f"{site.name}: {median(times):.1f} s ({min(times):.1f} to {max(times):.1f}) {label}")
