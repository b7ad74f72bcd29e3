"""A class list, from a spreadsheet or a platform's gradebook: who is on it, and what each is called."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from ..files import Problem
from ..tables import name_key, read_table, words

# A column's title says what it holds by one of its whole words. So "Tournament" holds no name, and "Paid" no ID.
NAME = re.compile(
    r"(first|last|full|given|family|middle|student|sur|fore|vor|nach|familien)?name|student|first|last"
    r"|nom|prenom|nombre|nome|naam|apellidos?"
)
LOGIN = re.compile(r"e?mail(address)?|courriel|correo|login|user(name)?|benutzername|netid|github")
NUMBER = re.compile(r"(student|user|canvas|sis|orgdefined)?id|sid|identifier|number|matrikelnummer")
GROUP = re.compile(r"groups?|groupname|team|gruppe|groupe|grupo")
NOT_ABOUT_WHO = {"access", "modified", "downloaded", "score", "grade", "points", "pts", "section", "course", "phone"}
NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent", "total", "average"}  # rows that get added
PARTICIPANT = re.compile(r"(?P<word>\D+?)\s*(?P<number>\d+)")  # Moodle's identifier, in any language
MOODLE_TIME = re.compile(r"-|.*\d[:h.]\d\d.*")

MOODLE_TITLES = [  # of the identifier, the grade and its maximum
    ("identifier", "grade", "maximumgrade"),
    ("identifiant", "note", "notemaximale"),
    ("identificador", "calificacion", "calificacionmaxima"),
    ("id", "bewertung", "bestwertung"),
]


def number_in(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    return float(text) if re.fullmatch(r"-?\d+(\.\d*)?([eE][-+]?\d+)?", text) else None


def _kind(title: str) -> str:
    """What a column holds: a group, a login, a number, a name, or nothing that says who is who."""
    if NOT_ABOUT_WHO & set(words(title)) or re.search(r"\(\d+\)\s*$", title):  # Canvas numbers its assignments
        return ""
    for kind, pattern in ("group", GROUP), ("login", LOGIN), ("number", NUMBER), ("name", NAME):
        if any(map(pattern.fullmatch, words(title))):
            return kind
    return ""


def _keys(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(name_key, texts)) - {""}


@dataclass(frozen=True, eq=False)
class Student:
    """A row of the roster. Each set holds name keys."""

    row: list[str]
    name: str
    full_names: frozenset[str]  # in every order
    part_names: frozenset[str]  # a first or a last name alone
    keys: frozenset[str]  # logins, addresses and numbers
    platform_number: str  # if the roster comes from Canvas or Moodle
    groups: frozenset[str]
    identifier: str  # their first login or number, as the roster spells it


class Roster:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.table = read_table(path)
        self.header, self.body = self._header_and_body()
        self.titles = [name_key(title) for title in self.header]
        self.kinds = [_kind(title) for title in self.header]
        self.points_row = next((row for row in self.body if "pointspossible" in map(name_key, row)), None)
        self.moodle_grade = self._moodle_grade()
        self.platform = self._platform()
        self.participant_word = ""
        if self.platform == "moodle":
            self._read_as_worksheet()
        self.students = [self._student(row) for row in self.body if self._is_student(row)]
        if not self.students:
            raise Problem(f"{path} has a header, but no students under it.")

    def _header_and_body(self) -> tuple[list[str], list[list[str]]]:
        rows = self.table.rows
        filled = {i: sum(bool(cell.strip()) for cell in row) for i, row in enumerate(rows[:20]) if any(map(_kind, row))}
        if len(rows) > 1 and len(rows[1]) > 5 and PARTICIPANT.fullmatch(rows[1][0]):  # a language that we cannot read
            filled = {0: 1}
        if not filled:
            raise Problem(
                f"{self.path} has no header that says who is who. Give it a column called Name, Student, Email or ID."
            )
        top = max(filled, key=lambda i: (filled[i], -i))  # the fullest, which is below any title
        header = rows[top]
        body = [row for row in rows[top + 1 :] if any(map(str.strip, row)) and row != header]
        for row in body:
            if any(map(str.strip, row[len(header) :])):
                raise Problem(
                    f"{self.path}: the row {row} is longer than the header. Put quotes round a name with a comma."
                )
            row[:] = (row + [""] * len(header))[: len(header)]
        return header, body

    def _moodle_grade(self) -> int | None:
        """A worksheet's titles are translated, but its order is fixed: the grade comes just before its maximum."""
        for identifier, grade, maximum in MOODLE_TITLES:  # in these languages, the columns may have been moved
            if {identifier, grade} <= set(self.titles) and (maximum in self.titles or identifier == "identifier"):
                return self.titles.index(grade)
        identifiers = [PARTICIPANT.fullmatch(row[0].strip()) for row in self.body]
        if self.kinds[0] in ("login", "name") or not all(found and len(found["word"]) > 2 for found in identifiers):
            return None
        for column in range(3, len(self.header) - 2):
            [stated, *others] = {row[column] for row in self.body} or {""}
            is_maximum = not others and number_in(stated) is not None and not self.kinds[column]
            grades_fit = all(not row[column - 1].strip() or number_in(row[column - 1]) is not None for row in self.body)
            next_is_a_number = number_in(self.body[0][column + 1]) is not None if self.body else False
            if (is_maximum and grades_fit and not next_is_a_number) or (not others and "\n" in stated):
                return column - 1
        return None

    def _platform(self) -> str:
        if self.moodle_grade is not None:
            return "moodle"
        if "id" in self.titles and (self.points_row or {"sisuserid", "sisloginid"} & set(self.titles)):
            return "canvas"
        if {"orgdefinedid", "endoflineindicator"} & set(self.titles):
            return "brightspace"
        if any("[Total Pts:" in title for title in self.header) or {"username", "availability"} <= set(self.titles):
            return "blackboard"
        return ""

    def _read_as_worksheet(self) -> None:
        """Between the identifier and the grade come a name (unless marking is blind), an address and a group."""
        assert self.moodle_grade is not None
        identifier = next((self.titles.index(known) for known, _, _ in MOODLE_TITLES if known in self.titles), 0)
        self.kinds[identifier] = "participant"
        if self.body and (found := PARTICIPANT.fullmatch(self.body[0][identifier].strip())):
            self.participant_word = name_key(found["word"])
        for column in range(identifier + 1, self.moodle_grade):
            cells = [row[column].strip() for row in self.body]
            if all("@" in cell for cell in cells):
                self.kinds[column] = "login"
            elif column == 1 < self.moodle_grade - 1 and all(cells) and len(set(cells)) > len(cells) / 2:
                self.kinds[column] = "name"
            elif column > 1:
                self.kinds[column] = self.kinds[column] or "group"
        self.kinds[self.moodle_grade :] = [kind if identifier else "" for kind in self.kinds[self.moodle_grade :]]

    def time_columns(self) -> list[int]:
        """In Moodle's worksheet, these say when each student handed in, and then when they were last graded."""
        later = range(self.moodle_grade + 2, len(self.header)) if self.moodle_grade is not None else []
        return [index for index in later if all(MOODLE_TIME.fullmatch(row[index].strip()) for row in self.body)]

    def handed_in(self, student: Student) -> str:
        """When, in the roster's own words. It is empty if the roster does not say."""
        columns = self.time_columns()
        return student.row[columns[0]].strip(" -") if len(columns) > 1 else ""

    def _cells(self, row: list[str], *kinds: str) -> list[str]:
        return [cell.strip() for kind, cell in zip(self.kinds, row) if kind in kinds and cell.strip()]

    def _is_student(self, row: list[str]) -> bool:
        names = self._cells(row, "name")
        said = _keys([*self._cells(row, "name", "login", "number", "participant"), "".join(names)])
        return bool(said) and not said & NOT_STUDENTS

    def _student(self, row: list[str]) -> Student:
        names = self._cells(row, "name")
        keys = [key.removesuffix(".0") for key in self._cells(row, "login", "number")]  # a spreadsheet may add that
        whole = ["".join(order) for count in (2, 3) for order in permutations(names[:4], count)]
        for name in names:
            pieces = re.split(r"[\s,]+", name)
            if len(names) == 1 or len(pieces) > 1:  # either part of a name may come first
                whole += ["".join(pieces[i:] + pieces[:i]) for i in range(len(pieces))]
        number = row[self.titles.index("id")].strip().removesuffix(".0") if self.platform == "canvas" else ""
        if participant := self._cells(row, "participant"):
            number = re.sub(r"\D", "", participant[0])
        return Student(
            row,
            name=" ".join(names[:2]) or [*participant, *keys][0],
            full_names=_keys(whole),
            part_names=_keys(names),
            keys=_keys([*keys, *(key.partition("@")[0] for key in keys)]),
            platform_number=number,
            groups=_keys(self._cells(row, "group")),
            identifier=next(iter(keys), ""),
        )
