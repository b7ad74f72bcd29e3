"""Reading files as people save them, and writing files without losing anybody's edits."""

import codecs
import csv
import hashlib
import io
import json
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import jinja2

PACKAGE = Path(__file__).parents[1]
TEMPLATES = Path(__file__).with_name("templates")
FORMAT = 1  # of every JSON file that the tools keep between runs


class Problem(Exception):
    """Something that the user can mend. The command prints it without a traceback."""


def digest(*parts: object) -> str:
    return hashlib.sha256(b"\0".join(p if isinstance(p, bytes) else ascii(p).encode() for p in parts)).hexdigest()[:24]


def package_files() -> list[Path]:
    """The package's code, and the weights that it loads."""
    return sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.npz")])


@cache
def package_digest() -> str:
    """Part of every cache key, so that results from another version of the package are worked out again."""
    return digest(*(path.read_bytes() for path in package_files()))


def decode(data: bytes) -> str:
    """Text from UTF-8, from UTF-16 or UTF-32 with a byte order mark, or from Windows' or a Mac's old encoding."""
    for mark, encoding in (codecs.BOM_UTF32_LE, "utf-32"), (b"\xff\xfe", "utf-16"), (b"\xfe\xff", "utf-16"):
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if b"\0" in data[:2]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    try:
        return data.decode("utf-8").lstrip("\ufeff")
    except UnicodeDecodeError:
        readings = [data.decode(encoding, "replace") for encoding in ("cp1252", "mac_roman")]
        return max(readings, key=lambda text: len(re.findall("[à-öø-ÿ]", text)))  # most accents are lowercase


def name_key(text: str) -> str:
    """Names match whatever their case, accents, spaces and punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def write(path: Path, content: str | bytes) -> None:
    """All or nothing, so that an interrupted run leaves no half-written file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content.encode("utf-8", "replace") if isinstance(content, str) else content)
    os.replace(draft, path)


def load_state(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {"format": FORMAT}
    try:
        state = json.loads(decode(path.read_bytes()))
        newer = state["format"] > FORMAT
    except (ValueError, KeyError, TypeError):
        raise Problem(f"{path} is damaged. Restore it from a backup, or move it away and run again.") from None
    if newer:
        raise Problem(f"{path} was written by a newer version of this package. Upgrade it.")
    return state


def save_state(path: Path, state: dict[str, Any]) -> None:
    write(path, json.dumps({**state, "format": FORMAT}, indent=1))


def is_edited(path: Path, written: str | None, content: bytes) -> bool:
    """Would writing `content` lose somebody's work? `written` is the digest of what we last put there."""
    return path.exists() and digest(path.read_bytes()) not in (written, digest(content))


def write_keeping_edits(path: Path, content: str, state: dict[str, Any]) -> None:
    """Write a table. If the one that is there is not as we left it, set it aside first."""
    data, written = content.encode("utf-8", "replace"), state.setdefault("written", {})
    if is_edited(path, written.get(path.name), data):
        kept = next(p for n in count(1) if not (p := path.with_stem(f"{path.stem}.edited-{n}")).exists())
        path.rename(kept)
        print(f"{path.name} had been edited. That version is kept as {kept.name}.")
    write(path, data)
    written[path.name] = digest(data)


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    if value is None:
        return ""
    text = f"{round(value, 4):.10g}" if isinstance(value, float) else str(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(r"[-+]?[\d.,]*", text)
    return f"'{text}" if is_formula else text


def csv_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows([_as_text(value) for value in row] for row in rows)
    return buffer.getvalue()


@cache
def _pages() -> jinja2.Environment:
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True)
    pages.filters["number"] = _as_text
    return pages


def render(template: str, **values: object) -> str:
    """An HTML page, in which every value is escaped."""
    return _pages().get_template(template).render(values)
