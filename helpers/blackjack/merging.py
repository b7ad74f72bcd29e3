"""Merge hands that will play alike, so that a calculation has few hands to visit.

10 + 2 + 4 and 5 + 5 + 3 + 3 are both a hard 16 of three or more cards. Nothing that
happens next can tell them apart, so one hand can stand for both.
"""

from __future__ import annotations

from functools import cache
from itertools import combinations_with_replacement

from .cards import BUST, NATURAL, VALUES, Cards, is_soft, total

DEALER_RESULTS = (17, 18, 19, 20, 21, NATURAL, BUST)  # how the dealer's hand can end


def _kind(cards: Cards) -> tuple[int, bool, int]:
    """All that matters about a hand. Any bust is 22, and any length above 2 is 3."""
    return min(total(cards), 22), is_soft(cards), min(len(cards), 3)


@cache
def _representatives() -> dict[tuple[int, bool, int], Cards]:
    """One hand of each kind."""
    return {
        _kind(cards): cards
        for length in (1, 2, 3)
        for cards in combinations_with_replacement(VALUES, length)
    }


@cache
def hands_after_hit(cards: Cards) -> tuple[Cards, ...]:
    """For each next card, 1 to 10, a hand of the same kind as the one that it makes."""
    return tuple(_representatives()[_kind((*cards, card))] for card in VALUES)
