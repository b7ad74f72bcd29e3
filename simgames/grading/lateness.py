"""How late a piece of work was, and what that costs. A penalty is never taken on a guess."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from helpers.words import counted
from simgames.dates import is_same_time, read_time
from simgames.decisions.parse import Decision
from simgames.decisions.values import FOR_EVER, Penalty
from simgames.files import Problem
from simgames.grading.counting import Sighting
from simgames.grading.flags import Flag
from simgames.grading.student_mark import Findings
from simgames.grading.submissions import Submission
from simgames.platforms.base import Standing
from simgames.platforms.known import platform_named

DAY = timedelta(days=1)
ON_TIME = timedelta()


class Timing(NamedTuple):
    """Everything that bears on whether one person's work was late."""

    counting: Sighting
    submissions: list[Submission]  # all of theirs
    deadline: Decision | None
    penalty: Decision | None
    extensions: list[Decision]  # theirs, and their partners'
    handed_in: Decision | None
    standings: list[Standing]  # what the roster says of them, and of their partners


class PerhapsLate(Exception):
    """Nothing says that the work was late, and nothing says that it was not."""


def _difference(later: datetime, earlier: datetime) -> timedelta:
    if (later.tzinfo is None) != (earlier.tzinfo is None):
        raise Problem("one of its times has a time zone and another has none. Write them all in the platform's zone")
    return later - earlier


def _platforms_time(timing: Timing) -> datetime | None:
    submission = timing.counting.submission
    if submission.time:
        return read_time(submission.time)
    if platform_named(submission.sender.platform).has_every_attempt and submission.sender.attempt:
        return datetime.fromisoformat(submission.sender.attempt).replace(second=0)
    return None


def _by_the_clock(timing: Timing, came: datetime | timedelta) -> timedelta | None:
    """The time past the latest due date that they were given. So an extension can never make work later."""
    own_dates = [read_time(text) for standing in timing.standings for text in standing.due]
    deadline = timing.deadline.value if timing.deadline else max(own_dates, default=None)
    lengths = [row.value for row in timing.extensions if isinstance(row.value, timedelta)]
    dates = [row.value for row in timing.extensions if isinstance(row.value, datetime)] + own_dates
    if deadline is None and isinstance(came, datetime):
        return ON_TIME if any(_difference(came, date) <= ON_TIME for date in dates) else None
    if deadline is None and dates and came:
        return None
    lengths += [_difference(date, deadline) for date in dates if deadline]
    past_deadline = came if isinstance(came, timedelta) else _difference(came, deadline or came)
    return past_deadline - max([ON_TIME, *lengths])


def _platform_says_late(timing: Timing) -> bool | None:
    """By its own due dates. None if it does not say."""
    submission = timing.counting.submission
    if platform_named(submission.sender.platform).says_who_was_late:
        return submission.sender.late
    about_it = [
        standing for standing in timing.standings if standing.time and is_same_time(standing.time, submission.time)
    ]
    return any(standing.is_late for standing in about_it) if about_it else None


def _was_also_on_time(timing: Timing) -> bool:
    """Does any download have this very upload as on time? Then its due date was moved, and we cannot tell which way."""
    attempt = timing.counting.submission.sender.attempt
    return bool(attempt) and any(own.sender.attempt == attempt and not own.sender.late for own in timing.submissions)


def _late_by(timing: Timing) -> timedelta | None:
    """None if it was late by a time that we do not know. Raises Problem if we cannot tell whether it was."""
    if any(row.value == FOR_EVER for row in timing.extensions):
        return ON_TIME
    says_late = _platform_says_late(timing)
    needs_a_time = timing.deadline or says_late is not False  # without a deadline, the platform's word is enough
    came = timing.handed_in.value if timing.handed_in else _platforms_time(timing) if needs_a_time else None
    if came is not None and (late_by := _by_the_clock(timing, came)) is not None:
        return late_by
    title = platform_named(timing.counting.submission.sender.platform).title
    if timing.handed_in or (came is not None and says_late is None):
        raise Problem("we know when it came, but there is no `deadline` in your decisions")
    if says_late is False:
        return ON_TIME
    if says_late and _was_also_on_time(timing):
        raise Problem(f"{title} says in one download that it was late, and in another that it was not")
    if says_late and timing.deadline:
        raise Problem(f"{title} says that it was late by its own due date, which may not be {timing.deadline.where}'s")
    if says_late and timing.extensions:
        raise Problem(f"{title} says that it was late, but not how late")
    if says_late:
        return None
    if timing.counting.submission.sender.platform == "moodle" and any(own.time for own in timing.standings):
        raise Problem("the worksheet is older than this file. Download it again, and give it to --roster")
    if timing.counting.download.is_one_file:
        raise Problem("it was graded as a single file, so we do not know when it came")
    if timing.deadline:
        raise Problem("nothing that we can read says when it came")
    raise PerhapsLate


def late_penalty(timing: Timing, out_of: float) -> tuple[float, Findings]:
    """The points to take off."""
    rule: Penalty | None = timing.penalty.value if timing.penalty else None
    if not (timing.penalty or timing.deadline or timing.handed_in):
        return 0, Findings([], [], [])
    matters = bool(rule and rule.amount)
    try:
        late_by = _late_by(timing)
    except Problem as problem:
        return 0, Findings([Flag("how late", str(problem))] if matters else [], [], [])
    except PerhapsLate:
        return 0, Findings([Flag("perhaps late", "nothing says when it came")] if matters else [], [], [])

    title = platform_named(timing.counting.submission.sender.platform).title
    if late_by is not None and late_by <= ON_TIME:
        is_disputed = matters and _platform_says_late(timing) and not (timing.handed_in or timing.extensions)
        flags = [Flag("perhaps late", f"it met your `deadline`, but {title} says that it was late")]
        return 0, Findings(flags if is_disputed else [], [], [])
    days = 1 if late_by is None else math.ceil(late_by / DAY)
    how_late = "late" if late_by is None else f"{counted(days, 'day')} late"
    if not (rule and timing.penalty and matters):
        return 0, Findings([], [how_late], [timing.penalty.reason] if timing.penalty and timing.penalty.reason else [])
    if late_by is None and rule.is_daily:
        return 0, Findings([Flag("how late", f"{title} says that it was late, but not how late")], [], [])
    points = rule.amount * (out_of / 100 if rule.is_percent else 1) * (days if rule.is_daily else 1)
    points = round(min(points, out_of), 2)
    remark = timing.penalty.explained(f"This was {how_late}, which cost {points:g} of its points.")
    return points, Findings([], [f"{points:g} off for being {how_late}"], [remark])
