"""A copy of something that is held back, such as an exam's backup or its version for printing."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from simgames.exercise.markers import CHECK
from simgames.files import COURSE, TEMPLATES
from simgames.publish.cells import is_code, source_of
from simgames.publish.contents import Course
from simgames.publish.doubtful_names import sounds_like_an_exam
from simgames.publish.gate.answers import in_words, without_private_regions
from simgames.publish.gate.reading import Doubt, Inner, Text, notebook_cells

SHORTEST_LINE = 6  # words
SHORTEST_QUESTION = 20  # one paragraph of an exam that is as long as this gives a question away


def _lines_of(name: str, content: bytes) -> set[str]:
    cells = notebook_cells(Inner(name, content))
    text = "\n".join(map(source_of, cells)) if name.endswith((".ipynb", ".in")) else content.decode(errors="ignore")
    return {line for line in map(in_words, text.split("\n")) if len(line.split()) >= SHORTEST_LINE}


@cache
def _stock_lines() -> set[str]:
    """An exam may begin as one of our notebooks."""
    paths = [TEMPLATES / "new_exercise.ipynb.in", *COURSE.glob("*.ipynb"), *COURSE.glob("toolbox/*")]
    paths += COURSE.glob("instructor/source/*/*.ipynb")
    return {line for path in paths if path.is_file() for line in _lines_of(path.name, path.read_bytes())}


def _checked_in(path: Path) -> set[str]:
    cells = notebook_cells(Inner(path.name, path.read_bytes()))
    return {name for cell in cells if is_code(cell) for name in CHECK.findall(source_of(cell))}


class HeldBack:
    def __init__(self, course: Course) -> None:
        self.lines: dict[str, set[str]] = {}  # the instructor's own, by the entry of each thing that stays back
        self.course = course
        self.held = course.listing.held
        exams = [path for path in course.other_files if sounds_like_an_exam(path) and not course.is_listed(path)]
        for entry in sorted(self.held.union(exams)):
            if (file := course.listing.home / entry).is_file() and entry.endswith((".ipynb", ".md", ".txt")):
                is_a_source = entry in map(course.entry_of, course.own)
                content = without_private_regions(entry, file.read_bytes()) if is_a_source else file.read_bytes()
                self.lines[entry] = _lines_of(entry, content) - _stock_lines()

    def _copied_in(self, name: str, text: str) -> str:
        """The entry of something that this file's text has most of, or a whole question of. Or nothing."""
        words = in_words(text) if self.lines else ""
        for entry, own in self.lines.items():
            if entry not in self.held and sounds_like_an_exam(name):  # an exam is meant to go, and this is its draft
                continue
            copied = [line for line in own if line in words]
            has_a_question = any(len(line.split()) >= SHORTEST_QUESTION for line in copied)
            if len(copied) > len(own) / 2 or (has_a_question and sounds_like_an_exam(entry)):
                return entry
        return ""

    def _question_of_a_held_exercise(self, name: str) -> str:
        """A make-up exam may be a copy of the exam, in other words. This is said as the rest of a sentence."""
        course = self.course
        own_questions = _checked_in(course.own[name]) - _checked_in(TEMPLATES / "new_exercise.ipynb.in")
        for other in filter(course.is_held, course.own):
            if shared := own_questions & _checked_in(course.own[other]):
                return f"asks for {min(shared)}, as {other} does, which is held back"
        return ""

    def copies_in(self, file: Inner, texts: list[Text]) -> Iterator[Doubt]:
        """An exam may begin as a copy of an exercise. So an exercise that is added by name may go."""
        course = self.course
        name = next((name for name, path in course.paths.items() if path == file.name), "")
        own_entry = course.entry_of(name) if name else file.name
        if name in course.own and (own_entry in course.listing.added or course.is_held(name)):
            return
        entry = self._copied_in(file.name, "\n".join(text.words for text in texts))
        if entry and entry != own_entry:
            yield Doubt(entry, f"has text from {entry}, which is held back")
        elif name in course.own and name not in course.route and (sign := self._question_of_a_held_exercise(name)):
            yield Doubt(sign, sign)
