"""Which of one student's submissions counts. Downloads may be graded in any order, and any of them again.

The platform's own order decides where it has one. Otherwise it is the last to arrive, unless something speaks
against that, and then the instructor is asked.
"""

from pathlib import PurePosixPath
from typing import NamedTuple

from simgames.dates import is_later
from simgames.grading.submissions import Download, Submission


class Sighting(NamedTuple):
    """One submission, as one download held it."""

    submission: Submission
    download: Download
    is_repeat: bool  # that very download had been graded before
    newest_file: tuple[
        str, str
    ]  # the latest attempt in that download, and its time. They show how new the download is.

    @property
    def modified(self) -> str:
        return self.download.files[self.submission.key]


class Counting(NamedTuple):
    sighting: Sighting
    doubt: str = ""
    since: float = 0  # when the download that raised the doubt was graded


def is_newer(submission: Submission, other: Submission) -> bool:
    """Does their platform say so?"""
    if submission.sender.platform != other.sender.platform:
        return False
    if submission.sender.attempt and other.sender.attempt:
        return submission.sender.attempt > other.sender.attempt
    if is_later(other.seen_again, submission.time) or is_later(submission.seen_again, other.time):
        return is_later(submission.seen_again or submission.time, other.seen_again or other.time)
    return is_later(submission.time, other.time)


def _is_an_older_download(new: Sighting, current: Sighting) -> bool:
    return new.modified < current.modified or new.newest_file < current.newest_file


def _in_doubt(now: Counting, new: Sighting, words: str) -> Counting:
    return Counting(now.sighting, f"{PurePosixPath(new.download.name).name} {words}", new.download.graded_at)


def _after_a_known_file(now: Counting, new: Sighting, before: Sighting) -> Counting:
    """A new download has an earlier submission in it. Usually that is just because the platform still has it."""
    current = now.sighting
    if new.submission is current.submission:
        is_confirmed = current.submission.time and new.download.roster_saved > now.since  # by a fresh worksheet too
        return Counting(current) if is_confirmed else now
    if current.download.is_one_file:
        return now
    if is_newer(new.submission, current.submission):
        return Counting(new)
    if is_newer(current.submission, new.submission):
        return now
    if new.submission.work == current.submission.work:  # only what the platform says of it has changed
        return now if _is_an_older_download(new, current) else now._replace(sighting=new)
    is_from_the_same_place = new.submission.sender.platform == current.submission.sender.platform
    was_saved_again = bool(before.modified) and new.modified > before.modified and new.modified >= current.modified
    if is_from_the_same_place and was_saved_again:
        return _in_doubt(now, new, "has an earlier version, which the student may have gone back to")
    return now


def _after_a_new_file(now: Counting, new: Sighting, known: list[Submission]) -> Counting:
    current = now.sighting
    if any(is_newer(other, new.submission) for other in known):
        return now
    if is_newer(new.submission, current.submission):
        return Counting(new)
    looks_older = new.modified < current.modified
    is_back_on_a_platform = new.submission.sender.platform and not current.submission.sender.platform
    came_separately = current.download.is_one_file or is_back_on_a_platform  # by email, perhaps
    if new.submission.work == current.submission.work:
        return now if _is_an_older_download(new, current) and not came_separately else now._replace(sighting=new)
    if came_separately and not new.submission.file:  # the instructor has supplied what could not be read
        return now
    if current.submission.time and new.submission.sender.platform == current.submission.sender.platform:
        advice = "Download the submissions and the worksheet again, and grade them together"
        return _in_doubt(now, new, f"has another submission, which the worksheet does not show. {advice}")
    if came_separately or looks_older:
        return _in_doubt(now, new, "has another submission, and we cannot tell which is newer")
    return Counting(new)


def which_counts(sightings: list[Sighting]) -> Counting:
    """`sightings` are in the order in which they were graded. Another exercise's file never displaces this one's."""
    sightings = [seen for seen in sightings if not seen.submission.is_other_exercise] or sightings
    now = Counting(sightings[0])
    latest: dict[str, Sighting] = {}  # of each submission so far
    for new in sightings:
        before = latest.get(new.submission.key)
        if new.download.is_one_file:
            if new.download.kind == "choice" or now.doubt or not new.is_repeat:
                now = Counting(new)
        elif before and not new.is_repeat:
            now = _after_a_known_file(now, new, before)
        elif not before and latest:
            now = _after_a_new_file(now, new, [seen.submission for seen in latest.values()])
        if not (before and new.download.is_one_file):
            latest[new.submission.key] = new
    return now
