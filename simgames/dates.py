"""A date and time, in any language. It is read whole, or refused with the reason."""

import calendar
import re
from datetime import datetime, time
from functools import cache
from typing import Any

from simgames.files import Problem

EXAMPLE_TIME = "Mon 5 Oct 2026 23:59"  # spreadsheets leave this form alone, but rewrite most others
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
# People say midnight for the end of a day, and a spreadsheet adds 00:00:00 to a date that had no time.
EITHER_MIDNIGHT = re.compile(r"(?i)midnight|\b(0?0|12):00:00")


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser  # slow to import, and most runs read no date

    settings = {"PARSERS": ["absolute-time"], "STRICT_PARSING": True, "RETURN_TIME_AS_PERIOD": True}
    return DateDataParser(settings=settings | {"DATE_ORDER": order})


def _weekdays_in(text: str, language: str) -> set[int]:
    """dateparser passes over a day of the week, but it can translate one."""
    from dateparser.conf import settings
    from dateparser.languages.loader import default_loader

    english = default_loader.get_locale(language).translate(text, settings=settings)
    return {number for number, name in enumerate(WEEKDAYS) if name in english}


@cache
def read_time(text: str) -> datetime:
    """A day without a time means the end of that day. Seconds are left out, and an offset from UTC is kept."""
    advice = f"Write it as {EXAMPLE_TIME}"
    if not YEAR.search(text):
        raise Problem(f"{text!r} is not a date with its year. {advice}")
    orders = ["YMD"] if YEAR.match(text) else ["DMY", "MDY"]
    readings = [_parser(order).get_date_data(text) for order in orders]
    found: datetime | None = readings[0].date_obj
    if found is None or str(found.year) not in text:
        raise Problem(f"{text!r} is not a date that we can read. {advice}")
    if readings[-1].date_obj not in (found, None):
        raise Problem(f"{text!r} could mean more than one day. {advice}")
    if _weekdays_in(text, readings[0].locale) - {found.weekday()}:
        weekday = calendar.day_name[found.weekday()]
        raise Problem(f"{text!r} names the wrong day of the week: that date is a {weekday}")
    if not (found.tzname() or "UTC").startswith(("UTC", "GMT", "Z")):
        raise Problem(f"{text!r} names a time zone, and such names have several meanings. {advice}, or add -0400")
    if readings[0].period != "time":
        return found.replace(hour=23, minute=59)
    if found.time() == time() and EITHER_MIDNIGHT.search(text):
        raise Problem(f"{text!r} could mean the start of that day or its end. {advice}")
    return found.replace(second=0, microsecond=0)


@cache
def is_readable(text: str) -> bool:
    try:
        read_time(text)
    except Problem:
        return False
    return True


def is_later(text: str, other: str) -> bool:
    """Is the first of two times from one platform surely the later?"""
    return (
        bool(text and other)
        and text != other
        and is_readable(text)
        and is_readable(other)
        and read_time(text) > read_time(other)
    )


def is_same_time(text: str, other: str) -> bool:
    """Two languages may say the same."""
    return text == other or (is_readable(other) and is_readable(text) and read_time(text) == read_time(other))
