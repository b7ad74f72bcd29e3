"""Blackjack. The lessons import it with `from helpers import blackjack as bj`.

A card is a number from 1 (an ace) to 10. A strategy is a function of
`(mine, dealer_face_up)` that returns "H" (hit), "S" (stand), "D" (double) or
"P" (split). It may add fallbacks: "DH" means double if that is allowed, or else hit.
An answer in which no action is allowed is an error.

The main functions are `hand_value`, `winnings`, `play_hand`, `simulate`, `record` and
`best_strategy`, and `Rules` describes a table. Try `help(bj.simulate)`.

To find a rule, read these files, in this order:

    cards.py        what a hand is worth, who wins, and what a win pays
    rules.py        when the dealer hits; when you may double or split; fallbacks
    shoes.py        where cards come from; shuffling; the true count
    hands.py        what hitting, doubling and splitting do to a hand
    table.py        one round from start to end, with the dealer's peek
    strategies.py   two small strategies

These answer the question "how good is a strategy?":

    simulation.py   `simulate` and `record`
    totals.py       a `Result`: the mean, its standard error and its 95% interval
    exact.py        the same answers by calculation, and the best strategy

The rest are there to make those quick. They add no rule to the game, so you can skip
them: merging.py, plan.py, changing.py, machine.py, shuffling.py and lockstep.py.
"""

from .cards import (
    BUST,
    DECK,
    HI_LO,
    NATURAL,
    hand_value,
    is_soft,
    shuffle_decks,
    total,
    winnings,
)
from .exact import Chart, action_values, best_strategy, dealer_outcomes, expected_return
from .hands import Hand, dealer_cards, double_down, hit, new_hand, split_pair, stand
from .rules import ACTIONS, CASINO, Rules, Strategy
from .shoes import FiniteShoe, Shoe, infinite_shoe, scripted_shoe, shoe_for
from .simulation import Record, record, simulate
from .strategies import strategy_dealer, strategy_simple
from .table import Round, deal_round, play_hand
from .totals import Result

__all__ = [
    "ACTIONS", "BUST", "CASINO", "DECK", "HI_LO", "NATURAL", "Chart", "FiniteShoe",
    "Hand", "Record", "Result", "Round", "Rules", "Shoe", "Strategy", "action_values",
    "best_strategy", "deal_round", "dealer_cards", "dealer_outcomes", "double_down",
    "expected_return", "hand_value", "hit", "infinite_shoe", "is_soft", "new_hand",
    "play_hand", "record", "scripted_shoe", "shoe_for", "shuffle_decks", "simulate",
    "split_pair", "stand", "strategy_dealer", "strategy_simple", "total", "winnings",
]  # fmt: skip
