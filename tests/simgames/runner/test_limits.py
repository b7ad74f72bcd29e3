"""Limits count the processor's time, so a busy or sleeping computer costs nobody anything."""

import subprocess
import sys
import time

import psutil
import pytest

from helpers.checks.running import attempt
from helpers.checks.time_limits import TooSlow


def test_waiting_is_not_counted_until_long_after():
    assert attempt(lambda: time.sleep(1), seconds=0.5).error is None

    def waits_forever():
        while True:
            time.sleep(0.01)

    assert isinstance(attempt(waits_forever, seconds=0.1).error, TooSlow)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a signal that suspends a process")
def test_a_suspended_tournament_forfeits_nobody(tmp_path):
    """The pause is longer than the limit on the clock, which is ten times REPLY_SECONDS."""
    asked = tmp_path / "asked"
    code = f"""import os, time
def strategy(turn):
    if not os.path.exists({str(asked)!r}):
        open({str(asked)!r}, "w").close()
        time.sleep(0.5)
    return turn.moves[0]"""
    script = f"""from simgames.tournament import entry, players, trials
players.REPLY_SECONDS = 0.5
print(repr(trials.fault_of(entry.Entry("a", {code!r}))))"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as run:
        while not asked.exists() and run.poll() is None:
            time.sleep(0.01)
        everything = [psutil.Process(run.pid), *psutil.Process(run.pid).children(recursive=True)]
        for process in everything:
            process.suspend()
        time.sleep(6)
        for process in everything:
            process.resume()
        assert run.stdout.read() == "''\n"
