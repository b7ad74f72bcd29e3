"""A class list from a spreadsheet, Canvas or Moodle: match its rows to submissions, and write the marks into it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import permutations
from pathlib import Path

from .files import Problem, csv_text, decode, name_key
from .intake import Submission

MOST_BYTES = 5_000_000
NAME = re.compile(r"name|student|^nom|^prenom|^nombre|^apellido|^first$|^last$|^vorname")
IDENTITY = re.compile(rf"{NAME.pattern}|mail|login|user|^id|id$")
PLATFORM_ID = ("id", "identifier", "canvasid", "canvasuserid", "userid")
NOT_STUDENTS = {"pointspossible", "studenttest", "teststudent", "total", "average"}  # rows that get added


def _number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text).strip().replace(",", ".")
    return float(text) if re.fullmatch(r"-?\d+(\.\d*)?([eE][-+]?\d+)?", text) else None


def _table(text: str) -> tuple[list[list[str]], str]:
    """The rows, read with the delimiter that gives the most of them one width."""
    text = re.sub(r'\A"?sep=."?\s*?[\r\n]+', "", text)

    def rows(delimiter: str) -> list[list[str]]:
        return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))

    def fit(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in rows(delimiter) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    delimiter = max(",;\t|", key=fit)
    return rows(delimiter), delimiter


class Roster:
    def __init__(self, path: Path, exercise: str, column: str | None = None) -> None:
        if path.stat().st_size > MOST_BYTES:
            raise Problem(f"{path} is over {MOST_BYTES / 1e6:.0f} MB, which is too large for a roster.")
        data = path.read_bytes()
        if data.startswith((b"PK\3\4", b"\xd0\xcf")):
            raise Problem(f"{path} is a workbook. Save it as CSV.")
        text = decode(data)
        self.bom = "" if text.encode() == data else "\ufeff"  # Excel takes UTF-8 only with one
        try:
            self.rows, self.delimiter = _table(text)
        except csv.Error as error:
            raise Problem(f"{path} is not a readable CSV file: {error}") from None
        headers = [i for i, row in enumerate(self.rows[:20]) if any(IDENTITY.search(name_key(cell)) for cell in row)]
        if not headers:
            raise Problem(
                f"{path} has no header that says who is who. Give it a column called Name, Student, Email or ID."
            )
        top = max(headers, key=lambda i: (sum(bool(cell.strip()) for cell in self.rows[i]), -i))  # below any title
        self.header, self.keys = self.rows[top], [name_key(cell) for cell in self.rows[top]]
        body = [row for row in self.rows[top + 1 :] if any(map(str.strip, row)) and row != self.header]
        for row in body:
            if any(map(str.strip, row[len(self.header) :])):
                raise Problem(f"{path}: the row {row} is longer than the header. Put quotes round a name with a comma.")
            row[:] = (row + [""] * len(self.header))[: len(self.header)]
        self.possible = next((row for row in body if "pointspossible" in map(name_key, row)), None)
        people = [(row, set(map(name_key, self._cells(row, IDENTITY))) - {""}) for row in body]
        self.students = [row for row, keys in people if keys and not keys & NOT_STUDENTS]
        if not self.students:
            raise Problem(f"{path} has a header, but no students under it.")
        self.column = self._mark_column(exercise, column)
        if self.column == len(self.header):
            for row in body:
                row.append("")
            self.header.append(column or exercise)
        for stated in map(self._maximum, self.students):
            if stated.strip() and _number(stated) is None:
                raise Problem(f"{path} gives the most that the marks can be as {stated!r}, which is not a number.")

    def _maximum(self, row: list[str]) -> str:
        return self.possible[self.column] if self.possible else dict(zip(self.keys, row)).get("maximumgrade", "")

    def _cells(self, row: list[str], kind: re.Pattern[str]) -> list[str]:
        return [cell.strip() for key, cell in zip(self.keys, row) if kind.search(key) and cell.strip()]

    def _mark_column(self, exercise: str, column: str | None) -> int:
        titles = [
            re.sub(r"\s*[(（]\d+[)）]\s*$", "", title) for title in self.header
        ]  # Canvas adds the assignment's number
        exact = [i for i, title in enumerate(titles) if name_key(column or exercise) in (name_key(title), self.keys[i])]
        if exact or column:
            return exact[0] if exact else len(titles)
        if "identifier" in self.keys and "grade" in self.keys:  # Moodle's grading worksheet
            return self.keys.index("grade")
        words = set(exercise.casefold().split("_"))
        close = [
            i
            for i, t in enumerate(titles)
            if t != self.header[i] and words <= set(re.findall(r"[^\W_]+", t.casefold()))
        ]
        return close[0] if len(close) == 1 else len(titles)

    def name(self, row: list[str]) -> str:
        names = [
            cell.strip()
            for key, cell in zip(self.keys, row)
            if NAME.search(key) and not re.search("user|id$|number", key)
        ]
        return " ".join(filter(None, names[:2])) or self._cells(row, IDENTITY)[0]

    def _aliases(self, row: list[str]) -> set[str]:
        cells = [cell.partition("@")[0] for cell in self._cells(row, IDENTITY)] + self._cells(row, IDENTITY)
        cells += ["".join(pair) for pair in permutations(self._cells(row, NAME), 2)]
        for name in self._cells(row, NAME):  # either part of a name may come first
            words = re.split(r"[\s,]+", name)
            cells += ["".join(words[i:] + words[:i]) for i in range(len(words))]
        return {name_key(cell) for cell in cells} - {""}

    def match(self, submissions: Collection[Submission]) -> dict[str, int]:
        """For each submission that fits exactly one row, and shares it with no other, the index of that row."""
        numbers = [
            {re.sub(r"\D", "", cell) for key, cell in zip(self.keys, row) if key in PLATFORM_ID}
            for row in self.students
        ]
        aliases = [self._aliases(row) for row in self.students]
        fits = {
            s.id: [i for i, found in enumerate(numbers) if s.platform_id and s.platform_id in found]
            for s in submissions
        }
        taken = {index for rows in fits.values() for index in rows}
        for s in submissions:
            fits[s.id] = fits[s.id] or [
                i for i, found in enumerate(aliases) if name_key(s.name) in found and i not in taken
            ]
        claims = Counter(rows[0] for rows in fits.values() if len(rows) == 1)
        self.unclaimed = [row for i, row in enumerate(self.students) if not any(i in rows for rows in fits.values())]
        return {key: rows[0] for key, rows in fits.items() if len(rows) == 1 and claims[rows[0]] == 1}

    def enter(self, index: int, score: float | None, out_of: float, ours: list[float]) -> str:
        """Enter a mark, scaled to the column's own maximum, and return a note if there is one.

        `ours` holds the marks that earlier runs entered for this student. Any other was typed by hand, and stays.
        """
        row = self.students[index]
        if self.possible is not None and not self.possible[self.column].strip():
            self.possible[self.column] = f"{out_of:g}"
        mark = None if score is None else round(score * (_number(self._maximum(row)) or out_of) / (out_of or 1), 2)
        there = row[self.column].strip()
        if there not in ("", "-") and _number(there) not in ours and (mark is None or _number(there) != mark):
            return f"the roster already has the mark {there}, which was kept"
        row[self.column] = "" if mark is None else f"{mark:g}".replace(".", "," if self.delimiter == ";" else ".")
        if mark is not None and mark not in ours:
            ours.append(mark)
        return ""

    def text(self) -> str:
        return self.bom + csv_text(self.rows, self.delimiter)
