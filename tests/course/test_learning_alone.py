"""A learner alone, in a real JupyterLab: chapter 0 followed to the letter, and a lesson taken up again."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from helpers import bank
from tests.support import lab, lite
from tests.support.lessons import folded_answer
from tests.support.samples import COURSE
from tests.support.vocabulary import cells_of
from tests.tools.signposts import ROUTE

pytestmark = lab.needs_chromium
expect.set_options(timeout=30_000)
KERNEL = "window.jupyterapp.shell.currentWidget.sessionContext.session.kernel"


@pytest.fixture(scope="module")
def open_page(tmp_path_factory, chromium):
    folder = tmp_path_factory.mktemp("alone")
    for name in "route.toml", "00_start_here.ipynb", "01_war.ipynb":
        shutil.copy(COURSE / name, folder)
    with lab.server(folder) as server:
        yield lambda path: lab.open_notebook(chromium, server, path, run=False)


def press(page, times):
    for _ in range(times):
        page.keyboard.press("Shift+Enter")
        page.evaluate(f"{KERNEL}.requestExecute({{code: '', silent: true}}).done.then(() => 0)")
        page.wait_for_timeout(300)


def cell_with(page, words):
    """Scroll to it. JupyterLab draws only the cells that are near the screen."""
    place = lite.place_of(page, words)
    page.evaluate(f"{lab.NOTEBOOK}.scrollToItem({place}, 'center')")
    return page.locator(f'.jp-Cell[data-windowed-list-index="{place}"]:visible')


def click_text(page, words):
    cell_with(page, words).locator("p", has_text=words).click(position={"x": 4, "y": 8})


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.get_by_role("menuitem", name=item).click()


def is_folded(page, words):
    return page.evaluate(f"{lite.CELLS}[{lite.place_of(page, words)}].inputHidden")


def test_chapter_0_works_as_it_says_and_shows_no_answer(open_page):
    page = open_page("00_start_here.ipynb")
    click_text(page, "Then hold Shift and press Enter, three times.")
    press(page, 3)
    for card in "9", "8":  # one from each pile
        expect(page.locator(".sg-panel svg").get_by_text(card, exact=True).last).to_be_in_viewport()
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.locator(".sg-panel")).to_contain_text("Round 1: 8 beats 5")
    assert is_folded(page, "def get_the_course")

    click_text(page, "click once on the text above it, and press Shift+Enter twice.")
    press(page, 2)
    assert page.evaluate(f"{lab.NOTEBOOK}.activeCellIndex") == lite.place_of(page, "check_installation()") + 1
    assert is_folded(page, "check_installation()")

    click_text(page, "Run this cell, which fetches the tools for that.")
    press(page, 2)
    click_text(page, "click this text, and press Shift+Enter twice")
    press(page, 2)
    predict = cell_with(page, "00_start_here/1")
    expect(predict.get_by_role("button", name="4")).to_be_visible()
    predict.locator(".jp-Placeholder-content").click()  # unfolded, it still has no answer
    assert "remembers every run" not in predict.inner_text()
    predict.get_by_role("button", name="4").click()
    expect(predict).to_contain_text("✓ Right")

    hints = cell_with(page, "Under every Your turn there are hints")
    hints.get_by_text("Hint", exact=True).dblclick()
    assert "2 * 5" not in hints.inner_text()
    page.close()


def test_a_half_done_lesson_is_taken_up_with_a_new_kernel(open_page):
    page = open_page("01_war.ipynb")
    cells = cells_of(ROUTE[1])
    stop = next(place for place, cell in enumerate(cells) if "stop" in cell.metadata.get("tags", []))
    tasks = [place for place, cell in enumerate(cells) if "your-turn" in cell.metadata.get("tags", [])]
    following = next(place for place in tasks if place > stop)
    for place in [*(place for place in tasks if place < stop), following]:
        lite.type_over(page, lite.place_of(page, cells[place + 1].source) - 1, folded_answer(cells[place + 2]))
    click_text(page, "By next time, Python will have forgotten")
    choose(page, "Run", "Run All Above Selected Cell")
    press(page, 1)
    lab.command(page, "docmanager:save")
    page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.close()

    page = open_page("00_start_here.ipynb")
    lite.run_cell(page, lite.place_of(page, "checks.progress()"))
    route = cell_with(page, "checks.progress()")
    expect(route).to_contain_text(f"{tasks.index(following)} of {len(tasks)}")
    heading = route.get_by_role("link", name="1. War, at").inner_text().partition(", at ")[2]
    route.get_by_role("link", name="1. War, at").click()
    expect(page.get_by_role("heading", name=heading).first).to_be_in_viewport()
    page.evaluate("window.jupyterapp.shell.currentWidget.content.mode = 'edit'")  # as JupyterLab may, on a busy machine
    page.wait_for_function("window.jupyterapp.shell.currentWidget.content.activeCell.rendered")
    page.wait_for_function(f"{KERNEL.replace('.kernel', '?.kernel')}?.status == 'idle'")

    game = cell_with(page, "war_stepper([4, 6, 5")
    expect(game.locator("img")).to_have_count(1)  # its saved picture, and not "model not found"

    check = lite.place_of(page, cells[following + 1].source)
    said = lite.text_of(lite.run_cell(page, check))
    assert "Run All Above Selected Cell" in said and "not defined" not in said
    choose(page, "Run", "Run All Above Selected Cell")
    assert lite.text_of(lite.run_cell(page, check)).startswith("✓")

    lite.run_cell(page, check - 1, "checks.review(2)")
    review = cell_with(page, "checks.review(")
    expect(review).to_contain_text("Review, 1 of 2.")
    for choice in review.locator(".widget-hbox button").all()[:2]:  # one of these is wrong
        choice.click()
        expect(choice).to_have_class(re.compile("mod-active"))
    section = review.get_by_role("link").inner_text()
    assert section in [entry["section"].replace("`", "") for entry in bank.questions_of("01_war")]
    review.get_by_role("link").click()
    expect(page.get_by_role("heading", name=section).first).to_be_in_viewport()
