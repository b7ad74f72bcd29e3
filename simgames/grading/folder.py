"""A graded folder. It is whole by itself, and holds each fact once:

grading.json   the fields of GradedFolder
hand_ins/      each submission's file
results/       what running each submission showed. This is the only place that holds an automatic score.
rosters/       a copy of each roster that it was given
"""

import json
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from nbformat import NotebookNode

from simgames.files import Problem, digest, write
from simgames.grading.autograde import Outcome
from simgames.grading.submissions import Arrival, Download, Submission
from simgames.intake.answers import Answer, answers_in
from simgames.intake.notebooks import read_submission
from simgames.platforms.roster import Roster
from simgames.platforms.senders import Sender
from simgames.platforms.typed_marks import Export, Offer

FORMAT = 3


@dataclass
class RosterCopy:
    file: str  # in rosters. It is named after its content.
    name: str  # what the instructor's own file was called
    saved: float  # when that file was saved
    holds_our_marks: bool = False

    @classmethod
    def of(cls, roster: Roster) -> "RosterCopy":
        return cls(digest(roster.path.read_bytes()) + roster.path.suffix, roster.name, roster.saved)

    @property
    def export(self) -> Export:
        return Export(self.saved, self.holds_our_marks)


@dataclass
class Result:
    """One submission's run."""

    edition: str  # of the exercise that it was run against
    conditions: str  # a digest of everything else that the result depends on
    problem: str = ""  # why it could not be graded
    outcome: Outcome = field(default_factory=Outcome)
    notebook: NotebookNode = field(default_factory=lambda: NotebookNode(cells=[]))  # as we rebuilt and ran it

    @cached_property
    def answers(self) -> dict[str, Answer]:
        return answers_in(self.notebook)


class Subject(NamedTuple):
    """What a mark or a decision was made about."""

    work: str  # the version of an answer, or of a whole submission
    automatic: float | None = None  # what the checks gave it then
    out_of: float | None = None


@dataclass
class GradedFolder:
    path: Path
    exercise: str
    term: int = 0  # how many terms its teaching folder had put away when it was begun
    options: dict[str, Any] = field(default_factory=dict)  # any path among them is relative to this folder
    had_decisions: bool = False  # so a sheet that has gone is not taken for an empty one

    # The exercise, as it was at the last run
    edition: str = ""
    points: dict[str, float] = field(default_factory=dict)
    unfair_checks: dict[str, str] = field(default_factory=dict)  # by question, with why
    validated: str = ""  # a digest of what those were found for

    # What it has been given, oldest first
    submissions: dict[str, Submission] = field(default_factory=dict)  # by key
    downloads: list[Download] = field(default_factory=list)
    rosters: list[RosterCopy] = field(default_factory=list)
    subjects: dict[str, Subject] = field(default_factory=dict)  # by the key of each decision

    # What it has given out. No score is ever read from these.
    offers: dict[str, list[Offer]] = field(default_factory=dict)  # by student: what import.csv has held
    in_formgrader: dict[str, dict[str, Any]] = field(default_factory=dict)  # see formgrader.py
    reported: dict[str, dict[str, Any]] = field(default_factory=dict)  # see changes.py
    changes: list[list[Any]] = field(default_factory=list)
    written: dict[str, str] = field(default_factory=dict)  # a digest of each table, to see if it has been edited

    def __post_init__(self) -> None:
        self._results: dict[str, Result | None] = {}
        self._rosters: dict[str, Roster] = {}

    @classmethod
    def from_json(cls, path: Path, stored: dict[str, Any]) -> "GradedFolder":
        folder = cls(path, **{name: value for name, value in stored.items() if name != "format"})
        folder.submissions = {
            about["key"]: Submission(**about | {"sender": Sender(**about["sender"])}) for about in stored["submissions"]
        }
        folder.downloads = [Download(**about) for about in stored["downloads"]]
        folder.rosters = [RosterCopy(**about) for about in stored["rosters"]]
        folder.subjects = {key: Subject(*about) for key, about in stored["subjects"].items()}
        folder.offers = {key: [Offer(*offer) for offer in offers] for key, offers in stored["offers"].items()}
        return folder

    def save(self) -> None:
        stored = {about.name: getattr(self, about.name) for about in fields(self) if about.name != "path"}
        stored["submissions"] = list(self.submissions.values())
        write(self.path / "grading.json", json.dumps({"format": FORMAT, **stored}, default=vars))

    def place(self, option: str) -> Path | None:
        """The file or folder that an option names."""
        return (self.path.resolve() / self.options[option]).resolve() if self.options.get(option) else None

    def has_had(self, download: Download) -> bool:
        return download.identity in (other.identity for other in self.downloads)

    def take_in(self, arrival: Arrival) -> None:
        for file, copy in arrival.copies.items():
            if not (self.path / "hand_ins" / file).exists():
                write(self.path / "hand_ins" / file, copy.read_bytes())
        self.submissions |= arrival.submissions
        if self.downloads[-1:] != [arrival.download] or arrival.download.is_one_file:
            self.downloads.append(arrival.download)

    def notebook(self, submission: Submission) -> NotebookNode:
        if submission.problem:
            raise Problem(submission.problem)
        try:
            return read_submission(submission.file, (self.path / "hand_ins" / submission.file).read_bytes())
        except FileNotFoundError:
            raise Problem(f"our copy, hand_ins/{submission.file}, is missing") from None

    def result(self, submission: Submission) -> Result | None:
        """None unless it has been run against the exercise as it now is."""
        if submission.key not in self._results:
            self._results[submission.key] = self._read_result(self.path / "results" / f"{submission.key}.json")
        result = self._results[submission.key]
        return result if result and result.edition == self.edition else None

    def _read_result(self, path: Path) -> Result | None:
        try:
            stored = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):  # it is worked out again
            return None
        return Result(
            **stored | {"outcome": Outcome(**stored["outcome"]), "notebook": nbformat.from_dict(stored["notebook"])}
        )

    def keep_result(self, submission: Submission, result: Result) -> None:
        stored = {about.name: getattr(result, about.name) for about in fields(result)}
        write(self.path / "results" / f"{submission.key}.json", json.dumps(stored, default=asdict))
        self._results[submission.key] = result

    def read_rosters(self) -> list[Roster]:
        """Oldest first, so the last is the class as it now is."""
        for copy in self.rosters:
            if copy.file not in self._rosters:
                self._rosters[copy.file] = Roster(self.path / "rosters" / copy.file, copy.name, copy.saved)
        return [self._rosters[copy.file] for copy in self.rosters]

    def consult_roster(self, roster: Roster) -> None:
        """Take it as the latest, without keeping a copy. The folder must not be saved afterward."""
        copy = RosterCopy.of(roster)
        self._rosters[copy.file] = roster
        self.rosters = [other for other in self.rosters if other.file != copy.file] + [copy]

    def keep_roster(self, roster: Roster) -> None:
        copy = RosterCopy.of(roster)
        if self.rosters and self.rosters[-1].file == copy.file:  # an old mark may have been typed back since
            self.rosters[-1].saved = max(self.rosters[-1].saved, copy.saved)
            return
        write(self.path / "rosters" / copy.file, roster.path.read_bytes())
        self.consult_roster(roster)
