"""Find whom and what each decision is about, and follow those that say who is in the class.

A row that cannot be followed is reported. If it might have changed a mark, that mark is held back until it is mended.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from ..files import Problem
from ..intake.hand_ins import labels
from ..intake.matching import Matcher
from ..intake.roster import Student
from ..publishing.exercises import Exercise
from ..tables import name_key, words
from .flags import Flag
from .ledger import Record
from .rows import Row
from .sheets import Decision


@contextmanager
def following(decision: Decision) -> Iterator[None]:
    """A Problem is this one row's fault, and does not stop the others."""
    try:
        yield
    except Problem as problem:
        decision.fault = decision.fault or str(problem)


def _names_of(record: Record, label: str) -> set[str]:
    """What an instructor may call a hand-in: the name that our reports give it, or its file's."""
    return {record.id, label.casefold(), record.path.casefold(), Path(record.path).name.casefold()}


class Decisions:
    """The decisions about one exercise."""

    def __init__(self, decisions: list[Decision], notices: list[str], exercise: Exercise) -> None:
        self.all = decisions
        self.notices = notices  # what the instructor should hear of, beyond the faults of these rows
        self.matcher: Matcher | None = None
        self.rows: list[Row] = []
        self.removed: list[Row] = []
        self.partners: list[set[Student]] = []
        self._found: dict[Decision, Row] = {}
        questions = {name_key(name): name for name in exercise.points}
        for decision in decisions:
            if decision.question and decision.question not in exercise.points:
                with following(decision):
                    if name_key(decision.question) not in questions:
                        listed = ", ".join(exercise.points)
                        raise Problem(f"there is no question {decision.question!r}. Choose from: {listed}")
                    decision.question = questions[name_key(decision.question)]
        self.dropped = {decision.question: decision for decision in self.of_kind("drop")}
        if self.dropped.keys() == exercise.points.keys():
            self.dropped.popitem()[1].fault = "it would leave no question. Leave the exercise out of the gradebook"
        self.counted = replace(exercise, dropped=frozenset(self.dropped))  # the exercise, less what has been dropped

    def of_kind(self, kind: str) -> list[Decision]:
        return [decision for decision in self.all if decision.kind == kind and not decision.fault]

    def _on_roster(self, text: str) -> Student | None:
        fitting = self.matcher.called(text, loosely=False) if self.matcher else set()
        if len(fitting) > 1:
            raise Problem(f"{text!r} fits {len(fitting)} students. Give their login or their number")
        return next(iter(fitting), None)

    def _perhaps(self, text: str) -> set[Student]:
        """The students for whom this may be a first name, or a misspelling."""
        if not self.matcher:
            return set()
        by_name = [(name, student) for student in self.matcher.students for name in student.full_names]
        close = get_close_matches(name_key(text), [name for name, _ in by_name], cutoff=0.85)
        misspelled = {student for name, student in by_name if name in close}
        given = set(words(text))
        shortened = {student for student in self.matcher.students if given and given <= set(words(student.name))}
        return self.matcher.called(text) | misspelled | shortened

    def _advice(self, text: str) -> str:
        names = sorted(student.name for student in self._perhaps(text))
        advice = "Give a whole name, a login or a number"
        if names:
            advice += f". It is close to {' or '.join(names[:3])}"
        return advice

    def _student(self, text: str) -> Student:
        if not self.matcher:
            raise Problem("this decision needs a class list. Give one with --roster")
        if not (student := self._on_roster(text)):
            raise Problem(f"nobody on the roster is called {text!r}. {self._advice(text)}")
        return student

    def row_of(self, decision: Decision) -> Row:
        """An instructor names a student as the roster or our reports do. A marking page gives our own id."""
        if decision not in self._found:
            text = decision.student
            rows = [*self.removed, *self.rows]
            found = [row for row in rows if row.owner and text in row.owner.ids and decision.is_assistants]
            if not found and (student := self._on_roster(text)):
                found = [row for row in rows if student in row.students]
            if not found:
                found = [row for row in rows if name_key(text) in (name_key(row.student), name_key(row.id))]
            if len(found) != 1 or not name_key(text):
                raise Problem(f"{text!r} is not one student of this class. {self._advice(text)}")
            self._found[decision] = found[0]
        return self._found[decision]

    def by_row(self, kind: str) -> dict[Row, list[Decision]]:
        """The decisions of one kind that concern each row, whether they name its student or nobody."""
        found = defaultdict(list)
        for decision in self.of_kind(kind):
            with following(decision):
                for row in [self.row_of(decision)] if decision.student else self.rows:
                    found[row].append(decision)
        return found

    def owners_of_files(self, records: list[Record]) -> dict[str, Student]:
        """The student whom an `owner` row gives a hand-in to, by its sender's id."""
        names = labels({record.id: record.sender for record in records})
        claims: dict[str, list[Decision]] = defaultdict(list)
        for decision in self.of_kind("owner"):
            with following(decision):
                self._student(decision.student)
                wanted = decision.value.casefold()
                ids = {record.id for record in records if wanted in _names_of(record, names[record.id])}
                if len(ids) != 1:
                    raise Problem(f"{len(ids) or 'no'} hand-ins are called {decision.value!r}. Use summary.html's name")
                key = ids.pop()
                files = {Path(r.path).name for r in records if r.id == key and r.was_alone and not r.sender.platform}
                if len(files) > 1 and not (self.matcher and self.matcher.called(names[key])):
                    raise Problem(
                        f"{' and '.join(sorted(files))} came from one folder, {names[key]}, and may not be one "
                        "student's. Name each file after its student, grade it again, and delete this row"
                    )
                claims[key].append(decision)
        owners = {}
        for key, claiming in claims.items():
            students = {self._student(decision.student) for decision in claiming}
            if len(students) == 1:
                owners[key] = students.pop()
            else:
                for decision in claiming:
                    decision.fault = "another row gives this file to another student. For a pair, use `partners`"
        return owners

    def _remove(self, decision: Decision) -> None:
        row = self.row_of(decision)
        student = self._on_roster(decision.student)
        if student in row.students and len(row.students) > 1:  # the others in the group keep their mark
            row.students -= {student}
            self.removed.append(Row("", student.name, [], [], students=frozenset([student])))
        elif row in self.rows:
            self.rows.remove(row)
            self.removed.append(row)

    def _teams(self) -> Iterable[tuple[set[Student], list[Decision]]]:
        """Two rows that share a student make one team."""
        teams: list[tuple[set[Student], list[Decision]]] = []
        for decision in self.of_kind("partners"):
            with following(decision):
                names = [decision.student, *filter(str.strip, decision.value.split(";"))]
                members = {self._student(name.strip()) for name in names}
                said = [decision]
                for team in [team for team in teams if team[0] & members]:
                    teams.remove(team)
                    members |= team[0]
                    said += team[1]
                teams.append((members, said))
        return teams

    def _share_mark(self, members: set[Student], said: list[Decision]) -> None:
        """Partners who each handed in keep their own marks. One who did not gets the other's."""
        self.partners.append(members)
        theirs = [row for row in self.rows if row.students & members]
        handed_in = [row for row in theirs if row.owner]
        absent = [row for row in theirs if not row.owner]
        if len(handed_in) > 1 and absent:
            doubt = f"{said[0].where}: several partners handed in, so whose mark does {absent[0].student} get?"
            absent[0].flags.append(Flag("decision", doubt))
        elif handed_in and absent:
            for row in absent:
                self.rows.remove(row)
                handed_in[0].students |= row.students
            handed_in[0].flags = [flag for flag in handed_in[0].flags if flag.kind != "group"]
            names = " and ".join(sorted(student.name for student in handed_in[0].students))
            handed_in[0].remarks.append(said[0].explained(f"This is the joint work of {names}."))

    def settle_class(self, rows: list[Row]) -> None:
        """Take out those who were removed, and join partners. The result is in `self.rows`."""
        self.rows = list(rows)
        for decision in self.of_kind("remove"):
            with following(decision):
                self._remove(decision)
        for members, said in self._teams():
            self._share_mark(members, said)

    def _meant_by(self, decision: Decision) -> list[Row]:
        if not decision.student:
            is_for_class = decision.kind not in ("owner", "partners", "remove", "extension", "handed in")
            return self.rows if is_for_class else []
        with suppress(Problem):
            return [self.row_of(decision)]
        # A student who was removed may since have left the roster, and is not to be taken for one who is still on it.
        perhaps = set() if decision.kind == "remove" else self._perhaps(decision.student)
        return [row for row in self.rows if row.students & perhaps]

    def hold_back(self) -> None:
        """Flag each mark that a faulty row was meant to change, as far as we can tell whose it is."""
        for decision in self.all:
            if decision.fault:
                flag = Flag("decision", f"{decision.where} could not be followed")
                for row in self._meant_by(decision):
                    row.flags.append(flag)

    def report(self) -> list[str]:
        faults = [f"{decision.where}: {decision.fault}." for decision in self.all if decision.fault]
        return faults + self.notices


def the_one(decisions: list[Decision], row: Row) -> Decision | None:
    """Of several decisions about one thing, the one that is most particular. If two such differ, neither counts."""

    def particularity(decision: Decision) -> tuple[bool, bool, bool]:
        return not decision.is_assistants, bool(decision.student), bool(decision.exercise)

    if not decisions:
        return None
    first = max(decisions, key=particularity)
    for other in decisions:
        if particularity(other) == particularity(first) and other.value != first.value:
            row.flags.append(Flag("decision", f"{first.where} and {other.where} disagree"))
            return None
    return first
