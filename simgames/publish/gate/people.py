"""What a file says of the students: a table of them, or their names. students.py knows who they are."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from simgames.files import Problem, command_line
from simgames.publish.contents import Course
from simgames.publish.doubtful_names import DOCUMENTS, speaks_of_private_things
from simgames.publish.gate.reading import Inner, Text, files_in, notebook_cells, texts_in
from simgames.publish.gate.stock import stock_exercise_cells, stock_texts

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
        if table := self._students.table_shown_in("\n".join(text.words for text in texts)):
            yield f"has rows of {table}, which is a table of students{outputs}"
        if owners := self._students.named_in(file.name):
            yield f"is named after {owners[0]}, who is on {self._students.rosters[owners[0]]}"

    def named_in(self, name: str, content: bytes) -> list[str]:
        """Those on a roster whom this file names."""
        if self.is_stock:
            return []
        from simgames.publish.gate.students import rows_of

        files = files_in(name, content)
        texts = [text.words for file in files for text in texts_in(file)]
        texts = [text for text in texts if text not in stock_texts() and text not in stock_exercise_cells()]
        rows = [" ".join(row) for file in files for row in rows_of(*file)]
        return self._students.surely_named_in("\n".join(texts + rows))

    def names_not_allowed(self, name: str, content: bytes) -> Iterator[str]:
        """A list of groups or of staff may be meant to go out. Then the instructor allows the names that it has now."""
        entry = self.course.entry_at(name)
        allowed = self.course.listing.names.get(entry, [])
        if named := [person for person in self.named_in(name, content) if person not in allowed]:
            who = named[0] + (f" and {len(named) - 1} more" if named[1:] else "")
            where = " (perhaps in a saved output)" if name.endswith(".ipynb") else ""
            command = command_line("simgames", "add", "--with-names", entry)
            yield (
                f"names {who}{where}, from {self._students.rosters[named[0]]}. "
                f"Only if the whole class may read what it says of them, run `{command}`"
            )

    def is_doubtful(self, name: str, content: bytes) -> bool:
        """Does this document speak of an exam or of a student? It is not refused, but it is never added with others."""
        if not name.lower().endswith(DOCUMENTS):
            return False
        with suppress(Problem):  # one that cannot be read is refused
            text = "\n".join(text.words for file in files_in(name, content) for text in texts_in(file))
            return speaks_of_private_things(text) or self._students.is_one_mentioned_in(text)
        return False
