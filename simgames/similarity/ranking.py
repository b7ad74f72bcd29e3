"""Rank pairs of submissions by the uncommon passages that they share. That is evidence to read, and never a verdict."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, groupby, product
from typing import NamedTuple

from nbformat import NotebookNode

from simgames.intake.answers import Answer
from simgames.intake.rebuild import OUR_NOTES
from simgames.similarity.passages import MAX_CHARACTERS, Passage, Span, passages_of

STANDS_OUT = 0.4  # docs/performance.md shows what this finds, and what it flags falsely
MOST_HOLDERS = 60  # a passage that more students have is common, however large the class
LEAST_WEIGHT = 60  # work that is shorter than this counts as this long, so that two one-line answers rank low


class Piece(NamedTuple):
    """One cell of an answer, or one function of the package."""

    title: str
    text: str
    spans: dict[Passage, list[Span]]

    @classmethod
    def of(cls, title: str, text: str, is_code: bool) -> "Piece":
        return cls(title, text[:MAX_CHARACTERS], passages_of(text, is_code))

    def marked(self, shared: set[Passage]) -> list[tuple[str, bool]]:
        """The text in runs, with whether each lies in one of these passages."""
        inside = {i for passage in shared for start, end in self.spans.get(passage, []) for i in range(start, end)}
        runs = groupby(range(len(self.text)), inside.__contains__)
        return [("".join(self.text[i] for i in run), is_shared) for is_shared, run in runs]


@dataclass(eq=False)
class Text:
    """All that one author wrote."""

    label: str
    pieces: list[Piece] = field(default_factory=list)

    @classmethod
    def of(cls, label: str, answers: dict[str, Answer]) -> "Text":
        cells = [(name, cell) for name, answer in answers.items() for cell in answer.shown]
        return cls(label, [Piece.of(name, cell.source, cell.cell_type == "code") for name, cell in cells])

    @cached_property
    def passages(self) -> set[Passage]:
        return {passage for piece in self.pieces for passage in piece.spans}


class Pair(NamedTuple):
    share: float  # of the smaller work's uncommon passages, the rarest counting most
    first: Text
    second: Text
    uncommon: set[Passage]  # in this class

    @property
    def shared(self) -> set[Passage]:
        return self.first.passages & self.second.passages & self.uncommon

    @property
    def stands_out(self) -> bool:
        return self.share >= STANDS_OUT

    def side_by_side(self) -> Iterator[tuple[Piece, Piece]]:
        """Each piece of the first that has something in common, beside the piece that it has most in common with."""
        shared = self.shared
        for piece in self.first.pieces:
            if common := shared & piece.spans.keys():
                yield piece, max(self.second.pieces, key=lambda other: len(common & other.spans.keys()))


def given_texts(released: NotebookNode) -> tuple[tuple[str, bool], ...]:
    """The starter code, the questions and the hints, and the notes that we put in a blank answer. Some are code."""
    texts = [(cell.source, cell.cell_type == "code") for cell in released.cells]
    texts += [(text, True) for text, is_code in texts if not is_code]  # a hint may hold code
    return (*texts, *((note, False) for note in OUR_NOTES))


def passages_in(texts: Iterable[tuple[str, bool]]) -> set[Passage]:
    return {passage for text, is_code in texts for passage in passages_of(text, is_code)}


def _weight(holders: int, class_size: int) -> float:
    """A passage that only two students have counts 1. One that most of the class has counts nothing."""
    if holders > max(3, min(class_size / 2, MOST_HOLDERS)):
        return 0
    return 1 / max(1, holders - 1)


def ranked_pairs(students: list[Text], others: Iterable[Text], given: set[Passage]) -> list[Pair]:
    """Each student beside each other student and each of `others`, with the most alike first."""
    holders: dict[Passage, list[Text]] = defaultdict(list)
    for work in students:
        for passage in work.passages - given:
            holders[passage].append(work)
    weights = {passage: _weight(len(works), len(students)) for passage, works in holders.items()}
    size = {work: sum(weights.get(passage, 0) for passage in work.passages) for work in students}

    elsewhere: dict[Passage, list[Text]] = defaultdict(list)
    for work in others:
        for passage in work.passages & weights.keys():
            elsewhere[passage].append(work)
    in_common: dict[tuple[Text, Text], float] = defaultdict(float)
    for passage, works in holders.items():
        if weight := weights[passage]:
            for pair in [*combinations(works, 2), *product(works, elsewhere[passage])]:
                in_common[pair] += weight

    def share(pair: tuple[Text, Text]) -> float:
        return round(in_common[pair] / max(LEAST_WEIGHT, min(size[work] for work in pair if work in size)), 4)

    uncommon = {passage for passage, weight in weights.items() if weight}
    pairs = [Pair(share(pair), *pair, uncommon) for pair in in_common]
    return sorted(pairs, key=lambda pair: (-pair.share, pair.first.label, pair.second.label))
