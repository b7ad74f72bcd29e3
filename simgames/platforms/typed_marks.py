"""Is the mark in an exported roster one that we gave, or did somebody type it on the platform?

We never see an import happen. We only know what we put in an import file, and when. So a cell is surely ours only if
it holds the last mark that we had offered when the export was saved. An older mark of ours is ambiguous: either the
newer one was never imported, or somebody typed the old one back.
"""

import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from simgames.files import number_text
from simgames.platforms.mark_column import MarkColumn
from simgames.platforms.students import Student

MISSING = "missing"  # an offer of nothing, for which the term's import file or the platform may have put a 0
NO_MARK_YET = ("", "-", "NEEDS GRADING", "IN PROGRESS")


class Offer(NamedTuple):
    time: float
    cell: str


class Export(NamedTuple):
    saved: float  # when
    holds_our_marks: bool = False  # the instructor says that any earlier mark of ours in it may be replaced


class OnPlatform(NamedTuple):
    """How the platform's cell bears on a student's mark."""

    kind: Literal["ours", "typed", "excused", "conflict"] = "ours"  # ours: it is empty, or we may replace it
    words: str = ""
    score: float = 0  # if it was typed, in the exercise's own points
    has_vanished: str = ""  # what was typed, if only an earlier export has it


def add_offer(offers: list[Offer], cell: str, others: Sequence[Offer] = ()) -> None:
    """`others` are those that another command has made for the same cell."""
    if max([*offers, *others], default=Offer(0, "")).cell != cell:
        offers.append(Offer(time.time(), cell))


def on_platform(
    column: MarkColumn, student: Student, ours: str, has_work: bool, offers: Sequence[Offer], export: Export
) -> OnPlatform:
    """`ours` is the cell that we would write now, which is empty if we have none."""
    cell = column.cell(student)
    platform = column.roster.platform.title
    if cell == "NEEDS GRADING" and not (has_work or ours):
        return OnPlatform("conflict", f"{platform} has work of theirs to grade, and we do not. Download it again")
    if cell in NO_MARK_YET or cell == ours:
        return OnPlatform()
    if column.is_hidden:
        return OnPlatform("conflict", f"the export was made while {platform} hid these marks. Export it again")

    before_export = [offer.cell for offer in sorted(offers) if offer.time <= export.saved]
    is_an_earlier_mark = any(cell == ("0" if offer.cell == MISSING else offer.cell) for offer in offers)
    if before_export[-1:] == [cell] or (is_an_earlier_mark and export.holds_our_marks):
        return OnPlatform()
    if cell == "0" and not (has_work or ours):
        return OnPlatform()
    if is_an_earlier_mark:
        now = f", and we now give {ours}" if ours else ""
        return OnPlatform("conflict", f"{platform} has {cell}, which may be typed or an earlier mark of ours{now}")

    if cell == "EX" or (cell == "N/A" and not has_work):
        return OnPlatform("excused", f"excused, since {platform} has {cell}")
    score = column.score_in(student)
    if score is None:
        return OnPlatform("conflict", f"{platform} has {cell}, which is not a mark")
    in_points = "" if number_text(score) == cell else f", or {number_text(round(score, 2))} of our points"
    return OnPlatform("typed", f"{platform} already has the mark {cell}{in_points}, which was kept and counts", score)


def unless_it_has_vanished(now: OnPlatform, before: OnPlatform, export: Export) -> OnPlatform:
    """A typed mark that an earlier export had, and a later one lacks, may have been cleared, or may still be there.

    The later file may be an old export that was saved again, or may have another column.
    """
    if now.kind != "ours" or export.holds_our_marks or not (before.kind in ("typed", "excused") or before.has_vanished):
        return now
    typed = before.has_vanished or ("an excusal" if before.kind == "excused" else f"the typed mark {before.score:g}")
    advice = "Export it afresh. If it has really been cleared or changed, grade with that export and --replace-marks"
    return OnPlatform("conflict", f"an earlier export had {typed}, and the latest does not. {advice}", 0, typed)
