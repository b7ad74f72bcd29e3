"""Play Qwixx by clicking the boxes of a score sheet."""

from functools import partial

import ipywidgets as widgets
import numpy as np

from .. import qwixx
from ..qwixx import COLORS, ROWS, Mark, Move
from ..qwixx.game import name_of
from . import qwixx_pictures as pictures
from .panel import Panel, dim, one_of, row
from .scene import INK, PAPER, Scene, Shape, Text

STYLE = (
    f"<style>.sg-sheet {{ background: {PAPER}; border-radius: 8px; padding: 4px; }}"
    f".sg-sheet .widget-html {{ color: {INK}; }}"
    f".sg-sheet button {{ width: 31px; flex: none; padding: 0; margin: 3px 1px; border-radius: 4px; color: {INK}; }}"
    + "".join(
        f".sg-{c} {{ background: {pictures.STRONG[c]}; border-radius: 4px; margin-top: 1px; }}"
        f".sg-{c} .widget-label {{ color: {pictures.ON_STRONG[c]}; font-size: 14px; }}"
        f".sg-{c} button {{ background: {pictures.PALE[c]}; }}"
        for c in COLORS
    )
    + f".sg-sheet button.sg-lost {{ background: {pictures.LOST}; color: #8a8a8a; }}"
    f".sg-sheet button.sg-legal {{ background: {PAPER}; border: 3px solid {INK}; font-weight: bold; line-height: 1; }}"
    ".sg-sheet button.sg-color-action { border-style: dotted; }"
    ".sg-sheet button.sg-marked { font-size: 24px; font-weight: bold; }</style>"
)


class ScoreSheet(Panel):
    """The reader has seat 0. Clicks add up to a move, which is played when nothing more can be added."""

    def __init__(self, opponents: list[qwixx.Strategy], seed: int | np.random.Generator | None) -> None:
        super().__init__()
        self.rng = np.random.default_rng(seed)
        rivals = {**qwixx.house.LADDER, name_of(opponents[0]): opponents[0]}
        self.choice = one_of("New game against", list(rivals.items()), opponents[0])
        self.choice.observe(self.on(self.new_game), "value")
        self.opponents = opponents
        self.boxes = {Mark(c, n): widgets.Button(tooltip=f"{c} {n}") for c in COLORS for n in ROWS[c]}
        for mark, box in self.boxes.items():
            box.on_click(self.on(partial(self.click, mark)))
        self.title, self.others = widgets.HTML(), widgets.HTML(layout={"flex": "1 1 300px", "min_width": "0"})
        self.ends = {color: widgets.Label(layout={"width": "34px"}) for color in COLORS}
        rows = [
            widgets.HBox(
                [
                    widgets.Label(f"{pictures.SYMBOLS[c]} {c}", layout={"width": "68px"}),
                    *(self.boxes[Mark(c, n)] for n in ROWS[c]),
                    self.ends[c],
                ],
                layout={"align_items": "center"},
            ).add_class(f"sg-{c}")
            for c in COLORS
        ]
        mine = widgets.VBox([self.title, *rows], layout={"flex": "none"}).add_class("sg-sheet")
        self.finish = self.button("Pass", lambda: self.play(self._move_with(*self.clicked)))
        self.undo = self.button("Undo", lambda: self.clicked.clear())
        self.start(seed)
        controls = row(self.finish, self.undo, self.button("New game", self.new_game))
        style = widgets.HTML(STYLE, layout={"display": "none"})
        self.lay_out(style, self.picture, controls, row(mine, self.others), self.choice)

    def start(self, seed: int | np.random.Generator | None) -> None:
        self.table = qwixx.Table(["You", *map(name_of, self.opponents)], seed)
        self.clicked: list[Mark] = []  # a first mark, while the roller thinks about a second

    def new_game(self) -> None:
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
        turn, first = self.table.turns[0], self._move_with(*self.clicked)
        assert first
        if mark in self.clicked:
            return f"You have just marked {mark}. Undo takes it back."
        as_color = turn.is_roller and mark.number != turn.dice.white_sum or turn.white_done or first.white
        reason = turn.why_not(Move(first.white, mark) if as_color and not first.color else Move(mark, first.color))
        return f"{reason}" + f" The white dice make {turn.dice.white_sum}." * ("die make" in f"{reason}")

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
        table, players = self.table, [lambda turn: move, *self.opponents]
        table.play([players[turn.seat](turn) for turn in table.turns])
        self.clicked = []
        self._let_opponent_finish()

    def _let_opponent_finish(self) -> None:
        """Our white mark may have locked a row, so that the roller is asked again."""
        if self.table.turns and (turn := self.table.turns[0]).seat != 0:
            self.table.play([self.opponents[turn.seat - 1](turn)])

    def _heading(self) -> tuple[list[Shape], str]:
        game, names = self.game, pictures.seat_names(self.game.names)
        others = [
            f"{names[seat]} {pictures.step_words(step, seat)}"
            for step in game.steps[-1:]
            for seat in range(1, len(names))
        ]
        last = (
            f"Last roll: {'; '.join(others)}."
            if others
            else "Solid outline: the white sum. Dotted: a white die plus a colored one."
        )
        if self.table.turns:
            turn = self.table.turns[0]
            shapes = pictures.turn_heading(turn)
            words = f"Roll {turn.number}: {pictures.dice_words(turn.dice, turn.locked)}."
            last = f"You marked {self.clicked[0]}. Mark one more, or press Done." if self.clicked else last
        else:
            words = pictures.result_words(game)
            shapes = [Text(10, 36, words, 26, bold=True)]
        return [*shapes, Text(10, 92, last, min(18, 1600 / len(last)))], f"{words} {last}"

    def scene(self) -> Scene:
        (shapes, words), table = self._heading(), self.table
        rings = [list(self._legal()), *[[]] * len(self.opponents)]
        sheets, bottom = pictures.sheet_grid(
            108, table.sheets, pictures.seat_names(self.game.names), table.locked, rings
        )
        return Scene(900, bottom, f"A game of Qwixx to play by clicking boxes. {words}", shapes + sheets)

    def _legal(self) -> dict[Mark, bool]:
        """The boxes that can be clicked, and whether each would use the white action."""
        moves = [
            move for turn in self.table.turns[:1] for move in turn.moves if len(move.marks) == len(self.clicked) + 1
        ]
        added = [(set(move.marks).difference(self.clicked), move.white) for move in moves]
        return {mark: mark == white for marks, white in added if len(marks) == 1 for mark in marks}

    def redraw(self) -> None:
        table, legal = self.table, self._legal()
        sheet = table.sheets[0].with_mark(self.clicked[0]) if self.clicked else table.sheets[0]
        for mark, box in self.boxes.items():
            marked = mark.number in sheet.row(mark.row)
            lost = mark.row in table.locked or mark.number not in sheet.numbers_left(mark.row)
            with box.hold_sync():
                box.description = "✕" if marked else str(mark.number)
                kind = "sg-legal" if mark in legal else "sg-marked" if marked else "sg-lost" if lost else "sg-open"
                box._dom_classes = [kind] + ["sg-color-action"] * (legal.get(mark) is False)
                box.tabbable = mark in legal
        for color, end in self.ends.items():
            end.value = "lock" if color in sheet.locks else "shut" if color in table.locked else ""
        self.title.value = f"<b>You</b>: penalties {sheet.penalties}, score {sheet.score}"
        so_far = self._move_with(*self.clicked)
        self.finish.description = "Done" if self.clicked else "Take a penalty" if so_far and so_far.penalty else "Pass"
        dim(self.finish, not so_far)
        dim(self.undo, not self.clicked)

        height, names = pictures.SHEET_HEIGHT + 8, pictures.seat_names(self.game.names)
        shapes, told = [], []
        for seat, other in enumerate(table.sheets[1:], 1):
            rings = pictures.step_marks(table.steps[-1], seat) if table.steps else ()
            shapes += pictures.sheet_shapes(6, 6 + height * (seat - 1), other, names[seat], table.locked, rings)
            told.append(f"{names[seat]}: {pictures.sheet_words(other)}.")
        self.others.value = Scene(pictures.SHEET_WIDTH + 8, height * len(told) + 4, " ".join(told), shapes).svg()
        heading, words = self._heading()
        self.picture.value = Scene(900, 108, words, heading).svg()


def qwixx_sheet(*opponents: qwixx.Strategy, seed: int | np.random.Generator | None = None) -> ScoreSheet:
    """Play against one to four strategies, the house's or your own. With none given, against the default."""
    return ScoreSheet(list(opponents) or [qwixx.default_strategy], seed)
