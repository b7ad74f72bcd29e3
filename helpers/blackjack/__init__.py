"""Blackjack. A card is a number from 1 (an ace) to 10, and a strategy is a function of
`(mine, dealer_face_up)` that returns "H", "S", "D" or "P", perhaps followed by fallbacks.
"""

from .cards import BUST, DECK, HI_LO, NATURAL, hand_value, is_soft, shuffle_decks, total, winnings
from .exact import Chart, action_values, best_strategy, dealer_outcomes, expected_return
from .hands import Hand, dealer_cards, double_down, hit, new_hand, split_pair, stand
from .rules import ACTIONS, CASINO, Rules, Strategy
from .shoes import FiniteShoe, Shoe, infinite_shoe, scripted_shoe, shoe_for
from .simulation import Record, Result, record, simulate
from .strategies import strategy_dealer, strategy_simple
from .table import Round, deal_round, play_hand

__all__ = [
    "ACTIONS", "BUST", "CASINO", "DECK", "HI_LO", "NATURAL", "Chart", "FiniteShoe", "Hand", "Record", "Result",
    "Round", "Rules", "Shoe", "Strategy", "action_values", "best_strategy", "deal_round", "dealer_cards",
    "dealer_outcomes", "double_down", "expected_return", "hand_value", "hit", "infinite_shoe", "is_soft",
    "new_hand", "play_hand", "record", "scripted_shoe", "shoe_for", "shuffle_decks", "simulate", "split_pair",
    "stand", "strategy_dealer", "strategy_simple", "total", "winnings",
]  # fmt: skip
