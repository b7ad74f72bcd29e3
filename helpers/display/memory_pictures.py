"""Draw a snapshot of memory: the names on the left, and arrows to the objects on the right."""

from . import cards
from .memory import Box, Memory, Pointer
from .scene import FAINT, GOLD, INK, LINE_COLORS, MONO_WIDTH, PAPER, Line, Point, Rect, Shape, Text, arrow, dot

SIZE = 15  # of the letters
LETTER = SIZE * MONO_WIDTH
TITLE = 22
ROW = 26
GAP = 10
ARROW_ROOM = 64
CALL_FILL = "#e3eef8"
OBJECT_FILL = "#f4f4f0"


def _item_width(box: Box, item: str) -> float:
    is_card = box.are_cards and item[0] != "+"
    return cards.SMALL_WIDTH + 3 if is_card else max(30, LETTER * len(item) + 14)


def _label_width(box: Box) -> float:
    return LETTER * max((len(label) for label, _ in box.rows), default=0) + 16


def _size(box: Box) -> Point:
    title_width = 8.4 * len(box.title) + 18
    if box.items:
        width = sum(_item_width(box, item) for item in box.items) + 10
        return max(title_width, width), TITLE + (cards.SMALL_HEIGHT if box.are_cards else ROW) + 5
    values = max((LETTER * len(entry) for _, entry in box.rows if isinstance(entry, str)), default=0)
    return max(title_width, _label_width(box) + max(24, values + 12)), TITLE + ROW * len(box.rows) + 3


def _row_middle(place: Rect, number: int) -> float:
    return place.y + TITLE + ROW * (number + 0.5)


def _contents(box: Box, place: Rect) -> list[Shape]:
    shapes: list[Shape] = [place, Text(place.x + 8, place.y + 12, box.title, 13, bold=True)]
    x = place.x + 6
    top = place.y + TITLE
    for item in box.items:
        width = _item_width(box, item)
        if box.are_cards and item[0] != "+":
            shapes += cards.small_card(x, top, item)
        else:
            shapes.append(Rect(x, top, width, ROW, PAPER, "#777777"))
            shapes.append(Text(x + width / 2, top + ROW / 2, item, SIZE, anchor="middle", mono=True))
        x += width
    for number, (label, entry) in enumerate(box.rows):
        y = _row_middle(place, number)
        shapes.append(Line([(place.x + 4, y - ROW / 2), (place.x + place.width - 4, y - ROW / 2)], FAINT, 1))
        shapes.append(Text(place.x + 8, y, label, SIZE, bold=label == "returns", mono=True))
        if isinstance(entry, str):
            shapes.append(Text(place.x + place.width - 8, y, entry, SIZE, LINE_COLORS[0], "end", True, mono=True))
    return shapes


class _Layout:
    """Each object goes to the right of the first row that points to it, and as little below that row as fits."""

    def __init__(self, memory: Memory, top: float) -> None:
        self.memory = memory
        self.top = top
        self.placed: list[tuple[Box, Rect]] = []
        self.places: dict[int, Rect] = {}
        width = max(_size(frame)[0] for frame in memory.frames)
        y = top
        for frame in memory.frames:
            edge = (GOLD, 4) if frame.is_running else (INK, 1)
            self.placed.append((frame, Rect(12, y, width, _size(frame)[1], CALL_FILL, *edge, radius=5)))
            y += _size(frame)[1] + GAP
        for frame, place in list(self.placed):
            self._place_objects_of(frame, place)

    def _place_objects_of(self, owner: Box, owners_place: Rect) -> None:
        for number, (_, entry) in enumerate(owner.rows):
            if isinstance(entry, Pointer) and entry.to not in self.places:
                box = self.memory.objects[entry.to]
                x = owners_place.x + owners_place.width + ARROW_ROOM
                y = max(self.top, _row_middle(owners_place, number) - _size(box)[1] / 2)
                place = Rect(x, y, *_size(box), OBJECT_FILL, INK, radius=5)
                # Going below everything that reaches this far right keeps arrows from passing behind boxes.
                bottoms = [other.y + other.height + GAP for _, other in self.placed if _in_the_way(other, place)]
                place = place._replace(y=max([y, *bottoms]))
                self.places[entry.to] = place
                self.placed.append((box, place))
                self._place_objects_of(box, place)


def _in_the_way(other: Rect, place: Rect) -> bool:
    return other.x + other.width + GAP > place.x and other.x < place.x + place.width + GAP


def memory_shapes(memory: Memory, top: float) -> tuple[list[Shape], int, int]:
    """The drawing, its right edge and its bottom edge."""
    layout = _Layout(memory, top)
    shapes = [shape for box, place in layout.placed for shape in _contents(box, place)]
    for box, place in layout.placed:
        for number, (_, entry) in enumerate(box.rows):
            if isinstance(entry, Pointer):
                start = (place.x + place.width - 14, _row_middle(place, number))
                target = layout.places[entry.to]
                side = target.x - 2 if target.x > start[0] else target.x + target.width + 2
                end = side, min(max(start[1], target.y + 11), target.y + target.height - 11)
                shapes += [dot(*start, 4, INK), *arrow(start, end)]
    right = max(place.x + place.width for _, place in layout.placed)
    bottom = max(place.y + place.height for _, place in layout.placed)
    return shapes, int(right) + 12, int(bottom) + 10
