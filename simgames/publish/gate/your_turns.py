"""A Your turn that somebody has answered, as a lecturer does in front of a class."""

import posixpath
import re
from collections.abc import Container

from simgames.publish.cells import Cell, is_code, source_of, tags_of
from simgames.publish.needs import has_gaps

TASK = re.compile(r"""@checks\.task\(\s*["'](\w+)["']([^)]*)\)""")


def _has_the_answer_in_a_comment(code: str, hints: str) -> bool:
    comments = {"".join(line.strip("# ").split()) for line in code.split("\n") if line.strip().startswith("#")}
    answer = hints.partition("The answer")[2].split("\n")
    return any(
        len(comment) > 10 and comment in ("".join(line.split()) for line in answer if "#" not in line)
        for comment in comments
    )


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
            is_filled_in = is_filled_in and not has_gaps(source_of(above))
            hints = "".join(map(source_of, cells[place + 1 : place + 2]))
            is_filled_in = is_filled_in or (is_own and _has_the_answer_in_a_comment(source_of(above), hints))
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
