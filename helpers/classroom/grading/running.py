"""`simgames grade`: take in a pile of submissions, and run each one that needs it."""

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
from . import marking
from .gradebook import CourseFolder
from .ledger import FORMAT, Ledger
from .marking import Outcome, Settings
from .owners import Owner
from .proving import run_solution
from .rows import Row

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

    def entered(self, row: Row) -> list[float]:
        """Every mark that a run has written in a roster for this row. Any other that is there was typed by hand."""
        return self.results.setdefault(row.id, {}).setdefault("entered", [])

    def take_in(self, path: Path, matcher: Matcher | None) -> None:
        def is_student(name: str) -> bool:
            return bool(matcher and matcher.called(name))

        self.ledger.take_in(path, partial(collect, path, self.exercise, self.out, is_student))
        self.state["hand_ins"] = self.ledger.as_json()
        self.save()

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
        about["file"] = owner.standing.file
        self.save()

    def has_a_result(self, owner: Owner) -> bool:
        """Has the hand-in that counts been run, even if the exercise or the package has changed since?"""
        return self.results.get(owner.id, {}).get("file") == owner.standing.file

    def mark_all(self, everyone: list[Owner], jobs: int) -> None:
        """Mark what is new, has changed, or was stopped by a limit last time."""
        todo = [owner for owner in everyone if not self._is_done(owner)]
        with kernel_threads(jobs) as pool:
            futures = {pool.submit(self._mark, owner): owner for owner in todo}
            done = len(everyone) - len(todo)
            for future in tqdm(as_completed(futures), "Grading", len(everyone), initial=done, unit="notebook"):
                self._record(futures.pop(future), future.result)

    def faulty_checks(self, outcomes: list[Outcome], dropped: frozenset[str]) -> set[str]:
        """The questions that the instructor's own solution fails. It is run only if nobody passes one of them."""
        points = self.exercise.points
        passed = {name for outcome in outcomes for name, score in outcome.scores.items() if score >= points[name]}
        unpassed = {name for outcome in outcomes for name in outcome.scores} - passed - dropped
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
