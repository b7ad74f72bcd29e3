"""The two kinds of player that the referee asks for moves: an entry's process, and a house strategy."""

from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import Any

from helpers.checks.fingerprints import fingerprint, fixed_positions
from helpers.checks.strategy import BATCH, BATCH_SECONDS
from helpers.qwixx import IllegalMove, LegalMove, Mark, Move, Strategy, Table, Turn
from simgames.runner.child import Child
from simgames.runner.limits import OUT_OF_TIME, Allowance
from simgames.tournament.entry import FORGED, NOT_LOADED, SLOW_PLAY, STOPPED, Cause, Entry, Forfeit
from simgames.tournament.seat import DONE, ILLEGAL, MARKS, RAISED, pack, pack_from

SEAT = "simgames.tournament.seat"
MEGABYTES = 512
LOAD_SECONDS = 120  # of processor time
REPLY_SECONDS = 10
GAMES_IN_STEP = 100
Place = tuple[Table, int]  # a game, and a seat in it


class Seat(Child):
    """The referee's end of an entry's process."""

    def __init__(self, entry: Entry) -> None:
        super().__init__(SEAT, MEGABYTES)
        self.entry = entry
        self.name = entry.name
        self.is_loaded = False

    def _ask(self, kind: str, content: Any, seconds: float) -> bytes:
        reply = self.ask(kind, content, seconds)
        if reply[:1] == DONE:
            return reply[1:]
        said = " ".join(reply[1:400].decode("utf-8", "replace").split())
        kinds = {RAISED: "raised an error", ILLEGAL: FORGED.kind}
        cause = Cause(kinds.get(reply[:1], STOPPED), said or self.limits.cause or "exited")
        if not self.is_loaded:
            cause = cause._replace(words=f"{NOT_LOADED}: {cause.words}")
        elif not said and self.limits.cause == OUT_OF_TIME:
            cause = SLOW_PLAY
        raise Forfeit(self.name, cause)

    def begin(self, games: int, seed: int) -> None:
        """Make ready for some games, with the same allowance of time for each as in grading."""
        if not self.is_loaded:
            self._ask("parcel" if self.entry.parcel else "code", self.entry.parcel or self.entry.code, LOAD_SECONDS)
            self.is_loaded = True
        self._ask("begin", seed, REPLY_SECONDS)
        self.limits.overall = Allowance(REPLY_SECONDS + games * BATCH_SECONDS / BATCH)

    def _marks(self, packed: list[tuple]) -> Iterator[tuple[Mark | None, Mark | None]]:
        reply = self._ask("turns", packed, REPLY_SECONDS)
        if len(reply) != 2 * len(packed) or not MARKS.keys() >= set(reply):
            raise Forfeit(self.name, FORGED)
        marks = map(MARKS.__getitem__, reply)
        return zip(marks, marks)

    def fingerprint(self) -> str:
        self.begin(GAMES_IN_STEP, 0)
        positions = fixed_positions()
        return fingerprint(turn.moves.index(move) for turn, move in zip(positions, self.choose(positions)))

    def choose(self, turns: Sequence[Turn]) -> list[Move]:
        """Its moves in positions that are not part of a game."""
        try:
            return [turn.legal(Move(*marks)) for turn, marks in zip(turns, self._marks(list(map(pack, turns))))]
        except IllegalMove:
            raise Forfeit(self.name, FORGED) from None

    def answer(self, places: Sequence[Place]) -> list[LegalMove]:
        marks = self._marks(list(starmap(pack_from, places)))
        moves = [
            move for (table, seat), (white, color) in zip(places, marks) if (move := table.find(seat, white, color))
        ]
        if len(moves) < len(places):
            raise Forfeit(self.name, FORGED)
        return moves


class HouseSeat:
    """A house strategy is trusted, and plays in the referee's own process."""

    def __init__(self, name: str, strategy: Strategy) -> None:
        self.name = name
        self.strategy = strategy

    def begin(self, games: int, seed: int) -> None:
        """It keeps nothing between games."""

    def choose(self, turns: Sequence[Turn]) -> list[Move]:
        return list(map(self.strategy, turns))

    def answer(self, places: Sequence[Place]) -> list[LegalMove]:
        turns = list(starmap(Table.turn, places))
        return list(map(Turn.legal, turns, self.choose(turns)))
