"""Keep a process that runs students' code within its time and memory, and leave nothing of it behind.

One thread watches them all with psutil, which works alike on every system and needs no signals.
"""

import os
import threading
import time
import uuid
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

from .files import PACKAGE

MARKER = "SIMGAMES_RUN"
OUT_OF_TIME = "ran out of time"
_watched: set["Limits"] = set()
_lock = threading.Lock()


class Limits:
    """Start the process with `environment`, and hand its pid to `watch`. If it is stopped, `cause` says why."""

    def __init__(self, scratch: Path, megabytes: int) -> None:
        self.megabytes, self.cause = megabytes, ""
        self.deadline: float | None = None  # set, by time.time(), while the process has something to do
        self.progress: tuple[Path, float] | None = None  # touching this file earns so many more seconds
        self._family: list[psutil.Process] = []
        self.environment = {key: value for key, value in os.environ.items() if key not in ("PWD", "OLDPWD")}
        self.environment |= dict.fromkeys(["TMPDIR", "TEMP", "TMP", "IPYTHONDIR"], str(scratch))
        self.environment |= dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONUTF8"], "1")
        self.environment |= {MARKER: uuid.uuid4().hex, "PYTHONHASHSEED": "0"}  # so that sets keep their order
        if PACKAGE.parent.name != "site-packages":  # it must find this very package
            self.environment["PYTHONPATH"] = os.pathsep.join(
                filter(None, [str(PACKAGE.parent), os.getenv("PYTHONPATH")])
            )

    def watch(self, pid: int) -> None:
        with suppress(psutil.Error):
            self._family = [psutil.Process(pid)]
        with _lock:
            if not any(thread.name == MARKER for thread in threading.enumerate()):
                threading.Thread(target=_patrol, name=MARKER, daemon=True).start()
            _watched.add(self)

    def inspect(self, with_children: bool) -> None:
        if with_children and self._family:
            with suppress(psutil.Error):
                self._family += [p for p in self._family[0].children(recursive=True) if p not in self._family]
        used = 0
        for process in self._family:
            with suppress(psutil.Error):
                used += process.memory_info().rss
        deadline, progress = self.deadline, self.progress
        if deadline and progress:
            with suppress(OSError):
                deadline = max(deadline, progress[0].stat().st_mtime + progress[1])
        if used > self.megabytes * 2**20:
            self.stop(f"used more than {self.megabytes} MB of memory")
        elif deadline and time.time() > deadline:
            self.stop(OUT_OF_TIME)

    def stop(self, cause: str = "") -> None:
        """Kill the process and all that it started, even those that have left it for another parent."""
        self.cause = self.cause or cause
        with _lock:
            _watched.discard(self)
        doomed = list(self._family)
        with suppress(psutil.Error, IndexError):
            doomed += doomed[0].children(recursive=True)
        for process in doomed:
            with suppress(psutil.Error):
                process.kill()
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                if (process := psutil.Process(pid)).environ().get(MARKER) == self.environment[MARKER]:
                    process.kill()


def stop_all() -> None:
    for limits in list(_watched):
        limits.stop("interrupted")


def _patrol() -> None:
    for beat in count():
        time.sleep(0.05)
        for limits in list(_watched):
            if limits.deadline:
                limits.inspect(with_children=beat % 10 == 0)
            elif beat % 40 == 0:  # an idle process may still have a busy thread
                limits.inspect(with_children=False)
