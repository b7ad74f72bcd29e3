"""A forked seat and a newly started one must be alike in all that an entry or an instructor could notice."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from simgames.runner import launcher
from simgames.tournament import referee, rounds
from simgames.tournament.entry import Entry, Forfeit
from simgames.tournament.players import SEAT, HouseSeat, Seat

PASSES = "\ndef strategy(turn): return turn.moves[-1]"
DICEY = """import random
import numpy as np
taste = random.random() + np.random.default_rng().random() + hash("salt") % 7 / 7
random.seed()
np.random.seed()
own = [random.Random(), np.random.RandomState(), np.random.Generator(np.random.PCG64())]
taste += sum(generator.random() for generator in own) / 3
def strategy(turn):
    return max(turn.moves, key=lambda m: taste * len(m.marks) - m.skipped + random.random() + np.random.random())"""
forks = pytest.mark.skipif(not launcher.FORK, reason="only Linux forks")


@pytest.fixture(params=[pytest.param(True, marks=forks), False], ids=["forked", "started"])
def fork(request, monkeypatch):
    monkeypatch.setattr(launcher, "FORK", request.param)
    return request.param


def leaves(pid):
    for _ in range(300):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.1)
    psutil.Process(pid).kill()
    return False


@forks
def test_both_kinds_play_the_same_games(monkeypatch):
    entries = [Entry(name, DICEY) for name in "abc"]
    forked = rounds.play_block(entries, (), 20, 0)
    monkeypatch.setattr(launcher, "FORK", False)
    assert rounds.play_block(entries, (), 20, 0) == forked and len(forked["duels"]) == 3


def test_each_seat_has_a_scratch_folder_and_a_package_of_its_own(fork):
    code = """import json, os, tempfile
from helpers import qwixx
seen = [os.listdir(), os.path.samefile(tempfile.gettempdir(), "."), hasattr(qwixx, "patched")]
qwixx.patched = True
with open("seen", "w") as file:
    json.dump(seen, file)"""
    for _ in range(2):
        with Seat(Entry("curious", code + PASSES)) as seat:
            seat.begin(2, 0)
            assert isinstance(seat.process, launcher.Forked) == fork
            assert json.loads(Path(seat.scratch.name, "seen").read_text()) == [[], True, False]


@forks
def test_a_process_that_an_entry_abandons_ends_with_that_seat_alone(fork):
    code = """import os, time
if not (child := os.fork()):
    os.setsid()
    if orphan := os.fork():
        with open("orphan", "w") as file:
            file.write(str(orphan))
    else:
        time.sleep(100)
    os._exit(0)
os.waitpid(child, 0)"""
    with Seat(Entry("bystander", PASSES)) as bystander:
        with Seat(Entry("parent", code + PASSES)) as seat:
            seat.begin(2, 0)
            orphan = int(Path(seat.scratch.name, "orphan").read_text())
        assert leaves(orphan)
        assert referee.duel(bystander, HouseSeat("passes", lambda turn: turn.moves[-1]), 2, 0)["pairs"][2] == 1


@forks
def test_losing_the_template_costs_no_entry_its_place():
    with Seat(Entry("earlier", PASSES)) as earlier:
        launcher.templates[SEAT].process.kill()
        launcher.templates[SEAT].process.wait()
        for forked in False, True:
            with Seat(Entry("later", PASSES)) as later:
                assert referee.duel(earlier, later, 2, 0)["pairs"] == [0, 0, 1, 0, 0]
                assert isinstance(later.process, launcher.Forked) == forked


def test_nothing_outlives_a_killed_referee(fork, tmp_path):
    script = f"""import os, psutil, tempfile, threading
from simgames.runner import launcher
from simgames.tournament import entry, players
launcher.FORK, tempfile.tempdir = {fork}, "."
seat = players.Seat(entry.Entry("endless", "open('busy', 'w').close()\\nwhile True: pass"))
threading.Thread(target=seat.begin, args=(2, 0)).start()
while not os.listdir(seat.scratch.name):
    pass
print(*(child.pid for child in psutil.Process().children(recursive=True)), flush=True)
os._exit(1)"""
    pids = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, timeout=60).stdout.split()
    assert {leaves(int(pid)) for pid in pids} == {True}


def test_a_status_quotes_the_entrys_own_line(fork):
    code = "def helper(turn):\r\n    return turn.moves[99]\r\ndef strategy(turn):\r\n    return helper(turn)"
    with Seat(Entry("clumsy", code)) as seat, pytest.raises(Forfeit) as caught:
        referee.duel(seat, seat, 2, 0)
    assert caught.value.cause.words == "raised IndexError: tuple index out of range in helper: return turn.moves[99]"
