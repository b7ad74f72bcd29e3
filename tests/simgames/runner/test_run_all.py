"""What the student saw under Run All is what is graded, and what plays in the tournament."""

import copy
from contextlib import redirect_stdout
from io import StringIO

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.checks import questions
from helpers.checks.fingerprints import fingerprint_of
from simgames.exercise.labels import grade_id, is_skipped
from simgames.grading.autograde import Settings, autograde
from simgames.intake.notebooks import clean_notebook
from simgames.runner.run_all import Allowed
from simgames.tournament.entries import prepare
from simgames.tournament.entry import Entry
from simgames.tournament.players import Seat
from tests.support.samples import add, exercise, place, solved

STAGE = "qwixx_3_strategy"
# Each changes TABLE["all"]["step"] in its own way. Whether an answer is right depends on which of them Run All meets.
CHANGES = [
    "TABLE['all']['step'] = {}",
    "for row in TABLE.values():\n    row['step'] = {}",
    "[row.update(step={}) for row in TABLE.values()]",
    "TABLE['all'] = dict()\nkept = TABLE['all'].setdefault('step', {})",
    "alias = TABLE['all']\nalias['step'] = {}",
    "def tune(row=TABLE['all']):\n    row['step'] = {}\ntune()",
    "globals()['TABLE'] = dict(all=dict(step={}))",
    "exec('TABLE = dict(all=dict(step={}))')",
    "import operator\noperator.setitem(TABLE['all'], 'step', {})",
]
DEAL_OUT = "def deal_out(deck):\n    return deck[::TABLE['all']['step']], deck[1::2]"
STRATEGY = (
    "def strategy(turn):\n    return max(turn.moves, key=lambda m: TABLE['all']['step'] * len(m.marks) - m.skipped)"
)
layouts = st.fixed_dictionaries(
    {
        "changes": st.lists(
            st.tuples(
                st.sampled_from(CHANGES),
                st.sampled_from([2, 2, 1, 3]),
                st.sampled_from(["above", "before", "after", "between", "below", "given", "demonstration"]),
            ),
            max_size=4,
        ),
        "has_labels": st.booleans(),
        "has_text": st.booleans(),
        "has_a_draft": st.booleans(),
    }
)


def laid_out(name, question, answer, changes, has_labels, has_text, has_a_draft):
    notebook = solved(name, **{question: answer})
    own = notebook.cells[place(notebook, f"{question}_answer")]
    for change, step, where in changes:
        code = change.format(step)
        if where in ("before", "after"):
            own.source = f"{code}\n{own.source}" if where == "before" else f"{own.source}\n{code}"
        elif where in ("given", "demonstration"):
            demonstration = next(filter(is_skipped, notebook.cells))
            edited = notebook.cells[place(notebook, "given_1")] if where == "given" else demonstration
            edited.source = f"{edited.source}\n{code}" if where == "given" else code
        else:
            add(
                notebook,
                *{"above": (grade_id(own), code, 0), "between": (question, code, 0), "below": (question, code)}[where],
            )
    if has_a_draft:
        add(notebook, grade_id(own), f"def {question}(*anything): return 1", 0)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("TABLE = dict(all=dict(step=2))"))
    notebook.cells = [cell for cell in notebook.cells if has_text or cell.cell_type == "code"]
    as_saved = copy.deepcopy(notebook)
    for cell in [] if has_labels else as_saved.cells:
        cell.metadata = {}
        del cell["id"]
    return notebook, clean_notebook(as_saved)


def names_at_check(notebook, question):
    """The plainest Run All there is."""
    names = {"__name__": "__main__"}
    with redirect_stdout(StringIO()):
        for cell in notebook.cells[: place(notebook, question)]:
            if cell.cell_type == "code":
                exec(cell.source, names)
    return names


@settings(max_examples=25, deadline=None, derandomize=True)
@given(layouts)
def test_the_grade_is_what_run_all_gives(layout):
    war = exercise("war")
    notebook, as_saved = laid_out("war", "deal_out", DEAL_OUT, **layout)
    with redirect_stdout(StringIO()):
        exec(war.template.cells[place(war.template, "deal_out")].source, names_at_check(notebook, "deal_out"))
    _, outcome = autograde(war, as_saved, Settings())
    assert outcome.scores.pop("deal_out") == round(4 * questions.results["deal_out"].share, 2)
    assert sum(outcome.scores.values()) == 36


def seated(notebook):
    entry = Entry(**prepare(exercise(STAGE), "a", notebook, Allowed())["entry"])
    with Seat(entry) as seat:
        return entry, seat.fingerprint()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(layouts)
def test_the_entry_is_the_strategy_that_run_all_brings_to_the_check(layout):
    notebook, as_saved = laid_out(STAGE, "strategy", STRATEGY, **layout)
    assert seated(as_saved)[1] == fingerprint_of(names_at_check(notebook, "strategy")["strategy"])


PLAY = "max(turn.moves, key=lambda m: {} * len(m.marks) - m.skipped)"


@pytest.mark.parametrize(
    "setup, price, is_carried",
    [
        ("from functools import cache\n@cache\ndef price(n): return 2 if n == 0 else price(n - 1)", "price(3)", True),
        ("from dataclasses import dataclass\n@dataclass\nclass P:\n    mark: int\np = P(2)", "p.mark", True),
        ("%%writefile prices.py\nMARK = 2", "__import__('prices').MARK", True),
        ("from random import choice", "choice([2])", True),
        ("MARK = 2", "globals()['MARK']", False),
        ("import threading\n%time lock = threading.Lock()", "(2 + lock.locked())", False),
    ],
    ids=["cache", "dataclass", "writefile", "random", "globals", "unpicklable"],
)
def test_an_awkward_strategy_reaches_its_seat(setup, price, is_carried):
    notebook = add(solved(STAGE, strategy=f"def strategy(turn): return {PLAY.format(price)}"), "given_1", setup)
    entry, fingerprint = seated(clean_notebook(notebook))
    assert fingerprint == fingerprint_of(eval(f"lambda turn: {PLAY.format(2)}")) and bool(entry.parcel) == is_carried


def test_an_experiment_runs_once_and_not_once_for_each_seat(tmp_path):
    experiment = f"with open({str(tmp_path / 'runs')!r}, 'a') as file:\n    file.write('x')"
    seated(clean_notebook(add(solved(STAGE), "strategy_answer", experiment)))
    assert (tmp_path / "runs").read_text() == "x"
