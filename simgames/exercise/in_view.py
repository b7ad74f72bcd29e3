"""Private parts of an exercise that its markers have missed, and that students would therefore get."""

from collections.abc import Iterator

from nbformat import NotebookNode

from simgames.exercise.labels import has_tag, is_test, is_written
from simgames.exercise.markers import HIDDEN_CASE, MARKER, MARKERS_NOTE, ODD_MARKER, hidden_calls
from simgames.exercise.notebook import Exercise

SPELLING = "BEGIN SOLUTION and END SOLUTION, or BEGIN HIDDEN TESTS and END HIDDEN TESTS"


def _after_the_solution(cell: NotebookNode) -> str:
    """What a written answer's cell has below the line that ends its solution."""
    _, marker, rest = cell.source.rpartition("END SOLUTION")
    is_text = bool(marker) and cell.cell_type != "code" and is_written(cell)
    return rest.partition("\n")[2].strip() if is_text else ""


def _fault(source: NotebookNode, released: NotebookNode) -> str:
    if marker := MARKER.search(released.source) or ODD_MARKER.search(released.source):
        return f"`{marker[0].strip()}` is not a marker, so it hides nothing. Write {SPELLING}, each on its own line."
    if HIDDEN_CASE.search(released.source):
        return "put each q.hidden between ### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
    if rest := _after_the_solution(source):
        return (
            f"students would get what follows END SOLUTION: `{rest[:40]}`. Move it above that line, or if it is for "
            "them, into another cell."
        )
    if (note := MARKERS_NOTE.search(released.source)) and not has_tag(source, "for-students"):
        return (
            f"students would get `{note[0].strip()}` and what follows it. Put that between the answer's BEGIN SOLUTION "
            "and END SOLUTION. If it is for them, give the cell the tag `for-students`."
        )
    return ""


def _tried_in(cell: NotebookNode, exercise: Exercise) -> str:
    """A hidden case that the author has tried in a cell of its own. One that is also an example is no secret."""
    if cell.cell_type != "code" or is_test(cell):
        return ""
    checks = "\n".join(check.source for check in exercise.template.cells if is_test(check))
    examples = "\n".join(
        other.source for other in exercise.released.cells if other.cell_type != "code" or is_test(other)
    )
    tried = [call for call in hidden_calls(checks) if call in cell.source and call not in examples]
    return f"`{tried[0]}` is a hidden case. Delete it here, or give the cell the tag `solution-only`." if tried else ""


def private_parts_in_view(exercise: Exercise) -> Iterator[str]:
    released = {cell.id: cell for cell in exercise.released.cells}
    for number, cell in enumerate(exercise.source.cells, 1):
        if cell.id in released and (fault := _fault(cell, released[cell.id]) or _tried_in(released[cell.id], exercise)):
            yield f"cell {number}: {fault}"
