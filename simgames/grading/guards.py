"""Check a download and a roster against the graded folder, before anything is taken from either.

Next week's files have the same names as this week's, and next year's class has the same exercises.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from simgames.dates import is_later
from simgames.decisions.terms import NEW_TERM_ADVICE
from simgames.files import Problem
from simgames.grading.folder import GradedFolder, RosterCopy
from simgames.grading.submissions import Arrival, Submission
from simgames.grading.surroundings import exports_nearby
from simgames.intake.matching import Matcher
from simgames.platforms.mark_column import MarkColumn, title_in
from simgames.platforms.roster import Roster
from simgames.platforms.students import same_people, share_who_stayed
from simgames.platforms.typed_marks import NO_MARK_YET
from simgames.tables import name_key

FEWEST_SENDERS = 3  # that can stand for a class. Fewer may be some latecomers.


def refuse_another_exercise(path: Path, arrival: Arrival, exercise: str) -> None:
    files = [submission for submission in arrival.submissions.values() if submission.file]
    others = sum(submission.is_other_exercise for submission in files)
    if not arrival.download.is_one_file and others > len(files) / 2:
        raise Problem(
            f"wrong exercise: {others} of the {len(files)} notebooks in {path} are not {exercise}, so nothing was "
            "changed. Is it another week's download? To bring the marks up to date without one, leave it out."
        )


def people_in(roster: Roster | None, submissions: Iterable[Submission]) -> list[Collection[str]]:
    """A class, as each person's names: from its roster, or else from the names that a platform gave its files."""
    if roster:
        return [student.full_names for student in roster.students if student.full_names]
    senders = [submission.sender for submission in submissions]
    names = {name_key(sender.name) for sender in senders if sender.platform in ("canvas", "moodle", "brightspace")}
    return (
        [[name] for name in names] if len(names) >= FEWEST_SENDERS and not any(s.is_anonymous for s in senders) else []
    )


def matches_in(roster: Roster, submissions: Iterable[Submission], exercise: str) -> int:
    senders = {submission.id: submission.sender for submission in submissions}
    return sum(bool(match.students) for match in Matcher(roster, roster.students, exercise).match_all(senders).values())


def _has_other_numbers(current: Roster, new: Roster) -> bool:
    """Moodle numbers the participants of each assignment afresh."""
    pairs = same_people(new.students, current.students)
    renumbered = sum(student.platform_number != other.platform_number for student, other in pairs.items())
    numbers = {student.platform_number for student in current.students}
    return renumbered > len(pairs) / 2 or numbers.isdisjoint(student.platform_number for student in new.students)


def is_the_same_assignment(current: Roster, new: Roster) -> bool:
    """Are these two worksheets of one assignment, to which somebody has submitted?"""
    has_work = any(new.platform.standing(new, student.row).has_work for student in new.students)
    return has_work and current.platform is new.platform and not _has_other_numbers(current, new)


def refuse_another_class(folder: GradedFolder, new: Roster | None, arrival: Arrival | None) -> None:
    """Raise Problem unless a new roster and a new download are of the folder's own class and assignment."""
    rosters = folder.read_rosters()
    known = list(folder.submissions.values())
    # A roster that matched nobody was a mistake, and says nothing of the class.
    current = rosters[-1] if rosters and matches_in(rosters[-1], known, folder.exercise) else None
    is_a_new_download = (
        arrival and not arrival.download.is_one_file and folder.submissions.keys().isdisjoint(arrival.submissions)
    )
    now = people_in(new, arrival.submissions.values() if arrival and is_a_new_download else [])
    stayed = share_who_stayed(people_in(current, known), now)
    if stayed < 0.5 or (stayed == 0.5 and is_a_new_download):
        raise Problem(
            f"{folder.path} holds the marks of another class, so nothing was changed. {NEW_TERM_ADVICE} "
            "If this is another section, give it its own --out folder, or a roster that has everybody."
        )
    are_worksheets = current and new and current.platform is new.platform and new.platform.has_one_column
    if current and new and are_worksheets and _has_other_numbers(current, new):
        raise Problem(
            f"{new.name} is the worksheet of another assignment, since its participants have other numbers. "
            f"Download {folder.exercise}'s own, or leave out --roster, and the folder will use the one that it has."
        )


def replaced_roster(folder: GradedFolder) -> Roster | None:
    """A file that has taken the name of the folder's roster, if any. Raises Problem if it does not fit the folder."""
    path = folder.place("roster")
    if not (path and path.is_file()):
        return None
    roster = Roster(path)
    if RosterCopy.of(roster).file in (copy.file for copy in folder.rosters):
        return None
    refuse_another_class(folder, roster, None)
    return roster


def latest_column(folder: GradedFolder, title: str | None) -> MarkColumn | None:
    with suppress(Problem, IndexError):
        return MarkColumn(folder.read_rosters()[-1], folder.exercise, 1, title)
    return None


def newer_exports(folder: GradedFolder) -> list[Roster]:
    """An export has every assignment, so one that was given for something else may have marks typed for ours."""
    own = folder.read_rosters()[-1] if folder.rosters else None
    if not own or not own.platform.name or own.platform.has_one_column:
        return []
    column = latest_column(folder, folder.options.get("column"))
    newer = []
    for other in exports_nearby(folder):
        is_new = other.saved > own.saved and RosterCopy.of(other).file != folder.rosters[-1].file
        is_of_this_class = share_who_stayed(people_in(own, []), people_in(other, [])) > 0.5
        is_whole = len(other.students) > 0.75 * len(own.students)  # Canvas can export only those in view
        if other.platform is own.platform and is_new and is_of_this_class and is_whole:
            lacks_our_column = column and column.index is not None and not title_in(other, column.title, column)
            newer += [] if lacks_our_column else [other]
    return sorted(newer, key=lambda roster: roster.saved)


def is_out_of_date(folder: GradedFolder, new: Roster, is_said_to_be_new: bool = False) -> bool:
    """Is this older than the folder's roster, and would it undo a mark or a date that the platform has given since?"""
    if not folder.rosters:
        return False
    current = folder.read_rosters()[-1]
    pairs = same_people(new.students, current.students).items()
    standings = [
        (new.platform.standing(new, ours.row), current.platform.standing(current, theirs.row)) for ours, theirs in pairs
    ]
    if any(is_later(kept.time, given.time) for given, kept in standings):
        return True
    is_newer = new.saved >= folder.rosters[-1].saved
    if is_newer and (is_said_to_be_new or RosterCopy.of(new).file not in (copy.file for copy in folder.rosters)):
        return False
    title = folder.options.get("column")
    given, kept = (
        MarkColumn(roster, folder.exercise, 1, title_in(roster, title, latest_column(folder, title)))
        for roster in (new, current)
    )
    marks_differ = any(kept.cell(theirs) not in (*NO_MARK_YET, given.cell(ours)) for ours, theirs in pairs)
    would_undo = marks_differ or any(ours != theirs for ours, theirs in standings)
    if would_undo and is_newer:  # copying a folder gives its old files new times
        raise Problem(
            f"{new.name} is just like an earlier roster of this folder, and would undo a mark or a date that "
            f"{current.name} has, so nothing was changed. If it is an old file, leave out --roster. If you have really "
            "undone those on the platform, add --replace-marks."
        )
    return would_undo
