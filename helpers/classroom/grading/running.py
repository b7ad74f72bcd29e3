"""`simgames grade`: from a pile of submissions to marks, feedback and a summary."""

import json
from collections.abc import Callable
from concurrent.futures import as_completed
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from tqdm import tqdm

from ..files import Problem, digest, package_digest, save_state
from ..intake.hand_ins import collect
from ..intake.matching import Matcher
from ..publishing.exercises import Exercise
from ..run_all import kernel_threads
from ..twins import similarity_notes
from . import marking, reports
from .export import MarkColumn
from .flags import Flag
from .gradebook import CourseFolder, database_errors
from .ledger import FORMAT, Ledger
from .marking import Outcome, Settings
from .owners import Owner, owners
from .proving import run_solution
from .reports import Row

Marked = tuple[NotebookNode, NotebookNode, Outcome]  # the hand-in, our rebuilt copy, and how it did


class Grading:
    """One run, into one folder. `state` is that folder's grading.json."""

    def __init__(self, exercise: Exercise, out: Path, state: dict[str, Any], settings: Settings) -> None:
        self.exercise = exercise
        self.out = out
        self.state = state
        self.settings = settings
        self.results: dict[str, Any] = state.setdefault("students", {})  # by id
        self.common_key = digest(package_digest(), json.dumps(exercise.template), exercise.files, settings)
        self.folder = CourseFolder(out / "nbgrader", exercise)
        self.ledger = Ledger(out, state.get("hand_ins", []))
        if state["format"] == 1:
            self.ledger.migrate(self.results, self.folder.stored_copy)
            state["format"] = FORMAT

    def save(self) -> None:
        save_state(self.out / "grading.json", self.state)

    def take_in(self, path: Path, matcher: Matcher | None) -> list[Owner]:
        def is_student(name: str) -> bool:
            return bool(matcher and matcher.called(name))

        self.ledger.take_in(path, partial(collect, path, self.exercise, self.out, is_student))
        self.state["hand_ins"] = self.ledger.as_json()
        self.save()
        return owners(self.ledger.records, matcher)

    def _key(self, owner: Owner) -> str:
        return digest(self.common_key, owner.standing.file, owner.standing.problem)

    def _is_done(self, owner: Owner) -> bool:
        about = self.results.setdefault(owner.id, {})
        if about.get("key") != self._key(owner) or about["problem"] or not self.folder.has(owner.id):
            return False
        return not Outcome(**about["outcome"]).should_be_tried_again

    def _mark(self, owner: Owner) -> Marked:
        submitted = self.ledger.notebook(owner.standing)
        return submitted, *marking.mark(self.exercise, submitted, self.settings)

    def _record(self, owner: Owner, result: Callable[[], Marked]) -> None:
        about = self.results[owner.id]
        try:
            submitted, graded, outcome = result()
            changed = self.folder.record(owner.id, owner.label, submitted, graded)
            about.update(problem="", outcome=asdict(outcome), changed=sorted({*about.get("changed", []), *changed}))
        except Problem as problem:
            self.folder.withdraw(owner.id)
            about["problem"] = str(problem)
        about["key"] = self._key(owner)
        self.save()

    def mark_all(self, everyone: list[Owner], jobs: int) -> None:
        """Mark what is new, has changed, or was stopped by a limit last time."""
        todo = [owner for owner in everyone if not self._is_done(owner)]
        with kernel_threads(jobs) as pool:
            futures = {pool.submit(self._mark, owner): owner for owner in todo}
            done = len(everyone) - len(todo)
            for future in tqdm(as_completed(futures), "Grading", len(everyone), initial=done, unit="notebook"):
                self._record(futures.pop(future), future.result)

    def faulty_checks(self, outcomes: list[Outcome]) -> set[str]:
        """The questions that the instructor's own solution fails. It is run only if nobody passes one of them."""
        points = self.exercise.points
        passed = {name for outcome in outcomes for name, score in outcome.scores.items() if score >= points[name]}
        unpassed = {name for outcome in outcomes for name in outcome.scores} - passed
        if not unpassed or any(outcome.fingerprint for outcome in outcomes):  # few strategies earn everything
            return set()
        key = digest(self.common_key, json.dumps(self.exercise.source))
        known = self.state.get("solution", {})
        if known.get("key") != key or known["faulty"]:
            outcome = run_solution(self.exercise, self.settings.allowed)
            faulty = [
                name for name, score in outcome.scores.items() if score < points[name] and not outcome.fingerprint
            ]
            known = self.state["solution"] = {"key": key, "faulty": faulty}
        return unpassed & set(known["faulty"])

    def row(self, owner: Owner) -> Row:
        about = self.results[owner.id]
        row = Row(owner.id, owner.label, list(owner.flags), list(owner.notes))
        if about["problem"]:
            row.flags.insert(0, Flag("not graded", about["problem"]))
            return row
        row.marks = marks = self.folder.marks(owner.id)
        row.outcome = Outcome(**about["outcome"])
        row.flags[:0] = row.outcome.flags
        about["changed"] = [name for name in about["changed"] if marks[name].by_hand and marks[name].unreviewed]
        row.flags += [Flag("by hand", f"{name} has changed since it was marked by hand") for name in about["changed"]]
        for name, mark in marks.items():
            if mark.by_hand and (mark.score or 0) - mark.extra_credit > self.exercise.points[name]:
                row.flags.append(Flag("by hand", f"{name} has more marks by hand than it has points"))
        for other in owner.ids[1:]:
            if self.folder.has(other) and any(mark.by_hand for mark in self.folder.marks(other).values()):
                row.flags.append(Flag("by hand", f"marks were made by hand as {other}, but those of {owner.id} count"))
        if waiting := [name for name, mark in marks.items() if mark.score is None]:
            row.flags.append(Flag("to mark", f"needs marking by hand: {', '.join(waiting)}"))
        if row.outcome.fault:
            row.notes.append(f"earns nothing: {row.outcome.fault}")
        return row

    def rows(self, everyone: list[Owner]) -> list[Row]:
        rows = [self.row(owner) for owner in everyone]
        for name in sorted(self.faulty_checks([row.outcome for row in rows])):
            for row in rows:
                if row.marks and not row.marks[name].by_hand:
                    row.flags.insert(0, Flag("our check", f"the instructor's own solution fails the check of {name}"))
        alike = similarity_notes({row.student: row.outcome.fingerprint for row in rows if row.outcome.fingerprint})
        for row in rows:
            row.notes += [alike[row.student]] if row.student in alike else []
        return rows

    def enter_marks(self, column: MarkColumn, everyone: list[Owner], rows: list[Row]) -> list[Row]:
        """Fill in the roster, and return a row for each student who has handed in nothing."""
        for owner, row in zip(everyone, rows):
            for student in sorted(owner.students, key=lambda student: student.name):
                if kept := column.enter(student, row.final_score, self.results[owner.id].setdefault("entered", [])):
                    row.flags.append(Flag("kept", kept))
            if len(owner.students) > 1:
                row.notes.append(f"the mark is for {', '.join(sorted(student.name for student in owner.students))}")
        claimed = {student for owner in everyone for student in owner.students}
        absent = [student for student in column.roster.students if student not in claimed]
        in_doubt = {student for owner in everyone for student in owner.perhaps}
        return [Row("", s.name, [Flag("absent", "no submission")], []) for s in absent if s not in in_doubt]


@database_errors()
def grade(
    exercise: Exercise,
    path: Path,
    out: Path,
    state: dict[str, Any],
    column: MarkColumn | None,
    settings: Settings,
    jobs: int,
) -> None:
    """Take in a batch, grade what needs it, and write every report afresh."""
    grading = Grading(exercise, out, state, settings)
    with grading.folder.book:
        everyone = grading.take_in(path, Matcher(column.roster, exercise.name) if column else None)
        grading.mark_all(everyone, jobs)
        rows = grading.rows(everyone)
    if column:
        rows += grading.enter_marks(column, everyone, rows)
    try:
        reports.write_all(exercise, rows, out, grading.folder, column, state)
    finally:
        grading.save()
