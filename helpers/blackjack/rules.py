"""The rules that differ between tables, and the choices that they leave open."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real

from .cards import ACE, DECK, Cards, is_soft, total

Strategy = Callable[[list[int], int], str]
ACTIONS = {"H": "hit", "S": "stand", "D": "double", "P": "split"}
MAX_DECKS = 100
MAX_HANDS = 8  # few enough that one deck can always finish a round


@dataclass(frozen=True)
class Rules:
    """A table's rules. `Rules()` is the game of chapter 3.

    decks: how many decks are in the shoe. None is an infinite deck, whose odds
        never change.
    penetration: the share of a finite shoe that is dealt before it is shuffled.
    hits_soft_17: if True, the dealer hits a soft 17, as well as any total below 17.
    peek: if True, a dealer's natural ends the round at once, so that you cannot
        lose a doubled or split bet to it.
    natural_pays: what a natural wins on a bet of 1. 3:2 is 1.5, and 6:5 is 1.2.
    can_double: may you double down? Where you may, it is on any first two cards.
    double_after_split: may you double down on a hand that came from a split?
    max_hands: how many hands you may have by splitting. 1 forbids splitting.

    You may split two cards of the same value, so a king and a ten are a pair. Split
    aces get one card each, and cannot be hit, doubled or split again. After a split,
    21 in two cards is an ordinary 21, and not a natural. There is no insurance and no
    surrender. `bj.CASINO` is `Rules(decks=6, peek=True)`.

    >>> bj.Rules(decks=6, natural_pays=1.2).natural_pays
    1.2
    """

    decks: int | None = None
    penetration: float = 0.75
    hits_soft_17: bool = False
    peek: bool = False
    natural_pays: float = 1.5
    can_double: bool = True
    double_after_split: bool = True
    max_hands: int = 4

    def dealer_hits(self, cards: Cards) -> bool:
        """Must the dealer take another card?

        >>> bj.Rules().dealer_hits((1, 6))
        False
        >>> bj.Rules(hits_soft_17=True).dealer_hits((1, 6))
        True
        """
        points = total(cards)
        if points == 17 and self.hits_soft_17:
            return is_soft(cards)
        return points < 17

    def actions(self, cards: Cards, hands: int = 1) -> str:
        """The letters of the actions that are allowed with these cards.

        `hands` is how many hands the player has, so it is above 1 after a split.

        >>> bj.Rules().actions((8, 8))
        'HSDP'
        >>> bj.Rules().actions((8, 3, 2))
        'HS'
        >>> bj.Rules().actions((1, 5), hands=2)  # a split ace, with its one card
        ''
        """
        was_split = hands > 1
        if sum(cards) > 21:
            return ""  # the hand is bust, even with every ace as 1
        if was_split and cards[0] == ACE:
            return ""  # split aces get one card each, and that is all
        if len(cards) > 2:
            return "HS"

        allowed = "HS"
        if self.can_double and (self.double_after_split or not was_split):
            allowed += "D"
        if cards[0] == cards[1] and hands < self.max_hands:
            allowed += "P"
        return allowed

    @property
    def cut_card(self) -> int:
        """How many cards are dealt before a finite shoe is shuffled again.

        A round that is under way is finished first.

        >>> bj.CASINO.cut_card  # three quarters of 312 cards
        234
        """
        cards_in_shoe = len(DECK) * (self.decks or 0)
        return max(1, round(cards_in_shoe * self.penetration))

    def __post_init__(self) -> None:
        """Refuse rules that make no sense."""
        if self.decks is not None and not _is_count(self.decks, MAX_DECKS):
            raise ValueError(
                f"decks is 1 to {MAX_DECKS}, or None for an infinite deck; "
                f"not {self.decks!r}."
            )
        if not (isinstance(self.penetration, Real) and 0 < self.penetration <= 1):
            raise ValueError(
                "penetration is the share of the shoe dealt, above 0 and up to 1; "
                f"not {self.penetration!r}."
            )
        pays = self.natural_pays
        if not (isinstance(pays, Real) and 0 <= pays < math.inf):
            raise ValueError(
                "natural_pays is a multiple of the bet, such as 1.5 for 3:2; "
                f"not {pays!r}."
            )
        if not _is_count(self.max_hands, MAX_HANDS):
            raise ValueError(
                f"max_hands is 1 (no splitting) to {MAX_HANDS}; not {self.max_hands!r}."
            )
        for name in "hits_soft_17", "peek", "can_double", "double_after_split":
            setting = getattr(self, name)
            if setting not in (True, False, None):  # "no" would count as true
                raise ValueError(f"{name} is True or False, not {setting!r}.")


def _is_count(number: object, most: int) -> bool:
    return isinstance(number, Integral) and 1 <= int(number) <= most


CASINO = Rules(decks=6, peek=True)


def first_allowed(answer: object, allowed: str, cards: Cards, face_up: int) -> str:
    """The first action in a strategy's answer, such as "DH", that is allowed.

    If there is none, this raises a ValueError that says what to change.
    """
    # Stripping the four letters from an answer leaves nothing, if it has no others.
    is_only_actions = isinstance(answer, str) and answer.strip("HSDP") == ""
    if is_only_actions:
        for action in str(answer):
            if action in allowed:
                return action

    what_happened = (
        f"With {list(cards)} against the dealer's {face_up}, "
        f"the strategy returned {answer!r}"
    )
    if answer is None:
        raise ValueError(
            f"{what_happened}. It must return an action for every hand: "
            "is a return statement missing?"
        )
    if not is_only_actions or answer == "":
        raise ValueError(
            f"{what_happened}, an unknown action. "
            "Use 'H' (hit), 'S' (stand), 'D' (double) or 'P' (split)."
        )
    wanted = " or ".join(ACTIONS[action] for action in str(answer))
    choices = " or ".join(ACTIONS[action] for action in allowed)
    raise ValueError(
        f"{what_happened}, but this hand cannot {wanted}; it may {choices}. "
        f"Add a fallback, such as '{answer}{_usual_fallback(cards, face_up)}'."
    )


def _usual_fallback(cards: Cards, face_up: int) -> str:
    """Whether a published chart hits or stands here. It is only advice for an error."""
    if is_soft(cards):
        stand_from = 18 if 2 <= face_up <= 8 else 19
    elif 4 <= face_up <= 6:
        stand_from = 12
    elif 2 <= face_up <= 3:
        stand_from = 13
    else:
        stand_from = 17
    return "S" if total(cards) >= stand_from else "H"


def check_rules(rules: Rules) -> None:
    """Catch a seed, or anything else, that was passed where the rules belong."""
    if not isinstance(rules, Rules):
        raise TypeError(
            f"rules should be a Rules, such as bj.CASINO, not {rules!r}. "
            "If you meant that as a seed or a bet, write seed= or bet= before it."
        )
