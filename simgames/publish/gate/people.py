"""What a file says of the students: a table of them, or their names. students.py knows who they are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from simgames.files import Problem
from simgames.publish.contents import Course
from simgames.publish.doubtful_names import DOCUMENTS, speaks_of_private_things
from simgames.publish.gate.reading import Doubt, Inner, Text, files_in, notebook_cells, texts_in
from simgames.publish.gate.stock import stock_exercise_cells

if TYPE_CHECKING:
    from simgames.publish.gate.students import KnownStudents


class People:
    """Reading tables needs the `teach` extra, and the stock course is copied without it. So students.py loads late."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.is_stock = not course.own and not course.has_own_lessons

    @cached_property
    def _students(self) -> "KnownStudents":
        from simgames.publish.gate.students import KnownStudents

        return KnownStudents(self.course.listing.home)

    def tables_in(self, file: Inner, texts: list[Text]) -> Iterator[str]:
        if self.is_stock:
            return
        from simgames.publish.gate import students

        rows = students.rows_of(*file)
        if titles := students.columns_of_students(rows):
            yield f"is a table of students, going by `{'` and `'.join(titles)}`. If it is not, rename that column"
        if self._students.are_listed_in(rows):
            yield "is a table of your students' surnames, logins or numbers"
        for text in texts:
            if students.PLATFORMS_HEADER.search(text.words):
                yield f"has part of a gradebook{text.where}"
        outputs = ". Look in its saved outputs too" if notebook_cells(file) else ""
        table = self._students.table_shown_in("\n".join(text.words for text in texts))
        if table and table != file.name:
            yield f"has rows of {table}, which is a table of students{outputs}"
        if owners := self._students.named_in(file.name):
            yield f"is named after {owners[0]}, who is on {self._students.rosters[owners[0]]}"

    def names_in(self, file: Inner, texts: list[Text]) -> Iterator[Doubt]:
        """A list of groups or of staff may be meant to go out. What is allowed is each line, and not the name.

        A first name or a surname alone does not count. In a class of 120, one is in nearly every lesson by chance.
        """
        if self.is_stock:
            return
        from simgames.publish.gate.students import rows_of

        own = [text for text in texts if text.words not in stock_exercise_cells()]
        own += [Text("", "\n".join(map(" ".join, rows_of(*file))))]
        named = self._students.surely_named_in("\n".join(text.words for text in own))
        for person in named:
            yield Doubt(person, f"names {person}, from {self._students.rosters[person]}")
        parts = {part for person in named for part in re.findall(r"[^\W\d]{2,}", person)}
        for text in own if parts else []:
            lines = [line for line in text.words.split("\n") if parts.intersection(re.findall(r"\w+", line))]
            yield from (Doubt.of_line(line, text) for line in lines)

    def is_doubtful(self, name: str, content: bytes) -> bool:
        """Does this document speak of an exam or of a student? It is not refused, but it is never added with others."""
        if not name.lower().endswith(DOCUMENTS):
            return False
        with suppress(Problem):  # one that cannot be read is refused
            text = "\n".join(text.words for file in files_in(name, content) for text in texts_in(file))
            return speaks_of_private_things(text) or self._students.is_one_mentioned_in(text)
        return False
