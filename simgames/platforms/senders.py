"""What a file's path says about who sent it. The roster then decides whose it is: see intake/matching.py."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from simgames.files import COURSE, digest
from simgames.tables import words

NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)  # browsers add those endings
STUDENT_NUMBER = re.compile(r"(?!20\d\d[01]\d[0-3]\d|[0-3]\d[0-3]\d20\d\d$)\d{6,}")  # and not a date

# Words that people put in the name of a file, a folder or a column, and that name nobody.
FILLER_TEXT = """
    exercise exercises homework hw assignment lab project stage part week notebook ipynb submission submissions
    submitted handin final finished done fixed new latest late resubmit resubmission copy version v my of untitled
    solution answers downloads desktop documents inbox tmp file
"""
FILLER = frozenset(FILLER_TEXT.split())


class Place(NamedTuple):
    """Where a file lies in a download."""

    parts: Sequence[str]  # its folders, and then its name
    wrappers: int  # how many of those folders hold everybody's files, and so name nobody
    exercise: str
    neighbors: tuple[str, ...]  # the names of some other files in the download


@dataclass(frozen=True)
class Sender:
    name: str
    platform: str = ""
    number: str = ""  # the platform's own, for a person or perhaps for a group
    keys: list[str] = field(default_factory=list)  # each number or login that the path may be giving
    clues: list[str] = field(default_factory=list)  # other parts of the path, which may name somebody too
    team: str = ""
    late: bool = False
    attempt: str = ""  # on one platform, a later attempt sorts after an earlier one
    is_anonymous: bool = False

    @property
    def id(self) -> str:
        """Safe as a file's name, and the same from run to run."""
        name = self.name.casefold()
        plain = re.sub(r"[^a-z0-9_]+", "-", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
        plain = plain.strip("-_")[:40] or "student"
        if self.number:
            return f"{plain}-{self.number[:40]}"
        is_reserved = re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", plain)  # on Windows
        return plain if plain == name and not is_reserved else f"{plain}-{digest(name)[:6]}"


def is_filler(word: str, exercise: str) -> bool:
    letters = word.rstrip("0123456789")
    return not letters or letters in FILLER or letters in words(exercise)


@cache
def _exercise_names() -> str:
    return " ".join(path.stem for path in COURSE.glob("exercises/*.ipynb"))


def names_nobody(text: str, exercise: str) -> bool:
    """True of `war (1)`, `exercises` and `war_2026_10_05`. A number alone may be a student's."""
    if re.fullmatch(r"(?i)(hw|v)?\d+", text):
        return not text.isdecimal()
    if any(map(STUDENT_NUMBER.fullmatch, words(text))):
        return False
    return all(is_filler(word, f"{exercise} {_exercise_names()}") for word in words(text))


def stem(file_name: str) -> str:
    return NOTEBOOK.sub("", file_name) if NOTEBOOK.search(file_name) else os.path.splitext(file_name)[0]


def plain_sender(place: Place) -> Sender | None:
    """The first folder that not everybody shares names the sender, or else the file does, or else a folder above."""
    parts, wrappers, exercise, _ = place
    names = [*parts[:-1], stem(parts[-1])]
    own = [name for name in names[wrappers:] if not names_nobody(name, exercise)]
    if own:
        above = [name for name in names[:wrappers][-1:] if not names_nobody(name, exercise)]
        return Sender(own[0], clues=own[1:] + above)
    for name in reversed(names[:wrappers]):
        if not names_nobody(name, exercise):
            return Sender(name)
        if name.casefold() not in (exercise, "exercises"):  # such as Downloads: what is above that is no student
            break
    return None
