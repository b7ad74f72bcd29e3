"""Qwixx, the dice game by Steffen Benndorf, for two to five players.

A strategy is a function that takes a `Turn` and returns one of `turn.moves`.
The main functions are `play_game` and `compare`. Try `help(qwixx.compare)`, and
`help(qwixx.Turn)` for what a strategy is shown.

To find a rule, start with rules.py, which lists all ten. To read the whole game, take
these files in this order:

    sheet.py        the score sheet, and what its marks are worth
    actions.py      a move: one mark for each of the two actions
    rules.py        which boxes may be marked, and which moves are legal
    turn.py         what a strategy is shown
    game.py         a game from the first roll to the last
    house.py        the house strategies, from `random` to `champion`

Read these when you need them:

    dice.py         a roll, and how a seed decides the rolls
    record.py       the record of a game: its rolls, its scores and its winners
    comparison.py   `compare`, and its 95% interval
    refusals.py     the words that say why a move is not allowed

The rest add no rule, so you can skip them. moves.py is rules.py again, made fast.
network.py and training.py are the champion.
"""

from . import house, rules
from .actions import LegalMove, Move
from .comparison import Comparison, compare
from .dice import Dice
from .game import Table, play_game
from .house import default as default_strategy
from .record import Game, OutOfRolls, Step
from .sheet import COLORS, ROWS, Mark, Sheet, points
from .turn import IllegalMove, Strategy, Turn

__all__ = [
    "COLORS", "ROWS", "Comparison", "Dice", "Game", "IllegalMove", "LegalMove", "Mark",
    "Move", "OutOfRolls", "Sheet", "Step", "Strategy", "Table", "Turn", "compare",
    "default_strategy", "house", "play_game", "points", "rules",
]  # fmt: skip
