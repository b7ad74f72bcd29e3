"""Ready-made strategies. Each takes your cards and the dealer's face-up card."""

from __future__ import annotations

from collections.abc import Sequence

from .cards import ACE, BUST, check_card, hand_value


def strategy_simple(mine: Sequence[int], dealer_face_up: int) -> str:
    """Hit below 17 if the dealer shows a 7, 8, 9, 10 or ace. Otherwise, stand.

    >>> bj.strategy_simple([10, 6], 7)
    'H'
    >>> bj.strategy_simple([10, 6], 6)
    'S'
    """
    check_card(dealer_face_up)
    dealer_is_strong = dealer_face_up >= 7 or dealer_face_up == ACE
    if BUST < hand_value(mine) < 17 and dealer_is_strong:
        return "H"
    return "S"


def strategy_dealer(mine: Sequence[int], dealer_face_up: int) -> str:
    """Copy the dealer: hit below 17, whatever the face-up card is.

    >>> bj.strategy_dealer([10, 6], 6)
    'H'
    """
    if BUST < hand_value(mine) < 17:
        return "H"
    return "S"
