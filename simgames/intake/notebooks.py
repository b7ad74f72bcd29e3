"""From the bytes of a submission to a valid notebook that holds only what grading needs."""

import json
import re
from contextlib import suppress
from importlib.util import decode_source
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from simgames.exercise.setup_cell import is_setup, setup_text
from simgames.files import Problem, digest
from simgames.intake.outputs import harmless, is_picture, joined

MAX_CHARACTERS = 1_000_000  # that the student typed
MAX_CELLS = 2000
MAX_VALUES = 3_000_000  # in the JSON. Each takes far more memory than it takes bytes.
MAX_PASTED = 15_000_000  # characters, in one pasted picture
PICTURE_KINDS = ("image/png", "image/jpeg", "image/gif", "image/webp")
# JupyterLab attaches a pasted picture to its cell, and Colab writes it into the text.
PASTED = re.compile(
    r"""(?<=[("'])(?:attachment:(?P<name>[^)"'\n]+)|data:(?P<kind>image/\w+);base64,(?P<data>[\w+/=]+))"""
)


def new_cell(cell_type: str, source: str) -> NotebookNode:
    """nbformat's own functions validate each cell that they make, which would be most of the cost of grading."""
    cell = NotebookNode(cell_type=cell_type, source=source, metadata=NotebookNode())
    if cell_type == "code":
        cell.update(outputs=[], execution_count=None)
    return cell


def _with_pictures(text: str, attached: Any) -> NotebookNode:
    """A text cell. Each picture is named after its content, so that cells can be joined."""
    kept = {}

    def keep(found: re.Match[str]) -> str:
        offered = {found["kind"]: found["data"]}
        if found["name"] and isinstance(attached, dict):
            offered = attached.get(found["name"]) or attached.get(unquote(found["name"])) or {}
        for kind in PICTURE_KINDS:
            if is_picture(data := "".join(joined(offered.get(kind)).split()), MAX_PASTED):
                kept[digest(data)] = {kind: data}
                return f"attachment:{digest(data)}"
        return "missing-picture"  # Formgrader fails on a page that names an attachment which is not there

    cell = new_cell("markdown", PASTED.sub(keep, text))
    if kept:
        cell.attachments = nbformat.from_dict(kept)
    return cell


def _cell(raw: dict[str, Any], number: int) -> NotebookNode:
    source = joined(raw.get("source"))
    if raw["cell_type"] == "code":
        cell = new_cell("code", source)
        cell.outputs = nbformat.from_dict(harmless(raw.get("outputs")))
        cell.execution_count = 1 if raw.get("execution_count") else None
    else:
        cell = _with_pictures(source, raw.get("attachments"))
    cell.id = f"cell-{number}"
    # What the cell says it is. These are only hints, and are kept apart from the labels that nbgrader trusts.
    cell.metadata.was = {"id": str(raw.get("id", "")), "grade_id": ""}
    with suppress(KeyError, TypeError):
        cell.metadata.was.grade_id = str(raw["metadata"]["nbgrader"]["grade_id"])
    with suppress(KeyError, TypeError):  # a copy that we stored earlier
        cell.metadata.was = {key: str(raw["metadata"]["was"][key]) for key in ("id", "grade_id")}
    return cell


def clean_notebook(raw: Any) -> NotebookNode:
    """A valid notebook, from whatever JSON a student's notebook holds."""
    notebook = nbformat.v4.new_notebook()
    try:
        if "worksheets" in raw:
            raise Problem("corrupt notebook: it is in a format from before 2015; open it in JupyterLab and save it")
        cells = raw["cells"]
        if len(cells) > MAX_CELLS:
            raise Problem(f"too large: over {MAX_CELLS:,} cells")
        notebook.cells = [_cell(cell, number) for number, cell in enumerate(cells)]
        for cell in notebook.cells:
            if is_setup(cell.source):  # a site's address in it is no change of the student's
                cell.source = setup_text("exercises")
    except (KeyError, TypeError, AttributeError):
        raise Problem("corrupt notebook: it is JSON, but its cells are missing or damaged") from None
    if sum(len(cell.source) for cell in notebook.cells) > MAX_CHARACTERS:
        raise Problem(f"too large: over {MAX_CHARACTERS:,} characters in its cells")
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata.simgames = {}
    with suppress(KeyError, TypeError, AttributeError):
        notebook.metadata.simgames = {key: str(value) for key, value in raw["metadata"]["simgames"].items()}
    return notebook


def read_submission(file_name: str, data: bytes) -> NotebookNode:
    """A .py file becomes a notebook of one cell. Raises Problem if there is no reading it."""
    if not data.strip():
        raise Problem("corrupt notebook: the file is empty")
    if sum(map(data.count, b",[{")) > MAX_VALUES:
        raise Problem(f"too large: over {MAX_VALUES:,} values; clear its outputs")
    try:
        if file_name.lower().endswith(".py"):
            script = {"cell_type": "code", "source": decode_source(data)}
            return clean_notebook({"cells": [script], "metadata": {"simgames": {"script": True}}})
        return clean_notebook(json.loads(data, strict=False))
    except (UnicodeError, SyntaxError):
        raise Problem("corrupt notebook: it is in an old encoding; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise Problem(f"corrupt notebook: not valid JSON ({error})") from None


def work_digest(notebook: NotebookNode) -> str:
    """The same for two notebooks in which the same things are typed, whatever their outputs."""
    return digest([cell.source for cell in notebook.cells if cell.source.strip()])
