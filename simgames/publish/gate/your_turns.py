"""A Your turn that somebody has answered, as a lecturer does in front of a class."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from itertools import pairwise

from simgames.files import COURSE
from simgames.publish.cells import Cell, cells_of, is_code, source_of, tags_of
from simgames.publish.needs import has_gaps
from simgames.publish.route import read_route

TASK = re.compile(r"""@checks\.task\(\s*["'](\w+)""")
SHORTEST_ANSWER = 25  # characters. Any less could be in another cell by chance.
FENCED = re.compile(r"(?ms)^```\w*\n(.*?)^```")
COMMENTED_CODE = re.compile(r"(?m)^( *)# ?(?= *(?:def \w+\(|return\b.*[(\[+*=<>]|[\w, \[\]]+ [-+*]?= |[\w.]+\(.*\)$))")


def _code_in(cell: Cell) -> str:
    """A cell's code, with any that has been commented out, or shown in a fence."""
    if not is_code(cell):
        return "\n".join(FENCED.findall(source_of(cell)))
    return COMMENTED_CODE.sub(r"\1", source_of(cell))


def _lines(code: str) -> list[str]:
    return list(filter(None, ("".join(line.partition("#")[0].split()) for line in code.split("\n"))))


def _telling_lines(cells: list[Cell], starter: int) -> set[str]:
    """The lines by which we know a task's folded answer under any name. Those that it starts with are no sign of it."""
    hints = next((source_of(cell) for cell in cells[starter:] if "hints" in tags_of(cell)), "")
    answer = "\n".join(FENCED.findall(hints.partition("The answer")[2]))
    telling = set(_lines(answer)) - set(_lines(source_of(cells[starter])))
    return telling if len("".join(telling)) >= SHORTEST_ANSWER else set()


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


@cache
def _starters() -> dict[str, list[str]]:
    """By each stock task's name, the code that it starts from. A few names are used in several lessons."""
    found = defaultdict(list)
    for stop in (stop for stop in read_route() if not stop.is_exercise):
        cells = cells_of(stop.path, (COURSE / stop.path).read_bytes())
        for starter, check in pairwise(cells):
            for task in TASK.findall(source_of(check)) if is_code(check) else []:
                found[task].append("".join(source_of(starter).split()))
    return found


def answered_in_export(texts: list[str]) -> str:
    """For a lesson that has been saved as a page or a script: a task whose check is here without its starter code."""
    whole = "".join("".join(texts).split())
    tasks = [task for task in TASK.findall(whole) if task in _starters()]
    return next((task for task in tasks if not any(starter in whole for starter in _starters()[task])), "")


def answered_task(path: str, cells: list[Cell], ours: Collection[str], files: dict[str, bytes] | None) -> str:
    """The cell and the name of the first task that has been answered, or nothing.

    `ours` has the cells that we wrote. One of our tasks has been answered if its code has changed at all. Of an
    instructor's own, only running it can tell, which is done among the `files` if they are given.
    """
    changed = {
        place: cell
        for place, cell in enumerate(cells)
        if source_of(cell) not in ours and not {"check", "hints", "for-students"} & set(tags_of(cell))
    }
    to_run = {}
    for place, check in enumerate(cells) if changed else []:
        for task in TASK.findall(source_of(check)) if is_code(check) else []:
            starter = max((at for at in range(place) if "your-turn" in tags_of(cells[at])), default=place - 1)
            is_our_task = source_of(check) in ours
            defines_it = re.compile(rf"(?m)^(?:def {task}\(|{task} *=[^=])")
            telling = _telling_lines(cells, starter)
            for at, cell in changed.items():
                code = _code_in(cell)
                if at == starter and is_our_task:
                    is_answered = _lines(code) not in (
                        _lines(COMMENTED_CODE.sub(r"\1", text)) for text in ours if task in text
                    )
                else:
                    is_answered = (is_our_task or at > starter) and bool(defines_it.search(code)) and not has_gaps(code)
                is_answered = is_answered or (at >= starter and bool(telling) and telling <= set(_lines(code)))
                if is_answered or (at == starter and _shows_a_tick(check.get("outputs", []), task)):
                    return f"cell {at + 1}, {task}"
            if starter in changed and not is_our_task:
                to_run[task] = place
    if to_run and files is not None:
        outputs = _run(path, cells[: max(to_run.values()) + 1], files)
        for task, place in to_run.items():
            if _shows_a_tick(outputs[place], task):
                return f"cell {place}, {task}"
    return ""
