"""The rules that differ from table to table, and the choices that they leave to player and dealer."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real

from .cards import ACE, DECK, Cards, is_soft, total

Strategy = Callable[[list[int], int], str]
ACTIONS = {"H": "hit", "S": "stand", "D": "double", "P": "split"}
MOST_DECKS = 100
MOST_HANDS = 8  # few enough that one deck can always finish a round


@dataclass(frozen=True)
class Rules:
    """A table's rules. The defaults are the game of chapter 3."""

    decks: int | None = None  # None is an infinite deck: cards are drawn with replacement
    penetration: float = 0.75  # the share of a finite shoe that lies before the cut card
    hits_soft_17: bool = False
    peek: bool = False  # a dealer's natural ends the round before anyone can double or split
    natural_pays: float = 1.5
    can_double: bool = True
    double_after_split: bool = True
    max_hands: int = 4  # 1 forbids splitting

    def __post_init__(self) -> None:
        if self.decks is not None and not (isinstance(self.decks, Integral) and 1 <= self.decks <= MOST_DECKS):
            raise ValueError(f"decks is 1 to {MOST_DECKS}, or None for an infinite deck; not {self.decks!r}.")
        if not (isinstance(self.penetration, Real) and 0 < self.penetration <= 1):
            raise ValueError(
                f"penetration is the share of the shoe dealt, above 0 and up to 1; not {self.penetration!r}."
            )
        if not (isinstance(self.natural_pays, Real) and 0 <= self.natural_pays < float("inf")):
            raise ValueError(f"natural_pays is a multiple of the bet, such as 1.5 for 3:2; not {self.natural_pays!r}.")
        if not (isinstance(self.max_hands, Integral) and 1 <= self.max_hands <= MOST_HANDS):
            raise ValueError(f"max_hands is 1 (no splitting) to {MOST_HANDS}; not {self.max_hands!r}.")

    @property
    def cut_card(self) -> int:
        """Once this many cards of a finite shoe are gone, it is shuffled before the next round."""
        return max(1, round(len(DECK) * (self.decks or 0) * self.penetration))

    def dealer_hits(self, cards: Cards) -> bool:
        points = total(cards)
        return points < 17 or (points == 17 and self.hits_soft_17 and is_soft(cards))

    def actions(self, cards: Cards, hands: int = 1) -> str:
        """What may be done with a hand, if the player now has this many. A finished hand has no actions."""
        was_split = hands > 1
        if sum(cards) > 21 or (was_split and cards[0] == ACE):  # split aces get one card each
            return ""
        if len(cards) > 2:
            return "HS"
        may_double = self.can_double and (self.double_after_split or not was_split)
        may_split = cards[0] == cards[1] and hands < self.max_hands
        return "HS" + "D" * may_double + "P" * may_split


CASINO = Rules(decks=6, peek=True)


def first_allowed(answer: object, allowed: str, cards: Cards, face_up: int) -> str:
    """A strategy names actions in order of preference, such as "DH". Pick the first that is allowed."""
    known = isinstance(answer, str) and answer and not answer.strip("HSDP")
    if known:
        for action in str(answer):
            if action in allowed:
                return action
    where = f"With {list(cards)} against the dealer's {face_up}, the strategy returned {answer!r}"
    if answer is None:
        raise ValueError(f"{where}. It must return an action for every hand: is a return statement missing?")
    if not known:
        raise ValueError(f"{where}, an unknown action. Use 'H' (hit), 'S' (stand), 'D' (double) or 'P' (split).")
    choices = " or ".join(ACTIONS[action] for action in allowed)
    wanted = " or ".join(ACTIONS[action] for action in str(answer))
    advice = f"Add a fallback, such as '{answer}{_usual_fallback(cards, face_up)}'."
    raise ValueError(f"{where}, but this hand cannot {wanted}; it may {choices}. {advice}")


def _usual_fallback(cards: Cards, face_up: int) -> str:
    """Whether a published chart hits or stands on this hand. It serves only as advice, in an error message."""
    if is_soft(cards):
        stand_from = 18 if 2 <= face_up <= 8 else 19
    else:
        stand_from = 12 if 4 <= face_up <= 6 else 13 if 2 <= face_up <= 3 else 17
    return "S" if total(cards) >= stand_from else "H"
