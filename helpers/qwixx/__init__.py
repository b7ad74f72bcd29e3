"""Qwixx, the dice game by Steffen Benndorf, for two to five players.

A strategy is a function that takes a `Turn` and returns one of `turn.moves`.
"""

from . import house
from .comparison import Comparison, compare
from .game import Game, OutOfRolls, Step, Table, play_game
from .house import default as default_strategy
from .moves import Dice, LegalMove, Move
from .sheet import COLORS, ROWS, Mark, Sheet, points
from .turn import IllegalMove, Strategy, Turn

__all__ = [
    "COLORS", "ROWS", "Comparison", "Dice", "Game", "IllegalMove", "LegalMove", "Mark", "Move", "OutOfRolls",
    "Sheet", "Step", "Strategy", "Table", "Turn", "compare", "default_strategy", "house", "play_game", "points",
]  # fmt: skip
