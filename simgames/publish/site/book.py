"""The book: each lesson with its saved outputs, as Sphinx and MyST-NB draw it. No notebook is run."""

import re
from base64 import b64decode
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from simgames.files import TEMPLATES, Problem, write
from simgames.pages import render
from simgames.publish.route import Stop
from simgames.publish.site.pages import book_page, in_browser
from simgames.publish.site.tools import run_tool

GLOSSARY = "toolbox/glossary.md"


def _first_picture(notebook: NotebookNode) -> tuple[bytes, str] | None:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}) and (alt := output.metadata.get("image/png", {}).get("alt")):
                return b64decode(output.data["image/png"]), alt
    return None


def _read(path: str, content: bytes) -> NotebookNode:
    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise Problem(f"{path} is not a readable notebook: {str(error)[:200]}") from None


def build_book(files: dict[str, bytes], stops: list[Stop], work: Path, out: Path) -> None:
    notebooks = {stop.path: _read(stop.path, files[stop.path]) for stop in stops}
    for name, content in files.items():
        if name.endswith(".ipynb") and name not in notebooks:  # one that a lesson only links to
            page = book_page(_read(name, content), Stop(name, Path(name).stem, question=""))
            content = nbformat.writes(page).encode()
        write(work / name, content)
    for stop in stops:
        write(work / stop.path, nbformat.writes(book_page(notebooks[stop.path], stop)))

    picture = _first_picture(notebooks[stops[0].path])
    if picture:
        write(work / "_static/front.png", picture[0])
    values = {
        "stops": stops,
        "start": in_browser(stops[0].path, "index.html"),
        "picture_words": picture and picture[1],
        "glossary": GLOSSARY * (GLOSSARY in files),
    }
    write(work / "index.md", render("site/index.md", **values))
    write(work / "running.md", render("site/running.md", **values))
    write(work / "conf.py", (TEMPLATES / "site/conf.py.in").read_bytes())
    for name in "book.css", "book.js":
        write(work / "_static" / name, (TEMPLATES / "site" / name).read_bytes())

    warnings = run_tool("sphinx", ["--quiet", "--no-color", "--doctree-dir", work / ".doctrees", work, out], work)
    if warnings:
        print(re.sub(re.escape(str(work)) + ".", "", warnings))
