"""Where cards come from. A shoe is any callable: `shoe(2)` deals a list of two cards."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from .cards import DECK, HI_LO, Seed, as_cards, shuffle_decks
from .rules import Rules

Shoe = Callable[[int], list[int]]


def _check_count(count: int) -> int:
    if not isinstance(count, int | np.integer) or count < 0:
        raise ValueError(f"A shoe deals a whole number of cards, not {count!r}.")
    return count


def infinite_shoe(seed: Seed = None) -> Shoe:
    """A shoe that draws with replacement, so that the odds never change."""
    rng = np.random.default_rng(seed)

    def stream() -> Iterator[int]:
        while True:
            yield from rng.choice(DECK, 256).tolist()

    cards = stream()

    def shoe(count: int = 1) -> list[int]:
        return list(islice(cards, _check_count(count)))

    return shoe


def scripted_shoe(cards: Iterable[int]) -> Shoe:
    """A shoe that deals exactly these cards, in this order."""
    script = as_cards(cards)
    left = list(script)

    def shoe(count: int = 1) -> list[int]:
        if _check_count(count) > len(left):
            raise ValueError(
                f"The scripted shoe has run out: asked for {count}, it has {len(left)} of its {len(script)} cards "
                "left. Is the script too short, or was a card too many taken?"
            )
        dealt, left[:count] = left[:count], []
        return dealt

    return shoe


class FiniteShoe:
    """Real decks with a cut card, and the Hi-Lo count of the cards that have been dealt."""

    def __init__(self, rules: Rules, seed: Seed = None) -> None:
        if rules.decks is None:
            raise ValueError("These rules have an infinite deck. Use infinite_shoe, or set decks.")
        self._decks, self._cut_card, self._rng = rules.decks, rules.cut_card, np.random.default_rng(seed)
        self._cards: list[int] = shuffle_decks(self._decks, self._rng)
        self._round_start = self.dealt = self.running_count = 0

    @property
    def is_spent(self) -> bool:
        """Has the cut card come out?"""
        return self.dealt >= self._cut_card

    @property
    def true_count(self) -> float:
        """The running count for each deck that remains, as the next round will find it."""
        return 0.0 if self.is_spent else true_count(self.running_count, len(self._cards) - self.dealt)

    def start_round(self) -> None:
        """Shuffle if the cut card has come out. `play_hand` calls this."""
        if self.is_spent:
            self._cards, self.dealt, self.running_count = shuffle_decks(self._decks, self._rng), 0, 0
        self._round_start = self.dealt

    def __call__(self, count: int = 1) -> list[int]:
        while self.dealt + _check_count(count) > len(self._cards):
            # Out of cards in the middle of a round: finish it from the shuffled discards.
            self._cards += self._rng.permutation(self._cards[: self._round_start] or DECK * self._decks).tolist()
            self._round_start = 0
        cards = self._cards[self.dealt : self.dealt + count]
        self.dealt += count
        self.running_count += sum(HI_LO[card] for card in cards)
        return cards


def true_count(running_count: Any, cards_left: Any) -> Any:
    """Works on numbers and on arrays."""
    return running_count * len(DECK) / cards_left


def shoe_for(rules: Rules, seed: Seed = None) -> Shoe:
    """The shoe that these rules call for."""
    return infinite_shoe(seed) if rules.decks is None else FiniteShoe(rules, seed)
