"""War: two piles of cards, and no decisions at all.

A pile is a list of whole numbers, with its top card first. The main functions
are `draw` for one round, `play` for a whole game, and `deal`. Try `help(war.play)`.

Read the files in this order:

    rules.py   one round, under each of the three rules for a tie
    game.py    dealing, playing to the end, and proving that a game has no end
"""

from .game import ROUND_LIMIT, Game, deal, play, play_household
from .rules import Position, draw

__all__ = ["ROUND_LIMIT", "Game", "Position", "deal", "draw", "play", "play_household"]
