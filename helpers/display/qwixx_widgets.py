"""Play Qwixx by clicking boxes, and replay any game."""

from functools import partial

import ipywidgets as widgets
import numpy as np

from .. import qwixx
from ..qwixx import COLORS, ROWS, Mark, Move
from ..qwixx.game import name_of
from . import qwixx_pictures as pictures
from .panel import Panel, Stepper, row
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
    ".sg-sheet button.sg-marked { font-size: 24px; font-weight: bold; }</style>"
)


class ScoreSheet(Panel):
    """The reader has seat 0. A click takes the white action where it can, and otherwise the color action."""

    def __init__(self, opponents: list[qwixx.Strategy], seed: int | np.random.Generator | None) -> None:
        super().__init__()
        self.rng = np.random.default_rng(seed)
        rivals = {**qwixx.house.LADDER, name_of(opponents[0]): opponents[0]}
        self.choice = widgets.Dropdown(
            options=list(rivals.items()),
            value=opponents[0],
            description="Next opponent",
            style={"description_width": "initial"},
        )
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
        self.finish = self.button("Pass", lambda: self.play(Move(self.white)))
        self.undo = self.button("Undo", lambda: setattr(self, "white", None))
        self.start(seed)
        controls = row(self.finish, self.undo, self.button("New game", self.new_game), self.choice)
        self.lay_out(widgets.HTML(STYLE, layout={"display": "none"}), self.picture, row(mine, self.others), controls)

    def start(self, seed: int | np.random.Generator | None) -> None:
        self.table = qwixx.Table(["You", *map(name_of, self.opponents)], seed)
        self.white: Mark | None = None  # the white mark, while the roller thinks about the color action

    def new_game(self) -> None:
        self.opponents = [self.choice.value, *self.opponents[1:]]
        self.start(self.rng)

    @property
    def game(self) -> qwixx.Game:
        """The game so far, for `qwixx_replay`."""
        return self.table.game

    def _move_for(self, mark: Mark) -> Move:
        """What a click on this box means, legal or not."""
        turn = self.table.turns[0]
        if self.white or turn.white_done:
            return Move(self.white, mark)
        return (
            Move(mark)
            if mark.number == turn.dice.white_sum
            or not turn.is_roller
            and mark.number not in turn.dice.color_sums(mark.row)
            else Move(None, mark)
        )

    def click(self, mark: Mark) -> None:
        if not self.table.turns:
            raise ValueError("The game is over (rule 9). Press New game to play again.")
        turn, move = self.table.turns[0], self._move_for(mark)
        if reason := turn.why_not(move):
            raise ValueError(reason)
        if not move.color and any(other.white == mark and other.color for other in turn.moves):
            self.white = mark
        else:
            self.play(move)

    def play(self, move: Move) -> None:
        table, players = self.table, [lambda turn: move, *self.opponents]
        table.play([players[turn.seat](turn) for turn in table.turns])
        self.white = None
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
        last = f"Last roll: {'; '.join(others)}." if others else "Outlined boxes can be marked. Click one."
        if self.table.turns:
            turn = self.table.turns[0]
            shapes, words = (
                pictures.turn_heading(turn),
                f"Roll {turn.number}: {pictures.dice_words(turn.dice, turn.locked)}.",
            )
            last = f"White action: {self.white}. Now the color action, or Done." if self.white else last
        else:
            words = pictures.result_words(game)
            shapes = [Text(10, 36, words, 26, bold=True)]
        return [*shapes, Text(10, 92, last, min(18, 1600 / len(last)))], f"{words} {last}"

    def scene(self) -> Scene:
        (shapes, words), table = self._heading(), self.table
        rings = [self._legal(), *[()] * len(self.opponents)]
        sheets, bottom = pictures.sheet_grid(
            108, table.sheets, pictures.seat_names(self.game.names), table.locked, rings
        )
        return Scene(900, bottom, f"A game of Qwixx to play by clicking boxes. {words}", shapes + sheets)

    def _legal(self) -> set[Mark]:
        moves = set(self.table.turns[0].moves) if self.table.turns else set()
        return {mark for mark in self.boxes if moves and self._move_for(mark) in moves}

    def redraw(self) -> None:
        table, legal = self.table, self._legal()
        sheet = table.sheets[0].with_mark(self.white) if self.white else table.sheets[0]
        for mark, box in self.boxes.items():
            marked = mark.number in sheet.row(mark.row)
            lost = mark.row in table.locked or mark.number not in sheet.numbers_left(mark.row)
            with box.hold_sync():
                box.description = "✕" if marked else str(mark.number)
                box._dom_classes = [
                    "sg-marked" if marked else "sg-legal" if mark in legal else "sg-lost" if lost else "sg-open"
                ]
        for color, end in self.ends.items():
            end.value = "lock" if color in sheet.locks else "shut" if color in table.locked else ""
        self.title.value = f"<b>You</b>: penalties {sheet.penalties}, score {sheet.score}"
        costs = bool(table.turns) and table.turns[0].legal(Move(self.white)).penalty
        self.finish.description = "Done" if self.white else "Take a penalty" if costs else "Pass"
        self.finish.disabled, self.undo.disabled = not table.turns, not self.white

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


class Replay(Stepper):
    def __init__(self, game: qwixx.Game, roll: int) -> None:
        super().__init__("Roll")
        self.pictures = pictures.GamePictures(game)
        self.restart(len(game.steps))
        self.go_to(roll)
        self.lay_out(self.picture, self.controls)

    def scene(self) -> Scene:
        return self.pictures.after(self.step)


def qwixx_replay(game: qwixx.Game, roll: int = 1) -> Replay:
    """Step through a game, starting at a roll."""
    if not isinstance(game, qwixx.Game):
        raise TypeError(f"qwixx_replay needs one game, such as comparison.lost[0], not a {type(game).__name__}.")
    return Replay(game, roll)
