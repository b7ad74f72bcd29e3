"""The class: each person, the work that is theirs, and the decisions that are about them.

A row that cannot be followed is reported. If it might have changed a mark, that mark is held back until it is fixed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from simgames.decisions.names import Names
from simgames.decisions.parse import Decision
from simgames.decisions.sheets import Decisions
from simgames.files import Problem
from simgames.grading.flags import Flag
from simgames.grading.works import History, Work, find_works
from simgames.intake.downloads import labels
from simgames.intake.matching import Matcher
from simgames.platforms.students import Student
from simgames.tables import name_key, words

Team = tuple[set[Student], Decision]


@dataclass(eq=False)
class Person:
    """A student on the roster, or else the sender of work that is matched to none."""

    id: str  # names their feedback page
    name: str
    student: Student | None
    work: Work | None
    flags: list[Flag] = field(default_factory=list)
    partnership: Decision | None = None  # the row by which they share that work
    own_rows: list[Decision] = field(default_factory=list)  # the decisions that name them


def _spellings(name: str) -> set[str]:
    """Canvas runs a name together with its last part first."""
    parts = words(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


class People:
    def __init__(self, history: History, decisions: Decisions, matcher: Matcher | None) -> None:
        self.decisions = decisions
        self.names = Names(matcher)
        self.faults = {decision: decision.fault for decision in decisions.rows if decision.fault}
        # Somebody who has been removed from the class may be on none of this folder's rosters.
        self._removed = {name_key(row.student) for row in decisions.of_kind("remove") if not row.exercise}
        self.owner_rows = self._owner_rows(history)  # by the id of the sender that each is about
        given = {key: self.names.student(row.student, row) for key, row in self.owner_rows.items()}
        self.works = find_works(history, matcher, given)
        self.teams = self._teams()
        self.everybody = self._everybody(matcher.students if matcher else [])

        self.sharing: dict[Work | None, list[Person]] = defaultdict(list)
        self._by_student = {person.student: person for person in self.everybody}
        self._by_label: dict[str, set[Work]] = defaultdict(set)
        self._by_id = {key: work for work in self.works for key in work.ids}
        for person in self.everybody:
            self.sharing[person.work].append(person)
        for work in self.works:
            for label in work.label, *work.ids:
                self._by_label[name_key(label)].add(work)
        self.class_rows = [row for row in decisions.rows if not row.student and not row.fault]
        self._deliver_rows()

    @contextmanager
    def following(self, decision: Decision) -> Iterator[None]:
        """A Problem is this one row's fault, and does not stop the others."""
        try:
            yield
        except Problem as problem:
            self.faults.setdefault(decision, str(problem))

    def _has_gone(self, text: str) -> bool:
        return name_key(text) in self._removed and not self.names.perhaps(text)

    def _sender_named_in(self, decision: Decision, history: History, called: dict[str, set[str]]) -> str:
        ids = called.get(decision.value.casefold(), set())
        if len(ids) != 1:
            raise Problem(f"{len(ids) or 'no'} submissions are called {decision.value!r}. Use summary.html's name")
        [key] = ids
        alone = [seen.submission for seen in history.sightings[key] if seen.download.kind == "file"]
        files = sorted({PurePosixPath(own.path).name for own in alone if not own.sender.platform})
        folder = history.sender(key).name
        if len(files) > 1 and not (self.names.matcher and self.names.matcher.called(folder)):
            raise Problem(
                f"{' and '.join(files)} came from one folder, {folder}, and may not be one student's. "
                "Name each file after its student, grade it again, and delete this row"
            )
        return key

    def _owner_rows(self, history: History) -> dict[str, Decision]:
        called = defaultdict(set)  # what an instructor may call a submission: as our reports do, or by its file
        for key, label in labels(history.senders()).items():
            paths = [own.path for own in history.submissions(key)]
            for name in key, label, *paths, *(PurePosixPath(path).name for path in paths):
                called[name.casefold()].add(key)
        claims = defaultdict(list)
        for decision in self.decisions.of_kind("owner"):
            with self.following(decision):
                student = self.names.student(decision.student, decision)
                claims[self._sender_named_in(decision, history, called)].append((student, decision))
        rows = {}
        for key, claiming in claims.items():
            if len({student for student, _ in claiming}) == 1:
                rows[key] = claiming[0][1]
            else:
                fault = "another row gives this file to another student. For a pair, use `partners`"
                self.faults |= {decision: fault for _, decision in claiming}
        return rows

    def _teams(self) -> list[Team]:
        """Two rows that share a student make one team. A row for this exercise overrules those for every exercise."""
        said = []
        for decision in self.decisions.of_kind("partners"):
            with self.following(decision):
                names = [name.strip() for name in [decision.student, *decision.value.split(";")] if name.strip()]
                present = [name for name in names if self.names.find(name) or not self._has_gone(name)]
                said.append(({self.names.student(name, decision) for name in present}, decision))
        particular = {student for members, decision in said if decision.exercise for student in members}
        team_of: dict[Student, Team] = {}
        for members, decision in said:
            members = members if decision.exercise else members - particular
            members = members.union(*(team_of[student][0] for student in members if student in team_of))
            team_of |= dict.fromkeys(members, (members, decision))
        return list({id(team): team for team in team_of.values()}.values())

    def _everybody(self, students: list[Student]) -> list[Person]:
        work_of = {student: work for work in self.works for student in work.match.students}
        namesakes = Counter(student.name for student in students)
        people = {}
        for student in students:
            work = work_of.get(student)
            name = (
                student.name if namesakes[student.name] == 1 else f"{student.name} ({student.identifier or student.id})"
            )
            is_theirs_alone = work and len(work.match.students) == 1
            people[student] = Person(work.id if work and is_theirs_alone else student.id, name, student, work)
        for members, decision in self.teams:  # those who submitted keep their own marks, and the others share them
            works = {work_of[student] for student in members if student in work_of}
            absent = [people[student] for student in members if student not in work_of]
            if len(works) == 1 and absent:
                for student in members:
                    [people[student].work] = works
                    people[student].partnership = decision
            for person in absent if len(works) > 1 else []:
                doubt = f"{decision.where}: several partners handed in, so whose mark does {person.name} get?"
                person.flags.append(Flag("decision", doubt))
        nobodys = [Person(work.id, work.label, None, work) for work in self.works if not work.match.students]
        return [*people.values(), *nobodys]

    def _named_in(self, decision: Decision) -> list[Person]:
        """An instructor names a student as the roster or our reports do. A marking page gives our id of their work."""
        text = decision.student
        if decision.is_assistants and text in self._by_id:
            return self.sharing[self._by_id[text]]
        if student := self.names.find(text):
            return [self._by_student[student]]
        works = {work for key in {name_key(text), *_spellings(text)} - {""} for work in self._by_label.get(key, ())}
        if len(works) == 1:
            work = works.pop()
            return [
                person for person in self.sharing[work] if not person.student or person.student in work.match.students
            ]
        if not works and self._has_gone(text):
            return []
        raise Problem(f"{text!r} is not one student of this class. {self.names.advice(text, decision)}")

    def _deliver_rows(self) -> None:
        for decision in self.decisions.rows:
            if decision.student and decision not in self.faults and decision.kind not in ("owner", "partners"):
                with self.following(decision):
                    for person in self._named_in(decision):
                        person.own_rows.append(decision)

    def meant_by(self, decision: Decision) -> list[Person]:
        """Those whose marks a faulty row may have been meant to change."""
        if not decision.student:
            is_for_class = decision.kind not in ("owner", "partners", "remove", "extension")
            return [person for person in self.everybody if person.work] if is_for_class else []
        if decision.kind == "remove" and not decision.exercise:  # somebody who has left is not to be taken for another
            return []
        with suppress(Problem):
            if decision.kind != "partners":
                return self._named_in(decision)
        names = [decision.student, *(str(decision.value).split(";") if decision.kind == "partners" else [])]
        return [self._by_student[student] for name in names for student in self.names.perhaps(name)]
