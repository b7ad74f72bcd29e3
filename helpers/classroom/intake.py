"""Find out who handed in what: from a file, a folder or a zip, named plainly or by Canvas or Moodle.

Nothing is ever unpacked onto the disk, so a zip's member has nowhere to land.
"""

import json
import os
import re
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import nbformat
from nbformat import NotebookNode

from .files import Problem, decode, digest

MOST_BYTES = 50_000_000  # in one file, outputs included
MOST_CHARACTERS, MOST_CELLS = 1_000_000, 2000  # of what the student typed
MOST_FILES = 20_000

CANVAS = re.compile(r"(?P<name>\D.*?)_(?P<late>late_)?(?P<id>\d+)_\d+_.", re.IGNORECASE)
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)")
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)  # browsers add those endings
CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Submission:
    id: str  # safe as a file's name, and the same from run to run
    name: str
    platform_id: str = ""
    late: bool = False
    notebook: NotebookNode | None = None  # its cells' sources and labels, without outputs
    problem: str = ""  # why there is no notebook


class _File(NamedTuple):
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[Any]]


def _parts(name: str, encode: Callable[[str], bytes]) -> tuple[str, ...]:
    with suppress(UnicodeError):  # a name in UTF-8 that was read as something else
        name = encode(name).decode("utf-8")
    name = unicodedata.normalize("NFC", re.sub("[\0-\x1f\ud800-\udfff]", "?", name))
    return tuple(part for part in re.split(r"[/\\]", name) if part.strip("."))


def _files(path: Path, skip: Path | None, stack: ExitStack) -> Iterator[_File]:
    if path.is_dir():
        for folder, folders, names in os.walk(path):
            folders[:] = [f for f in folders if not f.startswith(".") and Path(folder, f).resolve() != skip]
            for file in (Path(folder, name) for name in names):
                size = file.stat().st_size if file.exists() else 0
                yield _File(_parts(file.relative_to(path).as_posix(), os.fsencode), size, partial(open, file, "rb"))
    elif not path.exists():
        raise Problem(f"{path} does not exist.")
    elif path.suffix.lower() == ".zip":
        try:
            archive = stack.enter_context(zipfile.ZipFile(path))
        except zipfile.BadZipFile:
            raise Problem(f"{path} is not a readable zip. Download it again.") from None
        for member in archive.infolist():
            if not member.is_dir():
                encode = partial(str.encode, encoding="utf-8" if member.flag_bits & 0x800 else "cp437")
                yield _File(_parts(member.filename, encode), member.file_size, partial(archive.open, member))
    else:
        above = _parts(path.resolve().parent.name, os.fsencode)
        parts = (*filter(MOODLE.match, above), *_parts(path.name, os.fsencode))
        yield _File(parts, path.stat().st_size, partial(open, path, "rb"))


def _stem(name: str) -> str:
    return NOTEBOOK.sub("", name) if NOTEBOOK.search(name) else os.path.splitext(name)[0]


def _safe_id(name: str, platform_id: str) -> str:
    name = name.casefold()
    plain = re.sub(r"[^a-z0-9_]+", "-", unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode())
    plain = plain.strip("-_")[:40] or "student"
    if platform_id:
        return f"{plain}-{platform_id}"
    reserved = re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", plain)  # on Windows
    return plain if plain == name and not reserved else f"{plain}-{digest(name)[:6]}"


def _owner(parts: tuple[str, ...], exercise: str, wrappers: int) -> Submission:
    """A platform's name says whose file it is. Otherwise its folder does, and failing that its own name."""
    for part in parts:
        if match := MOODLE.match(part) or (CANVAS.match(part) if part is parts[-1] else None):
            name, late = match["name"], bool(match.groupdict().get("late"))
            return Submission(_safe_id(name, match["id"]), name, match["id"], late)
    name = _stem(parts[-1])
    if len(parts) > wrappers + 1:
        name = parts[wrappers]
    elif len(parts) > 1 and name.casefold().startswith(exercise.casefold()) and not name[len(exercise) :][:1].isalpha():
        name = parts[-2]
    return Submission(_safe_id(name, ""), name)


def _cell(raw: dict[str, Any], number: int) -> NotebookNode:
    source = raw.get("source") or ""
    source = re.sub("\r\n?", "\n", source if isinstance(source, str) else "".join(source))
    make = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    cell = make.get(raw["cell_type"], nbformat.v4.new_raw_cell)(re.sub("[\0\ud800-\udfff]", "\ufffd", source))
    cell.id = f"cell-{number}"
    # What the cell says it is. These are only hints, and are kept apart from the labels that nbgrader trusts.
    cell.metadata.was = {"id": str(raw.get("id", "")), "grade_id": ""}
    with suppress(KeyError, TypeError):
        cell.metadata.was.grade_id = str(raw["metadata"]["nbgrader"]["grade_id"])
    with suppress(KeyError, TypeError):  # a copy that we stored earlier
        cell.metadata.was = {key: str(raw["metadata"]["was"][key]) for key in ("id", "grade_id")}
    return cell


def slim(raw: Any) -> NotebookNode:
    """A valid notebook with just what grading needs, from whatever JSON a student's notebook holds."""
    try:
        if len(raw["cells"]) > MOST_CELLS:
            raise Problem(f"too large: over {MOST_CELLS:,} cells")
        notebook = nbformat.v4.new_notebook(cells=[_cell(cell, n) for n, cell in enumerate(raw["cells"])])
    except (KeyError, TypeError, AttributeError):
        raise Problem("corrupt notebook: it is JSON, but its cells are missing or damaged") from None
    if sum(len(cell.source) for cell in notebook.cells) > MOST_CHARACTERS:
        raise Problem(f"too large: over {MOST_CHARACTERS:,} characters in its cells")
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook.metadata.simgames = {}
    with suppress(KeyError, TypeError, AttributeError):
        notebook.metadata.simgames = {key: str(value) for key, value in raw["metadata"]["simgames"].items()}
    return notebook


def _read(file: _File) -> NotebookNode:
    if file.size > MOST_BYTES:
        raise Problem(
            f"too large: {file.size / 1e6:.0f} MB, and the limit is {MOST_BYTES / 1e6:.0f} MB; clear its outputs"
        )
    try:
        with file.open() as stream:
            text = decode(stream.read(MOST_BYTES))
    except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise Problem(f"unreadable file: {error}") from None
    if not NOTEBOOK.search(file.parts[-1]):
        return slim({"cells": [{"cell_type": "code", "source": text}], "metadata": {"simgames": {"script": True}}})
    try:
        return slim(json.loads(text, strict=False))
    except (ValueError, RecursionError) as error:
        raise Problem(
            f"corrupt notebook: not valid JSON ({error})" if text.strip() else "corrupt notebook: the file is empty"
        ) from None


def _submission(owner: Submission, files: list[_File], wanted: Collection[_File]) -> Submission:
    usable = [file for file in files if file in wanted]
    names = ", ".join(sorted(file.parts[-1] for file in usable or files)[:5])
    if len(usable) != 1:
        return replace(
            owner, problem=f"{len(usable)} files from one student: {names}" if usable else f"no notebook among: {names}"
        )
    try:
        return replace(owner, notebook=_read(usable[0]))
    except Problem as problem:
        return replace(owner, problem=str(problem))


def collect(path: Path, exercise: str, scripts: bool = False, skip: Path | None = None) -> list[Submission]:
    """One submission for each student. With `scripts`, a .py file counts too. The folder `skip` is left out."""
    with ExitStack() as stack:
        files = []
        for number, file in enumerate(_files(path, skip and skip.resolve(), stack)):
            if number == MOST_FILES:
                raise Problem(f"{path} holds more than {MOST_FILES:,} files. Is it the right folder?")
            clutter = any(part.startswith((".", "~$")) or part in CLUTTER for part in file.parts)
            if file.parts and not clutter and not file.parts[-1].endswith("-checkpoint.ipynb"):
                files.append(file)
        wanted = {f for f in files if NOTEBOOK.search(f.parts[-1]) or (scripts and f.parts[-1].lower().endswith(".py"))}
        if not wanted:
            raise Problem(f"{path} holds no notebook{' or .py file' * scripts}.")
        # Folders that hold everybody's files, such as "submissions", say nothing about whose they are.
        shared = os.path.commonprefix([file.parts[:-1] for file in wanted])
        wrappers = len(shared) if len(wanted) > 1 or path.is_file() else 0

        owners, by_id = dict[str, Submission](), defaultdict(list)
        for file in sorted(files, key=lambda file: (file not in wanted, file.parts)):
            owner = _owner(file.parts, exercise, wrappers)
            if file in wanted or owner.platform_id or owner.id in owners or len(file.parts) > wrappers + 1:
                owners.setdefault(owner.id, owner)
                by_id[owner.id].append(file)
            else:
                print(f"Ignored {'/'.join(file.parts)}, which is not a notebook{' or a .py file' * scripts}.")
        return [_submission(owners[key], by_id[key], wanted) for key in sorted(owners)]


def labels(submissions: Collection[Submission]) -> dict[str, str]:
    """A name to show for each id. Namesakes are told apart by the platform's number."""
    counts = Counter(submission.name for submission in submissions)
    return {s.id: s.name if counts[s.name] == 1 else f"{s.name} ({s.platform_id or s.id})" for s in submissions}
