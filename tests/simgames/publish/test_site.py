"""The book and the browser edition, in Chromium and with no network."""

import json
import random
import re
import zipfile
from base64 import b64decode
from html import unescape
from urllib.parse import parse_qs, unquote, urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect

from helpers.checks.route import Row, _row_to_carry_on
from helpers.display import war_stepper
from helpers.learner.notebooks import WIDGET, read_standing
from simgames.publish.lending import LEFT_OUT
from tests.support import lab, lite
from tests.support.samples import COURSE, save, simgames
from tests.support.teaching import lesson, unzipped
from tests.tools import parts
from tests.tools.signposts import ROUTE

expect.set_options(timeout=30_000)
PAGES = ["index.html", "running.html", "toolbox/glossary.html", *(s.path.replace(".ipynb", ".html") for s in ROUTE)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "games"
    assert simgames("site", folder, "--url", "https://example.org/games") == 0
    return folder


def test_every_link_stays_in_the_book_and_leads_somewhere(site):
    for name in PAGES:
        text = (site / name).read_text("utf-8")
        for link in map(urlsplit, re.findall(r'<(?:a|img|script|link)\b[^>]* (?:href|src)="([^"]*)"', text)):
            assert not link.netloc and ((site / name).parent / unquote(link.path)).exists(), (name, link)
            if link.fragment and name == "toolbox/glossary.html" and link.path:
                target = ((site / name).parent / link.path).read_text("utf-8")
                assert unquote(link.fragment) in map(unescape, re.findall(r' id="([^"]*)"', target)), link
            assert not link.path.endswith(".ipynb") or "lite/files" in link.path
            if link.query.startswith("path="):
                assert (site / "lite/files" / parse_qs(unescape(link.query))["path"][0]).is_file()


@pytest.mark.parametrize("stop", ROUTE, ids=lambda stop: stop.name)
def test_a_page_has_each_figure_with_its_description_and_the_very_same_notebook(site, stop):
    saved = nbformat.read(COURSE / stop.path, 4)
    outputs = [output for cell in saved.cells for output in cell.get("outputs", [])]
    described = [output.metadata["image/png"]["alt"] for output in outputs if "image/png" in output.get("data", {})]
    page = (site / stop.path).with_suffix(".html").read_text("utf-8")
    assert [unescape(alt).split() for alt in re.findall(r'<img alt="([^"]*)"', page)] == [d.split() for d in described]
    assert re.search(rf'index\.html\?path={re.escape(stop.path)}&amp;workspace=[\w-]+">Run it', page)
    calls = [cell for cell in saved.cells if re.search(r"(_stepper|_replay)\(", cell.source) and cell.get("outputs")]
    assert page.count("data-frames=") == len(calls)
    assert "q.expect" not in page and "choices" + '</span><span class="o">=</span><span class="p">{' not in page

    in_browser = nbformat.read(site / "lite/files" / stop.path, 4)
    assert 'site="https://example.org/games"' in in_browser.cells.pop(1).source
    differing = [cell.source for cell, ours in zip(in_browser.cells, saved.cells[:1] + saved.cells[2:]) if cell != ours]
    assert len(in_browser.cells) == len(saved.cells) - 1 and differing == [LEFT_OUT] * (stop.name == "qwixx_3_strategy")


def test_the_books_frames_are_the_pictures_that_the_notebook_draws(site):
    [file] = site.glob("_frames/00_start_here-*.json")
    frames = json.loads(file.read_bytes())
    stepper = war_stepper([5, 9, 2, 7, 3], [8, 4, 6, 1, 7])
    assert len(frames["wide"]) == len(frames["narrow"]) == stepper.game.rounds + 1
    for step, numbers in enumerate(frames["wide"]):
        stepper.go_to(step)
        assert "".join(frames["pieces"][number] for number in numbers) == stepper.picture.value


def test_nothing_private_is_published(site):
    for archive in site / "course.zip", next(site.glob("lite/wheels/simulating*")):
        with zipfile.ZipFile(archive) as opened:
            assert not [name for name in opened.namelist() if "instructor" in name or "simgames" in name]
    texts = [path.read_bytes() for path in site.rglob("*") if path.suffix in (".html", ".ipynb", ".js", ".md")]
    assert not any(b"BEGIN HIDDEN TESTS" in text or b"deck[1::2]" in text for text in texts)
    assert sorted(path.name for path in site.glob("lite/extensions/*/*")) == [
        "jupyterlab-manager",
        "pyodide-kernel-extension",
    ]


OWN_TEXT = r"""# Poker & <dice>

As in [War](01_war.ipynb), `players[i](turn)` costs \\$5.
![pasted](attachment:my%20board.png) <img src="img/a b.png" alt="a tag"> ![linked](img/a%20b.png "Its title")

% of games, and {ref}`x`, mean nothing special here. $\newcommand{\E}{\mathbb{E}}$ Nor does $\frac{1}{$ stop us.

\begin{align}
\E[X] &= {52 \choose 5}
+ 1
\end{align}"""
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="


def test_an_instructors_own_course_and_a_shorter_build(tmp_path, capsys):
    teaching, folder = tmp_path / "teaching", tmp_path / "site"
    source = "--source", teaching / "instructor/source"
    assert simgames("copy", teaching, "--solutions", "--through", "01") == 0
    text = new_markdown_cell(OWN_TEXT, attachments={"my board.png": {"image/png": PIXEL}})
    shown = new_code_cell("1 + 1", outputs=[new_output("display_data", {"text/markdown": "**So** $y^2$"})])
    steppers = [
        new_code_cell(f"war_stepper([2, 5], [{card}, 3])", outputs=[new_output("display_data", saved_picture)])
        for card in (4, 9)  # the second has been changed since it was run
        for saved_picture in [{"image/png": PIXEL, "text/plain": war_stepper([2, 5], [4, 3]).scene().description}]
    ]
    cells = text, shown, new_code_cell("import no_such_library\nfrom helpers.display import war_stepper"), *steppers
    own = lesson(teaching / "01b poker.ipynb", *cells), save(teaching / "img/a b.png", b64decode(PIXEL))
    lesson(teaching / "01c_exam.ipynb", "# SECRET")
    save(teaching / "data/roster.csv", "Name,Email\nAna SECRET,ana@example.org")
    save(folder / "CNAME", "example.org")
    assert simgames("add", *own, *source) == simgames("site", folder, *source) == 0
    assert r"the formula `\frac{1}{` is shown as text" in capsys.readouterr().out
    page = (folder / "01b poker.html").read_text("utf-8")
    assert 'href="01_war.html"' in page and "<code>players[i](turn)</code> costs $5." in page
    assert "% of games, and {ref}<code>x</code>" in page and page.count("<math") == 2 and "𝔼" in page
    pictures = re.findall(r'<img src="([^"]*)"', page)
    assert pictures == [f"data:image/png;base64,{PIXEL}", "img/a b.png", "img/a%20b.png"]
    assert (folder / "img/a b.png").is_file()
    [frames] = re.findall(r'data-frames="([^"]*)"', page)
    assert (folder / unquote(frames)).is_file() and page.count("This is a picture.") == 2
    assert "Poker &amp; &lt;dice&gt;" in (folder / "index.html").read_text("utf-8")
    ours = [path for path in folder.rglob("*.*") if path.is_file() and "build" not in path.parts[-3:]]
    published = [*(path.read_bytes() for path in ours), *unzipped(folder / "course.zip").values()]
    assert not any(b"Ana SECRET" in content or b"# SECRET" in content for content in published)
    assert not list(folder.rglob("*01c_exam*"))

    assert simgames("site", folder, "--through", "00") == 0
    assert (folder / "CNAME").exists() and not list(folder.rglob("*01_war*")) and not list(folder.rglob("*poker*"))
    assert simgames("site", teaching) == 1
    save(tmp_path / "mine/index.html", "my page")
    assert simgames("site", tmp_path / "mine", "--through", "00") == 1
    assert (tmp_path / "mine/index.html").read_text() == "my page" and "of its own" in capsys.readouterr().err


@lab.needs_chromium
def test_the_book_keeps_its_secrets_searches_and_fits_a_phone(site, chromium):
    with lite.served(site) as address:
        page = lite.new_page(chromium, viewport={"width": 360, "height": 740})
        page.goto(f"{address}/01_war.html")
        for secret, fold in ("We forgot rule 3", "([1], [2, 7, 7])"), ("Hint 2", "Hint 1"):
            expect(page.get_by_text(secret).first).to_be_hidden()
            page.locator("summary", has_text=fold).first.click()
            expect(page.get_by_text(secret).first).to_be_visible()
        for name in PAGES:
            page.goto(f"{address}/{name}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        page.goto(f"{address}/search.html?q=martingale")
        expect(page.locator("#search-results a[href*='exercises/blackjack.html']").first).to_be_visible()
        page.goto(f"{address}/search.html?q=forgot rule")  # those words are in a fold
        expect(page.locator("#search-results li", has_text="1. War").locator(".context").first).to_be_visible()
        expect(page.locator("#search-results")).not_to_contain_text("We forgot rule 3")
        assert page.elsewhere == []


@lab.needs_chromium
def test_the_book_plays_by_keyboard_with_no_python(site, chromium):
    with lite.served(site) as address:
        page = lite.new_page(chromium, viewport={"width": 390, "height": 780}, color_scheme="dark")
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(f"{address}/index.html")
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        expect(page.locator("#carry-on")).to_be_hidden()
        expect(page.locator(".stepper svg")).to_be_in_viewport(ratio=0.5)
        page.get_by_role("button", name="Next").press("Enter")
        expect(page.locator(".stepper").get_by_role("status")).to_contain_text("Round 1: 8 beats 5")
        page.get_by_role("slider", name="Round").press("End")
        expect(page.locator(".stepper svg")).to_contain_text("Round 15")
        page.get_by_role("button", name="Autoplay").press("Space")
        expect(page.locator(".stepper svg")).to_contain_text("Round 2:")

        for name, frames, words in ("01_war", "-44.json", "Line 4 runs next"), ("08_qwixx", "-59.json", "Roll 2, by"):
            page.goto(f"{address}/{name}.html")
            assert page.locator(f"[data-frames$='{frames}']").count() == 1
            page.evaluate(f"document.querySelector(\"[data-frames$='{frames}']\").scrollIntoView()")
            stepper = page.locator(".stepper.scrolls").first
            stepper.get_by_role("button", name="Next").press("Enter")
            expect(stepper.locator("svg")).to_contain_text(words)
            expect(stepper.get_by_text("Scroll sideways")).to_be_visible()
        page.get_by_title("Enlarge").first.press("Enter")
        assert (
            page.locator("dialog.enlarged img").evaluate("picture => picture.decode().then(() => picture.width)") > 390
        )
        assert not [url for url in fetched if re.search("pyodide|wheels|lite/build", url)]


def partly_done(stop, rng):
    """The notebook with some of its tasks done, as JupyterLab would save it."""
    notebook = json.loads((COURSE / stop.path).read_bytes())
    share = rng.choice([0, 0, 0.3, 0.7, 1])
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] == "code":
            names = [name for name in re.findall(r'@checks\.\w+\("(\w+)', source) if rng.random() < share]
            cell["outputs"] = [{"output_type": "stream", "text": [f"✓ {name}: passed\n"]} for name in names]
            cell["outputs"] += [{"data": {WIDGET: {}}}] * (rng.random() < 0.01)
        elif "YOUR ANSWER HERE" in source and rng.random() < share:
            cell["source"] = "My answer."
    return notebook


@lab.needs_chromium
def test_the_book_reads_progress_just_as_python_does(site, chromium, tmp_path):
    in_javascript = """async ([address, notebooks]) => {
        const { standingOf, stopToCarryOn } = await import(`${address}/lite/work/standing.js`);
        const stops = JSON.parse(notebooks).map(([path, notebook]) => ({ path, ...standingOf(path, notebook) }));
        return [stops.map(s => [s.ticks, s.tasks, s.isBegun, s.isDone, s.place]), stopToCarryOn(stops).path];
    }"""
    rng = random.Random(1)
    with lite.served(site) as address:
        page = lite.new_page(chromium)
        page.goto(f"{address}/running.html")
        for count in 3, 8, 20, len(ROUTE), len(ROUTE):
            notebooks = [(stop.path, partly_done(stop, rng)) for stop in ROUTE[:count]]
            rows = [Row(path, "", read_standing(save(tmp_path / path, json.dumps(one)))) for path, one in notebooks]
            standings = [
                [one.ticks, len(one.tasks), one.is_begun, one.is_done, one.place_to_carry_on] for _, _, one in rows
            ]
            expected = [standings, _row_to_carry_on(rows).path]
            assert page.evaluate(in_javascript, [address, json.dumps(notebooks)]) == expected


@lab.needs_chromium
@parts.needs_parts
@pytest.mark.parametrize("theme, width, pages", [("light", 1280, PAGES[::2]), ("dark", 360, PAGES[1::2])])
def test_axe_finds_no_fault_in_the_book(site, chromium, theme, width, pages):
    """The pages share one style, so each is checked in just one of the two ways."""
    rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
    faults = {}
    with lite.served(site) as address:
        page = lite.new_page(chromium, viewport={"width": width, "height": 900})
        page.add_init_script(f"localStorage.setItem('mode', '{theme}'); localStorage.setItem('theme', '{theme}')")
        for name in pages:
            page.goto(f"{address}/{name}")
            page.evaluate("document.querySelectorAll('article details').forEach(fold => fold.open = true)")
            if name == "01_war.html":  # its steppers come to life as they come near
                page.evaluate("document.querySelector('[data-frames$=\"-44.json\"]').scrollIntoView()")
                page.locator(".stepper.scrolls").wait_for()
            page.add_script_tag(path=parts.AXE)
            for fault in page.evaluate("rules => axe.run(rules)", rules)["violations"]:
                faults.setdefault(fault["id"], (name, fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"]))
    assert faults == {}
