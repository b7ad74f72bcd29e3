"""The house strategies: a ladder of opponents, each stronger than the one before.

Each has one idea. From the weakest to the strongest, they are `random`, `default`,
`greedy`, `tidy`, `thrifty`, `planner` and `champion`. `LADDER` holds them by name.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from . import network
from .actions import LegalMove, Move
from .dice import ways_to_roll
from .sheet import COLORS, MARKS_TO_LOCK, PENALTY_POINTS, RISING, points
from .turn import Strategy, Turn


def random(turn: Turn) -> Move:
    """Any legal move, each as likely as the next."""
    return turn.moves[turn.rng.integers(len(turn.moves))]


def default(turn: Turn) -> Move:
    """On its own rolls, make one mark, as far left as it can be. On the others, pass.

    If several rows tie, it picks one at random. It takes a penalty only when it
    cannot mark anything.

    >>> table = qwixx.Table(["you", "rival"], rolls=[(1, 2, 1, 4, 5, 6)])
    >>> qwixx.default_strategy(table.turns[0])
    <color: red 2>
    """
    moves = leftmost_moves(turn)
    if len(moves) == 1:
        return moves[0]
    return moves[turn.rng.integers(len(moves))]


def leftmost_moves(turn: Turn) -> list[LegalMove]:
    """The moves that `default` picks from: at most one for each row, red first."""
    mark_nothing = turn.moves[-1]
    if not turn.is_roller or turn.white_mark:
        return [mark_nothing]
    single_marks = [move for move in turn.moves if len(move.marks) == 1]
    if not single_marks:
        return [mark_nothing]

    leftmost = min(move.marks[0].column for move in single_marks)
    by_row = {}
    for move in single_marks:
        mark = move.marks[0]
        if mark.column == leftmost:
            # If both actions can mark a box, the white one comes later, and stays.
            by_row[mark.row] = move
    return [by_row[color] for color in COLORS if color in by_row]


def greedy(turn: Turn) -> Move:
    """Get the highest score right now. Among equals, skip the fewest boxes."""

    def appeal(move: LegalMove) -> tuple[int, int]:
        return turn.score_after(move), -move.skipped

    return max(turn.moves, key=appeal)


def tidy(turn: Turn) -> Move:
    """Never skip a box, except to escape a penalty, and then as few as possible.

    Among equals, make the most marks.
    """

    def untidiness(move: LegalMove) -> tuple[bool, int, int]:
        return move.penalty, move.skipped, -len(move.marks)

    return min(turn.moves, key=untidiness)


MARK_REWARD = 1.5
LOCK_REWARD = 3.0
SKIP_COST = 1.0
PENALTY_COST = 2.2


def thrifty(turn: Turn) -> Move:
    """Put a price on everything, and take the move that is worth the most.

    A mark earns 1.5, and a move that locks earns 3 more. A skipped box costs 1, and a
    penalty costs 2.2. These prices only rank the moves. They are not the game's points.

    If marking nothing is worth as much as the best mark, it marks nothing. Other ties
    go to the move that comes first in `turn.moves`.
    """
    *marking_moves, best_move = turn.moves  # the last move marks nothing
    best_worth = -PENALTY_COST if best_move.penalty else 0.0
    for move in marking_moves:
        worth = MARK_REWARD  # for its first mark
        if move.white and move.color:
            worth += MARK_REWARD  # for its second
        worth -= SKIP_COST * move.skipped
        if move.locks:
            worth += LOCK_REWARD
        if worth > best_worth:
            best_move = move
            best_worth = worth
    return best_move


USUAL_ROLLS = 24  # about how long a game between good players lasts


def planner(turn: Turn) -> Move:
    """Guess how long the game will last, and steer for the best score in that time.

    It ends the game whenever that wins, and avoids ending it when that loses.
    """
    offers = max(4, USUAL_ROLLS - turn.number)

    def prospects(move: LegalMove) -> float:
        sheet = turn.sheet_after(move)
        if turn.ends_game(move):
            lead = sheet.score - max(other.score for other in turn.opponents)
            return 1000 * lead
        locked = turn.locked_after(move)
        expected = 0.0
        for color in COLORS:
            marks = sheet.mark_count(color)
            boxes_left = len(sheet.numbers_left(color))
            expected += _forecast(marks, boxes_left, 0 if color in locked else offers)
        # It is rounded so that equal values are exactly equal.
        return round(expected - PENALTY_POINTS * sheet.penalties, 9)

    return max(turn.moves, key=prospects)


@cache
def _forecast(marks: int, boxes_left: int, offers: int) -> float:
    """A row's expected final score, if it is offered this many more sums of two dice.

    It takes an offer only if that is better than waiting.
    """
    if boxes_left == 0 or offers == 0:
        return points(marks)
    if_waiting = _forecast(marks, boxes_left, offers - 1)
    expected = if_waiting
    for boxes_beyond in range(boxes_left):  # 0 is the row's last box
        if boxes_beyond > 0:
            marks_after = marks + 1
        elif marks >= MARKS_TO_LOCK:
            marks_after = marks + 2  # with the lock
        else:
            continue
        if_taken = _forecast(marks_after, boxes_beyond, offers - 1)
        chance = ways_to_roll(RISING[boxes_beyond]) / 36
        expected += chance * max(0, if_taken - if_waiting)
    return expected


def champion(turn: Turn) -> Move:
    """Take the move with the best chance of winning, as a neural network judges it.

    The network learned by playing against itself. Chapter 11 builds a small one.
    """
    if len(turn.moves) == 1:
        return turn.moves[0]
    positions = np.array(network.positions(turn))
    odds = network.log_odds(network.trained_weights(), positions)
    # It is rounded so that every processor breaks ties alike.
    return turn.moves[odds.round(9).argmax()]


LADDER: dict[str, Strategy] = {
    strategy.__name__: strategy
    for strategy in (random, default, greedy, tidy, thrifty, planner, champion)
}
