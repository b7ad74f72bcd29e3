"""`simgames gradebook`: the term's marks as one table to read, and one file to import."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from ..files import Problem, load_state, remembered, save_state, write_keeping_edits
from ..intake.roster import Roster, Student
from ..tables import csv_text
from .export import MarkColumn, has_column
from .term import Person, Term
from .weights import Scheme

TOTAL = "Term total"
SHOWN_AS = {"missing": 0, "excused": "EX", "unfinished": None}


def _entered(state: dict[str, Any], column: str, student: Student) -> list[float]:
    """What earlier runs wrote in this cell of a roster. Anything else that is there was typed by hand."""
    return state.setdefault("entered", {}).setdefault(f"{column} {sorted(student.keys) or student.name}", [])


def _exercise_columns(term: Term, roster: Roster, state: dict[str, Any]) -> list[MarkColumn]:
    columns = []
    for name, folder in term.folders.items():
        title = folder.title if folder.title and has_column(roster, folder.title) else None
        columns.append(MarkColumn(roster, name, folder.exercise.out_of, title))
        for person, student in zip(term.on_roster, roster.students):
            entry = person.entries[name]
            ours = _entered(state, name, student)
            ours += [mark for mark in entry.entered if mark not in ours]
            entry.entered = ours
            entry.respect_roster(columns[-1], student)
    return columns


def _total(person: Person, term: Term, scheme: Scheme) -> tuple[float | None, list[str]]:
    shares = {}
    for name, entry in person.entries.items():
        if entry.state == "unfinished" and scheme.weights[name]:
            return None, []
        if entry.state != "excused":
            shares[name] = entry.score / (term.folders[name].exercise.out_of or 1)
    return scheme.total(shares)


def _table(people: list[Person], term: Term, scheme: Scheme, kept: dict[Person, str]) -> list[list[Any]]:
    table: list[list[Any]] = [["student", "id", *term.folders, "total", "dropped", "status"]]
    for person in people:
        entries = {name: person.entries[name] for name in term.folders}
        scores = [SHOWN_AS.get(entry.state, entry.score) for entry in entries.values()]
        total, dropped = _total(person, term, scheme)
        said = [f"{name}: {entry.words}" for name, entry in entries.items() if entry.words]
        said += [f"total: {kept[person]}"] if kept.get(person) else []
        said += ["not on the latest roster"] if term.roster and person not in term.on_roster else []
        identifier = person.student.identifier if person.student else ""
        table.append([person.name, identifier, *scores, total, " ".join(dropped), "; ".join(said) or "ok"])
    return table


def _refuse_to_replace(out: Path, given: Namespace) -> None:
    if out.suffix.lower() != ".csv" or out.is_dir():
        raise Problem(f"--out names the table to write, such as term.csv, and {out} is not a CSV file.")
    is_an_input = out.name == "decisions.csv" or (given.roster and given.roster.resolve() == out.resolve())
    if is_an_input or (out.parent / "grading.json").exists():
        raise Problem(f"{out} is a file that grading uses, or is in one exercise's folder. Choose another with --out.")


def gradebook(given: Namespace) -> None:
    out: Path = given.out
    to_import = out.with_stem(f"{out.stem}-import")
    _refuse_to_replace(out, given)
    state_path = out.with_name(f".{out.stem}.json")
    state = load_state(state_path)
    names = "weights", "drop_lowest", "never_drop", "roster", "column"
    options = remembered(state, **{name: getattr(given, name) for name in names})
    if "roster" in options and not Path(options["roster"]).exists():
        raise Problem(f"{options['roster']} is not there. Give the class list with --roster.")

    # `graded/*` takes in the tables of an earlier run, if they were written there.
    folders = [path for path in dict.fromkeys(given.folders) if path.suffix != ".csv" or path.is_dir()]
    term = Term(folders, Roster(Path(options["roster"])) if "roster" in options else None)
    scheme = Scheme.of(
        list(term.folders), options.get("weights", []), options.get("drop_lowest", 0), options.get("never_drop", [])
    )
    print(scheme)

    roster = term.roster
    kept: dict[Person, str] = {}
    if not roster:
        remark = "There is no file to import, since that needs a class list. Give one with --roster."
    elif roster.platform == "moodle" and "roster" not in options:
        remark = "For a file to import, make a Moodle assignment for the total, and give its worksheet to --roster."
    else:
        columns = [] if roster.platform == "moodle" else _exercise_columns(term, roster, state)
        totals = MarkColumn(roster, TOTAL, 100, options.get("column"))
        for person, student in zip(term.on_roster, roster.students):
            kept[person] = totals.enter(student, _total(person, term, scheme)[0], _entered(state, TOTAL, student))
        write_keeping_edits(to_import, totals.to_import(*columns), state)
        remark = f"{to_import} is the file to import. It has the total in the column {roster.header[totals.index]!r}."

    people = term.on_roster if "roster" in options else term.people
    people = [person for person in people if not all(entry.is_removed for entry in person.entries.values())]
    write_keeping_edits(out, csv_text(_table(people, term, scheme, kept)), state)
    save_state(state_path, state)

    waiting = sum(_total(person, term, scheme)[0] is None for person in people)
    print(f"{out} has {len(people)} students, with their totals out of 100. {remark}")
    if waiting:
        print(f"{waiting} of them cannot have a total yet. The column status says why.")
    if "roster" in options and (others := [person.name for person in term.people if person not in term.on_roster]):
        print(f"Left out, since we did not find them on the roster: {'; '.join(others)}.")
