"""The gate. Whatever the list says, it refuses a model answer, a hidden case, an answered Your turn, a table of
students, and the tool's own records.
"""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from simgames.exercise.markers import HIDDEN_CASE, MARKER, is_private_tag
from simgames.files import Problem, command_line, digest
from simgames.publish.cells import cells_of, source_of, tags_of
from simgames.publish.contents import Course
from simgames.publish.doubtful_names import sounds_like_answers
from simgames.publish.gate import answers
from simgames.publish.gate.answers import Kind, Secret, in_words, squeezed
from simgames.publish.gate.asked_for import AskedFor
from simgames.publish.gate.exams import HeldBack
from simgames.publish.gate.keys import keys_in
from simgames.publish.gate.leftovers import output_without_code, printed_from_private_files
from simgames.publish.gate.notes import notes_in
from simgames.publish.gate.people import People
from simgames.publish.gate.reading import Doubt, Inner, Text, files_in, notebook_cells, pictures_in, texts_in
from simgames.publish.gate.stock import stock_files, stock_texts, taught
from simgames.publish.gate.your_turns import answered_in_export, answered_task

SOLUTIONS: tuple[Kind, ...] = ("model answer", "hidden case")
# One of these, beside its format, is in each JSON file that the tool keeps.
RECORD_KEYS = {
    "options", "written", "classes", "added", "zips", "submissions", "students", "offers", "entered", "reviewed",
}  # fmt: skip
SHORTEST_DATA = 30  # characters. Less of a hidden case's data could be inside another file by chance.
ARCHIVES = ".zip", ".tar", ".tgz", ".gz"  # that a person has packed. A workbook is a zip too, but names its own parts.
MOST_OBJECTIONS = 3  # to one file, in one message
OUR_PAGES = b'<meta name="generator" content="simgames">'
OUR_PAGES_IN_PRINT = "made with simgames not for a hand out"  # see templates/base.html


def _is_a_record(file: Inner) -> bool:
    if file.content.startswith(b"SQLite format") and b"submitted_notebook" in file.content:  # Formgrader's
        return True
    with suppress(ValueError, RecursionError):
        stored = json.loads(file.content)
        is_state = isinstance(stored, dict) and isinstance(stored.get("format"), int) and RECORD_KEYS & set(stored)
        return bool(is_state)
    return OUR_PAGES in file.content


def _is_quiz_questions(text: str) -> bool:
    return bool(re.search(r"(?m)^\[\[(question|written)\]\]", text) and re.search(r"(?m)^ask *=", text))


class Gate:
    def __init__(self, course: Course, lets_through: Collection[Kind] = ()) -> None:
        self.course = course
        self.lets_through = lets_through
        self.people = People(course)
        self.lent: set[str] = set()  # the cells in which an exercise gives the answers to an earlier one
        self.sources = {name: path.read_bytes() for name, path in course.sources.items()}

    @cached_property
    def _secrets(self) -> list[Secret]:
        found = [secret for name, source in self.sources.items() for secret in answers.secrets_of(name, source)]
        return [secret for secret in dict.fromkeys(found) if secret.kind not in self.lets_through]

    @cached_property
    def _asked_for(self) -> AskedFor:
        return AskedFor(self.course, {} if "model answer" in self.lets_through else self.sources)

    @cached_property
    def _private_bytes(self) -> dict[bytes, str]:
        """What each is."""
        found: dict[bytes, str] = {}
        for name in self.course.own:
            if "model answer" not in self.lets_through:
                pictures = answers.private_pictures(name, self.sources[name])
                found |= dict.fromkeys(pictures, f"a picture from a model answer of {name}")
            if "hidden case" not in self.lets_through:
                listing = self.course.listing
                entries = self.course.beside(name)
                hidden = {entries[path] for path in answers.for_markers_only(name, self.sources[name], list(entries))}
                for entry in hidden | listing.for_grading.intersection(entries.values()):
                    found[(listing.home / entry).read_bytes()] = (
                        f"what only the hidden cases or the markers of {name} use, as {entry} does. If it is that "
                        f"file, run `{command_line('simgames', 'add', '--for-grading', entry)}`"
                    )
        return {content: what for content, what in found.items() if content.strip()}

    @cached_property
    def _held_back(self) -> HeldBack:
        return HeldBack(self.course)

    def secrets_in(self, text: str) -> list[Secret]:
        forms = squeezed(text), in_words(text)
        found = [secret for secret in self._secrets if secret.text in forms[secret.is_prose]]
        return [secret for secret in found if secret.text not in taught()[secret.is_prose]]

    def _answers_in(self, file: Inner, texts: list[Text]) -> Iterator[str]:
        own_exercise = file.name.removeprefix("exercises/").removesuffix(".ipynb")
        for text in texts:
            for marker in MARKER.findall(text.words):
                if ("hidden case" if "hidden" in marker.lower() else "model answer") not in self.lets_through:
                    yield f"has the marker `{marker.strip()}`{text.where}. An exercise belongs in instructor/source"
            if "hidden case" not in self.lets_through and HIDDEN_CASE.search(text.words):
                yield f"has a hidden case{text.where}"
            for secret in self.secrets_in(text.words):
                if secret.kind == "model answer" or secret.exercise != own_exercise:  # a case may also be visible
                    yield f"has a {secret.kind} of {secret.exercise}{text.where}"
        if "model answer" not in self.lets_through:
            for number, cell in enumerate(notebook_cells(file), 1):
                if tags := list(filter(is_private_tag, tags_of(cell))):
                    yield f"has the tag {tags[0]} on cell {number}. That hides a cell only in an exercise's source"
        pictures = set(pictures_in(file)) if self._private_bytes else set()
        whole = squeezed("".join(text.words for text in texts)) if self._private_bytes else ""
        for private, what in self._private_bytes.items():
            as_text = squeezed(private.decode(errors="replace"))
            if private in pictures or (len(as_text) >= SHORTEST_DATA and as_text in whole):
                yield f"has {what}"

    def _own_texts(self, name: str, content: bytes) -> Iterator[tuple[Inner, list[Text]]]:
        """The file and each one inside it, with whatever in it is not ours."""
        for file in [] if content in stock_files() else files_in(name, content):
            if file.content not in stock_files():
                texts = [text for text in texts_in(file) if text.words not in stock_texts()]
                yield file, [text for text in texts if text.words not in self.lent]

    def _doubts_in(self, file: Inner, texts: list[Text]) -> Iterator[Doubt]:
        yield from self.people.names_in(file, texts)
        if not self.lets_through:
            yield from self._held_back.copies_in(file, texts)
            yield from printed_from_private_files(self.course, file)
            yield from keys_in(file, [text for text in texts if text.words not in self._our_code])

    def doubts(self, name: str, content: bytes) -> list[Doubt]:
        return [doubt for file, texts in self._own_texts(name, content) for doubt in self._doubts_in(file, texts)]

    def _objections(self, name: str, content: bytes, among: dict[str, bytes] | None) -> Iterator[str]:
        doubts: list[Doubt] = []
        is_refused = False
        for file, texts in self._own_texts(name, content):
            doubts += self._doubts_in(file, texts)
            found = [*self._answers_in(file, texts), *self.people.tables_in(file, texts)]
            found += notes_in(file, self._our_code)
            if file.name != name and name.endswith(ARCHIVES) and sounds_like_answers(file.name):
                found.append("may be private, going by its name")
            if any(_is_quiz_questions(text.words) for text in texts):
                found.append("has questions for a quiz, with their answers. Those belong in instructor/questions")
            if _is_a_record(file) or any(OUR_PAGES_IN_PRINT in in_words(text.words) for text in texts):
                found.insert(0, "is one of this tool's own records or reports")
            if not found and any(re.search("def |lambda", text.words) for text in texts):
                found += self._asked_for.found_in(file, public={*self._our_code, *self.lent})
            cells = notebook_cells(file)
            if number := output_without_code(cells):
                found.append(f"has a saved output in cell {number}, whose code has been taken out. Clear the output")
            if cells and (task := answered_task(file.name, cells, self._our_code, among)):
                advice = "Take the answer out. If students should have that code, give its cell the tag `for-students`"
                found.append(f"has a Your turn that has been answered ({task}). {advice}")
            if not cells and (task := answered_in_export([text.words for text in texts])):
                found.append(f"has a Your turn that has been answered ({task})")
            yield from (words if file.name == name else f"holds {file.name}, which {words}" for words in found)
            is_refused = is_refused or bool(found)
        entry = self.course.entry_at(name) if doubts else name
        doubts = [doubt for doubt in doubts if doubt.found not in self.course.listing.allowed.get(entry, [])]
        if doubts and not is_refused:  # all are quoted, since the command allows them all
            command = command_line("simgames", "add", "--as-it-is", entry)
            said = ";\n    it ".join(dict.fromkeys(doubt.words for doubt in doubts))
            yield f"{said}.\n    Only if the whole class may read that now, run `{command}`"

    @cached_property
    def _our_code(self) -> set[str]:
        """A teaching folder may have the lessons of an earlier version, as they were written there."""
        course = self.course
        lessons = {path: (course.root / path).read_bytes() for path in course.paths.values() if path in course.written}
        untouched = {path: content for path, content in lessons.items() if digest(content) == course.written[path]}
        return {*stock_texts(), *(source_of(cell) for pair in untouched.items() for cell in cells_of(*pair))}

    def objection(self, name: str, content: bytes, among: dict[str, bytes] | None = None) -> str:
        """Why this file may not go out, as the rest of a sentence, or nothing. It would go out `among` those files."""
        try:
            return ". It also ".join(list(dict.fromkeys(self._objections(name, content, among)))[:MOST_OBJECTIONS])
        except Problem as problem:
            return str(problem)

    def _as_its_author_knows_it(self, path: str, content: bytes, why: str) -> str:
        """An exercise is made from its source, where the cells have other numbers."""
        name = next((name for name in self.course.own if self.course.paths[name] == path), "")
        if not name:
            return f"{path} {why}"
        ids = [cell.get("id") for cell in cells_of(path, content)]
        numbers = {cell.id: number for number, cell in enumerate(self.course.exercise(name).source.cells, 1)}
        why = re.sub(r"(?<=\bcell )\d+", lambda cell: str(numbers.get(ids[int(cell[0]) - 1], cell[0])), why)
        return f"{self.course.entry_of(name)} {why}"

    def check(self, files: dict[str, bytes]) -> None:
        """Raise Problem unless all of these may go out."""
        objections = {name: self.objection(name, content, files) for name, content in files.items()}
        refused = [
            f"  {self._as_its_author_knows_it(name, files[name], why)}." for name, why in objections.items() if why
        ]
        if refused:
            advice = "Take that out, or keep the whole file back with `simgames hold`. Cells are counted from the top."
            raise Problem("\n".join(["Nothing was written, since something private would go out.", *refused, advice]))
