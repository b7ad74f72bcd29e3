"""Put a student's work back into the released notebook, whatever has happened to their copy of it.

Our cells come from the exercise, so editing or deleting them changes nothing. The student's answers go into
the answer cells, and any cells that they added stay beside them.
"""

import copy
import re
from collections import defaultdict
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import is_solution

from .exercises import CHECK, Exercise, grade_id, is_skipped, is_test
from .files import Problem

DEFINITION = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)
ASSIGNMENT = re.compile(r"^(\w+)\s*(?::[^=\n]+)?=(?!=)", re.MULTILINE)
IMPORT = re.compile(r"^(?:import|from) [^(\n]*$", re.MULTILINE)


class Rebuilt(NamedTuple):
    notebook: NotebookNode
    guesses: list[str]
    recognized: int  # how many answer cells and tests the submission showed a trace of


def _gist(cell: NotebookNode) -> str:
    """A cell's source without what no one would call a change: white space, and comment lines in code."""
    source = re.sub(r"(?m)^\s*#.*$", "", cell.source) if cell.cell_type == "code" else cell.source
    return "".join(source.split())


def _names(cell: NotebookNode) -> set[str]:
    return set(DEFINITION.findall(cell.source) or ASSIGNMENT.findall(cell.source))


class _Matching:
    """A *slot* is the index of a cell in the exercise, and a *place* is the index of one in the submission."""

    def __init__(self, exercise: Exercise, cells: list[NotebookNode]) -> None:
        self.exercise, self.cells, self.ours = exercise, cells, exercise.released.cells
        self.gists, self.our_gists = [_gist(cell) for cell in cells], [_gist(cell) for cell in self.ours]
        self.guesses: list[str] = []
        self.labelled: dict[int, int] = {}  # places whose label or id names a slot
        self.slots: dict[int, int] = {}  # those, and places recognized by their source
        by_label = {grade_id(cell): slot for slot, cell in enumerate(self.ours) if grade_id(cell)}
        by_id = {cell.id: slot for slot, cell in enumerate(self.ours)}
        last = -1
        for place, cell in enumerate(cells):
            slot = by_label.get(cell.metadata.was.grade_id, by_id.get(cell.metadata.was.id))
            if slot is not None:
                self.labelled[place] = slot
            elif alike := [s for s, gist in enumerate(self.our_gists) if gist and gist == self.gists[place]]:
                slot = next((s for s in alike if s > last), alike[-1])
            elif check := CHECK.search(cell.source):
                slot = by_label.get(check[1])
            if slot is not None:
                self.slots[place] = last = slot

    def is_unchanged(self, place: int) -> bool:
        return place in self.slots and self.gists[place] == self.our_gists[self.slots[place]]

    def _own(self, slot: int) -> list[int]:
        return [p for p, s in self.labelled.items() if s == slot and self.gists[p] and not self.is_unchanged(p)]

    def code_answer(self, slot: int) -> int | None:
        """The last cell that defines the answer before its test: the one that Run All would have checked."""
        solution = next(cell for cell in self.exercise.source.cells if grade_id(cell) == grade_id(self.ours[slot]))
        names = _names(self.ours[slot]) or _names(solution)
        own = self._own(slot)
        changed = [
            p
            for p, cell in enumerate(self.cells)
            if (cell.cell_type == "code" or p in own) and not self.is_unchanged(p)
        ]
        defining, assigning = (
            [p for p in changed if names & set(form.findall(self.cells[p].source))] for form in (DEFINITION, ASSIGNMENT)
        )
        places = sorted({*defining, *(p for p in assigning if p in own)}) or own or assigning
        if not places:
            return None
        test = next((s for s in range(slot, len(self.ours)) if is_test(self.ours[s])), slot)
        end = max((p for p, s in self.slots.items() if s == test), default=len(self.cells))
        place = max((p for p in places if p <= end), default=places[-1])
        name = "/".join(sorted(names)) or grade_id(self.ours[slot])
        if len({self.gists[p] for p in places}) > 1:
            self.guesses.append(f"{name} is defined {len(places)} times, and we took cell {place + 1}")
        elif not set(places) & set(own):
            self.guesses.append(f"{name} was found by its name, in cell {place + 1}")
        return place

    def written_answer(self, slot: int) -> list[int]:
        """Its own cell, and any prose that was added between its question and the next."""
        start = max((p for p, s in self.slots.items() if s == slot - 1), default=None)
        places = self._own(slot)
        if start is None:
            start = min((p for p, s in self.slots.items() if s == slot), default=len(self.cells))
        for place in range(start + 1, len(self.cells)):
            if self.slots.get(place, slot) != slot:
                break
            cell = self.cells[place]
            if place not in self.slots and cell.source.strip() and (cell.cell_type != "code" or not places):
                places.append(place)
        if len({self.gists[p] for p in places}) > 1 or (places and not self._own(slot)):
            self.guesses.append(
                f"{grade_id(self.ours[slot])} was taken from cell {', '.join(str(p + 1) for p in sorted(places))}"
            )
        return sorted(places)


def _added(cell_type: str, source: str, name: object) -> NotebookNode:
    make = nbformat.v4.new_code_cell if cell_type == "code" else nbformat.v4.new_markdown_cell
    return make(source, id=f"added-{name}")


def rebuild(exercise: Exercise, submitted: NotebookNode) -> Rebuilt:
    cells, notebook = submitted.cells, copy.deepcopy(exercise.template)
    matching, answers = _Matching(exercise, cells), dict[int, int]()
    before, after = defaultdict[int, list[NotebookNode]](list), defaultdict[int, list[NotebookNode]](list)
    for slot, cell in enumerate(notebook.cells):
        if not is_solution(cell):
            continue
        if cell.cell_type != "code":
            places = [place for place in matching.written_answer(slot) if place not in answers]
            cell.source = "\n\n".join(dict.fromkeys(cells[place].source for place in places)) or cell.source
            answers |= dict.fromkeys(places, slot)
        elif (place := matching.code_answer(slot)) is not None:
            if missing := [line for line in IMPORT.findall(cell.source) if line not in cells[place].source]:
                before[slot].append(_added("code", "\n".join(missing), f"imports-{slot}"))
            cell.source = "# This answer is in an earlier cell." if place in answers else cells[place].source
            answers.setdefault(place, slot)

    # An added cell goes right after the answer that it followed, or else before whatever came next.
    waiting, last_answer = list[NotebookNode](), None
    for place, cell in enumerate(cells):
        at = answers.get(place, matching.slots.get(place))
        ours = notebook.cells[at] if at is not None else None
        changed = place not in answers and cell.source.strip() and not matching.is_unchanged(place)
        if changed and not (ours and (is_test(ours) or is_skipped(ours))):
            added = _added(cell.cell_type, cell.source, place)
            if at is not None and ours and not is_solution(ours):  # one of our cells, edited: run theirs after it
                after[at].append(added)
            else:
                (waiting if last_answer is None else after[last_answer]).append(added)
                continue
        if at is not None and ours and (place in answers or not is_solution(ours)):
            before[at] += waiting
            waiting, last_answer = [], at if place in answers else None
    # A demonstration that the student has built on may hold their helpers.
    for place, slot in matching.slots.items():
        if (
            is_skipped(notebook.cells[slot])
            and place not in answers
            and _names(cells[place]) - _names(notebook.cells[slot])
        ):
            after[slot].append(_added(cells[place].cell_type, cells[place].source, place))

    found = {*answers.values(), *matching.slots.values()}
    recognized = sum(is_test(notebook.cells[slot]) or is_solution(notebook.cells[slot]) for slot in found)
    notebook.cells = [
        c for slot, cell in enumerate(notebook.cells) for c in (*before[slot], cell, *after[slot])
    ] + waiting
    guesses = matching.guesses
    if guesses and not matching.labelled:
        guesses = [
            "its cells have no labels, so answers were found by name and place",
            *(g for g in guesses if " times" in g),
        ]
    return Rebuilt(notebook, [] if "script" in submitted.metadata.simgames else guesses, recognized)


def check_exercise(exercise: Exercise, submitted: NotebookNode, rebuilt: Rebuilt) -> None:
    """Raise Problem if this is not a notebook of this exercise. What it holds counts for more than its label."""
    claimed = submitted.metadata.simgames.get("exercise", exercise.name)
    if claimed != exercise.name and rebuilt.recognized < len(exercise.points):
        raise Problem(f"wrong exercise: this is {claimed[:40]}, not {exercise.name}")
    if not rebuilt.recognized:
        wanted = (
            f"it does not define {exercise.entry}" if exercise.entry else f"it holds no question of {exercise.name}"
        )
        raise Problem(f"wrong exercise: {wanted}")
