"""The blackjack strategy chart, and a widget that redraws it as the rules change."""

from __future__ import annotations

from dataclasses import replace

import ipywidgets as widgets

from .. import blackjack as bj
from .panel import Panel, one_of, row
from .scene import INK, PAPER, Rect, Scene, Shape, Text

FACE_UP = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)
BLOCKS = (("hard", "Hard total", range(8, 18)), ("soft", "Soft total", range(13, 21)), ("pair", "Pair of", FACE_UP))
FILLS = {"H": (PAPER, INK), "S": ("#f5cf5b", INK), "D": ("#0b5f9a", PAPER), "P": ("#2a2a2a", PAPER)}


def _rank(card: int) -> str:
    return "A" if card == 1 else str(card)


def chart_scene(chart: bj.Chart, before: bj.Chart | None = None) -> Scene:
    """Cells whose first choice differs from `before` are ringed."""
    edge = "" if chart.expected_return is None else f"House edge {-chart.expected_return:.2%}. "
    shapes: list[Shape] = [Text(12, 18, f"{edge}H hit, S stand, D double, P split", 19, bold=True)]
    rings: list[Shape] = []
    lines = []
    for block, (kind, title, numbers) in enumerate(BLOCKS):
        left = 40 + 296 * block
        shapes.append(Text(left - 28, 46, f"{title} ↓  Dealer shows →", 15))
        shapes += [Text(left + 25 * i + 12, 68, _rank(card), 15, anchor="middle") for i, card in enumerate(FACE_UP)]
        for j, number in enumerate(numbers):
            y = 80 + 25 * j
            actions = [chart.table[kind, number, card][0] for card in FACE_UP]
            shapes.append(Text(left - 6, y + 12, _rank(number), 16, anchor="end"))
            lines.append(f"{kind} {_rank(number)} {''.join(actions)}")
            for i, (card, action) in enumerate(zip(FACE_UP, actions)):
                fill, ink = FILLS[action]
                x = left + 25 * i
                shapes += [
                    Rect(x, y, 25, 25, fill, "#999999"),
                    Text(x + 12.5, y + 12.5, action, 16, ink, "middle", True),
                ]
                if before and before.table[kind, number, card][0] != action:
                    rings.append(Rect(x - 1, y - 1, 27, 27, "none", "#e8590c", 4, radius=8))
    if rings:
        shapes.append(Text(336, 310, "Ringed cells have just changed.", 15))
    description = f"A strategy chart, against a dealer's 2 to 10 and ace. {edge}{'; '.join(lines)}."
    return Scene(900, 340, description, shapes + rings)


class RulesExplorer(Panel):
    def __init__(self, rules: bj.Rules) -> None:
        super().__init__()
        self.rules = replace(rules, decks=None)
        self.chart = self.before = bj.best_strategy(self.rules)
        ticks = {
            "hits_soft_17": "Dealer hits soft 17",
            "peek": "Dealer peeks",
            "can_double": "Doubling",
            "double_after_split": "Doubling after a split",
        }
        fit = {"layout": {"width": "auto", "margin": "2px 14px 2px 2px"}, "style": {"description_width": "initial"}}
        self.switches = {
            name: widgets.Checkbox(getattr(rules, name), description=label, indent=False, **fit)
            for name, label in ticks.items()
        }
        payouts = {rules.natural_pays: f"{rules.natural_pays:g}:1"} | {1.0: "1:1", 1.2: "6:5", 1.5: "3:2", 2.0: "2:1"}
        options = [(label, pays) for pays, label in sorted(payouts.items())]
        self.switches["natural_pays"] = one_of("A natural pays", options, rules.natural_pays)
        limits = [(str(hands), hands) for hands in sorted({1, 2, 3, 4, rules.max_hands})]
        self.switches["max_hands"] = one_of("Most hands after splits", limits, rules.max_hands)
        for switch in self.switches.values():
            switch.observe(self.on(self.solve), "value")
        self.lay_out(self.picture, row(*self.switches.values()))

    def solve(self) -> None:
        self.rules = replace(self.rules, **{name: switch.value for name, switch in self.switches.items()})
        self.before = self.chart
        self.chart = bj.best_strategy(self.rules)

    def scene(self) -> Scene:
        return chart_scene(self.chart, self.before)


def rules_explorer(rules: bj.Rules = bj.CASINO) -> RulesExplorer:
    """The best chart and the house edge for an infinite deck, with a switch for each rule."""
    return RulesExplorer(rules)
