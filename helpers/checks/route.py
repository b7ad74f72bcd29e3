"""`checks.progress()`: draw the route, with what the learner has done, what they have begun, and what comes next."""

import json
import tomllib
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import NamedTuple

from ..learner.notebooks import Standing, course_folder, link_to, read_standing

COLORS = {"✓ done": "#0072b2", "◐ begun": "#d55e00", "→ next": "#6b7178", "": "#6b7178"}
SAVE_FIRST = "This is read from your saved notebooks, so save each one (Ctrl+S) when you have worked in it."


class Row(NamedTuple):
    path: str
    title: str
    standing: Standing


def _follows(path: Path) -> str:
    """The lesson that an instructor's own exercise comes after, if it says."""
    with suppress(ValueError, KeyError, TypeError):
        return json.loads(path.read_bytes())["metadata"]["simgames"]["after"]
    return ""


def _titles(folder: Path) -> dict[str, str]:
    """By the path of each notebook that is here, in order. An instructor's own are fitted in among ours."""
    stops = tomllib.loads((folder / "route.toml").read_text("utf-8"))["stop"]
    titles = {stop["path"]: stop["title"] for stop in stops}
    order = list(titles)
    for path in sorted([*folder.glob("[0-9]*.ipynb"), *folder.glob("exercises/*.ipynb")]):
        name = path.relative_to(folder).as_posix()
        is_a_copy = not path.stem.replace("_", "").isalnum() or path.stem.startswith("Untitled")
        if name in order or is_a_copy:
            continue
        titles[name] = path.stem.replace("_", " ")
        if "/" in name:
            after = _follows(path)
            place = next((at + 1 for at, other in enumerate(order) if Path(other).stem == after), len(order))
        else:
            place = next((at for at, other in enumerate(order) if "/" not in other and other > name), len(order))
        order.insert(place, name)
    return {path: titles[path] for path in order if (folder / path).exists()}


def _row_to_carry_on(rows: list[Row]) -> Row | None:
    """The furthest that has been begun, or the one after that. A learner may have left earlier ones on purpose."""
    ticked = [place for place, row in enumerate(rows) if row.standing.ticks or row.standing.is_done]
    furthest = max(ticked, default=0)
    return next((row for row in [*rows[furthest:], *rows] if not row.standing.is_done), None)


def _state(row: Row, is_next: bool) -> str:
    if row.standing.is_done:
        return "✓ done"
    return "◐ begun" if row.standing.is_begun else "→ next" if is_next else ""


def _tally(standing: Standing) -> str:
    if standing.was_skipped and standing.ticks < len(standing.tasks):
        return "passed its self-test"
    return f"{standing.ticks} of {len(standing.tasks)}" if standing.is_begun else ""


def _as_html(row: Row, state: str) -> str:
    box = f"display:inline-block;width:11px;height:11px;margin-right:3px;border:1px solid {COLORS[state]}"
    fills = [COLORS[state] if task.is_done else "none" for task in row.standing.tasks]
    boxes = "".join(f'<span style="{box};background:{fill}"></span>' for fill in fills)
    link = f'<a href="{escape(link_to(row.path))}">{escape(row.title)}</a>'
    cells = f"<b>{state}</b>", link, f"{boxes} {_tally(row.standing)}"
    return "<tr>" + "".join(f'<td style="text-align:left;padding:2px 8px">{cell}</td>' for cell in cells) + "</tr>"


def progress() -> None:
    """Show what you have done and begun, with a link to the place where you should carry on."""
    from IPython.display import display  # slow to import, and grading does without it

    folder = course_folder()
    if not (folder / "route.toml").exists():
        print("The course's route.toml is not here. Run this in a notebook that is in the course's folder.")
        return
    rows = []
    for path, title in _titles(folder).items():
        try:
            rows.append(Row(path, title, read_standing(folder / path)))
        except ValueError as error:
            print(error)
    current = _row_to_carry_on(rows)
    opening = link = f"You have finished {sum(row.standing.is_done for row in rows)} of {len(rows)} notebooks."
    if current:
        place = current.standing.place_to_carry_on
        where = current.title + (f", at {place}" if place else "")
        link += f' <b>Carry on: <a href="{escape(link_to(current.path, place))}">{escape(where)}</a></b>'
        opening += f" Carry on: {where}"
    states = [_state(row, row is current) for row in rows]
    lines = [f"{state:8} {row.title}  {_tally(row.standing)}".rstrip() for row, state in zip(rows, states)]
    table = f'<table style="margin-left:0;font-size:14px">{"".join(map(_as_html, rows, states))}</table>'
    html = f"<p>{link}</p><p>Each square is a task. {SAVE_FIRST}</p>{table}"
    display({"text/html": html, "text/plain": "\n".join([opening, *lines, SAVE_FIRST])}, raw=True)
