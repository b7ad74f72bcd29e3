"""A fair way to shuffle thousands of shoes at once, for the fast engine.

It yields arrays of ranks, 0 to 12, with a row for each shoe.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .cards import SUIT

RANK_BITS = 4  # enough for the 13 ranks
RANK_MASK = 2**RANK_BITS - 1
SHOES_AT_ONCE = 256  # few enough to stay in the processor's cache


def by_sorting(
    shoes: int, size: int, rng: np.random.Generator, ticket_bits: int = 28
) -> Iterator[np.ndarray]:
    """Give each card a random ticket, and sort the cards by their tickets.

    Most processors can sort many numbers in one step, which makes this quicker than
    swapping one card at a time. A card's ticket and its rank are packed into one 32-bit
    number, with the rank in the lowest bits, so the rank moves with its ticket.
    `size` must be even, as that of any number of decks is.
    """
    in_order = np.arange(size, dtype=np.uint32) % len(SUIT)
    while True:
        ranks = np.empty((shoes, size), dtype=np.uint8)
        for start in range(0, shoes, SHOES_AT_ONCE):
            some_shoes = ranks[start : start + SHOES_AT_ONCE]
            keys = _random_keys(some_shoes.shape, rng)
            keys &= (2**ticket_bits - 1) << RANK_BITS
            keys |= in_order
            keys.sort(axis=1)
            some_shoes[:] = keys  # which keeps only the lowest 8 bits
            some_shoes &= RANK_MASK

            # Two equal tickets would leave the lower rank first, which is not fair.
            # So such a shoe, about one in 5,500 with six decks, is shuffled again.
            keys >>= RANK_BITS
            is_tie = keys[:, 1:] == keys[:, :-1]
            if is_tie.any():
                has_tie = is_tie.any(axis=1)
                some_shoes[has_tie] = rng.permuted(some_shoes[has_tie], axis=1)
        yield ranks


def _random_keys(shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Random 32-bit numbers. It is quicker to draw 64 bits, and cut them in two."""
    shoes, size = shape
    pairs = rng.integers(2**64, size=(shoes, size // 2), dtype=np.uint64)
    return pairs.view(np.uint32)
