"""Whether a notebook has been revised since students got it, and a note at its top that tells them what changed."""

import difflib
import posixpath
import re

from simgames.files import digest
from simgames.publish.cells import Cell, cells_of, notebook_bytes, read_json_notebook, source_of, tags_of
from simgames.publish.given import Version
from simgames.publish.markdown import without_links

SIGNPOSTS = {"map", "next", "setup"}  # we write these cells, and they change from week to week
MOST_LINES = 8  # that the note quotes from one cell
# The kinds of cell, as the note calls them. It quotes only the first two, since the others would spoil a task.
TEXT = "The text"
CODE = "The code"
CHECK = "A folded cell, such as a check,"
HINT = "A hint"


def _kind_and_text(cell: Cell) -> list[str]:
    if cell["cell_type"] == "code":
        return [CHECK if cell["metadata"].get("jupyter", {}).get("source_hidden") else CODE, source_of(cell).strip()]
    text = without_links(source_of(cell).strip(), lambda file: file.endswith(".ipynb"))
    pictures = [digest(cell["attachments"])] if cell.get("attachments") else []
    return [HINT if "<details" in text else TEXT, text, *pictures]


def version_of(path: str, content: bytes) -> Version:
    if not path.endswith(".ipynb"):
        return Version(digest(content))
    cells = [
        cell for cell in cells_of(path, content) if source_of(cell).strip() and SIGNPOSTS.isdisjoint(tags_of(cell))
    ]
    return Version(digest(content), list(map(_kind_and_text, cells)))


def is_revised(old: Version, new: Version) -> bool:
    """Running a notebook and saving it again revises nothing."""
    return old.digest != new.digest and (old.cells is None or old.cells != new.cells)


def _heading_above(cells: list[list[str]], place: int) -> str:
    text = "\n".join(cell[1] for cell in cells[: place + 1] if cell[0] == TEXT)
    return next(reversed(re.findall(r"(?m)^#{1,3} +(.+)$", text)), "")


def _changes(old: list[list[str]], new: list[list[str]]) -> list[str]:
    said = []
    matcher = difflib.SequenceMatcher(None, list(map(tuple, old)), list(map(tuple, new)), autojunk=False)
    for change, old_start, old_end, start, end in matcher.get_opcodes():
        old_lines = {line for cell in old[old_start:old_end] for line in cell[1].split("\n")}
        if change != "equal" and old_end - old_start > end - start:
            said.append(f"**{_heading_above(old, old_end - 1) or 'At the top'}**: A cell has been taken out.")
        for place in range(start, end) if change != "equal" else []:
            kind, text, *_ = new[place]
            lines = [line for line in text.split("\n") if line.strip() and line not in old_lines]
            words = f"**{_heading_above(new, place) or 'At the top'}**: {kind} "
            words += "is new." if change == "insert" else "has changed."
            if lines and kind in (TEXT, CODE):
                quoted = lines[:MOST_LINES] + ["..."] * (len(lines) > MOST_LINES)
                words += " It now says:\n\n" + "\n".join(f"    {line}" for line in quoted)
            said.append(words)
    return list(dict.fromkeys(said))


def with_note(path: str, content: bytes, old: Version, new: Version) -> bytes:
    """The revised notebook, with a first cell that says what changed and which file to work in."""
    assert new.cells is not None
    name = posixpath.basename(path)
    code = [[cell for cell in version.cells or [] if cell[0] in (CODE, CHECK)] for version in (old, new)]
    if old.cells is not None and code[0] == code[1]:
        advice = f"Only the wording has changed. If you have begun `{name}`, read the changes below, and go on there."
        handing_in = "Hand in whichever file has your answers."
    else:
        advice = f"Work in this file from now on. If you have begun `{name}`, copy your answers from it into this one."
        handing_in = "Hand in this file."
    if path.startswith("exercises/"):
        advice = f"{advice} {handing_in}"
    changes = (
        ["Your instructor can tell you what has changed."] if old.cells is None else _changes(old.cells, new.cells)
    )
    text = "\n\n".join([f"**This is a new version of `{name}`.** {advice}", *changes, "---"])
    notebook = read_json_notebook(path, content)
    note = {"cell_type": "markdown", "metadata": {"slideshow": {"slide_type": "skip"}}, "source": text}
    notebook["cells"].insert(0, note | ({"id": "what-changed"} if notebook.get("nbformat_minor", 0) >= 5 else {}))
    return notebook_bytes(notebook)
