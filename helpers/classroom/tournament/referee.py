"""Play games between entries that each live in a process of their own.

The games of a pairing advance in step, so one message carries a turn from each of them.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import starmap
from typing import Any, NamedTuple, TypedDict

from ...checks.fingerprints import fingerprint, fixed_positions
from ...checks.strategy import BATCH, BATCH_SECONDS
from ...qwixx import IllegalMove, LegalMove, Mark, Move, Strategy, Table, Turn, house
from ...qwixx.comparison import pairings, win_interval
from ...qwixx.dice import derive_seed
from ..child import Child
from ..limits import OUT_OF_TIME, Allowance
from .seat import DONE, ILLEGAL, MARKS, RAISED, pack, pack_from

SEAT = "helpers.classroom.tournament.seat"
MEGABYTES = 512
LOAD_SECONDS = 120  # of processor time
REPLY_SECONDS = 10
GAMES_IN_STEP = 100
OPPONENT_GAMES = 200
Place = tuple[Table, int]  # a game, and a seat in it
on_games: Callable[[int], object] | None = None  # told of finished games, for the progress bar


@dataclass(frozen=True)
class Entry:
    name: str
    code: str = ""  # the statements that ran before its check
    problem: str = ""  # why there is no code
    note: str = ""  # what we had to guess in reading it
    doubt: str = ""  # why it may not be the strategy that the student saw
    parcel: str = ""  # the strategy itself, which saves running the code again


class Cause(NamedTuple):
    """Why an entry is out. Only the kind may be projected: an error's name or words could give away whose it is."""

    kind: str
    words: str


NOT_LOADED = "does not load"
STOPPED = "was stopped at a limit"
SLOW_PLAY = Cause(STOPPED, f"{OUT_OF_TIME}: it has an endless loop, or takes over a tenth of a second a game")
FORGED = Cause("made an illegal move", "illegal move: it answered with something that is not among turn.moves")


class Forfeit(Exception):
    def __init__(self, name: str, cause: Cause) -> None:
        self.name = name
        self.cause = cause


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


def _play_in_step(one: Seat, other: Seat | HouseSeat, deals: list[tuple[int, int]]) -> list[Table]:
    """Each deal is a dice seed and the seat that `one` takes."""
    tables = [Table(["first", "second"], dice) for dice, _ in deals]
    for player in one, other:
        player.begin(len(deals), derive_seed(deals[0], "generators"))
    playing = [(table, seat) for table, (_, seat) in zip(tables, deals)]
    while playing:
        # A roller who is asked again answers before any game moves on. Otherwise the game with the same dice
        # and swapped seats would run a roll ahead, and show the future.
        if again := [(table, seat) for table, seat in playing if table.white_done]:
            for table, seat in again:
                table.carry_out((one if table.roller == seat else other).answer([(table, table.roller)]))
        else:
            mine = one.answer(playing)
            theirs = other.answer([(table, 1 - seat) for table, seat in playing])
            for (table, seat), my_move, their_move in zip(playing, mine, theirs):
                table.carry_out((their_move, my_move) if seat else (my_move, their_move))
        playing = [place for place in playing if place[0].asked]
    return tables


class Duel(TypedDict):
    """A pairing's result, as the tournament's cache stores it."""

    names: list[str]
    pairs: list[int]  # how many pairs of games gave the first entry 0, 1, 2, 3 and 4 half-wins
    points: list[int]  # each entry's total score


def _half_wins(my_score: int, their_score: int) -> int:
    if my_score == their_score:
        return 1
    return 2 if my_score > their_score else 0


def duel(one: Seat, other: Seat | HouseSeat, games: int, seed: int) -> Duel:
    """Play one pairing.

    Its dice depend on the seed and the two names, so they stay the same whoever else enters.
    """
    deals = pairings(games, derive_seed(seed, one.name, other.name))
    pairs = [0] * 5
    points = [0, 0]
    for start in range(0, games, GAMES_IN_STEP):
        scores = [table.game.scores for table in _play_in_step(one, other, deals[start : start + GAMES_IN_STEP])]
        for first_game, second_game in zip(scores[::2], scores[1::2]):
            mine1, theirs1 = first_game
            theirs2, mine2 = second_game  # the seats are swapped
            pairs[_half_wins(mine1, theirs1) + _half_wins(mine2, theirs2)] += 1
            points[0] += mine1 + mine2
            points[1] += theirs1 + theirs2
        if on_games:
            on_games(len(scores))
    return {"names": [one.name, other.name], "pairs": pairs, "points": points}


def shares(pairs: Sequence[int]) -> list[float]:
    """The share won of each pair of games."""
    return [halves / 4 for halves, count in enumerate(pairs) for _ in range(count)]


def with_a_true_parcel(entry: Entry, expected: str) -> Entry:
    """Keep an entry's parcel only if it chooses as it did in its notebook, where its fingerprint was `expected`."""
    if entry.parcel and expected:
        with suppress(Forfeit), Seat(entry) as seat:
            if seat.fingerprint() == expected:
                return entry
        return replace(entry, parcel="")
    return entry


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


def fault_of(entry: Entry) -> str:
    """Why an entry cannot play a pair of games, or nothing if it can."""
    if entry.problem:
        return entry.problem
    try:
        with Seat(entry) as seat:
            duel(seat, HouseSeat("thrifty", house.thrifty), 2, seed=0)
    except Forfeit as forfeit:
        return forfeit.cause.words
    return ""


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


def exhibition(one: Entry, other: Entry, seed: int) -> Table | None:
    """One more game, to show."""
    with suppress(Forfeit), Seat(one) as first, Seat(other) as second:
        return _play_in_step(first, second, [(derive_seed(seed, "exhibition"), 0)])[0]
    return None


def against_opponents(entry: Entry, opponents: Sequence[Entry]) -> str:
    """A line for each opponent, for a student's feedback."""
    lines = []
    with Seat(entry) as seat:
        for opponent in opponents:
            try:
                with Seat(opponent) as other:
                    won = shares(duel(seat, other, OPPONENT_GAMES, seed=0)["pairs"])
            except Forfeit as forfeit:
                lines.append(f"{opponent.name}: no result ({forfeit.name}: {forfeit.cause.words})")
                if forfeit.name == seat.name:
                    break
            else:
                low, high = win_interval(won)
                rate = f"{sum(won) / len(won):.1%} of {OPPONENT_GAMES} games"
                lines.append(f"{opponent.name}: you win {rate} ({low:.1%} to {high:.1%})")
    return "\n".join(lines)
