"""What a file's path says about who sent it. The roster then decides whose it is: see matching.py."""

import os
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from ..files import digest
from ..publishing.route import read_route
from ..tables import words
from .notebooks import NOTEBOOK

MOODLE = re.compile(r"(?P<name>.+?)(_(?P<number>\d+))?_assignsubmission_(file|onlinetext)")
CANVAS = re.compile(r"(?P<name>.+?)_(?P<late>late_)?(?P<numbers>(\d+_){2,}(?=.)|\d+_(?=(text|link)\.html$))", re.I)
CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{5})_(?P<attachment>\d+)_")
BLACKBOARD = re.compile(r"(?P<title_and_login>.+_.+)_attempt_(?P<time>\d{4}(-\d\d){5})")
BRIGHTSPACE = re.compile(r"(?P<number>\d+)-\d+ - (?P<name>.+) - (?P<time>.*\d{4}.*?)( - .*)?$")
ILIAS = re.compile(r"(?P<last>[^_\d]+)_(?P<first>[^_\d]+)_(?P<login>.+)_(?!20\d\d$)(?P<number>\d+)$")
ILIAS_TEAM = re.compile(r"Team \d+$")
DATE = re.compile(r"20\d\d_[01]?\d_|[0-3]?\d_[0-3]?\d_20\d\d")  # which a student may put in a file's name

# Words that people put in the name of a file, a folder or a column, and that name nobody.
FILLER_TEXT = """
    exercise exercises homework hw assignment lab project stage part week notebook ipynb submission submissions
    submitted handin final finished done fixed new latest late resubmit resubmission copy version v my of untitled
    solution answers downloads desktop documents inbox tmp
"""
FILLER = frozenset(FILLER_TEXT.split())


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
    return " ".join(stop.name for stop in read_route() if stop.is_exercise)


def names_nobody(text: str, exercise: str) -> bool:
    """True of `war (1)`, `exercises` and `war_2026_10_05`. A number alone may be a student's."""
    if re.fullmatch(r"(?i)(hw|v)?\d+", text):
        return not text.isdecimal()
    return all(is_filler(word, f"{exercise} {_exercise_names()}") for word in words(text))


def stem(file_name: str) -> str:
    return NOTEBOOK.sub("", file_name) if NOTEBOOK.search(file_name) else os.path.splitext(file_name)[0]


def _canvas(file_name: str, exercise: str, is_in_a_folder: bool) -> Sender | None:
    if found := CANVAS_ANONYMOUS.match(file_name):
        return Sender(
            found["name"], "canvas anonymous", late=bool(found["late"]), attempt=found["attachment"].zfill(20)
        )
    found = CANVAS.match(file_name)
    if not found or DATE.match(found["numbers"]):
        return None
    name = found["name"]
    numbers = found["numbers"].split("_")[:-1]
    keys = numbers[:-1] or numbers  # the user comes just before the attachment
    while len(numbers) > 2 and len(numbers[0]) <= 2 and not found["late"]:  # a group called team_3
        name = f"{name}_{numbers.pop(0)}"
    user = numbers[0]
    attachment = numbers[1] if len(numbers) > 1 else ""  # a text entry has none
    if (is_in_a_folder or names_nobody(name, exercise)) and len(attachment) < 3:  # war_10_14_final
        return None
    return Sender(name, "canvas", user, keys, late=bool(found["late"]), attempt=attachment.zfill(20))


def _brightspace_time(text: str) -> str:
    """`Oct 5, 2026 203 PM`, in a form that sorts. It is empty for a way of writing dates that we do not know."""
    text = re.sub(r" (\d{3} [AP]M)$", r" 0\1", text)
    try:
        return datetime.strptime(text, "%b %d, %Y %I%M %p").isoformat()
    except ValueError:
        return ""


def blackboard_title(file_names: Sequence[str]) -> str:
    """A title and a login may both hold underscores. The title is what all the students' files begin with."""
    starts = {found["title_and_login"] for found in map(BLACKBOARD.match, file_names) if found}
    shared = os.path.commonprefix([start.split("_")[:-1] for start in starts])
    return "_".join(shared if len(starts) > 1 else shared[:1])


def platform_sender(parts: Sequence[str], exercise: str, wrappers: int, title: str) -> Sender | None:
    """The sender, if a platform has named this file or one of its folders."""
    for part in parts:
        if found := MOODLE.match(part):
            number = found["number"] or ""
            return Sender(found["name"], "moodle", number, keys=[number] if number else [])
        if found := BRIGHTSPACE.match(part):
            return Sender(found["name"], "brightspace", found["number"], attempt=_brightspace_time(found["time"]))
    if found := BLACKBOARD.match(parts[-1]):
        login = found["title_and_login"].removeprefix(f"{title}_")
        return Sender(login, "blackboard", attempt=found["time"])
    if sender := _canvas(parts[-1], exercise, is_in_a_folder=len(parts) > wrappers + 1):
        return sender
    for folder in parts[wrappers:-1] or (parts[-2:-1] if names_nobody(stem(parts[-1]), exercise) else []):
        found = ILIAS.match(folder)
        if (
            found
            and not found["first"].islower()
            and not any(names_nobody(found[piece], exercise) for piece in ("last", "first", "login"))
        ):
            team = next(filter(ILIAS_TEAM.match, parts), "")
            return Sender(f"{found['first']} {found['last']}", "ilias", found["number"], [found["login"]], team=team)
    return None


def plain_sender(parts: Sequence[str], exercise: str, wrappers: int) -> Sender | None:
    """The first folder that not everybody shares names the sender, or else the file does, or else a folder above."""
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
