"""A move: what one player marks in the white action, and in the color action."""

from __future__ import annotations

from dataclasses import dataclass

from .sheet import Mark


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Move:
    """What one player does on one roll.

    `Move()` marks nothing. For the roller, that nearly always means a penalty.

    white: the `Mark` for the white action, or None.
    color: the `Mark` for the color action, or None.

    >>> qwixx.Move(white=qwixx.Mark("red", 5))
    <white: red 5>

    A strategy seldom makes a move of its own. It picks one from `turn.moves`.
    """

    white: Mark | None = None
    color: Mark | None = None

    def __post_init__(self) -> None:
        for mark in self.white, self.color:
            if mark is not None and not isinstance(mark, Mark):
                raise TypeError(
                    "Each half of a Move is a Mark, such as Mark('red', 5), or None; "
                    f"not {mark!r}."
                )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return False
        return self.white == other.white and self.color == other.color

    def __hash__(self) -> int:
        return hash((self.white, self.color))

    def __repr__(self) -> str:
        halves = []
        if self.white:
            halves.append(f"white: {self.white}")
        if self.color:
            halves.append(f"color: {self.color}")
        return f"<{', '.join(halves) or 'no mark'}>"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class LegalMove(Move):
    """One of `turn.moves`: a move that also knows what it would do.

    white: the `Mark` for the white action, or None.
    color: the `Mark` for the color action, or None.
    marks: a tuple of its marks, so its length is 0, 1 or 2.
    skipped: how many boxes it passes over.
    locks: a tuple of the colors of the rows that it locks.
    penalty: True if it takes a penalty.

    It is equal to the plain `Move` that has the same marks.
    """

    marks: tuple[Mark, ...] = ()
    skipped: int = 0
    locks: tuple[str, ...] = ()
    penalty: bool = False

    def __repr__(self) -> str:
        return "<penalty>" if self.penalty else Move.__repr__(self)


PASS = LegalMove()  # to mark nothing, at no cost
PENALTY = LegalMove(penalty=True)  # to mark nothing on your own roll
