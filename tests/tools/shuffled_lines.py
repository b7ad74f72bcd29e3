"""The second hint of a Find out is the lines of its answer, shuffled. `refresh.py` writes it from the answer."""

import random
import re

from tests.support.lessons import folded_answer

SHUFFLED = re.compile(r"```text\n(.*?)```", re.DOTALL)
DESCRIPTION = re.compile(r'\b(show|plt\.title)\((?:\s*"[^"]*")+\s*\)')


def lines_of(code):
    """A plot's description would tell the reader what they are to find out, so it is left for them to write."""
    return [line for line in DESCRIPTION.sub(r'\1("What your plot shows.")', code).split("\n") if line.strip()]


def with_shuffled_lines(hints):
    """The text of a cell of hints. Each line keeps its indent, which says how deep in the program it belongs."""
    answer = folded_answer(hints)
    lines = lines_of(answer)
    random.Random(answer).shuffle(lines)
    return SHUFFLED.sub(lambda old: "```text\n" + "\n".join(lines) + "\n```", hints.source)
