"""The files in a folder or a zip. Nothing is unpacked onto the disk, so a zip's member has nowhere to land."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import chardet

from simgames.files import Problem

MAX_BYTES = 50_000_000  # in one file, outputs included
MAX_FILES = 20_000
CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "site-packages")
UTF_8_NAME = 0x800  # a flag on a zip's member. Many programs write UTF-8 without it.


class File(NamedTuple):
    parts: tuple[str, ...]  # its folders within the download, and then its name
    size: int
    open: Callable[[], IO[Any]]
    modified: str  # by the clock of whoever made it, in a form that sorts

    def read(self) -> bytes:
        if self.size > MAX_BYTES:
            limit = f"the limit is {MAX_BYTES / 1e6:.0f} MB"
            raise Problem(f"too large: {self.size / 1e6:.0f} MB, and {limit}; clear its outputs")
        try:
            with self.open() as stream:
                return stream.read(MAX_BYTES)
        except (OSError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise Problem(f"unreadable file: {error}") from None


def _parts(name: str) -> tuple[str, ...]:
    name = unicodedata.normalize("NFC", re.sub("[\0-\x1f]", "?", name))
    return tuple(part for part in re.split(r"[/\\]", name) if part.strip("."))


def parts_of(path: Path) -> tuple[str, ...]:
    return _parts(os.fsencode(path).decode("utf-8", "replace"))


def _on_disk(path: Path, name: Path) -> File:
    about = path.stat() if path.exists() else path.lstat()  # it may be a broken link
    modified = datetime.fromtimestamp(about.st_mtime).isoformat()
    return File(parts_of(name), about.st_size, partial(open, path, "rb"), modified)


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    """Old zips use the encoding of DOS, which zipfile assumes."""
    if member.flag_bits & UTF_8_NAME or member.filename.isascii():
        return member.filename
    name = member.filename.encode("cp437")
    encoding = chardet.detect(name, include_encodings=["utf-8", "cp437"], no_match_encoding="cp437")["encoding"]
    return name.decode(encoding or "cp437", "replace")


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in CLUTTER or name.endswith("-checkpoint.ipynb")


def _in_folder(top: Path, skip: Path | None) -> Iterator[File]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not _is_clutter(name) and Path(folder, name).resolve() != skip]
        for path in (Path(folder, name) for name in names):
            yield _on_disk(path, path.relative_to(top))


def _in_zip(path: Path, stack: ExitStack) -> Iterator[File]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except (zipfile.BadZipFile, UnicodeError):
        raise Problem(f"{path} is not a readable zip. Download it again.") from None
    for member in archive.infolist():
        if not member.is_dir():
            modified = "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*member.date_time)
            yield File(_parts(_name_in_zip(member)), member.file_size, partial(archive.open, member), modified)


def is_one_file(path: Path) -> bool:
    """Is this a single submission, and not a download of many?"""
    return path.is_file() and path.suffix.lower() != ".zip"


def files_in(path: Path, stack: ExitStack, skip: Path | None = None) -> list[File]:
    """They can be read until `stack` is closed. The folder `skip` is left out."""
    if not path.exists():
        raise Problem(f"{path} does not exist.")
    if is_one_file(path):
        return [_on_disk(path, Path(path.name))]
    files = []
    for count, file in enumerate(_in_folder(path, skip and skip.resolve()) if path.is_dir() else _in_zip(path, stack)):
        if count == MAX_FILES:
            raise Problem(f"{path} holds more than {MAX_FILES:,} files. Is it the right folder?")
        if file.parts and not any(map(_is_clutter, file.parts)):
            files.append(file)
    return sorted(files, key=lambda file: file.parts)
