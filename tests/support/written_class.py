"""A class whose answers a language model wrote without sight of the solutions, and disguised copies of some of them."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path


@cache
def _tables(pattern):
    found = defaultdict(dict)
    for path in sorted((Path(__file__).parents[1] / "data/answers").glob(pattern)):
        for exercise, students in tomllib.loads(path.read_text("utf-8")).items():
            found[exercise] |= students
    return found


def independent(exercise):
    """Each student's answers, by question."""
    return _tables("writer_*.toml")[exercise]


def copies(exercise):
    """The same, by the kind of disguise. `copied_from` names a student, or the solution."""
    return _tables("copies.toml")[exercise]
