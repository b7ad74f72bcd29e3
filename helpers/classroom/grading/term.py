"""A term: several graded folders, and each student found in all of them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..files import Problem, load_state, only_run_in
from ..intake.roster import Roster, Student
from ..intake.senders import is_filler
from ..tables import words
from . import ledger
from .gradebook import database_errors
from .inputs import folders_roster
from .rows import Row
from .term_folder import Entry, Folder, no_hand_in, read_folder


@dataclass(eq=False)
class Person:
    name: str
    student: Student | None  # as the first roster that has them does
    entries: dict[str, Entry] = field(default_factory=dict)  # by exercise


def _lasting_name(row: Row, exercise: str) -> str:
    """Without a roster, this is all that joins one exercise to the next. Moodle's numbers change, Canvas's do not."""
    assert row.owner
    sender = row.owner.standing.sender
    if sender.platform in ("canvas", "brightspace", "ilias"):
        return f"{sender.platform} {sender.number}"
    own = [word for word in words(sender.name) if not is_filler(word, exercise) or (word.isdecimal() and len(word) > 2)]
    return " ".join(own) or row.id


def _likeness(one: Student, other: Student) -> int:
    """How surely rows of two rosters are one student. It is 0 if they may not be."""
    has_same_name = bool(one.full_names & other.full_names)
    shared = one.keys & other.keys
    if shared and has_same_name:
        return 3
    if any(len(key) > 2 for key in shared):  # a short number may be only a place in a list
        return 2
    return int(has_same_name and not (one.keys and other.keys))


def _not_in(folder: Folder, person: Person, present: list[Student]) -> Entry:
    """The entry for somebody whom a folder does not know, such as a student who joined the class later."""
    if person.student and any(person.student.full_names & student.full_names for student in present):
        return Entry("unfinished", words="its roster has this name with another number. Grade it with today's roster")
    return no_hand_in(folder.has_strays)


def _state(path: Path) -> dict[str, Any]:
    if not (path / "grading.json").is_file():
        raise Problem(f"{path} is not a folder that `simgames grade` has written to: it has no grading.json.")
    return {"options": {}} | load_state(path / "grading.json", ledger.FORMAT)


def _latest_roster(paths: list[Path]) -> Roster | None:
    rosters = filter(None, (folders_roster(path, _state(path)) for path in paths))
    return max(rosters, key=lambda roster: roster.path.stat().st_mtime, default=None)


class Term:
    """The class is the roster that was given. Without one, it is everybody whom any of the folders knows."""

    def __init__(self, paths: list[Path], roster: Roster | None) -> None:
        names = [_state(path)["exercise"] for path in paths]
        if repeated := [str(path) for path, name in zip(paths, names) if names.count(name) > 1]:
            raise Problem(f"Each exercise can count only once, so give only one of {' and '.join(repeated[:2])}.")
        self.roster = roster or _latest_roster(paths)
        self.people = [Person(student.name, student) for student in self.roster.students] if self.roster else []
        self.on_roster = list(self.people)
        self.folders: dict[str, Folder] = {}  # by exercise
        self._by_name: dict[str, Person | None] = {}
        for path, name in zip(paths, names):
            with only_run_in(path), database_errors():
                state = _state(path)
                self.folders[name] = read_folder(path, state, folders_roster(path, state), self.roster)
            self._join(name)
        for name, folder in self.folders.items():
            present = [person.student for person in self.people if person.student and name in person.entries]
            for person in self.people:
                if name not in person.entries:
                    person.entries[name] = _not_in(folder, person, present)

    def _candidate(self, who: Student | Row, exercise: str) -> tuple[int, Person | None]:
        """The one person whom this is most like, and how surely."""
        if isinstance(who, Row):
            return 1, self._by_name.get(_lasting_name(who, exercise))
        likeness = {person: _likeness(who, person.student) for person in self.people if person.student}
        best = max(likeness.values(), default=0)
        fitting = [person for person in likeness if likeness[person] == best]
        return best, fitting[0] if best and len(fitting) == 1 else None

    def _join(self, exercise: str) -> None:
        """A namesake gets a row of their own, and never another's mark."""
        entries = self.folders[exercise].entries
        claims = [self._candidate(who, exercise) for who, _ in entries]
        for (sureness, person), (who, entry) in zip(claims, entries):
            rivals = sum(other is person and strength >= sureness for strength, other in claims)
            if person is None or rivals > 1:
                person = Person(who.name, who) if isinstance(who, Student) else Person(who.student, None)
                self.people.append(person)
            if isinstance(who, Row):
                key = _lasting_name(who, exercise)
                if self._by_name.setdefault(key, person) is not person:
                    self._by_name[key] = None  # the name fits two, so from now on it fits neither
            person.entries[exercise] = entry
