"""Draw small arrays: their rows and columns, a mask, a sum along an axis, and broadcasting."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .figures import show_scene
from .scene import GOLD, INK, LINE_COLORS, PAPER, Rect, Scene, Shape, Text, arrow

MAX_SIDE = 13
CELL_HEIGHT = 32
TOP = 52
GRAY = "#6b6b6b"


class _Grid:
    """An array of one or two dimensions, with its title and the numbers of its rows and columns."""

    def __init__(self, title: str, values: ArrayLike) -> None:
        self.title = title
        self.array = np.asarray(values)
        if self.array.ndim not in (1, 2) or max(self.array.shape) > MAX_SIDE or not self.array.size:
            raise ValueError(
                f"A diagram takes 1 to {MAX_SIDE} rows and columns, and {title} has the shape {self.array.shape}. "
                "Draw a slice of it."
            )
        rows = np.atleast_2d(self.array).tolist()
        self.cells = [[f"{item:.3g}" if isinstance(item, float) else str(item) for item in row] for row in rows]
        self.cell_width = max(36, 14 + 9 * max(len(cell) for row in self.cells for cell in row))
        self.width = max(22 + self.cell_width * len(self.cells[0]), 22 + 9 * len(title))
        self.bottom = TOP + CELL_HEIGHT * len(self.cells)

    def shapes(
        self, left: float, marked: ArrayLike = False, copies: ArrayLike = False, top: float = TOP
    ) -> list[Shape]:
        """`marked` cells are bold on gold. `copies` are gray, since the array does not really hold them."""
        shape = len(self.cells), len(self.cells[0])
        is_marked = np.broadcast_to(marked, shape)
        is_copy = np.broadcast_to(copies, shape)
        shapes: list[Shape] = [Text(left + 22, top - 36, self.title, 15, bold=True, mono=True)]
        for (row, column), bold in np.ndenumerate(is_marked):
            x = left + 22 + self.cell_width * column
            y = top + CELL_HEIGHT * row
            edge, ink = ("#bbbbbb", GRAY) if is_copy[row, column] else (INK, INK)
            fill = PAPER if is_copy[row, column] else "#e3eef8"
            if bold:
                fill = GOLD
            shapes.append(Rect(x, y, self.cell_width - 2, CELL_HEIGHT - 2, fill, edge, radius=3))
            middle = x + self.cell_width / 2 - 1
            shapes.append(Text(middle, y + 15, self.cells[row][column], 15, ink, "middle", bool(bold), mono=True))
            if row == 0:
                shapes.append(Text(middle, top - 11, str(column), 12, GRAY, "middle"))
            if column == 0 and self.array.ndim == 2:
                shapes.append(Text(left + 16, y + 15, str(row), 12, GRAY, "end"))
        return shapes

    def words(self) -> str:
        return f"{self.title} is {' / '.join(' '.join(row) for row in self.cells)}"


def array_diagram(arrays: dict[str, ArrayLike], mark: ArrayLike | None = None) -> None:
    """Draw arrays, each under its title. `mark` is a mask: where it is True, the cells stand out.

    Arrays of one dimension are stacked so that their columns line up, and tables stand side by side.
    """
    grids = [_Grid(title, values) for title, values in arrays.items()]
    stacked = all(grid.array.ndim == 1 for grid in grids)
    shapes: list[Shape] = []
    left = 0
    top = TOP
    width = 0
    height = 0
    for grid in grids:
        if stacked:
            grid.cell_width = max(other.cell_width for other in grids)
            grid.width = max(grid.width, 22 + grid.cell_width * grid.array.size)
        fits = mark is not None and np.shape(mark) == grid.array.shape
        shapes += grid.shapes(left, np.asarray(mark) if fits else False, top=top)
        width = max(width, left + grid.width)
        height = max(height, top - TOP + grid.bottom)
        left, top = (0, top + 84) if stacked else (left + grid.width + 24, TOP)
    show_scene(Scene(width + 12, height + 8, f"Arrays, row by row: {'; '.join(g.words() for g in grids)}.", shapes))


def axis_diagram(table: ArrayLike) -> None:
    """Draw a table with its sums along both axes."""
    grid = _Grid("", table)
    if grid.array.ndim != 2:
        raise ValueError(f"This needs a table with rows and columns, not the shape {grid.array.shape}.")
    down = grid.array.sum(axis=0)
    across = grid.array.sum(axis=1)
    shapes = grid.shapes(0, top=24)
    blue = LINE_COLORS[0]
    right = 22 + grid.cell_width * len(down)
    bottom = 24 + CELL_HEIGHT * len(across)
    for column, total in enumerate(down):
        x = 21 + grid.cell_width * (column + 0.5)
        shapes += arrow((x, bottom + 2), (x, bottom + 28))
        shapes.append(Text(x, bottom + 42, f"{total:g}", 16, blue, "middle", bold=True, mono=True))
    for row, total in enumerate(across):
        y = 23 + CELL_HEIGHT * (row + 0.5)
        shapes += arrow((right + 4, y), (right + 36, y))
        shapes.append(Text(right + 44, y, f"{total:g}", 16, blue, bold=True, mono=True))
    shapes.append(Text(right + 86, (24 + bottom) / 2, "sum(axis=1): one total for each row", 15))
    shapes.append(Text(22, bottom + 68, "sum(axis=0): one total for each column", 15))
    told = f"The columns add up to {down.tolist()} with axis=0, and the rows to {across.tolist()} with axis=1."
    show_scene(Scene(right + 400, bottom + 84, f"A table, with arrows down and across. {told}", shapes))


def broadcast_diagram(first: ArrayLike, second: ArrayLike) -> None:
    """Draw `first + second`, with the copies that broadcasting imagines."""
    total = np.add(first, second)
    shapes: list[Shape] = []
    left = 0
    for values, sign in (first, "+"), (second, "="), (total, ""):
        grid = _Grid(f"shape {np.shape(values)}", np.broadcast_to(values, total.shape))
        copies = np.ones(np.atleast_2d(total).shape, dtype=bool)
        rows, columns = np.atleast_2d(values).shape
        copies[:rows, :columns] = False
        shapes += grid.shapes(left, copies=copies)
        shapes.append(Text(left + grid.width + 18, (TOP + grid.bottom) / 2, sign, 26, anchor="middle"))
        left += grid.width + 34
    shapes.append(Text(22, grid.bottom + 18, "The gray numbers are imagined copies.", 14))
    told = f"The shapes {np.shape(first)} and {np.shape(second)} are each repeated to fill {total.shape}"
    show_scene(Scene(left, grid.bottom + 34, f"{told}, and then added, which gives {total.tolist()}.", shapes))
