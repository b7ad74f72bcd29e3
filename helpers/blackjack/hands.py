"""A hand, and what a player can do with one. Each action returns a new hand."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real

from .cards import Cards, as_cards
from .rules import Rules
from .shoes import Shoe


@dataclass(frozen=True)
class Hand:
    shoe: Shoe = field(repr=False, compare=False)
    cards: Cards
    bet: float = 1


def check_bet(bet: float) -> float:
    if not (isinstance(bet, Real) and 0 <= bet < float("inf")):
        raise ValueError(f"A bet is a number, 0 or more, not {bet!r}.")
    return bet


def new_hand(shoe: Shoe, cards: Iterable[int] | None = None, bet: float = 1) -> Hand:
    """A hand of two cards from the shoe, unless `cards` are given."""
    return Hand(shoe, as_cards(shoe(2) if cards is None else cards), check_bet(bet))


def hit(hand: Hand) -> Hand:
    """Take one more card."""
    return Hand(hand.shoe, hand.cards + as_cards(hand.shoe(1)), hand.bet)


def stand(hand: Hand) -> Hand:
    """Keep the cards as they are."""
    return hand


def double_down(hand: Hand) -> Hand:
    """Double the bet and take exactly one more card."""
    if len(hand.cards) != 2:
        raise ValueError(f"You can double down only on your first two cards, and this hand is {list(hand.cards)}.")
    return hit(Hand(hand.shoe, hand.cards, 2 * hand.bet))


def split_pair(hand: Hand) -> tuple[Hand, Hand]:
    """Make two hands of a pair. Each gets a second card and the same bet."""
    if len(hand.cards) != 2 or hand.cards[0] != hand.cards[1]:
        raise ValueError(f"Only a pair, two cards of the same value, can be split. This hand is {list(hand.cards)}.")
    half = Hand(hand.shoe, hand.cards[:1], hand.bet)
    return hit(half), hit(half)


def dealer_cards(shoe: Shoe, rules: Rules = Rules()) -> list[int]:
    """The dealer's finished hand. The first card is the one dealt face up."""
    cards = as_cards(shoe(2))
    while rules.dealer_hits(cards):
        cards += as_cards(shoe(1))
    return list(cards)
