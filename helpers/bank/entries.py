"""Read the bank, which has one TOML file for each lesson."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("lessons")
LESSONS = sorted(path.stem for path in FOLDER.glob("*.toml"))

Entry = dict[str, Any]  # one table of a lesson's file


def lesson_of(name: str) -> str:
    """The lesson that a question belongs to: `01_war` for `01_war/2`."""
    return name.partition("/")[0]


@dataclass(frozen=True)
class Question:
    """A question as it is asked. In its words, `backquotes` mark code."""

    ask: str
    choices: dict[str, str]  # the reply to each
    answer: str
    code: str = ""
    plot: dict[str, Any] | None = None  # the arguments of `display.question_plot.plot_scene`
    name: str = ""  # such as 01_war/2, if it comes from the bank
    section: str = ""  # the heading under which its lesson teaches it

    @property
    def lesson(self) -> str:
        """The name of the lesson that it belongs to."""
        return lesson_of(self.name)


@cache
def _entries(lesson: str, table: str) -> list[Entry]:
    entries = tomllib.loads((FOLDER / f"{lesson}.toml").read_text("utf-8")).get(table, [])
    return [entry | {"name": f"{lesson}/{entry['name']}"} for entry in entries]


def questions_of(lesson: str) -> list[Entry]:
    """The questions whose numbers come from a seed. `variant` makes one of them ready to ask."""
    return _entries(lesson, "question")


def predicts_of(lesson: str) -> list[Question]:
    """The questions that the lesson itself asks. Their code uses the lesson's names."""
    return [Question(**entry) for entry in _entries(lesson, "predict")]


def predict_named(name: str) -> Question:
    """The Predict with a name such as `01_war/2`."""
    lesson = lesson_of(name)
    for question in predicts_of(lesson) if lesson in LESSONS else []:
        if question.name == name:
            return question
    raise ValueError(f"The course has no Predict called {name!r}. For one of your own, give `choices` and `answer`.")
