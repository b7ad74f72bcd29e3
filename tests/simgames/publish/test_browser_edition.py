"""The browser edition, in Chromium and with no network. Python is slow to start, so only one test starts it."""

import json
import os
import re
import shutil
from contextlib import chdir
from functools import partial
from tempfile import TemporaryDirectory

import nbformat
import pytest
from playwright.sync_api import expect

from tests.support import lab, lite
from tests.support.samples import read_csv, simgames
from tests.tools import parts

pytestmark = [lab.needs_chromium, parts.needs_parts]
expect.set_options(timeout=30_000)
WAR = "exercises/war.ipynb"
CONTEXT = "window.jupyterapp.shell.currentWidget.context"
RIGHT = "def deal_out(deck):\n    return deck[::2], deck[1::2]"
ENDLESS = (
    "def deal_out(deck):\n    while True:\n        try:\n            deck = deck\n        except:\n            pass"
)
# Storage does its work, but its answer to a save is held back until `release()`.
HOLD_SAVES = """() => {
    const contents = window.jupyterapp.serviceManager.contents, save = contents.save.bind(contents);
    const released = new Promise(resolve => window.release = resolve);
    contents.save = async (...given) => {
        const answer = await save(...given);
        window.isHeld = true;
        await released;
        return answer;
    };
}"""
AN_HOUR_PASSES = """() => {
    const Real = Date;
    window.Date = class extends Real {
        constructor(...given) { super(...(given.length ? given : [Real.now() + 3600_000])) }
    };
}"""


def build(folder, through):
    with TemporaryDirectory() as here, chdir(here):
        assert simgames("site", folder, "--pyodide", parts.PYODIDE, "--through", through) == 0
        assert os.listdir() == []
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("host") / "games", "war")


@pytest.fixture(scope="module")
def address(site):
    with lite.served(site) as address:
        yield address


@pytest.fixture
def new_device(chromium):
    yield partial(lite.new_page, chromium)
    for context in chromium.contexts:
        context.close()


def open_war(page, address):
    """Go to the exercise as a student does, and return the place of its first answer."""
    lite.never_start_python(page)
    page.bring_to_front()  # in a tab that is behind another, JupyterLab may open a notebook and not make it current
    page.goto(f"{address}/exercises/war.html")
    page.get_by_role("link", name="Run it in your browser").click()
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
    return lite.place_of(page, "def deal_out")


def wait_until_saved(page):
    page.wait_for_function(f"!{CONTEXT}.model.dirty", timeout=30_000)


def stored(page, path):
    read = "path => window.jupyterapp.serviceManager.contents.get(path, {content: true})"
    return [cell["source"] for cell in page.evaluate(read, path)["content"]["cells"]]


def file_download(page):
    page.get_by_role("menuitem", name="File", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="Download").click()
    return download.value


def book_download(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the notebook").click()
    return download.value


def sources_in(download):
    assert download.suggested_filename == "war.ipynb"
    return [cell.source for cell in nbformat.read(download.path(), 4).cells]


def upload(page, name, text):
    """Return the page's message."""
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload your work").click(timeout=30_000)
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()})
    return page.locator(".ways").get_by_role("status")


def answered(site, answer):
    notebook = nbformat.read(site / "lite/files" / WAR, 4)
    next(cell for cell in notebook.cells if cell.source.startswith("def deal_out")).source = answer
    return json.dumps(notebook)


def test_a_slow_save_brings_no_dialog_and_no_answer_is_left_behind(address, new_device):
    page = new_device()
    answer = open_war(page, address)
    lite.type_over(page, answer, "def deal_out(deck): 1")
    wait_until_saved(page)
    page.evaluate(AN_HOUR_PASSES)
    page.evaluate(HOLD_SAVES)
    lite.type_over(page, answer, "def deal_out(deck): 2")
    page.wait_for_function("window.isHeld")
    lite.type_over(page, answer, "def deal_out(deck): 3")
    page.evaluate(f"void {CONTEXT}.save()")  # as Ctrl+S does, while the autosave is unfinished
    stored(page, WAR)  # by now, a save that did not wait for its turn has seen a newer file
    expect(page.get_by_text("File Changed")).to_have_count(0)

    page.get_by_role("menuitem", name="Help", exact=True).click()  # a browser only asks somebody who has clicked
    page.keyboard.press("Escape")
    page.once("dialog", lambda prompt: prompt.dismiss())
    with page.expect_event("dialog") as prompt:
        page.evaluate("setTimeout(() => location.reload())")
    assert prompt.value.type == "beforeunload"

    page.evaluate(AN_HOUR_PASSES)  # JupyterLab's autosave would now rest for ten
    page.evaluate("release()")
    wait_until_saved(page)
    lite.type_over(page, answer, "def deal_out(deck): 4")
    wait_until_saved(page)
    lite.type_over(page, answer, RIGHT)
    assert sources_in(file_download(page))[answer] == RIGHT
    page.goto(f"{address}/exercises/war.html")
    assert sources_in(book_download(page))[answer] == RIGHT


def test_two_tabs_follow_each_other_and_a_real_conflict_keeps_both(address, new_device):
    first = new_device()
    second = first.context.new_page()
    answer = open_war(first, address)
    open_war(second, address)
    lite.type_over(first, answer, "seen by both")
    wait_until_saved(first)
    second.evaluate("dispatchEvent(new Event('focus'))")  # under Playwright, every tab always has the focus
    second.wait_for_function(f"{CONTEXT}.model.toString().includes('seen by both')", timeout=30_000)
    second.evaluate(f"{CONTEXT}.save()")  # a newer file with the same work is no conflict

    lite.type_over(first, answer, "from the first")
    wait_until_saved(first)
    lite.type_over(second, answer, "from the second")
    expect(second.get_by_text("That version is kept as war-copy1.ipynb")).to_be_visible()
    wait_until_saved(second)
    assert stored(second, WAR)[answer] == "from the second"
    assert stored(second, "exercises/war-copy1.ipynb")[answer] == "from the first"


def test_work_is_carried_to_another_device_and_a_wrong_file_is_refused(site, address, new_device):
    page = new_device()
    page.goto(f"{address}/exercises/war.html")
    original = (site / "lite/files" / WAR).read_text("utf-8")
    for name, text, message in [
        ("war.pdf", "%PDF", "war.pdf is not a notebook"),
        ("odd.ipynb", '{"nbformat": 4, "metadata": {}, "cells": [null]}', "odd.ipynb is not a notebook"),
        ("war.ipynb", (site / "lite/files/01_war.ipynb").read_text("utf-8"), "is not the notebook of this page"),
        ("war.ipynb", original, "is the original, with no work in it"),
    ]:
        expect(upload(page, name, text)).to_contain_text(message)
    assert book_download(page).path().read_text("utf-8") == original

    earlier = "def deal_out(deck): return '♠'"
    expect(upload(page, "war.ipynb", answered(site, earlier))).to_contain_text("Your work is now in this browser")
    expect(upload(page, "war (1).ipynb", answered(site, RIGHT))).to_contain_text("as exercises/war-copy1.ipynb")
    answer = open_war(page, address)
    assert lite.sources(page)[answer] == RIGHT
    assert stored(page, "exercises/war-copy1.ipynb")[answer] == earlier


def test_a_student_who_comes_back_on_a_phone_carries_on_and_finds_the_book_again(site, address, new_device):
    notebook = json.loads((site / "lite/files/01_war.ipynb").read_bytes())
    tasks = [cell for cell in notebook["cells"] if "check" in cell["metadata"].get("tags", [])]
    name = re.search(r'task\("(\w+)', tasks[1]["source"])[1]
    tasks[1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": f"✓ {name}: passed"}]
    notebook["cells"][notebook["cells"].index(tasks[1]) - 1]["source"] = "# my answer"
    page = new_device(viewport={"width": 390, "height": 780}, has_touch=True)
    lite.never_start_python(page)
    page.goto(f"{address}/01_war.html")
    expect(upload(page, "01_war.ipynb", json.dumps(notebook))).to_contain_text("Your work is now in this browser")

    page.goto(f"{address}/index.html")
    expect(page.locator(".route tr", has_text="1. War")).to_contain_text(f"◐ 1 of {len(tasks)}")
    link = page.get_by_role("link", name="Carry on: 1. War, at ")
    heading = link.inner_text().partition(", at ")[2]
    link.click()
    expect(page.get_by_role("button", name="Run them")).to_be_visible()
    expect(page.get_by_role("heading", name=heading)).to_be_in_viewport()
    expect(page.get_by_text("Python is starting")).to_be_visible()
    expect(page.get_by_role("button", name="▶ Run")).to_be_in_viewport()
    assert page.locator(".jp-Notebook").bounding_box()["width"] > 370
    outputs = page.evaluate(f"{lite.CELLS}.flatMap(cell => cell.model.outputs?.toJSON() ?? [])")
    assert outputs and "\\n," not in json.dumps(outputs)

    page.get_by_role("button", name="Not now").tap()
    page.get_by_role("menuitem", name="File", exact=True).tap()
    with page.expect_download():
        page.get_by_role("menuitem", name="Download").tap()
    page.get_by_role("menuitem", name="File", exact=True).tap()
    page.get_by_role("menuitem", name="Rename Notebook").tap()
    page.wait_for_timeout(500)  # the tap's click comes a little later
    page.get_by_role("button", name="Cancel").tap(timeout=30_000)
    lite.type_over(page, 2, "typed just before leaving")
    page.evaluate(f"{lab.NOTEBOOK}.activeCellIndex = {lite.CELLS}.length - 1")
    page.get_by_role("link", name="2. Endless War").last.click()
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.path == '02_endless_war.ipynb'")
    assert lite.open_tabs(page) == ["02_endless_war.ipynb"]
    assert stored(page, "01_war.ipynb")[2] == "typed just before leaving"
    page.get_by_role("link", name="← Book").click()
    page.wait_for_url("**/02_endless_war.html")
    for address_before in (
        "**/lab/index.html?*workspace=02_*",
        "**/lab/index.html?*workspace=01_*",
        "**/games/index.html",
    ):
        page.go_back()
        page.wait_for_url(address_before)


def test_a_python_that_cannot_be_downloaded_is_named(address, new_device):
    page = new_device()
    page.context.route("**/pyodide/pyodide.mjs", lambda route: route.abort())
    page.goto(f"{address}/lite/lab/index.html?path={WAR}")
    expect(page.get_by_text("Python could not be downloaded")).to_be_visible()


def test_a_student_with_only_a_browser(tmp_path, site, address, new_device, monkeypatch):
    page = new_device()
    page.goto(f"{address}/index.html")
    page.get_by_role("article").get_by_role("link", name="1. War").click()
    page.get_by_role("link", name="Run it in your browser").click()
    lite.wait_for_python(page)
    assert "saved in this browser" in lite.text_of(lite.run_cell(page, 1))
    lite.run_cell(page, lite.place_of(page, "from helpers import checks"))
    assert (site / "lite/work/bytecode").exists() == bool(shutil.which("node"))
    lite.run_cell(page, lite.place_of(page, "war_stepper(["))
    page.locator(".sg-panel").get_by_role("button", name="Next").click()
    expect(page.locator(".sg-panel")).to_contain_text("Round 1: 6 beats 4")
    expect(page.locator(".sg-status")).to_be_hidden()
    page.get_by_role("textbox", name="Pile 1").fill("ace")
    page.get_by_role("button", name="Play these").click()
    expect(page.locator(".sg-note")).to_be_visible()

    # This Pyodide has no matplotlib, as if its download had failed.
    assert lite.run_cell(page, 1, "import matplotlib.pyplot as plt\nfrom helpers import war") == []
    for plot in "figure, axes = plt.subplots()", "from helpers.display import show\nshow('a plot')":
        [output] = lite.run_cell(page, 1, plot)
        assert output["output_type"] == "stream" and "could not download matplotlib" in output["text"]
    assert "could not download" in lite.text_of(lite.run_cell(page, 1, "checks.check_installation()"))
    assert "No module named 'no_such'" in lite.text_of(lite.run_cell(page, 1, "import no_such"))
    complete = (
        "code => jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestComplete({code, cursor_pos: 7})"
    )
    assert any("play" in match for match in page.evaluate(complete, "war.pla")["content"]["matches"])
    assert (
        lite.text_of(lite.run_cell(page, 1, "import piplite\nprint(len(piplite.piplite._PIPLITE_URLS) > 0)"))
        == "True\n"
    )
    wait_until_saved(page)

    page.goto(f"{address}/exercises/war.html")
    page.get_by_role("link", name="Run it in your browser").click()
    lite.wait_for_python(page)
    assert lite.open_tabs(page) == ["war.ipynb"]  # chapter 1 does not come back, to start a second Python
    answer = lite.place_of(page, "def deal_out")
    assert "Run All Above" in lite.text_of(lite.run_cell(page, answer + 1))  # no cell has been run yet
    lite.run_cell(page, lite.place_of(page, "from helpers import checks"))
    for source, verdict in ("def deal_out(deck): return deck", "✗"), (ENDLESS, "ran out of time"), (RIGHT, "✓"):
        lite.run_cell(page, answer, source)
        assert verdict in lite.text_of(lite.run_cell(page, answer + 1))
    wait_until_saved(page)
    setup = lite.sources(page)[1]
    assert "Exercise: War  1 of 7" in lite.run_cell(page, 1, "checks.progress()")[0]["data"]["text/plain"]
    lite.run_cell(page, 1, "review = checks.review(1, or_else='01_war')\nreview.guess(review.question.answer)")
    lite.run_cell(page, 1, setup)
    wait_until_saved(page)

    monkeypatch.setenv("PATH", "")  # the next week, on a machine without Node.js
    build(site, "04")
    monkeypatch.undo()
    page.reload()
    lite.wait_for_python(page)
    assert lite.sources(page)[answer] == RIGHT
    file_download(page).save_as(tmp_path / "in/ada.ipynb")

    # The new week's files have arrived. This kernel will do for them, since starting another is slow.
    tests = "from helpers.checks import run_pytest\nrun_pytest('../first_tests')"
    assert "1 failed" in lite.text_of(lite.run_cell(page, 1, tests))
    lite.run_cell(page, 1, "open('../first_tests/test_scoring.py', 'w').write('def test_it(): assert True')")
    assert "1 passed" in lite.text_of(lite.run_cell(page, 1, tests))
    assert "01_war/" in lite.text_of(lite.run_cell(page, 1, "print(open('../.review.json').read())"))
    assert page.elsewhere == []

    assert simgames("grade", "war", tmp_path / "in", "--out", tmp_path / "out") == 0
    row = read_csv(tmp_path / "out/grades.csv")["ada"]
    assert (row["score"], row["deal_out"], row["status"]) == ("4", "4", "ok")
