"""Whole games of War: dealing, playing to the end, and proving that there is no end."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..seeds import Seed
from .rules import (
    Position,
    Rule,
    as_pile,
    household,
    is_whole_number,
    ties_return,
    ties_to_pot,
)

ROUND_LIMIT = 1_000_000
TIE_RULES = {"return": ties_return, "pot": ties_to_pot}


def deal(
    cards: int = 10, ranks: int | None = None, repeats: bool = True, seed: Seed = None
) -> tuple[list[int], list[int]]:
    """Return two random piles.

    cards: how many cards are in each pile.
    ranks: the cards are from 1 to this number. If it is None, from 1 to `cards`.
    repeats: if False, no pile holds the same rank twice.
    seed: a whole number gives the same piles each time.

    >>> pile1, pile2 = war.deal(4, repeats=False, seed=1)
    >>> sorted(pile1)
    [1, 2, 3, 4]
    """
    if ranks is None:
        ranks = cards
    for name, number in ("cards", cards), ("ranks", ranks):
        if not is_whole_number(number) or number < 1:
            raise ValueError(
                "A deal needs at least one card and one rank, and both are whole "
                f"numbers. Here, {name} is {number!r}."
            )
    if not repeats and cards > ranks:
        raise ValueError(
            f"A pile of {cards} cards without repeats needs {cards} ranks, not {ranks}."
        )
    rng = np.random.default_rng(seed)
    pile1 = 1 + rng.choice(int(ranks), int(cards), replace=repeats)
    pile2 = 1 + rng.choice(int(ranks), int(cards), replace=repeats)
    return pile1.tolist(), pile2.tolist()


def play(
    pile1: Iterable[int],
    pile2: Iterable[int],
    limit: int = ROUND_LIMIT,
    ties: str = "return",
) -> Game:
    """Play until a pile is empty, a position comes back, or `limit` rounds have passed.

    The higher card takes both, and they go under the winner's pile, its own first.
    Nobody has a choice to make. So if a position comes back, the same rounds must
    follow again and again, and the game is endless.

    ties="return": tied cards go back under their own piles.
    ties="pot": tied cards wait in a pot. The next winner takes that round's two cards,
        and then the pot, oldest first. A player who ties with their last card loses.
        If both do, the game is drawn.

    Returns a `Game`, which has `.outcome`, `.winner`, `.rounds` and `.counts`. An
    endless one also has `.cycle_start` and `.cycle_length`.

    >>> war.play([9, 8], [4, 7])
    Player 1 wins after 2 rounds
    >>> war.play([5], [5]).outcome
    'endless'
    """
    if ties not in TIE_RULES:
        raise ValueError(
            f"ties={ties!r} is not a rule for tied cards. Choose 'return' or 'pot'. "
            "For wars with cards face down, use play_household."
        )
    if not (isinstance(limit, int | float | np.integer) and limit >= 0):
        raise ValueError(f"The limit is a number of rounds, 0 or more, not {limit!r}.")
    play_round = TIE_RULES[ties]
    position = Position(as_pile(pile1, player=1), as_pile(pile2, player=2))
    history = _History(play_round)
    counts: list[tuple[int, int]] = []
    first_seen: dict[int, int] = {}  # the round of each position, by its hash

    while True:
        now = len(counts)
        counts.append((len(position.pile1), len(position.pile2)))
        history.note(now, position)
        if not position.pile1 or not position.pile2:
            return Game(_ending(position), counts, history.position)

        # To save memory we keep only a hash, which is a number made from a position.
        # Equal hashes hint that we have been here before. Equal positions prove it.
        key = hash(position)
        if key not in first_seen:
            first_seen[key] = now
        elif history.position(first_seen[key]) == position:
            return Game(
                "endless",
                counts,
                history.position,
                cycle_start=first_seen[key],
                cycle_length=now - first_seen[key],
            )
        if now >= limit:
            return Game("undecided", counts, history.position)
        position = play_round(position)


def play_household(seed: Seed = None, short_loses: bool = False) -> Game:
    """Deal 52 cards, and play War as families do. Returns a `Game`.

    A tie means war: three cards face down and one face up. A whole war counts as one
    round. A player who is short of cards for a war turns up their last card, or loses
    if `short_loses`. One with no card to turn up loses, and if neither can go on, the
    game is drawn. Winnings are shuffled, which breaks every loop, so there is no limit
    on the rounds.

    >>> war.play_household(seed=1).outcome
    'won'
    """
    # Python's own generator is quicker than NumPy's at shuffling two cards.
    rng = random.Random(int(np.random.default_rng(seed).integers(2**63)))
    deck = list(range(2, 15)) * 4  # an ace is 14
    rng.shuffle(deck)

    position = Position(tuple(deck[:26]), tuple(deck[26:]))
    positions = [position]
    while position.pile1 and position.pile2:
        position = household(position, rng, short_loses)
        positions.append(position)
    counts = [(len(pile1), len(pile2)) for pile1, pile2, _ in positions]
    return Game(_ending(position), counts, positions.__getitem__)


def _ending(position: Position) -> Literal["won", "drawn"]:
    """The outcome, once a pile is empty."""
    return "won" if position.pile1 or position.pile2 else "drawn"


@dataclass(frozen=True, repr=False)
class Game:
    """What `play` returns: a game that has been played.

    outcome: "won"; "drawn"; "endless", if a position came back; or "undecided", if the
        limit on the rounds came first.
    counts: the sizes of the two piles after each round. `counts[0]` is the deal.
    cycle_start: in an endless game, the first round whose position comes back.
    cycle_length: in an endless game, how many rounds it takes to come back.

    >>> game = war.play([9, 8], [4, 7])
    >>> game.winner, game.rounds, game.counts
    (1, 2, [(2, 2), (3, 1), (4, 0)])
    """

    outcome: Literal["won", "endless", "undecided", "drawn"]
    counts: list[tuple[int, int]]
    _look_up: Callable[[int], Position] = field(compare=False)  # used by `position`
    cycle_start: int | None = None
    cycle_length: int | None = None

    @property
    def rounds(self) -> int:
        """How many rounds were played. An endless game stops at its first repeat."""
        return len(self.counts) - 1

    @property
    def winner(self) -> int | None:
        """1 or 2, or None if nobody won."""
        if self.outcome != "won":
            return None
        cards_of_player1, _ = self.counts[-1]
        return 1 if cards_of_player1 > 0 else 2

    def position(self, round_number: int) -> Position:
        """The piles and the pot after a round. Round 0 is the deal.

        >>> war.play([9, 8], [4, 7]).position(1)
        Position(pile1=(8, 9, 4), pile2=(7,), pot=())
        """
        if round_number not in range(self.rounds + 1):
            raise IndexError(
                f"There is no round {round_number!r}. "
                f"This game has rounds 0 to {self.rounds:,}."
            )
        return self._look_up(int(round_number))

    def __repr__(self) -> str:
        rounds = "1 round" if self.rounds == 1 else f"{self.rounds:,} rounds"
        if self.outcome == "won":
            return f"Player {self.winner} wins after {rounds}"
        if self.outcome == "drawn":
            return f"Drawn after {rounds}"
        if self.outcome == "undecided":
            return f"Undecided after {rounds}; raise limit= to play on"
        cycle = "round" if self.cycle_length == 1 else f"{self.cycle_length:,} rounds"
        return (
            f"Endless: the position after round {self.cycle_start:,} "
            f"returns every {cycle}"
        )


class _History:
    """A game's positions, without storing a million of them.

    It keeps every 256th, and finds any other by playing on from the one before it.
    """

    SPACING = 256

    def __init__(self, play_round: Rule) -> None:
        self._play_round = play_round
        self._kept: list[Position] = []

    def note(self, round_number: int, position: Position) -> None:
        if round_number % self.SPACING == 0:
            self._kept.append(position)

    def position(self, round_number: int) -> Position:
        index, rounds_since = divmod(round_number, self.SPACING)
        position = self._kept[index]
        for _ in range(rounds_since):
            position = self._play_round(position)
        return position
