"""A student, and how to tell that the rows of two rosters are one person."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from simgames.tables import words


@dataclass(frozen=True, eq=False)
class Student:
    """A row of a roster. Each set holds name keys."""

    id: str  # safe as a file's name. It comes from the first roster that had them.
    row: list[str]  # empty if the latest roster does not have them
    name: str
    full_names: frozenset[str]  # in every order
    part_names: frozenset[str]  # a first or a last name alone
    keys: frozenset[str]  # whatever else a file or a decision may call them: the three below, together
    numbers: frozenset[str]
    addresses: frozenset[str]
    logins: frozenset[str]
    platform_number: str  # if the roster comes from Canvas or Moodle
    groups: frozenset[str]
    identifier: str  # their first login or number, as the roster spells it
    has_left: bool = False  # an earlier roster has them, and the latest does not
    has_changed_group: bool = False

    @property
    def identifiers(self) -> frozenset[str]:
        """A number of one or two digits may be only a place in a list."""
        return frozenset(key for key in self.keys | self.numbers if len(key) > 2 or not key.isdecimal())


def _differ(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return bool(ours and theirs and ours.isdisjoint(theirs))


def _likeness(one: Student, other: Student) -> int:
    """How surely two rows are one person, from 3 down to 0, which means that they may not be."""
    shared = one.identifiers & other.identifiers
    numbers_differ = _differ(one.numbers & one.identifiers, other.numbers & other.identifiers)
    any_differ = numbers_differ or _differ(one.addresses, other.addresses) or _differ(one.logins, other.logins)
    if one.full_names & other.full_names:
        return 3 if shared else int(not any_differ)
    if not shared or numbers_differ:
        return 0
    # A name can change. But one shared cell alone does not make two different names one person.
    is_partly_the_same_name = bool(set(words(one.name)) & set(words(other.name)))
    has_no_name = not (one.full_names and other.full_names)
    two_kinds_agree = one.numbers & other.numbers and (one.addresses & other.addresses or one.logins & other.logins)
    return 2 if is_partly_the_same_name or has_no_name or (two_kinds_agree and not any_differ) else 0


class Directory:
    """Some students, to be looked up by any of their names and identifiers."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_key: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            for key in student.full_names | student.identifiers:
                self._by_key[key].add(student)

    def resembling(self, student: Student) -> set[Student]:
        """Those who share a name or an identifier with this student."""
        return {other for key in student.full_names | student.identifiers for other in self._by_key.get(key, ())}


def same_people(students: Iterable[Student], known: Iterable[Student]) -> dict[Student, Student]:
    """For each student, the one among `known` who is the same person. Where two fit equally, neither is taken."""
    directory = Directory(known)
    claims: dict[Student, list[tuple[int, Student]]] = defaultdict(list)
    for student in students:
        likeness = {other: _likeness(student, other) for other in directory.resembling(student)}
        best = max(likeness.values(), default=0)
        fitting = [other for other in likeness if likeness[other] == best]
        if best and len(fitting) == 1:
            claims[fitting[0]].append((best, student))
    pairs = {}
    for other, claimants in claims.items():
        best = max(likeness for likeness, _ in claimants)
        surest = [student for likeness, student in claimants if likeness == best]
        if len(surest) == 1:
            pairs[surest[0]] = other
    return pairs


def everybody_on(rosters: Sequence[Sequence[Student]]) -> list[Student]:
    """The latest roster's students, who keep the names that earlier ones gave them, and then those who have left."""
    known: list[Student] = []
    for students in rosters:
        pairs = same_people(students, known)
        taken = {key for student in students for key in student.keys}
        has_groups = any(student.groups for student in students)
        present = []
        for student in students:
            if earlier := pairs.get(student):
                student = replace(
                    student,
                    id=earlier.id,
                    full_names=student.full_names | earlier.full_names,
                    keys=student.keys | (earlier.keys - taken),
                    groups=student.groups if has_groups else earlier.groups,
                    has_changed_group=earlier.has_changed_group or _differ(student.groups, earlier.groups),
                )
            present.append(student)
        ids = {student.id for student in present}
        known = present + [replace(student, row=[], has_left=True) for student in known if student.id not in ids]
    return known


def share_who_stayed(before: Collection[Collection[str]], now: Collection[Collection[str]]) -> float:
    """How much of the smaller of two classes is in the other. Each person is given as their names."""
    if not (before and now):
        return 1.0
    earlier_names = {name for person in before for name in person}
    stayed = sum(not earlier_names.isdisjoint(person) for person in now)
    return stayed / min(len(before), len(now))
