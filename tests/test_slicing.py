"""Loading a notebook's strategy without its experiments."""

from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest

from helpers.classroom.files import Problem
from helpers.classroom.slicing import needed_code

USES_W = "def strategy(turn): return W"


def load(*sources):
    names = {}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    exec(needed_code(nbformat.v4.new_notebook(cells=cells), "strategy"), names)
    return names["strategy"](None)


@pytest.mark.parametrize(
    "sources",
    [
        ["W = 7", "1 / 0", "print(W, 1 / 0)", "not python at all", USES_W],
        ["%matplotlib inline\nimport math, functools\nimport missing", "W = math.ceil(6.5)", USES_W],
        ["def strategy(turn): return helper()", "def helper(): return W", "W = 3", "W += 4"],
        ["T = {}", "for k in range(8):\n  T[k] = k", "def strategy(turn): return T[7]"],
        ["T = []", "T.append(7)", "def strategy(turn): return T[0]"],
        ["T = {}", "def fill(): T[0] = 7", "fill()", "def strategy(turn): return T[0]"],
        ["T = {}", "def fill(t): t[0] = 7", "fill(T)", "def strategy(turn): return T[0]"],
        ["T = {0: {}}", "row = T[0]", "row[1] = 7", "def strategy(turn): return T[0][1]"],
        ["W = 7", "from __future__ import annotations", "def strategy(turn: Turn): return W"],
        ["W = compare(1 / 0)", "W = 7", USES_W],
        ["W = 7", USES_W, "for W in 1, 2:\n  print(qwixx.compare(strategy))"],
        ["W = 7", USES_W, "def test(w):\n  global W\n  W = w\n  return qwixx.compare(strategy)", "test(3)"],
        ["def strategy(turn):\n  result = 7\n  return result", "result = 1 / 0"],
        ["def make(w): return lambda turn: w", "strategy = make(1)", "strategy = make(7)"],
        ["class Mine:\n  w = 7\n  def __call__(self, turn): return self.w", "strategy = Mine()"],
        ["from math import *", "W = 1", "W = [floor(W + n) for n in [6]][0]", USES_W],
        ["W = 0", "%%time\nW = 7", USES_W],
        ["W = 7", f"%%time\n{USES_W}"],
        ["W = 0\nif True:\n  %time W = 7", USES_W],
        ["W = %time max(3, 7)", USES_W],
        ["%%capture out\n%time W = 7\nprint(1 / 0)", USES_W],
        ["W = 7\n%prun -s time print(W)", "%%timeit\nW = 0", USES_W],
        ["def helper() return 1", "def helper(): return 7", "def strategy(turn): return helper()"],
        ["def max() return 1", "def strategy(turn): return max(3, 7)"],
    ],
    ids=lambda sources: sources[-2][:30],
)
def test_only_what_is_needed_runs(sources):
    assert load(*sources) == 7


def test_a_syntax_error_in_the_strategy_is_named():
    with pytest.raises(Problem, match="SyntaxError in the cell that defines strategy"):
        load("def strategy(turn) return 1")


def test_a_syntax_error_in_a_helper_is_named():
    with pytest.raises(SyntaxError, match="the cell that defines value cannot be run: expected ':'"):
        load("def value(move) return 1", "def strategy(turn): return value(turn)")


def test_notebooks_can_be_sliced_side_by_side():
    sources = ["W = 7", USES_W, "x = [[(1, 2)] * 3]\n" * 100]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: load(*sources), range(16))) == {7}
