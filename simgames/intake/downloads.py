"""Sort the files of a folder or a zip into submissions: one for each sender and attempt."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from simgames.exercise.notebook import Exercise
from simgames.files import Problem, digest
from simgames.intake.archives import File, files_in, is_one_file, parts_of
from simgames.intake.notebooks import read_submission, work_digest
from simgames.intake.rebuild import WrongExercise, rebuild
from simgames.platforms.known import platform_named, platform_sender
from simgames.platforms.senders import NOTEBOOK, Place, Sender, plain_sender, stem

NAMELESS = "nameless"  # in place of a platform, for a file such as Downloads/war.ipynb
COURSE_FOLDERS = {"toolbox", "instructor", "helpers", "first_tests"}


@dataclass(frozen=True)
class SubmittedFile:
    sender: Sender
    path: str  # within the download
    data: bytes = b""
    problem: str = ""  # why there is no data
    modified: str = ""

    def notebook(self) -> NotebookNode:
        if self.problem:
            raise Problem(self.problem)
        return read_submission(self.path, self.data)


def _is_usable(file: File, exercise: Exercise) -> bool:
    name = file.parts[-1]
    if "." not in name:  # some platforms drop a file's ending
        with suppress(Problem):
            return b'"cell_type"' in file.read()
    return bool(NOTEBOOK.search(name) or (exercise.entry and name.lower().endswith(".py")))


def _is_rest_of_course(file: File, exercise: Exercise) -> bool:
    """A student may hand in their whole folder, with the lessons and the other exercises in it."""
    *folders, name = file.parts
    if COURSE_FOLDERS & set(folders) or re.match(r"\d\d_[a-z_]+\.ipynb$", name):
        return True
    return stem(name) != exercise.name and folders[-1:] == ["exercises"] and bool(re.match(r"[a-z_\d]+\.ipynb$", name))


def _candidates(files: list[File], exercise: Exercise) -> list[File]:
    usable = [file for file in files if _is_usable(file, exercise)]
    return [file for file in usable if not _is_rest_of_course(file, exercise)] or usable


def _of_this_exercise(files: list[File], exercise: Exercise) -> list[File]:
    """Leave out other exercises, and second copies. A file that cannot be read stays, since it may be the one."""
    kept: dict[object, File] = {}
    for file in files:
        try:
            notebook = read_submission(file.parts[-1], file.read())
            rebuild(exercise, notebook)
            kept.setdefault(work_digest(notebook), file)
        except WrongExercise:
            continue
        except Problem:
            kept[file.parts] = file
    return list(kept.values()) or files[:1]


def _submitted_file(sender: Sender, files: list[File], exercise: Exercise) -> SubmittedFile:
    usable = _candidates(files, exercise)
    if len(usable) > 1:
        usable = _of_this_exercise(usable, exercise)
    first = (usable or files)[0]
    found = SubmittedFile(sender, "/".join(first.parts), modified=first.modified)
    names = ", ".join(file.parts[-1] for file in (usable or files)[:5])
    if not usable:
        return replace(found, problem=f"no notebook among: {names}")
    if len(usable) > 1:
        return replace(found, problem=f"{len(usable)} files from one student: {names}")
    try:
        data = usable[0].read()
    except Problem as problem:
        return replace(found, problem=str(problem))
    if sender.platform == NAMELESS:  # the next file of that name may be another student's
        sender = replace(sender, number=digest(data)[:6])
    return replace(found, sender=sender, data=data)


def _folders_above(folder: Path) -> tuple[str, ...]:
    """The last few, but only those inside a teaching folder, whose own name is no student's."""
    nearest = [folder, *folder.parents][:3]
    count = next((index for index, path in enumerate(nearest) if (path / "instructor/source").is_dir()), 3)
    return tuple(re.sub(r"(?i)\.zip$", "", part) for part in parts_of(folder)[-count:]) if count else ()


def _senders(path: Path, files: list[File], exercise: Exercise) -> Iterator[tuple[Sender, File]]:
    wanted = _candidates(files, exercise)
    if not wanted:
        raise Problem(f"{path} holds no notebook{' or .py file' if exercise.entry else ''}.")
    # Folders that hold everybody's files, such as "submissions", say nothing about whose each one is.
    shared: Sequence[str] = ()
    if len(wanted) > 1 or path.is_file():
        shared = os.path.commonprefix([file.parts[:-1] for file in wanted])
    above: tuple[str, ...] = ()
    if len(wanted) == 1:  # its owner may be named further up, as in late/bob/war.ipynb
        above = _folders_above(path.resolve().parent if is_one_file(path) else path.resolve())
    neighbors = tuple(file.parts[-1] for file in wanted[:100] + files[:100])
    for file in files:
        parts = above + file.parts
        wrappers = len(above) + len(os.path.commonprefix([tuple(shared), file.parts[:-1]]))
        if parts[wrappers] in COURSE_FOLDERS and file not in wanted:  # the download is one student's whole course
            continue
        place = Place(parts, wrappers, exercise.name, neighbors)
        sender = platform_sender(place)
        if sender or _is_usable(file, exercise) or len(parts) > wrappers + 1:
            sender = sender or plain_sender(place)
        if sender or _is_usable(file, exercise):
            yield sender or Sender(stem("/".join(parts[wrappers:])), NAMELESS), file
        elif not is_one_file(path):
            print(f"Ignored {'/'.join(file.parts)}, which is not a notebook.")


def collect(
    path: Path, exercise: Exercise, skip: Path | None = None, is_student: Callable[[str], bool] = lambda name: False
) -> Iterator[SubmittedFile]:
    """Each sender's submissions, with the newest attempt last. `is_student` says whether a name is on the roster."""
    with ExitStack() as stack:
        attempts: dict[str, dict[str, list[tuple[Sender, File]]]] = defaultdict(lambda: defaultdict(list))
        found = list(_senders(path, files_in(path, stack, skip), exercise))
        notebooks = Counter(sender.id for sender, file in found if _is_usable(file, exercise))
        for sender, file in found:
            if notebooks[sender.id] > 1 and not is_student(sender.name):  # perhaps the folder of a section
                inner = next(filter(is_student, sender.clues), None)
                sender = Sender(inner, number=digest(sender.name)[:6]) if inner else sender
            is_dated = platform_named(sender.platform).has_every_attempt
            attempts[sender.id][sender.attempt if is_dated else ""].append((sender, file))
        for _, by_time in sorted(attempts.items()):
            groups = [group for _, group in sorted(by_time.items())]
            with_notebooks = [group for group in groups if any(_is_usable(file, exercise) for _, file in group)]
            for group in with_notebooks or groups[-1:]:
                files = [file for _, file in group]
                first = (_candidates(files, exercise) or files)[0]
                yield _submitted_file(group[files.index(first)][0], files, exercise)


def one_submission(path: Path, exercise: Exercise) -> SubmittedFile:
    """The submission in a folder that holds one student's files."""
    with ExitStack() as stack:
        if not (files := files_in(path, stack)):
            raise Problem("no file was handed in")
        return _submitted_file(Sender(""), files, exercise)


def labels(senders: Mapping[str, Sender]) -> dict[str, str]:
    """A name to show for each id. Namesakes are told apart by the platform's number."""
    counts = Counter(sender.name for sender in senders.values())
    return {
        key: sender.name if counts[sender.name] == 1 else f"{sender.name} ({sender.number or key})"
        for key, sender in senders.items()
    }
