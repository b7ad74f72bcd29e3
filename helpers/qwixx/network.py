"""The champion's judgment: a small neural network that estimates the chance of winning from a position.

`training.py` finds the weights by self-play. They are stored in `champion.npz`.
"""

from functools import cache
from pathlib import Path

import numpy as np

from .moves import open_boxes, white_moves
from .sheet import COLORS, MARKS_TO_LOCK, RISING, ROWS, Row, Sheet, is_over, mark_count, numbers_left, points
from .turn import Turn

WEIGHTS_FILE = Path(__file__).with_name("champion.npz")
Weights = list[np.ndarray]  # a matrix, then a bias, for each layer
SIZE = len(RISING) + 2  # more than a row can have of marks, or of boxes left


def _describe_row(marks: int, left: int) -> list[float]:
    ways = sum(6 - abs(number - 7) for number in RISING[len(RISING) - left :]) / 36
    to_go = MARKS_TO_LOCK - marks
    lockable = 0 < left > to_go
    return [marks / 6, points(marks) / 30, left / 6, ways, left == 0, lockable and to_go <= 0, lockable and to_go <= 1]


ROW_FEATURES = np.array([_describe_row(marks, left) for marks in range(SIZE) for left in range(SIZE)])


@cache
def _row_code(color: str, row: Row, locked: bool) -> int:
    return mark_count(color, row) * SIZE + (0 if locked else len(numbers_left(color, row)))


@cache
def _closed(locked: frozenset[str]) -> list[bool]:
    return [color in locked for color in ROWS]


def _guess_white_mark(turn: Turn, sheet: Sheet) -> tuple[Sheet, tuple[str, ...]]:
    """An opponent chooses at the same moment as we do. Assume that they take a lock or a cheap mark."""
    moves = [] if turn.white_done else white_moves(open_boxes(sheet, turn.locked), turn.dice)
    cheap = [move for move in moves if move.locks or (move.marks and move.skipped <= 1)]
    if not cheap:
        return sheet, ()
    move = min(cheap, key=lambda move: (not move.locks, move.skipped))
    return sheet.with_mark(move.marks[0]), move.locks


def positions(turn: Turn) -> list[list[int]]:
    """Sum up the position after each legal move, against the leading opponent, in 14 whole numbers."""
    guesses = [_guess_white_mark(turn, sheet) for sheet in turn.opponents]
    rival = max((sheet for sheet, _ in guesses), key=lambda sheet: sheet.score)
    locked_by_others = turn.locked.union(*(locks for _, locks in guesses))
    players, rival_score = len(turn.sheets), rival.score
    rolls_to_wait = (turn.seat - turn.roller - 1) % players
    summaries = []
    for move in turn.moves:
        sheet, locked = turn.sheet_after(move), locked_by_others.union(move.locks)
        if is_over(locked_by_others):  # only our white mark would count
            sheet = turn.sheet.with_mark(move.white) if move.white else turn.sheet
        closed = _closed(locked)
        summaries.append(
            [*map(_row_code, COLORS, sheet, closed), *map(_row_code, COLORS, rival, closed)]
            + [sheet.penalties, rival.penalties, rolls_to_wait, players, sheet.score - rival_score]
            + [is_over(locked, sheet.penalties)]
        )
    return summaries


def features(summaries: np.ndarray) -> np.ndarray:
    rows = ROW_FEATURES[summaries[:, :8]].reshape(len(summaries), -1)
    penalties = summaries[:, 8:10]
    wait, players, lead, over = summaries[:, 10:].T
    rest = np.array([wait == 0, (players - 2) / 2, lead / 20, np.tanh(lead / 6), over, over * np.sign(lead)])
    return np.concatenate([rows, penalties / 2, penalties == 3, rest.T], axis=1)


def layers(weights: Weights, inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs and each layer's output. The last is the log-odds of winning."""
    outputs = [inputs]
    for matrix, bias in zip(weights[:-2:2], weights[1:-2:2]):
        outputs.append(np.maximum(outputs[-1] @ matrix + bias, 0))
    return [*outputs, (outputs[-1] @ weights[-2] + weights[-1])[:, 0]]


def log_odds(weights: Weights, summaries: np.ndarray) -> np.ndarray:
    """The network's estimate, except that a finished game needs no estimating."""
    lead, over = summaries[:, 12], summaries[:, 13]
    estimate = layers(weights, features(summaries).astype(weights[0].dtype, copy=False))[-1]
    return np.where(over, 10 * np.sign(lead) + lead / 100, estimate)


@cache
def trained_weights() -> Weights:
    with np.load(WEIGHTS_FILE) as stored:
        return [stored[name].astype(float) for name in stored.files]
