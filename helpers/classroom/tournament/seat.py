"""The process in which one entry runs. It is told positions and answers with moves, and never learns the seed.

A message is its length and then its bytes. The referee sends marshalled lists. A seat replies only with
b"+" and a byte for each half of each move, or b"-" and an error, so nothing from an entry is ever evaluated.
"""

import gc
import io
import linecache
import marshal
import os
import sys
import threading
import time
import types
from contextlib import suppress
from typing import IO, Any

import psutil

from ...checks.running import explain, make_repeatable, seed_global_generators
from ...qwixx import Dice, IllegalMove, Sheet, Table, Turn
from ...qwixx.moves import legal_moves, open_boxes
from ...qwixx.sheet import ROWS, Mark, build
from ...qwixx.turn import Player

MOST_BYTES = 10_000_000  # in a message
ROW_CODES = {color: 16 * index for index, color in enumerate(ROWS)}  # a mark's byte is this plus its number
MARKS = {0: None} | {code + number: Mark(color, number) for color, code in ROW_CODES.items() for number in ROWS[color]}


def send(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(4) + message)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    """The next message, or nothing if the other side has gone."""
    length = int.from_bytes(stream.read(4))
    return stream.read(length) if length <= MOST_BYTES else b""


def pack(turn: Turn) -> tuple:
    """A turn in plain tuples, without its moves: working them out again is quicker than sending them."""
    number, seat, roller, dice, sheets, locked, _, player, white_done, mark = turn
    white = mark and ROW_CODES[mark.row] + mark.number
    return number, seat, roller, dice[:], sheets[0][:], sheets[1][:], (*locked,), player.seed, white_done, white


def pack_from(table: Table, seat: int) -> tuple:
    """The same as `pack(table.turn(seat))`, without listing the moves."""
    if table.white_done:
        return pack(table.turn(seat))
    (first, second), number, seed = table.sheets, len(table.steps) + 1, table.players[seat].seed
    return number, seat, table.roller, table.dice[:], first[:], second[:], (*table.locked,), seed, False, None


def unpack(packed: tuple, players: dict[int, Player]) -> Turn:
    number, seat, roller, dice, first, second, locked, seed, white_done, white = packed
    dice, sheets, locked = build(Dice, dice), (build(Sheet, first), build(Sheet, second)), frozenset(locked)
    moves = legal_moves(open_boxes(sheets[seat], locked), dice, locked, seat == roller, white_done, white)
    player = players.get(seed) or players.setdefault(seed, Player("strategy", seed))
    return build(Turn, (number, seat, roller, dice, sheets, locked, moves, player, white_done, white and MARKS[white]))


def _leave_with(referee: int) -> None:
    """An entry in an endless loop would not notice that the referee has gone."""
    with suppress(psutil.Error):
        process = psutil.Process(referee)
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(2)
    os._exit(1)


def collect_less_often() -> None:
    """Games in step keep many tuples alive and make no cycles. Searching them takes an eighth of the time."""
    gc.freeze()
    gc.set_threshold(50_000)


def serve(referee: int | None = None) -> None:
    """Answer the messages on standard input, for as long as the process `referee` lives."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1:  # so that print and input cannot touch the messages
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    threading.Thread(target=_leave_with, args=[referee or os.getppid()], daemon=True).start()
    make_repeatable()
    collect_less_often()
    sys.modules["entry"] = entry = types.ModuleType("entry")
    players: dict[int, Player] = {}
    strategy: Any = None
    while request := receive(requests):
        kind, content = marshal.loads(request)
        choices = bytearray(b"+")
        try:
            if kind == "load":
                linecache.cache["entry"] = len(content), None, io.StringIO(content, None).readlines(), "entry"
                exec(compile(content, "entry", "exec"), vars(entry))
                if not callable(strategy := vars(entry).get("strategy")):
                    choices = bytearray(b"-it defines no function called strategy")
            elif kind == "begin":
                players.clear()
                seed_global_generators(content)
            else:
                for packed in content:
                    turn = unpack(packed, players)
                    move = turn.legal(strategy(turn))
                    for mark in move.white, move.color:
                        choices.append(ROW_CODES[mark.row] + mark.number if mark else 0)
        except IllegalMove as error:
            choices = bytearray(
                f"-illegal move on roll {error.turn.number}: {error.turn.why_not(error.move)}".encode(
                    "utf-8", "replace"
                )
            )
        except BaseException as error:
            choices = bytearray(f"-raised {explain(error, 'entry')}".encode("utf-8", "replace"))
        send(replies, bytes(choices))
