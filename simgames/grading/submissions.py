"""Read a download into submissions. A graded folder keeps every submission, and a list of the downloads that held each.

Nothing is ever taken out of either list. Which submission counts is worked out from them afresh: see counting.py.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from simgames.dates import is_later, is_readable, is_same_time
from simgames.exercise.notebook import Exercise
from simgames.files import Problem, digest, write
from simgames.intake.archives import is_one_file
from simgames.intake.downloads import SubmittedFile
from simgames.intake.matching import Matcher
from simgames.intake.notebooks import work_digest
from simgames.intake.rebuild import WrongExercise, rebuild
from simgames.platforms.senders import Sender


@dataclass
class Submission:
    key: str  # the same whenever the same sender's same file comes again
    id: str  # its sender's, within this folder
    sender: Sender
    path: str  # within its download
    file: str  # our copy, in hand_ins. It is empty if there was nothing to copy.
    work: str  # the same for two files in which the same things are typed
    problem: str = ""  # why there was nothing
    is_other_exercise: bool = False
    time: str = ""  # when it was submitted, if the roster said so, in the roster's words
    seen_again: str = ""  # a later time, from a worksheet whose download still had this file


@dataclass
class Download:
    """What `grade` was given on one run. A choice is a copy in hand_ins, which is how to say that it counts."""

    name: str  # its path from the graded folder. Another download may take the same name later.
    kind: Literal["zip", "folder", "file", "choice"]
    files: dict[str, str]  # the key of each submission in it, with the time at which that file was last modified
    graded_at: float = field(default=0, compare=False)
    roster_saved: float = field(default=0, compare=False)  # when the roster that came with it was exported

    @property
    def is_one_file(self) -> bool:
        return self.kind in ("file", "choice")

    @property
    def identity(self) -> str:
        """The same for the same download, whatever it is called."""
        return digest(sorted(self.files if self.is_one_file else self.files.items()))


class Arrival(NamedTuple):
    """A download that has been read, and may yet be refused."""

    download: Download
    submissions: dict[str, Submission]  # by key
    copies: dict[str, Path]  # of the files that the folder lacks, by their places in hand_ins


def submission_key(sender: Sender, content: str) -> str:
    return digest(astuple(sender), content)


class _Ids:
    """Gives each sender the id under which the folder knows them."""

    def __init__(self, known: Iterable[Submission]) -> None:
        self._by_sender: dict[str, list[Submission]] = defaultdict(list)
        self._by_upload: dict[str, Submission] = {}
        for submission in known:
            self._by_sender[submission.sender.id].append(submission)
            if submission.sender.platform == "canvas" and submission.sender.attempt:
                self._by_upload[submission.sender.attempt] = submission

    def of(self, sender: Sender, is_one_file: bool) -> str:
        upload = self._by_upload.get(sender.attempt)
        if upload and upload.sender.is_anonymous != sender.is_anonymous:  # the same file, with and without its name
            return upload.id
        namesakes = self._by_sender[sender.id]
        if is_one_file and sender.clues and all(other.sender.clues for other in namesakes):
            # bob/answer.ipynb and cy/answer.ipynb may be two students'. Only a roster can show that they are one's.
            beside = [other.id for other in namesakes if other.sender.clues == sender.clues]
            return beside[0] if beside else sender.id + (f"-{digest(sender.clues)[:6]}" if namesakes else "")
        return namesakes[0].id if namesakes else sender.id


def describe(found: SubmittedFile, key: str, sender_id: str, exercise: Exercise) -> Submission:
    ending = ".py" if found.path.lower().endswith(".py") else ".ipynb"
    file = "" if found.problem else f"{sender_id}/{digest(found.data)[:8]}/{sender_id}{ending}"
    submission = Submission(key, sender_id, found.sender, found.path, file, work=key)
    try:
        notebook = found.notebook()
        submission.work = work_digest(notebook)
        label = notebook.metadata.simgames.get("exercise")
        if label != exercise.name:
            submission.is_other_exercise = label in exercise.neighbors  # even if the two have the same questions
            rebuild(exercise, notebook)
    except Problem as problem:
        submission.is_other_exercise |= isinstance(problem, WrongExercise)
        submission.problem = found.problem  # any other is found again when it is run, perhaps with a newer exercise
    return submission


def read_download(
    path: Path, name: str, files: Iterable[SubmittedFile], known: dict[str, Submission], exercise: Exercise, to: Path
) -> Arrival:
    """The files are copied into the scratch folder `to`, since a class's notebooks may not fit in memory."""
    kind: Literal["zip", "folder", "file"] = "file" if is_one_file(path) else "folder" if path.is_dir() else "zip"
    arrival = Arrival(Download(name, kind, {}, graded_at=time.time()), {}, {})
    ids = _Ids(known.values())
    for found in files:
        key = submission_key(found.sender, digest(found.data, found.problem))
        submission = known.get(key) or describe(found, key, ids.of(found.sender, kind == "file"), exercise)
        arrival.download.files[key] = found.modified
        arrival.submissions[key] = submission
        if submission.file:
            write(to / key, found.data)
            arrival.copies[submission.file] = to / key
    return arrival


def chosen_copy(path: Path, hand_ins: Path, known: dict[str, Submission]) -> Arrival | None:
    """If `path` is one of the folder's own copies, the choice that grading it makes."""
    with suppress(ValueError):
        file = path.resolve().relative_to(hand_ins.resolve()).as_posix()
        for submission in reversed(known.values()):
            if submission.file == file:
                return Arrival(Download(file, "choice", {submission.key: ""}), {submission.key: submission}, {})
        raise Problem(f"{path} is not one submission. To choose one that is kept in hand_ins, give its own file.")
    return None


def note_times(known: dict[str, Submission], download: Download, is_repeat: bool, matcher: Matcher) -> None:
    """Give a download's submissions the times that its roster states. One time belongs to one piece of work.

    So a replacement never gets the time of the file that it replaced, and an old file never gets a later upload's.
    """
    roster = matcher.roster
    by_id = defaultdict(list)
    for submission in known.values():
        by_id[submission.id].append(submission)
    senders = {key: known[key].sender for key in download.files if known[key].sender.platform == roster.platform.name}
    for key, match in matcher.match_all(senders).items():
        submission = known[key]
        times = [roster.platform.standing(roster, student.row).time for student in match.students if student.row]
        stated = max(times, default="")
        others = [other.time for other in by_id[submission.id] if other.time and other.work != submission.work]
        if not stated or any(is_same_time(stated, other) for other in [submission.time, *others]):
            continue
        # A later time for the same file may be that of an upload which came just after the download.
        has_its_time = submission.time and is_readable(submission.time)
        if not has_its_time and (not is_repeat or submission is by_id[submission.id][-1]):
            submission.time = stated
        elif has_its_time and not is_repeat and is_later(stated, submission.seen_again or submission.time):
            submission.seen_again = stated
