"""Saved outputs that the code which goes out did not make. Something private was run, and then taken out again."""

import re
from collections.abc import Collection, Iterator

from simgames.publish.cells import Cell, is_code, source_of, tags_of
from simgames.publish.contents import Course
from simgames.publish.gate.answers import in_words
from simgames.publish.gate.reading import Doubt, Inner, notebook_cells
from simgames.publish.gate.stock import stock_texts
from simgames.publish.needs import defined_in, used_in

SHORTEST_LINE = 5  # words. A shorter line could be in an output by chance.
LARGEST_FILE = 1_000_000  # bytes. A person's notes are smaller.


def _shows_a_result(cell: Cell) -> bool:
    """Code with gaps can show only an error, `None` or `Ellipsis`."""
    shown = [output for output in cell.get("outputs", []) if output.get("output_type") != "error"]
    return any(not re.search("Ellipsis|None", str(output)) for output in shown)


def _is_blank(code: str) -> bool:
    return re.sub(r"#.*|\s", "", code) in ("", "pass")


def output_without_code(cells: list[Cell]) -> int:
    """The number of the first cell that has been emptied and still shows something, or 0."""
    return next((at for at, cell in enumerate(cells, 1) if _is_blank(source_of(cell)) and _shows_a_result(cell)), 0)


def leftover_output(cells: list[Cell], unfinished: Collection[int]) -> int:
    """The number of the first cell whose output needs an answer, or 0. The `unfinished` places have gaps."""
    unwritten: set[str] = set()  # the names that those tasks define, and whatever is made from them
    for place, cell in enumerate(cells):
        code = source_of(cell)
        if not is_code(cell) or "for-students" in tags_of(cell):
            continue
        if unwritten.isdisjoint(re.findall(r"\w+", code)) and place not in unfinished:
            continue
        needs_an_answer = place in unfinished or bool(unwritten & (used_in(code) - defined_in(code)))
        if needs_an_answer and _shows_a_result(cell) and "@checks." not in code:
            return place + 1
        if needs_an_answer:
            unwritten |= defined_in(code)
        else:
            unwritten -= defined_in(code)
    return 0


def _lines(text: str) -> set[str]:
    """Those with enough words, and not only numbers."""
    lines = map(in_words, text.split("\n"))
    return {line for line in lines if len(re.findall(r"[^\W\d]{2,}", line)) >= SHORTEST_LINE}


def printed_from_private_files(course: Course, file: Inner) -> Iterator[Doubt]:
    """A cell may once have printed a file that stays back. What its notebook's own code spells out is no secret."""
    cells = notebook_cells(file) if course.has_own_lessons else []
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    texts = ["".join(output.get("text") or output.get("data", {}).get("text/plain", "")) for output in outputs]
    printed = in_words("\n".join(text for text in texts if text not in stock_texts()).replace("\\n", "\n"))
    own_words = in_words("\n".join(map(source_of, cells))) if printed else ""
    for path in course.other_files if printed else []:
        private = course.root / path
        if not course.is_listed(path) and not path.endswith(".ipynb") and private.stat().st_size <= LARGEST_FILE:
            lines = _lines(private.read_text("utf-8", "replace"))
            if shown := sorted(line for line in lines if line in printed and line not in own_words):
                yield Doubt(path, f"has a saved output from {path}, which is not on the list: `{shown[0][:60]}`")
