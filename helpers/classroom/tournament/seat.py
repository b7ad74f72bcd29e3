"""The process in which one entry runs. It is told positions and answers with moves, and never learns the seed.

A message is its length and then its bytes. The referee sends marshalled lists. A seat replies only with
b"+" and a byte for each move's index, or b"-" and an error, so nothing from an entry is ever evaluated.
"""

import marshal
import os
import sys
import threading
import time
import types
from typing import IO, Any

from ...checks.running import explain, make_repeatable, seed_global_generators
from ...qwixx import Dice, IllegalMove, Sheet, Turn
from ...qwixx.moves import color_moves, open_boxes, roller_moves, white_moves
from ...qwixx.sheet import Mark, build
from ...qwixx.turn import Player

MOST_BYTES = 10_000_000  # in a message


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
    white = (mark.row, mark.number) if mark else None
    return number, seat, roller, dice[:], sheets[0][:], sheets[1][:], locked, player.seed, white_done, white


def unpack(packed: tuple, players: dict[int, Player]) -> Turn:
    number, seat, roller, dice, first, second, locked, seed, white_done, white = packed
    dice, sheets = build(Dice, dice), (build(Sheet, first), build(Sheet, second))
    boxes = open_boxes(sheets[seat], locked)
    if white_done:
        moves = color_moves(boxes, dice, locked, marked_white=white is not None)
    else:
        moves = roller_moves(boxes, dice, locked) if seat == roller else white_moves(boxes, dice)
    player = players.get(seed) or players.setdefault(seed, Player("strategy", seed))
    return build(Turn, (number, seat, roller, dice, sheets, locked, moves, player, white_done, white and Mark(*white)))


def _index(turn: Turn, move: object) -> int:
    move = turn.legal(move)
    index = 0
    while turn.moves[index] is not move:  # tuple.index would compare them, which is far slower
        index += 1
    return index


def _leave_with_parent(parent: int) -> None:
    """An entry in an endless loop would not notice that the referee has gone."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1:  # so that print and input cannot touch the messages
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    threading.Thread(target=_leave_with_parent, args=[os.getppid()], daemon=True).start()
    make_repeatable()
    sys.modules["entry"] = entry = types.ModuleType("entry")
    players: dict[int, Player] = {}
    strategy: Any = None
    while request := receive(requests):
        kind, content = marshal.loads(request)
        choices = bytearray(b"+")
        try:
            if kind == "load":
                exec(compile(content, "entry", "exec"), vars(entry))
                if not callable(strategy := vars(entry).get("strategy")):
                    raise NameError("it defines no function called strategy")
            elif kind == "begin":
                players.clear()
                seed_global_generators(content)
            else:
                for packed in content:
                    turn = unpack(packed, players)
                    choices.append(_index(turn, strategy(turn)))
        except IllegalMove as error:
            choices = bytearray(
                f"-illegal move on roll {error.turn.number}: {error.turn.why_not(error.move)}".encode(
                    "utf-8", "replace"
                )
            )
        except BaseException as error:
            choices = bytearray(f"-raised {explain(error)}".encode("utf-8", "replace"))
        send(replies, bytes(choices))


if __name__ == "__main__":
    serve()
