"""A class whose answers a language model wrote without sight of the solutions, and disguised copies of some of them."""

import tomllib
from collections import defaultdict
from functools import cache

from samples import ROOT, untouched

from helpers.classroom.publishing.labels import grade_id


@cache
def _tables(pattern):
    found = defaultdict(dict)
    for path in sorted((ROOT / "tests/answers").glob(pattern)):
        for exercise, students in tomllib.loads(path.read_text("utf-8")).items():
            found[exercise] |= students
    return found


def independent(exercise):
    """Each student's answers, by question."""
    return _tables("writer_*.toml")[exercise]


def copies(exercise):
    """The same, by the kind of disguise. `copied_from` names a student, or the solution."""
    return _tables("copies.toml")[exercise]


def notebook_of(exercise, answers):
    notebook = untouched(exercise)
    unused = set(answers) - {"copied_from"}
    for cell in notebook.cells:
        name = grade_id(cell).removesuffix("_answer")
        if cell.metadata.get("nbgrader", {}).get("solution") and name in answers:
            cell.source = answers[name].strip("\n")
            unused.remove(name)
    assert not unused
    return notebook
