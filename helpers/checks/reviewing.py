"""`checks.review()`: choose a few questions from the lessons that the learner has done."""

import random
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING

from .. import bank
from ..bank import Entry
from ..learner.notebooks import course_folder, lesson_path, read_standing
from ..learner.record import Answer, read_record

if TYPE_CHECKING:
    from ..display.review_widget import Review

NEVER = Answer(when=0, was_missed=False)
NOTHING_YET = "There is nothing to review yet. Finish a Your turn in a lesson, and save that notebook."


def questions_reached() -> list[Entry]:
    """Those on the sections that the learner has passed, from the lesson that they saved longest ago."""
    paths = {lesson: course_folder() / lesson_path(lesson) for lesson in bank.LESSONS}
    saved = {lesson: path.stat().st_mtime for lesson, path in paths.items() if path.exists()}
    reached = []
    for lesson in sorted(saved, key=saved.__getitem__):
        with suppress(ValueError):  # `progress` names a notebook that cannot be read
            passed = read_standing(paths[lesson]).sections_passed
            reached += [entry for entry in bank.questions_of(lesson) if entry["section"] in passed]
    return reached


def _was_missed(entry: Entry, record: dict[str, Answer]) -> bool:
    """Did the learner miss it last time, or a Predict in its section since then?"""
    nearby = [
        predict.name
        for predict in bank.predicts_of(bank.lesson_of(entry["name"]))
        if predict.section == entry["section"]
    ]
    last = record.get(entry["name"], NEVER)
    return last.was_missed or any(record[n].was_missed and record[n].when > last.when for n in nearby if n in record)


def choose(entries: list[Entry], record: dict[str, Answer], count: int) -> list[Entry]:
    """What was missed comes first. Then the lessons take turns, from the one that has waited longest."""
    asked = {entry["name"]: record.get(entry["name"], NEVER).when for entry in entries}
    reviewed: dict[str, float] = {}  # each lesson's latest time, in the order of `entries`
    for entry in entries:
        lesson = bank.lesson_of(entry["name"])
        reviewed[lesson] = max(reviewed.get(lesson, 0), asked[entry["name"]])
    lessons = sorted(reviewed, key=reviewed.__getitem__)
    taken: Counter[str] = Counter()

    def urgency(entry: Entry) -> tuple:
        lesson = bank.lesson_of(entry["name"])
        return not _was_missed(entry, record), taken[lesson], lessons.index(lesson), asked[entry["name"]]

    waiting = random.SystemRandom().sample(entries, len(entries))  # so that ties fall either way
    chosen: list[Entry] = []
    while waiting and len(chosen) < count:
        chosen.append(min(waiting, key=urgency))
        waiting.remove(chosen[-1])
        taken[bank.lesson_of(chosen[-1]["name"])] += 1
    return chosen


def review(count: int = 5, or_else: str = "") -> "Review | None":
    """Ask a few questions, with new numbers, on the lessons that you have done and saved.

    What you missed comes first, and then what you have not seen for longest. If no lesson has been done, as on a
    lecturer's computer, the questions are on the lesson that `or_else` names.
    """
    from ..display.review_widget import Review  # grading does without the widgets

    if not isinstance(count, int) or count < 1:
        raise ValueError(f"Give the number of questions that you want, such as checks.review(5), and not {count!r}.")
    if or_else and or_else not in bank.LESSONS:
        raise ValueError(f"There are no questions on {or_else!r}. Choose from: {', '.join(bank.LESSONS)}.")
    entries = questions_reached() or (bank.questions_of(or_else) if or_else else [])
    if not entries:
        print(NOTHING_YET)
        return None
    try:
        record = read_record()
    except ValueError as error:
        print(error)
        record = {}
    seed = random.SystemRandom().getrandbits(32)
    return Review([bank.variant(entry, seed) for entry in choose(entries, record, count)])
