"""Writing files without losing anybody's edits, and what the tools keep between runs."""

import hashlib
import io
import json
import os
import shlex
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]  # which holds both packages: a checkout, or site-packages
HELPERS = ROOT / "helpers"
TOOL = ROOT / "simgames"
TEMPLATES = TOOL / "templates"
COURSE = TOOL / "course" if (TOOL / "course").is_dir() else ROOT / "course"  # a wheel, or a checkout
HANDOUT_FORMAT = 2  # of .simgames.json, which every copy of the course has


class Problem(Exception):
    """Something that the user can fix. The command prints it without a traceback."""


def digest(*parts: object) -> str:
    return hashlib.sha256(b"\0".join(p if isinstance(p, bytes) else ascii(p).encode() for p in parts)).hexdigest()[:24]


def package_files() -> dict[str, bytes]:
    """The code of both packages, with their data, by paths such as helpers/war/rules.py."""
    found = [path for package in (HELPERS, TOOL) for path in package.rglob("*") if COURSE not in path.parents]
    wanted = sorted(path for path in found if path.suffix in (".py", ".npz", ".mplstyle", ".toml", ".json", ".js"))
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in wanted}


@cache
def package_digest() -> str:
    """Part of every cache key, so that results from another version of the package are worked out again."""
    return digest(*package_files().values())


def relative_path(path: Path, start: Path) -> str:
    """A path to store, which stays true when a folder that holds both is moved or copied."""
    try:
        return Path(os.path.relpath(path.resolve(), start.resolve())).as_posix()
    except ValueError:  # on Windows, they are on different drives
        return path.resolve().as_posix()


def shown_path(path: Path) -> str:
    """A path for a message, as the user would type it."""
    return relative_path(path, Path())


def command_line(*arguments: str) -> str:
    """A command for a message, quoted so that it can be pasted into this system's shell."""
    return subprocess.list2cmdline(arguments) if os.name == "nt" else shlex.join(arguments)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program has the file open. A virus scanner soon lets go, but Excel does not."""
    for pause in 0.1, 0.3, 1.0, 0.0:
        try:
            return os.replace(draft, path)
        except PermissionError:
            time.sleep(pause)
    raise Problem(f"{path} cannot be replaced. Close it in any program that has it open, and run this again.")


def write(path: Path, content: str | bytes) -> None:
    """All or nothing, so that an interrupted run leaves no half-written file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def load_state(path: Path, newest_format: int = 1) -> dict[str, Any]:
    """One of the JSON files that the tools keep between runs."""
    if not path.exists():
        return {"format": newest_format}
    try:
        state = json.loads(path.read_bytes())
        newer = state["format"] > newest_format
    except (ValueError, KeyError, TypeError):
        raise Problem(f"{path} is damaged. Restore it from a backup, or move it away and run again.") from None
    if newer:
        raise Problem(f"{path} was written by a newer version of this package. Upgrade it.")
    return state


def save_state(path: Path, state: dict[str, Any]) -> None:
    write(path, json.dumps({"format": 1, **state}, indent=1))


def is_edited(path: Path, written: str | None, content: bytes) -> bool:
    """Would writing `content` lose somebody's work? `written` is the digest of what we last put there."""
    return path.exists() and digest(path.read_bytes()) not in (written, digest(content))


def _set_aside(path: Path) -> None:
    kept = next(p for n in count(1) if not (p := path.with_stem(f"{path.stem}.edited-{n}")).exists())
    _replace(path, kept)
    print(f"{path.name} had been edited. That version is kept as {kept.name}.")


def remove_keeping_edits(path: Path, written: dict[str, str]) -> None:
    if digest(path.read_bytes()) != written.pop(path.name):
        _set_aside(path)
    path.unlink(missing_ok=True)


def write_keeping_edits(path: Path, content: str, written: dict[str, str]) -> None:
    """Write a table. If the one that is there is not as we left it, which `written` records, set it aside first."""
    data = content.encode("utf-8", "replace")
    if is_edited(path, written.get(path.name), data):
        _set_aside(path)
    write(path, data)
    written[path.name] = digest(data)


@contextmanager
def only_run_in(folder: Path) -> Iterator[None]:
    """Two runs into one folder would lose each other's results. The system frees the lock if a run is killed."""
    from filelock import FileLock, Timeout  # `copy` needs no extra

    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise Problem(f"Another run is writing to {folder}. Wait until it ends, and then run this again.") from None
    with lock:
        yield


def remembered(options: dict[str, Any], folder: Path, **given: Any) -> dict[str, Any]:
    """The options given now, and for the rest, those of earlier runs. Paths are kept relative to `folder`."""
    for name, value in given.items():
        if value is not None:
            options[name] = relative_path(value, folder) if isinstance(value, Path) else value
    return options


def number_text(value: object) -> str:
    if value is None:
        return ""
    return f"{round(value, 4):.10g}" if isinstance(value, float) else str(value)
