"""The two rounds of a tournament, as tasks for a worker: against the house, and then the round robin."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache
from typing import Any

from helpers.qwixx import house
from simgames.tournament.entry import STOPPED, Cause, Entry, Forfeit
from simgames.tournament.players import HouseSeat, Seat
from simgames.tournament.referee import duel


def _outcome(failed: dict[str, Cause], **results: Any) -> dict[str, Any]:
    """A task's result. A limit may have been the machine's fault, so such a result is not kept for the next run."""
    return {"failed": failed, "try_again": any(cause.kind == STOPPED for cause in failed.values()), **results}


def qualify(entry: Entry, games: int, seed: int) -> dict[str, Any]:
    """Load an entry, take its fingerprint, and play it against the house ladder."""
    try:
        with Seat(entry) as seat:
            fingerprints = {entry.name: seat.fingerprint()}
            ladder = [duel(seat, HouseSeat(*rung), games, seed) for rung in house.LADDER.items()]
    except Forfeit as forfeit:
        return _outcome({forfeit.name: forfeit.cause})
    return _outcome({}, fingerprints=fingerprints, ladder=ladder)


def play_block(hosts: Sequence[Entry], visitors: Sequence[Entry], games: int, seed: int) -> dict[str, Any]:
    """Every host against every visitor or, if there are none, against the other hosts.

    Starting a process can cost more than a pairing, so the hosts stay seated while the visitors come and go.
    """
    duels = []
    failed: dict[str, Cause] = {}
    with ExitStack() as stack:
        seat_of = cache(lambda host: stack.enter_context(Seat(host)))

        def meet(guest: Seat, rivals: Sequence[Entry]) -> None:
            for host in rivals:
                if host.name not in failed and guest.name not in failed:
                    try:
                        duels.append(duel(seat_of(host), guest, games, seed))
                    except Forfeit as forfeit:
                        failed[forfeit.name] = forfeit.cause

        for visitor in visitors:
            with Seat(visitor) as guest:
                meet(guest, hosts)
        if not visitors:
            for index, host in enumerate(hosts):
                meet(seat_of(host), hosts[:index])
    return _outcome(failed, duels=duels)
