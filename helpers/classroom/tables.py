"""Text and tables, as people save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import clevercsv
from charset_normalizer import CharsetMatch, from_bytes

from .files import Problem, number_text

MAX_BYTES = 5_000_000  # in a table
UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
OLD_ENCODINGS = {"cp1252": "Windows", "mac_roman": "the Mac"}


def _best_reading(data: bytes, encodings: list[str]) -> CharsetMatch:
    # A threshold of 1 accepts text that looks like no language, as code and lists of names do.
    readings = list(from_bytes(data, cp_isolation=encodings, threshold=1, preemptive_behaviour=False))
    if not readings:
        raise Problem("it is not text in any usual encoding; save it as UTF-8")
    # They are ranked by a few samples, which can miss the only accent in a long file. Valid UTF-8 is no accident.
    is_utf_8 = any(reading.encoding == "utf_8" for reading in readings)
    return next(reading for reading in readings if reading.encoding in UNICODE or not is_utf_8)


def decode(data: bytes, old_encodings: Iterable[str] = OLD_ENCODINGS) -> str:
    return str(_best_reading(data, [*UNICODE, *old_encodings]))


def decode_name(data: bytes) -> str:
    """The name of a file. Old zips use the encoding of DOS."""
    return str(_best_reading(data, ["utf_8", "cp437"]))


def words(text: str) -> list[str]:
    """The words of a name, without their case, accents and punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", letters)


def name_key(text: str) -> str:
    """Names match whatever their case, accents, spaces and punctuation."""
    return "".join(words(text))


class Table(NamedTuple):
    rows: list[list[str]]
    delimiter: str
    is_plain_utf_8: bool  # without a byte order mark


def read_table(path: Path) -> Table:
    if path.stat().st_size > MAX_BYTES:
        raise Problem(f"{path} is over {MAX_BYTES / 1e6:.0f} MB, which is too large for a list of students.")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf")):
        raise Problem(f"{path} is a workbook. Save it as CSV.")
    try:
        reading = _best_reading(data, [*UNICODE, *OLD_ENCODINGS])
        text = re.sub(r'\A"?sep=."?\s*?[\r\n]+', "", str(reading))  # a line that only Excel understands
        dialect = clevercsv.Sniffer().sniff(text[:10_000], delimiters=[",", ";", "\t", "|"])
        delimiter = dialect and dialect.delimiter or ","
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except (Problem, csv.Error, clevercsv.Error) as error:
        raise Problem(f"{path} is not a readable CSV file: {error}") from None
    if reading.encoding in OLD_ENCODINGS and not data.isascii():
        print(
            f"{path.name} is not in Unicode, so we read it in the old encoding of {OLD_ENCODINGS[reading.encoding]}. "
            "If its accents come out wrong, save it as CSV UTF-8."
        )
    return Table(rows, delimiter, reading.encoding == "utf_8" and not reading.bom)


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    text = number_text(value)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(r"[-+]?[\d.,]*", text)
    return f"'{text}" if is_formula else text


def _as_it_came(text: str) -> str:
    """A phone number or a note such as `- extra time` goes back unchanged. Only a real formula is guarded."""
    return f"'{text}" if re.match(r"\s*(=|[-+@].*(\w\(|\|))", text, re.DOTALL) else text


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """One of our own tables."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_as_text(value) for value in row] for row in rows)
    return buffer.getvalue()


def table_text(table: Table, quote_all: bool = False) -> str:
    """A table that the instructor gave us, to be given back."""
    buffer = io.StringIO()
    buffer.write("" if table.is_plain_utf_8 else "\ufeff")  # Excel takes UTF-8 only with this mark
    quoting: Literal[0, 1] = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(buffer, delimiter=table.delimiter, quoting=quoting).writerows(
        map(_as_it_came, row) for row in table.rows
    )
    return buffer.getvalue()
