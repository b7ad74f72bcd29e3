"""Blackjack as one big look-up table, so that NumPy can play thousands of tables.

A *state* is all that matters about a round so far: first the dealer's hand, and then
the place in the player's plan, with how many split hands are waiting. Every card
moves a table from one state to the next:

    state = next_state[state + card]

So every table takes exactly one card at each step, whichever part of a round it is
in, and there is nothing to branch on. A card that finishes a hand also records an
*event*, which says what the hand won, and whether the round is over.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from .cards import BUST, NATURAL, SUIT, VALUES, Cards, value_of, winnings
from .merging import DEALER_RESULTS, hands_after_hit
from .plan import AFTER_DEALER_NATURAL, Draw, Node, Plan, Split
from .rules import Rules

# The machine deals ranks 0 to 12, which are equally likely. SUIT gives their values.
RANKS = len(SUIT)

# A state's number is its row in the table, times RANKS. These are the first two.
NEW_ROUND = 0
IDLE_ROW = 1  # a table that has passed its cut card, and ignores any more cards
IDLE = IDLE_ROW * RANKS

# Each amount that a hand can win has two events: an even one if the round goes on,
# and the odd one after it if the round is over. So the lowest bit says which.
NO_EVENT = 0
ENDS_ROUND = 1

ROUND_OVER = -1  # in the player's table, in place of a next state
State = TypeVar("State", bound=Hashable)


@dataclass(frozen=True)
class Machine:
    next_state: np.ndarray  # by state + rank
    event: np.ndarray  # by state + rank
    gain: np.ndarray  # by event


class _Numbering(Generic[State]):
    """Gives each state a number, when it first turns up."""

    def __init__(self, *first: State) -> None:
        self.states = list(first)
        self._numbers = {state: number for number, state in enumerate(first)}

    def number(self, state: State) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self.states)
            self.states.append(state)
        return self._numbers[state]


class _PlayerState(NamedTuple):
    place: Draw  # in the plan
    split_card: int = 0  # the card of the pair that was split
    waiting: int = 0  # how many split hands have yet to be played
    hands: int = 1  # how many the player has in all


class _PlayerMove(NamedTuple):
    next_state: int
    value: float = BUST  # of the hand that this card finishes, if it finishes one
    stake: int = 0  # on that hand. It is 0 if the card finishes no hand.


def _player_move(
    state: _PlayerState, node: Node, plan: Plan, numbering: _Numbering[_PlayerState]
) -> _PlayerMove:
    """What follows when a card takes the player to this node of the plan."""
    if isinstance(node, Draw):
        if state.waiting:
            after = _PlayerState(node, state.split_card, state.waiting, state.hands)
        else:  # the last hand is played alike, however many came before it
            after = _PlayerState(node, hands=0)
        return _PlayerMove(numbering.number(after))

    if isinstance(node, Split):
        hands = max(state.hands, 1) + 1
        place = plan.after_split(node.card, hands)
        after = _PlayerState(place, node.card, state.waiting + 1, hands)
        return _PlayerMove(numbering.number(after))

    if not state.waiting:
        return _PlayerMove(ROUND_OVER, node.value, node.stake)
    # The next split hand gets its second card now that its turn has come.
    place = plan.after_split(state.split_card, state.hands)
    after = _PlayerState(place, state.split_card, state.waiting - 1, state.hands)
    return _PlayerMove(numbering.number(after), node.value, node.stake)


def _player_moves(plan: Plan, opening: Draw) -> np.ndarray:
    """A `_PlayerMove` for each of the player's states, and each card."""
    numbering = _Numbering(_PlayerState(opening))
    moves: list[float] = []
    for state in numbering.states:  # the list grows as new states turn up
        for node in state.place.branches:
            moves.extend(_player_move(state, node, plan, numbering))
    return np.array(moves).reshape(len(numbering.states), len(VALUES), 3)


class _DealerDone(NamedTuple):
    face_up: int
    value: float


def _dealer_moves(rules: Rules) -> list[list[int | _DealerDone]]:
    """For each of the dealer's states, and each card: the next state, or the result."""
    # A state is the face-up card and the hand, or None for an idle table.
    numbering: _Numbering[tuple[int, Cards] | None] = _Numbering((0, ()), None)
    moves: list[list[int | _DealerDone]] = []
    for state in numbering.states:
        if state is None:
            moves.append([IDLE_ROW] * len(VALUES))
            continue
        shown, cards = state
        row: list[int | _DealerDone] = []
        for hand in hands_after_hit(cards):
            face_up = shown if cards else hand[0]
            if rules.dealer_hits(hand):
                row.append(numbering.number((face_up, hand)))
            else:
                row.append(_DealerDone(face_up, value_of(hand)))
        moves.append(row)
    return moves


def build_machine(plans: dict[int, Plan], rules: Rules) -> Machine:
    """Join the dealer's states to the player's.

    The player's are copied once for each face-up card and each result of the dealer's.
    """
    dealer = _dealer_moves(rules)
    rows_so_far = len(dealer)
    first_rows: dict[_DealerDone, int] = {}  # where each copy begins
    next_rows = []
    gains = [np.full((len(dealer), len(VALUES)), np.nan)]  # nan: no hand is finished

    for face_up, plan in plans.items():
        usual_moves = _player_moves(plan, plan.opening)
        for result in DEALER_RESULTS:
            moves = usual_moves
            if rules.peek and result == NATURAL:
                moves = _player_moves(plan, AFTER_DEALER_NATURAL)
            after, value, stake = moves.transpose(2, 0, 1)
            won = stake * winnings(result, value, rules.natural_pays)
            next_rows.append(
                np.where(after == ROUND_OVER, NEW_ROUND, after + rows_so_far)
            )
            gains.append(np.where(stake > 0, won, np.nan))
            first_rows[_DealerDone(face_up, result)] = rows_so_far
            rows_so_far += len(moves)

    dealer_rows = [
        [first_rows[move] if isinstance(move, _DealerDone) else move for move in row]
        for row in dealer
    ]
    next_row = np.concatenate([dealer_rows, *next_rows]).astype(np.intp)
    return _flattened(next_row, np.concatenate(gains))


def _flattened(next_row: np.ndarray, gain: np.ndarray) -> Machine:
    """Turn tables by row and card value into flat arrays by state + rank."""
    finishes_hand = ~np.isnan(gain)
    amounts = np.unique(gain[finishes_hand])
    event = 2 * (1 + np.searchsorted(amounts, gain))
    event[next_row == NEW_ROUND] += ENDS_ROUND
    event[~finishes_hand] = NO_EVENT

    column_of_rank = np.array(SUIT) - 1
    return Machine(
        next_state=(next_row[:, column_of_rank] * RANKS).ravel(),
        event=event[:, column_of_rank].astype(np.uint8).ravel(),
        gain=np.repeat([0, *amounts], 2),
    )
