"""One round of War, under each set of rules in the course.

Both players turn up their top card, and the higher card takes both. The three sets
of rules differ in what happens on a tie.
"""

import random
from collections.abc import Callable, Iterable
from numbers import Real
from typing import NamedTuple

Pile = tuple[int, ...]  # the top card comes first
CARDS_IN_A_WAR = 4  # three face down, and one face up


class Position(NamedTuple):
    """Where all the cards are, between two rounds.

    pile1, pile2: each player's cards, as a tuple with the top card first.
    pot: tied cards that are waiting for the next winner.
    """

    pile1: Pile
    pile2: Pile
    pot: Pile = ()


Rule = Callable[[Position], Position]


def ties_return(position: Position) -> Position:
    """The rule of chapter 1: tied cards go back under their own piles.

    A winner puts their own card under their pile first, and then the loser's.
    """
    pile1, pile2, _ = position
    card1 = pile1[0]
    card2 = pile2[0]
    if card1 > card2:
        return Position(pile1[1:] + (card1, card2), pile2[1:])
    if card2 > card1:
        return Position(pile1[1:], pile2[1:] + (card2, card1))
    return Position(pile1[1:] + (card1,), pile2[1:] + (card2,))


def ties_to_pot(position: Position) -> Position:
    """Tied cards wait in a pot, player 1's first.

    The next winner takes that round's two cards, and then the pot, oldest first.
    """
    pile1, pile2, pot = position
    if pile1[0] == pile2[0]:
        return Position(pile1[1:], pile2[1:], pot + (pile1[0], pile2[0]))
    after1, after2, _ = ties_return(position)  # with no tie, the two rules agree
    if pile1[0] > pile2[0]:
        return Position(after1 + pot, after2)
    return Position(after1, after2 + pot)


def household(position: Position, rng: random.Random, short_loses: bool) -> Position:
    """A tie means war: three cards face down and one face up, until one is higher.

    The winner shuffles the cards won, and puts them under their pile.

    A player with too few cards for a war loses if `short_loses`, and otherwise turns
    up their last card. A player with no card to turn up loses. If neither player can
    go on, the game is drawn.
    """
    pile1, pile2, _ = position
    cards_needed = CARDS_IN_A_WAR if short_loses else 1
    used1 = 1  # how many cards player 1 has put down. The last of them is face up.
    used2 = 1
    while pile1[used1 - 1] == pile2[used2 - 1]:
        can_fight1 = len(pile1) - used1 >= cards_needed
        can_fight2 = len(pile2) - used2 >= cards_needed
        if not can_fight1 and not can_fight2:
            return Position((), (), pile1 + pile2)
        if not can_fight2:
            return Position(pile1 + pile2, ())
        if not can_fight1:
            return Position((), pile2 + pile1)
        used1 = min(used1 + CARDS_IN_A_WAR, len(pile1))
        used2 = min(used2 + CARDS_IN_A_WAR, len(pile2))

    won = list(pile1[:used1] + pile2[:used2])
    rng.shuffle(won)
    if pile1[used1 - 1] > pile2[used2 - 1]:
        return Position(pile1[used1:] + tuple(won), pile2[used2:])
    return Position(pile1[used1:], pile2[used2:] + tuple(won))


def draw(pile1: Iterable[int], pile2: Iterable[int]) -> tuple[list[int], list[int]]:
    """Play one round, and return the two new piles. The arguments do not change.

    The higher card takes both, its own first. Tied cards go back under their own piles.

    >>> war.draw([9, 2], [4, 7])
    ([2, 9, 4], [7])
    >>> war.draw([5, 2], [5, 7])
    ([2, 5], [7, 5])
    """
    before = Position(as_pile(pile1, player=1), as_pile(pile2, player=2))
    after = ties_return(before)
    return list(after.pile1), list(after.pile2)


# Checking arguments


def as_pile(cards: Iterable[int], player: int) -> Pile:
    """Check a player's cards, and return them as a tuple of plain ints."""
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise TypeError(
            f"Player {player}'s pile should be a list of cards, such as [4, 6, 5], "
            f"not {cards!r}."
        )
    pile = tuple(cards)
    if not pile:
        raise ValueError(
            f"Player {player}'s pile is empty, so there is no card to turn up."
        )
    for card in pile:
        if not is_whole_number(card):
            raise ValueError(
                f"Player {player}'s pile holds {card!r}. "
                "A card is a whole number, such as 13 for a king."
            )
    return tuple(map(int, pile))


def is_whole_number(number: int) -> bool:
    """Is this 0, 1, 2 and so on? NumPy's numbers count, and so does 7.0."""
    is_number = isinstance(number, (int, Real))  # Real alone would do, but slowly
    return is_number and number >= 0 and number % 1 == 0
