"""Train the champion by self-play: `python -m helpers.qwixx.training FILE.npz`.

Many games are played in step, with the network choosing the moves. Each position that
it chose is then taught a blend of its own later estimates and the game's result. That
method is called TD-lambda. The run is seeded, but another processor may round
differently, and so reach other weights of much the same strength.
"""

from __future__ import annotations

import argparse
from collections import deque
from itertools import pairwise
from pathlib import Path

import numpy as np
from tqdm import trange

from . import house
from .game import Table
from .network import COLUMNS, ROW_CODES, Weights, features, layers, log_odds, positions
from .turn import Player

HIDDEN = (128, 64)  # the size of each hidden layer
GAMES_IN_STEP = 200
LAMBDA = 0.7  # how much of the blend comes from further on in the game
TABLE_SIZES = (2, 2, 2, 2, 2, 2, 2, 3, 4, 4, 5)  # one is drawn for each game

# Red and yellow can swap roles, so can green and blue, and so can the two pairs.
SYMMETRIES = np.array(
    [
        (0, 1, 2, 3),
        (0, 1, 3, 2),
        (1, 0, 2, 3),
        (1, 0, 3, 2),
        (2, 3, 0, 1),
        (2, 3, 1, 0),
        (3, 2, 0, 1),
        (3, 2, 1, 0),
    ]
)

Choices = dict[Player, list[tuple[list[int], float]]]  # positions, with their estimates


def chance(odds: np.ndarray) -> np.ndarray:
    """Turn log-odds into a chance from 0 to 1."""
    return (1 + np.tanh(odds / 2)) / 2


def self_play(
    weights: Weights, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The positions chosen in a batch of games, and the chance to teach for each."""
    sizes = rng.choice(TABLE_SIZES, GAMES_IN_STEP)
    tables = [Table(["self"] * int(size), rng) for size in sizes]
    # Thrifty sits in on half of the games, so that the network meets another style.
    guests = {table.players[int(rng.integers(2))] for table in tables[::2]}
    chosen: Choices = {player: [] for table in tables for player in table.players}

    playing = tables
    while playing:
        _play_one_step(playing, guests, chosen, weights, rng)
        playing = [table for table in tables if table.turns]

    seen = []
    targets = []
    for table in tables:
        for seat, player in enumerate(table.players):
            target = table.game.share(seat)
            for summary, estimate in reversed(chosen[player]):
                seen.append(summary)
                targets.append(target)
                target = LAMBDA * target + (1 - LAMBDA) * estimate
    return np.array(seen), np.array(targets, dtype=np.float32)


def _play_one_step(
    tables: list[Table],
    guests: set[Player],
    chosen: Choices,
    weights: Weights,
    rng: np.random.Generator,
) -> None:
    """Make a move at every table. The network judges them all in one call."""
    all_turns = [turn for table in tables for turn in table.turns]
    turns = [turn for turn in all_turns if turn.player not in guests]
    summaries = [summary for turn in turns for summary in positions(turn)]
    odds = log_odds(weights, np.array(summaries, dtype=int).reshape(-1, COLUMNS))
    estimates = chance(odds).tolist()
    noisy_odds = odds + rng.gumbel(0, 0.02, len(odds))  # so that it tries new things

    moves = {}
    start = 0
    for turn in turns:
        end = start + len(turn.moves)
        best = int(noisy_odds[start:end].argmax())
        moves[turn.player] = turn.moves[best]
        chosen[turn.player].append((summaries[start + best], estimates[start + best]))
        start = end
    for table in tables:
        table.play(
            [moves.get(turn.player) or house.thrifty(turn) for turn in table.turns]
        )


def gradients(weights: Weights, inputs: np.ndarray, targets: np.ndarray) -> Weights:
    """How the cross-entropy loss changes with each weight, by backpropagation."""
    *outputs, odds = layers(weights, inputs)
    matrices = weights[::2]
    error = ((chance(odds) - targets) / len(targets))[:, None]
    found: Weights = []
    for output, matrix in zip(reversed(outputs), reversed(matrices)):
        found = [output.T @ error, error.sum(axis=0), *found]
        error = (error @ matrix.T) * (output > 0)
    return found


def _random_weights(rng: np.random.Generator) -> Weights:
    inputs = features(np.zeros((1, COLUMNS), dtype=int)).shape[1]
    weights = []
    for before, after in pairwise([inputs, *HIDDEN, 1]):
        weights.append(rng.normal(0, before**-0.5, (before, after)).astype(np.float32))
        weights.append(np.zeros(after, np.float32))
    return weights


def _with_rows_swapped(summaries: np.ndarray, order: np.ndarray) -> np.ndarray:
    swapped = summaries.copy()
    swapped[:, ROW_CODES] = summaries[:, [*order, *(order + 4)]]  # ours, the rival's
    return swapped


def train(batches: int, seed: int) -> Weights:
    """Start from random weights, and learn from this many batches of games."""
    rng = np.random.default_rng(seed)
    weights = _random_weights(rng)
    # The Adam optimizer keeps a running mean of each gradient, and of its square.
    means = [np.zeros_like(weight) for weight in weights]
    squares = [np.zeros_like(weight) for weight in weights]
    recent: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=20)

    for batch in trange(batches, unit="batch"):
        recent.append(self_play(weights, rng))
        seen = np.concatenate([summaries for summaries, _ in recent])
        targets = np.concatenate([chances for _, chances in recent])
        rate = 0.0015 * (1 - batch / batches) + 0.00002
        for picks in rng.integers(len(seen), size=(60, 512)):
            sample = _with_rows_swapped(seen[picks], rng.choice(SYMMETRIES))
            inputs = features(sample).astype(np.float32)
            slopes = gradients(weights, inputs, targets[picks])
            for weight, mean, square, slope in zip(weights, means, squares, slopes):
                mean += 0.1 * (slope - mean)
                square += 0.005 * (slope**2 - square)
                weight -= rate * mean / (np.sqrt(square) + 1e-7)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="where to store the weights")
    parser.add_argument(
        "--batches", type=int, default=2200, help=f"of {GAMES_IN_STEP} games each"
    )
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    trained = train(arguments.batches, arguments.seed)
    np.savez_compressed(
        arguments.file, *(weight.astype(np.float16) for weight in trained)
    )
