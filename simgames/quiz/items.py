"""What a paper is made of."""

from dataclasses import dataclass
from typing import NamedTuple

from helpers.bank import Question, lesson_of

CHOICE_MINUTES = 2
CHOICE_POINTS = 2


@dataclass(frozen=True)
class Written:
    """A short question to answer by hand, with code or with a finding. In its words, `backquotes` mark code."""

    name: str
    section: str
    ask: str
    code: str  # shown with the question
    model: str
    is_code: bool  # the model answer is Python
    rubric: tuple[tuple[int, str], ...]  # each line's points, and what earns them

    @property
    def lesson(self) -> str:
        return lesson_of(self.name)

    @property
    def points(self) -> int:
        return sum(points for points, _ in self.rubric)


Item = Question | Written


def points_of(item: Item) -> int:
    return item.points if isinstance(item, Written) else CHOICE_POINTS


class Quiz(NamedTuple):
    title: str
    minutes: int
    seed: int
    slots: list[list[Item]]  # for each question, its variant in each version
