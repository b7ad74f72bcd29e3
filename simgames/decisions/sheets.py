"""Find the sheets of decisions, and pick out the rows that are about one exercise."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from simgames.decisions.parse import COLUMNS, Decision, read_sheet
from simgames.exercise.sources import files_under
from simgames.files import Problem, shown_path, write
from simgames.tables import WORKBOOKS, csv_text, name_key

ENDINGS = (".csv", *WORKBOOKS)


class Decisions(NamedTuple):
    rows: list[Decision]
    notices: list[str]  # what needs the instructor, beyond the faults of those rows
    sheets: list[Path]  # the instructor's own, which were read

    def of_kind(self, kind: str) -> list[Decision]:
        return [decision for decision in self.rows if decision.kind == kind and not decision.fault]


def start_sheet(folder: Path) -> None:
    if not sheet_in(folder):
        write(folder / "decisions.csv", csv_text([COLUMNS]))


def _what_it_says(path: Path) -> list[tuple]:
    return [(d.kind, d.exercise, d.student, d.question, d.value, d.reason) for d in read_sheet(path)]


def sheet_in(folder: Path, stem: str = "decisions") -> Path | None:
    """A folder's decisions.csv, or the workbook that has taken its place."""
    found = [path for ending in ENDINGS if (path := folder / f"{stem}{ending}").is_file()]
    numbers = folder / f"{stem}.numbers"
    if numbers.exists() and all(numbers.stat().st_mtime > path.stat().st_mtime for path in found):
        raise Problem(f"{shown_path(numbers)} has your latest decisions, but we cannot read it. Export it as CSV.")
    if len(found) < 2:
        return next(iter(found), None)
    with_rows = [path for path in found if read_sheet(path)]
    if any(_what_it_says(path) != _what_it_says(with_rows[0]) for path in with_rows[1:]):
        names = " and ".join(map(shown_path, with_rows))
        raise Problem(f"{names} hold different decisions. Put them all in one, and delete or rename the other.")
    return (with_rows or found[::-1])[0]


def assistants_rows(folder: Path, exercise: str) -> list[Decision]:
    """A table that cannot be read might have changed anybody's mark, so it is a faulty row about the whole class."""
    rows = []
    for path in files_under(folder):
        try:
            rows += read_sheet(path, is_assistants=True)
        except Problem as problem:
            fault = f"no marks were taken from it. Fix it, or take it out of the folder marks. {problem}".rstrip(".")
            rows.append(Decision(path.name, "mark", exercise, "", "", None, "", "", is_assistants=True, fault=fault))
    return rows


def _exercise_meant(text: str, known: Collection[str]) -> str:
    """The exercise that a misspelled name most likely stands for. It is empty if none is close."""
    key = name_key(text)
    inside = [name for name in known if name in key]
    return max(inside, key=len) if inside else "".join(get_close_matches(key, known, n=1, cutoff=0.75))


def _with_its_question(decision: Decision, questions: Collection[str]) -> Decision:
    if decision.fault or not decision.question or decision.question in questions:
        return decision
    for name in questions:
        if name_key(name) == name_key(decision.question):
            return replace(decision, question=name)
    return replace(decision, fault=f"there is no question {decision.question!r}. Choose from: {', '.join(questions)}")


def about_exercise(
    rows: Iterable[Decision], exercise: str, questions: Collection[str], other_exercises: Collection[str]
) -> tuple[list[Decision], list[str]]:
    """The rows that are, or may be, for one exercise; and a notice of each other row that nobody will follow."""
    ours = name_key(exercise)
    known = {ours, *map(name_key, other_exercises)}
    kept = []
    notices = []
    for decision in rows:
        key = name_key(decision.exercise)
        if key == ours or not decision.exercise:
            kept.append(_with_its_question(decision, questions))
        elif key not in known:
            fault = f"there is no exercise {decision.exercise!r}"
            if _exercise_meant(decision.exercise, known) in (ours, ""):
                kept.append(replace(decision, fault=fault))
            else:
                notices.append(f"{decision.where}: {fault}.")
        elif decision.is_assistants:
            notices.append(f"{decision.where}: it is for {decision.exercise}, so its file belongs in that folder.")
    return kept, notices
