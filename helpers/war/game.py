"""Whole games of War: dealing, playing to the end, and proving that there is no end."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from .rules import Position, Rule, as_pile, household, ties_return, ties_to_pot

ROUND_LIMIT = 1_000_000
TIE_RULES = {"return": ties_return, "pot": ties_to_pot}
Seed = int | np.random.Generator | None


@dataclass(frozen=True, repr=False)
class Game:
    """A game that has been played. An endless one is followed until a position first comes back."""

    outcome: Literal["won", "endless", "undecided", "drawn"]
    counts: list[tuple[int, int]]  # both pile sizes after each round; counts[0] is the deal
    _look_up: Callable[[int], Position] = field(compare=False)
    cycle_start: int | None = None  # the first round whose position comes back
    cycle_length: int | None = None

    @property
    def rounds(self) -> int:
        return len(self.counts) - 1

    @property
    def winner(self) -> int | None:
        return None if self.outcome != "won" else 1 if self.counts[-1][0] else 2

    def position(self, round_number: int) -> Position:
        """The piles and the pot after a round. Round 0 is the deal."""
        if round_number not in range(self.rounds + 1):
            raise IndexError(f"There is no round {round_number!r}. This game has rounds 0 to {self.rounds:,}.")
        return self._look_up(round_number)

    def __repr__(self) -> str:
        rounds = f"{self.rounds:,} round{'s' * (self.rounds != 1)}"
        if self.outcome == "endless":
            again = "round" if self.cycle_length == 1 else f"{self.cycle_length:,} rounds"
            return f"Endless: the position after round {self.cycle_start:,} returns every {again}"
        if self.outcome == "undecided":
            return f"Undecided after {rounds}; raise limit= to play on"
        return f"Player {self.winner} wins after {rounds}" if self.winner else f"Drawn after {rounds}"


class _Bookmarks(list[Position]):
    """Every 256th position. Replaying from the nearest is quick, and saves storing a million of them."""

    SPACING = 256

    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def __call__(self, round_number: int) -> Position:
        position = self[round_number // self.SPACING]
        for _ in range(round_number % self.SPACING):
            position = self.rule(position)
        return position


def play(pile1: Iterable[int], pile2: Iterable[int], limit: int = ROUND_LIMIT, ties: str = "return") -> Game:
    """Play until a pile is empty, a position comes back, or `limit` rounds have passed.

    With `ties="pot"`, tied cards go to the next winner. A player who runs out of cards loses, even on a
    tie; if both do, the game is drawn.
    """
    if ties not in TIE_RULES:
        raise ValueError(f"ties={ties!r} is not a rule for tied cards. Choose 'return' or 'pot'.")
    if not isinstance(limit, int | float | np.integer) or not limit >= 0:
        raise ValueError(f"The limit is a number of rounds, 0 or more, not {limit!r}.")
    rule = TIE_RULES[ties]
    position = Position(as_pile(pile1, 1), as_pile(pile2, 2))
    bookmarks, counts, seen = _Bookmarks(rule), list[tuple[int, int]](), dict[int, int]()
    while True:
        now = len(counts)
        counts.append((len(position.pile1), len(position.pile2)))
        if now % bookmarks.SPACING == 0:
            bookmarks.append(position)
        if not (position.pile1 and position.pile2):
            return Game("won" if position.pile1 or position.pile2 else "drawn", counts, bookmarks)
        # Only hashes are kept, to save memory. Equal hashes are a hint; equal positions are the proof.
        before = seen.setdefault(hash(position), now)
        if before != now and bookmarks(before) == position:
            return Game("endless", counts, bookmarks, cycle_start=before, cycle_length=now - before)
        if now >= limit:
            return Game("undecided", counts, bookmarks)
        position = rule(position)


def deal(
    cards: int = 10, ranks: int | None = None, repeats: bool = True, seed: Seed = None
) -> tuple[list[int], list[int]]:
    """Two random piles of `cards` cards each, from the ranks 1 to `ranks` (by default, 1 to `cards`).

    Without `repeats`, no pile holds a rank twice.
    """
    ranks = cards if ranks is None else ranks
    if cards < 1 or ranks < 1:
        raise ValueError("A deal needs at least one card and one rank.")
    if not repeats and cards > ranks:
        raise ValueError(f"A pile of {cards} cards without repeats needs {cards} ranks, not {ranks}.")
    rng = np.random.default_rng(seed)
    pile1, pile2 = ((rng.choice(ranks, cards, replace=repeats) + 1).tolist() for _ in range(2))
    return pile1, pile2


def play_household(seed: Seed = None, short_loses: bool = False) -> Game:
    """Deal 52 cards and play War as families do. A whole war counts as one round.

    A player who is short of cards for a war turns up their last one, or loses if `short_loses`.
    Shuffled winnings break every loop, so there is no limit.
    """
    rng = random.Random(int(np.random.default_rng(seed).integers(2**63)))  # quicker than NumPy on two cards
    deck = list(range(2, 15)) * 4
    rng.shuffle(deck)
    positions = [Position(tuple(deck[:26]), tuple(deck[26:]))]
    while positions[-1].pile1 and positions[-1].pile2:
        positions.append(household(positions[-1], rng, short_loses))
    counts = [(len(pile1), len(pile2)) for pile1, pile2, _ in positions]
    return Game("won" if any(counts[-1]) else "drawn", counts, positions.__getitem__)
