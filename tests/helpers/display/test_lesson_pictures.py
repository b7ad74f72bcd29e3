"""The pictures that teach sampling, recursion and the rules of Qwixx, and the tables of results."""

from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

from helpers import display, qwixx
from helpers.display import figures, qwixx_pictures
from helpers.display.sampling_widget import HANDS
from helpers.display.scene import Rect
from helpers.qwixx import Sheet

GAINS, CHANCES = [-1, 0, 1, 1.5], [0.5, 0.08, 0.38, 0.04]
FIVE_REDS = Sheet(red=(2, 4, 5, 7, 9))


@pytest.fixture
def shown(monkeypatch):
    """The description of each picture that is displayed."""
    found = []
    monkeypatch.setattr(figures, "display", lambda data, **options: found.append(data["text/plain"]))
    return found


@pytest.mark.parametrize("hands", HANDS)
def test_the_explorer_spreads_its_means_by_the_square_root_and_most_intervals_hold_the_truth(hands):
    explorer = display.sampling_explorer(GAINS, CHANCES, seed=1)
    explorer.slider.value = hands
    standard_error = np.sqrt(0.9664 / hands)
    assert explorer.means.std() == pytest.approx(standard_error, rel=0.05)
    assert explorer.margins.mean() == pytest.approx(1.96 * standard_error, rel=0.03)
    assert (abs(explorer.means + 0.06) <= explorer.margins).mean() == pytest.approx(0.95, abs=0.025)
    scene = explorer.scene()
    ElementTree.fromstring(scene.svg())
    assert f"{hands:,} hands each" in scene.description
    assert f"{(abs(explorer.means + 0.06) <= explorer.margins)[:100].sum()} hold the truth" in scene.description


@pytest.mark.parametrize(
    "gains, chances, words",
    [
        ([1, 2], [1], "same length"),
        ([1, 2], [0.5, 0.6], "add up to 1.1"),
        ([1, 2], [1.5, -0.5], "0 or more"),
        ([1, 2], [1, 0], "two different gains"),
    ],
)
def test_the_explorer_refuses_what_is_not_a_game(gains, chances, words):
    with pytest.raises(ValueError, match=words):
        display.sampling_explorer(gains, chances)


def sequences(total):
    return 1 if total <= 1 else sequences(total - 1) + sequences(total - 2)


def test_a_call_tree_has_every_call_in_order(shown):
    display.call_tree(sequences, 3)
    assert shown == ["A tree of 5 calls, in order: 3 gives 3; 2 gives 2; 1 gives 1; 0 gives 1; 1 gives 1."]


def test_a_call_tree_leaves_out_what_a_cache_answers(shown):
    @cache
    def cached(total):
        return 1 if total <= 1 else cached(total - 1) + cached(total - 2)

    display.call_tree(cached, 3)
    assert shown[0].startswith("A tree of 4 calls")
    with pytest.raises(ValueError, match="its cache has the answer"):
        display.call_tree(cached, 3)


def test_a_call_tree_refuses_what_it_cannot_draw():
    with pytest.raises(ValueError, match="more than 40 calls"):
        display.call_tree(sequences, 60)
    with pytest.raises(TypeError, match="without parentheses"):
        display.call_tree(sequences(3))


@pytest.mark.parametrize(
    "arguments, words",
    [
        ({"white": ("red", "red")}, "you mark red 12, and your rival marks red 12"),
        ({"white": ("blue", "red"), "color": ("red", 10)}, "you mark nothing. Refused: The red row is locked"),
        ({"white": ("yellow", None), "color": ("red", 10)}, "3. The color action: you mark red 10. Refused"),
        ({"white": (None, "yellow")}, "Your rival is refused"),
        ({}, "you take a penalty. Your sheet: red 2 4 5 7 9; yellow empty; green empty; blue empty; 1 penalty;"),
    ],
)
def test_a_worked_roll_is_played_by_the_rules(shown, arguments, words):
    display.qwixx_roll([6, 6, 4, 1, 1, 1], FIVE_REDS, FIVE_REDS, **arguments)
    assert words in shown[0]


def test_a_roll_that_ends_in_the_white_action_has_no_color_action(shown):
    display.qwixx_roll([6, 6, 1, 1, 1, 1], Sheet(green=(12, 11, 9, 7, 5, 2)), FIVE_REDS, white=(None, "red"))
    assert "There is no color action" in shown[0] and "you take a penalty" not in shown[0]


def test_a_table_can_start_in_the_middle_of_a_game():
    locked = Sheet(red=(2, 3, 4, 5, 6, 12))
    table = qwixx.Table(["a", "b"], seed=1, sheets=[FIVE_REDS, locked])
    assert table.turns[0].sheet == FIVE_REDS and table.turns[0].locked == {"red"}
    assert "red" not in {mark.row for move in table.turns[0].moves for mark in move.marks}
    with pytest.raises(ValueError, match="2 players, but 1 sheets"):
        qwixx.Table(["a", "b"], sheets=[locked])
    with pytest.raises(ValueError, match="already over"):
        qwixx.Table(["a", "b"], sheets=[locked, Sheet(penalties=4)])


def test_only_the_marks_of_the_color_action_are_dotted():
    marks = [qwixx.Mark("red", 7), qwixx.Mark("red", 6), qwixx.Mark("blue", 5)]
    shapes = qwixx_pictures.sheet_shapes(0, 0, Sheet(), ringed=marks, dotted=marks[1:])
    outlines = [shape for shape in shapes if isinstance(shape, Rect) and shape.fill == "none"]
    assert [bool(outline.dashes) for outline in outlines] == [True, False, True]


def test_a_printed_table_lines_up(capsys):
    display.print_table(["hands", "SD"], [[1, "0.98"], [100_000, 0]])
    assert capsys.readouterr().out == " hands    SD\n     1  0.98\n100000     0\n"
    with pytest.raises(ValueError, match="2 headings, but this row has 1"):
        display.print_table(["hands", "SD"], [[1]])


def test_a_heat_map_reads_along_its_rows(shown):
    display.heat_map(["a", "<b>"], {("a", "<b>"): 0.7, ("<b>", "a"): 0.3})
    assert shown[0].endswith("a wins 70%; <b> wins 30%.")
    with pytest.raises(ValueError, match="2 to 12 names"):
        display.heat_map(["a"], {})
