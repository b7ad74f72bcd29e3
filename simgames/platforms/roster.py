"""A class list, from a spreadsheet or a platform's gradebook: who is on it, and what each is called."""

import re
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import permutations
from pathlib import Path

from simgames.files import Problem, digest
from simgames.platforms.known import PLATFORMS
from simgames.platforms.moodle import PARTICIPANT
from simgames.platforms.senders import Sender
from simgames.platforms.students import Student
from simgames.tables import name_key, read_table, words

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
SOMEBODY_ELSE = re.compile(
    r"tutor(in)?|ta|advis[eo]r|supervisor|mentor|teacher|instructor|lecturer|marker|grader|partner"
    r"|parent|guardian|emergency|room|seat|desk"
)
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+")  # how a spreadsheet shortens a long number


def _kind(title: str) -> str:
    """What a column holds: a group, a login, a number, a name, or nothing that says who is who."""
    if NOT_ABOUT_WHO & set(words(title)) or re.search(r"\(\d+\)\s*$", title):  # Canvas numbers its assignments
        return ""
    if any(map(SOMEBODY_ELSE.fullmatch, words(title))):  # such as Tutor email
        return ""
    for kind, pattern in ("group", GROUP), ("login", LOGIN), ("number", NUMBER), ("name", NAME):
        if any(map(pattern.fullmatch, words(title))):
            return kind
    return ""


def _keys(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(name_key, texts)) - {""}


class Roster:
    def __init__(self, path: Path, name: str = "", saved: float | None = None) -> None:
        """If `path` is a graded folder's copy, give the name of the instructor's own file, and when that was saved."""
        self.path = path
        self.name = name or path.name
        self.saved = min(path.stat().st_mtime, time.time()) if saved is None else saved
        self.table = read_table(path)
        self.header, self.body = self._header_and_body()
        self.titles = [name_key(title) for title in self.header]
        self.kinds = [_kind(title) for title in self.header]
        self.points_row = next((row for row in self.body if "pointspossible" in map(name_key, row)), None)
        self.platform = next(platform for platform in PLATFORMS if platform.is_its_roster(self))
        self.columns = self.platform.own_columns(self)  # by what each holds, such as "grade"
        self.kinds = self.platform.column_kinds(self)
        self.students = self._students()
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

    def _cells(self, row: list[str], *kinds: str) -> list[str]:
        return [cell.strip() for kind, cell in zip(self.kinds, row) if kind in kinds and cell.strip()]

    def _is_student(self, row: list[str]) -> bool:
        names = self._cells(row, "name")
        said = _keys([*self._cells(row, "name", "login", "number", "participant"), "".join(names)])
        return bool(said) and not said & NOT_STUDENTS

    def _student(self, row: list[str]) -> Student:
        names = self._cells(row, "name")
        said = [key.removesuffix(".0") for key in self._cells(row, "login", "number")]  # a spreadsheet may add that
        keys = [key for key in said if not ROUNDED.fullmatch(key)]
        whole = ["".join(order) for count in (2, 3) for order in permutations(names[:4], count)]
        for name in names:
            pieces = re.split(r"[\s,]+", name)
            if len(names) == 1 or len(pieces) > 1:  # either part of a name may come first
                whole += ["".join(pieces[i:] + pieces[:i]) for i in range(len(pieces))]
        name = " ".join(names[:2]) or [*self._cells(row, "participant"), *said][0]
        all_keys = _keys([*keys, *(key.partition("@")[0] for key in keys)])
        return Student(
            id=f"{Sender(name).id}-{digest(sorted(all_keys))[:6]}",
            row=row,
            name=name,
            full_names=_keys(whole),
            part_names=_keys(names),
            keys=all_keys,
            numbers=frozenset(key.lstrip("0") for key in _keys(self._cells(row, "number")) & all_keys),
            addresses=_keys(key for key in keys if "@" in key),
            logins=_keys(key for key in self._cells(row, "login") if "@" not in key),
            platform_number=self.platform.number_of(self, row),
            groups=_keys(self._cells(row, "group")),
            identifier=next(iter(keys), ""),
        )

    def _students(self) -> list[Student]:
        students = []
        seen: Counter[str] = Counter()
        for student in map(self._student, filter(self._is_student, self.body)):
            seen[student.id] += 1
            is_first = seen[student.id] == 1
            students.append(student if is_first else replace(student, id=f"{student.id}-{seen[student.id]}"))
        return students

    @cached_property
    def damage(self) -> str:
        """What saving the file seems to have done to its numbers or names."""
        for row in self.body:
            for number in filter(ROUNDED.fullmatch, self._cells(row, "number", "login")):
                return (
                    f"{self.name} has numbers that a spreadsheet has rounded, such as {number}. "
                    "Export it again, and do not save it from Excel"
                )
        if self.table.encoding_advice:
            return f"{self.name} {self.table.encoding_advice} if any name looks wrong"
        return ""

    @cached_property
    def _unpadded_numbers(self) -> set[str]:
        return {number for student in self.students for number in student.numbers}

    def likely_cause(self, text: str) -> str:
        """Why a name or a number that ought to be on the roster may match nobody. It is empty if we cannot tell."""
        if self.damage:
            return self.damage
        for word in words(text):
            if word.startswith("0") and word.lstrip("0") in self._unpadded_numbers:
                return f"{self.name} has {word.lstrip('0')}, so a spreadsheet may have dropped the zeros of {word}"
        return ""
