"""Cards, the value of a hand, and what a hand wins."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Cards = tuple[int, ...]
Seed = int | np.random.Generator | None

ACE = 1
VALUES = tuple(range(1, 11))
SUIT = (*VALUES, 10, 10, 10)
DECK = SUIT * 4
BUST = 0  # below every live hand
NATURAL = 21.5  # above every other 21
HI_LO = (0, -1, 1, 1, 1, 1, 1, 0, 0, 0, -1)  # what each card adds to a counter's running count, by card

_AS_INT = {value: value for value in VALUES}
_HAND_VALUES = frozenset([*range(22), NATURAL])


def as_cards(cards: Iterable[int]) -> Cards:
    """Check some cards, and return them as a tuple of plain ints."""
    if isinstance(cards, str) or not hasattr(cards, "__iter__"):
        raise TypeError(f"Cards come in a list, such as [10, 1] or [7], not as {cards!r}.")
    cards = tuple(cards)
    try:
        return tuple(map(_AS_INT.__getitem__, cards))
    except (KeyError, TypeError):
        stranger = next(card for card in cards if np.ndim(card) or card not in VALUES)
        advice = "write an ace as 1, and a jack, queen or king as 10"
        raise ValueError(f"{stranger!r} is not a blackjack card. Cards are the numbers 1 to 10: {advice}.") from None


def shuffle_decks(n: int = 1, seed: Seed = None) -> list[int]:
    """The cards of `n` decks, shuffled together."""
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(f"The number of decks is a whole number, 1 or more, not {n!r}.")
    return np.random.default_rng(seed).permutation(DECK * int(n)).tolist()


def is_soft(cards: Sequence[int]) -> bool:
    """Does an ace count as 11 in this hand? At most one can, since two would make 22."""
    return ACE in cards and sum(cards) <= 11


def total(cards: Sequence[int]) -> int:
    """The best total of a hand, which may be over 21."""
    return sum(cards) + 10 * is_soft(cards)


def value_of(cards: Cards, after_split: bool = False) -> float:
    """`hand_value` for cards that have been checked. After a split, two cards that make 21 are just 21."""
    points = total(cards)
    if points > 21:
        return BUST
    return NATURAL if points == 21 and len(cards) == 2 and not after_split else points


def hand_value(cards: Iterable[int]) -> float:
    """The best total of a hand, except that a bust is 0 and a natural (21 in two cards) is 21.5."""
    checked = as_cards(cards)
    if not checked:
        raise ValueError("An empty hand has no value. Deal it a card first.")
    return value_of(checked)


def _hand_values(values: ArrayLike) -> Any:
    if isinstance(values, int | float) and values in _HAND_VALUES:
        return values
    if strangers := set(np.unique(np.asarray(values)).tolist()) - _HAND_VALUES:
        raise ValueError(
            f"{min(strangers)!r} is not a result of hand_value, which gives 0 for a bust and 21.5 at most."
        )
    return np.asarray(values)


def winnings(dealer: ArrayLike, players: ArrayLike, natural_pays: float = 1.5) -> Any:
    """The gain on a bet of 1, from hand values. Lists and arrays broadcast; two numbers give a number."""
    theirs, mine = _hand_values(dealer), _hand_values(players)
    wins = mine > theirs
    loses = (mine < theirs) | (mine == BUST)  # a player who busts has lost, whatever the dealer does next
    return natural_pays * (wins & (mine == NATURAL)) + 1.0 * (wins & (mine != NATURAL)) - 1.0 * loses
