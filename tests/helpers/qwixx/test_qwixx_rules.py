"""Each numbered rule of chapter 8 with scripted dice, and properties of whole games."""

import pickle
from dataclasses import astuple
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import qwixx
from helpers.qwixx import COLORS, ROWS, IllegalMove, Mark, Move, Sheet, Table, house, moves, rules

PASS = Move()
RED_12, BLUE_2 = Mark("red", 12), Mark("blue", 2)


def table_after(marks, *rolls, players=2, first=0):
    """A table on whose earlier rolls each of `marks` (a Mark, and the seats that take it) was a white mark.

    The roller of such a roll takes a penalty unless listed, and the script is arranged so that `first` rolls next.
    """
    opening = [(min(6, mark.number - 1), mark.number - min(6, mark.number - 1), 1, 1, 1, 1) for mark, _ in marks]
    table = Table(["p"] * players, first=(first - len(marks)) % players, rolls=[*opening, *rolls, *[(3,) * 6] * 9])
    for mark, seats in marks:
        table.play([Move(mark) if turn.seat in seats else PASS for turn in table.turns])
        if table.turns[0].white_done:
            table.play([PASS])
    return table


def five(color, seats=(0, 1, 2)):
    return [(Mark(color, number), seats) for number in ROWS[color][:5]]


def test_rule_1_players_take_turns():
    assert [step.roller for step in qwixx.play_game([house.tidy] * 3, seed=1, first=2).steps[:4]] == [2, 0, 1, 2]
    for players in 1, 6:
        with pytest.raises(ValueError, match="two to five"):
            qwixx.play_game([house.tidy] * players)


def test_rule_2_left_to_right():
    turn = table_after([(Mark("red", 7), (0, 1)), (Mark("green", 5), (0, 1))], (3, 3, 1, 1, 1, 1)).turns[1]
    assert {move.white for move in turn.moves} == {Mark("yellow", 6), Mark("blue", 6), None}
    assert "rule 2" in turn.why_not(Move(Mark("red", 6)))


def test_rule_3_everyone_chooses_at_once():
    table = table_after([], (2, 3, 1, 1, 1, 1), players=3)
    assert all(turn.sheets == (Sheet(),) * 3 for turn in table.turns)
    table.play([Move(Mark(color, 5)) for color in COLORS[:3]])
    assert table.sheets == [Sheet(red=(5,)), Sheet(yellow=(5,)), Sheet(green=(5,))]


def test_rule_4_color_action():
    roller, other = table_after([], (2, 3, 4, 1, 1, 1)).turns
    assert {move.color.number for move in roller.moves if move.color and move.color.row == "red"} == {6, 7}
    assert roller.legal(Move(Mark("red", 5), Mark("red", 7))).skipped == 4
    assert Move(Mark("yellow", 5), Mark("yellow", 4)) not in roller.moves  # white comes first
    assert "Only the roller" in other.why_not(Move(color=Mark("red", 6)))


def test_rule_5_locking():
    assert "you have 4" in table_after(five("red")[:4], (6, 6, 1, 1, 1, 1)).turns[0].why_not(Move(RED_12))
    assert Move(Mark("red", 11), RED_12) in table_after(five("red")[:4], (5, 6, 6, 1, 1, 1)).turns[0].moves
    table = table_after(five("red"), (6, 6, 1, 1, 1, 1))
    table.play([Move(RED_12), PASS])
    assert (table.sheets[0].score, table.locked) == (28, {"red"})
    assert not any(mark.row == "red" for turn in table.turns for move in turn.moves for mark in move.marks)


def test_rule_6_locking_together():
    table = table_after([*five("red")[:4], (Mark("red", 6), (0, 1))], (6, 6, 1, 1, 1, 1), players=3, first=1)
    assert Move(RED_12) not in table.turns[2].moves
    table.play([Move(RED_12), Move(RED_12), PASS])
    assert [sheet.locks for sheet in table.sheets] == [("red",), ("red",), ()]


def test_rule_6_three_rows_can_be_locked():
    marks = [*five("red"), *five("yellow"), *five("blue"), (BLUE_2, (0, 1))]
    table = table_after(marks, (6, 6, 1, 1, 1, 1))
    table.play([Move(RED_12), Move(Mark("yellow", 12))])
    assert table.locked == {"red", "yellow", "blue"} and not table.turns


def test_rule_7_the_die_leaves_at_once():
    table = table_after(five("red"), (6, 6, 1, 1, 1, 1))
    table.play([Move(color=Mark("red", 7)), Move(RED_12)])
    [again] = table.turns
    assert again.white_done and again.is_roller and again.number == 6
    assert {move.color.row for move in again.moves[:-1]} == {"yellow", "green", "blue"}
    table.play([PASS])
    assert table.sheets[0] == Sheet(red=(2, 3, 4, 5, 6), penalties=1)


def test_rule_8_only_a_roller_who_marked_nothing_is_penalized():
    table = table_after([], (2, 3, 1, 1, 1, 1))
    table.play([PASS, PASS])
    assert [sheet.score for sheet in table.sheets] == [-5, 0]
    table = table_after(five("red"), (6, 6, 1, 1, 1, 1))
    table.play([Move(Mark("blue", 12)), Move(RED_12)])
    table.play([PASS])
    assert table.sheets[0].penalties == 0


def test_rule_9_fourth_penalty():
    game = qwixx.play_game([lambda turn: PASS] * 2, seed=1)
    assert (game.scores, game.winners, len(game.rolls)) == ([-20, -15], [1], 7)


@pytest.mark.parametrize("move", [PASS, Move(color=Mark("green", 7))])
def test_rule_9_no_color_action_or_penalty_after_the_white_action_ends_it(move):
    table = table_after([*five("red"), *five("blue"), (BLUE_2, (0, 1))], (6, 6, 1, 1, 1, 1))
    before = table.sheets[0]
    assert table.turns[0].ends_game(Move(RED_12)) and Move(RED_12, Mark("green", 7)) not in table.turns[0].moves
    table.play([move, Move(RED_12)])
    assert table.sheets[0] == before and not table.turns


def test_rule_10_scores_and_ties():
    assert Sheet((2, 3, 4, 5), (2, 3, 4), ROWS["green"][:8], ROWS["blue"][:7], penalties=2).score == 70
    table = table_after([*five("red"), *five("blue"), (BLUE_2, (0, 1))], (6, 6, 1, 1, 1, 1))
    table.play([Move(RED_12)] * 2)
    assert table.game.winners == [0, 1] and table.game.share(0) == 0.5


def rulebook_moves(turn):
    """The legal moves by brute force, with none of the engine's caching."""

    def may(mark, rows, locked):
        row = rows[mark.row]
        right = not row or mark.column > ROWS[mark.row].index(row[-1])
        return mark.row not in locked and right and (mark.column < 10 or len(row) >= 5)

    whites = [] if turn.white_done else [Mark(color, turn.dice.white_sum) for color in COLORS]
    colors = [Mark(c, white + getattr(turn.dice, c)) for c in COLORS for white in turn.dice[:2]] * turn.is_roller
    for white, color in product([None, *whites], [None, *colors]):
        rows, locked = {c: list(turn.sheet.row(c)) for c in COLORS}, set(turn.locked)
        if white:
            if not may(white, rows, locked):
                continue
            rows[white.row].append(white.number)
            locked |= {white.row} if white.column == 10 else set()
        if not color or (len(locked) < 2 and may(color, rows, locked)):
            yield Move(white, color)


def plain_moves(turn):
    if turn.white_done:
        return rules.moves_when_asked_again(turn.sheet, turn.dice, turn.locked, turn.white_mark is not None)
    return rules.legal_moves(turn.sheet, turn.dice, turn.locked, turn.is_roller)


def rows_of(color):
    """Any row that is not locked, and often one that is just long enough to lock, or just too short."""
    columns = st.sets(st.integers(0, 9), max_size=10) | st.sets(st.integers(0, 7), min_size=4, max_size=5)
    return columns.map(lambda chosen: tuple(ROWS[color][column] for column in sorted(chosen)))


@settings(max_examples=300)
@given(
    st.builds(Sheet, *map(rows_of, COLORS)),
    st.builds(qwixx.Dice, *[st.sampled_from([1, 6]) | st.integers(1, 6)] * 6),
    st.frozensets(st.sampled_from(COLORS), max_size=1),
)
def test_the_fast_moves_are_the_plain_ones_in_the_same_order(sheet, dice, locked):
    boxes = moves.open_boxes(sheet, locked)
    pairs = [
        (moves.roller_moves(boxes, dice, locked), rules.legal_moves(sheet, dice, locked)),
        (moves.white_moves(boxes, dice), rules.legal_moves(sheet, dice, locked, is_roller=False)),
    ]
    for marked in False, True:
        again = rules.moves_when_asked_again(sheet, dice, locked, marked)
        pairs.append((moves.color_moves(boxes, dice, locked, marked), again))
    for fast, plain in pairs:
        assert list(map(astuple, fast)) == list(map(astuple, plain))


def test_rows_may_be_lists_and_are_never_changed():
    red = [3, 4]
    sheet = Sheet(red=red)
    assert (sheet.score, sheet.skipped, sheet.with_mark(Mark("red", 5)).red) == (3, 1, (3, 4, 5))
    assert Table("ab", seed=1, sheets=[sheet, Sheet()]).turns[0].sheet == Sheet(red=(3, 4))
    assert red == [3, 4]


def test_a_call_of_the_wrong_shape_is_named():
    with pytest.raises(ValueError, match="that is 2, not 1"):
        Table("ab", seed=1).play([Move()])
    with pytest.raises(ValueError, match="that is 2, not 3"):
        Table("ab", seed=1).play([Move()] * 3)
    with pytest.raises(TypeError, match="takes a list"):
        Table("ab", seed=1).play(Move())
    with pytest.raises(TypeError, match="list of strategies"):
        qwixx.play_game(house.tidy, house.tidy)


@given(
    st.integers(0, 10**9), st.lists(st.sampled_from([house.thrifty, house.tidy, house.greedy]), min_size=2, max_size=5)
)
def test_whole_games(seed, strategies):
    def checked(strategy):
        def play(turn):
            assert len(set(turn.moves)) == len(turn.moves) and set(turn.moves) == set(rulebook_moves(turn))
            assert list(map(astuple, turn.moves)) == list(map(astuple, plain_moves(turn)))
            move = strategy(turn)
            assert turn.sheet_after(move).skipped - turn.sheet.skipped == move.skipped
            return move

        return play

    game = qwixx.play_game([checked(strategy) for strategy in strategies], seed=seed)
    over = [len(step.locked) >= 2 or any(sheet.penalties == 4 for sheet in step.sheets) for step in game.steps]
    assert over == [False] * (len(over) - 1) + [True]
    assert qwixx.play_game(strategies, rolls=game.rolls).steps == game.steps
    assert pickle.loads(pickle.dumps(game)).scores == game.scores


def test_find_accepts_just_the_listed_moves():
    marks = [None, *(Mark(color, number) for color in COLORS for number in ROWS[color])]
    locking = [*five("red"), *five("blue"), (BLUE_2, (0, 1))]
    tables = [table_after(locking, (6, 6, 1, 1, 1, 1)), *(Table("ab", seed) for seed in range(12))]
    asked_again = set()
    for table in tables:
        while table.turns:
            for turn in table.turns:
                found = {(w, c): move for w in marks for c in marks if (move := table.find(turn.seat, w, c))}
                assert found.keys() == {(move.white, move.color) for move in turn.moves}
                assert all(turn.legal(Move(*halves)) is move for halves, move in found.items())
                asked_again |= {turn.white_mark is None} if turn.white_done else set()
            table.play([house.thrifty(turn) for turn in table.turns])
        with pytest.raises(ValueError, match="has ended"):
            table.play([])
    assert asked_again == {True, False}


@given(st.integers(0, 10**9))
def test_dice_depend_on_the_seed_alone(seed):
    one, other = (qwixx.play_game([strategy] * 2, seed=seed).rolls for strategy in (house.random, house.tidy))
    assert one[:7] == other[:7]


def test_memory_lasts_one_game_and_turns_are_read_only():
    seen = []

    def counting(turn):
        turn.memory["asked"] = turn.memory.get("asked", 0) + 1
        seen.append(turn.memory["asked"])
        with pytest.raises(AttributeError):
            turn.number = 0
        return PASS

    for _ in range(2):
        qwixx.play_game([counting, lambda turn: PASS], seed=1)
    assert seen == [1, 2, 3, 4, 5, 6, 7] * 2


@pytest.mark.parametrize(
    "move, words", [(None, "return statement"), ("red", "must return a Move"), (Move(RED_12), "rule 3")]
)
def test_illegal_moves_name_player_roll_and_rule(move, words):
    def clumsy(turn):
        return move

    with pytest.raises(IllegalMove, match=f"clumsy .*roll 1.*{words}") as caught:
        qwixx.play_game([house.tidy, clumsy], rolls=[(1, 2, 3, 4, 5, 6)])
    assert caught.value.turn.dice == (1, 2, 3, 4, 5, 6)
