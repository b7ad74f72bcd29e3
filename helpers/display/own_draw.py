"""Play War with the reader's own `draw`, and find the first round in which it departs from the rules."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, NamedTuple

from .. import war
from .tracing import Stopped, stoppable

MAX_ROUNDS = 2000


class Departure(NamedTuple):
    round: int
    fault: str  # a sentence
    piles: tuple[tuple[int, ...], ...] | None = None  # what it returned, if those can be drawn as two piles


def _as_piles(result: Any) -> tuple[tuple[int, ...], ...] | None:
    if not isinstance(result, tuple | list) or len(result) != 2:
        return None
    if all(isinstance(pile, tuple | list) and all(type(card) is int for card in pile) for pile in result):
        return tuple(map(tuple, result))
    return None


def first_departure(draw: Callable, game: war.Game) -> Departure | None:
    """Until it departs from the rules, the reader's game is ours. So each round can start from our position."""
    positions = [game.position(number)[:2] for number in range(min(game.rounds, MAX_ROUNDS) + 1)]
    number = 0
    try:
        with redirect_stdout(io.StringIO()), stoppable():
            for number, (before, after) in enumerate(zip(positions, positions[1:]), start=1):
                result = draw(list(before[0]), list(before[1]))
                piles = _as_piles(result)
                if piles is None:
                    return Departure(number, f"Your draw returned {result!r:.40}, not two lists of cards.")
                if piles != after:
                    return Departure(number, "Your draw gave the piles above.", piles)
    except Stopped:
        return Departure(number, "Your draw ran out of time. Is there a loop that never ends?")
    except Exception as error:
        return Departure(number, f"Your draw raised {type(error).__name__}: {str(error)[:50]}")
    return None
