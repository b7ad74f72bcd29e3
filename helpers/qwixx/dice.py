"""A roll of the six dice, and how a seed decides the rolls of a game."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ..seeds import Seed
from .sheet import COLORS, check_color


class Dice(NamedTuple):
    """One roll: `white1`, `white2`, `red`, `yellow`, `green` and `blue`, each 1 to 6.

    The die of a locked row still has a number here, but nobody may use it.

    >>> dice = qwixx.Dice(white1=1, white2=5, red=3, yellow=1, green=6, blue=1)
    >>> dice.white_sum
    6
    >>> dice.color_sums("red")
    (4, 8)
    """

    white1: int
    white2: int
    red: int
    yellow: int
    green: int
    blue: int

    @property
    def white_sum(self) -> int:
        """Rule 3: the sum of the two white dice, which every player may mark."""
        return self.white1 + self.white2

    def color_sums(self, color: str) -> tuple[int, int]:
        """Rule 4: each white die plus the die of this color."""
        die = getattr(self, check_color(color))
        return self.white1 + die, self.white2 + die


def ways_to_roll(number: int) -> int:
    """In how many of their 36 ways two dice add up to a number from 2 to 12."""
    return 6 - abs(number - 7)


def dice_in_words(dice: Dice, locked: Collection[str]) -> str:
    """The dice that are still in the game, such as "white 1 and 5, red 3, ..."."""
    words = f"white {dice.white1} and {dice.white2}"
    for color in COLORS:
        if color not in locked:
            words += f", {color} {getattr(dice, color)}"
    return words


def seed_to_int(seed: Seed) -> int:
    """Turn any seed into a whole number.

    Just one number is drawn from a generator, so the games that it seeds later do not
    depend on how long this one lasts.
    """
    if isinstance(seed, int | np.integer):
        return int(seed)
    return int(np.random.default_rng(seed).integers(2**63))


def derive_seed(*parts: object) -> int:
    """A seed that is fixed by its parts, but does not give them away."""
    digest = hashlib.blake2b(repr(parts).encode(), digest_size=12).digest()
    return int.from_bytes(digest)


# A byte is a number from 0 to 255. Without the last four, each face has 42 of them.
_FACE_OF_BYTE = bytes(byte % 6 + 1 for byte in range(256))
_UNFAIR_BYTES = bytes([252, 253, 254, 255])


def random_rolls(seed: int) -> Iterator[Dice]:
    """Rolls without end, which depend on nothing but the seed.

    The dice come from the bytes of a hash. Those are the same on every computer, and
    far quicker to start than one of NumPy's generators.
    """
    for block in count():
        random_bytes = hashlib.shake_128(b"dice %d %d" % (seed, block)).digest(168)
        faces = random_bytes.translate(_FACE_OF_BYTE, delete=_UNFAIR_BYTES)
        for start in range(0, len(faces) - 5, 6):
            yield Dice._make(faces[start : start + 6])


def scripted_rolls(rolls: Iterable[Sequence[int]]) -> Iterator[Dice]:
    """The rolls that a caller has written out, each checked as its turn comes."""
    for number, roll in enumerate(rolls, 1):
        if np.shape(roll) != (6,) or any(die not in range(1, 7) for die in roll):
            raise ValueError(
                f"Roll {number} is {roll!r}. A roll is six dice from 1 to 6: "
                "white, white, red, yellow, green, blue."
            )
        yield Dice._make(int(die) for die in roll)
