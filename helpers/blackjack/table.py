"""One round at the table, played card by card. The faster engines are tested against this one."""

from typing import NamedTuple

from .cards import NATURAL, Cards, value_of, winnings
from .hands import Hand, check_bet, dealer_cards, double_down, hit, new_hand, split_pair, stand
from .rules import Rules, Strategy, first_allowed
from .shoes import FiniteShoe, Shoe


class Round(NamedTuple):
    """A round in progress. The dealer has no choices, so the dealer's whole hand is drawn first, unseen."""

    rules: Rules
    dealer: Cards
    hands: tuple[Hand, ...]
    active: int  # which hand is being played

    @property
    def is_over(self) -> bool:
        return self.active == len(self.hands)

    @property
    def actions(self) -> str:
        """The letters of the actions that are allowed now."""
        return "" if self.is_over else self.rules.actions(self.hands[self.active].cards, len(self.hands))

    @property
    def values(self) -> list[float]:
        return [value_of(hand.cards, after_split=len(self.hands) > 1) for hand in self.hands]

    @property
    def gains(self) -> list[float]:
        """What each hand wins, once the round is over."""
        dealer, pays = value_of(self.dealer), self.rules.natural_pays
        return [hand.bet * winnings(dealer, value, pays) for hand, value in zip(self.hands, self.values)]

    def ask(self, strategy: Strategy) -> str:
        """The action that a strategy takes here."""
        cards = self.hands[self.active].cards
        return first_allowed(strategy(list(cards), self.dealer[0]), self.actions, cards, self.dealer[0])

    def act(self, action: str) -> "Round":
        """The round after one of `actions`."""
        if action not in set(self.actions):
            raise ValueError(f"{action!r} is not allowed now. The choices are: {', '.join(self.actions) or 'none'}.")
        hand, active = self.hands[self.active], self.active
        played = split_pair(hand) if action == "P" else ({"H": hit, "D": double_down, "S": stand}[action](hand),)
        hands = self.hands[:active] + played + self.hands[active + 1 :]
        if action in "SD":
            active += 1
        while active < len(hands) and not self.rules.actions(hands[active].cards, len(hands)):
            active += 1
        return Round(self.rules, self.dealer, hands, active)


def deal_round(shoe: Shoe, bet: float = 1, rules: Rules = Rules()) -> Round:
    """Draw the dealer's hand, then the player's first two cards."""
    check_bet(bet)
    if isinstance(shoe, FiniteShoe):
        shoe.start_round()
    dealer = tuple(dealer_cards(shoe, rules))
    ended_by_peek = rules.peek and value_of(dealer) == NATURAL
    return Round(rules, dealer, (new_hand(shoe, bet=bet),), active=int(ended_by_peek))


def play_hand(shoe: Shoe, strategy: Strategy, bet: float = 1, rules: Rules = Rules()) -> float:
    """Play one round, with any doubles and splits, and return the player's net gain.

    The strategy is asked about every hand that is still in play, even one of 21.
    """
    current = deal_round(shoe, bet, rules)
    while not current.is_over:
        current = current.act(current.ask(strategy))
    return float(sum(current.gains))
