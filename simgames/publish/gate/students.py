"""Tables of students: by their columns, and by the names on the rosters that a teaching folder holds."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from simgames.exercise.sources import is_clutter
from simgames.files import COURSE, Problem
from simgames.platforms.roster import Roster
from simgames.platforms.students import Student
from simgames.tables import MAX_BYTES, WORKBOOKS, name_key, table_in, words

TABLES = (".csv", ".tsv", ".txt", *WORKBOOKS)
WHO = {"who", "name", "surname", "lastname", "firstname", "fullname", "id", "nachname", "nom", "nombre"}
ONLY_OF_STUDENTS = {"student", "students", "sis", "matrikelnummer", "netid"}
PERSONAL = {"email", "mail", "login", "username", "grade", "grades", "mark", "marks", "quiz", "exam", "midterm"}
COURSEWORK = re.compile(r"(?i)\s*(?:hw|homework|assignment|lab|quiz|exam|pset)[ _-]?\d")
PLATFORMS_HEADER = re.compile(r'SIS (User|Login) ID|Identifier"?\W+Full name|OrgDefinedId')
ADDRESS = re.compile(r"\s*[\w.+-]+@[\w-]+\.[\w.-]+\s*")
SHORTEST_KEY = 7  # letters or digits of a name or an identifier. A shorter one could be in any text by chance.
SHORTEST_LOGIN = 6
LONG_KEY = 12


def rows_of(name: str, content: bytes) -> list[list[str]]:
    """The top of a table, or nothing if the file is not one."""
    with suppress(Problem):
        if name.lower().endswith(TABLES):
            return table_in(name, content if name.lower().endswith(WORKBOOKS) else _first_lines(content)).rows
    return []


def columns_of_students(rows: list[list[str]]) -> list[str]:
    """The titles that make this a table of students, such as a name beside an email address or a grade.

    A list of players and their scores has none. Nor has made-up data in which the students are 1, 2 and 3.
    """
    for place, row in enumerate(rows[: min(5, len(rows) - 1)]):
        if len(row) < 2 or any(len(words(title)) > 8 for title in row) or any(map(_is_number, row[:2])):
            continue
        columns = {title: cells for title, *cells in zip_longest(*rows[place:], fillvalue="") if len(words(title)) <= 3}
        telling = [title for title, cells in columns.items() if any(len(cell.strip()) > 3 for cell in cells)]
        who = [title for title in telling if WHO.intersection(words(title))]
        personal = [title for title in columns if PERSONAL.intersection(words(title)) or COURSEWORK.match(title)]
        if found := [title for title in telling if ONLY_OF_STUDENTS.intersection(words(title))]:
            return found
        addresses = [title for title, cells in columns.items() if any(ADDRESS.fullmatch(cell) for cell in cells)]
        scores = [title for title, cells in columns.items() if any(map(_is_number, cells))]
        if addresses and scores:
            return [addresses[0], scores[0]]
        if who and personal:
            return list(dict.fromkeys([who[0], personal[0]]))
    return []


def _first_lines(content: bytes) -> bytes:
    return content if len(content) < 100_000 else content[: content.rfind(b"\n", 0, 100_000) + 1]


def _is_number(cell: str) -> bool:
    return cell.strip().isdecimal()


def _rosters_under(folder: Path) -> list[Path]:
    """A graded folder's other tables repeat what its rosters say."""
    found = []
    for place, folders, files in os.walk(folder):
        here = Path(place)
        if "grading.json" in files:
            found += [*here.glob("rosters/*"), *here.glob("grades.csv")]
        else:
            found += [here / name for name in files if name.lower().endswith(TABLES) and not is_clutter(name)]
        is_made = "grading.json" in files or "pyvenv.cfg" in files
        folders[:] = [name for name in folders if not (is_made or is_clutter(name) or name == "sample_class")]
    return [path for path in found if path.is_file() and path.stat().st_size <= MAX_BYTES]


class KnownStudents:
    def __init__(self, folder: Path) -> None:
        self.people: dict[str, str] = {}  # each student's name, by whatever would tell who they are in any text
        self.identifiers: set[str] = set()  # their surnames, logins and numbers
        self.unmistakable: set[str] = set()  # those keys of `people` that are whole names or addresses
        self.parts_of_names: set[str] = set()  # as they are written
        self.rosters: dict[str, str] = {}  # by each name, a file that has it
        self.rows: dict[str, set[str]] = {}  # by each table of students, the letters and digits of each of its rows
        sample = Roster(COURSE / "instructor/sample_class/roster.csv")  # which is made up, and may have been graded
        made_up = {student.name for student in sample.students}
        for path in _rosters_under(folder):
            rows = rows_of(path.name, path.read_bytes())
            if path.parent.name == "rosters" or columns_of_students(rows):
                keys = {"".join(words(" ".join(row))) for row in rows[1:] if made_up.isdisjoint(row)}
                self.rows[path.relative_to(folder).as_posix()] = {key for key in keys if len(key) >= SHORTEST_KEY}
                with suppress(Problem):
                    for student in (student for student in Roster(path).students if student.name not in made_up):
                        self._note(student, path.relative_to(folder).as_posix())

    def _note(self, student: Student, roster: str) -> None:
        full_names = student.full_names if len(words(student.name)) > 1 else frozenset()
        keys = student.addresses | student.numbers | full_names
        self.people |= {key: student.name for key in keys if len(key) >= SHORTEST_KEY}
        logins = {key for key in student.keys if not key.isdecimal() and key not in words(student.name)}
        self.people |= {login: student.name for login in logins if len(login) >= SHORTEST_LOGIN}
        self.unmistakable |= student.addresses | full_names
        self.identifiers |= student.identifiers
        surname = student.name.partition(",")[0] if "," in student.name else student.name.rpartition(" ")[2]
        self.identifiers.add(name_key(surname))
        self.parts_of_names.update(re.findall(r"[^\W\d]{3,}", student.name))
        self.rosters[student.name] = roster

    def named_in(self, text: str, keys: Collection[str] | None = None) -> list[str]:
        """Those whose whole name, login, email address or long number is here. Or only those with one of the `keys`."""
        found = words(text) if self.people else []
        joined = "".join(found)
        present = {key for key in self.people if key in joined and (keys is None or key in keys)}
        if not present:
            return []
        runs = ("".join(found[start : start + count]) for count in range(2, 7) for start in range(len(found)))
        whole = {*found, *(run for run in runs if not run.isdecimal())}  # a row of small numbers is nobody's number
        is_long = {key for key in present if len(key) >= LONG_KEY and not key.isdecimal()}  # even amid other letters
        names = {self.people[key] for key in is_long | (present & whole)}
        return list({"".join(sorted(name_key(name))): name for name in sorted(names)}.values())  # in either order

    def surely_named_in(self, text: str) -> list[str]:
        """One login or one number alone could be there by chance."""
        named = self.named_in(text)
        return named if len(named) != 1 else self.named_in(text, self.unmistakable)

    def is_one_mentioned_in(self, text: str) -> bool:
        """By a first name or a surname alone, which may be only chance."""
        return not self.parts_of_names.isdisjoint(re.findall(r"\w+", text))

    def table_shown_in(self, text: str) -> str:
        """A table that this text has two or more rows of, as a cell's output may. Or nothing."""
        joined = "".join(words(text)) if self.rows else ""
        return next((table for table, rows in self.rows.items() if sum(row in joined for row in rows) > 1), "")

    def are_listed_in(self, rows: list[list[str]]) -> bool:
        """Is one column mostly their surnames, logins or numbers?"""
        columns = [set(map(name_key, column)) - {""} for column in zip_longest(*rows[1:], fillvalue="")]
        return any(len(keys & self.identifiers) > max(1, len(keys) / 2) for keys in columns)
