"""One person's final mark: what they earned, what they are told, and what the instructor should know."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from simgames.decisions.parse import Decision
from simgames.grading.flags import KINDS, Flag, status_of
from simgames.grading.folder import Result
from simgames.grading.works import Work
from simgames.platforms.students import Student
from simgames.platforms.typed_marks import OnPlatform


class Entry(NamedTuple):
    """One marker's latest word on one answer."""

    mark: float | None
    comment: str
    saved: float  # when, in seconds
    where: str
    extra_credit: float = 0


class QuestionMark(NamedTuple):
    score: float | None  # None until it has been marked by hand
    source: str = ""  # who marked it by hand, or the row that did. It is empty for an automatic mark.
    comment: str = ""
    extra_credit: float = 0  # which is part of the score
    entries: tuple[tuple[str, Entry], ...] = ()  # by marker, for the marking page


class Findings(NamedTuple):
    """What one part of the rules has to say about a mark."""

    flags: list[Flag]
    notes: list[str]  # for the instructor: worth knowing, but no reason to doubt the mark
    remarks: list[str]  # for the student


@dataclass(frozen=True, eq=False)
class StudentMark:
    id: str
    name: str
    student: Student | None = None
    work: Work | None = None
    result: Result = field(default_factory=lambda: Result("", ""))
    questions: dict[str, QuestionMark] = field(default_factory=dict)  # empty if there is no graded work
    penalty: float = 0  # points taken off for lateness
    decided_total: Decision | None = None  # in place of the marks and any penalty
    flags: list[Flag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    is_private: bool = False  # their feedback has something that their partners must not read
    removed: Literal["", "from the exercise", "from the class"] = ""
    on_platform: OnPlatform = OnPlatform()

    @property
    def all_flags(self) -> list[Flag]:
        kind = {"conflict": "platform"}.get(self.on_platform.kind, self.on_platform.kind)
        return self.flags if kind == "ours" else [*self.flags, Flag(kind, self.on_platform.words)]

    @property
    def status(self) -> str:
        return status_of(self.all_flags)

    @property
    def score(self) -> float | None:
        """The marks so far."""
        if self.decided_total:
            return float(self.decided_total.value)
        if not self.questions:
            return None
        earned = sum(mark.score or 0.0 for mark in self.questions.values())
        return round(max(0.0, earned - self.penalty) if self.penalty else earned, 2)

    @property
    def own_score(self) -> float | None:
        """Our finished mark, whatever the platform has. None while it is held back."""
        is_held_back = any(KINDS[flag.kind].holds_back or flag.kind == "to mark" for flag in self.flags)
        return None if is_held_back else self.score

    @property
    def final_score(self) -> float | None:
        """The mark to import and to give feedback on."""
        has_left = self.student and self.student.has_left
        return self.own_score if self.on_platform.kind == "ours" and not has_left else None
