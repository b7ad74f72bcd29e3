"""Draw a short game of War as a path from position to position."""

from __future__ import annotations

from collections.abc import Iterable

from .. import war
from .figures import show_scene
from .scene import INK, MONO_WIDTH, Line, Rect, Scene, Shape, Text, arrow

MAX_ROUNDS = 12
TOP = 10
HEIGHT = 70
GAP = 28
PLAIN_FILL = "#e3eef8"
LOOP_FILL = "#ffe9a8"


def war_path(pile1: Iterable[int], pile2: Iterable[int]) -> None:
    """Draw each position as a box, with an arrow to the next. In an endless game, the last arrow leads back."""
    game = war.play(pile1, pile2, limit=MAX_ROUNDS)
    if game.outcome == "undecided":
        raise ValueError(f"This game has more than {MAX_ROUNDS} rounds, which is too many to draw. Use war_stepper.")
    loop_start = game.cycle_start
    count = game.rounds + 1 if loop_start is None else game.rounds
    piles = [[" ".join(map(str, pile)) or "none" for pile in game.position(number)[:2]] for number in range(count)]
    width = max(120, 16 + 15 * MONO_WIDTH * max(len(pile) for position in piles for pile in position))
    lefts = [12 + (width + GAP) * number for number in range(count)]
    shapes: list[Shape] = []
    for number, x in enumerate(lefts):
        in_loop = loop_start is not None and number >= loop_start
        shapes.append(Rect(x, TOP, width, HEIGHT, LOOP_FILL if in_loop else PLAIN_FILL, INK, 3 if in_loop else 1, 6))
        shapes.append(Text(x + 8, TOP + 14, f"After round {number}" if number else "The deal", 13, bold=True))
        shapes += [Text(x + 8, TOP + 36 + 20 * line, pile, 15, mono=True) for line, pile in enumerate(piles[number])]
        if number:
            shapes += arrow((x - GAP + 2, TOP + HEIGHT / 2), (x - 3, TOP + HEIGHT / 2))
    right = lefts[-1] + width
    bottom = TOP + HEIGHT
    if loop_start is not None:
        back = lefts[loop_start] + 25
        shapes.append(Line([(right - 25, bottom), (right - 25, bottom + 26), (back, bottom + 26)], INK, 1.5))
        shapes += arrow((back, bottom + 26), (back, bottom + 3))
        shapes.append(Text((back + right - 25) / 2, bottom + 38, f"round {game.rounds}", 13, anchor="middle"))
    told = "; then ".join(" against ".join(position) for position in piles)
    show_scene(Scene(int(right) + 12, bottom + 50, f"Positions joined by arrows: {told}. {game}.", shapes))
