"""Ready-made strategies. Each takes the player's cards and the dealer's face-up card."""

from collections.abc import Sequence

from .cards import BUST, hand_value


def strategy_simple(mine: Sequence[int], dealer_face_up: int) -> str:
    """Hit below 17 when the dealer shows a 7 or better. An ace is the best card, worth 11."""
    value = hand_value(mine)
    if value == BUST:
        return "S"
    return "H" if hand_value([dealer_face_up]) > 6 and value < 17 else "S"


def strategy_dealer(mine: Sequence[int], dealer_face_up: int) -> str:
    """Copy the dealer: hit below 17."""
    return "H" if BUST < hand_value(mine) < 17 else "S"
