"""What a graded folder reads on every run, beside the hand-ins: the roster, and the instructor's decisions."""

from pathlib import Path
from typing import Any

from ..files import Problem, write
from ..intake.roster import Roster
from ..publishing.exercises import Exercise
from ..publishing.sources import STOCK, exercise_paths
from . import sheets
from .decisions import Decisions
from .export import column_with_our_marks


def folders_roster(out: Path, state: dict[str, Any], was_just_given: bool = False) -> Roster | None:
    """The folder keeps a copy of its roster, for when the instructor's own has gone from Downloads."""
    options = state["options"]
    kept = out / ".roster-as-given.csv"
    if "roster" not in options and "roster.csv" in state.get("written", {}) and (out / "roster.csv").exists():
        # Format 1 did not note its roster or column, but the roster that it wrote will do.
        write(kept, (out / "roster.csv").read_bytes())
        options["roster"] = str(kept.resolve())
        options.setdefault("column", column_with_our_marks(Roster(kept), state["students"]))
    if "roster" not in options:
        return None
    return Roster(Path(options["roster"]) if was_just_given or Path(options["roster"]).exists() else kept)


def keep_a_copy(roster: Roster, out: Path) -> None:
    write(out / ".roster-as-given.csv", roster.path.read_bytes())


def _sheets(out: Path, options: dict[str, Any]) -> list[Path]:
    """One sheet in the teaching folder serves the whole term. Without such a folder, each exercise has its own."""
    if "decisions" in options:
        return [Path(options["decisions"])]
    places = [out / "decisions.csv"]
    if options.get("source") and Path(options["source"]).parent.name == "instructor":
        places.insert(0, Path(options["source"]).parent / "decisions.csv")
    return [path for path in places if path.exists()] or places[:1]


def read_decisions(exercise: Exercise, out: Path, state: dict[str, Any]) -> Decisions:
    options = state["options"]
    paths = _sheets(out, options)
    for path in paths:
        if not path.exists() and ("decisions" in options or state.get("has_decisions")):
            raise Problem(f"{path} is not there. Put it back, or say where your decisions are with --decisions.")
        if path.parent.is_dir():
            sheets.start_sheet(path)
    decided = [decision for path in paths if path.exists() for decision in sheets.read_sheet(path)]
    state["has_decisions"] = bool(decided)
    notices = [notice for path in paths if path.exists() for notice in sheets.unread_workbooks(path)]
    for path in sheets.assistants_files(out):
        try:
            decided += sheets.read_sheet(path, is_assistants=True)
        except Problem as problem:
            notices.append(f"No marks were taken from one file: {problem}")
    source = Path(options.get("source") or STOCK)
    ours, lost = sheets.about_exercise(decided, exercise.name, exercise_paths(source if source.is_dir() else STOCK))
    return Decisions(ours, notices + lost, exercise)
