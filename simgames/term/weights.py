"""How a term's marks make one total: the weight of each exercise, and which of them may be dropped."""

from collections.abc import Collection
from typing import NamedTuple

from simgames.files import Problem
from simgames.tables import number_in


def _read_weights(said: list[str]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for text in said:
        name, _, amount = text.strip(",").partition("=")
        weight = number_in(amount.removesuffix("%"))
        if weight is None or not 0 <= weight < 1e6:
            raise Problem(f"A weight is written as war=10, with a space before the next one, and {text!r} is not.")
        if name in weights:
            raise Problem(f"{name} has two weights.")
        weights[name] = weight
    return weights


class Scheme(NamedTuple):
    weights: dict[str, float]  # by exercise. Only their proportions matter.
    drop_lowest: int
    never_drop: Collection[str]

    @classmethod
    def of(cls, exercises: list[str], weights: list[str], drop_lowest: int, never_drop: list[str]) -> "Scheme":
        """Weights may be given for the whole term before all of its exercises have been graded."""
        stated = _read_weights(weights) or dict.fromkeys(exercises, 1.0)
        if lacking := [name for name in exercises if name not in stated]:
            raise Problem(
                f"The last --weights has none for {', '.join(lacking)}. Give each exercise one; 0 leaves it out."
            )
        if unknown := [name for name in never_drop if name not in stated]:
            raise Problem(f"--never-drop names {', '.join(unknown)}. Choose from: {', '.join(stated)}.")
        counted = sum(stated[name] > 0 for name in exercises)
        if not counted:
            raise Problem("Every weight is 0, so there is nothing to add up.")
        if not 0 <= drop_lowest < counted:
            raise Problem(f"--drop-lowest must be from 0 to {counted - 1} here, to leave one of the {counted} marks.")
        if ahead := [name for name in stated if name not in exercises]:
            print(f"There is a weight but no folder for {', '.join(ahead)}, so the total is of the others alone.")
        return cls({name: stated[name] for name in exercises}, drop_lowest, never_drop)

    def total(self, shares: dict[str, float]) -> tuple[float | None, list[str]]:
        """A percentage, and the exercises that were dropped. `shares` has the part of each one's points earned.

        We drop whichever marks cost the student most. With unequal weights, those may not be the lowest, and
        dropping the lowest would sometimes give a higher total for less work.
        """
        counted = {name: share for name, share in shares.items() if self.weights[name]}
        if not counted:
            return None, []

        def average(without: list[str]) -> float:
            kept = [name for name in counted if name not in without]
            return sum(counted[name] * self.weights[name] for name in kept) / sum(self.weights[name] for name in kept)

        # Drop those that pull hardest below the average so far. That raises it, until it can rise no more.
        dropped: list[str] = []
        while True:
            best = average(dropped)
            pull = {
                name: self.weights[name] * (counted[name] - best) for name in counted if name not in self.never_drop
            }
            costliest = sorted((name for name in pull if pull[name] < -1e-9), key=pull.__getitem__)[: self.drop_lowest]
            if average(costliest) <= best + 1e-12:
                return round(100 * best, 2), dropped
            dropped = costliest

    def __str__(self) -> str:
        whole = sum(self.weights.values())
        said = "Weights: " + ", ".join(f"{name} {weight / whole:.1%}" for name, weight in self.weights.items()) + "."
        if self.drop_lowest:
            but = f", but never {' or '.join(self.never_drop)}" if self.never_drop else ""
            said += f" Each student drops their {self.drop_lowest} lowest{but}."
        return said
