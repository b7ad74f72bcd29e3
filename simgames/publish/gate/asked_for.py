"""A function that an exercise asks for, in any other file. It is known by its name, its shape, or what it does."""

from collections.abc import Collection, Iterator
from functools import cached_property

from simgames.publish.contents import Course
from simgames.publish.gate.functions import Function, checks_of, finished_functions, functions_asked_for
from simgames.publish.gate.reading import Inner, Text, code_in, places_for_students
from simgames.publish.gate.stock import stock_exercise_cells, taught_functions
from simgames.publish.gate.tryouts import Checks, Definition, definitions_in, first_to_pass, function_texts


def _is_taught(function: Function) -> bool:
    return function.signature in taught_functions() or bool(function.shape and function.shape in taught_functions())


def _is_copied_from_a_lesson(definition: Definition) -> bool:
    shapes = [function.shape for function in finished_functions(definition.code) if function.shape]
    return not taught_functions().isdisjoint(shapes)


class AskedFor:
    def __init__(self, course: Course, sources: dict[str, bytes]) -> None:
        self.course = course
        self.sources = sources

    @cached_property
    def _functions(self) -> dict[Function, str]:
        """The exercise that asks for each function."""
        return {function: name for name, text in self.sources.items() for function in functions_asked_for(name, text)}

    @cached_property
    def _checks(self) -> list[Checks]:
        secret = {function: name for function, name in self._functions.items() if not _is_taught(function)}
        return [
            checks_of(name, source, [function.name for function in secret if secret[function] == name])
            for name, source in self.sources.items()
        ]

    @cached_property
    def _data(self) -> dict[str, bytes]:
        course = self.course
        return {path: content for name in course.own for path, content in course.data(name, with_hidden=True).items()}

    def _by_name_or_shape(self, code: Text) -> Iterator[str]:
        """This finds an answer that is nearly right too. One that a stock lesson teaches is no secret."""
        for function in (function for text in function_texts(code.words) for function in finished_functions(text)):
            for asked, exercise in self._functions.items():
                has_its_name = function.signature == asked.signature
                has_its_shape = asked.shape and function.shape == asked.shape
                is_known_by = function.shape if has_its_shape else function.signature if has_its_name else ""
                if is_known_by and is_known_by not in taught_functions():
                    called = "" if function.name == asked.name else f", called {function.name}"
                    yield f"has a finished {asked.name}{called}{code.where}, which {exercise} asks for"

    def _by_what_it_does(self, file: Inner, own_code: list[Text]) -> Iterator[str]:
        allowed = places_for_students(file)
        ours = {code.place for code in own_code if code.words in stock_exercise_cells()}
        own_code = [code for code in own_code if code.place not in allowed | ours]
        definitions = [each for code in own_code for each in definitions_in(code) if not _is_copied_from_a_lesson(each)]
        if not definitions:
            return
        around = [code.words for code in code_in(file)]
        if found := first_to_pass(definitions, around, self._checks, self._data):
            function, exercise, asked = found
            advice = ". If students should have it, give the cell the tag `for-students`" if function.where else ""
            yield f"has {function.name}{function.where}, which passes the check of {asked} in {exercise}{advice}"

    def found_in(self, file: Inner, public: Collection[str]) -> list[str]:
        """The first that is found, as the rest of a sentence. Code that is `public` is not searched."""
        if not self.sources:
            return []
        is_an_exercise = file.name.removeprefix("exercises/").removesuffix(".ipynb") in self.sources
        own_code = list(code_in(file, leaving_out=public))
        if is_an_exercise:  # a check may have helpers of its own
            own_code = [code for code in own_code if "@checks.question" not in code.words]
        by_name = [words for code in own_code for words in self._by_name_or_shape(code)]
        return by_name[:1] or list(self._by_what_it_does(file, own_code))
