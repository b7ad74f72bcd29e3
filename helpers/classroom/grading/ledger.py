"""Every hand-in that a graded folder has been given, in order. Nothing is ever taken out of it or replaced.

The list is in grading.json, and the files are in hand_ins/. Who owns what is worked out from it afresh on each run.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from ..files import Problem, digest, write
from ..intake.archives import is_one_file
from ..intake.hand_ins import HandIn
from ..intake.notebooks import read_hand_in, work_digest
from ..intake.senders import Sender

FORMAT = 2


@dataclass
class Record:
    id: str  # the sender's, in the gradebook
    sender: Sender
    path: str  # within its batch
    digest: str  # of the file's bytes. A record from format 1 has none until its file is seen again.
    file: str  # our copy, in hand_ins. It is empty if there was nothing to copy.
    problem: str
    origins: list[str]  # each batch that held it when that batch was last graded
    first_origin: str
    was_alone: bool  # it was graded as a single file, which is how an instructor says that it counts
    doubt: str = ""
    is_confirmed: bool = False  # it has been graded alone once more, after other hand-ins came


def _is_in_the_class(record: Record) -> bool:
    """Is its sender's name surely a student's, and not just a file's? It is if no folder could be naming them."""
    return not record.was_alone or not record.sender.clues


class Ledger:
    def __init__(self, out: Path, stored: list[dict[str, Any]]) -> None:
        self.folder = out / "hand_ins"
        self.records = [Record(**{**record, "sender": Sender(**record["sender"])}) for record in stored]

    def as_json(self) -> list[dict[str, Any]]:
        return [asdict(record) for record in self.records]

    def notebook(self, record: Record) -> NotebookNode:
        if record.problem:
            raise Problem(record.problem)
        try:
            return read_hand_in(record.file, (self.folder / record.file).read_bytes())
        except FileNotFoundError:
            raise Problem(f"our copy, hand_ins/{record.file}, is missing") from None

    def _store(self, student: str, hand_in: HandIn) -> str:
        """Keep a copy, and return its place in hand_ins."""
        if hand_in.problem:
            return ""
        ending = ".py" if hand_in.path.lower().endswith(".py") else ".ipynb"
        file = f"{student}/{digest(hand_in.data)[:8]}/{student}{ending}"
        if not (self.folder / file).exists():
            write(self.folder / file, hand_in.data)
        return file

    def migrate(self, students: dict[str, Any], stored_copy: Callable[[str], Path]) -> None:
        """Format 1 kept one hand-in of each student, without its outputs, in the nbgrader folder."""
        for student, about in students.items():
            number = about["platform_id"]
            # It did not note the platform. Canvas's names have no spaces or capitals, and Moodle's do.
            platform = ""
            if number:
                platform = "canvas" if re.fullmatch(r"[^\sA-Z]+", about["name"]) else "moodle"
            sender = Sender(about["name"], platform, number, [number] if number else [], late=about["late"])
            copy = stored_copy(student)
            hand_ins = [HandIn(sender, "", copy.read_bytes())] if copy.exists() else []
            if about.get("problem") or not hand_ins:  # the copy, if there is one, is of an earlier hand-in
                hand_ins.append(HandIn(sender, "", problem=about.get("problem") or "it had not been graded yet"))
            origin = about["origin"]
            is_alone = Path(origin).suffix.lower() in (".ipynb", ".py", ".json", ".txt")
            for hand_in in hand_ins:
                file = self._store(student, hand_in)
                self.records.append(Record(student, sender, "", "", file, hand_in.problem, [origin], origin, is_alone))

    def _is_migrated_copy(self, record: Record, hand_in: HandIn, origin: str, ids: set[str]) -> bool:
        """Format 1 may have read this file's path differently, and so have given it another id."""
        if record.digest or not (record.id == hand_in.sender.id or (origin in record.origins and record.id not in ids)):
            return False
        if record.problem:
            return record.id == hand_in.sender.id and origin in record.origins
        with suppress(Problem):
            return work_digest(self.notebook(record)) == work_digest(hand_in.notebook())
        return False

    def _seen_before(self, hand_in: HandIn, content: str, origin: str, is_alone: bool) -> Record | None:
        sender = hand_in.sender
        for record in reversed(self.records):
            is_canvas = record.sender.platform.startswith("canvas") and sender.platform.startswith("canvas")
            same_upload = is_canvas and sender.attempt.strip("0") and record.sender.attempt == sender.attempt
            same_place = origin in record.origins and record.path == hand_in.path
            same_name = sender.id in (record.id, record.sender.id)
            may_be_another = is_alone and sender.clues not in ([], record.sender.clues) and not _is_in_the_class(record)
            same_sender = (same_name and not may_be_another) or same_upload or same_place
            if record.digest == content and same_sender:
                return record
            if record.file and Path(origin) == (self.folder / record.file).resolve():
                return record
        return None

    def _add(self, hand_in: HandIn, origin: str, ids: set[str]) -> Record:
        content = digest(hand_in.data, hand_in.problem)
        is_alone = is_one_file(Path(origin))
        if migrated := [record for record in self.records if self._is_migrated_copy(record, hand_in, origin, ids)]:
            old = min(reversed(migrated), key=lambda record: record.id != hand_in.sender.id)
            old.digest = content
            old.path = hand_in.path
            old.problem = hand_in.problem
            old.file = self._store(old.id, hand_in)  # the true file, with its pictures and outputs
            old.origins = [origin]
        record = self._seen_before(hand_in, content, origin, is_alone)
        record = record or self._new(hand_in, content, origin, is_alone)
        self._store(record.id, hand_in)
        is_our_copy = self.folder.resolve() in Path(origin).parents
        was_revealed = record.sender.platform == "canvas" and hand_in.sender.platform == "canvas anonymous"
        if not (is_our_copy or was_revealed):
            record.sender = hand_in.sender
        if is_our_copy or origin not in record.origins:
            self._came_again(record, origin, is_alone)
        if is_alone:
            record.doubt = ""
            record.is_confirmed = record is not self.records[-1]
        return record

    def _came_again(self, record: Record, origin: str, is_alone: bool) -> None:
        """It counts again if the instructor chose it, or if it has taken a later hand-in's place in the same batch."""
        later = [other for other in self.records[self.records.index(record) + 1 :] if other.id == record.id]
        if is_alone or any(origin in other.origins for other in later):
            self.records.remove(record)
            self.records.append(record)
            record.was_alone = record.was_alone or is_alone
        elif later and later[-1].path == record.path and not later[-1].was_alone:
            later[-1].doubt = f"{Path(origin).name} has an earlier version, which the student may have gone back to"
        record.origins = sorted({*record.origins, origin})

    def _new(self, hand_in: HandIn, content: str, origin: str, is_alone: bool) -> Record:
        sender = hand_in.sender
        namesakes = [record for record in self.records if record.sender.id == sender.id]
        student = namesakes[0].id if namesakes else sender.id
        folder = Path(origin).parent
        if namesakes and is_alone and sender.clues and not any(map(_is_in_the_class, namesakes)):
            # bob/answer.ipynb and cy/answer.ipynb may be two students'. Only a roster can show that they are one's.
            beside = [record.id for record in namesakes if Path(record.first_origin).parent == folder]
            student = beside[0] if beside else f"{sender.id}-{digest(folder.name)[:6]}"
        file = self._store(student, hand_in)
        record = Record(student, sender, hand_in.path, content, file, hand_in.problem, [origin], origin, is_alone)
        self.records.append(record)
        return record

    def take_in(self, path: Path, hand_ins: Callable[[], Iterable[HandIn]]) -> None:
        """Add what is new in a batch, and note what it no longer holds."""
        origin = str(path.resolve())
        has_migrated = any(not record.digest for record in self.records)
        ids = {hand_in.sender.id for hand_in in hand_ins()} if has_migrated else set()
        present = [self._add(hand_in, origin, ids) for hand_in in hand_ins()]
        for record in self.records:
            if origin in record.origins and not any(record is other for other in present):
                record.origins.remove(origin)


def newest(records: list[Record]) -> Record:
    """The one that counts, of one student's hand-ins: the last to arrive, unless a platform dates another later."""
    standing = records[0]
    for index, record in enumerate(records[1:], 1):
        ours = record.sender
        theirs = standing.sender
        is_dated = ours.attempt and theirs.attempt and ours.platform == theirs.platform
        if record.was_alone:
            standing = record
        elif is_dated and ours.attempt != theirs.attempt:
            standing = record if ours.attempt > theirs.attempt else standing
        elif standing.was_alone and all(earlier.was_alone for earlier in records[:index]):
            # One file was graded, and only then the class. The file is most likely a replacement.
            doubt = f"{Path(record.first_origin).name} has another hand-in, and we cannot tell which is newer"
            standing = replace(standing, doubt="" if record.problem or standing.is_confirmed else doubt)
        else:
            standing = record
    return standing
