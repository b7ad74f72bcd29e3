"""The `value` column of a decision: marks, dates, lengths of time and penalties, as people type them."""

import re
import warnings
from datetime import datetime, timedelta
from itertools import product
from typing import NamedTuple

from dateutil import parser

from ..files import Problem
from ..intake.roster import number_in

EXAMPLE_TIME = "Mon 5 Oct 2026 23:59"  # spreadsheets leave this form alone, but rewrite most others
FOR_EVER = timedelta(days=36_500)
AMOUNT = r"(?P<amount>\d{1,4}([.,]\d+)?) ?"
LENGTH = re.compile(AMOUNT + r"(?P<unit>minute|hour|day|week)s?(?P<late> late)?")
PENALTY = re.compile(AMOUNT + r"(?P<unit>%|points?)(?P<daily> ?(a|per|each|/) ?day)?")


class Penalty(NamedTuple):
    amount: float
    is_percent: bool  # of the exercise's points
    is_daily: bool  # for each day, or part of one


def read_mark(text: str) -> float | None:
    """None for an empty cell, which leaves the mark as it is, so that the reason is only a comment."""
    mark = number_in(text)
    if text and (mark is None or not 0 <= mark < 1e6):
        raise Problem(f"a mark is a number of points, such as 3.5, and {text!r} is not")
    return mark


def read_time(text: str) -> datetime:
    """A day without a time means the end of that day. Seconds and time zones are ignored."""
    # Whatever the text leaves open comes out differently in one of these readings.
    defaults = datetime(2000, 1, 1), datetime(2004, 3, 2)
    day_orders = [False] if re.match(r"\d{4}\D", text) else [False, True]
    try:
        with warnings.catch_warnings(action="ignore"):
            readings = {
                parser.parse(text, default=default, dayfirst=order, ignoretz=True)
                for default, order in product(defaults, day_orders)
            }
    except (ValueError, OverflowError):
        raise Problem(f"{text!r} is not a date that we can read. Write it as {EXAMPLE_TIME}") from None
    time = readings.pop()
    if readings or str(time.year) not in text:
        raise Problem(f"{text!r} could mean more than one day. Write it as {EXAMPLE_TIME}")
    weekdays = {parser.parserinfo().weekday(word) for word in re.findall("[A-Za-z]+", text)}
    if weekdays - {None, time.weekday()}:
        raise Problem(f"{text!r} names the wrong day of the week: that date is a {time:%A}")
    has_hour = parser.parse(text, default=datetime(2000, 1, 1, hour=1), ignoretz=True).hour == time.hour
    return time.replace(second=0, microsecond=0) if has_hour else time.replace(hour=23, minute=59)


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
