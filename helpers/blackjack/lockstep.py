"""Run the machine of machine.py: deal to many tables in step, then read the gains."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from . import shuffling
from .cards import DECK, HI_LO, SUIT
from .machine import ENDS_ROUND, IDLE, NEW_ROUND, NO_EVENT, RANKS, Machine
from .rules import Rules
from .shoes import true_count

# This bounds the memory, and keeps each step's arrays in the processor's cache.
CARDS_PER_BATCH = 1_000_000
CARDS_PER_ROUND = 7  # a little more than the average, to size a short run
INFINITE_CUT = 250  # an infinite deck needs no cut card, but a batch must stop
SPARE_CARDS = 16  # drawn beyond that, so that the last round can be finished
HI_LO_BY_RANK = np.array([HI_LO[card] for card in SUIT], dtype=np.int8)


class Batch(NamedTuple):
    """Rounds in the order played, one shoe after another."""

    gains: np.ndarray  # on a bet of 1
    shoe_starts: np.ndarray  # where each shoe's rounds begin
    true_counts: np.ndarray | None  # before each round, if they were asked for
    bets: np.ndarray | float = 1  # for each round, or one amount for them all

    def first(self, rounds: int) -> Batch:
        """The same batch, cut off after so many rounds."""
        starts = self.shoe_starts[self.shoe_starts < rounds]
        counts = None if self.true_counts is None else self.true_counts[:rounds]
        bets = self.bets[:rounds] if isinstance(self.bets, np.ndarray) else self.bets
        return Batch(self.gains[:rounds], starts, counts, bets)

    @property
    def staked(self) -> float:
        """The sum of the bets."""
        if isinstance(self.bets, np.ndarray):
            return float(self.bets.sum())
        return float(self.bets * len(self.gains))


def batches(
    machine: Machine,
    rules: Rules,
    hands: int,
    rng: np.random.Generator,
    *,
    counting: bool,
) -> Iterator[Batch]:
    """Play batches of shoes without end. `hands` only sets the size of a batch."""
    size = len(DECK) * rules.decks if rules.decks else INFINITE_CUT + SPARE_CARDS
    shoes_needed = 1 + CARDS_PER_ROUND * hands // _cut(rules)
    tables = min(CARDS_PER_BATCH // size, shoes_needed)
    if rules.decks:
        for shoes in shuffling.by_sorting(tables, size, rng):
            # Each step reads one card of every shoe, so put those side by side.
            ranks = np.ascontiguousarray(shoes.T)
            yield play_shoes(machine, ranks, rules, rng, counting)
    else:
        while True:
            ranks = _draw(rng, (size, tables))
            yield play_shoes(machine, ranks, rules, rng, counting)


def play_shoes(
    machine: Machine,
    ranks: np.ndarray,
    rules: Rules,
    rng: np.random.Generator,
    counting: bool,
) -> Batch:
    """Play every column of `ranks` as a shoe, up to its cut card."""
    events = _events(machine, ranks, rules, rng)
    tables, width = events.shape

    # Keep only the cards that finished a hand, and look up what each hand won.
    places = np.flatnonzero(events != NO_EVENT)
    found = events.take(places, mode="wrap")
    gains = machine.gain.take(found, mode="wrap")

    # Add each earlier hand of a split to the hand that ends its round.
    ends_round = (found & ENDS_ROUND).view(bool)
    if not ends_round.all():
        earlier = np.flatnonzero(~ends_round)
        earlier_gains = gains[earlier]
        their_rounds = earlier - np.arange(len(earlier))
        gains = gains[ends_round]
        places = places[ends_round]
        np.add.at(gains, their_rounds, earlier_gains)

    shoe_starts = np.searchsorted(places, np.arange(tables) * width)
    if not counting:
        return Batch(gains, shoe_starts, None)

    counts = np.zeros(len(gains))
    if rules.decks:
        # The count before a round is the count after the last card of the one before.
        table, last_card = np.divmod(places[:-1], width)
        counts[1:] = _true_counts(ranks, table, last_card, rules.cut_card)
        counts[shoe_starts] = 0
    return Batch(gains, shoe_starts, counts)


def _cut(rules: Rules) -> int:
    return rules.cut_card if rules.decks else INFINITE_CUT


def _events(
    machine: Machine, ranks: np.ndarray, rules: Rules, rng: np.random.Generator
) -> np.ndarray:
    """Deal the cards, and return their events, with a row for each shoe."""
    cut = _cut(rules)
    tables = ranks.shape[1]
    state = np.full(tables, NEW_ROUND, dtype=np.intp)
    events: list[np.ndarray] = []
    while len(events) < cut or (state != IDLE).any():
        if len(events) == len(ranks):  # the cards have run out
            if rules.decks:
                more = _shuffled_discards(ranks, np.array(events), rng)
            else:
                more = _draw(rng, (SPARE_CARDS, tables))
            ranks = np.concatenate([ranks, more])
        state += ranks[len(events)]
        # No index is ever too large. But `take` is quickest when told to wrap them.
        events.append(machine.event.take(state, mode="wrap"))
        state = machine.next_state.take(state, mode="wrap")
        if len(events) >= cut:  # past the cut card, a table stops when its round ends
            state[state == NEW_ROUND] = IDLE
    return np.ascontiguousarray(np.array(events).T)


def _true_counts(
    ranks: np.ndarray, table: np.ndarray, last_card: np.ndarray, cut: int
) -> np.ndarray:
    """The true count at each of these tables, just after each of these cards."""
    # After any later card, the next round has a new shoe, so its count is not needed.
    last_card = np.minimum(last_card, max(0, cut - 2))
    running = HI_LO_BY_RANK.take(ranks[:cut]).cumsum(axis=0, dtype=np.int16)
    cards_left = len(ranks) - 1 - last_card
    return true_count(running[last_card, table].astype(float), cards_left)


def _draw(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    return rng.integers(RANKS, size=shape, dtype=np.uint16)


def _shuffled_discards(
    ranks: np.ndarray, events: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The cards of each shoe's finished rounds, in a new order."""
    ends_round = (events & ENDS_ROUND).view(bool)
    # A card is a discard if a round ended at it, or at any later card.
    is_discard = np.logical_or.accumulate(ends_round[::-1])[::-1]
    tickets = np.where(is_discard, rng.random(ranks.shape), 1)
    return np.take_along_axis(ranks, tickets.argsort(axis=0), axis=0)
