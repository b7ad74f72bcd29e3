"""Expected values by calculation, and the best strategy that follows from them.

Chapter 7 builds a smaller version of this file, step by step.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations_with_replacement
from operator import mul

from .cards import (
    BUST,
    DECK,
    NATURAL,
    VALUES,
    Cards,
    as_cards,
    check_card,
    payout,
    total_of,
    value_of,
)
from .merging import DEALER_RESULTS, hands_after_hit
from .plan import AFTER_DEALER_NATURAL, Draw, Node, Plan, Split, make_plans
from .rules import Rules, Strategy, check_rules

Chances = tuple[float, ...]  # of drawing each card, 1 to 10
CHANCES = tuple(DECK.count(card) / len(DECK) for card in VALUES)


def _average(values: Iterable[float], chances: Chances = CHANCES) -> float:
    """The expected value, given a value for each card that may come next."""
    return sum(map(mul, chances, values))


# The dealer


def dealer_outcomes(
    face_up: int | None = None, rules: Rules = Rules()
) -> dict[float, float]:
    """The chance of each value of the dealer's finished hand, from an infinite deck.

    Give `face_up` if that card is known. As in `hand_value`, 0 is a bust and 21.5 is a
    natural.

    >>> chances = bj.dealer_outcomes(6)
    >>> round(chances[bj.BUST], 3)
    0.423
    """
    check_rules(rules)
    start = () if face_up is None else as_cards([face_up])
    return _dealer_results(start, rules, CHANCES)


def _dealer_results(start: Cards, rules: Rules, chances: Chances) -> dict[float, float]:
    """Pass each hand's chance on to the hands after it, until the dealer stands."""
    chance_of: dict[Cards, float] = defaultdict(float, {start: 1.0})
    for cards in _dealer_draws(start, rules):
        chance_of_cards = chance_of.pop(cards, 0.0)
        for hand, chance in zip(hands_after_hit(cards), chances):
            chance_of[hand] += chance_of_cards * chance

    results = dict.fromkeys(DEALER_RESULTS, 0.0)
    for cards, chance in chance_of.items():
        results[value_of(cards)] += chance
    return results


@cache
def _dealer_draws(start: Cards, rules: Rules) -> list[Cards]:
    """Every hand on which the dealer may draw, each before those that it leads to."""
    found = {start}
    for hand in hands_after_hit(start):
        if rules.dealer_hits(hand):
            found.update(_dealer_draws(hand, rules))
    return sorted(found, key=lambda cards: (sum(cards), len(cards), cards))


# What each action is worth


def action_values(
    mine: Iterable[int], dealer_face_up: int, rules: Rules = Rules()
) -> dict[str, float]:
    """The expected gain of each allowed action, if you play perfectly afterward.

    The deck is taken to be infinite. Where the dealer peeks, the values assume that
    there was no natural. A pair that has been split is split again if it can be.

    >>> values = bj.action_values([5, 6], 6)
    >>> {action: round(value, 2) for action, value in values.items()}
    {'S': -0.15, 'H': 0.33, 'D': 0.67}
    """
    check_rules(rules)
    cards = as_cards(mine)
    if len(cards) < 2:
        raise ValueError(
            f"A hand has at least two cards, and this one is {list(cards)}."
        )
    (face_up,) = as_cards([dealer_face_up])
    return _ActionValues(face_up, rules).of_all(cards)


class _ActionValues:
    """The value of each action against one face-up card, if no peek ends the round."""

    def __init__(self, face_up: int, rules: Rules, chances: Chances = CHANCES) -> None:
        self.rules = rules
        self.chances = chances
        self.dealer = _dealer_results((face_up,), rules, chances)
        # The chance that the dealer peeks, finds a natural, and so ends the round.
        self.ends_early = self.dealer.pop(NATURAL) if rules.peek else 0.0
        self.stand = cache(self._stand)
        self.hit = cache(self._hit)

    def _stand(self, value: float) -> float:
        gain = 0.0
        for dealer, chance in self.dealer.items():
            gain += chance * payout(dealer, value, self.rules.natural_pays)
        return gain / (1 - self.ends_early)

    def _hit(self, cards: Cards) -> float:
        gains = []
        for hand in hands_after_hit(cards):
            value = value_of(hand)
            if value == BUST:
                gains.append(-1.0)
            else:
                gains.append(max(self.stand(value), self.hit(hand)))
        return _average(gains, self.chances)

    def _double(self, cards: Cards) -> float:
        gains = [self.stand(value_of(hand)) for hand in hands_after_hit(cards)]
        return 2 * _average(gains, self.chances)

    def _split(self, card: int) -> float:
        @cache
        def second_card(hands: int) -> list[float | None]:
            gains: list[float | None] = []
            for other in VALUES:
                if "P" in self.rules.actions((card, other), hands):
                    gains.append(None)
                else:
                    gains.append(max(self.without_split((card, other), hands).values()))
            return gains

        return _split_value(second_card, self.chances)

    def without_split(self, cards: Cards, hands: int = 1) -> dict[str, float]:
        allowed = self.rules.actions(cards, hands)
        values = {"S": self.stand(value_of(cards, after_split=hands > 1))}
        if "H" in allowed:
            values["H"] = self.hit(cards)
        if "D" in allowed:
            values["D"] = self._double(cards)
        return values

    def of_all(self, cards: Cards) -> dict[str, float]:
        values = self.without_split(cards)
        if "P" in self.rules.actions(cards):
            values["P"] = self._split(cards[0])
        return values

    def with_peek(self, if_natural: float, otherwise: float) -> float:
        """The value before the dealer has peeked, from the value in each case."""
        return self.ends_early * if_natural + (1 - self.ends_early) * otherwise


def _split_value(
    second_card: Callable[[int], list[float | None]],
    chances: Chances,
    waiting: int = 2,
    hands: int = 2,
) -> float:
    """The value of `waiting` split hands of one card each, out of `hands` in all.

    `second_card(hands)` gives a hand's value after each second card, or None where
    that card makes a pair that is split again.
    """
    if waiting == 0:
        return 0.0
    values = second_card(hands)
    the_others = _split_value(second_card, chances, waiting - 1, hands)
    split_again = 0.0
    if None in values:
        split_again = _split_value(second_card, chances, waiting + 1, hands + 1)
    gains = [split_again if value is None else value + the_others for value in values]
    return _average(gains, chances)


# What a strategy is worth


def expected_return(strategy: Strategy, rules: Rules = Rules()) -> float:
    """A strategy's exact average gain on a bet of 1. The deck must be infinite.

    >>> round(bj.expected_return(bj.strategy_dealer), 4)
    -0.0567
    """
    check_rules(rules)
    if rules.decks is not None:
        raise ValueError(
            "expected_return is exact only for an infinite deck, and these rules have "
            f"decks={rules.decks}. Pass dataclasses.replace(rules, decks=None), "
            "or use simulate."
        )
    against_natural = partial(payout, NATURAL, natural_pays=rules.natural_pays)
    gains = []
    for face_up, plan in make_plans(strategy, rules).items():
        values = _ActionValues(face_up, rules)
        if_natural = _follow(plan, AFTER_DEALER_NATURAL, against_natural)
        otherwise = _follow(plan, plan.opening, values.stand)
        gains.append(values.with_peek(if_natural, otherwise))
    return _average(gains)


def _follow(plan: Plan, start: Node, stand: Callable[[float], float]) -> float:
    """The value of playing by a plan, given what each finished hand is worth."""

    @cache
    def value(node: Node) -> float:
        if isinstance(node, Draw):
            return _average(map(value, node.branches))
        if isinstance(node, Split):
            return _split_value(partial(second_card, node.card), CHANCES)
        return node.stake * stand(node.value)

    @cache
    def second_card(card: int, hands: int) -> list[float | None]:
        nodes = plan.after_split(card, hands).branches
        return [None if isinstance(node, Split) else value(node) for node in nodes]

    return value(start)


# The best strategy


@dataclass(frozen=True, repr=False, eq=False)
class Chart:
    """A strategy chart, as `best_strategy` returns. Call it like any strategy.

    table: a dict of the answers. A key has "hard", "soft" or "pair", then the total
        (or the card of the pair), and then the face-up card.
    expected_return: the chart's exact gain on a bet of 1, or None for a finite shoe.

    >>> chart = bj.best_strategy()
    >>> chart([10, 6], 10)
    'H'
    >>> chart.table["hard", 11, 6]  # double if you may, or else hit
    'DH'
    """

    table: Mapping[tuple[str, int, int], str]
    expected_return: float | None = None
    __name__ = "best_strategy"

    def __call__(self, mine: Sequence[int], dealer_face_up: int) -> str:
        cards = as_cards(mine)
        check_card(dealer_face_up)
        if len(cards) == 2 and cards[0] == cards[1]:
            return self.table["pair", cards[0], dealer_face_up]
        kind, points = _chart_row(cards)
        return self.table.get((kind, points, dealer_face_up), "S")

    def __repr__(self) -> str:
        face_ups = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)
        headings = ["A" if card == 1 else card for card in face_ups]
        lines = [" " * 7 + "".join(f"{heading:>4}" for heading in headings)]
        for kind, number in sorted({key[:2] for key in self.table}):
            answers = [self.table[kind, number, card] for card in face_ups]
            lines.append(f"{kind} {number:2}" + "".join(f"{a:>4}" for a in answers))
        return "\n".join(lines)


def _chart_row(cards: Cards) -> tuple[str, int]:
    points = total_of(cards)
    counts_an_ace_as_11 = points > sum(cards)
    return "soft" if counts_an_ace_as_11 else "hard", points


def best_strategy(rules: Rules = Rules()) -> Chart:
    """The chart with the highest expected return under these rules.

    >>> chart = bj.best_strategy(bj.CASINO)
    >>> chart([8, 8], 10)  # split if you may, or else hit
    'PH'

    For an infinite deck it is exactly the best. For a finite shoe it is a basic
    strategy: the three cards on view are taken out of the shoe, later draws are
    treated as not changing the odds, and hands with the same total are averaged.
    """
    check_rules(rules)
    table = {}
    gains = []
    for face_up in VALUES:
        column, gain = _best_against(face_up, rules)
        gains.append(gain)
        for (kind, number), answer in column.items():
            table[kind, number, face_up] = answer
    return Chart(table, _average(gains) if rules.decks is None else None)


def _best_against(
    face_up: int, rules: Rules
) -> tuple[dict[tuple[str, int], str], float]:
    """The chart's column for one face-up card, and what playing by it gains."""
    column = {}
    gain = 0.0
    rows: dict[tuple[str, int], dict[str, float]] = defaultdict(
        lambda: defaultdict(float)
    )
    against = _ActionValues(face_up, rules)
    for cards in combinations_with_replacement(VALUES, 2):
        if rules.decks is not None:
            chances = _chances_without((*cards, face_up), rules.decks)
            against = _ActionValues(face_up, rules, chances)
        values = against.of_all(cards)

        first, second = cards
        chance = CHANCES[first - 1] * CHANCES[second - 1]
        if first == second:
            column["pair", first] = _preference(values)
            # A pair has a row of its own. It has a say in the row of its total only
            # where no other hand has that total.
            weight = chance * 1e-6
        else:
            chance *= 2  # the two cards can come in either order
            weight = chance

        if_natural = payout(NATURAL, value_of(cards), rules.natural_pays)
        gain += chance * against.with_peek(if_natural, max(values.values()))
        for action in sorted(values.keys() - {"P"}):
            rows[_chart_row(cards)][action] += weight * values[action]

    for row, values in rows.items():
        column[row] = _preference(values)
    return column, gain


def _chances_without(seen: Cards, decks: int) -> Chances:
    """The chance of each card, once these have been taken out of the shoe."""
    left = [DECK.count(card) * decks - seen.count(card) for card in VALUES]
    return tuple(count / sum(left) for count in left)


def _preference(values: dict[str, float]) -> str:
    """The actions from best to worst, as far as the first that is always allowed."""
    answer = ""
    for action in sorted(values, key=lambda action: values[action], reverse=True):
        answer += action
        if action in "HS":
            break
    return answer
