"""The rules, card by card. Tables and scripts come from Simulating Games with R, run under R 4.2."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import blackjack as bj
from helpers.blackjack.rules import first_allowed


def gain(cards, strategy=bj.strategy_simple, rules=bj.Rules(), bet=1):
    shoe = bj.scripted_shoe([*cards, 9])
    result = bj.play_hand(shoe, strategy, bet, rules)
    assert shoe(1) == [9], "the round did not use exactly its cards"
    return result


def always(answer):
    return lambda mine, dealer_face_up: answer


def test_the_nine_hands():
    hands = [[10, 1], [10, 5, 6], [10, 1, 1], [7, 6, 1, 5], [3, 6, 1, 1], [2, 3, 4, 10], [5, 1, 9, 1, 1], [5, 10, 7]]
    assert [bj.hand_value(hand) for hand in [*hands, [10, 9, 1, 1, 1]]] == [21.5, 21, 12, 19, 21, 19, 17, 0, 0]
    assert bj.hand_value(np.array([1, 1, 1, 6])) == 19


@given(st.lists(st.integers(1, 10), min_size=1, max_size=9))
def test_hand_value_against_every_choice_of_aces(cards):
    best = max((t for high in range(cards.count(1) + 1) if (t := sum(cards) + 10 * high) <= 21), default=0)
    assert bj.hand_value(cards) == (21.5 if sorted(cards) == [1, 10] else best)


def test_winnings_table():
    values = [0, 16, 19, 20, 21, 21.5]
    expected = [[-1, 1, 1, 1, 1, 1.5], [-1, 0, 1, 1, 1, 1.5], [-1, -1, 0, 1, 1, 1.5]]
    expected += [[-1, -1, -1, 0, 1, 1.5], [-1, -1, -1, -1, 0, 1.5], [-1, -1, -1, -1, -1, 0]]
    assert bj.winnings(np.array(values)[:, None], values).tolist() == expected
    assert [[bj.winnings(dealer, mine) for mine in values] for dealer in values] == expected


def test_the_printed_games():
    assert gain([10, 5, 8, 4, 1, 6]) == 1
    assert gain([6, 3, 10, 6, 7], bet=7) == -7
    hands = [6, 7, 10, 4, 8], [10, 10, 9, 6, 10], [7, 10, 10, 2, 10], [4, 5, 2, 7, 8, 3], [7, 1, 10, 4, 4]
    assert (20 + np.cumsum([gain(hand) for hand in hands])).tolist() == [21, 20, 19, 18, 18]
    shoe = bj.scripted_shoe([2, 3, 5, 10, 9, 3])
    dealer, player = bj.new_hand(shoe), bj.new_hand(shoe)
    player, dealer = bj.hit(player), bj.hit(dealer)
    assert bj.winnings(bj.hand_value(dealer.cards), bj.hand_value(player.cards)) == -1


def test_doubles_and_splits():
    assert gain([10, 9, 5, 6, 10], always("D")) == 2
    assert gain([10, 9, 2, 3, 2], always("D")) == -2
    assert gain([10, 9, 1, 1, 10, 10], always("PS")) == 2  # 21 after a split is no natural
    assert gain([10, 9, 1, 1, 1, 1], always("PH")) == -2  # aces are split once, and get one card each
    assert gain([10, 7, *[10] * 8], always("PS")) == 4  # four hands at most
    assert gain([10, 7, 5, 5, 6, 6, 10, 10], always("PDS")) == 4
    assert gain([10, 7, 5, 5, 6, 6], always("PDS"), bj.Rules(double_after_split=False)) == -2


def test_rule_switches():
    assert gain([1, 10, 5, 6, 10], always("D")) == -2
    assert gain([1, 10, 5, 6], always("D"), bj.CASINO) == -1
    assert gain([10, 1, 1, 10], always("S"), bj.CASINO) == 0
    assert gain([7, 7, 7, 1, 10], always("S"), bj.Rules(natural_pays=1.2)) == 1.2
    assert gain([1, 6, 10, 8], always("S")) == 1
    assert gain([1, 6, 2, 10, 8], always("S"), bj.Rules(hits_soft_17=True)) == -1


def test_a_shoe_never_runs_dry():
    rules = replace(bj.CASINO, decks=1, penetration=1, max_hands=8)
    shoe = bj.shoe_for(rules, seed=1)
    assert all(abs(bj.play_hand(shoe, always("PH"), rules=rules)) <= 8 for _ in range(3000))


def test_true_count_divides_by_the_decks_that_remain():
    shoe = bj.FiniteShoe(bj.CASINO, seed=1)
    running = sum(bj.HI_LO[card] for card in shoe(208))
    assert running and shoe.true_count == running / 2


@pytest.mark.parametrize(
    "mistake, words",
    [
        (lambda: bj.hand_value([11, 10]), "ace as 1"),
        (lambda: bj.hand_value(["K", 2]), "'K'"),
        (lambda: bj.split_pair(bj.new_hand(bj.scripted_shoe([4, 2]))), "Only a pair"),
        (lambda: gain([10, 9, 5, 6], always("X")), "unknown action"),
        (lambda: gain([10, 9, 5, 6], always(None)), "return statement"),
        (lambda: gain([10, 9, 5, 6], always("P")), "cannot split"),
        (lambda: bj.play_hand(bj.scripted_shoe([10, 9, 5]), always("S")), "run out"),
        (lambda: bj.Rules(decks=0), "decks"),
        (lambda: bj.expected_return(bj.strategy_simple, bj.CASINO), "infinite deck"),
        (lambda: bj.simulate(bj.strategy_simple, 0), "number of hands"),
    ],
)
def test_mistakes_are_explained(mistake, words):
    with pytest.raises(ValueError, match=words):
        mistake()


@pytest.mark.parametrize("face_up", range(1, 11))
def test_the_suggested_fallback_is_the_better_of_hit_and_stand(face_up):
    for cards in (1, 2, 5), (1, 2, 4), (1, 2, 6), (2, 3, 6), (2, 4, 6), (3, 4, 6), (4, 4, 8), (5, 6, 6), (9, 9):
        values = bj.action_values(cards, face_up, bj.Rules(peek=True))
        better = max("HS", key=values.get)
        with pytest.raises(ValueError, match=f"such as 'D{better}'"):
            first_allowed("D", "HS", cards, face_up)


@pytest.mark.parametrize(
    "call",
    [
        "bj.total([11, 6])",
        "bj.is_soft([11, 6])",
        "bj.Rules().dealer_hits((11, 6))",
        "bj.best_strategy()([10, 6], 11)",
        "bj.best_strategy()([11, 6], 10)",
        "bj.strategy_simple([10, 10], 11)",
        "bj.action_values([10, 6], 11)",
        "bj.dealer_outcomes(11)",
    ],
)
def test_an_ace_written_as_11_is_refused(call):
    with pytest.raises(ValueError, match="write an ace as 1"):
        eval(call)


@pytest.mark.parametrize("switch", ["hits_soft_17", "peek", "can_double", "double_after_split"])
def test_a_switch_is_true_or_false(switch):
    with pytest.raises(ValueError, match=f"{switch} is True or False, not 'no'"):
        bj.Rules(**{switch: "no"})


@pytest.mark.parametrize(
    "call",
    [
        "bj.simulate(bj.strategy_simple, 100, 1)",
        "bj.record(bj.strategy_simple, 100, 1)",
        "bj.expected_return(bj.strategy_simple, 1)",
        "bj.play_hand(bj.infinite_shoe(), bj.strategy_simple, 1, 1)",
        "bj.best_strategy(6)",
        "bj.shoe_for(1)",
    ],
)
def test_a_number_in_the_place_of_the_rules_is_named(call):
    with pytest.raises(TypeError, match="rules should be a Rules"):
        eval(call)


def test_arrays_are_paid_as_single_hands_are():
    values = [*range(22), bj.NATURAL]
    table = bj.winnings(np.array(values)[:, None], values, 1.2)
    assert table.tolist() == [[bj.winnings(dealer, player, 1.2) for player in values] for dealer in values]
