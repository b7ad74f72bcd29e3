"""Turn a strategy into a plan: what it does with every hand that it can reach.

A plan is a tree. At a `Draw`, the hand takes a card and follows that card's branch.
At a `Stop` it is finished, and at a `Split` it becomes two hands. Branches that are
equal are shared, which shrinks thousands of hands to a few dozen nodes.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import permutations

from .cards import VALUES, Cards, value_of
from .rules import Rules, Strategy, first_allowed


@dataclass(frozen=True, eq=False)
class Stop:
    value: float  # of the finished hand
    stake: int  # 2 if it was doubled, and otherwise 1


@dataclass(frozen=True, eq=False)
class Split:
    card: int


@dataclass(frozen=True, eq=False)
class Draw:
    branches: tuple[Node, ...]  # for the cards 1 to 10


Node = Stop | Split | Draw

# With a cache, equal nodes are the very same object, so they are quick to compare.
_stop = cache(Stop)
_split = cache(Split)


def _last_card(cards: Cards, stake: int) -> tuple[Stop, ...]:
    """The branches of a hand that takes one more card, and is then finished."""
    return tuple(_stop(value_of((*cards, card)), stake) for card in VALUES)


# When the dealer peeks and finds a natural, the player gets two cards and no choices.
AFTER_DEALER_NATURAL = Draw(tuple(Draw(_last_card((card,), 1)) for card in VALUES))


class NotTabulable(ValueError):
    """The strategy's answer does not follow from which cards it holds."""


class Plan:
    """A strategy's play against one face-up card."""

    def __init__(self, strategy: Strategy, face_up: int, rules: Rules) -> None:
        self._strategy = strategy
        self._face_up = face_up
        self._rules = rules
        self._draw = cache(Draw)
        self._nodes: dict[tuple, Node] = {}
        self._answers: dict[Cards, object] = {}
        self._after_split: dict[tuple[int, int], Draw] = {}
        self.opening = self._draw(tuple(self._hit((card,), hands=1) for card in VALUES))
        self.probe()

    def after_split(self, card: int, hands: int) -> Draw:
        """How a split hand of this one card is played, with this many hands in all."""
        return self._after_split[card, hands]

    def _hit(self, cards: Cards, hands: int) -> Draw:
        return self._draw(tuple([self._node((*cards, card), hands) for card in VALUES]))

    def _node(self, cards: Cards, hands: int) -> Node:
        allowed = self._rules.actions(cards, hands)
        if not allowed:
            return _stop(value_of(cards, hands > 1), 1)
        # The number of hands matters only while doubling or splitting is possible.
        key = tuple(sorted(cards)), hands if len(cards) == 2 else None
        if key not in self._nodes:
            self._nodes[key] = self._decide(cards, hands, allowed)
        return self._nodes[key]

    def _decide(self, cards: Cards, hands: int, allowed: str) -> Node:
        action = first_allowed(self._ask(cards), allowed, cards, self._face_up)
        if action == "H":
            return self._hit(cards, hands)
        if action == "D":
            return self._draw(_last_card(cards, stake=2))
        if action == "P":
            self._after_split[cards[0], hands + 1] = self._hit(cards[:1], hands + 1)
            return _split(cards[0])
        return _stop(value_of(cards, hands > 1), 1)

    def _ask(self, cards: Cards) -> object:
        """The strategy's answer, which must be the same as any that it gave before."""
        answer = self._strategy(list(cards), self._face_up)
        before = self._answers.setdefault(tuple(sorted(cards)), answer)
        if answer != before:
            raise NotTabulable(
                f"The strategy answered both {before!r} and {answer!r} for the cards "
                f"{sorted(cards)} against {self._face_up}, so it is random, keeps "
                "state, or depends on the order of its cards."
            )
        return answer

    def probe(self) -> None:
        """Ask about every hand again, with its cards in other orders.

        Up to three cards are tried in every order. Any one order of more cards is too
        rare to move a result, so those are only reversed and rotated.
        """
        for cards in reversed(list(self._answers)):
            if len(cards) <= 3:
                orders = list(dict.fromkeys(permutations(cards)))
            else:
                orders = [cards[::-1], cards[1:] + cards[:1]]
            for order in orders:
                self._ask(order)


def make_plans(strategy: Strategy, rules: Rules) -> dict[int, Plan]:
    """A plan for each face-up card. Raises NotTabulable if the answers disagree."""
    if not callable(strategy):
        raise TypeError(
            f"A strategy is a function of (mine, dealer_face_up), not {strategy!r}."
        )
    return {face_up: Plan(strategy, face_up, rules) for face_up in VALUES}
