"""Step through a game of War."""

import re
from collections.abc import Iterable

import ipywidgets as widgets
import numpy as np

from .. import war
from . import cards
from .curve import Curve
from .panel import Stepper, row
from .scene import FELT, GOLD, PAPER, Rect, Scene, Shape, Text

MOST_TYPED = 52  # cards in a pile
MOST_DRAWN = 20
MOST_PLOTTED, WINDOW = 400, 100  # rounds: a longer game's curve shows a window round the cursor


def parse_pile(text: str) -> list[int]:
    """Read a pile typed as 4 6 5, 4,6,5, [4, 6, 5] or, as in R, c(4,6,5)."""
    words = re.findall(r"[^\s,;()\[\]]+", re.sub(r"^\s*c\s*\(", "", text))
    for word in words:
        if not re.fullmatch(r"[0-9]{1,3}", word):
            raise ValueError(f"{word[:20]!r} is not a card. Type whole numbers up to 999, such as 4 6 5.")
    if len(words) > MOST_TYPED:
        raise ValueError(f"A typed pile can have up to {MOST_TYPED} cards, and this one has {len(words)}.")
    return [int(word) for word in words]


def _happened(game: war.Game, step: int) -> str:
    if step == 0:
        return "The deal. Each pile's top card is on the left."
    before, after = game.position(step - 1), game.position(step)
    card1, card2 = before.pile1[0], before.pile2[0]
    if card1 == card2:
        return f"Round {step:,}: {card1} ties {card2}. " + (
            "Both go to the pot." if after.pot else "Each goes under its own pile."
        )
    player, high, low = (1, card1, card2) if len(after.pile1) > len(before.pile1) else (2, card2, card1)
    return f"Round {step:,}: {high} beats {low}. Player {player} takes both{' and the pot' * bool(before.pot)}."


def _standing(game: war.Game, step: int) -> str:
    if step == game.rounds:
        return f"{game}."
    if game.cycle_start is not None and step >= game.cycle_start:
        return f"In the loop: the position after round {game.cycle_start:,} will be back after round {game.rounds:,}."
    pot = game.position(step).pot
    return f"In the pot: {' '.join(map(str, pot[:24]))}{' …' * (len(pot) > 24)}" if pot else ""


def _pile(y: float, player: int, pile: tuple[int, ...], new: int) -> list[Shape]:
    """A pile from top to bottom, with its `new` last cards outlined. The middle of a long one is left out."""
    shapes: list[Shape] = [
        Text(14, y + 26, f"Player {player}", 20, PAPER, bold=True),
        Text(14, y + 54, f"{len(pile)} card{'s' * (len(pile) != 1)}", 18, PAPER),
    ]
    hidden = len(pile) - MOST_DRAWN + 2
    places = list(range(len(pile))) if hidden <= 2 else [*range(MOST_DRAWN - 4), -1, -1, len(pile) - 2, len(pile) - 1]
    spacing = min(cards.WIDTH + 10, 706 / max(1, len(places) - 1))
    for slot, place in enumerate(places):
        x = 124 + slot * spacing
        if place >= 0:
            shapes += cards.card(x, y, str(pile[place]), pile[place], highlight=place >= len(pile) - new)
        elif places[slot - 1] >= 0:
            shapes += cards.card_back(x + spacing / 4, y, f"+{hidden}")
    return shapes


class WarStepper(Stepper):
    def __init__(
        self, pile1: Iterable[int], pile2: Iterable[int], ties: str, seed: int | np.random.Generator | None
    ) -> None:
        super().__init__("Round")
        self.ties, self.rng = ties, np.random.default_rng(seed)
        layout, style = {"flex": "1 1 170px"}, {"description_width": "initial"}
        self.boxes = [widgets.Text(description=f"Pile {n}", layout=layout, style=style) for n in (1, 2)]
        self.load(pile1, pile2)
        play = self.button("Play these", lambda: self.load(*(parse_pile(box.value) for box in self.boxes)))
        for box in self.boxes:
            box.on_msg(lambda _box, message, _buffers: message.get("event") == "submit" and play.click())
        self.lay_out(self.picture, self.controls, row(*self.boxes, play, self.button("Deal", self.deal)))

    def load(self, pile1: Iterable[int], pile2: Iterable[int]) -> None:
        self.game = game = war.play(pile1, pile2, ties=self.ties)
        for box, pile in zip(self.boxes, game.position(0)):
            box.value = " ".join(map(str, pile))
        self.restart(game.rounds)

    def deal(self) -> None:
        self.load(*war.deal(len(self.game.position(0).pile1), ranks=10, seed=self.rng))

    def curve(self) -> list[Shape]:
        game, first, last = self.game, 0, self.game.rounds
        if last > MOST_PLOTTED:
            last = min(last, (self.step // WINDOW + 1) * WINDOW)
            first = last - WINDOW
        frame = Rect(10, 252, 880, 140, PAPER, radius=6)
        curve = Curve(game.counts[first : last + 1], ["Player 1", "Player 2"], "Round", "Cards held", frame, first)
        if game.cycle_start is not None and game.cycle_start < last:
            curve.shade(game.cycle_start, "loop")
        return curve.at(self.step)

    def scene(self) -> Scene:
        game, step = self.game, self.step
        piles, happened, standing = game.position(step)[:2], _happened(game, step), _standing(game, step)
        shapes = [Text(14, 208, happened, 20, PAPER), Text(14, 234, standing, 19, GOLD), *self.curve()]
        for index, pile in enumerate(piles):
            new = len(pile) - game.counts[step - 1][index] + 1 if step else 0
            shapes += _pile(14 + 92 * index, index + 1, pile, new)
        held = f"Player 1 holds {list(piles[0])} and player 2 holds {list(piles[1])}."
        return Scene(900, 402, f"A game of War. {happened} {held} {standing}".strip(), shapes, FELT)


def war_stepper(
    pile1: Iterable[int] = (4, 6, 5, 7, 3, 6),
    pile2: Iterable[int] = (6, 2, 1, 7, 8, 7),
    ties: str = "return",
    seed: int | np.random.Generator | None = None,
) -> WarStepper:
    """A game of War to step through. `seed` fixes what the Deal button deals."""
    return WarStepper(pile1, pile2, ties, seed)
