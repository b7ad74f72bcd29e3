"""The course of a game: rolls, the two actions, locks, penalties and the end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..seeds import Seed
from .actions import PASS, PENALTY, LegalMove, Move
from .dice import Dice, derive_seed, random_rolls, scripted_rolls, seed_to_int
from .moves import find_move, open_boxes, row_boxes
from .moves import legal_moves as cached_legal_moves
from .record import Game, OutOfRolls, Step
from .sheet import COLORS, LAST_NUMBER, ROW_INDEX, Mark, Sheet, is_over
from .turn import Player, Strategy, Turn


def play_game(
    strategies: Sequence[Strategy],
    seed: Seed = None,
    first: int = 0,
    rolls: Iterable[Sequence[int]] | None = None,
) -> Game:
    """Play one game, and return its record, a `Game`.

    strategies: a list of two to five strategies, one for each seat.
    seed: a whole number gives the same dice each time, whoever is playing.
    first: the seat that rolls first. Seats are numbered from 0.
    rolls: rolls to use in place of random ones. Each is six dice: white, white, red,
        yellow, green, blue.

    If a strategy returns anything but one of `turn.moves`, the game stops with an
    `IllegalMove` error, which says what was wrong.

    >>> game = qwixx.play_game([qwixx.house.thrifty, qwixx.house.tidy], seed=1)
    >>> game.scores
    [91, 40]
    """
    if callable(strategies):
        raise TypeError(
            "play_game takes a list of strategies, such as play_game([mine, rival])."
        )
    table = Table([name_of(strategy) for strategy in strategies], seed, first, rolls)
    while table.asked:
        moves = []
        for seat in table.asked:
            turn = table.turn(seat)
            choice = strategies[seat](turn)
            moves.append(turn.legal(choice))
        table.carry_out(moves)
    return table.game


class Table:
    """A game in progress, for playing one roll at a time.

    names: a name for each of two to five players.
    seed, first, rolls: as for `play_game`.
    sheets: a sheet for each player, to start from the middle of a game.

    `turns` lists the players who must move now, and `play` takes their moves. When
    `turns` is empty, the game is over, and `game` is its record.

    >>> table = qwixx.Table(["you", "rival"], seed=1)
    >>> while table.turns:
    ...     table.play([qwixx.house.tidy(turn) for turn in table.turns])
    >>> table.game
    Qwixx, 30 rolls: you 89, rival 79
    """

    def __init__(
        self,
        names: Sequence[str],
        seed: Seed = None,
        first: int = 0,
        rolls: Iterable[Sequence[int]] | None = None,
        sheets: Sequence[Sheet] | None = None,
    ) -> None:
        if not 2 <= len(names) <= 5:
            raise ValueError(
                f"Qwixx is for two to five players, not {len(names)} (rule 1)."
            )
        if first not in range(len(names)):
            raise ValueError(
                f"first={first!r} is not a seat. The seats are 0 to {len(names) - 1}."
            )
        self.seed = seed_to_int(seed)
        self.players = [
            Player(name, derive_seed(self.seed, seat))
            for seat, name in enumerate(names)
        ]
        self._seats = tuple(range(len(names)))
        self._rolls = (
            random_rolls(self.seed) if rolls is None else scripted_rolls(rolls)
        )

        # The position.
        self.sheets = [Sheet()] * len(names)
        self.locked: frozenset[str] = frozenset()
        self.steps: list[Step] = []
        if sheets is not None:
            self._start_from(sheets)

        # The roll that is being played.
        self.asked: Sequence[int] = ()  # the seats that must move now
        self.white_done = False  # is the roller being asked again, for the color alone?
        self.white_mark: Mark | None = None  # if so, the roller's white mark
        self._white_marks: list[Mark | None] = []  # everybody's

        # These two only save working the same things out again.
        self._turns: list[Turn] | None = None
        self._boxes = [open_boxes(sheet, self.locked) for sheet in self.sheets]

        self._roll(int(first))

    def _start_from(self, sheets: Sequence[Sheet]) -> None:
        if len(sheets) != len(self.players):
            raise ValueError(
                f"There are {len(self.players)} players, but {len(sheets)} sheets."
            )
        self.sheets = []
        for sheet in sheets:
            rows = {color: tuple(sheet.row(color)) for color in COLORS}  # not lists
            self.sheets.append(Sheet(**rows, penalties=sheet.penalties))
            self.locked = self.locked.union(sheet.locks)
        if is_over(self.locked, max(sheet.penalties for sheet in sheets)):
            raise ValueError("With these sheets, the game is already over (rule 9).")

    @property
    def game(self) -> Game:
        """The record of the game so far."""
        names = tuple(player.name for player in self.players)
        return Game(names, tuple(self.steps), self.seed)

    @property
    def turns(self) -> list[Turn]:
        """A list with a `Turn` for each player who must move now."""
        if self._turns is None:
            self._turns = [self.turn(seat) for seat in self.asked]
        return self._turns

    def turn(self, seat: int) -> Turn:
        """What the player in this seat sees now."""
        moves = cached_legal_moves(
            self._boxes[seat],
            self.dice,
            self.locked,
            seat == self.roller,
            self.white_done,
            self.white_mark,
        )
        return Turn(
            len(self.steps) + 1,
            seat,
            self.roller,
            self.dice,
            tuple(self.sheets),
            self.locked,
            moves,
            self.players[seat],
            self.white_done,
            self.white_mark,
        )

    def play(self, choices: Sequence[Move]) -> None:
        """Take a list with one move for each of `turns`.

        If any move is illegal, this raises `IllegalMove`, and nothing changes.
        """
        needed = len(self.turns)
        if isinstance(choices, Move):
            raise TypeError("play takes a list, with one move for each of table.turns.")
        if len(choices) != needed:
            raise ValueError(
                "play needs one move for each of table.turns: "
                f"that is {needed}, not {len(choices)}."
            )
        self.carry_out([turn.legal(move) for turn, move in zip(self.turns, choices)])

    # One roll, step by step

    def carry_out(self, moves: Sequence[LegalMove]) -> None:
        """Like `play`, for moves that are already known to be legal."""
        if not self.asked:
            raise ValueError("This game has ended, so there is no move to make.")
        self._turns = None
        if self.white_done:
            self._color_action(moves[0])
            return

        # Rules 3 and 6: everybody chose before any mark was made, so several players
        # can lock, even in the same row.
        white_marks = []
        another_player_locked = False
        for seat, move in enumerate(moves):
            mark = move.white
            white_marks.append(mark)
            if mark is not None:
                has_locked = self._mark(seat, mark)
                if has_locked and seat != self.roller:
                    another_player_locked = True
        self._white_marks = white_marks

        if self.locked and is_over(self.locked):  # the first test only saves time
            # Rule 9: the game has ended, so there is no color action and no penalty.
            self._color_action(PASS)  # this only records the roll
        elif another_player_locked:
            # Rule 7: a die has left since the roller chose, so ask the roller again.
            self.asked = (self.roller,)
            self.white_done = True
            self.white_mark = self._white_marks[self.roller]
        else:
            self._color_action(moves[self.roller])

    def _mark(self, seat: int, mark: Mark) -> bool:
        """Cross a box, and return whether that locks its row."""
        sheet = self.sheets[seat].with_mark(mark)
        self.sheets[seat] = sheet
        is_lock = mark.number == LAST_NUMBER[mark.row]
        if is_lock:
            self.locked |= {mark.row}  # rule 5: the row is closed for every player

        # The rest is no rule. It keeps our note of the open boxes up to date.
        if is_lock:
            self._boxes = [open_boxes(sheet, self.locked) for sheet in self.sheets]
        else:
            index = ROW_INDEX[mark.row]
            self._boxes[seat][index] = row_boxes(mark.row, sheet[index])
        return is_lock

    def _color_action(self, move: LegalMove) -> None:
        """Rules 4 and 8: the roller's color mark or penalty, which ends the roll."""
        roller = self.roller
        if move.color is not None:
            self._mark(roller, move.color)
        elif move.penalty:
            self.sheets[roller] = self.sheets[roller].with_penalty()

        step = Step(
            roller,
            self.dice,
            self._white_marks,
            move.color,
            move.penalty,
            tuple(self.sheets),
            self.locked,
        )
        self.steps.append(step)
        may_be_over = self.locked or move.penalty  # this only saves time
        if may_be_over and is_over(self.locked, self.sheets[roller].penalties):
            self.asked = ()  # rule 9
        else:
            self._roll((roller + 1) % len(self.players))  # rule 1

    def _roll(self, roller: int) -> None:
        dice = next(self._rolls, None)
        if dice is None:
            self.asked = ()
            raise OutOfRolls(self.game)
        self.roller: int = roller
        self.dice: Dice = dice
        self.asked = self._seats
        self.white_done = False
        self.white_mark = None

    # For the tournament's referee. Listing the moves is half the work of a game, and
    # its players list their own. So it leaves `turns` alone: it puts the question to
    # the seats in `asked`, checks each answer with `find`, and calls `carry_out`.

    def find(
        self, seat: int, white: Mark | None, color: Mark | None
    ) -> LegalMove | None:
        """The one of `turn(seat).moves` that makes these marks, or None."""
        is_roller = seat == self.roller
        if white is None and color is None:
            return PENALTY if is_roller and self.white_mark is None else PASS
        if white is not None and self.white_done:
            return None
        if color is not None and not is_roller:
            return None
        return find_move(self._boxes[seat], self.dice, self.locked, white, color)


def name_of(strategy: Strategy) -> str:
    """What to call a strategy in a result: the name of its function or its class."""
    if not callable(strategy):
        raise TypeError(
            f"A strategy is a function of turn, not {strategy!r}. "
            "Pass its name without parentheses."
        )
    return getattr(strategy, "__name__", type(strategy).__name__)
