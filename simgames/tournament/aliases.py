"""What each entrant is called on the projector. An entrant keeps their alias, whoever else enters."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count, product
from pathlib import Path
from random import SystemRandom

from simgames.files import Problem
from simgames.tables import name_key, read_table

ADJECTIVES = [
    "Amber", "Brave", "Calm", "Deft", "Eager", "Fleet", "Grand", "Hardy",
    "Ivory", "Jolly", "Keen", "Lucky", "Merry", "Noble", "Plucky", "Quick",
]  # fmt: skip
ANIMALS = [
    "Badger", "Crane", "Dingo", "Egret", "Ferret", "Gecko", "Heron", "Ibis",
    "Jackal", "Koala", "Lemur", "Marten", "Newt", "Otter", "Puffin", "Quail",
]  # fmt: skip


def read_aliases(path: Path, names: Sequence[str]) -> dict[str, str]:
    """The instructor's own, from rows of a name and an alias."""
    if not path.is_file():
        raise Problem(f"There is no file of aliases at {path}. For made-up ones, give --aliases alone.")
    by_key = defaultdict(list)
    for name in names:
        by_key[name_key(name)].append(name)
    chosen: dict[str, str] = {}
    strangers = []
    for row in read_table(path).rows:
        if len(row) < 2 or not (given := row[0].strip()):
            continue
        loose = by_key[name_key(given)]
        exact = [name for name in loose if name.casefold() == given.casefold()]
        if exact or len(loose) == 1:
            chosen |= dict.fromkeys(exact or loose, row[1].strip())
        elif given.casefold() != "name":
            strangers.append(given)
    if not chosen:
        raise Problem(f"{path} names no entrant. Each row is a name, as in standings.csv, and then an alias.")
    if strangers:
        print(f"{path.name} has rows that match no one entrant: {', '.join(strangers)}")
    if shared := [alias for alias, times in Counter(chosen.values()).items() if alias and times > 1]:
        print(f"{path.name} gives the same alias to several entrants: {', '.join(shared)}")
    return chosen


def make_up(names: Sequence[str], made_up: dict[str, str]) -> None:
    """Add an alias for each name that has none in `made_up`. They are random, so nobody can work out whose each is."""
    pairs = [f"{adjective} {animal}" for adjective, animal in product(ADJECTIVES, ANIMALS)]
    SystemRandom().shuffle(pairs)
    taken = set(made_up.values())
    choices = (pair if turn == 1 else f"{pair} {turn}" for turn in count(1) for pair in pairs)
    free = (alias for alias in choices if alias not in taken)
    made_up.update(zip([name for name in names if name not in made_up], free))
