"""The widgets' behavior without a browser. test_browser.py clicks them in a real one."""

from xml.etree import ElementTree

import pytest

from helpers import blackjack as bj
from helpers import display, qwixx
from helpers.display.war_widget import parse_pile
from helpers.qwixx import Mark, house


def press(panel, label):
    todo = list(panel.children)
    for widget in todo:
        todo += getattr(widget, "children", ())
    next(widget for widget in todo if getattr(widget, "description", "") == label).click()


@pytest.mark.parametrize("text", ["4 6 5", "4,6,5", "c(4,6,5)", " [4, 6, 5] "])
def test_typed_piles(text):
    assert parse_pile(text) == [4, 6, 5]


def test_war_stepper():
    stepper = display.war_stepper([2, 1, 3], [2, 3, 1], seed=1)
    press(stepper, "Next")
    assert "2 ties 2" in stepper.picture.value
    press(stepper, "Last")
    assert "Endless" in stepper.picture.value and "loop" in stepper.picture.value
    stepper.boxes[0].value = "<b>K"
    press(stepper, "Play these")
    assert "&lt;b&gt;K" in stepper.message.value
    press(stepper, "Deal")
    assert stepper.step == 0 and not stepper.message.value


def test_blackjack_table_hides_the_dealers_card_and_pays_out():
    table = display.blackjack_table(shoe=bj.scripted_shoe([10, 7, 8, 8, 3, 10, 10]))
    assert "Dealer shows 10" in table.picture.value and ">7<" not in table.picture.value
    for label in "Split", "Double", "Stand":
        press(table, label)
    assert table.bankroll == 23
    press(table, "Deal")
    assert "run out" in table.message.value


def test_a_strategys_error_is_shown():
    table = display.blackjack_table(lambda mine, up: 1 / 0, seed=2)
    press(table, "Strategy's move")
    assert "ZeroDivisionError" in table.message.value


def test_rules_explorer():
    explorer = display.rules_explorer()
    assert "0.51%" in explorer.picture.value
    explorer.switches["hits_soft_17"].value = True
    assert "0.73%" in explorer.picture.value and "Ringed" in explorer.picture.value


@pytest.mark.parametrize("seed", range(6))
def test_a_whole_game_by_clicking(seed):
    sheet = display.qwixx_sheet(house.thrifty, house.tidy, seed=seed)
    while sheet.table.turns:
        turn, steps = sheet.table.turns[0], len(sheet.table.steps)
        move = house.thrifty(turn)
        for mark in move.marks:
            sheet.boxes[mark].click()
        if sheet.table.turns and sheet.table.turns[0] is turn:
            sheet.finish.click()
        assert not sheet.message.value
        if len(sheet.table.steps) > steps and not sheet.table.locked:
            assert sheet.table.sheets[0] == turn.sheet_after(move)
    assert "Game over" in sheet.picture.value


def test_a_refused_click_names_its_rule():
    sheet = display.qwixx_sheet(seed=4)
    sheet.boxes[Mark("red", 12)].click()
    assert "rule 4" in sheet.message.value and not sheet.table.steps


def test_names_stay_text_in_a_replay():
    def strategy(turn):
        return house.tidy(turn)

    strategy.__name__ = '<i>"$x$'
    replay = display.qwixx_replay(qwixx.play_game([strategy] * 5, seed=1))
    press(replay, "Last")
    assert "Game over" in "".join(ElementTree.fromstring(replay.picture.value).itertext())


@pytest.mark.parametrize(
    "make", [display.war_stepper, display.blackjack_table, display.qwixx_sheet, display.rules_explorer]
)
def test_each_widget_carries_a_described_picture(make):
    data, metadata = make()._repr_mimebundle_()
    assert data["image/png"].startswith("iVBOR") and len(metadata["image/png"]["alt"]) > 40


def test_game_objects_have_pictures():
    turn = qwixx.Table("ab", seed=1).turns[0]
    for kind, thing in (qwixx.Turn, turn), (qwixx.Sheet, turn.sheet), (qwixx.Move, turn.moves[0]):
        assert display.PICTURES[kind](thing)[0]["image/png"].startswith("iVBOR")
