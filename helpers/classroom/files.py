"""Writing files without losing anybody's edits, and what the tools keep between runs."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

PACKAGE = Path(__file__).parents[1]
TEMPLATES = Path(__file__).with_name("templates")


class Problem(Exception):
    """Something that the user can mend. The command prints it without a traceback."""


def digest(*parts: object) -> str:
    return hashlib.sha256(b"\0".join(p if isinstance(p, bytes) else ascii(p).encode() for p in parts)).hexdigest()[:24]


def package_files() -> list[Path]:
    """The package's code, and the weights and the plot style that it loads."""
    return sorted(path for ending in ("py", "npz", "mplstyle") for path in PACKAGE.rglob(f"*.{ending}"))


@cache
def package_digest() -> str:
    """Part of every cache key, so that results from another version of the package are worked out again."""
    return digest(*(path.read_bytes() for path in package_files()))


def write(path: Path, content: str | bytes) -> None:
    """All or nothing, so that an interrupted run leaves no half-written file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        os.replace(draft, path)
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


def write_keeping_edits(path: Path, content: str, state: dict[str, Any]) -> None:
    """Write a table. If the one that is there is not as we left it, set it aside first."""
    data = content.encode("utf-8", "replace")
    written = state.setdefault("written", {})
    if is_edited(path, written.get(path.name), data):
        kept = next(p for n in count(1) if not (p := path.with_stem(f"{path.stem}.edited-{n}")).exists())
        path.rename(kept)
        print(f"{path.name} had been edited. That version is kept as {kept.name}.")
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


def remembered(state: dict[str, Any], **given: Any) -> dict[str, Any]:
    """The options of this folder: those given now, and for the rest, those of earlier runs."""
    options = state.setdefault("options", {})
    for name, value in given.items():
        if value is not None:
            options[name] = str(value.resolve()) if isinstance(value, Path) else value
    return options


def number_text(value: object) -> str:
    if value is None:
        return ""
    return f"{round(value, 4):.10g}" if isinstance(value, float) else str(value)


def _markdown(text: str, keep_lines: bool = True) -> Markup:
    """Any HTML in the text stays text."""
    import mistune  # `copy` needs no extra

    return Markup(mistune.create_markdown(escape=True, hard_wrap=keep_lines, plugins=["table"])(text))


@cache
def _pages() -> jinja2.Environment:
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True)
    pages.filters["number"] = number_text
    pages.filters["markdown"] = _markdown
    return pages


def render(template: str, **values: object) -> str:
    """An HTML page, in which every value is escaped."""
    return _pages().get_template(template).render(values)
