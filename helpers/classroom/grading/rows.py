"""One line of the marks: a student or a group, what they earned, and what the instructor should know."""

from dataclasses import dataclass, field
from functools import cached_property

from ..intake.roster import Student
from .answers import Answer
from .flags import KINDS, Flag, status_of
from .gradebook import Grade
from .marking import Outcome
from .owners import Owner
from .similarity import Work


@dataclass(eq=False)
class Row:
    id: str  # names the feedback page. It is empty for a student who has neither a hand-in nor a mark.
    student: str
    flags: list[Flag]
    notes: list[str]  # for the instructor: worth knowing, but no reason to doubt the marks
    owner: Owner | None = None  # None for a student who has handed in nothing
    students: frozenset[Student] = frozenset()  # the rows of the roster that get this mark
    marks: dict[str, Grade] = field(default_factory=dict)  # empty if it could not be graded
    answers: dict[str, Answer] = field(default_factory=dict)
    outcome: Outcome = field(default_factory=Outcome)
    penalty: float = 0  # points taken off for lateness
    decided_total: float | None = None  # set by the instructor, in place of the marks and any penalty
    remarks: list[str] = field(default_factory=list)  # for the student: each decision, with its reason

    @cached_property
    def work(self) -> Work:
        """The answers, ready to compare with others."""
        return Work.of(self.student, self.answers)

    @property
    def status(self) -> str:
        return status_of(self.flags)

    @property
    def unmarked(self) -> list[str]:
        """The questions that wait for a mark by hand."""
        if self.decided_total is not None:
            return []
        return [name for name, mark in self.marks.items() if mark.score is None]

    @property
    def score(self) -> float | None:
        """The marks so far."""
        if self.decided_total is not None or not self.marks:
            return self.decided_total
        earned = sum(mark.score or 0.0 for mark in self.marks.values())
        return round(max(0.0, earned - self.penalty) if self.penalty else earned, 2)

    @property
    def final_score(self) -> float | None:
        is_held_back = any(KINDS[flag.kind].holds_back for flag in self.flags)
        return None if self.unmarked or is_held_back else self.score
