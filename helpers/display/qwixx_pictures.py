"""Pictures of Qwixx: dice, sheets, moves, turns, games and comparisons."""

from collections.abc import Collection, Sequence

from .. import qwixx
from ..qwixx import COLORS, ROWS, Mark
from ..qwixx.dice import dice_in_words
from ..qwixx.sheet import is_over
from .curve import Curve
from .scene import GOLD, INK, PAPER, Line, Rect, Scene, Shape, Text, dot

# Each row has a shape and a name as well as a color, on its die too.
SYMBOLS = {"red": "●", "yellow": "▲", "green": "■", "blue": "◆"}
STRONG = {"red": "#b3141c", "yellow": "#f5c518", "green": "#1a7a3c", "blue": "#1c55b0", "white": PAPER}
PALE = {"red": "#f9d3d3", "yellow": "#fdf1b5", "green": "#cdebd4", "blue": "#d0e0fa"}
ON_STRONG = {"red": PAPER, "yellow": INK, "green": PAPER, "blue": PAPER, "white": INK}
LOST = "#e6e6e6"
PIPS = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}  # places in a 3 by 3 grid
SHEET_WIDTH = 440
SHEET_HEIGHT = 152


def dice_shapes(x: float, y: float, dice: qwixx.Dice, locked: Collection[str]) -> list[Shape]:
    shapes: list[Shape] = []
    for index, (color, face) in enumerate(zip(("white", "white", *COLORS), dice)):
        left = x + 62 * index
        if color not in locked:
            shapes.append(Rect(left, y, 46, 46, STRONG[color], INK, 1.5, radius=8))
            shapes += [
                dot(left + 11 + 12 * (int(p) % 3), y + 11 + 12 * (int(p) // 3), 4.3, ON_STRONG[color])
                for p in PIPS[face]
            ]
            shapes.append(Text(left + 23, y + 57, color, 15, anchor="middle"))
    return shapes


def row_ending(color: str, sheet: qwixx.Sheet, locked: Collection[str]) -> str:
    """The word at the end of a row: "lock" if this player locked it, and "shut" if only somebody else did."""
    if color in sheet.locks:
        return "lock"
    return "shut" if color in locked else ""


def sheet_shapes(
    x: float,
    y: float,
    sheet: qwixx.Sheet,
    title: str = "",
    locked: Collection[str] = (),
    ringed: Collection[Mark] = (),
    dotted: Collection[Mark] = (),
) -> list[Shape]:
    """The boxes in `ringed` get an outline. It is dotted for those that are also in `dotted`."""
    shapes: list[Shape] = [
        Text(x, y + 11, title[:20], 17, bold=True),
        Text(x + SHEET_WIDTH - 4, y + 11, f"penalties {sheet.penalties}, score {sheet.score}", 17, anchor="end"),
    ]
    for index, color in enumerate(COLORS):
        top = y + 26 + 31 * index
        left = () if color in locked else sheet.numbers_left(color)
        shapes.append(Rect(x, top, SHEET_WIDTH - 4, 30, STRONG[color], radius=4))
        shapes.append(Text(x + 4, top + 15, f"{SYMBOLS[color]} {color}", 14, ON_STRONG[color]))
        for column, number in enumerate(ROWS[color]):
            edge = x + 74 + 29 * column
            marked = number in sheet.row(color)
            if Mark(color, number) in ringed:
                dashes = (1, 1) if Mark(color, number) in dotted else ()
                shapes.append(Rect(edge, top + 1, 27, 28, GOLD if marked else PAPER, radius=4))
                shapes.append(Rect(edge + 1.5, top + 2.5, 24, 25, "none", INK, 3, radius=3, dashes=dashes))
            else:
                shapes.append(Rect(edge, top + 2, 27, 26, PALE[color] if marked or number in left else LOST, radius=4))
            shapes.append(Text(edge + 13.5, top + 15, str(number), 16, INK if number in left else "#8a8a8a", "middle"))
            if marked:
                shapes += [Line([(edge + a, top + 6), (edge + 27 - a, top + 24)], INK, 3) for a in (5, 22)]
        end = row_ending(color, sheet, locked)
        shapes.append(Text(x + 414, top + 15, end, 15, ON_STRONG[color], "middle", bold=True))
    return shapes


def sheet_words(sheet: qwixx.Sheet) -> str:
    rows = "; ".join(f"{color} {' '.join(map(str, sheet.row(color))) or 'empty'}" for color in COLORS)
    penalties = "1 penalty" if sheet.penalties == 1 else f"{sheet.penalties} penalties"
    return f"{rows}; {penalties}; score {sheet.score}"


def sheet_grid(
    top: float,
    sheets: Sequence[qwixx.Sheet],
    titles: Sequence[str],
    locked: Collection[str],
    ringed: Sequence[Collection[Mark]],
    dotted: Collection[Mark] = (),
) -> tuple[list[Shape], int]:
    """Sheets in two columns, and where they end."""
    shapes = []
    for index, (sheet, title, rings) in enumerate(zip(sheets, titles, ringed)):
        shapes += sheet_shapes(
            8 + 448 * (index % 2), top + (SHEET_HEIGHT + 6) * (index // 2), sheet, title, locked, rings, dotted
        )
    return shapes, int(top + (SHEET_HEIGHT + 6) * ((len(sheets) + 1) // 2))


def sheet_scene(sheet: qwixx.Sheet) -> Scene:
    return Scene(
        SHEET_WIDTH + 12, SHEET_HEIGHT + 10, f"A Qwixx sheet: {sheet_words(sheet)}.", sheet_shapes(8, 4, sheet)
    )


def move_scene(move: qwixx.Move) -> Scene:
    shapes: list[Shape] = []
    for x, action, mark in (8, "white action", move.white), (148, "color action", move.color):
        color, label = (mark.row, f"{SYMBOLS[mark.row]} {mark}") if mark else ("white", "no mark")
        shapes += [Text(x, 14, action, 15), Rect(x, 26, 130, 34, STRONG[color], INK, radius=6)]
        shapes.append(Text(x + 65, 43, label, 18, ON_STRONG[color], "middle"))
    if isinstance(move, qwixx.LegalMove):
        effect = (
            "takes a penalty" if move.penalty else f"skips {move.skipped}" + "".join(f", locks {c}" for c in move.locks)
        )
        shapes.append(Text(292, 43, effect, 17))
    return Scene(560, 68, f"A Qwixx move: {move!r}.", shapes)


def turn_heading(turn: qwixx.Turn) -> list[Shape]:
    if turn.white_done:
        role = "color action only"
    elif turn.is_roller:
        role = "you are the roller"
    else:
        role = "an opponent rolled"
    words: list[Shape] = [Text(400, 22, f"Roll {turn.number}: {role}.", 19, bold=True)]
    return [
        *dice_shapes(10, 8, turn.dice, turn.locked),
        *words,
        Text(400, 50, f"The white dice make {turn.dice.white_sum}.", 18),
    ]


def turn_scene(turn: qwixx.Turn) -> Scene:
    markable = {mark for move in turn.moves if len(move.marks) == 1 for mark in move.marks}
    titles = [f"Seat {seat}" for seat in range(len(turn.sheets))]
    titles[turn.seat] += " (you)"
    by_color_only = markable - {move.white for move in turn.moves if move.white}
    rings = [markable if seat == turn.seat else () for seat in range(len(turn.sheets))]
    shapes, bottom = sheet_grid(80, turn.sheets, titles, turn.locked, rings, by_color_only)
    description = (
        f"Roll {turn.number} of Qwixx: {dice_in_words(turn.dice, turn.locked)}. Your sheet: {sheet_words(turn.sheet)}."
    )
    return Scene(900, bottom, description, turn_heading(turn) + shapes)


def step_marks(step: qwixx.Step, seat: int) -> list[Mark]:
    return [mark for mark in (step.white_marks[seat], step.color_mark if seat == step.roller else None) if mark]


def step_words(step: qwixx.Step, seat: int) -> str:
    """What one player did on one roll."""
    marks = " and ".join(map(str, step_marks(step, seat)))
    if marks:
        return f"marked {marks}"
    if step.penalty and seat == step.roller:
        return "took a penalty"
    return "passed"


def seat_names(names: Sequence[str]) -> list[str]:
    return [name if names.count(name) == 1 else f"{name[:9]} {seat}" for seat, name in enumerate(names)]


def roll_words(step: qwixx.Step, names: Sequence[str]) -> str:
    """What every player did on one roll, the roller first."""
    seats = sorted(range(len(names)), key=lambda seat: seat != step.roller)
    return "; ".join(f"{names[seat][:20]} {step_words(step, seat)}" for seat in seats) + "."


def result_words(game: qwixx.Game) -> str:
    names = seat_names(game.names)
    last = game.steps[-1]
    locked = [color for color in COLORS if color in last.locked]
    if is_over(last.locked):
        cause = f"{' and '.join(locked)} are locked"
    elif is_over(last.locked, last.sheets[last.roller].penalties):
        cause = f"{names[last.roller][:20]} took a fourth penalty"
    else:
        return "The game is not over yet."
    winners = [names[seat] for seat in game.winners]
    return f"Game over: {cause}. {'Winner' if len(winners) == 1 else 'Shared win'}: {', '.join(winners)}."


def fitted(x: float, y: float, words: str, size: float, room: float, bold: bool = False) -> Text:
    """Text that shrinks, if it must, to fit a width."""
    return Text(x, y, words, min(size, room / (0.62 * max(1, len(words)))), bold=bold)


class GamePictures:
    """A picture of a game after any number of rolls."""

    def __init__(self, game: qwixx.Game) -> None:
        self.game = game
        self.names = seat_names(game.names)
        self.sheets = [(qwixx.Sheet(),) * len(self.names), *(step.sheets for step in game.steps)]
        self.top = sheet_grid(80, game.sheets, self.names, (), [()] * len(self.names))[1]
        scores = [[sheet.score for sheet in sheets] for sheets in self.sheets]
        self.curve = Curve(scores, self.names, "Roll", "Score", Rect(0, self.top, 900, 150, PAPER, radius=8))

    def after(self, rolls: int, suspense: bool = False) -> Scene:
        steps = self.game.steps
        seats = range(len(self.names))
        shapes: list[Shape] = []
        result = ""
        heading = "Before the first roll."
        detail = ""
        told = ""
        locked: frozenset[str] = frozenset()
        ringed: list[list[Mark]] = [[] for _ in seats]
        if rolls:
            step = steps[rolls - 1]
            gone = steps[rolls - 2].locked if rolls > 1 else ()
            heading = f"Roll {rolls}, by {self.names[step.roller][:20]}."
            detail = roll_words(step, self.names)
            result = result_words(self.game) if rolls == len(steps) else ""
            shapes = dice_shapes(10, 8, step.dice, gone)
            locked = step.locked
            ringed = [step_marks(step, s) for s in seats]
            told = f"Dice: {dice_in_words(step.dice, gone)}. "
        shapes += [Text(390, 16, heading, 19, bold=True), fitted(390, 42, detail, 17, 540)]
        shapes.append(fitted(390, 66, result, 17, 510, bold=True))
        shapes += sheet_grid(80, self.sheets[rolls], self.names, locked, ringed)[0] + self.curve.at(rolls, suspense)
        told += " ".join(f"{name}: {sheet_words(sheet)}." for name, sheet in zip(self.names, self.sheets[rolls]))
        if result:
            detail += f" {result}"
        return Scene(900, self.top + 150, f"A game of Qwixx. {heading} {detail} {told}", shapes)
