"""The book: each lesson with its saved outputs, as Sphinx and MyST-NB draw it."""

import json
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from simgames.files import TEMPLATES, Problem, write
from simgames.pages import render
from simgames.publish.cells import cells_of
from simgames.publish.contents import INSTALLING
from simgames.publish.route import Stop
from simgames.publish.site import steppers
from simgames.publish.site.pages import book_page, in_browser, read_notebook
from simgames.publish.site.text import PageText
from simgames.publish.site.tools import run_tool

GLOSSARY = "toolbox/glossary.md"


def _draw_steppers(files: dict[str, bytes], folder: Path, out: Path) -> set[str]:
    """Return the names of the files of frames. The lessons run in a folder that has only the published files."""
    notebooks = [name for name in files if name.endswith(".ipynb")]
    lessons = [name for name in notebooks if any(map(steppers.saved_descriptions, cells_of(name, files[name])))]
    if lessons:
        for name, content in files.items():
            write(folder / name, content)
        try:
            run_tool(steppers.__name__, [out, *lessons], folder)
        except Problem as problem:
            print(f"Some steppers will be still pictures in the book, since a lesson could not be run.\n{problem}")
    return {path.relative_to(out).as_posix() for path in out.glob("_frames/**/*.json")}


def _first_game(stop: Stop, notebook: NotebookNode, drawn: set[str], out: Path) -> dict[str, str] | None:
    """The first stepper of the first lesson goes on the front page, whole, so that nothing has to be fetched."""
    names = (steppers.frames_file(stop.path, place) for place in range(len(notebook.cells)))
    if not (name := next(filter(drawn.__contains__, names), None)):
        return None
    frames = json.loads((out / name).read_bytes())
    opening = frames["wide"][frames["start"]]
    return {
        "frames": json.dumps(frames).replace("</", "<\\/"),
        "picture": "".join(frames["pieces"][n] for n in opening),
    }


def build_book(files: dict[str, bytes], stops: list[Stop], work: Path, out: Path) -> None:
    """Sphinx gets only the pages. Every other file is put beside them, where their links and pictures expect it."""
    pages = [name for name in files if name.endswith((".ipynb", ".md")) and name not in INSTALLING]
    by_path = {stop.path: stop for stop in stops}
    drawn = _draw_steppers(files, work.with_name("lessons"), out)
    for name in pages:
        text = PageText(name, pages)
        if name.endswith(".md"):
            write(work / name, text.for_sphinx(files[name].decode("utf-8-sig", "replace")))
        else:
            stop = by_path.get(name) or Stop(name, Path(name).stem, question="")
            write(work / name, nbformat.writes(book_page(read_notebook(name, files[name]), stop, text, drawn)))
        for warning in text.warnings:
            print(warning)

    first = stops[0]
    values = {
        "stops": stops,
        "start": in_browser(first.path, "index.html"),
        "game": _first_game(first, read_notebook(first.path, files[first.path]), drawn, out),
        "glossary": GLOSSARY if GLOSSARY in files else "",
    }
    route = [{"path": stop.path, "title": stop.title} for stop in stops]
    write(work / "_static/route.js", f"export const route = {json.dumps(route)};\n")
    write(work / "index.md", render("site/index.md", **values))
    write(work / "running.md", render("site/running.md", **values))
    write(work / "conf.py", (TEMPLATES / "site/conf.py.in").read_bytes())
    for path in (TEMPLATES / "site/static").iterdir():
        write(work / "_static" / path.name, path.read_bytes())

    warnings = run_tool("sphinx", ["--quiet", "--no-color", "--doctree-dir", work / ".doctrees", work, out], work)
    for name in files.keys() - pages:
        if not (out / name).exists():
            write(out / name, files[name])
    if warnings:
        print(re.sub(re.escape(str(work)) + ".", "", warnings))
