"""`simgames grade`, from its options to its reports. The folder remembers the options for the next run."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..files import Problem, load_state, remembered
from ..intake.matching import Matcher
from ..publishing.exercises import Exercise, find_exercise
from ..run_all import Allowed, Reply, usual_seconds
from . import ledger, reports
from .copying import read_earlier
from .export import MarkColumn, has_column
from .gradebook import database_errors
from .inputs import folders_roster, keep_a_copy, read_decisions
from .marking import Settings
from .owners import owners
from .proving import with_answer_keys
from .running import Grading
from .settling import enter_marks, marks_digest, settle

REMEMBERED = "roster", "column", "decisions", "earlier", "timeout", "memory", "opponents"
ReadOpponents = Callable[[Exercise, Path, Allowed], Callable[[Reply], str]]


def allowed_in(options: dict[str, Any], exercise: Exercise) -> Allowed:
    return Allowed(options.get("timeout", usual_seconds(exercise)), options.get("memory", Allowed.megabytes))


def _mark_column(given: Namespace, state: dict[str, Any], exercise: Exercise, is_new: bool) -> MarkColumn | None:
    options = state["options"]
    roster = folders_roster(given.out, state, was_just_given=bool(given.roster))
    if not roster and given.column:
        raise Problem("--column names a column of the roster, so it needs --roster.")
    if not roster:
        return None
    if is_new and not given.column and not has_column(roster, options.get("column") or ""):
        options.pop("column", None)  # it was a column of another roster
    column = MarkColumn(roster, exercise.name, exercise.out_of, options.get("column"))
    keep_a_copy(roster, given.out)
    return column


@database_errors()
def grade(given: Namespace, find_source: Callable[[dict[str, Any]], Path], read_opponents: ReadOpponents) -> None:
    """Take in a batch, grade what needs it, and write every report afresh."""
    out = given.out
    state = load_state(out / "grading.json", ledger.FORMAT)
    last_roster = state.get("options", {}).get("roster")
    options = remembered(state, **{name: getattr(given, name) for name in REMEMBERED})
    exercise = find_exercise(given.exercise, find_source(options))
    if state.setdefault("exercise", exercise.name) != exercise.name:
        raise Problem(f"{out} holds the grades of {state['exercise']}. Give each exercise its own folder with --out.")
    decisions = read_decisions(exercise, out, state)
    column = _mark_column(given, state, decisions.counted, is_new=options.get("roster") != last_roster)
    decisions.matcher = Matcher(column.roster, exercise.name) if column else None

    if not given.opponents and "opponents" in options and not Path(options["opponents"]).exists():
        print(f"The opponents in {options.pop('opponents')} have gone, so nobody will play them.")
    if "earlier" in options and not Path(options["earlier"]).exists():
        print(f"The earlier hand-ins in {options.pop('earlier')} have gone, so nothing is compared with them.")
    allowed = allowed_in(options, exercise)
    opponents = read_opponents(exercise, Path(options["opponents"]), allowed) if "opponents" in options else None
    earlier = read_earlier(exercise, Path(options["earlier"])) if "earlier" in options else []

    grading = Grading(with_answer_keys(exercise, allowed), out, state, Settings(allowed, opponents))
    with grading.folder.book:
        grading.take_in(given.submissions, decisions.matcher)
        records = grading.ledger.records
        everyone = owners(records, decisions.matcher, decisions.owners_of_files(records))
        grading.mark_all(everyone, given.jobs)
        rows = settle(grading, everyone, decisions)
    if column:
        enter_marks(grading, column, rows)
    try:
        reports.write_all(rows, decisions, earlier, out, column, state)
        state["reported"] = marks_digest(rows)
    finally:
        grading.save()
