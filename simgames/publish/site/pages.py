"""A notebook as a page of the book. Without a kernel, a check has nothing to say, and a game is its picture."""

import copy
import html
import posixpath
import re
from collections.abc import Collection, Iterator
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from simgames.files import Problem
from simgames.pages import render
from simgames.publish.markdown import parse
from simgames.publish.route import Stop
from simgames.publish.site.steppers import frames_file
from simgames.publish.site.text import PageText, as_raw

TITLE = re.compile(r"\s*# .*")
WIDGET = re.compile(
    r"\b(war_stepper|code_stepper|blackjack_table|qwixx_sheet|qwixx_replay|rules_explorer|sampling_explorer)\("
)
ABOUT_RUNNING = {"pause", "stop", "in-notebook"}  # tags of cells that mean nothing to somebody who is only reading
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def read_notebook(path: str, content: bytes) -> NotebookNode:
    try:
        return nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise Problem(f"{path} is not a readable notebook: {str(error)[:200]}") from None


def in_browser(path: str, from_page: str) -> str:
    """The link, from a page of the book, that opens a notebook in the browser edition.

    Each notebook has a workspace of its own. In a shared one, every notebook that the student had ever opened would
    open again, and each would start its own Python.
    """
    lab = posixpath.relpath("lite/lab/index.html", posixpath.dirname(from_page) or ".")
    workspace = re.sub(r"\W+", "-", path.removesuffix(".ipynb"))
    return f"{lab}?path={quote(path)}&workspace={quote(workspace)}"


def _output_cell(output: NotebookNode, text: PageText) -> NotebookNode:
    """MyST-NB takes one description for all of a cell's pictures, so each output gets a cell of its own."""
    cell = new_code_cell("# an output", metadata={"tags": ["remove-input"]})
    cell.outputs = [output]
    data = output.get("data", {})
    data.pop(WIDGET_VIEW, None)
    for markup in "text/markdown", "text/latex":
        if markup in data:
            data.setdefault("text/html", text.html_of(parse(data.pop(markup))))
    if kind := next((kind for kind in data if kind.startswith("image/")), None):
        about = output.metadata.pop(kind, {})
        width = {"width": f"{about['width']}px"} if "width" in about else {}
        cell.metadata.mystnb = {"image": {"alt": about.get("alt") or "The figure that this code draws.", **width}}
    return cell


def _cells_for(cell: NotebookNode, stop: Stop, text: PageText, frames: str) -> Iterator[NotebookNode]:
    """`frames` is the address of the frames of this cell's stepper, if it has any."""
    tags = cell.metadata.pop("tags", [])
    if ABOUT_RUNNING & set(tags):
        return
    if cell.cell_type != "code":
        if cell.cell_type == "markdown":
            yield new_markdown_cell(text.for_sphinx(cell.source, cell.get("attachments")))
        return
    outputs = cell.outputs
    cell.outputs = []
    is_folded = cell.metadata.get("jupyter", {}).get("source_hidden")
    if "predict" not in tags and (is_folded or "check" in tags):
        return
    if "predict" not in tags and cell.source.strip():
        yield cell
    if "your-turn" not in tags:
        yield from (_output_cell(output, text) for output in outputs)
    if WIDGET.search(cell.source) and any("image/png" in output.get("data", {}) for output in outputs):
        link = html.escape(f"{in_browser(stop.path, stop.path)}&at={quote(text.section)}")
        words = f'This is a picture. <a href="{link}">Run the page</a> to play.'
        stepper = f' data-frames="{html.escape(quote(frames))}"' if frames else ""
        yield new_markdown_cell(as_raw(f'<p class="still"{stepper}>{words}</p>'))


def book_page(notebook: NotebookNode, stop: Stop, text: PageText, drawn: Collection[str]) -> NotebookNode:
    """`drawn` names the files of frames that the site has."""
    notebook = copy.deepcopy(notebook)
    root = "../" * stop.path.count("/")
    cells: list[NotebookNode] = []
    for place, cell in enumerate(notebook.cells):
        frames = frames_file(stop.path, place)
        cells += _cells_for(cell, stop, text, root + frames if frames in drawn else "")
    title = TITLE.match(cells[0].source) if cells and cells[0].cell_type == "markdown" else None
    if title:
        cells[0].source = cells[0].source[title.end() :]
    download = posixpath.relpath(f"lite/files/{stop.path}", posixpath.dirname(stop.path) or ".")
    buttons = render(
        "site/buttons.html", stop=stop, run=in_browser(stop.path, stop.path), file=quote(download), root=root
    )
    notebook.cells = [new_markdown_cell(f"{title[0] if title else f'# {stop.title}'}\n\n{buttons}"), *cells]
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
    notebook.metadata = {"language_info": {"name": "python", "pygments_lexer": "ipython3"}}
    return notebook
