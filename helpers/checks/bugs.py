"""The bug hunt of chapter 4: faulty versions of `hand_value`, each with a mistake that people really make.

Reading this file spoils the hunt.
"""

from collections.abc import Callable
from functools import partial

from ..blackjack import hand_value, total
from .running import attempt, explain

HandValue = Callable[[list[int]], float]


def _finish(points: int, cards: list[int]) -> float:
    if points > 21:
        return 0
    if points == 21 and len(cards) == 2:
        return 21.5
    return points


def _one_ace_demoted(cards: list[int]) -> float:
    points = sum(cards) + 10 * cards.count(1)
    return _finish(points - 10 * (points > 21 and 1 in cards), cards)


def _all_aces_demoted(cards: list[int]) -> float:
    high = sum(cards) + 10 * cards.count(1)
    return _finish(high if high <= 21 else sum(cards), cards)


def _ace_fixed_on_arrival(cards: list[int]) -> float:
    points = 0
    for card in cards:
        points += 11 if card == 1 and points <= 10 else card
    return _finish(points, cards)


def _aces_last(cards: list[int]) -> float:
    return _ace_fixed_on_arrival(sorted(cards, reverse=True))


def _sorts_the_hand(cards: list[int]) -> float:
    cards.sort()
    return hand_value(cards)


# A clue for the hunter, the mistake, and the function that makes it.
BUGS: list[tuple[str, str, HandValue]] = [
    ("any soft hand", "an ace is always 1", lambda c: _finish(sum(c), c)),
    ("an ace in a big hand", "an ace is always 11", lambda c: _finish(sum(c) + 10 * c.count(1), c)),
    ("too many points", "a bust keeps its total", lambda c: hand_value(c) or total(c)),
    ("the best hand of all", "a natural is a plain 21", lambda c: min(hand_value(c), 21)),
    ("a slow way to 21", "any 21 is a natural", lambda c: 21.5 if total(c) == 21 else hand_value(c)),
    ("right on the limit", "21 is a bust", lambda c: 0 if hand_value(c) == 21 else hand_value(c)),
    (
        "an ace that just fits",
        "an ace is 1 where 11 would make exactly 21",
        lambda c: _finish(sum(c) + 10 * (1 in c and sum(c) < 11), c),
    ),
    ("several aces", "only one ace ever drops to 1", _one_ace_demoted),
    ("several aces, few points", "all aces drop to 1 together", _all_aces_demoted),
    ("an early ace", "an ace's value is fixed on arrival", _ace_fixed_on_arrival),
    ("a ten and more than one ace", "an ace takes 11 with no room for the next", _aces_last),
    ("a low total, with no ace", "10 is added without an ace", lambda c: _finish(sum(c) + 10 * (sum(c) <= 11), c)),
    (
        "a natural, with its two cards in the other order",
        "only [10, 1] is a natural",
        lambda c: 21 if c == [1, 10] else hand_value(c),
    ),
    ("six cards or more", "only five cards are counted", lambda c: hand_value(c[:5])),
    (
        "give it a list that is not in order, and look at that list afterward",
        "it sorts the caller's list",
        _sorts_the_hand,
    ),
]


def bug_hunt(test: Callable[[HandValue], object]) -> None:
    """Run `test(hand_value)` on the correct function and on each faulty one, and print which it catches."""
    if error := attempt(lambda: test(hand_value), seconds=20).error:
        print(f"Your test rejects the correct hand_value, so fix the test first.\n{explain(error)}")
        return
    escaped = [
        f"Bug {number} escaped. Clue: {clue}."
        for number, (clue, _, faulty) in enumerate(BUGS, 1)
        if not attempt(partial(test, faulty), seconds=20).error
    ]
    print(f"Caught {len(BUGS) - len(escaped)} of {len(BUGS)}.", *escaped, sep="\n")
    if not escaped:
        print(*(f"{number:2}. {mistake}" for number, (_, mistake, _) in enumerate(BUGS, 1)), sep="\n")
