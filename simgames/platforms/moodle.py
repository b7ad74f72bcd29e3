"""Moodle. Its roster is one assignment's grading worksheet, whose titles are translated but whose order is fixed.

That order is: the identifier, [a name and other identity fields], the status, [three dates, if anybody has an
override], [a group], the grade, its maximum, [...], the time of the submission, [...], the time of the last grading.
"""

import re
from typing import TYPE_CHECKING

from simgames.dates import YEAR
from simgames.files import Problem
from simgames.platforms.base import Feedback, Platform, Standing
from simgames.platforms.senders import Place, Sender
from simgames.tables import name_key, number_in

if TYPE_CHECKING:
    from simgames.platforms.roster import Roster

FOLDER = re.compile(r"(?P<name>.+?)(_(?P<number>\d+))?_assignsubmission_(file|onlinetext)")
PARTICIPANT = re.compile(r"(?P<word>\D+?)\s*(?P<number>\d+)")  # the identifier, in any language
TIME = re.compile(r"-?|.*\d[:h.]\d\d.*|20\d\d-\d\d-\d\d")
TITLES = [  # of the identifier, the grade and its maximum
    ("identifier", "grade", "maximumgrade"),
    ("identifiant", "note", "notemaximale"),
    ("identificador", "calificacion", "calificacionmaxima"),
    ("id", "bewertung", "bestwertung"),
]
STATUS_TITLES = ("status", "statut", "estado", "estatus", "stato")


def _cells(roster: "Roster", column: int) -> list[str]:
    return [row[column].strip() for row in roster.body]


def _grade_column(roster: "Roster") -> int | None:
    """The grade comes just before its maximum."""
    for identifier, grade, maximum in TITLES:  # in these languages, the columns may have been moved
        if {identifier, grade} <= set(roster.titles) and (maximum in roster.titles or identifier == "identifier"):
            return roster.titles.index(grade)
    identifiers = list(map(PARTICIPANT.fullmatch, _cells(roster, 0)))
    if roster.kinds[0] in ("login", "name") or not all(found and len(found["word"]) > 2 for found in identifiers):
        return None
    for column in range(3, len(roster.header) - 2):
        [stated, *others] = set(_cells(roster, column)) or {""}
        is_maximum = not others and number_in(stated) is not None and not roster.kinds[column]
        grades_fit = all(not cell or number_in(cell) is not None for cell in _cells(roster, column - 1))
        next_is_a_number = bool(roster.body) and number_in(roster.body[0][column + 1]) is not None
        if (is_maximum and grades_fit and not next_is_a_number) or (not others and "\n" in stated):
            return column - 1
    return None


def _time_columns(roster: "Roster", columns: range) -> list[int]:
    return [column for column in columns if all(map(TIME.fullmatch, _cells(roster, column)))]


def _kind_by_content(roster: "Roster", column: int, grade: int) -> str:
    cells = _cells(roster, column)
    if all("@" in cell for cell in cells):
        return "login"
    if column == 1 < grade - 1 and all(cells) and len(set(cells)) > len(cells) / 2:
        return "name"
    return roster.kinds[column]


def _date_in(remark: str) -> str:
    """The date at the end of `Extension granted until: Friday, 9 October 2026, 11:59 PM`."""
    return re.sub(r"^\D*([:：]|\buntil\b)", "", remark).strip()


class Moodle(Platform):
    name = "moodle"
    title = "Moodle"
    excused = ""
    has_one_column = True
    feedback_advice = "feedback.zip is for Moodle's Upload multiple feedback files in a zip."
    import_advice = (
        "Upload it before feedback.zip, and tick Allow updating records that have been modified more recently."
    )

    def sender(self, place: Place) -> Sender | None:
        if found := next(filter(None, map(FOLDER.match, place.parts)), None):
            number = found["number"] or ""
            return Sender(found["name"], self.name, number, keys=[number] if number else [])
        return None

    def is_its_roster(self, roster: "Roster") -> bool:
        return _grade_column(roster) is not None

    def own_columns(self, roster: "Roster") -> dict[str, int]:
        titles = roster.titles
        grade = _grade_column(roster) or 0
        identifier = next((titles.index(title) for title, _, _ in TITLES if title in titles), 0)
        maximum = next((titles.index(title) for _, _, title in TITLES if title in titles), grade + 1)
        columns = {"identifier": identifier, "grade": grade, "maximum": maximum}

        between = range(identifier + 1, grade)
        unknown = [column for column in between if not _kind_by_content(roster, column, grade)]
        for status in [column for column in between if titles[column] in STATUS_TITLES] or unknown[:1]:
            columns["status"] = status
        dates = _time_columns(roster, range(columns.get("status", identifier) + 1, grade))[:3]
        if dates:  # when submissions open, when they are due, and when they close
            columns["due"] = dates[1] if len(dates) == 3 else dates[0]
        later = range(grade + 2, len(titles))
        times = [column for column in _time_columns(roster, later) if all(_cells(roster, column))]
        if times:
            columns["graded"] = times[-1]
        if len(times) > 1:
            columns["submitted"] = times[0]
        return columns

    def column_kinds(self, roster: "Roster") -> list[str]:
        columns = roster.columns
        grade = columns["grade"]
        kinds = list(roster.kinds)
        for column in range(columns["identifier"] + 1, grade):
            may_be_a_group = column > 1 and column != columns.get("status")
            kinds[column] = _kind_by_content(roster, column, grade) or ("group" if may_be_a_group else "")
        for column in _time_columns(roster, range(columns["identifier"] + 1, grade)):
            kinds[column] = ""
        if not columns["identifier"]:  # the columns are in Moodle's own order
            kinds[grade:] = [""] * len(kinds[grade:])
        kinds[columns["identifier"]] = "participant"
        return kinds

    def number_of(self, roster: "Roster", row: list[str]) -> str:
        return re.sub(r"\D", "", row[roster.columns["identifier"]])

    def standing(self, roster: "Roster", row: list[str]) -> Standing:
        """A status is a list, such as `Submitted for grading - 2 days late - Extension granted until: ...`."""
        cells = {name: row[column].strip(" -") for name, column in roster.columns.items() if column < len(row)}
        time = cells.get("submitted", "")
        remarks = [remark for remark in cells.get("status", "").split(" - ") if re.search(r"\d", remark)]
        extensions = [remark for remark in remarks if YEAR.search(remark) or "extension" in remark.lower()]
        due = filter(None, [cells.get("due", ""), *map(_date_in, extensions)])
        # The only other remark that has a number in it says how late the work was.
        return Standing(bool(time), time, tuple(due), is_late=bool(time) and len(remarks) > len(extensions))

    def stated_maximum(self, roster: "Roster", row: list[str], column: int) -> str:
        return "".join(row[roster.columns["maximum"] :][:1]).strip()

    def new_column_title(self, roster: "Roster", title: str) -> str:
        grade = roster.header[roster.columns["grade"]]
        raise Problem(f"Moodle would ignore a column called {title!r}. It takes marks only in {grade!r}.")

    def columns_to_import(self, roster: "Roster") -> set[int]:
        """It insists on the time of the last grading."""
        columns = roster.columns
        times = [columns["graded"]] if "graded" in columns else range(columns["grade"] + 2, len(roster.header))
        return super().columns_to_import(roster) | set(times)

    def feedback_file(self, feedback: Feedback, roster: "Roster | None") -> tuple[str, bytes] | None:
        """Moodle goes by a participant's number. A group's number is no participant's, though it may look like one."""
        student = feedback.student
        if roster and roster.platform is self:
            name, number = (student.name, student.platform_number) if student and student.row else ("", "")
        elif feedback.uploads and (student or not roster):
            sender, _ = feedback.uploads[-1]
            is_group = student and name_key(sender.name) in student.groups
            name, number = ("", "") if is_group else (sender.name, sender.number)
        else:
            return None
        plain_name = re.sub(r'[_/\\:*?"<>|.\s]+', " ", name).strip() or "student"
        return (f"{plain_name}_{number}_assignsubmission_file/feedback.html", feedback.page) if number else None
