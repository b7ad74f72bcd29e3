"""A notebook's cells, as plain JSON. Going through nbformat would rewrite cells that we mean to leave alone."""

import json
from typing import Any

from simgames.files import Problem

Cell = dict[str, Any]


def read_json_notebook(path: str, content: bytes) -> dict[str, Any]:
    try:
        notebook = json.loads(content)
        if all(cell["cell_type"] and "source" in cell and "metadata" in cell for cell in notebook["cells"]):
            return notebook
    except (ValueError, KeyError, TypeError):
        pass
    raise Problem(f"{path} is not a readable notebook. Open it in JupyterLab, and save it again.")


def cells_of(path: str, content: bytes) -> list[Cell]:
    return read_json_notebook(path, content)["cells"]


def notebook_bytes(notebook: dict[str, Any]) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def source_of(cell: Cell) -> str:
    return "".join(cell["source"])


def tags_of(cell: Cell) -> list[str]:
    return cell["metadata"].get("tags", [])


def is_code(cell: Cell) -> bool:
    return cell["cell_type"] == "code"
