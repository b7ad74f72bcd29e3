"""From the pairings' results to a ranking, standings.csv and a page for the projector."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, product
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from ...qwixx import Game
from ...qwixx.comparison import win_interval
from ..files import Problem, csv_text, decode, name_key, render
from .referee import shares

ADJECTIVES = [
    "Amber", "Brave", "Calm", "Deft", "Eager", "Fleet", "Grand", "Hardy",
    "Ivory", "Jolly", "Keen", "Lucky", "Merry", "Noble", "Plucky", "Quick",
]  # fmt: skip
ANIMALS = [
    "Badger", "Crane", "Dingo", "Egret", "Ferret", "Gecko", "Heron", "Ibis",
    "Jackal", "Koala", "Lemur", "Marten", "Newt", "Otter", "Puffin", "Quail",
]  # fmt: skip


@dataclass
class Standing:
    name: str
    win_rate: float
    low: float
    high: float
    games: int
    mean_score: float
    rank: int = 0  # 0 for a house strategy
    close: str = ""  # the places that it cannot be told apart from


class Results:
    """The pairings among `names`. An entry that failed anywhere is left out, so the rest meet the same field."""

    def __init__(self, names: Sequence[str], duels: list[dict[str, Any]], ladder: list[dict[str, Any]]) -> None:
        self.won: dict[str, dict[str, np.ndarray]] = {name: {} for name in names}  # the share of each pair of games
        self.points = dict.fromkeys(names, 0)
        for duel in duels:
            one, other = duel["names"]
            if one in self.won and other in self.won:
                self.won[one][other] = won = np.array(shares(duel["pairs"]))
                self.won[other][one] = 1 - won
                self.points[one] += duel["points"][0]
                self.points[other] += duel["points"][1]
        self.ladder = [duel for duel in ladder if duel["names"][0] in self.won]

    def standings(self) -> list[Standing]:
        samples = {name: np.sort(np.concatenate(list(won.values()))) for name, won in self.won.items() if won}
        lines = [_standing(name, won, self.points[name]) for name, won in samples.items()]
        lines.sort(key=lambda line: (-line.win_rate, line.name))
        for line in lines:
            line.rank = 1 + sum(other.win_rate > line.win_rate for other in lines)
        for line in lines:
            close = [other.rank for other in lines if other is not line and self._too_close(line, other)]
            line.close = _ranges(close, [other.rank for other in lines])
        return lines

    def _too_close(self, a: Standing, b: Standing) -> bool:
        """Is the gap inside its own 95% margin? Luck in their own pairing moves them apart, and so counts twice."""
        margin_a, margin_b = (max(line.high - line.win_rate, line.win_rate - line.low) for line in (a, b))
        shared = 2 * margin_a * margin_b / (len(self.won) - 1)
        return abs(a.win_rate - b.win_rate) <= (margin_a**2 + margin_b**2 + shared) ** 0.5

    def house(self) -> list[Standing]:
        by_rung = defaultdict(list)
        for duel in self.ladder:
            by_rung[duel["names"][1]].append(duel)
        return [
            _standing(
                name,
                1 - np.sort([s for duel in duels for s in shares(duel["pairs"])]),
                sum(duel["points"][1] for duel in duels),
            )
            for name, duels in by_rung.items()
        ]


def _standing(name: str, won: np.ndarray, points: int) -> Standing:
    return Standing(name, float(won.mean()), *win_interval(won), 2 * len(won), points / (2 * len(won)))


def _ranges(ranks: list[int], everyones: list[int]) -> str:
    """A run goes on over a place that nobody holds because of a tie."""
    runs = [list(run) for listed, run in groupby(sorted(set(everyones)), ranks.__contains__) if listed]
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs)


def _read_aliases(path: Path, names: Sequence[str]) -> dict[str, str]:
    if not path.is_file():
        raise Problem(f"There is no file of aliases at {path}. For made-up ones, give --aliases alone.")
    text, chosen, strangers = decode(path.read_bytes()), dict[str, str](), []
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=text.count))
    by_key = defaultdict(list)
    for name in names:
        by_key[name_key(name)].append(name)
    for given, alias in ((row[0].strip(), row[1].strip()) for row in rows if len(row) > 1 and row[0].strip()):
        loose = by_key[name_key(given)]
        exact = [name for name in loose if name.casefold() == given.casefold()]
        if exact or len(loose) == 1:
            chosen |= dict.fromkeys(exact or loose, alias)
        elif given.casefold() != "name":
            strangers.append(given)
    if not chosen:
        raise Problem(f"{path} names no entrant. Each row is a name, as in standings.csv, and then an alias.")
    if strangers:
        print(f"{path.name} has rows that match no one entrant: {', '.join(strangers)}")
    if shared := [alias for alias, count in Counter(chosen.values()).items() if alias and count > 1]:
        print(f"{path.name} gives the same alias to several entrants: {', '.join(shared)}")
    return chosen


def make_aliases(names: Sequence[str], choice: Path | bool | None, seed: int) -> dict[str, str]:
    """What to call each entrant on the page. Whoever is missing from a file of aliases gets a made-up one."""
    if not choice:
        return {name: name for name in names}
    chosen = _read_aliases(choice, names) if isinstance(choice, Path) else {}
    spare = [
        f"{a} {b}{f' {n}' * (n > 1)}" for n in range(1, len(names) // 256 + 2) for a, b in product(ADJECTIVES, ANIMALS)
    ]
    Random(repr((seed, *names))).shuffle(spare)
    return {name: chosen.get(name) or alias for name, alias in zip(names, spare)}


def table(standings: list[Standing], statuses: dict[str, str], shown: dict[str, str], notes: dict[str, str]) -> str:
    rows: list[list[Any]] = [
        ["name", "status", "win_rate", "low", "high", "rank", "games", "mean_score", "too_close_to", "alias", "note"]
    ]
    ranked = {s.name: [s.win_rate, s.low, s.high, s.rank, s.games, round(s.mean_score, 2), s.close] for s in standings}
    for name in [*ranked, *(name for name in statuses if name not in ranked)]:
        rows.append([name, statuses[name], *ranked.get(name, [None] * 7), shown[name], notes.get(name)])
    return csv_text(rows)


def page(
    results: Results,
    standings: list[Standing],
    statuses: dict[str, str],
    shown: dict[str, str],
    games: int,
    game: Game | None,
) -> str:
    from ...display.qwixx_pictures import GamePictures  # slow to import

    rolls = []
    if game:
        pictures = GamePictures(replace(game, names=tuple(shown[line.name] for line in standings[:2])))
        rolls = [pictures.after(roll, suspense=True).svg() for roll in range(1, len(game.steps) + 1)]
    heat = [[None if a is b else round(100 * results.won[a.name][b.name].mean()) for b in standings] for a in standings]
    # An error's own words, or the name of a file or a function, could give away who is behind an alias.
    failed = {
        name: status if shown[name] == name else re.split(":| in ", status)[0]
        for name, status in statuses.items()
        if status != "ok"
    }
    return render(
        "standings.html",
        standings=standings,
        lines=sorted([*standings, *results.house()], key=lambda line: -line.win_rate),
        shown=shown,
        failed=failed,
        games=games,
        total=sum(line.games for line in standings) // 2,
        heat=heat,
        cell=max(7, min(64, 960 // max(1, len(standings)))),
        rolls=rolls,
    )
