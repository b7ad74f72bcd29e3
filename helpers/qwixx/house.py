"""The house strategies: a ladder of opponents, each with one idea and each stronger than the last."""

from functools import cache

import numpy as np

from . import network
from .moves import LegalMove, Move
from .sheet import COLORS, MARKS_TO_LOCK, PENALTY_POINTS, RISING, points
from .turn import Strategy, Turn


def random(turn: Turn) -> Move:
    """Any legal move, each as likely as the next."""
    return turn.moves[turn.rng.integers(len(turn.moves))]


def leftmost_moves(turn: Turn) -> list[LegalMove]:
    """The moves that the default strategy draws from: at most one for each color, in the sheet's order."""
    singles = [move for move in turn.moves if len(move.marks) == 1]
    if not turn.is_roller or turn.white_mark or not singles:
        return [turn.moves[-1]]
    column = min(move.marks[0].column for move in singles)
    # Where either action would mark the same box, the white one comes later and so is the one kept.
    tied = {move.marks[0].row: move for move in singles if move.marks[0].column == column}
    return [tied[color] for color in COLORS if color in tied]


def default(turn: Turn) -> Move:
    """On its own rolls only, one mark, as far left as it can be. A tie goes to a random color."""
    moves = leftmost_moves(turn)
    return moves[0] if len(moves) == 1 else moves[turn.rng.integers(len(moves))]


def greedy(turn: Turn) -> Move:
    """The highest score right now, and the fewest skipped boxes among equals."""
    return max(turn.moves, key=lambda move: (turn.score_after(move), -move.skipped))


def tidy(turn: Turn) -> Move:
    """Never skip a box, except to escape a penalty, and then as few as possible."""
    return min(turn.moves, key=lambda move: (move.penalty, move.skipped, -len(move.marks)))


def thrifty(turn: Turn) -> Move:
    """Put a price on everything: a mark earns 1.5, a skipped box costs 1, a lock earns 3."""
    best = turn.moves[-1]
    best_value = -22 if best.penalty else 0  # in tenths, since whole numbers are quicker
    for move in turn.moves[:-1]:
        value = (15 if move.white is None or move.color is None else 30) - 10 * move.skipped
        if move.locks:
            value += 30
        if value > best_value:
            best, best_value = move, value
    return best


@cache
def _forecast(marks: int, left: int, offers: int) -> float:
    """A row's expected final score, if it is offered so many more two-dice sums and takes only the good ones."""
    if not left or not offers:
        return points(marks)
    expected = wait = _forecast(marks, left, offers - 1)
    for beyond in range(marks < MARKS_TO_LOCK, left):
        take = _forecast(marks + 1 + (beyond == 0), beyond, offers - 1)
        expected += (6 - abs(RISING[beyond] - 7)) / 36 * max(0, take - wait)
    return expected


def planner(turn: Turn) -> Move:
    """Guess how long the game will last, and steer for the best final score in that time."""
    offers = max(4, 24 - turn.number)  # a game between good players lasts about 24 rolls

    def prospects(move: LegalMove) -> float:
        sheet, locked = turn.sheet_after(move), turn.locked_after(move)
        if turn.ends_game(move):
            return 1000 * (sheet.score - max(other.score for other in turn.opponents))
        rows = [_forecast(sheet.mark_count(c), len(sheet.numbers_left(c)), offers * (c not in locked)) for c in COLORS]
        return round(sum(rows) - PENALTY_POINTS * sheet.penalties, 9)

    return max(turn.moves, key=prospects)


def champion(turn: Turn) -> Move:
    """The move with the best chance of winning, as judged by a network that learned from self-play."""
    if len(turn.moves) == 1:
        return turn.moves[0]
    odds = network.log_odds(network.trained_weights(), np.array(network.positions(turn)))
    return turn.moves[odds.round(9).argmax()]  # rounded, so that every processor breaks ties alike


LADDER: dict[str, Strategy] = {
    strategy.__name__: strategy for strategy in (random, default, greedy, tidy, thrifty, planner, champion)
}
