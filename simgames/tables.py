"""Tables as people save them, and the names and numbers in them."""

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Literal, NamedTuple

import chardet
import clevercsv

from simgames.files import Problem, number_text

MAX_BYTES = 5_000_000  # in a table
MAX_CELLS = 2_000_000  # in a workbook's sheet, which may be far larger than its file
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# A list of names is too short to tell many old encodings apart: with all of them, `Zoë` is taken for Arabic.
OLD_ENCODINGS = ["cp1252", "mac-roman"]


def number_in(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    return float(text) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", text) else None


def words(text: str) -> list[str]:
    """The words of a name, without their case, accents and punctuation."""
    letters = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", letters)


def name_key(text: str) -> str:
    """Names match whatever their case, accents, spaces and punctuation."""
    return "".join(words(text))


class Table(NamedTuple):
    rows: list[list[str]]
    delimiter: str = ","
    encoding: str = ""  # a workbook has none
    hides_formats: bool = False  # so 0.1 may have been typed as 10%, and a date may have had the time 00:00

    @property
    def encoding_advice(self) -> str:
        """What to say if a name with an accent matches nobody."""
        if not self.encoding or self.encoding.startswith(("utf", "ascii")):
            return ""
        return f"is in an old encoding, which we took for {self.encoding}. Save it as CSV UTF-8"


def _cell_text(value: object) -> str:
    """A workbook keeps a date without a time as the start of that day, and every number as a float."""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _apply_formats(rows: list[list[str]], data: bytes, sheet_name: str) -> bool:
    """Put in what only a cell's format shows, and return whether we could. We can read those of .xlsx alone."""
    from openpyxl import load_workbook

    try:
        sheet = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[sheet_name]
    except (KeyError, OSError, ValueError, zipfile.BadZipFile):
        return False
    for row, cells in zip(rows, sheet.iter_rows(min_row=1, min_col=1, max_col=max(map(len, rows)))):
        for place, cell in enumerate(cells):
            shown_as = re.sub(r'"[^"]*"|\[[^]]*\]', "", cell.number_format or "").lower()
            if isinstance(cell.value, int | float) and "%" in shown_as:
                row[place] = f"{100 * cell.value:.12g}%"
            elif isinstance(cell.value, datetime) and cell.value.time() == time() and "h" in shown_as:
                row[place] = f"{cell.value:%Y-%m-%d} 00:00:00"
    return True


def _read_workbook(path: Path | str, data: bytes) -> Table:
    """Its first sheet that has anything in it."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = map(workbook.get_sheet_by_name, workbook.sheet_names)
        sheet = next((sheet for sheet in sheets if sheet.height), None)
    except CalamineError as error:
        raise Problem(f"{path} is not a readable workbook: {error}") from None
    if sheet and (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
        raise Problem(f"{path} has over {MAX_CELLS:,} cells, which is too many for a list of students.")
    if not sheet:
        return Table([])
    rows = [list(map(_cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    return Table(rows, hides_formats=not _apply_formats(rows, data, sheet.name))


def read_table(path: Path) -> Table:
    if path.stat().st_size > MAX_BYTES:
        raise Problem(f"{path} is over {MAX_BYTES / 1e6:.0f} MB, which is too large for a list of students.")
    return table_in(path, path.read_bytes())


def encoding_of(data: bytes) -> str | None:
    return chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=UNICODE + OLD_ENCODINGS)["encoding"]


def table_in(path: Path | str, data: bytes) -> Table:
    """`path` is what to call the file in a message."""
    if data.startswith((b"PK\3\4", b"\xd0\xcf")):
        return _read_workbook(path, data)
    encoding = encoding_of(data)
    if not encoding:
        raise Problem(f"{path} is neither a CSV file nor a workbook.")
    try:
        text = re.sub(r'\A"?sep=."?\s*?[\r\n]+', "", data.decode(encoding))  # a line that only Excel understands
        dialect = clevercsv.Sniffer().sniff(text[:10_000], delimiters=[",", ";", "\t", "|"])
        delimiter = dialect and dialect.delimiter or ","
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except (UnicodeError, csv.Error, clevercsv.Error) as error:
        raise Problem(f"{path} is not a readable CSV file. Save it as CSV UTF-8. ({error})") from None
    return Table(rows, delimiter, encoding.lower())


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
    buffer.write("" if table.encoding in ("utf-8", "ascii") else "\ufeff")  # Excel takes UTF-8 only with this mark
    quoting: Literal[0, 1] = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(buffer, delimiter=table.delimiter, quoting=quoting).writerows(
        map(_as_it_came, row) for row in table.rows
    )
    return buffer.getvalue()
