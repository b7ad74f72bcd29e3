"""Read the instructor's decisions.csv, and the files of marks that assistants send back. We never change either."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from simgames.dates import read_time
from simgames.decisions import values
from simgames.files import Problem, digest
from simgames.tables import Table, name_key, number_in, read_table

COLUMNS = ["exercise", "decision", "student", "question", "value", "reason"]
EVERYBODY = ("everybody", "everyone")


class Form(NamedTuple):
    """How one kind of decision is filled in."""

    needs: str  # the columns that must not be empty
    allows: str = ""  # the others that it may use. Any row may have an exercise and a reason.
    read_value: Callable[[str], Any] = str


FORMS = {
    "mark": Form("exercise student", "question value", values.read_mark),
    "drop": Form("exercise question"),
    "deadline": Form("exercise value", read_value=read_time),
    "penalty": Form("value", "student", values.read_penalty),
    "extension": Form("student value", read_value=values.read_extension),
    "handed in": Form("exercise student value", read_value=values.read_handed_in),
    "partners": Form("student value"),
    "owner": Form("exercise student value"),
    "remove": Form("student"),
}


@dataclass(frozen=True, eq=False)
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
    extra_credit: float = 0  # which only Formgrader gives
    fault: str = ""  # why the row cannot be read
    encoding_advice: str = ""  # in case a name in it matches nobody

    def explained(self, words: str) -> str:
        """A sentence for the student's feedback, with the reason after it."""
        return f"{words} {self.reason}".strip()


def _value(decision: Decision, cells: dict[str, str], is_too_long: bool) -> Any:
    """Raises Problem if the row is not filled in as its kind requires."""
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
    may_be_everybodys = decision.kind == "handed in" or (decision.kind == "mark" and decision.question)
    if "student" in form.needs and not decision.student and not may_be_everybodys:
        raise Problem("only a question's mark, or `handed in`, can be for everybody")
    if decision.is_assistants and decision.value == values.WITHDRAWN:
        return decision.value
    return form.read_value(" ".join(decision.value.split()))


def _refuse_a_hidden_format(decision: Decision) -> None:
    number = number_in(decision.value)
    may_be_a_percentage = decision.kind in ("mark", "penalty") and number is not None and 0 < number <= 1
    if may_be_a_percentage or re.fullmatch(r"\d{4}-\d\d-\d\d", decision.value):
        raise Problem(
            f"this kind of workbook does not tell us whether {decision.value} was typed with a % sign or a time. "
            "Save the sheet as .xlsx or as CSV"
        )


def _decision(where: str, header: list[str], row: list[str], table: Table, is_assistants: bool) -> Decision:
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
        saved=number_in(cells["saved"]) or 0,
        version=cells["version"],
        is_assistants=is_assistants,
        encoding_advice=table.encoding_advice and f"The sheet {table.encoding_advice}",
    )
    try:
        if table.hides_formats:
            _refuse_a_hidden_format(decision)
        return replace(decision, value=_value(decision, cells, is_too_long=any(texts[len(header) :])))
    except Problem as problem:
        return replace(decision, fault=str(problem))


def read_sheet(path: Path, is_assistants: bool = False) -> list[Decision]:
    """A row with nothing in it but a reason is the instructor's own note. So is any column that we do not know."""
    table = read_table(path)
    rows = table.rows
    titles = [[name_key(cell) for cell in row] for row in rows[:20]]
    top = next((index for index, row in enumerate(titles) if set(COLUMNS) <= set(row)), None)
    if top is None:
        raise Problem(f"{path} must begin with a row of these titles: {', '.join(COLUMNS)}.")
    header = titles[top]
    if repeated := [column for column in COLUMNS if header.count(column) > 1]:
        raise Problem(f"{path} has two columns called {repeated[0]}. Rename one of them.")
    return [
        _decision(f"{path.name}, row {number}", header, row, table, is_assistants)
        for number, row in enumerate(rows[top + 1 :], top + 2)
        if any(text.strip() for title, text in zip(header, row) if title in COLUMNS[1:5])
    ]
