"""The small records: a hand-out's, a tournament's and a term's. `copy` uses this, so it must need no extra."""

from pathlib import Path
from typing import Any

from simgames.files import HANDOUT_FORMAT, load_state, number_text, relative_path

TERM_FORMAT = 2


def open_handout(folder: Path) -> dict[str, Any]:
    """Format 1 noted here what students had been given. That waits under `earlier`, for publish/upgrading.py."""
    state = load_state(folder / ".simgames.json", HANDOUT_FORMAT)
    if state["format"] == 1:  # the first release noted only what it wrote, and students were given all of that
        state["earlier"] = {"given": state.pop("given", dict(state.get("written", {}))), "last": state.pop("last", {})}
        state["format"] = HANDOUT_FORMAT
    return state


def open_tournament(folder: Path) -> dict[str, Any]:
    """The first release noted the made-up aliases only in the standings."""
    from simgames.tables import read_table

    state = load_state(folder / "tournament.json")
    if "made_up" not in state and (folder / "standings.csv").is_file():
        header, *rows = read_table(folder / "standings.csv").rows or [[]]
        lines = [dict(zip(header, row)) for row in rows]
        aliased = [line for line in lines if line.get("alias", "") not in ("", line.get("name"))]
        state["made_up"] = {line["name"]: line["alias"] for line in aliased}
    return state


def as_offers(marks: list[float], last_at: float) -> list[tuple[float, str]]:
    """The marks that earlier runs had put in an import file were kept in order, but without their times."""
    return [(last_at - len(marks) + place, number_text(float(mark))) for place, mark in enumerate(marks, 1)]


def open_term_record(path: Path) -> dict[str, Any]:
    """The hidden file beside a term's table. Format 1 had an absolute path to its roster."""
    state = load_state(path, TERM_FORMAT)
    if state["format"] == 1:
        when = path.stat().st_mtime
        state["offers"] = {cell: as_offers(marks, when) for cell, marks in state.pop("entered", {}).items()}
        if roster := state.get("options", {}).get("roster"):
            beside = path.with_name(Path(roster).name)  # the folder may have been moved
            state["options"]["roster"] = relative_path(beside if beside.exists() else Path(roster), path.parent)
        state["format"] = TERM_FORMAT
    return state
