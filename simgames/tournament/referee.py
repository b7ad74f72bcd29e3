"""Play games between entries that each live in a process of their own.

The games of a pairing advance in step, so one message carries a turn from each of them.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypedDict

from helpers.qwixx import Table
from helpers.qwixx.comparison import pairings
from helpers.qwixx.dice import derive_seed
from simgames.tournament.entry import Entry, Forfeit
from simgames.tournament.players import GAMES_IN_STEP, HouseSeat, Seat

on_games: Callable[[int], object] | None = None  # told of finished games, for the progress bar


def _play_in_step(one: Seat, other: Seat | HouseSeat, deals: list[tuple[int, int]]) -> list[Table]:
    """Each deal is a dice seed and the seat that `one` takes."""
    tables = [Table(["first", "second"], dice) for dice, _ in deals]
    for player in one, other:
        player.begin(len(deals), derive_seed(deals[0], "generators"))
    playing = [(table, seat) for table, (_, seat) in zip(tables, deals)]
    while playing:
        # A roller who is asked again answers before any game moves on. Otherwise the game with the same dice
        # and swapped seats would run a roll ahead, and show the future.
        if again := [(table, seat) for table, seat in playing if table.white_done]:
            for table, seat in again:
                table.carry_out((one if table.roller == seat else other).answer([(table, table.roller)]))
        else:
            mine = one.answer(playing)
            theirs = other.answer([(table, 1 - seat) for table, seat in playing])
            for (table, seat), my_move, their_move in zip(playing, mine, theirs):
                table.carry_out((their_move, my_move) if seat else (my_move, their_move))
        playing = [place for place in playing if place[0].asked]
    return tables


class Duel(TypedDict):
    """A pairing's result, as the tournament's cache stores it."""

    names: list[str]
    pairs: list[int]  # how many pairs of games gave the first entry 0, 1, 2, 3 and 4 half-wins
    points: list[int]  # each entry's total score


def _half_wins(my_score: int, their_score: int) -> int:
    if my_score == their_score:
        return 1
    return 2 if my_score > their_score else 0


def duel(one: Seat, other: Seat | HouseSeat, games: int, seed: int) -> Duel:
    """Play one pairing.

    Its dice depend on the seed and the two names, so they stay the same whoever else enters.
    """
    deals = pairings(games, derive_seed(seed, one.name, other.name))
    pairs = [0] * 5
    points = [0, 0]
    for start in range(0, games, GAMES_IN_STEP):
        scores = [table.game.scores for table in _play_in_step(one, other, deals[start : start + GAMES_IN_STEP])]
        for first_game, second_game in zip(scores[::2], scores[1::2]):
            mine1, theirs1 = first_game
            theirs2, mine2 = second_game  # the seats are swapped
            pairs[_half_wins(mine1, theirs1) + _half_wins(mine2, theirs2)] += 1
            points[0] += mine1 + mine2
            points[1] += theirs1 + theirs2
        if on_games:
            on_games(len(scores))
    return {"names": [one.name, other.name], "pairs": pairs, "points": points}


def shares(pairs: Sequence[int]) -> list[float]:
    """The share won of each pair of games."""
    return [halves / 4 for halves, count in enumerate(pairs) for _ in range(count)]


def exhibition(one: Entry, other: Entry, seed: int) -> Table | None:
    """One more game, to show."""
    with suppress(Forfeit), Seat(one) as first, Seat(other) as second:
        return _play_in_step(first, second, [(derive_seed(seed, "exhibition"), 0)])[0]
    return None
