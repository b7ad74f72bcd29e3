"""How one student stands in one exercise, for the term's total."""

from typing import Literal, NamedTuple

from simgames.grading.flags import status_of
from simgames.platforms.typed_marks import MISSING, OnPlatform
from simgames.term.people import Graded, Member


class Entry(NamedTuple):
    state: Literal["marked", "missing", "excused", "unfinished"]
    score: float = 0
    words: str = ""  # what the instructor should know about it


def own_entry(member: Member, graded: Graded, has_strays: bool) -> Entry:
    """By our own marks and decisions, whatever the platform has."""
    exercise = graded.folder.exercise
    mark = member.marks.get(exercise)
    flags = [flag for flag in mark.flags if flag.kind != "left"] if mark else []
    if exercise in member.look_alikes:
        words = f"its roster has {member.look_alikes[exercise]}, who may be somebody else. Grade it with today's roster"
        return Entry("unfinished", words=words)
    if mark and mark.removed:
        return Entry("excused", words="removed")
    if mark and mark.own_score is not None:
        return Entry("marked", mark.own_score, status_of(flags) if flags else "")
    if any(flag.kind != "absent" for flag in flags):
        return Entry("unfinished", words=status_of(flags))
    is_on_no_roster_there = not mark and any(other.work and not other.student for other in graded.final.marks)
    if has_strays or (is_on_no_roster_there and graded.folder.rosters):
        return Entry("unfinished", words="no submission, unless it is one whose owners we do not know")
    offers = graded.folder.offers.get(mark.student.id, []) if mark and mark.student else []
    if earlier := [offer.cell for offer in offers if offer.cell not in ("", "0", MISSING)]:
        return Entry("missing", words=f"check: no submission now, so it counts as 0, but we once gave {earlier[-1]}")
    return Entry("missing", words="no submission, so it counts as 0")


def beside_the_platform(entry: Entry, said: OnPlatform) -> Entry:
    """A mark that was typed into the platform by hand is the one that the student sees there, so it counts."""
    if said.kind == "typed":
        return Entry("marked", round(said.score, 2), said.words)
    if said.kind == "excused":
        return Entry("excused", words=said.words)
    if said.kind == "conflict":
        return Entry("unfinished", words=f"check: {said.words}")
    return entry
