"""Carry out a tournament's tasks, on local processes or a Dask cluster, and keep each result as it arrives."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, ProcessPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from simgames.files import Problem, digest, load_state, package_digest, save_state
from simgames.tournament import referee
from simgames.tournament.seat import collect_less_often


class Task(NamedTuple):
    function: Callable[..., dict[str, Any]]
    arguments: tuple
    games: int  # for the progress bar


def _start_worker(played: Any) -> None:
    def count(games: int) -> None:
        with played.get_lock():
            played.value += games

    def leave_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    referee.on_games = count
    collect_less_often()
    threading.Thread(target=leave_with_parent, daemon=True).start()


@contextmanager
def start_workers(jobs: int, scheduler: str | None, played: Any) -> Iterator[Executor]:
    if scheduler:
        from distributed import Client

        try:
            client = Client(scheduler, timeout=15)
        except (OSError, ValueError) as error:
            raise Problem(f"No Dask scheduler answers at {scheduler}: {error}") from None
        with client:
            if set(client.run(package_digest).values()) - {package_digest()}:
                raise Problem(
                    "The cluster's workers have another version of this package. Install the same one on each."
                )
            yield client.get_executor(pure=False)
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (played,)) as pool:
        try:
            yield pool
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise


def run_tasks(
    tasks: list[Task], label: str, workers: Executor, played: Any, cache: Path, unit: str = "game"
) -> list[Any]:
    """Each task's result, from the cache if an earlier run finished it and had no cause to try again."""
    paths = [cache / f"{digest(package_digest(), task.function.__name__, task.arguments)}.json" for task in tasks]
    futures = {
        workers.submit(task.function, *task.arguments): (task, path)
        for task, path in zip(tasks, paths)
        if load_state(path).get("try_again", True)
    }
    total = sum(task.games for task in tasks)
    finished = start = total - sum(task.games for task, _ in futures.values())
    played.value = 0
    with tqdm(desc=label, total=total, initial=start, unit=unit, unit_scale=total > 1000, smoothing=0) as bar:
        while futures:
            for future in wait(futures, timeout=0.5, return_when=FIRST_COMPLETED).done:
                task, path = futures.pop(future)
                save_state(path, future.result())
                finished += task.games
            bar.update(min(total, max(finished, start + played.value)) - bar.n)
    return [load_state(path) for path in paths]
