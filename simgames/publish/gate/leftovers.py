"""Saved outputs that the code which goes out did not make. An answer was run, and then taken out again."""

import re
from collections.abc import Collection

from simgames.publish.cells import Cell, is_code, source_of, tags_of
from simgames.publish.needs import defined_in, used_in


def _shows_a_result(cell: Cell) -> bool:
    """Code with gaps can show only an error, `None` or `Ellipsis`."""
    shown = [output for output in cell.get("outputs", []) if output.get("output_type") != "error"]
    return any(not re.search("Ellipsis|None", str(output)) for output in shown)


def _is_blank(code: str) -> bool:
    return re.sub(r"#.*|\s", "", code) in ("", "pass")


def leftover_output(cells: list[Cell], unfinished: Collection[int]) -> int:
    """The number of the first cell with such an output, or 0. `unfinished` has the places of the tasks with gaps."""
    unwritten: set[str] = set()  # the names that those tasks define, and whatever is made from them
    for place, cell in enumerate(cells):
        code = source_of(cell)
        if not is_code(cell) or "for-students" in tags_of(cell):
            continue
        if unwritten.isdisjoint(re.findall(r"\w+", code)) and place not in unfinished and not _is_blank(code):
            continue
        needs_an_answer = place in unfinished or bool(unwritten & (used_in(code) - defined_in(code)))
        if (needs_an_answer or _is_blank(code)) and _shows_a_result(cell) and "@checks." not in code:
            return place + 1
        if needs_an_answer:
            unwritten |= defined_in(code)
        else:
            unwritten -= defined_in(code)
    return 0
