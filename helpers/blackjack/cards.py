"""Cards, the value of a hand, and what a hand wins.

The rules come first. The checks on what a caller passes in are at the bottom.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..seeds import Seed

Cards = tuple[int, ...]  # cards that `as_cards` has checked

ACE = 1
VALUES = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10)
SUIT = (*VALUES, 10, 10, 10)  # the jack, queen and king are each worth 10
DECK = SUIT * 4

BUST = 0  # the value of a hand over 21: below every other hand
NATURAL = 21.5  # the value of 21 in the first two cards: above every other 21

# HI_LO[card] is what a card adds to a counter's running count: +1 for a 2 to 6, and
# -1 for an ace or a 10. There is no card 0, so the first entry is not used.
HI_LO = (0, -1, 1, 1, 1, 1, 1, 0, 0, 0, -1)


# The rules


def total_of(cards: Cards) -> int:
    """An ace counts as 11 if that does not bust the hand, and otherwise as 1."""
    low_total = sum(cards)  # with every ace as 1
    if ACE in cards and low_total + 10 <= 21:
        return low_total + 10  # only one ace can be 11, since two would make 22
    return low_total


def value_of(cards: Cards, after_split: bool = False) -> float:
    """The number by which hands are compared. A split hand cannot be a natural."""
    points = total_of(cards)
    if points > 21:
        return BUST
    if points == 21 and len(cards) == 2 and not after_split:
        return NATURAL
    return points


def payout(dealer: float, player: float, natural_pays: float) -> float:
    """What a bet of 1 gains, given the value of each hand."""
    if player == BUST:
        return -1.0  # even if the dealer busts too
    if player < dealer:
        return -1.0
    if player == dealer:
        return 0.0  # a push. Two naturals are a push as well.
    if player == NATURAL:
        return float(natural_pays)
    return 1.0


# What the lessons call. These check their arguments, and then apply the rules above.


def total(cards: Sequence[int]) -> int:
    """The best total of a hand, which may be over 21.

    An ace, written as 1, counts as 11 if that does not bust the hand.

    >>> bj.total([1, 6])
    17
    >>> bj.total([1, 6, 10])
    17
    >>> bj.total([10, 6, 9])
    25
    """
    return total_of(as_cards(cards))


def is_soft(cards: Sequence[int]) -> bool:
    """Does an ace count as 11 in this hand? If so, one more card cannot bust it.

    >>> bj.is_soft([1, 6])
    True
    >>> bj.is_soft([1, 6, 10])
    False
    """
    checked = as_cards(cards)
    return total_of(checked) > sum(checked)


def hand_value(cards: Iterable[int]) -> float:
    """The value of a hand, made so that the better hand has the larger number.

    It is the hand's best total, except that a bust is 0, and a natural (21 in two
    cards) is 21.5. A hand that came from a split cannot be a natural. `play_hand`
    allows for that, but this function sees only the cards.

    >>> bj.hand_value([10, 9])
    19
    >>> bj.hand_value([10, 6, 9])
    0
    >>> bj.hand_value([1, 10])
    21.5
    """
    checked = as_cards(cards)
    if not checked:
        raise ValueError("An empty hand has no value. Deal it a card first.")
    return value_of(checked)


def winnings(dealer: ArrayLike, players: ArrayLike, natural_pays: float = 1.5) -> Any:
    """What a player gains on a bet of 1: -1, 0, 1, or `natural_pays` for a natural.

    `dealer` and `players` are results of `hand_value`, not cards. Two numbers give
    a number. A list or an array gives an array, with a gain for each hand. If
    both are arrays, they are paired off, as in any arithmetic on arrays.

    >>> bj.winnings(18, 20)
    1.0
    >>> bj.winnings(0, 0)  # both bust, and the player has lost
    -1.0
    >>> bj.winnings(18, [17, 18, 21.5]).tolist()
    [-1.0, 0.0, 1.5]
    >>> bj.winnings([18, 20], [19, 19]).tolist()
    [1.0, -1.0]
    """
    theirs: Any = _as_hand_values(dealer)
    mine: Any = _as_hand_values(players)
    if all(isinstance(one, int | float) for one in (theirs, mine, natural_pays)):
        return payout(theirs, mine, natural_pays)

    # The cases of `payout`, for whole arrays at once. The first that is true counts.
    cases = [mine == BUST, mine < theirs, mine == theirs, mine == NATURAL]
    gains = np.select(cases, [-1.0, -1.0, 0.0, natural_pays], default=1.0)
    return gains[()]  # this turns an array with no axes into a number


def shuffle_decks(n: int = 1, seed: Seed = None) -> list[int]:
    """A list of the cards of `n` decks, shuffled together.

    The same `seed` gives the same order each time.

    >>> len(bj.shuffle_decks(2, seed=1))
    104
    """
    if not isinstance(n, int | np.integer) or n < 1:
        raise ValueError(
            f"The number of decks is a whole number, 1 or more, not {n!r}."
        )
    rng = np.random.default_rng(seed)
    return rng.permutation(np.tile(DECK, n)).tolist()


# Checking arguments

_PLAIN_CARD = {value: value for value in VALUES}  # it turns NumPy's 7, or 7.0, into 7
_HAND_VALUES = frozenset([*range(22), NATURAL])


def as_cards(cards: Iterable[int]) -> Cards:
    """Check that these are blackjack cards, and return them as a tuple of ints."""
    is_list_like = type(cards) is list or type(cards) is tuple  # the quick test first
    if not is_list_like and (isinstance(cards, str) or not hasattr(cards, "__iter__")):
        raise TypeError(
            f"Cards come in a list, such as [10, 1] or [7], not as {cards!r}."
        )
    checked = []
    for card in cards:
        try:
            checked.append(_PLAIN_CARD[card])
        except (KeyError, TypeError):
            raise _not_a_card(card) from None
    return tuple(checked)


def check_card(card: int) -> None:
    """Raise an error unless this is one blackjack card."""
    if card not in VALUES:
        raise _not_a_card(card)


def _not_a_card(card: object) -> ValueError:
    return ValueError(
        f"{card!r} is not a blackjack card. Cards are the numbers 1 to 10: "
        "write an ace as 1, and a jack, queen or king as 10."
    )


def _as_hand_values(values: ArrayLike) -> ArrayLike:
    if isinstance(values, int | float) and values in _HAND_VALUES:
        return values
    array = np.asarray(values)
    impossible = set(np.unique(array).tolist()) - _HAND_VALUES
    if impossible:
        raise ValueError(
            f"{min(impossible)!r} is not a result of hand_value, "
            "which gives 0 for a bust and 21.5 at most."
        )
    return array
