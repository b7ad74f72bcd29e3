"""Measurements for docs/performance.md. From the project's folder: `python -m tests.benchmarks.NAME`."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the speeds are for one core
os.environ.setdefault("TQDM_DISABLE", "1")


def timed(action):
    start = time.perf_counter()
    result = action()
    return time.perf_counter() - start, result


def median_seconds(action, runs=3):
    return sorted(timed(action)[0] for _ in range(runs))[runs // 2]


def run_module(*arguments, cwd=None):
    """Run `python -m ...`, and return its seconds and the peak of its processes' summed resident megabytes."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [sys.executable, "-m", *map(str, arguments)], cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        used = 0
        with suppress(psutil.Error):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    used += member.memory_info().rss
        peak = max(peak, used)
        time.sleep(0.5)
    assert process.returncode == 0, arguments
    return time.perf_counter() - start, peak / 2**20
