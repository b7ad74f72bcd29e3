"""`simgames tournament`: divide the round robin into tasks, have them played, and write the results."""

import multiprocessing
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from helpers.qwixx import house
from simgames.exercise.notebook import Exercise
from simgames.files import Problem, digest, save_state, write, write_keeping_edits
from simgames.runner.run_all import allowed_for, kernel_threads
from simgames.similarity.strategies import similarity_notes
from simgames.tournament import aliases, referee, rounds, standings
from simgames.tournament.entries import prepare, read_notebooks
from simgames.tournament.entry import NOT_LOADED, Cause, Entry
from simgames.tournament.workers import Task, run_tasks, start_workers

MAX_ENTRIES = 1000
MAX_GAMES = 100_000
MAX_HOSTS = 30  # seated at once by each job, which bounds the memory
LADDER_GAMES = 1000  # for each house strategy, shared among the entries


def _blocks(entries: Sequence[Entry], games: int, seed: int) -> list[Task]:
    """The round robin in blocks, largest first. They do not depend on the number of jobs, so the results cannot."""
    size = max(1, min(MAX_HOSTS, -(-len(entries) // 4)))
    groups = [tuple(entries[start : start + size]) for start in range(0, len(entries), size)]
    tasks = []
    for index, hosts in enumerate(groups):
        tasks.append(Task(rounds.play_block, (hosts, (), games, seed), games * len(hosts) * (len(hosts) - 1) // 2))
        tasks += [
            Task(rounds.play_block, (hosts, guests, games, seed), games * len(hosts) * len(guests))
            for guests in groups[index + 1 :]
        ]
    return sorted((task for task in tasks if task.games), key=lambda task: -task.games)


def _ladder_tasks(entries: Sequence[Entry], games: int, seed: int) -> list[Task]:
    """Each entry against the house ladder, which also finds most of those that fail."""
    return [Task(rounds.qualify, (entry, games, seed), games * len(house.LADDER)) for entry in entries]


def _failures(entries: Sequence[Entry], found: Sequence[dict[str, Any]]) -> dict[str, Cause]:
    """The first cause for which each failed entry is out."""
    failed = {entry.name: Cause(NOT_LOADED, entry.problem) for entry in entries if entry.problem}
    for result in found:
        failed = {name: Cause(*cause) for name, cause in result["failed"].items()} | failed
    return failed


def _shown_names(names: list[str], out: Path, state: dict[str, Any]) -> dict[str, str]:
    """What to call each entrant on the page. Whoever is missing from a file of aliases gets a made-up one."""
    state.setdefault("made_up", {})
    choice = state["options"].setdefault("aliases", bool(state["made_up"]))
    if not choice:
        return {name: name for name in names}
    if choice is True:
        state["chosen"] = {}
    elif (out / choice).exists() or state.get("chosen_from") != choice:
        state["chosen"] = aliases.read_aliases(out / choice, names)
        state["chosen_from"] = choice
    aliases.make_up(names, state["made_up"])
    return {name: state["chosen"].get(name) or state["made_up"][name] for name in names}


def _write_results(
    entries: list[Entry], found: list[dict[str, Any]], shown: dict[str, str], out: Path, state: dict[str, Any]
) -> None:
    failed = _failures(entries, found)
    finishers = {entry.name: entry for entry in entries if entry.name not in failed}
    duels = [duel for result in found for duel in result.get("duels", [])]
    ladder = [duel for result in found for duel in result.get("ladder", [])]
    results = standings.Results(list(finishers), duels, ladder)
    ranking = results.standings()
    notes = similarity_notes(
        {name: value for result in found for name, value in result.get("fingerprints", {}).items()}
    )
    statuses = {}
    for entry in entries:
        statuses[entry.name] = "ok" if ranking else "no opponent finished"
        if entry.doubt:
            statuses[entry.name] = f"check: {entry.doubt}"
        if entry.name in failed:
            statuses[entry.name] = "; ".join(filter(None, [failed[entry.name].words, entry.doubt]))
        if entry.note:
            notes[entry.name] = "; ".join(filter(None, [entry.note, notes.get(entry.name)]))
    options = state["options"]
    top_two = [finishers[line.name] for line in ranking[:2]]
    table = referee.exhibition(top_two[0], top_two[1], options["seed"]) if top_two else None
    write_keeping_edits(
        out / "standings.csv", standings.table(ranking, statuses, shown, notes), state.setdefault("written", {})
    )
    save_state(out / "tournament.json", state)
    page = standings.page(results, ranking, failed, shown, options["games"], table.game if table else None)
    write(out / "standings.html", page)

    print(f"{len(finishers)} of {len(entries)} entries finished. See standings.csv and standings.html in {out}.")
    for line in ranking[:5]:
        print(f"{line.rank:3}. {line.name}: {line.win_rate:.1%} ({line.low:.1%} to {line.high:.1%})")
    for name, status in statuses.items():
        if status != "ok":
            print(f"     {name}: {status}")
    if notes:
        print(f"standings.csv has a note on {len(notes)} of the entries.")


def _seed_from(notebooks: dict[str, Any]) -> int:
    """The same entries always get the same dice, but no student has all the entries, so none can know the dice."""
    code = [[] if isinstance(one, str) else [cell.source for cell in one.cells] for _, one in sorted(notebooks.items())]
    return int(digest(code)[:8], 16)


def run_tournament(
    exercise: Exercise, path: Path, out: Path, state: dict[str, Any], jobs: int, scheduler: str | None
) -> None:
    """`state` is the folder's tournament.json, with this run's options in it."""
    games = state["options"].setdefault("games", 100)
    if games % 2 or games > MAX_GAMES:
        raise Problem(
            f"Games are played in pairs with the seats swapped, so --games must be even, and at most {MAX_GAMES:,}."
        )
    notebooks = read_notebooks(exercise, path, skip=out)
    if not 2 <= len(notebooks) <= MAX_ENTRIES:
        raise Problem(f"A tournament takes 2 to {MAX_ENTRIES:,} entries, and this has {len(notebooks)}.")
    seed = state["options"].setdefault("seed", _seed_from(notebooks))
    shown = _shown_names(list(notebooks), out, state)
    save_state(out / "tournament.json", state)
    allowed = allowed_for(exercise, state["options"].get("timeout"))
    readable = {name: notebook for name, notebook in notebooks.items() if not isinstance(notebook, str)}
    against_house = min(games, 2 * max(1, LADDER_GAMES // (2 * len(notebooks))))
    played = multiprocessing.get_context("spawn").Value("q", 0)
    with start_workers(jobs, scheduler, played) as workers:
        run = partial(run_tasks, workers=workers, played=played, cache=out / "cache")
        tasks = [Task(prepare, (exercise, name, notebook, allowed), 1) for name, notebook in readable.items()]
        with kernel_threads(jobs) as threads:  # a local worker would first have to import nbgrader, which is slow
            results = run(tasks, "Running the notebooks", workers=workers if scheduler else threads, unit="notebook")
        prepared = dict(zip(readable, results))
        entries = [
            Entry(**prepared[name]["entry"]) if name in prepared else Entry(name, problem=str(notebooks[name]))
            for name in notebooks
        ]
        found = run(
            _ladder_tasks([entry for entry in entries if not entry.problem], against_house, seed), "Against the house"
        )
        failed = _failures(entries, found)
        found += run(_blocks([entry for entry in entries if entry.name not in failed], games, seed), "Round robin")
    _write_results(entries, found, shown, out, state)
