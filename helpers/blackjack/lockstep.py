"""Run the machine of machine.py: deal to many tables in step, then read off each round's gain."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .cards import DECK, HI_LO, SUIT
from .machine import IDLE, NEW_ROUND, RANKS, Machine
from .rules import Rules
from .shoes import true_count

CARDS_PER_BATCH = 1_000_000  # this bounds the memory, and keeps each step's arrays in the processor's cache
INFINITE_CUT = 250  # an infinite deck needs no cut card, but a batch must stop somewhere
HI_LO_BY_RANK = np.array([HI_LO[card] for card in SUIT], dtype=np.int8)


class Batch(NamedTuple):
    """Rounds in the order played, one shoe after another."""

    gains: np.ndarray  # on a bet of 1
    shoe_starts: np.ndarray  # where each shoe's rounds begin
    true_counts: np.ndarray | None  # before each round, if asked for


def _events(machine: Machine, ranks: np.ndarray, cut: int, rng: np.random.Generator, infinite: bool) -> np.ndarray:
    """Play each column of `ranks` as a shoe. The result has a row for each shoe and an event for each card."""
    state = np.full(ranks.shape[1], NEW_ROUND, dtype=np.intp)
    events: list[np.ndarray] = []
    while len(events) < cut or (state != IDLE).any():
        if len(events) == len(ranks):
            more = _draw(rng, (16, len(state))) if infinite else _shuffled_discards(ranks, np.array(events), rng)
            ranks = np.concatenate([ranks, more])
        state += ranks[len(events)]
        events.append(machine.event.take(state))
        state = machine.next_state.take(state)
        if len(events) >= cut:  # past the cut card, a table that finishes its round stops
            state[state == NEW_ROUND] = IDLE
    return np.ascontiguousarray(np.array(events).T)


def _draw(rng: np.random.Generator, shape: tuple[int, int]) -> np.ndarray:
    return rng.integers(RANKS, size=shape, dtype=np.uint16)


def _shuffled_discards(ranks: np.ndarray, events: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For shoes that run out in the middle of a round: the cards of their finished rounds, in a new order."""
    is_discard = np.logical_or.accumulate(events[::-1] % 2 == 1)[::-1]
    order = np.where(is_discard, rng.random(ranks.shape), 1).argsort(axis=0)
    return np.take_along_axis(ranks, order, axis=0)


def play_shoes(machine: Machine, ranks: np.ndarray, rules: Rules, rng: np.random.Generator, counting: bool) -> Batch:
    """Play every column of `ranks` up to the cut card."""
    cut = rules.cut_card if rules.decks else INFINITE_CUT
    events = _events(machine, ranks, cut, rng, infinite=rules.decks is None)
    tables, width = events.shape
    places = np.flatnonzero(events != 0)
    found = events.take(places)
    is_last = (found & 1).view(bool)
    gains = machine.gain.take(found)
    if not is_last.all():  # add each earlier hand of a split to the round that it belongs to
        earlier = np.flatnonzero(~is_last)
        extra, gains, places = gains[earlier], gains[is_last], places[is_last]
        np.add.at(gains, earlier - np.arange(len(earlier)), extra)
    shoe_starts = np.searchsorted(places, np.arange(tables) * width)
    if not counting:
        return Batch(gains, shoe_starts, None)

    counts = np.zeros(len(gains))
    if rules.decks:  # the count before a round is the count after the last card of the one before
        table, last_card = np.divmod(places[:-1], width)
        last_card = np.minimum(last_card, max(0, cut - 2))  # beyond this, the next round has a new shoe
        running = HI_LO_BY_RANK.take(ranks[:cut]).cumsum(axis=0, dtype=np.int16)
        counts[1:] = true_count(running[last_card, table].astype(float), len(ranks) - 1 - last_card)
        counts[shoe_starts] = 0
    return Batch(gains, shoe_starts, counts)


def batches(machine: Machine, rules: Rules, hands: int, rng: np.random.Generator, counting: bool) -> Iterator[Batch]:
    """Play batches of shoes for as long as the caller wants them. `hands` only keeps a short run short."""
    size = len(DECK) * rules.decks if rules.decks else INFINITE_CUT + 16
    tables = min(CARDS_PER_BATCH // size, 1 + 7 * hands // (rules.cut_card if rules.decks else INFINITE_CUT))
    shoes = np.tile(np.arange(size) % RANKS, (tables, 1))
    while True:
        if rules.decks:
            ranks = np.ascontiguousarray(rng.permuted(shoes, axis=1, out=shoes).astype(np.uint8).T)
        else:
            ranks = _draw(rng, (size, tables))
        yield play_shoes(machine, ranks, rules, rng, counting)
