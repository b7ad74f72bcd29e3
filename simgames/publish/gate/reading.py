"""All that a reader could get out of a file: its text, whatever holds it, and the files and pictures inside it."""

import base64
import gzip
import html
import io
import json
import logging
import re
import tarfile
import textwrap
import zipfile
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from simgames.files import Problem
from simgames.publish.cells import cells_of, source_of, tags_of
from simgames.publish.markdown import code_blocks

MAX_UNPACKED = 200_000_000  # bytes, from one file
QUOTED = 100  # characters of a line
MAX_DEPTH = 5  # of archives within archives
PICTURES_AND_SOUNDS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"OggS", b"ID3")
UNREADABLE_ARCHIVES = (b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh9")
LINE_END = re.compile(r"</(?:\w+:)?(?:p|div|tr|li|pre|h\d|si|row)>|<br ?/?>")
PICTURE_IN_TEXT = re.compile(r"data:[\w/+-]+;base64,([\w+/=]+)")


class Inner(NamedTuple):
    """The file itself, or one that is inside it."""

    name: str
    content: bytes


class Text(NamedTuple):
    place: str  # such as "cell 4", or nothing
    words: str

    @property
    def where(self) -> str:
        """Its place, as it is said in a message."""
        return f" in {self.place}" if self.place else ""


class Doubt(NamedTuple):
    """Something that is usually private. It is refused until the instructor has seen it quoted, and has allowed it."""

    found: str  # the line or the name
    words: str  # as the rest of a sentence

    @classmethod
    def of_line(cls, line: str, text: Text) -> "Doubt":
        line = " ".join(line.split())
        return cls(line, f"says `{textwrap.shorten(line, QUOTED, placeholder=' ...')}`{text.where}")


def _members(file: Inner, room: int) -> Iterator[Inner]:
    """Each is read only as far as there is room."""
    stream = io.BytesIO(file.content)
    if file.content.startswith(b"PK") and zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            for member in archive.infolist():
                yield Inner(member.filename, archive.open(member).read(room))
    elif file.content.startswith(b"\x1f\x8b"):
        yield Inner(file.name.removesuffix(".gz"), gzip.GzipFile(fileobj=stream).read(room))
    elif file.content[257:262] == b"ustar":
        with tarfile.open(fileobj=stream) as tar:
            for entry in tar:
                if entry.isfile() and (opened := tar.extractfile(entry)):
                    yield Inner(entry.name, opened.read(room))
    elif file.content.startswith(UNREADABLE_ARCHIVES):
        raise OSError("it is not a zip")


def files_in(name: str, content: bytes) -> list[Inner]:
    """The file, and every file inside it. A Word document and a workbook are archives too."""
    found = [Inner(name, content)]
    room = MAX_UNPACKED
    level = found
    for _ in range(MAX_DEPTH):
        inside = []
        try:
            for member in (member for file in level for member in _members(file, room + 1)):
                inside.append(member)
                room -= len(member.content)
                if room < 0:
                    raise OSError(f"it unpacks to over {MAX_UNPACKED / 1e6:.0f} MB")
        except Exception as error:  # each format has errors of its own, for a password or for damage
            raise Problem(f"is an archive that cannot be checked: {error}. List its files instead") from None
        if not inside:
            return found
        found = found + inside
        level = inside
    raise Problem("has too many archives within archives to be checked. List its files instead")


def _strings(value: Any, key: str = "") -> Iterator[str]:
    """A notebook stores a text as a list of its lines, and a picture as text that nobody reads."""
    if isinstance(value, dict):
        for inner_key, inner in value.items():
            yield from _strings(inner, inner_key)
    elif isinstance(value, list) and not all(isinstance(line, str) for line in value):
        for inner in value:
            yield from _strings(inner, key)
    elif isinstance(value, str | list) and key not in ("image/png", "image/jpeg", "image/gif"):
        yield "".join(value) if key != "traceback" else re.sub(r"\x1b\[[\d;]*m", "", "\n".join(value))


def _pdf_text(content: bytes) -> str:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        return "\n".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
    except Exception as error:  # a damaged file can fail in many ways
        raise Problem(f"is a PDF that cannot be checked: {error}. Save it again, with no password") from None


def _decoded(content: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return content.replace(b"\0", b"").decode()
    from simgames.tables import encoding_of  # the stock course is all UTF-8, and copying it needs no extra

    as_text = content.decode(encoding_of(content) or "latin-1", "ignore")
    return f"{as_text}\n{content.decode(errors='replace')}"  # a pickle or a database has UTF-8 among its other bytes


def _raw_texts(file: Inner) -> Iterator[Text]:
    if file.content.startswith(PICTURES_AND_SOUNDS):
        return
    if file.content.startswith(b"%PDF"):
        yield Text("", _pdf_text(file.content))
        return
    if not (cells := notebook_cells(file)):
        yield Text("", _decoded(file.content))
    with suppress(ValueError, RecursionError):
        stored = json.loads(file.content)
        if cells:
            del stored["cells"]
        else:
            yield Text("", json.dumps(stored, ensure_ascii=False))  # its keys may be names
        yield Text("", "\n".join(_strings(stored)))
    for number, cell in enumerate(cells, 1):
        yield from (Text(f"cell {number}", words) for words in _strings(cell))


def texts_in(file: Inner) -> Iterator[Text]:
    """Text with HTML or XML in it comes twice: as it is, and as it would be shown."""
    for text in _raw_texts(file):
        yield text
        if "</" in text.words:
            in_lines = LINE_END.sub("\n", re.sub(r"</t[dh]>\s*", "\t", text.words))
            yield Text(text.place, html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", in_lines)))


def pictures_in(file: Inner) -> Iterator[bytes]:
    """The file itself, and the pictures that are stored in it as text."""
    yield file.content
    encoded = PICTURE_IN_TEXT.findall(file.content.decode(errors="ignore")) if b";base64," in file.content else []
    for cell in notebook_cells(file):
        bundles = [*cell.get("attachments", {}).values(), *(out.get("data", {}) for out in cell.get("outputs", []))]
        encoded += ["".join(data) for bundle in bundles for kind, data in bundle.items() if kind.startswith("image/")]
    for text in encoded:
        with suppress(ValueError):
            yield base64.b64decode(text)


def notebook_cells(file: Inner) -> list[dict[str, Any]]:
    """None, unless the file is a notebook, whatever it is called."""
    if b'"cell_type"' in file.content:
        with suppress(Problem):
            return cells_of(file.name, file.content)
    return []


def places_for_students(file: Inner) -> set[str]:
    """The cells that have the tag by which an instructor says that students are meant to have them."""
    return {f"cell {number}" for number, cell in enumerate(notebook_cells(file), 1) if "for-students" in tags_of(cell)}


def code_in(file: Inner, leaving_out: Collection[str] = ()) -> Iterator[Text]:
    """Whatever may be Python: a notebook's cells, a text file, and the fenced code in either."""
    texts = [Text(f"cell {number}", source_of(cell)) for number, cell in enumerate(notebook_cells(file), 1)]
    for text in texts or texts_in(file):
        if text.words not in leaving_out:
            yield text
            is_fenced = "```" in text.words or "~~~" in text.words
            yield from (Text(text.place, code) for code in (code_blocks(text.words) if is_fenced else []))
