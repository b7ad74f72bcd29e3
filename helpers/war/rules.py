"""One round of War, under each set of rules in the course."""

import random
from collections.abc import Callable, Iterable
from numbers import Real
from typing import NamedTuple

Pile = tuple[int, ...]  # the top card comes first


class Position(NamedTuple):
    pile1: Pile
    pile2: Pile
    pot: Pile = ()


Rule = Callable[[Position], Position]


def as_pile(cards: Iterable[int], player: int) -> Pile:
    """Check a player's cards, and return them as a tuple of plain ints."""
    if isinstance(cards, str) or not isinstance(cards, Iterable):
        raise TypeError(f"Player {player}'s pile should be a list of cards, such as [4, 6, 5], not {cards!r}.")
    pile = tuple(cards)
    if not pile:
        raise ValueError(f"Player {player}'s pile is empty, so there is no card to turn up.")
    for card in pile:
        if type(card) is not int and not (isinstance(card, Real) and card % 1 == 0) or card < 0:
            raise ValueError(f"Player {player}'s pile holds {card!r}. A card is a whole number, such as 13 for a king.")
    return tuple(map(int, pile))


def ties_return(position: Position) -> Position:
    """The higher card takes both, its own first. Tied cards go back under their own piles."""
    pile1, pile2, _ = position
    card1, card2 = pile1[0], pile2[0]
    if card1 > card2:
        return Position(pile1[1:] + (card1, card2), pile2[1:])
    if card2 > card1:
        return Position(pile1[1:], pile2[1:] + (card2, card1))
    return Position(pile1[1:] + (card1,), pile2[1:] + (card2,))


def ties_to_pot(position: Position) -> Position:
    """Tied cards wait in a pot. The next winner takes the round's two cards, then the pot, oldest first."""
    pile1, pile2, pot = position
    if pile1[0] == pile2[0]:
        return Position(pile1[1:], pile2[1:], pot + (pile1[0], pile2[0]))
    after1, after2, _ = ties_return(position)
    return Position(after1 + pot, after2) if pile1[0] > pile2[0] else Position(after1, after2 + pot)


def household(position: Position, rng: random.Random, short_loses: bool) -> Position:
    """A tie means war: three cards face down and one face up, until one is higher. Winnings are shuffled.

    A player with too few cards for a war either loses (`short_loses`) or turns up their last card.
    A player with no card to turn up loses, and if neither player can go on the game is drawn.
    """
    pile1, pile2, _ = position
    used1 = used2 = 1
    needed = 4 if short_loses else 1
    while pile1[used1 - 1] == pile2[used2 - 1]:
        fights1, fights2 = len(pile1) - used1 >= needed, len(pile2) - used2 >= needed
        if not fights1 and not fights2:
            return Position((), (), pile1 + pile2)
        if not fights1 or not fights2:
            return Position(pile1 + pile2, ()) if fights1 else Position((), pile2 + pile1)
        used1, used2 = min(used1 + 4, len(pile1)), min(used2 + 4, len(pile2))
    won = list(pile1[:used1] + pile2[:used2])
    rng.shuffle(won)
    if pile1[used1 - 1] > pile2[used2 - 1]:
        return Position(pile1[used1:] + tuple(won), pile2[used2:])
    return Position(pile1[used1:], pile2[used2:] + tuple(won))


def draw(pile1: Iterable[int], pile2: Iterable[int]) -> tuple[list[int], list[int]]:
    """Play one round and return the two new piles. The arguments are left unchanged."""
    after = ties_return(Position(as_pile(pile1, 1), as_pile(pile2, 2)))
    return list(after.pile1), list(after.pile2)
