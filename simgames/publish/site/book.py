"""The book: each lesson with its saved outputs, as Sphinx and MyST-NB draw it. No notebook is run."""

import re
from base64 import b64decode
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from simgames.files import TEMPLATES, Problem, write
from simgames.pages import render
from simgames.publish.contents import INSTALLING
from simgames.publish.route import Stop
from simgames.publish.site.pages import book_page, in_browser
from simgames.publish.site.text import PageText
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
    """Sphinx gets only the pages. Every other file is put beside them, where their links and pictures expect it."""
    pages = [name for name in files if name.endswith((".ipynb", ".md")) and name not in INSTALLING]
    by_path = {stop.path: stop for stop in stops}
    for name in pages:
        text = PageText(name, pages)
        if name.endswith(".md"):
            write(work / name, text.for_sphinx(files[name].decode("utf-8-sig", "replace")))
        else:
            stop = by_path.get(name) or Stop(name, Path(name).stem, question="")
            write(work / name, nbformat.writes(book_page(_read(name, files[name]), stop, text)))
        for warning in text.warnings:
            print(warning)

    picture = _first_picture(_read(stops[0].path, files[stops[0].path]))
    if picture:
        write(work / "_static/front.png", picture[0])
    values = {
        "stops": stops,
        "start": in_browser(stops[0].path, "index.html"),
        "picture_words": picture and picture[1],
        "glossary": GLOSSARY if GLOSSARY in files else "",
    }
    write(work / "index.md", render("site/index.md", **values))
    write(work / "running.md", render("site/running.md", **values))
    write(work / "conf.py", (TEMPLATES / "site/conf.py.in").read_bytes())
    for name in "book.css", "book.js":
        write(work / "_static" / name, (TEMPLATES / "site" / name).read_bytes())

    warnings = run_tool("sphinx", ["--quiet", "--no-color", "--doctree-dir", work / ".doctrees", work, out], work)
    for name in files.keys() - pages:
        if not (out / name).exists():
            write(out / name, files[name])
    if warnings:
        print(re.sub(re.escape(str(work)) + ".", "", warnings))
