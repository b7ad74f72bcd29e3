"""A Your turn that somebody has answered, as a lecturer does in front of a class."""

import ast
import posixpath
import re
from collections.abc import Container

from simgames.publish.cells import Cell, is_code, source_of, tags_of
from simgames.publish.needs import python_tree

TASK = re.compile(r"""@checks\.task\(\s*["'](\w+)["']([^)]*)\)""")


def _has_gaps(code: str) -> bool:
    nodes = list(ast.walk(python_tree(code)))
    has_dots = any(isinstance(node, ast.Constant) and node.value is ... for node in nodes)
    return has_dots or "NotImplementedError" in code or (len(nodes) == 1 and "..." in code)


def _shows_a_tick(outputs: list[dict], task: str) -> bool:
    return any(f"✓ {task}:" in "".join(output.get("text", "")) for output in outputs)


def _run(path: str, cells: list[Cell], files: dict[str, bytes]) -> list[list[dict]]:
    """Each cell's outputs, after Run All."""
    from nbformat.v4 import new_code_cell

    from simgames.runner.run_all import Allowed, run_plainly

    folder = posixpath.dirname(path)
    beside = {posixpath.relpath(name, folder or "."): content for name, content in files.items()}
    beside = {name: content for name, content in beside.items() if not name.startswith(("../", "src/"))}
    copies = [new_code_cell(source_of(cell) if is_code(cell) else "") for cell in cells]
    run_plainly(copies, beside, Allowed())
    return [cell.outputs for cell in copies]


def answered_task(path: str, cells: list[Cell], ours: Container[str], files: dict[str, bytes] | None) -> str:
    """The cell and the name of the first task that has been answered, or nothing.

    `ours` has the code cells that we wrote. If other code speaks of a task, only running the lesson can tell whether
    it passes. That is done among the `files`, if they are given.
    """
    code = [source_of(cell) for cell in cells if is_code(cell) and "check" not in tags_of(cell)]
    own_words = set(re.findall(r"\w+", "\n".join(text for text in code if text not in ours)))
    doubtful = {}
    for place, (above, cell) in enumerate(zip(cells, cells[1:]), 1):
        for task, options in TASK.findall(source_of(cell)) if is_code(cell) else []:
            is_own = "your-turn" in tags_of(above) and source_of(above) not in ours
            is_filled_in = is_own and "repair" not in options and source_of(cell) in ours
            is_filled_in = is_filled_in and not _has_gaps(source_of(above))
            if is_filled_in or (task in own_words and _shows_a_tick(cell.get("outputs", []), task)):
                return f"cell {place}, {task}"
            if task in own_words:
                doubtful[task] = place
    if doubtful and files is not None:
        outputs = _run(path, cells[: max(doubtful.values()) + 1], files)
        for task, place in doubtful.items():
            if _shows_a_tick(outputs[place], task):
                return f"cell {place}, {task}"
    return ""
