"""A term: several graded folders, and each student found in all of them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from simgames.decisions.terms import NEW_TERM_ADVICE
from simgames.files import Problem, digest, shown_path
from simgames.grading.changes import key_of
from simgames.grading.final_marks import FinalMarks, final_marks, matcher_of
from simgames.grading.flags import Flag
from simgames.grading.folder import GradedFolder, RosterCopy
from simgames.grading.guards import is_out_of_date, newer_exports, people_in, replaced_roster
from simgames.grading.migrate.graded_folder import open_folder
from simgames.grading.student_mark import StudentMark
from simgames.grading.surroundings import has_changed_since_grading, read_decisions, source_of
from simgames.intake.matching import Matcher
from simgames.platforms.roster import Roster
from simgames.platforms.senders import is_filler
from simgames.platforms.students import Directory, Student, same_people, share_who_stayed
from simgames.tables import words


class Graded(NamedTuple):
    folder: GradedFolder
    final: FinalMarks


@dataclass(eq=False)
class Member:
    """One person, across the term."""

    name: str
    student: Student | None  # as the first roster that has them does
    marks: dict[str, StudentMark] = field(default_factory=dict)  # by exercise
    look_alikes: dict[str, str] = field(default_factory=dict)  # by exercise: somebody there who may be them


def _lasting_name(mark: StudentMark, exercise: str) -> str:
    """Without a roster, this is all that joins one exercise to the next. Moodle's numbers change, Canvas's do not."""
    assert mark.work
    sender = mark.work.submission.sender
    if sender.platform in ("canvas", "brightspace", "ilias") and sender.number:
        return f"{sender.platform} {sender.number}"
    own = [word for word in words(sender.name) if not is_filler(word, exercise) or (word.isdecimal() and len(word) > 2)]
    return " ".join(own) or mark.id


def _matcher(folder: GradedFolder, roster: Roster | None) -> Matcher | None:
    """The folder's own class, and anybody who has joined since."""
    own = matcher_of(folder)
    if not roster:
        return own
    if not own:
        return Matcher(roster, roster.students, folder.exercise, is_another_assignments=roster.platform.has_one_column)
    if share_who_stayed(people_in(own.roster, []), people_in(roster, [])) < 0.5:
        raise Problem(f"{folder.path} holds the marks of another class than that of {roster.name}. {NEW_TERM_ADVICE}")
    directory = Directory(own.students)
    has_the_same_numbers = roster.platform is own.roster.platform and not roster.platform.has_one_column
    newcomers = [
        replace(
            student, row=[], groups=frozenset(), platform_number=student.platform_number if has_the_same_numbers else ""
        )
        for student in roster.students
        if not directory.resembling(student)
    ]
    return Matcher(own.roster, own.students + newcomers, folder.exercise)


def _read(folder: GradedFolder, roster: Roster | None, sheet: Path | None) -> Graded:
    """No notebook is run, so a change to the exercise since it was graded can only be pointed out."""
    decisions = read_decisions(folder, source_of(folder), sheet)
    final = final_marks(folder, decisions, _matcher(folder, roster))
    if has_changed_since_grading(folder):
        stale = Flag("stale", "the exercise has changed since this was graded. Grade it again")
        final = final._replace(marks=[replace(m, flags=[*m.flags, stale]) if m.work else m for m in final.marks])
    said = [f"decisions were read from {shown_path(path)}." for path in decisions.sheets] + final.faults
    if any(
        mark.final_score != folder.reported.get(key_of(mark), {}).get("score")
        for mark in final.marks
        if folder.rosters or not roster
    ):
        said.append("some marks are newer than its feedback and import.csv. Run `simgames grade` into it again.")
    grades = folder.path / "grades.csv"
    if grades.exists() and digest(grades.read_bytes()) != folder.written.get(grades.name):
        said.append("grades.csv has been edited, and we do not read it. To change a mark, use your decisions.")
    if strays := [mark.name for mark in final.marks if roster and not mark.student]:
        said.append(f"these are matched to nobody, so count for nobody: {'; '.join(strays)}.")
    for line in said:
        print(f"{folder.path}: {line}")
    return Graded(folder, final)


def _exports(folder: GradedFolder) -> Iterator[tuple[Roster, RosterCopy]]:
    """The rosters that `grade` would choose between, if it were run into this folder now."""
    if folder.rosters:
        yield folder.read_rosters()[-1], replace(folder.rosters[-1], holds_our_marks=False)  # true of one column only
    with suppress(Problem):
        if (roster := replaced_roster(folder)) and not is_out_of_date(folder, roster):
            yield roster, RosterCopy.of(roster)


def _refuse_an_old_export_with_a_new_time(
    folders: list[GradedFolder], exports: list[tuple[Roster, RosterCopy]]
) -> None:
    """The first export is the one that was named. It may be a copied file, or the platform may be as it was before."""
    (roster, named), *others = exports
    seen = [copy.saved for folder in folders for copy in folder.rosters if copy.file == named.file]
    if seen and others and max(seen) < max(copy.saved for _, copy in others) < named.saved:
        raise Problem(
            f"{roster.name} is just like an export that the folders had before a later one. If it is an old file, "
            "export afresh. If you have really undone the changes on the platform, add --replace-marks."
        )


def _newest_export(
    folders: list[GradedFolder], roster: Roster | None, is_said_to_be_new: bool
) -> tuple[Roster, RosterCopy] | None:
    """A platform's newer export takes the place of the one that was named, since marks may have been typed since.

    A Moodle worksheet is of one assignment, and a plain list may be of one section, so nothing replaces those.
    """
    if not roster:
        exports = [export for folder in folders for export in _exports(folder)]
    else:
        exports = [(roster, RosterCopy.of(roster))]
        if roster.platform.name and not roster.platform.has_one_column:
            others = [export for folder in folders for export in _exports(folder)]
            exports += [
                (other, copy)
                for other, copy in others
                if other.platform is roster.platform and copy.file != exports[0][1].file
            ]
            if not is_said_to_be_new:
                _refuse_an_old_export_with_a_new_time(folders, exports)
    newest = max(exports, key=lambda export: export[1].saved, default=None)
    if not newest:
        return None
    latest = newest[0]
    if roster and latest is not roster and len(same_people(roster.students, latest.students)) < len(roster.students):
        raise Problem(
            f"{roster.name} is older than {latest.name}, which lacks some of its students, so we cannot tell who is in "
            "the class and what has been typed for them. Export the whole class afresh, and give that to --roster."
        )
    if latest.platform.has_one_column:
        print(f"The class was read from {latest.name}. If you have typed marks on {latest.platform.title},", end=" ")
        print("grade each of those exercises again with its own fresh worksheet, or they are not seen.")
    else:
        instead = (
            f", as a graded folder has it, which is newer than {roster.name}" if roster and latest is not roster else ""
        )
        print(f"The class, and any marks typed on the platform, were read from {latest.name}{instead}.")
    return newest


class Term:
    """The class is the roster that was given. Without one, it is everybody whom any of the folders knows."""

    def __init__(self, paths: list[Path], roster: Roster | None, sheet: Path | None, replace_marks: bool) -> None:
        folders = [open_folder(path, sheet=sheet) for path in paths]
        names = Counter(folder.exercise for folder in folders)
        if repeated := [str(folder.path) for folder in folders if names[folder.exercise] > 1]:
            raise Problem(f"Each exercise can count only once, so give only one of {' and '.join(repeated[:2])}.")
        for folder in folders:  # as `grade` would, if it were run now
            for export in newer_exports(folder):
                folder.consult_roster(export)
        newest = _newest_export(folders, roster, replace_marks)
        self.roster: Roster | None = newest[0] if newest else None
        self.export = newest[1] if newest else None
        self.on_roster = [Member(student.name, student) for student in self.roster.students] if self.roster else []
        self.members = list(self.on_roster)
        self.graded = {folder.exercise: _read(folder, self.roster, sheet) for folder in folders}
        self._by_name: dict[str, Member | None] = {}
        for exercise, graded in self.graded.items():
            marks = graded.final.marks + graded.final.removed
            if self.roster:
                self._join_students(exercise, {mark.student: mark for mark in marks if mark.student})
            else:
                self._join_senders(exercise, marks)

    def _join_students(self, exercise: str, marks: dict[Student, StudentMark]) -> None:
        """A namesake gets a row of their own, and never another's mark."""
        members = {member.student: member for member in self.members if member.student}
        pairs = same_people(marks, members)
        unplaced = Directory(student for student in marks if student not in pairs)
        for student, mark in marks.items():
            member = members[pairs[student]] if student in pairs else Member(student.name, student)
            if student not in pairs:
                self.members.append(member)
            member.marks[exercise] = mark
        for student, member in members.items():
            for other in unplaced.resembling(student) if exercise not in member.marks else ():
                member.look_alikes[exercise] = other.name

    def _join_senders(self, exercise: str, marks: list[StudentMark]) -> None:
        names = [_lasting_name(mark, exercise) for mark in marks]
        counts = Counter(names)
        for name, mark in zip(names, marks):
            member = self._by_name.get(name) if counts[name] == 1 else None
            if not member:
                member = Member(mark.name, None)
                self.members.append(member)
            if self._by_name.setdefault(name, member) is not member:
                self._by_name[name] = None  # the name fits two, so from now on it fits neither
            member.marks[exercise] = mark
