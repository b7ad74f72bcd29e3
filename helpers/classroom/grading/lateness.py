"""How late each hand-in was, and what that costs. A time that we do not know is never guessed."""

import math
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from ...words import counted
from ..files import Problem
from ..intake.roster import Roster
from .decisions import Decisions, the_one
from .flags import Flag
from .rows import Row
from .sheets import Decision
from .values import FOR_EVER, Penalty, read_time

DAY = timedelta(days=1)
ON_TIME = timedelta()
MAX_NAMED = 5


class NeedsDeadline(Problem):
    """A date means nothing until there is a deadline to compare it with."""


def _platforms_time(row: Row, roster: Roster | None) -> datetime | None:
    """Blackboard and Brightspace put the time in a file's name, and Moodle in its worksheet. Canvas gives none."""
    assert row.owner
    sender = row.owner.standing.sender
    with suppress(Problem, ValueError):
        if sender.platform == "blackboard":
            return datetime.strptime(sender.attempt, "%Y-%m-%d-%H-%M-%S").replace(second=0)
        if sender.platform == "brightspace":
            return datetime.fromisoformat(sender.attempt)
        if sender.platform == "moodle" and roster:
            return max(map(read_time, filter(None, map(roster.handed_in, row.owner.students))))
    return None


def _after(deadline: Decision | None, value: datetime | timedelta) -> timedelta:
    if isinstance(value, timedelta):
        return value
    if not deadline:
        raise NeedsDeadline
    return value - deadline.value


def _charge(row: Row, late_by: timedelta, penalty: Decision | None, out_of: float) -> None:
    days = math.ceil(late_by / DAY)
    how_late = f"{counted(days, 'day')} late"
    if not penalty:
        row.notes.append(how_late)
        return
    rule: Penalty = penalty.value
    points = rule.amount * (out_of / 100 if rule.is_percent else 1) * (days if rule.is_daily else 1)
    row.penalty = round(min(points, out_of), 2)
    how_late = how_late if rule.is_daily else "late"
    row.notes.append(f"{row.penalty:g} off for being {how_late}")
    row.remarks.append(penalty.explained(f"This was {how_late}, which cost {row.penalty:g} of its points."))


def _settle(row: Row, said: dict[str, Any], roster: Roster | None, out_of: float) -> bool:
    """Take off any penalty. Returns False if nothing at all is known of when the work came."""
    assert row.owner
    deadline, penalty, extension, handed_in = said.values()
    sender = row.owner.standing.sender
    grace = _after(deadline, extension.value) if extension else ON_TIME
    if extension:
        row.remarks.append(extension.explained("You had an extension."))
    if handed_in and handed_in.reason:
        row.remarks.append(handed_in.reason)
    time = None
    if handed_in:
        time = handed_in.value
    elif deadline:
        time = _platforms_time(row, roster)
    is_canvas = sender.platform.startswith("canvas")

    if time is not None:
        if (late_by := _after(deadline, time) - grace) > ON_TIME:
            _charge(row, late_by, penalty, out_of)
    elif not penalty or grace == FOR_EVER or (is_canvas and not sender.late):
        pass
    elif not penalty.value.amount:
        row.remarks += [penalty.reason] if penalty.reason else []
    elif is_canvas and not extension and not penalty.value.is_daily:
        _charge(row, DAY, penalty, out_of)
    elif is_canvas:
        row.flags.append(Flag("how late", "Canvas says that it was late, but not how late"))
    elif row.owner.standing.was_alone:
        row.flags.append(Flag("how late", "it was graded as a single file, so we do not know when it came"))
    else:
        return False
    return True


def apply_penalties(decisions: Decisions, out_of: float) -> None:
    roster = decisions.matcher.roster if decisions.matcher else None
    by_kind = {kind: decisions.by_row(kind) for kind in ("deadline", "penalty", "extension", "handed in")}
    undated = []
    for row in decisions.rows:
        if row.marks and row.decided_total is None:
            said = {kind: the_one(by_row[row], row) for kind, by_row in by_kind.items()}
            try:
                if not _settle(row, said, roster, out_of):
                    undated.append(row.student)
            except NeedsDeadline:
                row.flags.append(Flag("decision", "they have a date in the decisions, but there is no `deadline`"))
    if undated:
        others = f" and {len(undated) - MAX_NAMED} more" if len(undated) > MAX_NAMED else ""
        remedy = "Add a `handed in` row for each" + ("" if decisions.of_kind("deadline") else ", or a `deadline`")
        names = "; ".join(undated[:MAX_NAMED]) + others
        decisions.notices.append(f"No penalty was taken from {names}: we cannot tell if they were late. {remedy}.")
