"""The widgets' behavior without a browser. test_browser.py clicks them in a real one."""

import sys
from xml.etree import ElementTree

import pytest

from helpers import blackjack as bj
from helpers import display, progress, qwixx, war
from helpers.checks.running import explain
from helpers.display.panel import PLAYING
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


def tick(stepper, start=False):
    """What the browser sends for each beat of Autoplay."""
    stepper.autoplay.set_state({"value": stepper.autoplay.value + 1} | ({PLAYING: True} if start else {}))


@pytest.mark.parametrize("label, step", [("Deal", 0), ("Play these", 0), ("First", 0), ("Back", 1), ("Last", 29)])
def test_a_button_stops_autoplay_even_if_a_tick_is_on_its_way(label, step):
    stepper = display.war_stepper(seed=1)
    tick(stepper, start=True)
    tick(stepper)
    assert stepper.step == 2
    press(stepper, label)
    tick(stepper)
    assert stepper.step == step and not getattr(stepper.autoplay, PLAYING)


def test_autoplay_stops_at_the_end_and_starts_again_from_the_beginning():
    stepper = display.war_stepper([2], [1])
    tick(stepper, start=True)
    tick(stepper)
    assert stepper.step == 1 and not getattr(stepper.autoplay, PLAYING)
    tick(stepper, start=True)
    assert stepper.step == 0 and getattr(stepper.autoplay, PLAYING)


def test_a_game_keeps_one_size_so_that_the_buttons_stay_put():
    replay = display.qwixx_replay(qwixx.play_game([house.tidy] * 3, seed=1))
    for stepper in replay, display.war_stepper(draw=forgets_ties):
        sizes = set()
        for step in range(stepper.slider.max + 1):
            stepper.go_to(step)
            sizes.add(stepper.scene()[:2])
        assert len(sizes) == 1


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
            sheet.last_press = 0  # as if some time had passed
            sheet.finish.click()
        assert not sheet.message.value
        if len(sheet.table.steps) > steps and not sheet.table.locked:
            assert sheet.table.sheets[0] == turn.sheet_after(move)
    assert "Game over" in sheet.picture.value


def test_a_refused_click_names_its_rule():
    sheet = display.qwixx_sheet(seed=4)
    sheet.boxes[Mark("red", 12)].click()
    assert "rule 4" in sheet.message.value and not sheet.table.steps


def test_a_check_shows_the_whole_of_an_illegal_move_and_marks_any_other_cut():
    with pytest.raises(qwixx.IllegalMove) as raised:
        qwixx.play_game([lambda turn: None, house.tidy], seed=1)
    assert explain(raised.value) == f"IllegalMove: {raised.value}"
    assert explain(ValueError("x" * 999)) == f"ValueError: {'x' * 400} …"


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


def test_the_war_stepper_does_not_show_the_future():
    short, endless = (display.war_stepper([9, 1], pile) for pile in ([2, 3], [2, 9]))
    assert short.curve(252, 900) == endless.curve(252, 900)
    press(endless, "Next")
    assert "loop" not in endless.picture.value


def test_the_war_stepper_says_that_it_is_working_and_takes_a_limit():
    stepper, notes = display.war_stepper(limit=5, seed=1), []
    press(stepper, "Last")
    assert "give war_stepper a larger limit=" in stepper.picture.value and stepper.step == 5
    stepper.message.observe(lambda change: notes.append(change["new"]), "value")
    press(stepper, "Deal")
    assert "Playing the whole game" in notes[0] and notes[-1] == ""


def forgets_ties(pile1, pile2):
    if pile1[0] > pile2[0]:
        return pile1[1:] + [pile1[0], pile2[0]], pile2[1:]
    return pile1[1:], pile2[1:] + [pile2[0], pile1[0]]


def never_returns(pile1, pile2):
    while True:
        pass


@pytest.mark.parametrize(
    "draw, step, words",
    [
        (war.draw, 0, "follows the rules in all 29 rounds"),
        (forgets_ties, 4, "So the rules give: [3, 6, 6, 2, 5, 1, 7] and [8, 7, 6, 4, 7]"),
        (lambda a, b: None, 1, "returned None, not two lists"),
        (lambda a, b: (a[1:], b[1:] + [[b[0]]]), 1, "not two lists of cards"),
        (lambda a, b: a[9], 1, "raised IndexError"),
        (never_returns, 1, "ran out of time"),
    ],
)
def test_the_war_stepper_plays_the_readers_draw(draw, step, words, monkeypatch):
    monkeypatch.setattr(display.tracing, "MAX_SECONDS", 1)
    stepper = display.war_stepper(draw=draw)
    assert stepper.step == step and words in stepper.scene().description


@pytest.mark.parametrize("action", ["Double", "Split"])
def test_no_stake_is_larger_than_the_bankroll(action):
    table = display.blackjack_table(shoe=bj.scripted_shoe([10, 10, 8, 8, 2, 2]), bankroll=1)
    press(table, action)
    assert "does not cover" in table.message.value and len(table.round.hands[0].cards) == 2
    press(table, "Stand")
    assert table.bankroll == 0


def test_a_typed_bet_is_used_as_typed_from_the_next_deal():
    table = display.blackjack_table(shoe=bj.scripted_shoe([10, 10, 9, 9] * 3))
    table.bet.value = 2.5
    assert "starts with the next Deal" in table.message.value
    for label in "Stand", "Deal", "Stand":
        press(table, label)
    assert table.bankroll == 16.5
    table.bet.value = -3
    press(table, "Deal")
    assert "smallest bet is 1" in table.message.value and table.round.is_over


@pytest.mark.parametrize(
    "first, second, words",
    [
        (("red", 6), ("red", 7), "white action comes first"),
        (("red", 6), ("yellow", 8), "red 6 used the color action"),
        (("green", 7), ("blue", 7), "green 7 used the white action"),
        (("green", 7), ("green", 9), "to the left of your green 7"),
        (("green", 7), ("blue", 9), "make 5 or 6, not 9"),
    ],
)
def test_a_second_mark_is_refused_for_the_true_reason(first, second, words):
    sheet = display.qwixx_sheet(seed=4)
    for box in first, second:
        sheet.boxes[Mark(*box)].click()
    assert words in sheet.message.value


def after_one_roll():
    sheet = display.qwixx_sheet(seed=4)
    for box in ("red", 7), ("green", 9):
        sheet.boxes[Mark(*box)].click()
    return sheet


def test_a_double_click_on_pass_takes_no_penalty(monkeypatch):
    monkeypatch.setattr(display.sheet_widget, "DOUBLE_CLICK_SECONDS", 60)
    sheet = after_one_roll()
    sheet.last_press = -1e9
    sheet.finish.click()
    sheet.finish.click()
    assert sheet.table.sheets[0].penalties == 0 and "your own roll" in sheet.message.value
    sheet.finish.click()
    assert sheet.table.sheets[0].penalties == 1 and "Last roll: You took a penalty" in sheet.picture.value
    press(sheet, "Undo")
    assert "A finished roll stands" in sheet.message.value


def test_a_game_in_progress_is_not_thrown_away_without_asking():
    sheet = after_one_roll()
    press(sheet, "New game")
    assert sheet.table.steps and "not over" in sheet.message.value
    sheet = after_one_roll()
    sheet.choice.value = house.tidy
    assert sheet.table.steps and "play against tidy" in sheet.message.value
    press(sheet, "New game")
    assert not sheet.table.steps and sheet.game.names[1] == "tidy"


def test_a_finished_game_can_be_replayed_and_says_why_it_ended():
    sheet = display.qwixx_sheet(seed=4)
    while sheet.table.turns:
        sheet.play(sheet.table.turns[0].moves[-1])
    press(sheet, "Replay this game")
    [replay] = sheet.replay.children
    assert "You took a penalty; default passed." in replay.picture.value
    press(replay, "Last")
    assert "Game over: You took a fourth penalty" in replay.picture.value


def test_a_move_is_announced_but_opening_a_widget_is_not():
    stepper = display.war_stepper()
    assert not stepper.spoken.value
    press(stepper, "Next")
    assert "aria-live" in stepper.spoken.value and "Round 1: 6 beats 4" in stepper.spoken.value


def test_in_a_notebook_a_progress_bar_is_not_red_and_clears_itself(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    list(progress.progress_bar(True, iterable=range(3), disable=False))
    out, err = capsys.readouterr()
    assert not err and "0/3" in out and not out.split("\r")[-2].strip()
