"""Find the student whom a decision names."""

from difflib import get_close_matches

from simgames.decisions.parse import Decision
from simgames.files import Problem
from simgames.intake.matching import Matcher
from simgames.platforms.students import Student
from simgames.tables import name_key, words


class Names:
    def __init__(self, matcher: Matcher | None) -> None:
        self.matcher = matcher

    def find(self, text: str) -> Student | None:
        fitting = self.matcher.called(text, loosely=False) if self.matcher else set()
        if len(fitting) > 1:
            raise Problem(f"{text!r} fits {len(fitting)} students. Give their login or their number")
        return next(iter(fitting), None)

    def student(self, text: str, decision: Decision) -> Student:
        if not self.matcher:
            raise Problem("this decision needs a class list. Give one with --roster")
        if not (student := self.find(text)):
            raise Problem(f"nobody on the roster is called {text!r}. {self.advice(text, decision)}")
        return student

    def perhaps(self, text: str) -> set[Student]:
        """The students for whom this may be a first name, or a misspelling."""
        if not self.matcher:
            return set()
        by_name = [(name, student) for student in self.matcher.students for name in student.full_names | student.logins]
        close = get_close_matches(name_key(text), [name for name, _ in by_name], cutoff=0.8)
        misspelled = {student for name, student in by_name if name in close}
        given = set(words(text))
        shortened = {student for student in self.matcher.students if given and given <= set(words(student.name))}
        return self.matcher.called(text) | misspelled | shortened

    def advice(self, text: str, decision: Decision) -> str:
        said = ["Give a whole name, a login or a number"]
        if names := sorted(student.name for student in self.perhaps(text)):
            said.append(f"It is close to {' or '.join(names[:3])}")
        if decision.encoding_advice and not text.isascii():
            said.append(decision.encoding_advice)
        if self.matcher and (cause := self.matcher.roster.likely_cause(text)):
            said.append(cause)
        return ". ".join(said)
