"""Play Qwixx by clicking the boxes of a score sheet."""

from __future__ import annotations

import time
from functools import partial

import ipywidgets as widgets
import numpy as np

from .. import qwixx
from ..qwixx import COLORS, ROWS, Mark, Move
from ..qwixx.dice import dice_in_words
from ..qwixx.game import name_of
from . import qwixx_pictures as pictures
from .panel import Panel, dim, one_of, row, set_class
from .replay_widget import Replay
from .scene import INK, PAPER, Scene, Shape

DOUBLE_CLICK_SECONDS = 0.6
# A cqw is a hundredth of the sheet's width, so the letters shrink with the sheet in a narrow window.
STYLE = (
    f"<style>.sg-sheet {{ background: {PAPER}; border-radius: 8px; padding: 4px; container-type: inline-size; }}"
    f".sg-sheet .widget-html {{ color: {INK}; }}"
    f".sg-sheet button {{ flex: 1 1 10px; padding: 0; margin: 3px 1px; border-radius: 4px; color: {INK};"
    " font-size: 3.4cqw; text-overflow: clip; }"
    + "".join(
        f".sg-{c} {{ background: {pictures.STRONG[c]}; border-radius: 4px; margin-top: 1px; }}"
        f".sg-{c} .widget-label {{ color: {pictures.ON_STRONG[c]}; font-size: 2.95cqw; }}"
        f".sg-{c} button {{ background: {pictures.PALE[c]}; }}"
        for c in COLORS
    )
    + f".sg-sheet button.sg-lost {{ background: {pictures.LOST}; color: #8a8a8a; }}"
    f".sg-sheet button.sg-legal {{ background: {PAPER}; border: 0.64cqw solid {INK}; font-weight: bold;"
    " line-height: 1; }"
    ".sg-sheet button.sg-color-action { border-style: dotted; }"
    ".sg-sheet button.sg-marked { font-size: 5cqw; font-weight: bold; }</style>"
)


class ScoreSheet(Panel):
    """The reader has seat 0. Clicks add up to a move, which is played when nothing more can be added."""

    def __init__(self, opponents: list[qwixx.Strategy], seed: int | np.random.Generator | None) -> None:
        super().__init__()
        self.rng = np.random.default_rng(seed)
        rivals = {**qwixx.house.LADDER, name_of(opponents[0]): opponents[0]}
        self.choice = one_of("Opponent", list(rivals.items()), opponents[0])
        self.choice.observe(self.on(self.choose_opponent), "value")
        self.choice.on_msg(self._clicked_on_an_opponent)
        self.opponents = opponents
        self.last_press = 0.0  # of Pass or Done
        self.boxes = {Mark(c, n): widgets.Button(tooltip=f"{c} {n}") for c in COLORS for n in ROWS[c]}
        for mark, box in self.boxes.items():
            box.on_click(self.on(partial(self.click, mark)))
        self.title = widgets.HTML()
        self.others = widgets.HTML()
        self.ends = {color: widgets.Label(layout={"width": "7.2%"}) for color in COLORS}
        rows = [
            widgets.HBox(
                [
                    widgets.Label(f"{pictures.SYMBOLS[c]} {c}", layout={"width": "14.4%"}),
                    *(self.boxes[Mark(c, n)] for n in ROWS[c]),
                    self.ends[c],
                ],
                layout={"align_items": "center"},
            ).add_class(f"sg-{c}")
            for c in COLORS
        ]
        mine = widgets.VBox([self.title, *rows], layout={"flex": "0 1 481px", "min_width": "0"}).add_class("sg-sheet")
        self.finish = self.move_button("Pass", self.finish_turn)
        self.undo = self.button("Undo", self.take_back)
        self.replay_button = self.button("Replay this game", self.show_replay)
        self.replay = widgets.VBox()
        self.start(seed)
        controls = row(self.finish, self.undo, self.button("New game", self.new_game), self.replay_button)
        style = widgets.HTML(STYLE, layout={"display": "none"})
        # A refusal appears straight under the reader's own sheet, and above the others, where it is in sight.
        beside = widgets.VBox([self.message, self.others], layout={"flex": "1 1 300px", "min_width": "0"})
        sheets = row(mine, beside)
        sheets.layout.align_items = "flex-start"
        self.lay_out(style, self.picture, controls, sheets, self.choice, self.replay, has_message=True)

    def start(self, seed: int | np.random.Generator | None) -> None:
        self.table = qwixx.Table(["You", *map(name_of, self.opponents)], seed)
        self.clicked: list[Mark] = []  # a first mark, while the roller thinks about a second
        self.was_warned = False  # that New game would end a game in progress
        self.replay.children = []

    def choose_opponent(self) -> None:
        if self.table.steps and self.table.turns:
            self.was_warned = True
            self.tell(f"To give up this game and play against {self.choice.label}, press New game.")
        else:
            self.new_game()

    def _clicked_on_an_opponent(self, *_message: object) -> None:
        """Clicking the name that is already chosen changes no value, but it deserves an answer too."""
        if self.choice.value is self.opponents[0]:
            self.tell(f"You are playing against {self.choice.label}. New game starts again.")

    def finish_turn(self) -> None:
        move = self._move_with(*self.clicked)
        is_double_click = time.monotonic() - self.last_press < DOUBLE_CLICK_SECONDS
        if move and move.penalty and is_double_click:
            self.last_press = 0.0
            raise ValueError("It is now your own roll, so marking nothing costs 5 points. Press again if you mean to.")
        self.play(move)
        self.last_press = time.monotonic()

    def take_back(self) -> None:
        if not self.clicked:
            raise ValueError("Undo takes back the first of two marks on your own roll. A finished roll stands.")
        self.clicked.clear()

    def show_replay(self) -> None:
        self.replay.children = [Replay(self.game, roll=1)]

    def new_game(self) -> None:
        if self.table.steps and self.table.turns and not self.was_warned:
            self.was_warned = True
            raise ValueError("This game is not over. Press New game again to give it up.")
        self.opponents = [self.choice.value, *self.opponents[1:]]
        self.start(self.rng)

    @property
    def game(self) -> qwixx.Game:
        """The game so far, for `qwixx_replay`."""
        return self.table.game

    def _move_with(self, *marks: Mark) -> qwixx.LegalMove | None:
        """The legal move that makes just these marks. A lone mark uses the white action if it can."""
        moves = self.table.turns[0].moves if self.table.turns else ()
        fitting = [move for move in moves if len(move.marks) == len(marks) and set(move.marks) == set(marks)]
        return min(fitting, key=lambda move: not move.white, default=None)

    def _refusal(self, mark: Mark) -> str:
        """Why a box cannot be marked now, given what has been clicked so far."""
        turn = self.table.turns[0]
        if mark in self.clicked:
            return f"You have just marked {mark}. Undo takes it back."
        is_white_sum = mark.number == turn.dice.white_sum and not turn.white_done
        first = self._move_with(*self.clicked)
        assert first
        if first.color and not is_white_sum:
            left = f"Only the white sum, {turn.dice.white_sum}, is left"
            return f"Your {first.color} used the color action. {left} (rule 4)."
        if first.color and not turn.why_not(Move(mark)) and mark.row == first.color.row:
            return f"The white action comes first, and after {mark} your {first.color} would not be allowed (rule 4)."
        if first.white and is_white_sum and mark.number not in turn.dice.color_sums(mark.row):
            return f"Your {first.white} used the white action, which marks only one box (rule 3)."
        if first.color:
            return f"{turn.why_not(Move(mark, first.color))}"
        as_color = first.white or turn.white_done or (turn.is_roller and not is_white_sum)
        reason = turn.why_not(Move(first.white, mark) if as_color else Move(mark))
        no_dice_make_it = as_color and not first.white and mark.number not in turn.dice.color_sums(mark.row)
        return f"{reason} The white dice make {turn.dice.white_sum}." if no_dice_make_it else f"{reason}"

    def click(self, mark: Mark) -> None:
        move = self._move_with(*self.clicked, mark)
        if not move and self.table.turns:
            raise ValueError(self._refusal(mark))
        if (
            move
            and len(move.marks) == 1
            and any(len(m.marks) == 2 and mark in m.marks for m in self.table.turns[0].moves)
        ):
            self.clicked.append(mark)
        else:
            self.play(move)

    def play(self, move: Move | None) -> None:
        if not move:
            raise ValueError("The game is over (rule 9). Press New game to play again.")
        table = self.table
        players = [lambda turn: move, *self.opponents]
        table.play([players[turn.seat](turn) for turn in table.turns])
        self.clicked = []
        self.was_warned = False
        self._let_opponent_finish()

    def _let_opponent_finish(self) -> None:
        """Our white mark may have locked a row, so that the roller is asked again."""
        if self.table.turns and (turn := self.table.turns[0]).seat != 0:
            self.table.play([self.opponents[turn.seat - 1](turn)])

    def _heading(self) -> tuple[list[Shape], str]:
        game = self.game
        names = pictures.seat_names(self.game.names)
        last = "Solid outline: the white sum. Dotted: a white die plus a colored one."
        if game.steps:
            last = f"Last roll: {pictures.roll_words(game.steps[-1], names)}"
        if self.table.turns:
            turn = self.table.turns[0]
            shapes = pictures.turn_heading(turn)
            words = f"Roll {turn.number}: {dice_in_words(turn.dice, turn.locked)}."
            last = f"You marked {self.clicked[0]}. Mark one more, or press Done." if self.clicked else last
        else:
            words = pictures.result_words(game)
            shapes = [pictures.fitted(10, 36, words, 26, 820, bold=True)]
        return [*shapes, pictures.fitted(10, 92, last, 18, 960)], f"{words} {last}"

    def scene(self) -> Scene:
        shapes, words = self._heading()
        table = self.table
        rings = [list(self._legal()), *[[]] * len(self.opponents)]
        dotted = [mark for mark, is_white in self._legal().items() if not is_white]
        names = pictures.seat_names(self.game.names)
        sheets, bottom = pictures.sheet_grid(108, table.sheets, names, table.locked, rings, dotted)
        return Scene(900, bottom, f"A game of Qwixx to play by clicking boxes. {words}", shapes + sheets)

    def _legal(self) -> dict[Mark, bool]:
        """The boxes that can be clicked, and whether each would use the white action."""
        moves = [
            move for turn in self.table.turns[:1] for move in turn.moves if len(move.marks) == len(self.clicked) + 1
        ]
        added = [(set(move.marks).difference(self.clicked), move.white) for move in moves]
        return {mark: mark == white for marks, white in added if len(marks) == 1 for mark in marks}

    def redraw(self) -> None:
        table = self.table
        legal = self._legal()
        sheet = table.sheets[0].with_mark(self.clicked[0]) if self.clicked else table.sheets[0]
        for mark, box in self.boxes.items():
            marked = mark.number in sheet.row(mark.row)
            lost = mark.row in table.locked or mark.number not in sheet.numbers_left(mark.row)
            with box.hold_sync():
                box.description = "✕" if marked else str(mark.number)
                is_legal = mark in legal
                set_class(box, "sg-legal", is_legal)
                set_class(box, "sg-color-action", is_legal and not legal[mark])
                set_class(box, "sg-marked", marked and not is_legal)
                set_class(box, "sg-lost", lost and not marked and not is_legal)
                box.tabbable = mark in legal
        for color, end in self.ends.items():
            end.value = pictures.row_ending(color, sheet, table.locked)
        self.title.value = f"<b>You</b>: penalties {sheet.penalties}, score {sheet.score}"
        so_far = self._move_with(*self.clicked)
        if self.clicked:
            self.finish.description = "Done"
        elif so_far and so_far.penalty:
            self.finish.description = "Take a penalty"
        else:
            self.finish.description = "Pass"
        dim(self.finish, not so_far)
        dim(self.undo, not self.clicked)
        self.replay_button.layout.display = "none" if table.turns else ""

        height = pictures.SHEET_HEIGHT + 8
        names = pictures.seat_names(self.game.names)
        shapes = []
        told = []
        for seat, other in enumerate(table.sheets[1:], 1):
            rings = pictures.step_marks(table.steps[-1], seat) if table.steps else ()
            shapes += pictures.sheet_shapes(6, 6 + height * (seat - 1), other, names[seat], table.locked, rings)
            told.append(f"{names[seat]}: {pictures.sheet_words(other)}.")
        self.others.value = Scene(pictures.SHEET_WIDTH + 8, height * len(told) + 4, " ".join(told), shapes).svg()
        heading, words = self._heading()
        self.show_scene(Scene(900, 108, words, heading))


def qwixx_sheet(*opponents: qwixx.Strategy, seed: int | np.random.Generator | None = None) -> ScoreSheet:
    """Play against one to four strategies, the house's or your own. With none given, against the default."""
    return ScoreSheet(list(opponents) or [qwixx.default_strategy], seed)
