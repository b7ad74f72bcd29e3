"""The process in which one entry runs. It is told positions and answers with moves, and never learns the seed.

A seat replies only with b"+" and a byte for each half of each move, or with an error, so nothing from an entry is
ever evaluated.
"""

import ast
import gc
import io
import linecache
import marshal
import sys
import types
from contextlib import suppress
from typing import Any

from helpers.checks.randomness import make_repeatable, seed_global_generators
from helpers.checks.running import explain
from helpers.qwixx import Dice, IllegalMove, Sheet, Table, Turn
from helpers.qwixx.moves import legal_moves, open_boxes
from helpers.qwixx.sheet import ROWS, Mark
from helpers.qwixx.turn import Player
from simgames.runner import pickling
from simgames.runner.child import connect, receive, send

# The first byte of a reply is one of these three.
DONE = b"+"
RAISED = b"-"
ILLEGAL = b"!"

ROW_CODES = {color: 16 * index for index, color in enumerate(ROWS)}  # a mark's byte is this plus its number
MARKS: dict[int, Mark | None] = {0: None}  # by byte
MARKS |= {code + number: Mark(color, number) for color, code in ROW_CODES.items() for number in ROWS[color]}


def mark_byte(mark: Mark | None) -> int:
    return 0 if mark is None else ROW_CODES[mark.row] + mark.number


def pack(turn: Turn) -> tuple:
    """A turn in plain tuples, without its moves: working them out again is quicker than sending them."""
    number, seat, roller, dice, sheets, locked, _, player, white_done, mark = turn
    white = mark_byte(mark)
    return number, seat, roller, dice[:], sheets[0][:], sheets[1][:], (*locked,), player.seed, white_done, white


def pack_from(table: Table, seat: int) -> tuple:
    """The same as `pack(table.turn(seat))`, without listing the moves."""
    if table.white_done:
        return pack(table.turn(seat))
    first, second = table.sheets
    number = len(table.steps) + 1
    seed = table.players[seat].seed
    return number, seat, table.roller, table.dice[:], first[:], second[:], (*table.locked,), seed, False, 0


def unpack(packed: tuple, players: dict[int, Player]) -> Turn:
    number, seat, roller, dice, first, second, locked, seed, white_done, white = packed
    dice = Dice._make(dice)
    sheets = Sheet._make(first), Sheet._make(second)
    locked = frozenset(locked)
    white_mark = MARKS[white]
    moves = legal_moves(open_boxes(sheets[seat], locked), dice, locked, seat == roller, white_done, white_mark)
    player = players.get(seed) or players.setdefault(seed, Player("strategy", seed))
    return Turn(number, seat, roller, dice, sheets, locked, moves, player, white_done, white_mark)


def collect_less_often() -> None:
    """Games in step keep many tuples alive and make no cycles. Searching them takes an eighth of the time."""
    gc.freeze()
    gc.set_threshold(50_000)


def _run_code(code: str) -> Any:
    """For a strategy that no parcel can carry: run its notebook's statements here too."""
    sys.modules["__main__"] = notebook = types.ModuleType("__main__")
    if "get_ipython()" in code:  # magics need IPython, which is slow to import
        from simgames.runner.kernel import new_shell

        new_shell(user_module=notebook)
    linecache.cache["entry"] = len(code), None, io.StringIO(code, None).readlines(), "entry"
    for statement in ast.parse(code).body:
        with suppress(Exception, SystemExit):
            exec(compile(ast.Module([statement], []), "entry", "exec"), vars(notebook))
    return vars(notebook).get("strategy")


def warm_up() -> None:
    seed_global_generators()  # which loads numpy.random


def serve(referee: int | None = None) -> None:
    """Answer the messages on standard input, for as long as the process `referee` lives."""
    requests, replies = connect(referee)
    make_repeatable()
    collect_less_often()
    players: dict[int, Player] = {}
    strategy: Any = None
    while request := receive(requests):
        kind, content = marshal.loads(request)
        reply = bytearray(DONE)
        try:
            if kind == "parcel":
                strategy = pickling.unpack(content)
            elif kind == "code":
                strategy = _run_code(content)
            elif kind == "begin":
                players.clear()
                seed_global_generators(content)
            else:
                for packed in content:
                    turn = unpack(packed, players)
                    move = turn.legal(strategy(turn))
                    reply.append(mark_byte(move.white))
                    reply.append(mark_byte(move.color))
        except IllegalMove as error:
            words = f"illegal move on roll {error.turn.number}: {error.turn.why_not(error.move)}"
            reply = bytearray(ILLEGAL + words.encode("utf-8", "replace"))
        except BaseException as error:
            reply = bytearray(RAISED + f"raised {explain(error)}".encode("utf-8", "replace"))
        send(replies, bytes(reply))
