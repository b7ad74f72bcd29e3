"""The deals come from the War article, with results from running its R code. The counts are exact enumerations."""

from collections import Counter
from itertools import permutations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import war
from helpers.war.rules import household, ties_to_pot

piles = st.lists(st.integers(1, 6), min_size=1, max_size=6)


def test_six_card_game():
    game = war.play([4, 6, 5, 7, 3, 6], [6, 2, 1, 7, 8, 7])
    assert (game.outcome, game.winner, game.rounds, game.counts[0]) == ("won", 2, 29, (6, 6))


def test_ten_card_game():
    game = war.play([2, 3, 1, 2, 9, 1, 9, 2, 3, 6], [4, 10, 6, 4, 4, 5, 6, 9, 6, 3])
    assert (game.winner, game.rounds) == (2, 228)
    assert [r for r, (held, _) in enumerate(game.counts) if held == 1] == [38, 115, 130, 227]
    assert game.counts[189] == game.counts[198] == (10, 10)


@pytest.mark.parametrize(
    "pile1, pile2, start",
    [
        ([2, 1, 3], [2, 3, 1], 3),
        ([2, 3, 1, 4], [4, 3, 1, 2], 8),
        ([2, 3, 1, 5, 4], [1, 5, 4, 2, 3], 21),
        ([2, 3, 1, 6, 5, 4], [1, 6, 5, 2, 3, 4], 92),
        ([2, 3, 1, 10, 8, 6, 5, 7, 9, 4], [6, 4, 2, 10, 3, 9, 5, 1, 8, 7], 193_696),
    ],
)
def test_endless_deals(pile1, pile2, start):
    game = war.play(pile1, pile2)
    assert (game.outcome, game.winner, game.cycle_start, game.cycle_length) == ("endless", None, start, len(pile1))
    assert game.position(start) == game.position(game.rounds)


def test_three_card_loop_by_round():
    game = war.play([2, 1, 3], [2, 3, 1])
    expected = [((1, 3, 2), (3, 1, 2)), ((3, 2), (1, 2, 3, 1)), ((2, 3, 1), (2, 3, 1))]
    assert [game.position(r)[:2] for r in (1, 2, 3)] == expected


@pytest.mark.parametrize("n, expected", [(4, {"same": 574, 18: 2}), (5, {"same": 12_816, 48: 1_584})])
def test_every_deal_without_repeats(n, expected):
    def fate(game):
        pile1, pile2, _ = game.position(game.cycle_start)
        return "same" if pile1 == pile2 else game.cycle_length

    assert Counter(fate(war.play(*deal)) for deal in product(permutations(range(1, n + 1)), repeat=2)) == expected


@pytest.mark.parametrize("n, ended, endless", [(3, 318, 411), (4, 29_666, 35_870)])
def test_every_deal_with_repeats(n, ended, endless):
    deals = product(product(range(1, n + 1), repeat=n), repeat=2)
    tally = Counter((war.play(a, b).outcome, max(a) == max(b)) for a, b in deals)
    assert (tally["won", False], tally["won", True]) == (ended, 0)
    assert tally["endless", False] + tally["endless", True] == endless
    assert n == 3 or tally["endless", False] == 794


def test_share_of_endless_deals_with_distinct_ranks():
    rng = np.random.default_rng(1)
    decks = [rng.permutation(10) for _ in range(8000)]
    share = np.mean([war.play(deck[:5], deck[5:]).outcome == "endless" for deck in decks])
    assert share == pytest.approx(395_940 / 3_628_800, abs=0.012)


@pytest.mark.parametrize("short_loses, mean", [(False, 270.6), (True, 236.5)])
def test_household_lengths(short_loses, mean):
    rng = np.random.default_rng(1)
    lengths = [war.play_household(rng, short_loses).rounds for _ in range(2500)]
    assert np.mean(lengths) == pytest.approx(mean, abs=3 * np.std(lengths) / 50)


def test_a_war_takes_three_cards_face_down():
    import random

    after = household(war.Position((5, 2, 2, 2, 9, 7), (5, 14, 14, 14, 3, 8)), random.Random(0), False)
    assert (len(after.pile1), after.pile2) == (11, (8,))


def test_pot():
    tied = ties_to_pot(war.Position((5, 2, 1), (5, 9, 3)))
    assert tied == ((2, 1), (9, 3), (5, 5))
    assert ties_to_pot(tied) == ((1,), (3, 9, 2, 5, 5), ())
    assert war.play([5], [5], ties="pot").outcome == "drawn"
    assert war.play([5], [5, 1], ties="pot").winner == 2


def test_limit():
    deal = [4, 6, 5, 7, 3, 6], [6, 2, 1, 7, 8, 7]
    assert [war.play(*deal, limit=limit).outcome for limit in (28, 29)] == ["undecided", "won"]


@given(piles, piles)
def test_a_round_keeps_the_cards_and_its_arguments(pile1, pile2):
    before = list(pile1), list(pile2)
    after1, after2 = war.draw(pile1, pile2)
    assert (pile1, pile2) == before
    assert sorted(after1 + after2) == sorted(pile1 + pile2)
    assert war.draw(np.array(pile2), tuple(pile1)) == (after2, after1)


@given(piles, piles, st.sampled_from(["return", "pot"]))
def test_counts_match_positions(pile1, pile2, ties):
    game = war.play(pile1, pile2, ties=ties)
    for number in {0, game.rounds // 2, game.rounds}:
        assert tuple(map(len, game.position(number)[:2])) == game.counts[number]


@pytest.mark.parametrize("pile, words", [([], "empty"), (["K"], "'K'"), ("465", "list of cards"), ([1.5], "whole")])
def test_bad_piles(pile, words):
    with pytest.raises((ValueError, TypeError), match=words):
        war.play(pile, [1])


def test_a_deal_takes_whole_numbers_however_they_are_written():
    assert war.deal(10.0, seed=1) == war.deal(10, seed=1)
    with pytest.raises(ValueError, match="cards is 2.5"):
        war.deal(2.5)
