"""The champion's judgment: a small neural network that estimates the chance of winning.

training.py finds its weights by self-play. They are stored in champion.npz.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from .dice import ways_to_roll
from .moves import open_boxes, white_moves
from .sheet import (
    COLORS,
    MARKS_TO_LOCK,
    RISING,
    Row,
    Sheet,
    is_over,
    mark_count,
    numbers_left,
    points,
)
from .turn import Turn

WEIGHTS_FILE = Path(__file__).with_name("champion.npz")
Weights = list[np.ndarray]  # a matrix, then a bias, for each layer

# A position is summed up in 14 whole numbers. These are their places.
ROW_CODES = slice(0, 8)  # our four rows, and then the leading rival's
PENALTIES = slice(8, 10)  # ours, and then the rival's
ROLLS_TO_WAIT = 10  # before our own next roll
PLAYERS = 11
LEAD = 12  # our score, less the rival's
IS_OVER = 13
COLUMNS = 14

# A row's code is its marks * CODE_BASE + its boxes left. Neither can reach the base.
CODE_BASE = 13


def positions(turn: Turn) -> list[list[int]]:
    """Sum up the position after each of `turn.moves`, against the leading rival."""
    guesses = [_guess_white_mark(turn, sheet) for sheet in turn.opponents]
    rival = max((sheet for sheet, _ in guesses), key=lambda sheet: sheet.score)
    rival_score = rival.score
    locked_by_others = turn.locked.union(*(locks for _, locks in guesses))
    players = len(turn.sheets)
    rolls_to_wait = (turn.seat - turn.roller - 1) % players

    summaries = []
    for move in turn.moves:
        if not is_over(locked_by_others):
            sheet = turn.sheet_after(move)
        elif move.white:  # the game ends in the white action, so only that counts
            sheet = turn.sheet.with_mark(move.white)
        else:
            sheet = turn.sheet
        locked = locked_by_others.union(move.locks)
        closed = _closed_rows(locked)
        summary = [
            *map(_row_code, COLORS, sheet, closed),
            *map(_row_code, COLORS, rival, closed),
            sheet.penalties,
            rival.penalties,
            rolls_to_wait,
            players,
            sheet.score - rival_score,
            is_over(locked, sheet.penalties),
        ]
        summaries.append(summary)
    return summaries


def _guess_white_mark(turn: Turn, sheet: Sheet) -> tuple[Sheet, tuple[str, ...]]:
    """An opponent's likely sheet after the white action, and what that locks.

    They choose at the same moment as we do. Assume that they take a lock, or else a
    mark that skips at most one box.
    """
    if turn.white_done:
        return sheet, ()
    moves = white_moves(open_boxes(sheet, turn.locked), turn.dice)
    cheap = [move for move in moves if move.locks or (move.marks and move.skipped <= 1)]
    if not cheap:
        return sheet, ()
    move = min(cheap, key=lambda move: (not move.locks, move.skipped))
    return sheet.with_mark(move.marks[0]), move.locks


@cache
def _closed_rows(locked: frozenset[str]) -> list[bool]:
    return [color in locked for color in COLORS]


@cache
def _row_code(color: str, row: Row, is_locked: bool) -> int:
    boxes_left = 0 if is_locked else len(numbers_left(color, row))
    return mark_count(color, row) * CODE_BASE + boxes_left


def _describe_row(code: int) -> list[float]:
    """What the network is told about one row. Each number is scaled to be near 1."""
    marks, boxes_left = divmod(code, CODE_BASE)
    numbers = RISING[len(RISING) - boxes_left :]
    chance_of_a_box = sum(ways_to_roll(number) for number in numbers) / 36
    marks_needed = MARKS_TO_LOCK - marks
    can_be_locked = boxes_left > max(0, marks_needed)
    return [
        marks / 6,
        points(marks) / 30,
        boxes_left / 6,
        chance_of_a_box,
        boxes_left == 0,
        can_be_locked and marks_needed <= 0,
        can_be_locked and marks_needed <= 1,
    ]


ROW_FEATURES = np.array([_describe_row(code) for code in range(CODE_BASE**2)])


def features(summaries: np.ndarray) -> np.ndarray:
    """The network's inputs, with a row for each position."""
    rows = ROW_FEATURES[summaries[:, ROW_CODES]].reshape(len(summaries), -1)
    penalties = summaries[:, PENALTIES]
    lead = summaries[:, LEAD]
    over = summaries[:, IS_OVER]
    rest = np.array(
        [
            summaries[:, ROLLS_TO_WAIT] == 0,
            (summaries[:, PLAYERS] - 2) / 2,
            lead / 20,
            np.tanh(lead / 6),
            over,
            over * np.sign(lead),
        ]
    )
    return np.concatenate([rows, penalties / 2, penalties == 3, rest.T], axis=1)


def layers(weights: Weights, inputs: np.ndarray) -> list[np.ndarray]:
    """The inputs, and then each layer's output. The last is the log-odds of winning."""
    *hidden_layers, (last_matrix, last_bias) = zip(weights[::2], weights[1::2])
    outputs = [inputs]
    for matrix, bias in hidden_layers:
        outputs.append(np.maximum(outputs[-1] @ matrix + bias, 0))
    odds = outputs[-1] @ last_matrix + last_bias
    return [*outputs, odds[:, 0]]


def log_odds(weights: Weights, summaries: np.ndarray) -> np.ndarray:
    """The network's estimate, except that a finished game needs no estimating."""
    inputs = features(summaries).astype(weights[0].dtype, copy=False)
    estimate = layers(weights, inputs)[-1]
    lead = summaries[:, LEAD]
    if_finished = 10 * np.sign(lead) + lead / 100  # a wider win is a little better
    return np.where(summaries[:, IS_OVER], if_finished, estimate)


@cache
def trained_weights() -> Weights:
    """The champion's weights, read from their file the first time they are needed."""
    with np.load(WEIGHTS_FILE) as stored:
        return [stored[name].astype(float) for name in stored.files]
