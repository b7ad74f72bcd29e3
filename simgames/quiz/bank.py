"""The questions that a paper can have: the bank's, the written ones, and the instructor's own."""

import random
import tomllib
from pathlib import Path
from typing import NamedTuple

from helpers import bank
from helpers.bank import Entry, Question
from helpers.bank.running import run_as_a_cell
from helpers.bank.variants import KINDS, Draw, until_it_is_fair
from simgames.files import COURSE, Problem, shown_path
from simgames.quiz.items import CHOICE_MINUTES, Item, Written

WRITTEN = COURSE / "instructor" / "written_questions"
OWN = "questions"  # the folder, in `instructor`, which nothing ever hands out
TRIAL_DRAWS = 20


class Candidate(NamedTuple):
    entry: Entry
    is_written: bool = False
    is_own: bool = False

    @property
    def lesson(self) -> str:
        return bank.lesson_of(self.entry["name"])

    @property
    def minutes(self) -> float:
        return self.entry["minutes"] if self.is_written else CHOICE_MINUTES

    def variant(self, seed: int) -> Item:
        if self.is_written:
            return until_it_is_fair(self.entry, seed, _written)
        return bank.variant(self.entry, seed) if "kind" in self.entry else _fixed(self.entry, seed)


def _written(draw: Draw) -> Written:
    entry = draw.entry
    rubric = tuple((int(points), draw.filled(words)) for points, words in entry["rubric"])
    model = draw.filled(entry["model"])
    if "test" in entry:
        _, error = run_as_a_cell(f"{draw.code}\n{model}\n{draw.filled(entry['test'])}", draw.names)
        if error:
            raise ValueError(f"its model answer fails its test ({error!r})")
    return Written(entry["name"], entry["section"], draw.ask, draw.code, model, "test" in entry, rubric)


def _fixed(entry: Entry, seed: int) -> Question:
    """A question with no numbers to draw. Only the order of its choices changes."""
    labels = [entry["answer"], *entry["wrong"]]
    if not all(isinstance(label, str) for label in labels) or not isinstance(entry["wrong"], list):
        raise ValueError("`answer` must be text in quotes, and `wrong` a list of such texts")
    if not 1 < len(set(labels)) == len(labels) <= 8:
        raise ValueError("it needs from 2 to 8 choices, all different")
    random.Random(f"{entry['name']} {seed}").shuffle(labels)
    choices = {label: entry.get("why", "") if label == entry["answer"] else "" for label in labels}
    code = entry.get("code", "").strip("\n")
    return Question(entry["ask"], choices, entry["answer"], code, name=entry["name"], section=entry["section"])


def _read(path: Path, is_own: bool) -> list[Candidate]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise Problem(f"{shown_path(path)} cannot be read as TOML in UTF-8: {error}") from None
    found = []
    for table, entries in tables.items():
        if table not in ("question", "written") or not isinstance(entries, list):
            raise Problem(f"{shown_path(path)} has `{table}`. Begin each question with [[question]] or [[written]].")
        for number, entry in enumerate(entries, 1):
            name = f"{path.stem}/{entry.get('name', f'{table} {number}')}"
            found.append(Candidate({"draw": "", "section": "", **entry, "name": name}, table == "written", is_own))
    return found


def _try_out(candidate: Candidate, path: Path) -> None:
    """An instructor's own question is code too, and can fail in any way."""
    where = f"In {shown_path(path)}, {candidate.entry['name'].partition('/')[2]}"
    if candidate.entry.get("kind", "idea") not in KINDS:
        raise Problem(f"{where} has an unknown kind. Leave it out, or choose from: {', '.join(KINDS)}.")
    try:
        if not float(candidate.minutes) > 0 or isinstance(candidate.minutes, str):
            raise ValueError("`minutes` must be a number above 0")
        for seed in range(TRIAL_DRAWS):
            candidate.variant(seed)
    except KeyError as error:
        raise Problem(f"{where} lacks `{error.args[0]}`.") from None
    except ValueError as error:
        raise Problem(f"{where} cannot be asked: {error}.") from None
    except Exception as error:
        raise Problem(f"{where} cannot be asked: {type(error).__name__}: {error}") from None


def candidates(lessons: list[str], instructor: Path | None, known: list[str]) -> list[Candidate]:
    """The questions on these lessons. `known` has the name of every lesson and exercise in the course."""
    found = [Candidate(entry) for lesson in lessons if lesson in bank.LESSONS for entry in bank.questions_of(lesson)]
    found += [each for lesson in lessons for path in WRITTEN.glob(f"{lesson}.toml") for each in _read(path, False)]
    paths = sorted((instructor / OWN).glob("[!.]*")) if instructor else []
    for path in (path for path in paths if path.is_file() and not path.name.endswith("~")):
        if path.suffix != ".toml" or path.stem not in known:
            raise Problem(
                f"{shown_path(path)} must be named after the lesson or exercise that its questions are on, as in "
                f"01_war.toml. Choose from: {', '.join(known)}."
            )
        if path.stem not in lessons:
            print(f"{shown_path(path)} was not used, since this paper is not on {path.stem}.")
        for candidate in _read(path, True) if path.stem in lessons else []:
            _try_out(candidate, path)
            found.append(candidate)
    return found
