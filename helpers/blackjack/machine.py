"""Blackjack as one big look-up table, so that NumPy can play thousands of tables in step.

A *state* is all that matters about a round so far: the dealer's hand, then the place in the player's
plan and how many split hands are waiting. Every card moves a table from one state to the next:

    state = next_state[state + card]

So every table takes exactly one card at each step, whichever part of a round it is in, and there is
nothing to branch on. A card that finishes a hand also records an *event*, which says what the hand won.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from .cards import BUST, NATURAL, SUIT, VALUES, Cards, value_of, winnings
from .exact import DEALER_RESULTS, one_card_on
from .plan import SHOWDOWN, Draw, Plan, Split
from .rules import Rules

RANKS = len(SUIT)  # the machine deals ranks 0 to 12, which are equally likely, and SUIT gives their values
NEW_ROUND, IDLE = 0, RANKS  # the first two states. An idle table ignores its cards.
State = TypeVar("State", bound=Hashable)


@dataclass(frozen=True)
class Machine:
    next_state: np.ndarray  # by state + rank. States are numbered in steps of RANKS.
    event: np.ndarray  # by state + rank: 0 for none, odd for a round's last hand, even for an earlier one
    gain: np.ndarray  # by event


def _numbering(*first: State) -> tuple[list[State], Callable[[State], int]]:
    """A list of states, and a function that gives a state's place in it, adding it if it is new."""
    states, places = list(first), {state: place for place, state in enumerate(first)}

    def number(state: State) -> int:
        if state not in places:
            places[state] = len(states)
            states.append(state)
        return places[state]

    return states, number


def _player_moves(plan: Plan, opening: Draw) -> np.ndarray:
    """For each of the player's states and each card: the next state (-1 ends the round), a value and a stake.

    The stake is 0 unless the card finishes a hand. A split hand gets its second card when its turn comes.
    """
    states, number = _numbering((opening, 0, 0, 1))
    moves: list[float] = []
    for draw, card, waiting, hands in states:  # the list grows as new states turn up
        for node in draw.branches:
            if isinstance(node, Draw):
                moves += number((node, card if waiting else 0, waiting, hands if waiting else 0)), BUST, 0
            elif isinstance(node, Split):
                more = max(hands, 1) + 1
                moves += number((plan.after_split(node.card, more), node.card, waiting + 1, more)), BUST, 0
            else:
                after = number((plan.after_split(card, hands), card, waiting - 1, hands)) if waiting else -1
                moves += after, node.value, node.stake
    return np.array(moves).reshape(len(states), len(VALUES), 3)


def _dealer_moves(rules: Rules) -> list[list[int | tuple[int, float]]]:
    """For each of the dealer's states and each card: the next state, or the face-up card and the final value."""
    start: tuple[int, Cards] = (0, ())
    states, number = _numbering(start, (-1, ()))
    moves: list[list[int | tuple[int, float]]] = []
    for face_up, cards in states:
        hands = [(face_up or hand[0], hand) for hand in one_card_on(cards)]
        if face_up == -1:
            moves.append([IDLE // RANKS] * len(VALUES))
        else:
            moves.append(
                [number((up, hand)) if rules.dealer_hits(hand) else (up, value_of(hand)) for up, hand in hands]
            )
    return moves


def build_machine(plans: dict[int, Plan], rules: Rules) -> Machine:
    """Join the dealer's states to one copy of the player's for each face-up card and dealer's result."""
    dealer = _dealer_moves(rules)
    targets, gains, entry = [], [np.full((len(dealer), len(VALUES)), np.nan)], {}
    size = len(dealer)
    for face_up, plan in plans.items():
        usual = _player_moves(plan, plan.opening)
        for result in DEALER_RESULTS:
            moves = _player_moves(plan, SHOWDOWN) if rules.peek and result == NATURAL else usual
            after, value, stake = moves.transpose(2, 0, 1)
            targets.append(np.where(after < 0, NEW_ROUND, after + size))
            gains.append(np.where(stake > 0, stake * winnings(result, value, rules.natural_pays), np.nan))
            entry[face_up, result], size = size, size + len(moves)
    targets.insert(0, np.array([[move if isinstance(move, int) else entry[move] for move in row] for row in dealer]))

    target, gain = np.concatenate(targets).astype(np.intp), np.concatenate(gains)
    amounts = np.unique(gain[~np.isnan(gain)])
    event = np.where(np.isnan(gain), 0, 2 * np.searchsorted(amounts, gain) + 2 + (target == NEW_ROUND))
    by_rank = np.array(SUIT) - 1
    return Machine(
        next_state=(target[:, by_rank] * RANKS).ravel(),
        event=event[:, by_rank].astype(np.uint8).ravel(),
        gain=np.repeat([0, *amounts], 2),
    )
