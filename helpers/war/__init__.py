"""War: two piles of cards, and no decisions at all. A pile is a list with its top card first."""

from .game import ROUND_LIMIT, Game, deal, play, play_household
from .rules import Position, draw

__all__ = ["ROUND_LIMIT", "Game", "Position", "deal", "draw", "play", "play_household"]
