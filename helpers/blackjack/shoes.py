"""Where cards come from. A shoe is a function: `shoe(2)` deals a list of two cards."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..seeds import Seed
from .cards import DECK, HI_LO, as_cards, shuffle_decks
from .rules import Rules, check_rules

Shoe = Callable[[int], list[int]]


def infinite_shoe(seed: Seed = None) -> Shoe:
    """A shoe that draws with replacement, so that the odds never change.

    Call the shoe with a number of cards. The same `seed` deals the same cards.

    >>> shoe = bj.infinite_shoe(seed=1)
    >>> len(shoe(3))
    3
    """
    rng = np.random.default_rng(seed)
    ready: list[int] = []  # drawing many cards at once is quicker than one at a time

    def shoe(count: int = 1) -> list[int]:
        _check_count(count)
        while len(ready) < count:
            ready.extend(rng.choice(DECK, 256).tolist())
        dealt = ready[:count]
        del ready[:count]
        return dealt

    return shoe


def scripted_shoe(cards: Iterable[int]) -> Shoe:
    """A shoe that deals exactly these cards, in this order. It is meant for tests.

    >>> shoe = bj.scripted_shoe([10, 7, 5])
    >>> shoe(2)
    [10, 7]
    >>> shoe(1)
    [5]
    """
    script = as_cards(cards)
    left = list(script)

    def shoe(count: int = 1) -> list[int]:
        _check_count(count)
        if count > len(left):
            raise ValueError(
                f"The scripted shoe has run out: asked for {count}, it has {len(left)} "
                f"of its {len(script)} cards left. Is the script too short, or was a "
                "card too many taken?"
            )
        dealt = left[:count]
        del left[:count]
        return dealt

    return shoe


class FiniteShoe:
    """Real decks with a cut card. Call it, like any shoe, with a number of cards.

    `rules` gives the number of decks and the place of the cut card. Give `order`, a
    list of all the shoe's cards, to deal those in place of the first shuffle.

    dealt: how many cards have been dealt since the shuffle.
    running_count: the Hi-Lo count of those cards.

    >>> shoe = bj.FiniteShoe(bj.Rules(decks=1), order=sorted(bj.DECK))
    >>> shoe(2)
    [1, 1]
    >>> shoe.running_count
    -2
    """

    def __init__(
        self, rules: Rules, seed: Seed = None, order: Iterable[int] | None = None
    ) -> None:
        check_rules(rules)
        if rules.decks is None:
            raise ValueError(
                "These rules have an infinite deck. Use infinite_shoe, or set decks."
            )
        self._decks = rules.decks
        self._cut_card = rules.cut_card
        self._rng = np.random.default_rng(seed)
        self._round_start = 0  # how many cards had been dealt when this round began
        self._cards: list[int] = []
        self._shuffle()
        if order is not None:
            ordered = list(as_cards(order))
            if sorted(ordered) != sorted(self._cards):
                raise ValueError(
                    f"order must hold just the cards of {self._decks} decks."
                )
            self._cards = ordered

    def _shuffle(self) -> None:
        self._cards = shuffle_decks(self._decks, self._rng)
        self.dealt = 0
        self.running_count = 0

    @property
    def is_spent(self) -> bool:
        """Has the cut card come out? If so, the next round starts with a shuffle."""
        return self.dealt >= self._cut_card

    @property
    def true_count(self) -> float:
        """The running count divided by the decks left, as the next round finds it."""
        if self.is_spent:
            return 0.0
        return true_count(self.running_count, len(self._cards) - self.dealt)

    def start_round(self) -> None:
        """Shuffle if the cut card has come out. `play_hand` calls this for you."""
        if self.is_spent:
            self._shuffle()
        self._round_start = self.dealt

    def __call__(self, count: int = 1) -> list[int]:
        _check_count(count)
        while self.dealt + count > len(self._cards):
            self._add_discards()
        cards = self._cards[self.dealt : self.dealt + count]
        self.dealt += count
        for card in cards:
            self.running_count += HI_LO[card]
        return cards

    def _add_discards(self) -> None:
        """A round that runs out of cards goes on with the shuffled discards."""
        discards = self._cards[: self._round_start]
        if not discards:  # this one round has used them all, so open new decks
            discards = list(DECK * self._decks)
        self._cards += self._rng.permutation(discards).tolist()
        self._round_start = 0


def true_count(running_count: Any, cards_left: Any) -> Any:
    """The running Hi-Lo count, divided by the decks that are left. Arrays work too.

    >>> true_count(6, cards_left=104)
    3.0
    """
    return running_count * len(DECK) / cards_left


def shoe_for(rules: Rules, seed: Seed = None) -> Shoe:
    """The shoe that these rules call for: a `FiniteShoe` if they set `decks`.

    >>> shoe = bj.shoe_for(bj.CASINO, seed=1)
    >>> shoe.true_count
    0.0
    """
    check_rules(rules)
    if rules.decks is None:
        return infinite_shoe(seed)
    return FiniteShoe(rules, seed)


def _check_count(count: int) -> None:
    if not isinstance(count, (int, np.integer)) or count < 0:
        raise ValueError(f"A shoe deals a whole number of cards, not {count!r}.")
