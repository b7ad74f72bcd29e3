"""The `value` column of a decision: marks, dates, lengths of time and penalties, as people type them."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from simgames.dates import EXAMPLE_TIME, read_time
from simgames.files import Problem
from simgames.tables import number_in

WITHDRAWN = "withdrawn"  # a marking page writes this for a mark or a comment that its marker has cleared
FOR_EVER = timedelta(days=36_500)
AMOUNT = r"(?P<amount>\d{1,4}(\.\d+|,\d\d?)?) ?"  # 1,000 could be one or a thousand
LENGTH = re.compile(AMOUNT + r"(?P<unit>minute|hour|day|week)s?(?P<late> late)?")
PENALTY = re.compile(AMOUNT + r"(?P<unit>%|points?)(?P<daily> ?(a|per|each|/) ?day)?")


class Penalty(NamedTuple):
    amount: float
    is_percent: bool  # of the exercise's points
    is_daily: bool  # for each day, or part of one


def read_mark(text: str) -> float | None:
    """None for an empty cell, which leaves the mark as it is, so that the reason is only a comment."""
    mark = number_in(text)
    if text and (mark is None or not 0 <= mark < 1e6 or re.fullmatch(r"[1-9]\d*,\d{3}", text)):
        raise Problem(f"a mark is a number of points, such as 3.5, and {text!r} is not")
    return mark


def _length_or_time(text: str, examples: str) -> timedelta | datetime:
    if found := LENGTH.fullmatch(text.lower()):
        return timedelta(**{found["unit"] + "s": number_in(found["amount"]) or 0})
    if not re.search(r"\d\D+\d", text):
        raise Problem(f"{text!r} must be {examples}, or a date such as {EXAMPLE_TIME}")
    return read_time(text)


def read_extension(text: str) -> timedelta | datetime:
    return FOR_EVER if text.lower() == "any" else _length_or_time(text, "'3 days', 'any'")


def read_handed_in(text: str) -> timedelta | datetime:
    return timedelta() if text.lower() == "on time" else _length_or_time(text, "'2 days late', 'on time'")


def read_penalty(text: str) -> Penalty:
    found = PENALTY.fullmatch("0%" if text == "0" else text.lower())
    if not found:
        raise Problem(f"a penalty is written as '10%', '10% a day', '2 points' or '2 points a day', not {text!r}")
    return Penalty(number_in(found["amount"]) or 0, found["unit"] == "%", bool(found["daily"]))
