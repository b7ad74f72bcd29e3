"""A snapshot of some names and the objects that they point to. It stays as it is when the objects change."""

import dataclasses
import re
from contextlib import suppress
from itertools import islice
from numbers import Number
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

MAX_ITEMS = 13
MAX_ROWS = 10
MAX_OBJECTS = 24
MAX_LETTERS = 26
# Cards are plain numbers, so only a name can tell them from dice or totals. A list of small whole numbers is drawn
# as cards unless its name says otherwise, and a tuple only if its name says so.
NAMES_OF_CARDS = re.compile("card|pile|hand|deck|mine|position")
NAMES_OF_NUMBERS = re.compile("die|dice|roll|count|size|total|value|history|gain|number|held|score|bet|round|money")


class Pointer(NamedTuple):
    to: int  # a key of Memory.objects


Entry = str | Pointer  # a number or a string is written in place, and anything else is pointed to


class Box(NamedTuple):
    """A call or an object. It has either `rows`, each with a label, or `items` side by side."""

    title: str
    rows: list[tuple[str, Entry]]
    items: list[str]
    are_cards: bool = False
    is_running: bool = False


def is_data(value: Any) -> bool:
    return not isinstance(value, ModuleType) and not callable(value)


def _is_simple(value: Any) -> bool:
    return value is None or value is ... or isinstance(value, Number | str | np.generic)


def _short(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, int) and abs(value) >= 10**MAX_LETTERS:
        return "a huge number"
    text = f"{value:.6g}" if isinstance(value, float) and value % 1 else repr(value)
    return text if len(text) <= MAX_LETTERS else text[: MAX_LETTERS - 1] + "…"


def _are_cards(items: Any, name: str) -> bool:
    small = all(type(item) is int and 1 <= item <= 14 for item in islice(items, MAX_ITEMS))
    if NAMES_OF_NUMBERS.search(name):
        return False
    return small and (isinstance(items, list) or bool(NAMES_OF_CARDS.search(name)))


def _remembered(function: FunctionType) -> dict[str, Any]:
    """What a closure remembers, and any default value that calls could change."""
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # the name has no value yet
            found[f"{name} (remembered)"] = cell.cell_contents
    parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
    for name, default in zip(reversed(parameters), reversed(function.__defaults__ or ())):
        if isinstance(default, list | dict | set):
            found[f"{name} (default)"] = default
    return found


class Memory:
    def __init__(self) -> None:
        self.frames: list[Box] = []
        self.objects: list[Box] = []
        self._places: dict[int, int] = {}  # by id

    def add_frame(self, title: str, names: dict[str, Any], is_running: bool = False) -> None:
        rows = [(name, self._entry(value, name)) for name, value in names.items()]
        self.frames.append(Box(title, rows, [], is_running=is_running))

    def _entry(self, value: Any, name: str) -> Entry:
        if _is_simple(value):
            return _short(value)
        if id(value) not in self._places:
            if len(self.objects) == MAX_OBJECTS:
                return f"a {type(value).__name__}"
            place = self._places[id(value)] = len(self.objects)
            self.objects.append(Box("", [], []))  # keeps the place, since an object can contain itself
            self.objects[place] = self._box(value, name)
        return Pointer(self._places[id(value)])

    def _box(self, value: Any, name: str) -> Box:
        title = type(value).__name__
        if isinstance(value, FunctionType):
            # The package's own functions are tools here, and their insides would only distract.
            is_ours = value.__module__.startswith("helpers.")
            return self._table(f"function {value.__name__}", {} if is_ours else _remembered(value), name)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return self._table(title, {f.name: getattr(value, f.name, ...) for f in dataclasses.fields(value)}, name)
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return self._table(title, value._asdict(), name)
        if isinstance(value, dict):
            return self._table(title, {_short(key): item for key, item in islice(value.items(), MAX_ROWS + 1)}, name)
        if isinstance(value, np.ndarray):
            if value.ndim != 1:
                return Box(f"array of shape {value.shape}", [], [])
            title = "array"
            name = "numbers"
        elif not isinstance(value, list | tuple | set):
            return Box(
                f"function {value.__name__}" if callable(value) and hasattr(value, "__name__") else title, [], []
            )
        first = list(islice(value, MAX_ITEMS))
        if not all(map(_is_simple, first)):
            return self._table(title, {f"[{place}]": item for place, item in enumerate(first)}, name)
        more = [f"+{len(value) - MAX_ITEMS}"] if len(value) > MAX_ITEMS else []
        return Box(title if first else f"empty {title}", [], [*map(_short, first), *more], _are_cards(value, name))

    def _table(self, title: str, contents: dict[str, Any], name: str) -> Box:
        shown = islice(contents.items(), MAX_ROWS)
        rows = [(label, self._entry(item, name if label[0] == "[" else label)) for label, item in shown]
        return Box(title, [*rows, ("…", "more")] if len(contents) > MAX_ROWS else rows, [])

    def words(self, entry: Entry, depth: int = 3) -> str:
        """An entry as text, for the reader who cannot see the arrows."""
        if isinstance(entry, str):
            return entry
        box = self.objects[entry.to]
        if box.items:
            return f"{box.title} {' '.join(box.items)}"
        if not box.rows or not depth:
            return box.title
        return f"{box.title} ({', '.join(f'{label}: {self.words(item, depth - 1)}' for label, item in box.rows)})"

    def description(self) -> str:
        first_names: dict[Pointer, str] = {}
        sentences = []
        for frame in self.frames:
            parts = []
            for name, entry in frame.rows:
                if entry in first_names:
                    parts.append(f"{name} is the same object as {first_names[entry]}")
                else:
                    parts.append(f"{name} is {self.words(entry)}")
                if isinstance(entry, Pointer):
                    first_names.setdefault(entry, name)
            sentences.append(f"{frame.title}: {'; '.join(parts) or 'no names'}.")
        return " ".join(sentences)
