"""The text that follows from course/route.toml and course/terms.csv: map, Next links, usual names and glossary."""

import csv
import posixpath
import re
from urllib.parse import quote

from helpers.learner.notebooks import FENCED, HEADING
from simgames.files import COURSE
from simgames.publish.route import read_route
from simgames.publish.signposts import course_map, link
from tests.support.vocabulary import cells_of, prose_in
from tests.tools import sittings

ROUTE = read_route()
GLOSSARY = COURSE / "toolbox/glossary.md"


def terms():
    with open(COURSE / "terms.csv", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def next_link(path):
    """An exercise's links are written for its source, which lies two folders deeper than its release."""
    place = [stop.name for stop in ROUTE].index(path.stem)
    stop, following = ROUTE[place], ROUTE[place + 1]
    if not stop.is_exercise:
        return f"Next: {link(following, posixpath.dirname(stop.path))}."
    if following.is_exercise:
        following = following._replace(path=f"instructor/source/{following.name}/{following.name}.ipynb")
    return f"Next: {link(following, f'instructor/source/{stop.name}')}."


def usual_names(lesson):
    rows = [
        f"| {row['term']} | {row['usual_names']} |" for row in terms() if row["lesson"] == lesson and row["usual_names"]
    ]
    opening = "**The usual names.** Other books and courses have these names for what you have just learned."
    return "\n".join([opening, "", "| Here | Elsewhere |", "|---|---|", *rows]) if rows else ""


def text_of(cell, cells, path):
    """What a cell with the tag `map`, `names`, `next`, `time` or `stop` must say. For any other cell, None."""
    tags = cell.metadata.get("tags", [])
    if "time" in tags or "stop" in tags:
        return sittings.time_note(cells) if "time" in tags else sittings.STOP_HERE
    if "names" in tags:
        return usual_names(path.stem)
    return course_map(ROUTE) if "map" in tags else next_link(path) if "next" in tags else None


def section_that_explains(row, stop):
    """As the end of an address. A word is explained where it is first in bold, and code by its `introduced_by`."""
    words = rf"(?i)\*\*{re.escape(row['term'])}s?\*\*" if row["kind"] == "word" else re.escape(row["introduced_by"])
    headings = []
    for cell, prose in zip(cells_of(stop), prose_in(stop)):
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown" and "in-notebook" not in tags:  # or the book would lack the heading
            headings += HEADING.findall(FENCED.sub("", cell.source))
        if words and re.search(words, prose) and "self-test" not in tags:
            if "in-notebook" in tags:
                return ""
            return "#" + quote(headings[-1].replace("`", "").replace(" ", "-"), safe="?:,'")
    return ""


def glossary():
    stops = {stop.name: stop for stop in ROUTE}
    page = ["# Glossary", "", "Each entry links to the section that first explains it."]
    for title, kind in ("Words", "word"), ("Python and its libraries", "python"):
        page += ["", f"## {title}", "", "| Term | Meaning | Explained in |", "|---|---|---|"]
        for row in sorted(terms(), key=lambda row: row["term"].casefold().lstrip("`.@")):
            if row["kind"] == kind and row["lesson"] in stops:
                elsewhere = f" *Also called:* {row['usual_names']}." if row["usual_names"] else ""
                stop = stops[row["lesson"]]
                explained = f"{link(stop, 'toolbox')[:-1]}{section_that_explains(row, stop)})"
                cells = row["term"], row["meaning"] + elsewhere, explained
                page.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(page) + "\n"
