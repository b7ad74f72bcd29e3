"""An exercise's column in a roster, and the roster with marks in it: whole, and as its platform imports it."""

import re
from typing import NamedTuple

from simgames.files import Problem, number_text
from simgames.platforms.roster import Roster
from simgames.platforms.senders import is_filler
from simgames.platforms.students import Student
from simgames.tables import name_key, number_in, table_text, words

# What each platform adds to an assignment's name, in the title of its column.
ADDED_TO_TITLE = re.compile(r"\s*([(（]\d+[)）]|\[Total Pts:.*|Points Grade.*)\s*$")


def _title(text: str) -> str:
    return name_key(ADDED_TO_TITLE.sub("", text))


def has_column(roster: Roster, title: str) -> bool:
    return name_key(title) in [*roster.titles, *map(_title, roster.header)]


def title_in(roster: Roster, chosen: str | None, known: "MarkColumn | None") -> str | None:
    """The title by which to find an exercise's column here. Canvas keeps an assignment's number when it is renamed."""
    if chosen and has_column(roster, chosen):
        return chosen
    number = known and known.index is not None and re.search(r"\(\d+\)$", known.title.strip())
    return next((title for title in roster.header if number and title.strip().endswith(number[0])), None)


def _find(roster: Roster, exercise: str, title: str | None) -> list[int]:
    if title in roster.header:
        return [roster.header.index(title)]
    wanted = name_key(title or exercise)
    exact = [i for i, text in enumerate(roster.header) if wanted in (name_key(text), _title(text))]
    if exact or title:
        return exact
    if "grade" in roster.columns:
        return [roster.columns["grade"]]
    # `Exercise 1: War (77)` is ours, but `Cold War essay (78)` is not.
    close = []
    for index, text in enumerate(roster.header):
        own = words(ADDED_TO_TITLE.sub("", text))
        is_ours = set(words(exercise)) <= set(own) and all(is_filler(word, exercise) for word in own)
        if is_ours and ADDED_TO_TITLE.search(text):
            close.append(index)
    return close


class MarkColumn:
    """The roster's column for one exercise. `index` is None if the roster has none yet."""

    def __init__(self, roster: Roster, exercise: str, out_of: float, title: str | None = None) -> None:
        self.roster = roster
        self.out_of = out_of
        found = _find(roster, exercise, title)
        if len(found) > 1:
            titles = " and ".join(repr(roster.header[index]) for index in found)
            raise Problem(f"{roster.name} has the columns {titles}. Choose one with --column.")
        self.index = found[0] if found else None
        self.title = roster.header[found[0]] if found else roster.platform.new_column_title(roster, title or exercise)
        for stated in set(map(self._stated_maximum, roster.students)):
            if "\n" in stated:
                scale = ", ".join(stated.splitlines())
                raise Problem(f"{roster.name} takes only the words {scale}. Grade the assignment by points instead.")
            if stated and not number_in(stated):
                raise Problem(f"{roster.name} gives the maximum as {stated!r}, which is not a number above 0.")
        # Canvas writes this for everybody while an anonymous assignment's marks are not yet posted.
        self.is_hidden = all(self.cell(student) == "N/A" for student in roster.students)

    def _stated_maximum(self, student: Student) -> str:
        if self.index is None or not student.row:
            return ""
        return self.roster.platform.stated_maximum(self.roster, student.row, self.index)

    def maximum(self, student: Student) -> float:
        return number_in(self._stated_maximum(student)) or self.out_of

    def cell(self, student: Student) -> str:
        """What the roster holds for a student, in a form to compare: `7,50` gives `7.5`, and `ex` gives `EX`."""
        text = student.row[self.index].strip() if self.index is not None and student.row else ""
        number = number_in(text)
        return text.upper() if number is None else number_text(round(number, 2))

    def cell_for(self, student: Student, score: float) -> str:
        """A score as a cell, scaled to the column's own maximum."""
        maximum = self.maximum(student)
        mark = round(score * maximum / (self.out_of or 1), 2)
        if self.roster.platform.name == "moodle":  # it skips a mark above the maximum, as extra credit can be
            mark = min(mark, maximum)
        return number_text(mark)

    def score_in(self, student: Student) -> float | None:
        """The roster's mark, in the exercise's own points."""
        number = number_in(self.cell(student))
        return None if number is None else number * self.out_of / (self.maximum(student) or 1)

    def as_written(self, student: Student, cell: str) -> str:
        stated = self._stated_maximum(student)
        uses_commas = "," in stated or ("." not in stated and self.roster.table.delimiter == ";")
        return cell.replace(".", ",") if uses_commas else cell


class FilledRoster(NamedTuple):
    whole: str
    to_import: str  # only our columns, and the rows with a mark of ours. Canvas takes all else as a change to undo.


def filled_in(roster: Roster, marks: dict[MarkColumn, dict[Student, str]]) -> FilledRoster:
    """The roster with these cells replaced. The roster itself is left as it was."""
    width = len(roster.header)
    copies = {id(row): list(row) for row in (roster.header, *roster.body)}
    header = copies[id(roster.header)]
    wanted = roster.platform.columns_to_import(roster)
    marked = {id(roster.header), id(roster.points_row)}
    for column, cells in marks.items():
        index = len(header) if column.index is None else column.index
        if column.index is None:
            for row in copies.values():
                row.append(column.title if row is header else "")
        wanted.add(index)
        if roster.points_row and not copies[id(roster.points_row)][index].strip():
            copies[id(roster.points_row)][index] = f"{column.out_of:g}"
        for student, cell in cells.items():
            copies[id(student.row)][index] = column.as_written(student, cell)
            if cell:
                marked.add(id(student.row))

    end = roster.columns.get("end", width)
    order = [*range(end), *range(width, len(header)), *range(end, width)]
    rows = {key: [row[index] for index in order] for key, row in copies.items()}
    whole = [rows.get(id(row), row) for row in roster.table.rows]
    to_import = [[row[index] for index in order if index in wanted] for key, row in copies.items() if key in marked]
    quote_all = roster.platform.quotes_every_cell
    return FilledRoster(*(table_text(roster.table._replace(rows=table), quote_all) for table in (whole, to_import)))
