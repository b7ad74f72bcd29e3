"""The links in a notebook: the map, each Next link, and those that lead to something not yet handed out."""

import posixpath
import re
from collections.abc import Collection

from simgames.publish.cells import notebook_bytes, read_json_notebook, source_of, tags_of
from simgames.publish.markdown import without_links
from simgames.publish.route import Stop, read_route

NEXT = re.compile(r"Next: \[[^\]]*\]\([^)]*\)\.")


def link(stop: Stop, folder: str) -> str:
    target = posixpath.relpath(stop.path, folder or ".").replace(" ", "%20")
    return f"[{stop.title}]({target})"


def course_map(stops: list[Stop]) -> str:
    rows = [f"| {link(stop, '')} | {stop.question} |" for stop in stops[1:]]
    return "\n".join(["| Notebook | Its question |", "|---|---|", *rows])


def with_true_links(path: str, content: bytes, stops: list[Stop], present: Collection[str]) -> bytes:
    """The map and the Next link follow `stops`. A link to something that is not `present` becomes plain text.

    If no text changes, no byte does.
    """
    folder = posixpath.dirname(path)
    following = dict(zip([stop.path for stop in stops], [*stops[1:], None]))

    def is_dead(file: str) -> bool:
        target = posixpath.normpath(posixpath.join(folder, file))
        return target not in present and not any(name.startswith(f"{target}/") for name in present)

    def corrected(text: str, tags: list[str]) -> str:
        if "map" in tags and text == course_map(read_route()):  # a map or a link that an instructor wrote stays
            text = course_map(stops)
        if "next" in tags and NEXT.fullmatch(text) and path in following:
            stop = following[path]
            text = f"Next: {link(stop, folder)}." if stop else "That is the end of the course."
        return without_links(text, is_dead)

    if path.endswith(".md"):
        return corrected(content.decode(errors="surrogateescape"), []).encode(errors="surrogateescape")
    if not path.endswith(".ipynb"):
        return content
    notebook = read_json_notebook(path, content)
    is_changed = False
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown" and (text := corrected(source_of(cell), tags_of(cell))) != source_of(cell):
            cell["source"] = text.splitlines(keepends=True)
            is_changed = True
    return notebook_bytes(notebook) if is_changed else content
