"""What the platform's exports, taken together, say of each student's mark."""

from contextlib import suppress

from simgames.files import Problem
from simgames.grading.folder import GradedFolder
from simgames.grading.student_mark import StudentMark
from simgames.platforms.mark_column import MarkColumn, title_in
from simgames.platforms.students import Student, same_people
from simgames.platforms.typed_marks import Offer, OnPlatform, on_platform, unless_it_has_vanished


class Exports:
    """A folder's rosters, oldest first, each with the exercise's column, and its own row for each of today's class."""

    def __init__(self, folder: GradedFolder, latest: MarkColumn) -> None:
        self.each = []
        for roster, copy in zip(folder.read_rosters()[:-1], folder.rosters):
            if roster.platform is latest.roster.platform:
                with suppress(Problem):  # it had two columns that fit, of which the instructor has chosen one since
                    title = title_in(roster, folder.options.get("column"), latest)
                    column = MarkColumn(roster, folder.exercise, latest.out_of, title)
                    rows = same_people(latest.roster.students, roster.students)
                    self.each.append((column, copy.export, {id(ours.row): theirs for ours, theirs in rows.items()}))
        own_rows = {id(student.row): student for student in latest.roster.students}
        self.each.append((latest, folder.rosters[-1].export, own_rows))

    def said_of(self, student: Student, mark: StudentMark, offers: list[Offer]) -> OnPlatform:
        said = OnPlatform()
        for column, export, rows in self.each:
            if there := rows.get(id(student.row)):
                ours = "" if mark.own_score is None else column.cell_for(there, mark.own_score)
                now = on_platform(column, there, ours, bool(mark.work), offers, export)
                said = unless_it_has_vanished(now, said, export)
        return said
