"""Read one graded folder for the term's gradebook, with the latest decisions and marks made by hand."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..files import digest
from ..intake.matching import Matcher
from ..intake.roster import Roster, Student
from ..publishing.exercises import Exercise, find_exercise
from .command import allowed_in
from .decisions import Decisions
from .export import MarkColumn
from .inputs import read_decisions
from .marking import Settings
from .owners import owners
from .proving import with_answer_keys
from .rows import Row
from .running import Grading
from .settling import marks_digest, settle


@dataclass
class Entry:
    """How one student stands in one exercise."""

    state: str  # "marked", "missing", "excused" or "unfinished"
    score: float = 0
    words: str = ""  # what the instructor should know about it
    entered: list[float] = field(default_factory=list)  # the marks that `grade` has written in a roster
    is_removed: bool = False  # by a row of decisions.csv

    def respect_roster(self, column: MarkColumn, student: Student) -> None:
        """A mark that was typed into the platform by hand is the one that the student sees there, so it counts."""
        ours = self.score if self.state == "marked" else None
        if not column.enter(student, ours, self.entered):
            return
        typed = column.typed_score(student)
        self.words = f"the roster's {student.row[column.index].strip()} was kept"
        if isinstance(typed, float):
            self.state = "marked"
            self.score = round(typed, 2)
        else:
            self.state = "excused" if typed.upper() in ("EX", "N/A") else "unfinished"


class Folder(NamedTuple):
    exercise: Exercise  # without its dropped questions
    title: str | None  # of its column in the roster, if the instructor has named one
    entries: list[tuple[Student | Row, Entry]]  # a Row stands for its sender where there is no roster
    has_strays: bool  # some hand-ins belong to nobody yet


def _entry(row: Row, entered: list[float], has_strays: bool) -> Entry:
    if row.final_score is not None:
        return Entry("marked", row.final_score, row.status if row.status != "ok" else "", entered)
    if [flag.kind for flag in row.flags] == ["absent"]:
        return no_hand_in(has_strays)
    return Entry("unfinished", 0, row.status, entered)


def no_hand_in(has_strays: bool) -> Entry:
    if has_strays:
        return Entry("unfinished", words="no submission, unless it is one that is not matched to anybody")
    return Entry("missing", words="no submission, so it counts as 0")


def _settled(out: Path, state: dict[str, Any], roster: Roster | None) -> tuple[Grading, Decisions]:
    """A notebook is not run again, so a change to the exercise since it was graded changes no mark here."""
    exercise = find_exercise(state["exercise"], out / "nbgrader" / "source")
    decisions = read_decisions(exercise, out, state)
    decisions.matcher = Matcher(roster, exercise.name) if roster else None
    allowed = allowed_in(state["options"], exercise)
    grading = Grading(with_answer_keys(exercise, allowed), out, state, Settings(allowed))
    with grading.folder.book:
        records = grading.ledger.records
        everyone = owners(records, decisions.matcher, decisions.owners_of_files(records))
        if not_run := [owner for owner in everyone if not grading.has_a_result(owner)]:
            grading.mark_all(not_run, jobs=2)
        rows = settle(grading, everyone, decisions)
    grading.save()

    if state.get("reported") not in (None, marks_digest(rows)):
        print(f"{out}: some marks are newer than its feedback and import.csv. Run `simgames grade` into it again.")
    grades = out / "grades.csv"
    if grades.exists() and digest(grades.read_bytes()) != state.get("written", {}).get(grades.name):
        print(f"{grades} has been edited, and we do not read it. To change a mark, use decisions.csv.")
    for fault in decisions.report():
        print(f"{out}: {fault}")
    return grading, decisions


def read_folder(out: Path, state: dict[str, Any], own_roster: Roster | None, terms_roster: Roster | None) -> Folder:
    roster = own_roster or terms_roster
    grading, decisions = _settled(out, state, roster)
    exercise = decisions.counted
    strays = [row for row in decisions.rows if roster and not row.students]
    if strays:
        print(f"{out}: these are matched to nobody, so count for nobody: {'; '.join(row.student for row in strays)}.")
    title = state["options"].get("column")
    column = MarkColumn(own_roster, exercise.name, exercise.out_of, title) if own_roster else None

    entries: list[tuple[Student | Row, Entry]] = []
    for row in decisions.rows:
        for who in row.students if roster else [row]:
            entry = _entry(row, list(grading.entered(row)) if row.id else [], bool(strays))
            if column and isinstance(who, Student):
                entry.respect_roster(column, who)
            entries.append((who, entry))
    for row in decisions.removed:
        entries += [
            (who, Entry("excused", words="removed", is_removed=True)) for who in (row.students if roster else [row])
        ]
    return Folder(exercise, title, entries, bool(strays))
