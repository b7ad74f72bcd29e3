"""The links in a notebook: the map, each Next link, and those that lead to something not yet handed out."""

import json
import posixpath
import re
from collections.abc import Callable, Collection
from urllib.parse import unquote

from simgames.publish.route import Stop, read_route

LINK = re.compile(r"!?\[([^\]\n]*)\]\((?![a-z]+:|#)([^)#\s]+)[^)\s]*\)")  # to another file
NEXT = re.compile(r"Next: \[[^\]]*\]\([^)]*\)\.")


def link(stop: Stop, folder: str) -> str:
    target = posixpath.relpath(stop.path, folder or ".").replace(" ", "%20")
    return f"[{stop.title}]({target})"


def course_map(stops: list[Stop]) -> str:
    rows = [f"| {link(stop, '')} | {stop.question} |" for stop in stops[1:]]
    return "\n".join(["| Notebook | Its question |", "|---|---|", *rows])


def _with_text(content: bytes, change: Callable[[str, list[str]], str]) -> bytes:
    """A notebook after `change` has had the text and the tags of each text cell. If none changes, no byte does."""
    notebook = json.loads(content)
    is_changed = False
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "markdown" and (new := change(text, cell["metadata"].get("tags", []))) != text:
            cell["source"] = new.splitlines(keepends=True)
            is_changed = True
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode() if is_changed else content


def with_true_links(path: str, content: bytes, stops: list[Stop], present: Collection[str]) -> bytes:
    """The map and the Next link follow `stops`. A link to a file that is not `present` becomes plain text."""
    folder = posixpath.dirname(path)
    following = dict(zip([stop.path for stop in stops], [*stops[1:], None]))

    def unless_dead(found: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(folder, unquote(found[2])))
        return found[0] if target in present else found[1]

    def mend(text: str, tags: list[str]) -> str:
        if "map" in tags and text == course_map(read_route()):  # a map or a link that an instructor wrote stays
            text = course_map(stops)
        if "next" in tags and NEXT.fullmatch(text) and path in following:
            stop = following[path]
            text = f"Next: {link(stop, folder)}." if stop else "That is the end of the course."
        return LINK.sub(unless_dead, text)

    if path.endswith(".md"):
        return mend(content.decode(errors="surrogateescape"), []).encode(errors="surrogateescape")
    return _with_text(content, mend) if path.endswith(".ipynb") else content
