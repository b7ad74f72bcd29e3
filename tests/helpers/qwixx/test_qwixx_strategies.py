"""The house ladder and `compare`. The figures for default and thrifty come from an independent simulation."""

from itertools import pairwise

import numpy as np
import pytest

from helpers import qwixx
from helpers.checks.fingerprints import fixed_positions
from helpers.qwixx import house, network, training


def test_default_obeys_its_four_rules():
    for turn in fixed_positions():
        move = qwixx.default_strategy(turn)
        singles = [other.marks[0].column for other in turn.moves if len(other.marks) == 1]
        if turn.is_roller and singles and not turn.white_mark:
            assert [mark.column for mark in move.marks] == [min(singles)]
        else:
            assert not move.marks


def test_default_draws_a_tied_color_evenly():
    turns = [qwixx.Table("ab", seed, rolls=[(1, 2, 2, 6, 1, 1)]).turns[0] for seed in range(1000)]
    assert np.mean([house.default(turn).marks[0].row == "red" for turn in turns]) == pytest.approx(0.5, abs=0.05)


def test_default_figures():
    games = [qwixx.play_game([house.default] * 2, seed=seed, first=seed % 2) for seed in range(3000)]
    scores = np.array([game.scores for game in games])
    assert scores.mean() == pytest.approx(63.5, abs=0.9)
    assert scores.std() == pytest.approx(20.4, abs=0.7)
    assert np.mean([len(game.rolls) for game in games]) == pytest.approx(47.9, abs=0.5)
    assert qwixx.compare(house.random, house.default, 2000, 1).win_rate == pytest.approx(0.03, abs=0.015)
    assert qwixx.compare(house.thrifty, house.default, 2000, 1).win_rate == pytest.approx(0.985, abs=0.009)


def test_thrifty_follows_its_formula():
    def value(move):
        return 1.5 * len(move.marks) - move.skipped + 3 * bool(move.locks) - 2.2 * move.penalty

    for turn in fixed_positions():
        assert value(house.thrifty(turn)) == max(map(value, turn.moves))


@pytest.mark.parametrize("lower, upper", list(pairwise(house.LADDER)))
def test_each_rung_beats_the_one_below(lower, upper):
    assert (
        qwixx.compare(
            house.LADDER[upper], house.LADDER[lower], 2400 if upper == "champion" else 600, 1, progress=False
        ).interval[0]
        > 0.5
    )


def test_champion():
    assert qwixx.compare(house.champion, house.thrifty, 1000, 1, progress=False).win_rate > 0.6
    table = [house.champion, house.planner, house.thrifty, house.tidy]
    games = [qwixx.play_game(table, seed=seed, first=seed % 4) for seed in range(400)]
    assert np.argmax([sum(game.share(seat) for game in games) for seat in range(4)]) == 0


def test_training_is_seeded_and_gives_weights_of_the_stored_shape(monkeypatch):
    monkeypatch.setattr(training, "GAMES_IN_STEP", 6)
    first, second = training.train(1, seed=1), training.train(1, seed=1)
    assert all(map(np.array_equal, first, second))
    assert [w.shape for w in first] == [w.shape for w in network.trained_weights()]


def test_compare_swaps_seats_on_the_same_dice():
    result = qwixx.compare(house.thrifty, house.thrifty, 200, seed=1)
    assert result.win_rate == 0.5 and result.interval[1] - result.interval[0] < 0.05
    assert result.scores[::2].tolist() == result.scores[1::2, ::-1].tolist()
    assert len(result.lost) == (result.shares == 0).sum()
    with pytest.raises(ValueError, match="even number"):
        qwixx.compare(house.tidy, house.tidy, 3)
