"""Write marks into a roster: the whole of it, and the few columns that its platform should be given."""

import re
from typing import Any

from ..files import Problem, number_text
from ..intake.roster import MOODLE_TITLES, Roster, Student, number_in
from ..intake.senders import is_filler
from ..tables import name_key, table_text, words

# What each platform adds to an assignment's name, in the title of its column.
ADDED_TO_TITLE = re.compile(r"\s*([(（]\d+[)）]|\[Total Pts:.*|Points Grade.*)\s*$")
MAXIMUM_IN_TITLE = re.compile(r"(?:Total Pts: *(?:up to )?|MaxPoints: *)([\d.,]+)")
NO_MARK_YET = {"", "needsgrading", "inprogress"}


def _title(text: str) -> str:
    return name_key(ADDED_TO_TITLE.sub("", text))


def has_column(roster: Roster, title: str) -> bool:
    return name_key(title) in [*roster.titles, *map(_title, roster.header)]


def column_with_our_marks(roster: Roster, students: dict[str, Any]) -> str | None:
    """The title of the one column that holds the last mark that we entered for every student."""
    ours = {about["entered"][-1] for about in students.values() if about.get("entered")}
    columns = [{number_in(row[index]) for row in roster.body} for index in range(len(roster.header))]
    titles = [title for title, marks in zip(roster.header, columns) if ours and ours <= marks]
    return titles[0] if len(titles) == 1 else None


class MarkColumn:
    """The roster's column for one exercise. It is added if it is not there."""

    def __init__(self, roster: Roster, exercise: str, out_of: float, title: str | None = None) -> None:
        self.roster = roster
        self.out_of = out_of
        self.filled: list[list[str]] = []  # the rows that now hold a mark of ours
        found = self._find(exercise, title)
        if len(found) > 1:
            titles = " and ".join(repr(roster.header[index]) for index in found)
            raise Problem(f"{roster.path} has the columns {titles}. Choose one with --column.")
        self.is_new = not found
        self.index = found[0] if found else self._add(title or exercise)
        if roster.points_row is not None and not roster.points_row[self.index].strip():
            roster.points_row[self.index] = f"{out_of:g}"
        for stated in (self._stated_maximum(student.row) for student in roster.students):
            if "\n" in stated:
                scale = ", ".join(stated.splitlines())
                raise Problem(f"{roster.path} takes only the words {scale}. Grade the assignment by points instead.")
            if stated and not number_in(stated):
                raise Problem(
                    f"{roster.path} gives the most that marks can be as {stated!r}, which is not a number above 0."
                )

    def _find(self, exercise: str, title: str | None) -> list[int]:
        roster = self.roster
        if title in roster.header:
            return [roster.header.index(title)]
        wanted = name_key(title or exercise)
        exact = [i for i, text in enumerate(roster.header) if wanted in (name_key(text), _title(text))]
        if exact or title:
            return exact
        if roster.moodle_grade is not None:
            return [roster.moodle_grade]
        # `Exercise 1: War (77)` is ours, but `Cold War essay (78)` is not.
        close = []
        for index, text in enumerate(roster.header):
            own = words(ADDED_TO_TITLE.sub("", text))
            is_ours = set(words(exercise)) <= set(own) and all(is_filler(word, exercise) for word in own)
            if is_ours and ADDED_TO_TITLE.search(text):
                close.append(index)
        return close

    def _add(self, title: str) -> int:
        roster = self.roster
        if roster.platform == "moodle":
            grade = roster.header[roster.moodle_grade or 0]
            raise Problem(f"Moodle would ignore a column called {title!r}. It takes marks only in {grade!r}.")
        if roster.platform == "brightspace" and "Points Grade" not in title:
            title += " Points Grade"
        index = (
            roster.titles.index("endoflineindicator") if "endoflineindicator" in roster.titles else len(roster.header)
        )
        roster.header.insert(index, title)
        for row in roster.kinds, roster.titles, *roster.body:
            row.insert(index, "")
        return index

    def _stated_maximum(self, row: list[str]) -> str:
        roster = self.roster
        if roster.points_row is not None:
            return roster.points_row[self.index].strip()
        for _, _, maximum in MOODLE_TITLES:
            if maximum in roster.titles:
                return row[roster.titles.index(maximum)].strip()
        if self.index == roster.moodle_grade:
            return "".join(row[self.index + 1 : self.index + 2]).strip()
        in_title = MAXIMUM_IN_TITLE.search(roster.header[self.index])
        return in_title[1] if in_title else ""

    def maximum(self, student: Student) -> float:
        return number_in(self._stated_maximum(student.row)) or self.out_of

    def enter(self, student: Student, score: float | None, ours: list[float]) -> str:
        """Enter a mark, scaled to the column's own maximum. If a mark is in the way, say so.

        `ours` holds the marks that earlier runs entered for this student. Any other was typed by hand, and stays.
        """
        row = student.row
        stated = self._stated_maximum(row)
        maximum = self.maximum(student)
        mark = None if score is None else round(score * maximum / (self.out_of or 1), 2)
        if mark and self.roster.platform == "moodle":  # it skips a mark above the maximum, as extra credit can be
            mark = min(mark, maximum)
        there = row[self.index].strip()
        is_ours = number_in(there) is not None and number_in(there) in [*ours, mark]
        if name_key(there) not in NO_MARK_YET and not is_ours:
            return f"the roster already has the mark {there}, which was kept"
        if mark is None and not is_ours:  # such as Needs Grading, which is still true
            return ""
        uses_commas = "," in stated or ("." not in stated and self.roster.table.delimiter == ";")
        row[self.index] = number_text(mark).replace(".", "," if uses_commas else ".")
        if mark is not None:
            self.filled.append(row)
            ours += [] if mark in ours else [mark]
        return ""

    def typed_score(self, student: Student) -> float | str:
        """What the roster holds for a student: a number of the exercise's own points, or else a word such as EX."""
        there = student.row[self.index].strip()
        number = number_in(there)
        return there if number is None else number * self.out_of / (self.maximum(student) or 1)

    def _columns_to_import(self) -> list[int]:
        roster = self.roster
        columns = {index for index, kind in enumerate(roster.kinds) if kind and kind != "group"}
        if roster.platform == "canvas" and "section" in roster.titles:
            columns = set(range(roster.titles.index("section") + 1))
        if roster.platform == "brightspace":
            keys = ("orgdefinedid", "username", "endoflineindicator")
            columns = {index for index, title in enumerate(roster.titles) if title in keys}
        if roster.platform == "moodle":  # it insists on the time of the last grading, which is the last of the times
            columns |= set(roster.time_columns()[-1:] or range(self.index + 2, len(roster.header)))
        return sorted(columns | {self.index})

    def _text(self, rows: list[list[str]]) -> str:
        return table_text(self.roster.table._replace(rows=rows), quote_all=self.roster.platform == "blackboard")

    def whole_roster(self) -> str:
        return self._text(self.roster.table.rows)

    def to_import(self, *others: "MarkColumn") -> str:
        """Only our columns, and only the rows that have our mark. Canvas takes anything else as a change to undo."""
        roster = self.roster
        rows = [row for row in roster.body if row is roster.points_row or any(row is own for own in self.filled)]
        columns = sorted({*self._columns_to_import(), *(other.index for other in others)})
        return self._text([[row[index] for index in columns] for row in [roster.header, *rows]])

    def remark(self) -> str:
        """Where the marks are, and what the platform will make of that."""
        said = f"import.csv has the finished marks, in the column {self.roster.header[self.index]!r}."
        if self.is_new and self.roster.platform == "blackboard":
            return f"{said} Blackboard would take that for text. Make the column there, and export the roster again."
        if self.is_new and self.roster.platform:
            return f"{said} That is a new column. To use one that exists, name it with --column."
        return said
