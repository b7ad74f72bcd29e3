"""Recognize a Qwixx strategy by what it chooses in some fixed positions, whatever its code looks like."""

import hashlib
from collections.abc import Iterable
from functools import cache

from .. import qwixx
from ..qwixx import Move, Strategy, Turn, house
from ..qwixx.dice import derive_seed
from ..qwixx.turn import Player


@cache
def _positions() -> list[Turn]:
    seen: list[Turn] = []

    def watcher(turn: Turn) -> Move:
        if len(turn.moves) > 1:
            seen.append(turn)
        return house.thrifty(turn) if turn.number % 5 else house.random(turn)

    for seed in range(16):
        qwixx.play_game([watcher, house.tidy], seed=derive_seed("positions", seed), first=seed % 2)
    return seen


def fixed_positions() -> list[Turn]:
    """Some 300 positions that are the same for everybody, each with a fresh memory and generator."""
    return [turn._replace(player=Player("strategy", number)) for number, turn in enumerate(_positions())]


def fingerprint(choices: Iterable[int]) -> str:
    """A short name for a way of choosing: the index of the move taken in each of the fixed positions."""
    return hashlib.sha256(bytes(choices)).hexdigest()[:16]


def fingerprint_of(strategy: Strategy) -> str:
    return fingerprint(turn.moves.index(turn.legal(strategy(turn))) for turn in fixed_positions())


@cache
def house_fingerprints() -> dict[str, str]:
    """The name of each house strategy that would earn marks, by its fingerprint."""
    names = "greedy", "tidy", "thrifty", "planner", "champion"
    return {fingerprint_of(getattr(house, name)): name for name in names}
