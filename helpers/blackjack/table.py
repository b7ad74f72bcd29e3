"""One round at the table, played card by card.

This is the plain engine. The faster ones are tested against it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .cards import NATURAL, Cards, as_cards, payout, value_of
from .hands import Hand, check_bet, dealer_cards, double_down, hit, split_pair
from .rules import ACTIONS, Rules, Strategy, first_allowed
from .shoes import FiniteShoe, Shoe


def play_hand(
    shoe: Shoe, strategy: Strategy, bet: float = 1, rules: Rules = Rules()
) -> float:
    """Play one round, with any doubles and splits, and return the player's gain.

    The dealer's whole hand is dealt from `shoe` first, and then the player's. The
    strategy is asked about every hand that is still in play, even one of 21. If it
    answers with an action that is not allowed, and no fallback, that is a ValueError.

    Here the dealer gets 10 and 8. The player gets 10 and 6, hits, and draws a 4:

    >>> shoe = bj.scripted_shoe([10, 8, 10, 6, 4])
    >>> bj.play_hand(shoe, bj.strategy_simple, bet=5)
    5.0
    """
    dealer, first_hand = _deal(shoe, bet, rules)
    face_up = dealer[0]
    hands = [first_hand]  # a split adds another
    active = 0  # the index of the hand that is being played
    if _ends_at_the_peek(dealer, rules):
        active = 1

    while active < len(hands):
        cards = hands[active].cards
        allowed = rules.actions(cards, len(hands))
        if allowed:
            answer = strategy(list(cards), face_up)
            action = first_allowed(answer, allowed, cards, face_up)
            active = _take(action, hands, active)
        else:  # it is bust, or it is a split ace
            active += 1
    return float(sum(_gains(dealer, hands, rules)))


def _deal(shoe: Shoe, bet: float, rules: Rules) -> tuple[Cards, Hand]:
    """The dealer has no choices, so the dealer's whole hand is drawn first, unseen."""
    check_bet(bet)
    if isinstance(shoe, FiniteShoe):
        shoe.start_round()
    dealer = tuple(dealer_cards(shoe, rules))
    return dealer, Hand(shoe, as_cards(shoe(2)), bet)


def _ends_at_the_peek(dealer: Cards, rules: Rules) -> bool:
    """A dealer who peeks, and finds a natural, ends the round before you can act."""
    return rules.peek and value_of(dealer) == NATURAL


def _take(action: str, hands: list[Hand], active: int) -> int:
    """Change `hands` by one action, and return the index of the hand to play next."""
    if action == "S":
        return active + 1
    if action == "H":
        hands[active] = hit(hands[active])
        return active
    if action == "D":
        hands[active] = double_down(hands[active])
        return active + 1  # a doubled hand gets no more cards
    first, second = split_pair(hands[active])
    hands[active] = first
    hands.insert(active + 1, second)
    return active


def _gains(dealer: Cards, hands: Sequence[Hand], rules: Rules) -> list[float]:
    """What each finished hand wins."""
    dealer_value = value_of(dealer)
    after_split = len(hands) > 1
    gains = []
    for hand in hands:
        value = value_of(hand.cards, after_split)
        gains.append(hand.bet * payout(dealer_value, value, rules.natural_pays))
    return gains


# The same round, one action at a time. The blackjack widget is built on this.


def deal_round(shoe: Shoe, bet: float = 1, rules: Rules = Rules()) -> Round:
    """Start a round that you can play one action at a time, with `Round.act`.

    >>> current = bj.deal_round(bj.scripted_shoe([10, 8, 10, 9]))
    >>> current.actions
    'HSD'
    >>> current.act("S").gains
    [1.0]
    """
    dealer, hand = _deal(shoe, bet, rules)
    active = 1 if _ends_at_the_peek(dealer, rules) else 0
    return Round(rules, dealer, (hand,), active)


class Round(NamedTuple):
    """A round in progress. It never changes: `act` returns the next one.

    rules: the table's rules.
    dealer: the dealer's finished hand. The player may see only its first card.
    hands: the player's hands. There is more than one after a split.
    active: the index in `hands` of the one being played. Those before it are finished.
    """

    rules: Rules
    dealer: Cards
    hands: tuple[Hand, ...]
    active: int

    @property
    def is_over(self) -> bool:
        """Are all of the player's hands finished?"""
        return self.active == len(self.hands)

    @property
    def actions(self) -> str:
        """The letters of the actions that are allowed now, such as "HSD"."""
        if self.is_over:
            return ""
        return self.rules.actions(self.hands[self.active].cards, len(self.hands))

    @property
    def values(self) -> list[float]:
        """The value of each of the player's hands."""
        after_split = len(self.hands) > 1
        return [value_of(hand.cards, after_split) for hand in self.hands]

    @property
    def gains(self) -> list[float]:
        """What each hand wins, once the round is over."""
        return _gains(self.dealer, self.hands, self.rules)

    def ask(self, strategy: Strategy) -> str:
        """The letter of the action that a strategy takes here."""
        cards = self.hands[self.active].cards
        face_up = self.dealer[0]
        answer = strategy(list(cards), face_up)
        return first_allowed(answer, self.actions, cards, face_up)

    def act(self, action: str) -> Round:
        """The round after the player takes one of `actions`."""
        if action not in ACTIONS or action not in self.actions:
            choices = ", ".join(self.actions) or "none"
            raise ValueError(
                f"{action!r} is not allowed now. The choices are: {choices}."
            )

        hands = list(self.hands)
        active = _take(action, hands, self.active)

        # Pass over any hand that has no choice left: a bust, or a split ace.
        while active < len(hands):
            if self.rules.actions(hands[active].cards, len(hands)):
                break
            active += 1
        return Round(self.rules, self.dealer, tuple(hands), active)
