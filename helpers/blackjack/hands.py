"""A hand, and what a player can do with one. Each action returns a new hand."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real

from .cards import Cards, as_cards
from .rules import Rules, check_rules
from .shoes import Shoe


@dataclass(frozen=True)
class Hand:
    """One of the player's hands. It never changes. Make one with `new_hand`.

    shoe: where its next card will come from.
    cards: a tuple of its cards.
    bet: the amount that is bet on it.
    """

    shoe: Shoe = field(repr=False, compare=False)
    cards: Cards
    bet: float = 1


def new_hand(shoe: Shoe, cards: Iterable[int] | None = None, bet: float = 1) -> Hand:
    """A hand of two cards from the shoe, or of `cards` if you give them.

    >>> bj.new_hand(bj.scripted_shoe([10, 6]), bet=5)
    Hand(cards=(10, 6), bet=5)
    """
    check_bet(bet)
    if cards is None:
        cards = shoe(2)
    return Hand(shoe, as_cards(cards), bet)


def hit(hand: Hand) -> Hand:
    """A new hand with one more card.

    >>> hand = bj.new_hand(bj.scripted_shoe([10, 6, 4]))
    >>> bj.hit(hand)
    Hand(cards=(10, 6, 4), bet=1)
    """
    new_card = as_cards(hand.shoe(1))
    return Hand(hand.shoe, hand.cards + new_card, hand.bet)


def stand(hand: Hand) -> Hand:
    """The same hand: to stand is to keep the cards as they are.

    >>> bj.stand(bj.new_hand(bj.scripted_shoe([10, 9])))
    Hand(cards=(10, 9), bet=1)
    """
    return hand


def double_down(hand: Hand) -> Hand:
    """A new hand with twice the bet and exactly one more card.

    >>> hand = bj.new_hand(bj.scripted_shoe([5, 6, 9]))
    >>> bj.double_down(hand)
    Hand(cards=(5, 6, 9), bet=2)
    """
    if len(hand.cards) != 2:
        raise ValueError(
            "You can double down only on your first two cards, "
            f"and this hand is {list(hand.cards)}."
        )
    doubled = Hand(hand.shoe, hand.cards, 2 * hand.bet)
    return hit(doubled)


def split_pair(hand: Hand) -> tuple[Hand, Hand]:
    """Two hands made from a pair. Each gets a second card, and the same bet.

    >>> hand = bj.new_hand(bj.scripted_shoe([8, 8, 3, 10]))
    >>> bj.split_pair(hand)
    (Hand(cards=(8, 3), bet=1), Hand(cards=(8, 10), bet=1))
    """
    if len(hand.cards) != 2 or hand.cards[0] != hand.cards[1]:
        raise ValueError(
            "Only a pair, two cards of the same value, can be split. "
            f"This hand is {list(hand.cards)}."
        )
    half = Hand(hand.shoe, hand.cards[:1], hand.bet)
    return hit(half), hit(half)


def dealer_cards(shoe: Shoe, rules: Rules = Rules()) -> list[int]:
    """Play the dealer's hand, and return its cards. The first is the face-up card.

    >>> bj.dealer_cards(bj.scripted_shoe([10, 6, 4, 9]))
    [10, 6, 4]
    """
    check_rules(rules)
    cards = as_cards(shoe(2))
    while rules.dealer_hits(cards):
        cards += as_cards(shoe(1))
    return list(cards)


def check_bet(bet: float) -> float:
    """Return the bet, or raise an error if it is not an amount of money."""
    is_number = isinstance(bet, (int, float, Real))  # Real alone would do, but slowly
    if not (is_number and 0 <= bet < math.inf):
        raise ValueError(f"A bet is a number, 0 or more, not {bet!r}.")
    return bet
