"""Expected values by calculation instead of simulation, and the best strategy that follows from them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement
from operator import mul

from .cards import BUST, DECK, NATURAL, VALUES, Cards, as_cards, is_soft, total, value_of, winnings
from .plan import SHOWDOWN, Draw, Node, Plan, Split, make_plans
from .rules import Rules, Strategy

Chances = tuple[float, ...]  # of drawing each card, 1 to 10
CHANCES = tuple(DECK.count(card) / len(DECK) for card in VALUES)
DEALER_RESULTS = (17, 18, 19, 20, 21, NATURAL, BUST)

_alike: dict[tuple[int, bool, int], Cards] = {}


@cache
def one_card_on(cards: Cards) -> tuple[Cards, ...]:
    """The ten hands that one more card can make. One hand stands for all that have the same future."""
    hands = [(*cards, card) for card in VALUES]
    return tuple(_alike.setdefault((min(total(hand), 22), is_soft(hand), min(len(hand), 3)), hand) for hand in hands)


def _average(values: Iterable[float], chances: Chances = CHANCES) -> float:
    return sum(map(mul, chances, values))


@cache
def _dealer_draws(start: Cards, rules: Rules) -> list[Cards]:
    """Every hand on which the dealer may have to draw, each listed before those that it leads to."""
    found = {start}
    for hand in one_card_on(start):
        if rules.dealer_hits(hand):
            found.update(_dealer_draws(hand, rules))
    return sorted(found, key=lambda cards: (sum(cards), len(cards)))


def _dealer_results(start: Cards, rules: Rules, chances: Chances) -> dict[float, float]:
    reach: dict[Cards, float] = defaultdict(float, {start: 1.0})
    for cards in _dealer_draws(start, rules):
        here = reach.pop(cards, 0.0)
        for hand, chance in zip(one_card_on(cards), chances):
            reach[hand] += here * chance
    results = dict.fromkeys(DEALER_RESULTS, 0.0)
    for cards, chance in reach.items():
        results[value_of(cards)] += chance
    return results


def dealer_outcomes(face_up: int | None = None, rules: Rules = Rules()) -> dict[float, float]:
    """The chance of each value of the dealer's finished hand, from an infinite deck."""
    return _dealer_results(() if face_up is None else as_cards([face_up]), rules, CHANCES)


def _split_value(waiting: int, hands: int, second_card: Callable[[int], list[float | None]], chances: Chances) -> float:
    """The value of `waiting` hands of one card each. `second_card(hands)` has None where one is split again."""
    if not waiting:
        return 0.0
    others, values = _split_value(waiting - 1, hands, second_card, chances), second_card(hands)
    again = _split_value(waiting + 1, hands + 1, second_card, chances) if None in values else 0.0
    return _average([again if value is None else value + others for value in values], chances)


_winnings = cache(winnings)


class _Against:
    """The value of each choice against one face-up card, given that no peek has ended the round."""

    def __init__(self, face_up: int, rules: Rules, chances: Chances = CHANCES) -> None:
        self.rules, self.chances = rules, chances
        self.dealer = _dealer_results((face_up,), rules, chances)
        self.peeked = self.dealer.pop(NATURAL) if rules.peek else 0.0
        self.stand, self.hit = cache(self._stand), cache(self._hit)

    def _stand(self, value: float) -> float:
        gains = [chance * _winnings(dealer, value, self.rules.natural_pays) for dealer, chance in self.dealer.items()]
        return sum(gains) / (1 - self.peeked)

    def _hit(self, cards: Cards) -> float:
        after = [(hand, value_of(hand)) for hand in one_card_on(cards)]
        return _average(
            [max(self.stand(value), self.hit(hand)) if value else -1 for hand, value in after], self.chances
        )

    def unsplit(self, cards: Cards, hands: int = 1) -> dict[str, float]:
        values, allowed = {"S": self.stand(value_of(cards, hands > 1))}, self.rules.actions(cards, hands)
        if "H" in allowed:
            values["H"] = self.hit(cards)
        if "D" in allowed:
            values["D"] = 2 * _average([self.stand(value_of(hand)) for hand in one_card_on(cards)], self.chances)
        return values

    def choices(self, cards: Cards) -> dict[str, float]:
        @cache
        def second_card(hands: int) -> list[float | None]:
            dealt = [(cards[0], card) for card in VALUES]
            return [
                None if "P" in self.rules.actions(new, hands) else max(self.unsplit(new, hands).values())
                for new in dealt
            ]

        values = self.unsplit(cards)
        if "P" in self.rules.actions(cards):
            values["P"] = _split_value(2, 2, second_card, self.chances)
        return values


def action_values(mine: Iterable[int], dealer_face_up: int, rules: Rules = Rules()) -> dict[str, float]:
    """The expected gain of each allowed action from an infinite deck, with best play afterwards.

    Where the dealer peeks, the values assume that there was no natural. A split pair is split again if it can be.
    """
    cards = as_cards(mine)
    if len(cards) < 2:
        raise ValueError(f"A hand has at least two cards, and this one is {list(cards)}.")
    return _Against(as_cards([dealer_face_up])[0], rules).choices(cards)


def _follow(plan: Plan, start: Node, stand: Callable[[float], float]) -> float:
    @cache
    def value(node: Node) -> float:
        if isinstance(node, Draw):
            return _average(map(value, node.branches))
        if isinstance(node, Split):
            return _split_value(2, 2, lambda hands: second_card(node.card, hands), CHANCES)
        return node.stake * stand(node.value)

    @cache
    def second_card(card: int, hands: int) -> list[float | None]:
        return [None if isinstance(node, Split) else value(node) for node in plan.after_split(card, hands).branches]

    return value(start)


def expected_return(strategy: Strategy, rules: Rules = Rules()) -> float:
    """A strategy's exact average gain on a bet of 1. The deck must be infinite."""
    if rules.decks is not None:
        raise ValueError(
            f"expected_return is exact only for an infinite deck, and these rules have decks={rules.decks}. "
            "Pass dataclasses.replace(rules, decks=None), or use simulate."
        )
    gains = []
    for face_up, plan in make_plans(strategy, rules).items():
        against = _Against(face_up, rules)
        showdown = _follow(plan, SHOWDOWN, lambda value: winnings(NATURAL, value))
        gains.append(against.peeked * showdown + (1 - against.peeked) * _follow(plan, plan.opening, against.stand))
    return _average(gains)


@dataclass(frozen=True, repr=False, eq=False)
class Chart:
    """A strategy chart. Call it like any strategy, or look up `table["hard", 16, 10]`."""

    table: Mapping[tuple[str, int, int], str]  # by "hard", "soft" or "pair"; the total or paired card; the face-up card
    expected_return: float | None = None  # known only for an infinite deck
    __name__ = "best_strategy"

    def __call__(self, mine: Sequence[int], dealer_face_up: int) -> str:
        if len(mine) == 2 and mine[0] == mine[1]:
            return self.table["pair", mine[0], dealer_face_up]
        return self.table.get((*_line(mine), dealer_face_up), "S")

    def __repr__(self) -> str:
        columns = (*VALUES[1:], 1)
        lines = [" " * 7 + "".join(f"{'A' if card == 1 else card:>4}" for card in columns)]
        for kind, number in sorted({key[:2] for key in self.table}):
            lines.append(f"{kind} {number:2}" + "".join(f"{self.table[kind, number, card]:>4}" for card in columns))
        return "\n".join(lines)


def _line(cards: Sequence[int]) -> tuple[str, int]:
    return "soft" if is_soft(cards) else "hard", total(cards)


def _preference(values: dict[str, float]) -> str:
    """The actions from best to worst, as far as the first that is always allowed."""
    ranked = "".join(sorted(values, key=values.__getitem__, reverse=True))
    return ranked[: min(ranked.index("H"), ranked.index("S")) + 1]


def best_strategy(rules: Rules = Rules()) -> Chart:
    """The chart with the highest expected return: exactly so for an infinite deck.

    For a finite shoe it is a basic strategy. The three cards on view are taken out of the shoe, later draws
    are treated as not changing the odds, and hands with the same total are averaged.
    """
    table, gain = {}, 0.0
    for face_up in VALUES:
        against = _Against(face_up, rules)
        lines: dict[tuple[str, int], dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for cards in combinations_with_replacement(VALUES, 2):
            if rules.decks is not None:
                left = [DECK.count(card) * rules.decks - (*cards, face_up).count(card) for card in VALUES]
                against = _Against(face_up, rules, tuple(count / sum(left) for count in left))
            values, is_pair = against.choices(cards), cards[0] == cards[1]
            if is_pair:
                table["pair", cards[0], face_up] = _preference(values)
            chance = CHANCES[cards[0] - 1] * CHANCES[cards[1] - 1] * (1 if is_pair else 2)
            showdown = against.peeked * _winnings(NATURAL, value_of(cards))
            gain += CHANCES[face_up - 1] * chance * (showdown + (1 - against.peeked) * max(values.values()))
            # A pair has a line of its own, so it decides its total's line only where no other hand does.
            weight = chance * (1e-6 if is_pair else 1)
            for action in sorted(values.keys() - {"P"}):
                lines[_line(cards)][action] += weight * values[action]
        table.update({(*line, face_up): _preference(values) for line, values in lines.items()})
    return Chart(table, gain if rules.decks is None else None)
