"""Two fair ways to shuffle thousands of shoes at once, for the fast engine.

Each yields arrays of ranks, 0 to 12, with a row for each shoe.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .cards import SUIT

RANK_BITS = 4  # enough for the 13 ranks
RANK_MASK = 2**RANK_BITS - 1


def by_swapping(
    shoes: int, size: int, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """NumPy's own shuffle, which swaps one card at a time."""
    ranks = np.tile(np.arange(size) % len(SUIT), (shoes, 1))
    while True:
        rng.permuted(ranks, axis=1, out=ranks)
        yield ranks.astype(np.uint8)


def by_sorting(
    shoes: int, size: int, rng: np.random.Generator, ticket_bits: int = 28
) -> Iterator[np.ndarray]:
    """Give each card a random ticket, and sort the cards by their tickets.

    This is `quick_shuffle`. Most processors can sort many numbers in one step, which
    makes it quicker than swapping. A card's ticket and its rank are packed into one
    32-bit number, with the rank in the lowest bits, so the rank moves with its ticket.
    """
    in_order = np.arange(size, dtype=np.uint32) % len(SUIT)
    while True:
        keys = rng.integers(2**ticket_bits, size=(shoes, size), dtype=np.uint32)
        keys <<= RANK_BITS
        keys |= in_order
        keys.sort(axis=1)
        ranks = keys.astype(np.uint8) & RANK_MASK

        # Two equal tickets would leave the lower rank first, which is not fair. So
        # such a shoe, about one in 5,500 with six decks, is shuffled again.
        keys >>= RANK_BITS
        has_tie = (keys[:, 1:] == keys[:, :-1]).any(axis=1)
        ranks[has_tie] = rng.permuted(ranks[has_tie], axis=1)
        yield ranks
