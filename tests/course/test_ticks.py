"""A nearly right answer gets no tick, and a right one in an unusual style does."""

import tomllib

import numpy as np
import pytest

from tests.support.samples import ROOT
from tests.tools.known_mistakes import check_of
from tests.tools.wrong_answers import run_cell

ANSWERS = tomllib.loads((ROOT / "tests/data/ticks.toml").read_text("utf-8"))["answer"]


@pytest.mark.parametrize("answer", ANSWERS, ids=[answer["check"] for answer in ANSWERS])
def test_the_sign_is_true(answer):
    notebook, check = check_of(answer["notebook"], answer["check"])
    notebook["rng"] = np.random.default_rng(1)  # the lessons have one
    printed = run_cell(f"{answer['code']}\n{check}", notebook)
    assert f"{'✓' if answer['is_right'] else '✗'} {answer['check']}" in printed, answer["why"]
    assert "NameError" not in printed


@pytest.mark.parametrize("value, sign", [("[2, 9, 3, 8]", "✗"), ("my_pile[-1:] + my_pile[:-1]", "✓")])
def test_a_value_that_is_only_typed_in_gets_no_tick(value, sign):
    notebook, check = check_of("00_start_here", "bottom_first")
    cell = f"my_pile = [9, 3, 8, 2]\nbottom_first = {value}"
    assert run_cell(f"{cell}\n{check}", notebook | {"In": ["bottom_first = [2, 9, 3, 8]", cell]}).startswith(sign)
