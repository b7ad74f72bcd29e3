"""From the ledger's hand-ins and the roster to a class: whose each hand-in is, and which of theirs counts."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ..intake.hand_ins import labels
from ..intake.matching import Match, Matcher
from ..intake.roster import Student
from .flags import Flag
from .ledger import Record, newest


@dataclass
class Owner:
    """A student, or a group."""

    ids: list[str]  # one for each name that they have handed in under. The gradebook knows them by the first.
    records: list[Record]
    standing: Record  # the one that counts
    students: frozenset[Student] = frozenset()  # their rows of the roster
    perhaps: frozenset[Student] = frozenset()  # or, if we cannot tell, the rows that may be theirs
    given: frozenset[str] = frozenset()  # those of the ids that are theirs by the instructor's decision
    label: str = ""
    flags: list[Flag] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.ids[0]


def _current(records: list[Record]) -> list[Record]:
    """Leave out a sender whose file has only been renamed or sorted out, and is now there as somebody's."""
    present = [record for record in records if record.origins]
    renamed = {
        record.id
        for record in records
        if not record.origins and (record.problem or any(record.digest == other.digest for other in present))
    }
    kept = {record.id for record in records if record.origins or record.id not in renamed}
    return [record for record in records if record.id in kept]


def _withhold_clashes(matches: dict[str, Match], by_id: dict[str, list[Record]]) -> None:
    """Two senders in one batch cannot both be one student. Nor can a student be in two groups."""
    batches = {key: {origin for record in records for origin in record.origins} for key, records in by_id.items()}
    claims = defaultdict(list)
    for key, match in matches.items():
        for student in match.students:
            claims[student].append(key)
    clashes = {}
    for student, keys in claims.items():
        for key in keys:
            others = [other for other in keys if other != key]
            if any(batches[key] & batches[o] or matches[key].students != matches[o].students for o in others):
                clashes[key] = student
    for key, student in clashes.items():
        if not by_id[key][-1].was_alone or len(matches[key].students) > 1:  # a file graded alone settles it
            matches[key] = Match(why_not=f"another hand-in also fits {student.name}", perhaps=frozenset([student]))


def _follow_decisions(matches: dict[str, Match], by_id: dict[str, list[Record]], given: dict[str, Student]) -> None:
    """A file that the instructor has given to a student is theirs, and theirs alone, whatever its name says."""
    for key, match in list(matches.items()):
        if key in given:
            del matches[key]
        elif len(match.students) > 1:
            matches[key] = match._replace(students=match.students - set(given.values()))
    _withhold_clashes(matches, by_id)
    matches.update({key: Match(frozenset([student])) for key, student in given.items() if key in by_id})


def _owner(ids: list[str], records: list[Record], match: Match | None, given: frozenset[str]) -> Owner:
    # Two files in one batch have no order, so the one that the instructor has named counts.
    named_in = {origin for record in records if record.id in given for origin in record.origins}
    standing = newest([record for record in records if record.id in given or named_in.isdisjoint(record.origins)])
    owner = Owner(ids, records, standing, given=given)
    if match:
        owner.students = match.students
        owner.perhaps = match.perhaps
    if standing.sender.late:
        owner.notes.append("handed in late")
    if len(records) > 1:
        source = Path(standing.first_origin).name if standing.was_alone else standing.path
        owner.notes.append(f"{len(records)} hand-ins are kept, and {source} counts")
    if standing.doubt:
        owner.flags.append(Flag("which hand-in", standing.doubt))
    if not (standing.origins or standing.was_alone or standing.problem):
        owner.flags.append(Flag("which hand-in", "no longer among the submissions"))
    if match and match.doubt:
        owner.flags.append(Flag("group", match.doubt))
    if match and not match.students:
        owner.flags.append(Flag("unmatched", f"not matched to one row of the roster: {match.why_not}"))
    return owner


def owners(records: list[Record], matcher: Matcher | None, given: dict[str, Student]) -> list[Owner]:
    """Only the roster can show that two senders, such as a Canvas name and an emailed file's, are one student."""
    records = _current(records)
    by_id: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        by_id[record.id].append(record)
    senders = {key: own[-1].sender for key, own in by_id.items()}
    matches = matcher.match_all(senders) if matcher else {}
    _follow_decisions(matches, by_id, given)
    # A file that we could not place has been settled, if a copy of it has since been graded under a student's name.
    settled = {r.digest for r in records if r.was_alone and r.id in matches and matches[r.id].students}
    together: dict[object, list[str]] = defaultdict(list)
    for key, own in by_id.items():
        students = matches[key].students if matches else None
        if students or not matches or own[-1].digest not in settled:
            together[students or key].append(key)
    found = [
        _owner(ids, [r for r in records if r.id in ids], matches.get(ids[0]), frozenset(given.keys() & ids))
        for ids in together.values()
    ]
    names = labels({owner.id: senders[owner.id] for owner in found})
    for owner in found:
        owner.label = given[owner.id].name if owner.id in given else names[owner.id]
    return sorted(found, key=lambda owner: owner.id)
