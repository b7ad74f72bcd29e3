"""`simgames tournament`: divide the round robin into tasks, have them played, and write the results."""

import multiprocessing
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ...qwixx import house
from ..files import Problem, load_state, save_state, write, write_keeping_edits
from . import referee, standings
from .entries import similarity_notes
from .referee import Entry
from .workers import Task, complete, start_workers

MOST_ENTRIES, MOST_GAMES = 1000, 100_000
MOST_HOSTS = 30  # seated at once by each job, which bounds the memory
LADDER_GAMES = 1000  # for each house strategy, shared among the entries


def _blocks(entries: Sequence[Entry], games: int, seed: int) -> list[Task]:
    """The round robin in blocks, largest first. They do not depend on the number of jobs, so the results cannot."""
    size = max(1, min(MOST_HOSTS, -(-len(entries) // 4)))
    groups = [tuple(entries[start : start + size]) for start in range(0, len(entries), size)]
    tasks = []
    for index, hosts in enumerate(groups):
        tasks.append(Task(referee.play_block, (hosts, (), games, seed), games * len(hosts) * (len(hosts) - 1) // 2))
        tasks += [
            Task(referee.play_block, (hosts, guests, games, seed), games * len(hosts) * len(guests))
            for guests in groups[index + 1 :]
        ]
    return sorted((task for task in tasks if task.games), key=lambda task: -task.games)


def _heats(entries: Sequence[Entry], games: int, seed: int) -> list[Task]:
    """Each entry against the house ladder, which also finds most of those that fail."""
    return [Task(referee.qualify, (entry, games, seed), games * len(house.LADDER)) for entry in entries]


def _failures(entries: Sequence[Entry], found: Sequence[dict[str, Any]]) -> dict[str, str]:
    """The first cause for which each failed entry is out."""
    failed = {entry.name: entry.problem for entry in entries if entry.problem}
    for result in found:
        failed = result["failed"] | failed
    return failed


def run_tournament(
    entries: list[Entry],
    out: Path,
    games: int,
    seed: int,
    jobs: int,
    aliases: Path | bool | None = None,
    scheduler: str | None = None,
) -> None:
    if games % 2 or games > MOST_GAMES:
        raise Problem(
            f"Games are played in pairs with the seats swapped, so --games must be even, and at most {MOST_GAMES:,}."
        )
    if not 2 <= len(entries) <= MOST_ENTRIES:
        raise Problem(f"A tournament takes 2 to {MOST_ENTRIES:,} entries, and this has {len(entries)}.")
    shown = standings.make_aliases([entry.name for entry in entries], aliases, seed)
    state = load_state(out / "tournament.json")
    against_house = min(games, 2 * max(1, LADDER_GAMES // (2 * len(entries))))
    played = multiprocessing.get_context("spawn").Value("q", 0)
    with start_workers(jobs, scheduler, played) as workers:
        loaded = [entry for entry in entries if not entry.problem]
        found = complete(_heats(loaded, against_house, seed), "Against the house", workers, played, out / "cache")
        failed = _failures(entries, found)
        left = [entry for entry in entries if entry.name not in failed]
        found += complete(_blocks(left, games, seed), "Round robin", workers, played, out / "cache")
    failed = _failures(entries, found)

    finishers = {entry.name: entry for entry in entries if entry.name not in failed}
    duels, ladder = ([duel for result in found for duel in result.get(kind, [])] for kind in ("duels", "ladder"))
    results = standings.Results(list(finishers), duels, ladder)
    ranking = results.standings()
    statuses = {entry.name: failed.get(entry.name, "ok" if ranking else "no opponent finished") for entry in entries}
    notes = similarity_notes(
        {name: value for result in found for name, value in result.get("fingerprints", {}).items()}
    )
    for entry in entries:
        if entry.note:
            notes[entry.name] = "; ".join(filter(None, [entry.note, notes.get(entry.name)]))
    shown_game = referee.exhibition(finishers[ranking[0].name], finishers[ranking[1].name], seed) if ranking else None
    write_keeping_edits(out / "standings.csv", standings.table(ranking, statuses, shown, notes), state)
    save_state(out / "tournament.json", state)
    write(
        out / "standings.html",
        standings.page(results, ranking, statuses, shown, games, shown_game.game if shown_game else None),
    )

    print(f"{len(finishers)} of {len(entries)} entries finished. See standings.csv and standings.html in {out}.")
    for line in ranking[:5]:
        print(f"{line.rank:3}. {line.name}: {line.win_rate:.1%} ({line.low:.1%} to {line.high:.1%})")
    for name, cause in failed.items():
        print(f"     {name}: {cause}")
    if notes:
        print(f"standings.csv has a note on {len(notes)} of the entries.")
