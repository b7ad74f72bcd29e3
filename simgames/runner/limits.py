"""Keep a process that runs students' code within its time and memory, and leave nothing of it behind.

One thread watches them all with psutil, which works alike on every system and needs no signals. Time means the
processor's time, so that a busy or sleeping computer costs nobody anything.
"""

import os
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil

from helpers.checks.time_limits import BEAT, CLOCK_FACTOR
from simgames.files import ROOT, TEMPLATES

MARKER = "SIMGAMES_RUN"
OUT_OF_TIME = "ran out of time"
_watched: set["Limits"] = set()
_lock = threading.Lock()
# A student's install command must not change the instructor's Python. templates/no_installing also hides pip.
NO_INSTALLING = {"PIP_DRY_RUN": "1", "CONDA_DRY_RUN": "true", "MAMBA_DRY_RUN": "true", "UV_PYTHON": "none-in-grading"}


@dataclass
class Allowance:
    """Some processor time, counted from the first beat that finds the process busy."""

    seconds: float
    cpu_start: float | None = None
    waited: float = 0  # by the clock, but in beats, of which there are none while the computer sleeps
    is_spent: bool = False

    def count_beat(self, cpu_seconds: float) -> None:
        if self.cpu_start is None:
            self.cpu_start = cpu_seconds
        self.waited += BEAT
        self.is_spent = cpu_seconds - self.cpu_start > self.seconds or self.waited > CLOCK_FACTOR * self.seconds


class Limits:
    """Start the process with `environment`, and hand its pid to `watch`. If it is stopped, `cause` says why."""

    def __init__(self, scratch: Path, megabytes: int) -> None:
        self.megabytes = megabytes
        self.cause = ""
        self._allowance: Allowance | None = None  # set while the process has something to do
        self.overall: Allowance | None = None  # for several requests together
        self._family: list[psutil.Process] = []
        self.environment = {key: value for key, value in os.environ.items() if key not in ("PWD", "OLDPWD")}
        self.environment |= dict.fromkeys(["TMPDIR", "TEMP", "TMP", "IPYTHONDIR"], str(scratch))
        self.environment |= dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONUTF8"], "1")
        self.environment |= {MARKER: uuid.uuid4().hex, "PYTHONHASHSEED": "0"}  # so that sets keep their order
        self.environment |= NO_INSTALLING | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        package = str(ROOT) if ROOT.name != "site-packages" else ""  # it must find this very one
        paths = [str(TEMPLATES / "no_installing"), package, os.getenv("PYTHONPATH")]
        self.environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

    def cpu_seconds(self) -> float:
        """The processor time that the process and its children have used so far."""
        seconds = 0.0
        for process in self._family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])  # user and system time: its own, and its finished children's
        return seconds

    def allow(self, seconds: float | None) -> None:
        """From now on, stop the process after so much processor time. None means that it has nothing to do."""
        self._allowance = None if seconds is None else Allowance(seconds)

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
        allowances = [self._allowance, self.overall] if self._allowance else []
        cpu_seconds = self.cpu_seconds()
        for allowance in filter(None, allowances):
            allowance.count_beat(cpu_seconds)
        if used > self.megabytes * 2**20:
            self.stop(f"used more than {self.megabytes} MB of memory")
        elif any(allowance.is_spent for allowance in filter(None, allowances)):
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
            with suppress(psutil.Error, OSError, SystemError):  # macOS raises the last for some other programs
                if (process := psutil.Process(pid)).environ().get(MARKER) == self.environment[MARKER]:
                    process.kill()


def stop_all() -> None:
    for limits in list(_watched):
        limits.stop("interrupted")


def _patrol() -> None:
    for beat in count():
        time.sleep(BEAT)
        for limits in list(_watched):
            if limits._allowance:
                limits.inspect(with_children=beat % 10 == 0)
            elif beat % 40 == 0:  # an idle process may still have a busy thread
                limits.inspect(with_children=False)
