"""Tables of students: by their columns, and by the names on the rosters that a teaching folder holds."""

import os
import re
from contextlib import suppress
from pathlib import Path

from simgames.exercise.sources import is_clutter
from simgames.files import Problem
from simgames.platforms.roster import Roster
from simgames.tables import MAX_BYTES, WORKBOOKS, name_key, table_in, words

TABLES = (".csv", ".tsv", ".txt", *WORKBOOKS)
WHO = {"name", "surname", "lastname", "firstname", "fullname", "id", "nachname", "nom", "nombre"}
ONLY_OF_STUDENTS = {"student", "students", "sis", "matrikelnummer", "netid"}
PERSONAL = {"email", "mail", "login", "username", "grade", "grades", "mark", "marks"}
PLATFORMS_HEADER = re.compile(r'SIS (User|Login) ID|Identifier"?\W+Full name|OrgDefinedId')
SHORTEST_KEY = 7  # letters or digits of a name or an identifier. A shorter one could be in any text by chance.


def has_columns_of_students(name: str, content: bytes) -> bool:
    """A list of players and their scores has not. A name beside an email address or a grade has."""
    if not name.lower().endswith(TABLES):
        return False
    try:
        rows = table_in(name, content if name.lower().endswith(WORKBOOKS) else _first_lines(content)).rows
    except Problem:
        return False
    for row in rows[: min(5, len(rows) - 1)]:
        titles = [words(title) for title in row]
        if len(titles) > 1 and all(len(title) <= 8 for title in titles) and not any(map(_is_number, row[:2])):
            said = {word for title in titles if len(title) <= 3 for word in title}
            if said & ONLY_OF_STUDENTS or (said & WHO and said & PERSONAL):
                return True
    return False


def _first_lines(content: bytes) -> bytes:
    return content if len(content) < 100_000 else content[: content.rfind(b"\n", 0, 100_000) + 1]


def _is_number(cell: str) -> bool:
    return cell.strip().isdecimal()


def _rosters_under(folder: Path) -> list[Path]:
    """A graded folder's other tables repeat what its rosters say, and the sample class is made up."""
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
        self.people: dict[str, str] = {}  # each student's name, by every name and identifier that they have
        for path in _rosters_under(folder):
            if path.parent.name == "rosters" or has_columns_of_students(path.name, path.read_bytes()):
                with suppress(Problem):
                    for student in Roster(path).students:
                        is_full_name = len(words(student.name)) > 1
                        keys = student.addresses | (student.full_names if is_full_name else frozenset())
                        self.people |= {key: student.name for key in keys if len(key) >= SHORTEST_KEY}

    def named_in(self, text: str) -> list[str]:
        """Those whose whole name or email address is here."""
        if not self.people:
            return []
        found = words(text)
        joined = "".join(found)
        if not any(key in joined for key in self.people):
            return []
        runs = ("".join(found[start : start + count]) for count in range(1, 7) for start in range(len(found)))
        names = {self.people[run] for run in runs if run in self.people}
        return list({"".join(sorted(name_key(name))): name for name in sorted(names)}.values())
