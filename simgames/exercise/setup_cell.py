"""The folded cell with which every notebook finds `helpers`, wherever it has been opened."""

import json
import posixpath
import re
from typing import Any

from simgames.files import TEMPLATES

CALL = 'get_the_course(folder="", site="")'
WHOLE_CELL = re.compile(r"#[^\n]*\ndef get_the_course\([^\n]*\n(?:(?: [^\n]*)?\n)*get_the_course\([^\n]*\)\s*")


def folded() -> dict[str, Any]:
    """The metadata that folds a cell: in JupyterLab, and on Colab. VS Code reads neither."""
    return {"cellView": "form", "jupyter": {"source_hidden": True}}


def setup_text(folder: str, site: str = "") -> str:
    """`folder` is the notebook's own, within the course. `site` is where Colab can fetch the course."""
    call = f"get_the_course(folder={json.dumps(folder)}, site={json.dumps(site)})"
    return (TEMPLATES / "setup_cell.py.in").read_text("utf-8").strip().replace(CALL, call)


def setup_cell(folder: str, site: str = "") -> dict[str, Any]:
    """A lecture leaves it out, since the lecturer has installed the course."""
    metadata = folded() | {"slideshow": {"slide_type": "skip"}, "tags": ["setup"]}
    cell = {"cell_type": "code", "execution_count": None, "id": "get-the-course", "metadata": metadata}
    return cell | {"outputs": [], "source": setup_text(folder, site)}


def is_setup(source: str) -> bool:
    """Is this the cell, of any edition and with any address, and with nothing that a student has added?"""
    return bool(WHOLE_CELL.fullmatch(source))


def place_for_setup(cells: list[Any]) -> int:
    """Under the title, and above all other code."""
    return int(bool(cells) and cells[0]["cell_type"] != "code")


def with_setup(path: str, content: bytes, site: str = "") -> bytes:
    """A notebook that has the cell if it needs one, as an instructor's own may not. If it had, no byte changes."""
    notebook = json.loads(content)
    cells = notebook["cells"]
    code = {index: "".join(cell["source"]) for index, cell in enumerate(cells) if cell["cell_type"] == "code"}
    cell = setup_cell(posixpath.dirname(path), site)
    if cell["source"] in code.values() or not any("helpers" in source for source in code.values()):
        return content
    if notebook.get("nbformat_minor", 0) < 5:  # its cells have no ids
        del cell["id"]
    if present := [index for index, source in code.items() if is_setup(source)]:
        cells[present[0]]["source"] = cell["source"]
    else:
        cells.insert(place_for_setup(cells), cell)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
