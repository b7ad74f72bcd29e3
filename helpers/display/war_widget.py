"""Step through a game of War."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable

import ipywidgets as widgets
import numpy as np

from .. import war
from ..places import IN_BROWSER
from ..words import counted
from . import cards
from .curve import Curve
from .own_draw import MAX_ROUNDS, Departure, first_departure
from .panel import Stepper, row
from .scene import FELT, GOLD, PAPER, Rect, Scene, Shape, Text

WIDTH = 900
PHONE_WIDTH = 440
MAX_TYPED = 52  # cards in a pile
MAX_DRAWN = 20
FIRST_WINDOW = 20  # rounds on the curve's axis, which doubles as the game goes on
WINDOW = 320  # once it is this long, it moves along instead


def parse_pile(text: str) -> list[int]:
    """Read a pile typed as 4 6 5, 4,6,5, [4, 6, 5] or, as in R, c(4,6,5)."""
    words = re.findall(r"[^\s,;()\[\]]+", re.sub(r"^\s*c\s*\(", "", text))
    for word in words:
        if not re.fullmatch(r"[0-9]{1,3}", word):
            raise ValueError(f"{word[:20]!r} is not a card. Type whole numbers up to 999, such as 4 6 5.")
    if len(words) > MAX_TYPED:
        raise ValueError(f"A typed pile can have up to {MAX_TYPED} cards, and this one has {len(words)}.")
    return [int(word) for word in words]


def _happened(game: war.Game, step: int) -> str:
    if step == 0:
        return "The deal. Each pile's top card is on the left."
    return f"Round {step:,}: {_round_in_words(game, step)}"


def _round_in_words(game: war.Game, step: int) -> str:
    before = game.position(step - 1)
    after = game.position(step)
    card1 = before.pile1[0]
    card2 = before.pile2[0]
    if card1 == card2:
        where = "Both go to the pot." if after.pot else "Each goes under its own pile."
        return f"{card1} ties {card2}. {where}"
    player = 1 if len(after.pile1) > len(before.pile1) else 2
    low, high = sorted([card1, card2])
    taken = "both and the pot" if before.pot else "both"
    return f"{high} beats {low}. Player {player} takes {taken}."


def _standing(game: war.Game, step: int) -> str:
    if step == game.rounds and game.outcome == "undecided":
        return f"Undecided after {step:,} rounds. To play on, give war_stepper a larger limit=."
    pot = game.position(step).pot
    in_pot = f"In the pot: {' '.join(map(str, pot[:12]))}{' …' if len(pot) > 12 else ''}" if pot else ""
    return f"{game}. {in_pot}".strip() if step == game.rounds else in_pot


def _pile(y: float, player: int, pile: tuple[int, ...], new: int, width: int = WIDTH) -> list[Shape]:
    """A pile from top to bottom, with its `new` last cards outlined. The middle of a long one is left out."""
    shapes: list[Shape] = [
        Text(14, y + 26, f"Player {player}", 20, PAPER, bold=True),
        Text(14, y + 54, counted(len(pile), "card"), 18, PAPER),
    ]
    hidden = len(pile) - MAX_DRAWN + 2
    places = list(range(len(pile))) if hidden <= 2 else [*range(MAX_DRAWN - 4), -1, -1, len(pile) - 2, len(pile) - 1]
    spacing = min(cards.WIDTH + 10, (width - 194) / max(1, len(places) - 1))
    for slot, place in enumerate(places):
        x = 124 + slot * spacing
        if place >= 0:
            shapes += cards.card(x, y, str(pile[place]), None, highlight=place >= len(pile) - new)
        elif places[slot - 1] >= 0:
            shapes += cards.card_back(x + spacing / 4, y, f"+{hidden}")
    return shapes


def _window(step: int) -> tuple[int, int]:
    """The rounds on the curve's axis. They depend on the cursor alone, so they do not give the game's length away."""
    if step > WINDOW:
        first = (step - 1) // WINDOW * WINDOW
        return first, first + WINDOW
    last = FIRST_WINDOW
    while last < step:
        last *= 2
    return 0, last


class WarStepper(Stepper):
    def __init__(
        self,
        pile1: Iterable[int],
        pile2: Iterable[int],
        ties: str,
        seed: int | np.random.Generator | None,
        draw: Callable | None = None,
        limit: int = war.ROUND_LIMIT,
    ) -> None:
        super().__init__("Round")
        if draw is not None and not callable(draw):
            raise TypeError("draw= takes your function itself, without parentheses: draw=my_draw.")
        if draw and ties != "return":
            raise ValueError(
                "A draw function returns two piles and no pot, so it can be played only with ties='return'."
            )
        self.ties = ties
        self.rng = np.random.default_rng(seed)
        self.draw = draw
        self.limit = limit
        layout = {"flex": "1 1 170px"}
        style = {"description_width": "initial"}
        self.boxes = [widgets.Text(description=f"Pile {n}", layout=layout, style=style) for n in (1, 2)]
        self.load(pile1, pile2)
        play = self.button("Play these", lambda: self.load(*(parse_pile(box.value) for box in self.boxes)))
        for box in self.boxes:
            box.on_msg(lambda _box, message, _buffers: message.get("event") == "submit" and play.click())
        self.lay_out(self.picture, self.controls, row(*self.boxes, play, self.button("Deal", self.deal)))

    def load(self, pile1: Iterable[int], pile2: Iterable[int]) -> None:
        self.tell("Playing the whole game, which can take a few seconds …")
        self.game = game = war.play(pile1, pile2, self.limit, self.ties)
        self.departure = first_departure(self.draw, game) if self.draw else None
        self.tell("")
        for box, pile in zip(self.boxes, game.position(0)):
            box.value = " ".join(map(str, pile))
        self.restart(self.departure.round if self.departure else game.rounds)
        if self.departure:
            self.go_to(self.departure.round)

    def deal(self) -> None:
        self.load(*war.deal(len(self.game.position(0).pile1), ranks=10, seed=self.rng))

    def curve(self, top: int, width: int) -> list[Shape]:
        game = self.game
        first, last = _window(self.step)
        frame = Rect(10, top, width - 20, 140, PAPER, radius=6)
        so_far = game.counts[first : self.step + 1]
        all_cards = sum(game.counts[0])
        names = ["Player 1", "Player 2"]
        curve = Curve(so_far, names, "Round", "Cards held", frame, first, last=last, high=all_cards)
        if game.cycle_start is not None and self.step == game.rounds:
            curve.shade(game.cycle_start, "loop")
        return curve.at(self.step)

    def _verdict(self) -> str:
        """What to say of the reader's `draw`, away from the round at which it goes wrong."""
        if self.departure:
            return f"Your draw first goes wrong in round {self.departure.round:,}."
        rounds = f"all {self.game.rounds:,}" if self.game.rounds <= MAX_ROUNDS else f"the first {MAX_ROUNDS:,}"
        return f"Your draw follows the rules in {rounds} rounds of this game."

    def _departure_scene(self, departure: Departure) -> Scene:
        before = self.game.position(self.step - 1)
        after = self.game.position(self.step)
        lines = [
            f"Round {self.step:,} is the first that goes wrong.",
            departure.fault,
            f"Before the round: {list(before.pile1)} and {list(before.pile2)}",
            _round_in_words(self.game, self.step),
            f"So the rules give: {list(after.pile1)} and {list(after.pile2)}",
        ]
        shapes: list[Shape] = []
        for index, line in enumerate(lines):
            shapes.append(Text(14, 220 + 36 * index, line, min(20, 1500 / len(line)), GOLD if index < 2 else PAPER))
        for index, pile in enumerate(departure.piles or before[:2]):
            shapes += _pile(14 + 92 * index, index + 1, pile, new=0)
        gave = f" It gave {list(departure.piles[0])} and {list(departure.piles[1])}." if departure.piles else ""
        return Scene(WIDTH, 402, f"A game of War with your draw. {' '.join(lines)}.{gave}", shapes, FELT)

    def redraw(self) -> None:
        """The browser edition may be on a phone. It gets both sizes, and its page shows the one that fits."""
        if not IN_BROWSER:
            return super().redraw()
        wide = self.scene()
        narrow = self.scene(PHONE_WIDTH)
        self.picture.value = f'<div class="sg-wide">{wide.svg()}</div><div class="sg-narrow">{narrow.svg()}</div>'
        self.announce(wide.description)

    def scene(self, width: int = WIDTH) -> Scene:
        """In a picture that is narrower than usual, each sentence gets two lines."""
        game = self.game
        step = self.step
        if self.departure and step == self.departure.round:
            return self._departure_scene(self.departure)
        piles = game.position(step)[:2]
        happened = _happened(game, step)
        standing = _standing(game, step)
        standing = standing or (self._verdict() if self.draw else "")
        lines_each = 1 if width >= WIDTH else 2
        shapes: list[Shape] = []
        for place, (words, size, color) in enumerate([(happened, 20, PAPER), (standing, 19, GOLD)]):
            lines = [words] if lines_each == 1 else textwrap.wrap(words, width // 11, max_lines=2, placeholder=" …")
            for number, line in enumerate(lines, start=place * lines_each):
                shapes.append(Text(14, 208 + 26 * number, line, size, color))
        top = 200 + 52 * lines_each
        shapes += self.curve(top, width)
        for index, pile in enumerate(piles):
            new = len(pile) - game.counts[step - 1][index] + 1 if step else 0
            shapes += _pile(14 + 92 * index, index + 1, pile, new, width)
        held = f"Player 1 holds {list(piles[0])} and player 2 holds {list(piles[1])}."
        return Scene(width, top + 150, f"A game of War. {happened} {held} {standing}".strip(), shapes, FELT)


def war_stepper(
    pile1: Iterable[int] = (4, 6, 5, 7, 3, 6),
    pile2: Iterable[int] = (6, 2, 1, 7, 8, 7),
    ties: str = "return",
    seed: int | np.random.Generator | None = None,
    draw: Callable | None = None,
    limit: int = war.ROUND_LIMIT,
) -> WarStepper:
    """A game of War to step through. `seed` fixes what the Deal button deals, and `limit` is the most rounds to play.

    Give your own function as `draw`, and the stepper shows the first round in which it departs from the rules.
    """
    return WarStepper(pile1, pile2, ties, seed, draw, limit)
