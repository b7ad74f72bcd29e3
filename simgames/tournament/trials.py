"""Try out one entry: is its parcel true, can it play at all, and how does it do against some others?"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from helpers.qwixx import house
from helpers.qwixx.comparison import win_interval
from simgames.tournament.entry import Entry, Forfeit
from simgames.tournament.players import HouseSeat, Seat
from simgames.tournament.referee import duel, shares

OPPONENT_GAMES = 200


def with_a_true_parcel(entry: Entry, expected: str) -> Entry:
    """Keep an entry's parcel only if it chooses as it did in its notebook, where its fingerprint was `expected`."""
    if entry.parcel and expected:
        with suppress(Forfeit), Seat(entry) as seat:
            if seat.fingerprint() == expected:
                return entry
        return replace(entry, parcel="")
    return entry


def fault_of(entry: Entry) -> str:
    """Why an entry cannot play a pair of games, or nothing if it can."""
    if entry.problem:
        return entry.problem
    try:
        with Seat(entry) as seat:
            duel(seat, HouseSeat("thrifty", house.thrifty), 2, seed=0)
    except Forfeit as forfeit:
        return forfeit.cause.words
    return ""


def against_opponents(entry: Entry, opponents: Sequence[Entry]) -> str:
    """A line for each opponent, for a student's feedback."""
    lines = []
    with Seat(entry) as seat:
        for opponent in opponents:
            try:
                with Seat(opponent) as other:
                    won = shares(duel(seat, other, OPPONENT_GAMES, seed=0)["pairs"])
            except Forfeit as forfeit:
                lines.append(f"{opponent.name}: no result ({forfeit.name}: {forfeit.cause.words})")
                if forfeit.name == seat.name:
                    break
            else:
                low, high = win_interval(won)
                rate = f"{sum(won) / len(won):.1%} of {OPPONENT_GAMES} games"
                lines.append(f"{opponent.name}: you win {rate} ({low:.1%} to {high:.1%})")
    return "\n".join(lines)
