"""Final marks, as a pure function of a graded folder and the decisions. `grade` and `gradebook` both call it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from simgames.dates import is_later
from simgames.decisions.parse import Decision
from simgames.decisions.sheets import Decisions
from simgames.grading.exports import Exports
from simgames.grading.flags import Flag
from simgames.grading.folder import GradedFolder, Result, Subject
from simgames.grading.hand_marks import question_mark, the_one
from simgames.grading.lateness import Timing, late_penalty
from simgames.grading.people import People, Person
from simgames.grading.student_mark import Findings, QuestionMark, StudentMark
from simgames.grading.subjects import NO_WORK, Subjects
from simgames.grading.works import History, Work
from simgames.intake.matching import Matcher
from simgames.platforms.base import Standing
from simgames.platforms.mark_column import MarkColumn
from simgames.platforms.students import Student, everybody_on
from simgames.platforms.typed_marks import MISSING

# What a total that is set by hand does not settle: whose the work is, and whether the decisions can be trusted.
OUTLIVES_A_TOTAL = ("unmatched", "group", "decision", "left")


class FinalMarks(NamedTuple):
    exercise: str
    points: dict[str, float]  # of the questions that count
    marks: list[StudentMark]
    removed: list[StudentMark]  # by a decision
    faults: list[str]  # in the decisions
    teams: list[set[Student]]
    column: MarkColumn | None
    new_subjects: dict[str, Subject]  # for `grade` to note

    @property
    def out_of(self) -> float:
        return sum(self.points.values())

    @property
    def has_strays(self) -> bool:
        """Is there work that may belong to somebody who seems to have submitted nothing?"""
        return any(
            flag.kind == "group" or (flag.kind == "unmatched" and not mark.work.match.is_outsiders)
            for mark in self.marks
            if mark.work
            for flag in mark.flags
        )


def matcher_of(folder: GradedFolder) -> Matcher | None:
    rosters = folder.read_rosters()
    students = everybody_on([roster.students for roster in rosters])
    return Matcher(rosters[-1], students, folder.exercise) if rosters else None


def _of_kind(rows: Iterable[Decision], kind: str, question: str = "") -> list[Decision]:
    return [row for row in rows if row.kind == kind and row.question == question]


class _Rules:
    """Works out one person's mark at a time. No person's mark depends on the order in which that is done."""

    def __init__(self, folder: GradedFolder, people: People, matcher: Matcher | None) -> None:
        self.folder = folder
        self.people = people
        self.roster = matcher.roster if matcher and matcher.platform else None
        self.subjects = Subjects(folder.subjects)
        self.dropped = {row.question: row for row in people.decisions.of_kind("drop")}
        if self.dropped and self.dropped.keys() == folder.points.keys():
            people.faults[self.dropped.popitem()[1]] = "it would leave no question. Leave the exercise out of the term"
        self.points = {name: points for name, points in folder.points.items() if name not in self.dropped}
        self.out_of = sum(self.points.values())

    def _own(self, person: Person) -> list[Decision]:
        return person.own_rows + self.people.class_rows

    def _partners(self, person: Person) -> list[Person]:
        return [other for other in self.people.sharing[person.work] if other is not person] if person.work else []

    def _standing(self, person: Person) -> Standing:
        if self.roster and person.student and person.student.row:
            return self.roster.platform.standing(self.roster, person.student.row)
        return Standing()

    def _questions(self, person: Person, result: Result) -> tuple[dict[str, QuestionMark], list[Findings]]:
        shared = [row for partner in self._partners(person) for row in partner.own_rows]
        marks = {}
        findings = []
        for name, points in self.points.items():
            rows = _of_kind(self._own(person), "mark", name), _of_kind(shared, "mark", name)
            marks[name], found = question_mark(name, points, result, *rows, self.subjects)
            findings.append(found)
        # What went wrong in running a question no longer matters, once it is dropped or marked by hand.
        unfair = [Flag("our check", words, name) for name, words in self.folder.unfair_checks.items()]
        settled = {*self.dropped, *(name for name, mark in marks.items() if mark.source)}
        flags = [flag for flag in unfair + result.outcome.flags if flag.question not in settled]
        disputed = {flag.question for found in findings for flag in found.flags if flag.kind == "markers disagree"}
        if unmarked := [name for name, mark in marks.items() if mark.score is None and name not in disputed]:
            flags.append(Flag("to mark", f"needs marking by hand: {', '.join(unmarked)}"))
        notes = [f"earns nothing: {result.outcome.fault}"] if result.outcome.fault else []
        remarks = [
            row.explained(f"The question {name} does not count, for anybody.") for name, row in self.dropped.items()
        ]
        return marks, [Findings(flags, notes, remarks), *findings]

    def _handed_in(self, person: Person, work: Work) -> tuple[Decision | None, list[Flag]]:
        now = Subject(work.submission.work)
        named = [row for sharer in self.people.sharing[work] for row in _of_kind(sharer.own_rows, "handed in")]
        general = _of_kind(self.people.class_rows, "handed in")
        decision, flags = the_one(named + [row for row in general if self.subjects.covers(row, work.id, now)])
        if decision and decision.student:
            flags = self.subjects.doubts(decision, now, "the submission")
        return decision, flags

    def _lateness(self, person: Person, work: Work) -> tuple[float, list[Findings]]:
        """When the work came and when it was due are the same for all who share it. The penalty is each one's own."""
        sharers = self.people.sharing[work]
        deadline, deadline_flags = the_one(_of_kind(self._own(person), "deadline"))
        penalty, penalty_flags = the_one(_of_kind(self._own(person), "penalty"))
        handed_in, flags = self._handed_in(person, work)
        extensions = []
        for sharer in sharers:
            extension, disagreements = the_one(_of_kind(sharer.own_rows, "extension"))
            extensions += [extension] if extension else []
            flags += disagreements
        own_extensions = [row for row in extensions if row in person.own_rows]
        remarks = [row.explained("You had an extension.") for row in own_extensions]
        if extensions and not own_extensions:
            remarks.append("This work had an extension.")
        if handed_in and handed_in.reason and handed_in in self._own(person):
            remarks.append(handed_in.reason)

        standings = list(map(self._standing, sharers))
        times = [submission.time for submission in work.submissions if submission.time]
        has_a_later_one = times and any(all(is_later(own.time, time) for time in times) for own in standings)
        if has_a_later_one and not handed_in and work.counting.download.kind != "choice":
            advice = "Download them again. If it is the same file, say when it counts as in, with a `handed in` row"
            flags.append(Flag("which submission", f"the worksheet shows a later submission. {advice}"))
        timing = Timing(work.counting, work.submissions, deadline, penalty, extensions, handed_in, standings)
        points, found = late_penalty(timing, self.out_of)
        return points, [Findings(deadline_flags + penalty_flags + flags, [], remarks), found]

    def _ownership(self, person: Person, work: Work) -> Findings:
        flags = [flag for flag in work.flags if not (flag.kind == "group" and person.partnership)]
        for submission in work.submissions[-1:]:
            decision = self.people.owner_rows.get(submission.id)
            if decision and not submission.sender.platform:  # another student's file may take the same name
                doubts = self.subjects.doubts(decision, Subject(submission.work), "the file")
                flags += [flag._replace(kind="decision") for flag in doubts]
        is_on_the_roster = bool(person.student and person.student.row)
        is_a_worksheet = bool(self.roster and self.roster.platform.has_one_column)
        shows_work = any(self._standing(sharer).has_work for sharer in self.people.sharing[work])
        has_taken_it_away = work.submission.time and is_on_the_roster and is_a_worksheet and not shows_work
        if has_taken_it_away and not any(flag.kind == "other download" for flag in flags):
            flags.append(Flag("other download", "the worksheet shows no submission"))
        notes = list(work.notes)
        remarks = []
        if partners := self._partners(person):
            notes.append(f"shared with {' and '.join(sorted(partner.name for partner in partners))}")
            joint = f"This is the joint work of {' and '.join(sorted(sharer.name for sharer in [person, *partners]))}."
            remarks.append(person.partnership.explained(joint) if person.partnership else joint)
        return Findings(flags, notes, remarks)

    def _total(self, person: Person, result: Result | None) -> tuple[Decision | None, Findings]:
        rows = _of_kind(person.own_rows, "mark")
        decision, flags = the_one([row for row in rows if isinstance(row.value, float)])
        remarks = [row.reason for row in rows if row.value is None and row.reason]
        if not decision:
            return None, Findings(flags, [], remarks)
        automatic = sum(result.outcome.scores.get(name, 0) for name in self.points) if result else None
        now = Subject(person.work.submission.work if person.work else NO_WORK, automatic, self.out_of)
        flags = self.subjects.doubts(decision, now, "the submission")
        if decision.value > self.out_of:
            flags.append(Flag("over", f"{decision.where} gives more marks than the exercise has points"))
        remarks.append(decision.explained("Your instructor has set this mark."))
        return decision, Findings(flags, [f"the total is from {decision.where}"], remarks)

    def _without_a_result(self, person: Person, result: Result | None) -> Findings:
        if person.work and not result:
            return Findings([Flag("not run", "it has not been graded yet")], [], [])
        for row in person.own_rows:
            if row.kind == "mark" and row.question and not row.is_assistants:
                self.people.faults[row] = "they have no graded submission. To set their total, leave the question empty"
        if result:
            return Findings([Flag("not graded", result.problem)], [], [])
        if self._standing(person).has_work:
            return Findings([Flag("which submission", "the worksheet shows a submission that we cannot find")], [], [])
        return Findings([Flag("absent", "no submission")], [], [])

    def mark_of(self, person: Person) -> StudentMark:
        work = person.work
        result = self.folder.result(work.submission) if work else None
        questions: dict[str, QuestionMark] = {}
        penalty = 0.0
        total, about_total = self._total(person, result)
        if work and result and not result.problem:
            questions, findings = self._questions(person, result)
            if not total:
                penalty, about_lateness = self._lateness(person, work)
                findings += about_lateness
        else:
            findings = [self._without_a_result(person, result)]
        findings += [self._ownership(person, work)] if work else []

        flags = [flag for found in findings for flag in found.flags] + person.flags
        if person.student and person.student.has_left:
            flags.append(Flag("left", "not on the latest roster"))
        flags = [flag for flag in flags if not total or flag.kind in OUTLIVES_A_TOTAL] + about_total.flags
        findings.append(about_total)
        removals = _of_kind(person.own_rows, "remove")
        is_from_the_class = any(not row.exercise for row in removals)
        return StudentMark(
            person.id,
            person.name,
            person.student,
            work,
            result or Result("", ""),
            questions,
            penalty,
            total,
            flags,
            notes=[note for found in findings for note in found.notes],
            remarks=[remark for found in findings for remark in found.remarks],
            is_private=any(row.reason or row is total for row in person.own_rows if not row.is_assistants),
            removed="from the class" if is_from_the_class else "from the exercise" if removals else "",
        )


def _held_back_by_faults(people: People) -> dict[Person, list[Flag]]:
    flags = defaultdict(list)
    for decision in people.faults:
        meant = people.meant_by(decision)
        sharers = [sharer for person in meant if person.work for sharer in people.sharing[person.work]]
        for person in dict.fromkeys(meant + sharers):
            flags[person].append(Flag("decision", f"{decision.where} could not be followed"))
    return flags


def _beside_the_roster(mark: StudentMark, column: MarkColumn, folder: GradedFolder, exports: Exports) -> StudentMark:
    if not (mark.student and mark.student.row):
        return mark
    said = exports.said_of(mark.student, mark, folder.offers.get(mark.student.id, []))
    remarks = list(mark.remarks)
    if mark.score is not None and (maximum := column.maximum(mark.student)) != column.out_of:
        remarks.append(f"The gradebook shows this mark scaled to be out of {maximum:g}.")
    return replace(mark, on_platform=said, remarks=remarks)


def _left_on_the_platform(mark: StudentMark, column: MarkColumn, folder: GradedFolder) -> list[str]:
    """An import cannot take a mark away, so one that has been withdrawn must be cleared by hand."""
    if not (mark.student and mark.student.row and [flag.kind for flag in mark.flags] == ["absent"]):
        return []
    given = [offer for offer in folder.offers.get(mark.student.id, []) if offer.cell not in ("", "0", "EX", MISSING)]
    is_unseen = given and given[-1].time > folder.rosters[-1].saved
    if is_unseen or (given and column.cell(mark.student) == given[-1].cell):
        return [f"{mark.name} no longer has a mark. If you imported their {given[-1].cell}, clear it by hand."]
    return []


def final_marks(folder: GradedFolder, decisions: Decisions, matcher: Matcher | None = None) -> FinalMarks:
    """Give a `matcher` to add students whom the folder's own rosters lack."""
    matcher = matcher or matcher_of(folder)
    people = People(History(folder), decisions, matcher)
    rules = _Rules(folder, people, matcher)
    unchecked = {person: rules.mark_of(person) for person in people.everybody}
    held_back = _held_back_by_faults(people)
    marks = [replace(mark, flags=mark.flags + held_back[person]) for person, mark in unchecked.items()]
    column = None
    if matcher and folder.rosters:
        column = MarkColumn(matcher.roster, folder.exercise, rules.out_of, folder.options.get("column"))
        exports = Exports(folder, column)
        marks = [_beside_the_roster(mark, column, folder, exports) for mark in marks]
    marks = [
        mark for mark in marks if mark.work or mark.score is not None or not (mark.student and mark.student.has_left)
    ]

    faults = [f"{row.where}: {people.faults[row]}." for row in decisions.rows if row in people.faults]
    faults += [words for mark in marks if column for words in _left_on_the_platform(mark, column, folder)]
    return FinalMarks(
        folder.exercise,
        rules.points,
        [mark for mark in marks if not mark.removed],
        [mark for mark in marks if mark.removed],
        faults + decisions.notices,
        [members for members, _ in people.teams],
        column,
        rules.subjects.new,
    )
