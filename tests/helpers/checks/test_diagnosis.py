"""Feedback names the mistake, and is never false."""

import ast
import re

import pytest

from helpers import checks
from helpers.checks.diagnosis.code import code_hint, unused_argument
from helpers.checks.diagnosis.source import Code
from tests.support.samples import EXERCISES, exercise
from tests.support.vocabulary import FENCED, cells_of
from tests.tools.signposts import ROUTE
from tests.tools.wrong_answers import check_answer, read_bank, run_cell

BANK = read_bank()
pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


def test_the_bank_covers_every_exercise():
    assert len(BANK) >= 80 and {wrong["exercise"] for wrong in BANK} == set(EXERCISES) - {"project"}


@pytest.mark.parametrize("wrong", BANK, ids=[f"{wrong['question']}-{n}" for n, wrong in enumerate(BANK)])
def test_a_wrong_answer_is_told_its_cause_and_its_input_can_be_pasted(wrong):
    printed, notebook = check_answer(wrong["exercise"], wrong["question"], wrong["code"])
    assert printed[0] != "✓"
    assert wrong["says"] and wrong["says"] in " ".join(printed.split())

    shown = re.search(r"^Input +(?:\(to try.*?\n\n)?(.*?)\n+Expected.*?\nGot +([^\n]*)", printed, re.M | re.S)
    if shown and wrong["exercise"] != "qwixx_1_functions":  # there, a pasted call needs the earlier answers too
        *steps, last = shown[1].splitlines()
        try:
            run_cell("\n".join([*steps, f"pasted = {last}"]), notebook)
            outcome = checks.values.brief(notebook["pasted"])
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        is_random = shown[2].startswith("results near")
        assert "Error" not in outcome if is_random else outcome == shown[2]


def right_code():
    for name in EXERCISES:
        yield from (cell.source for cell in exercise(name).source.cells if cell.cell_type == "code")
    for stop in ROUTE:
        hints = [cell.source for cell in cells_of(stop) if "hints" in cell.metadata.get("tags", [])]
        yield from FENCED.findall("\n".join(hints))


def test_no_mistake_is_found_in_right_code():
    functions = [
        Code(node, source.splitlines(), {})
        for source in right_code()
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef) and node.name != "_check"
    ]
    assert len(functions) > 100
    assert [hint for code in functions if (hint := code_hint([code]) or unused_argument(code))] == []


def feedback(body, *cases):
    lines = "".join(f"    q.expect({case})\n" for case in cases)
    source = f"def f(x):\n    {body}\n\n@checks.question('f', 1)\ndef _check(q):\n{lines}"
    return " ".join(run_cell(source, {"checks": checks, "__name__": "__main__"}).split())


@pytest.mark.parametrize(
    "body, cases",
    [
        ("return None", ["'f(1)', 5"]),  # it was meant, so no return is missing
        ("return 'endless'", ["'f(1)', 1", "'f(2)', 'endless'"]),  # both kinds are legal
        ("return 3", ["'[f(1)]', [4]"]),
        ("raise TypeError('my own words')", ["'f(1)', 5"]),
        ("return 2 * x", ["'f(0.05)', 0.098"]),  # 0.1 looks like 0.098 rounded, but nothing here rounds
        ("return (x | x) == 1", ["'f(1)', False"]),
        ("return x & 1 == 0", ["'f(1)', True"]),
        ("return 6", ["'f(1)', 5"]),  # one case cannot show a pattern
    ],
)
def test_nothing_is_said_when_unsure(body, cases):
    assert "Hint" not in feedback(f"x; {body}", *cases)


@pytest.mark.parametrize(
    "body, case, words",
    [
        ("return x[:-1]", "'f([1, 2, 3])', [1, 2, 3]", "stops too soon"),
        ("return [0] + x", "'f([1, 2])', [1, 2]", "an extra 0 at the start"),
        ("return x[::-1]", "'f([1, 2])', [1, 2]", "opposite order"),
        ("return [x]", "'f([1, 2])', [1, 2]", "one list too many"),
        ("return round(x, 2)", "'f(1 / 3)', 1 / 3", "rounded"),
        ("return 100 * x", "'f(0.25)', 0.25", "not a percentage"),
        ("return 'a {x}'", "'f(1)', 'a 1'", "needs an `f`"),
        ("return x.apend(1)", "'f([])', [1]", "Do you mean `.append`?"),
        ("total = 1; return totl", "'f(1)', 1", "there is a `total`"),
        ("return 1 + x.rounds()", "'f(war.play([2], [1]))', 2", "`x.rounds` is an attribute"),
        ("return x.rounds(x.rounds + 1)", "'f(war.play([2], [1]))', 2", "To multiply, write the star"),
        ("def g(y): return y\n    return g()", "'f(1)(2)', 2", "leave out the parentheses"),
        ("return min(x, key=abs(x[0] - 21))", "'f([1, 2])', 2", "`key=` gets a value"),
        ("return x['bet']", "'f(bj.Rules())', 1", "Read its parts with a dot"),
        ("return true", "'f(1)', True", "`True`"),
        ("if x > 1: return 1", "'f(1)', 1", "reaches its end without a `return`"),
        ("return print(x)", "'f(1)', 1", "Remove the `print`"),
        ("return x > 1 & x < 5", "'f(np.arange(3))', [0, 0, 1]", "parentheses around each comparison"),
        ("return (x > 1) | x == 0", "'f(np.arange(3))', [1, 0, 1]", "parentheses around each comparison"),
        ("return x == 0 | (x > 1)", "'f(np.arange(3))', [1, 0, 1]", "parentheses around each comparison"),
        ("return x((6))", "'f(bj.hand_value)', 6", "write `(card,)`"),
        ("return x", "'f(1)', 5 / 3, within=0.04", "Expected 1.6667, give or take 0.04"),
        ("x[40] = -1; return x", "'f(list(range(99)))', list(range(99))", "at [40]: expected 40, got -1"),
        ("x.pop(); return 0", "'f(cards)', 1, cards=[1, 2]", "cards was changed to [1]"),
    ],
)
def test_kinds_of_mistake(body, case, words):
    assert words in feedback(body, case)


def test_a_task_that_asks_for_one_number_does_not_show_it():
    source = "hands = 6000\n@checks.task('hands')\ndef _check(q):\n    q.expect('hands', 18_000)"
    printed = run_cell(source, {"checks": checks, "__name__": "__main__"})
    assert "6000" in printed and "18000" not in printed


def test_a_value_that_cannot_be_compared_still_gets_a_verdict():
    body = "return type('Odd', (), {'__repr__': lambda self: 1 / 0})()"
    assert "passed 0 of 1" in feedback(body, "'f(1)', 1")
