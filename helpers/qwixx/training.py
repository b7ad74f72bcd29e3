"""Train the champion by self-play: `python -m helpers.qwixx.training FILE.npz`.

Many games are played in step, with the network choosing the moves. Each position that it chose is then
taught a blend of its own later estimates and the game's result (TD-lambda). The run is seeded; another
processor may round differently and so reach other weights of much the same strength.
"""

import argparse
from collections import deque
from pathlib import Path

import numpy as np
from tqdm import trange

from . import house
from .game import Table
from .network import Weights, features, layers, log_odds, positions

HIDDEN = (128, 64)
GAMES_IN_STEP = 200
LAMBDA = 0.7
PLAYERS = (2, 2, 2, 2, 2, 2, 2, 3, 4, 4, 5)
# Red and yellow can swap roles, so can green and blue, and so can the two pairs.
SYMMETRIES = np.array(
    [(*a, *b) for x, y in (((0, 1), (2, 3)), ((2, 3), (0, 1))) for a in (x, x[::-1]) for b in (y, y[::-1])]
)


def chance(odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(odds / 2)) / 2


def self_play(weights: Weights, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The positions chosen in a batch of games, and the chance of winning to teach for each."""
    tables = [Table(["self"] * int(players), rng) for players in rng.choice(PLAYERS, GAMES_IN_STEP)]
    # Thrifty sits in on half of the games, so that the network also meets a style other than its own.
    guests = {table.players[int(rng.integers(2))] for table in tables[::2]}
    chosen: dict = {player: [] for table in tables for player in table.players}
    while playing := [table for table in tables if table.turns]:
        turns = [turn for table in playing for turn in table.turns if turn.player not in guests]
        summaries = [summary for turn in turns for summary in positions(turn)]
        odds = log_odds(weights, np.array(summaries, dtype=int).reshape(-1, 14))
        noisy, values = (odds + rng.gumbel(0, 0.02, len(odds))).tolist(), chance(odds).tolist()
        moves, start = {}, 0
        for turn in turns:
            best = max(range(start, start + len(turn.moves)), key=noisy.__getitem__)
            moves[turn.player] = turn.moves[best - start]
            chosen[turn.player].append((summaries[best], values[best]))
            start += len(turn.moves)
        for table in playing:
            table.play([moves.get(turn.player) or house.thrifty(turn) for turn in table.turns])

    seen, targets = [], []
    for table in tables:
        for seat, player in enumerate(table.players):
            target = table.game.share(seat)
            for summary, value in reversed(chosen[player]):
                seen.append(summary)
                targets.append(target)
                target = LAMBDA * target + (1 - LAMBDA) * value
    return np.array(seen), np.array(targets, dtype=np.float32)


def gradients(weights: Weights, inputs: np.ndarray, targets: np.ndarray) -> Weights:
    """Backpropagation of the cross-entropy loss."""
    *outputs, odds = layers(weights, inputs)
    error = ((chance(odds) - targets) / len(targets))[:, None]
    found: Weights = []
    for output, matrix in zip(outputs[::-1], weights[-2::-2]):
        found = [output.T @ error, error.sum(axis=0), *found]
        error = (error @ matrix.T) * (output > 0)
    return found


def train(batches: int, seed: int) -> Weights:
    rng = np.random.default_rng(seed)
    sizes = [features(np.zeros((1, 14), dtype=int)).shape[1], *HIDDEN, 1]
    weights = []
    for before, after in zip(sizes, sizes[1:]):
        weights += [rng.normal(0, before**-0.5, (before, after)).astype(np.float32), np.zeros(after, np.float32)]
    momentum, scale = ([np.zeros_like(w) for w in weights] for _ in range(2))
    recent: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=20)
    for batch in trange(batches, unit="batch"):
        recent.append(self_play(weights, rng))
        seen, targets = map(np.concatenate, zip(*recent))
        rate = 0.0015 * (1 - batch / batches) + 0.00002
        for picks in rng.integers(len(seen), size=(60, 512)):
            order = rng.choice(SYMMETRIES)
            inputs = features(seen[picks][:, [*order, *order + 4, *range(8, 14)]]).astype(np.float32)
            for w, m, s, gradient in zip(weights, momentum, scale, gradients(weights, inputs, targets[picks])):
                m += 0.1 * (gradient - m)  # the Adam optimizer
                s += 0.005 * (gradient**2 - s)
                w -= rate * m / (np.sqrt(s) + 1e-7)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="where to store the weights")
    parser.add_argument("--batches", type=int, default=2200, help=f"of {GAMES_IN_STEP} games each")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    np.savez_compressed(arguments.file, *(w.astype(np.float16) for w in train(arguments.batches, arguments.seed)))
