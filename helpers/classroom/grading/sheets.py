"""Read the instructor's decisions.csv, and the files of marks that assistants send back. We never change either."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..files import Problem, digest, write
from ..publishing.sources import files_under
from ..tables import csv_text, name_key, read_table
from . import values

COLUMNS = ["exercise", "decision", "student", "question", "value", "reason"]
EVERYBODY = ("everybody", "everyone")
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


class Form(NamedTuple):
    """How one kind of decision is filled in."""

    needs: str  # the columns that must not be empty
    allows: str = ""  # the others that it may use. Any row may have an exercise and a reason.
    read_value: Callable[[str], Any] = str


FORMS = {
    "mark": Form("exercise student", "question value", values.read_mark),
    "drop": Form("exercise question"),
    "deadline": Form("exercise value", read_value=values.read_time),
    "penalty": Form("value", "student", values.read_penalty),
    "extension": Form("student value", read_value=values.read_extension),
    "handed in": Form("exercise student value", read_value=values.read_handed_in),
    "partners": Form("student value"),
    "owner": Form("exercise student value"),
    "remove": Form("student"),
}


@dataclass(eq=False)
class Decision:
    where: str  # such as "decisions.csv, row 4"
    kind: str
    exercise: str  # empty for every exercise
    student: str  # empty for the whole class
    question: str
    value: Any
    reason: str
    key: str  # stays the same until the row is edited
    # A marking page adds these three.
    marker: str = ""
    saved: float = 0  # when, in seconds
    version: str = ""  # of the answer that was marked
    is_assistants: bool = False
    fault: str = ""  # why it could not be followed

    def explained(self, words: str) -> str:
        """A sentence for the student's feedback, with the reason after it."""
        return f"{words} {self.reason}".strip()


def _check(decision: Decision, cells: dict[str, str], is_too_long: bool) -> None:
    """Read the decision's value, or raise Problem."""
    if is_too_long:
        raise Problem("it has text beyond the last column. Put quotes round anything with a comma in it")
    if decision.kind not in FORMS:
        raise Problem(f"there is no decision {cells['decision']!r}. Choose from: {', '.join(FORMS)}")
    if decision.is_assistants and decision.kind != "mark":
        raise Problem("a file in the folder marks may hold only marks")
    form = FORMS[decision.kind]
    for column in "exercise", "student", "question", "value":
        if column in form.needs.split() and not cells[column]:
            raise Problem(f"`{decision.kind}` needs something in the column {column}")
        if getattr(decision, column) and column not in f"exercise {form.needs} {form.allows}".split():
            raise Problem(f"`{decision.kind}` has no use for the column {column}, so leave that empty")
    if "student" in form.needs and not decision.student and not (decision.kind == "mark" and decision.question):
        raise Problem("only a question's mark can be given to everybody")
    decision.value = form.read_value(" ".join(cells["value"].split()))


def _decision(where: str, header: list[str], row: list[str], is_assistants: bool) -> Decision:
    # An apostrophe before a formula's sign only tells a spreadsheet that the cell is text.
    texts = [re.sub(r"^'(?=\s*[-=+@])", "", text).strip() for text in row]
    cells = dict.fromkeys([*COLUMNS, "marker", "saved", "version"], "") | dict(zip(header, texts))
    decision = Decision(
        where,
        kind=next((kind for kind in FORMS if name_key(kind) == name_key(cells["decision"])), ""),
        exercise=cells["exercise"].removesuffix(".ipynb"),
        student="" if cells["student"].lower() in EVERYBODY else cells["student"],
        question=cells["question"],
        value=cells["value"],
        reason=cells["reason"],
        key=digest([name_key(cells[column]) for column in COLUMNS]),
        marker=cells["marker"],
        saved=values.number_in(cells["saved"]) or 0,
        version=cells["version"],
        is_assistants=is_assistants,
    )
    try:
        _check(decision, cells, is_too_long=any(texts[len(header) :]))
    except Problem as problem:
        decision.fault = str(problem)
    return decision


def read_sheet(path: Path, is_assistants: bool = False) -> list[Decision]:
    """A row with nothing in it but a reason is the instructor's own note. So is any column that we do not know."""
    rows = read_table(path).rows
    titles = [[name_key(cell) for cell in row] for row in rows[:20]]
    top = next((index for index, row in enumerate(titles) if set(COLUMNS) <= set(row)), None)
    if top is None:
        raise Problem(f"{path} must begin with a row of these titles: {', '.join(COLUMNS)}.")
    header = titles[top]
    if repeated := [column for column in COLUMNS if header.count(column) > 1]:
        raise Problem(f"{path} has two columns called {repeated[0]}. Rename one of them.")
    return [
        _decision(f"{path.name}, row {number}", header, row, is_assistants)
        for number, row in enumerate(rows[top + 1 :], top + 2)
        if any(text.strip() for title, text in zip(header, row) if title in COLUMNS[1:5])
    ]


def start_sheet(path: Path) -> None:
    if not path.exists():
        write(path, csv_text([COLUMNS]))


def assistants_files(out: Path) -> list[Path]:
    return files_under(out / "marks")


def unread_workbooks(sheet: Path) -> list[str]:
    """A spreadsheet program may have saved the latest decisions in a format of its own, beside the CSV file."""
    workbooks = [path for path in map(sheet.with_suffix, WORKBOOKS) if path.exists()]
    newer = [path for path in workbooks if path.stat().st_mtime > sheet.stat().st_mtime]
    return [f"{path.name} is newer than {sheet.name}, and we read only that. Save it as CSV." for path in newer]


def about_exercise(decisions: list[Decision], name: str, others: Collection[str]) -> tuple[list[Decision], list[str]]:
    """The decisions for one exercise, and a report of each that is for no exercise at all."""
    known = {name_key(other) for other in (name, *others)}
    ours = []
    lost = []
    for decision in decisions:
        key = name_key(decision.exercise)
        if key == name_key(name) or not decision.exercise:
            ours.append(decision)
        elif key not in known:
            lost.append(f"{decision.where}: there is no exercise {decision.exercise!r}.")
        elif decision.is_assistants:
            lost.append(f"{decision.where}: it is for {decision.exercise}, so its file belongs in that one's folder.")
    return ours, lost
