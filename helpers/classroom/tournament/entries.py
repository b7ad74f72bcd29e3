"""Turn submissions into entries: the code that defines each one's `strategy`."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from ...checks.strategy import fingerprint_of
from ...qwixx import house
from ..exercises import Exercise
from ..files import Problem
from ..intake import Submission, collect, labels
from ..rebuild import check_exercise, rebuild
from ..slicing import needed_code
from .referee import Entry

ENTRY_EXERCISE = "qwixx_3_strategy"


def entry_of(exercise: Exercise, submission: Submission, name: str = "") -> Entry:
    """A .py file is taken whole. From a notebook comes only what its strategy needs."""
    name, notebook = name or submission.name, submission.notebook
    if notebook is None:
        return Entry(name, problem=submission.problem)
    if "script" in notebook.metadata.simgames:
        return Entry(name, notebook.cells[0].source)
    try:
        rebuilt = rebuild(exercise, notebook)
        check_exercise(exercise, notebook, rebuilt)
        return Entry(name, needed_code(rebuilt.notebook, "strategy"), note="; ".join(rebuilt.guesses))
    except Problem as problem:
        return Entry(name, problem=f"does not load: {problem}")


def read_entries(exercise: Exercise, path: Path, skip: Path | None = None) -> list[Entry]:
    submissions = collect(path, exercise.name, scripts=True, skip=skip)
    names = labels(submissions)
    return [entry_of(exercise, submission, names[submission.id]) for submission in submissions]


@cache
def _house_fingerprints() -> dict[str, str]:
    return {fingerprint_of(strategy): f"the house's {name}" for name, strategy in house.LADDER.items()}


def similarity_notes(fingerprints: dict[str, str]) -> dict[str, str]:
    """A note for each name that chooses just as another does. Honest students can pick the same simple rule."""
    groups = defaultdict(list)
    for name, fingerprint in fingerprints.items():
        groups[fingerprint].append(name)
    notes = {}
    for name, fingerprint in fingerprints.items():
        twins = [
            *filter(None, [_house_fingerprints().get(fingerprint)]),
            *(other for other in groups[fingerprint] if other != name),
        ]
        if twins:
            notes[name] = f"chooses just as {', '.join(twins[:5])}" + f" and {len(twins) - 5} more" * (len(twins) > 5)
    return notes
