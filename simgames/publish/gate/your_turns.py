"""A Your turn that somebody has answered, as a lecturer does in front of a class."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import chain, count, pairwise, takewhile
from typing import NamedTuple

from simgames.files import COURSE
from simgames.publish.cells import Cell, cells_of, is_code, source_of, tags_of
from simgames.publish.gate.comments import uncommented
from simgames.publish.gate.functions import finished_functions
from simgames.publish.gate.leftovers import leftover_output
from simgames.publish.gate.reading import Text
from simgames.publish.gate.stock import taught_functions
from simgames.publish.gate.tryouts import Checks, definitions_in, first_to_pass
from simgames.publish.markdown import code_blocks
from simgames.publish.needs import has_gaps
from simgames.publish.route import read_route

TASK = re.compile(r"""@checks\.task\(\s*["'](\w+)""")
SHORTEST_ANSWER = 25  # characters. Any less could be in another cell by chance.
# A line that begins by setting a task: a heading, or words in bold.
SETS_A_TASK = re.compile(r"(?im)^\W*(?:your turn|find out)\b")
ANSWER_IN_A_COMMENT = re.compile(r"(?i)#+ *(?:the )?(?:answer|ans|solution|soln?|key) *(?:[:=]|is\b) *[^\s.?_]")


def _code_in(cell: Cell) -> str:
    """A cell's code, with any that has been commented out, shown in a fence, or set aside as a raw cell."""
    if cell["cell_type"] == "markdown":
        return "\n".join(code_blocks(source_of(cell)))
    return uncommented(source_of(cell))


def _lines(code: str) -> list[str]:
    return list(filter(None, ("".join(line.partition("#")[0].split()) for line in code.split("\n"))))


def _telling_lines(cells: list[Cell], starter: int) -> set[str]:
    """The lines by which we know a task's folded answer under any name. Those that it starts with are no sign of it."""
    hints = next((source_of(cell) for cell in cells[starter:] if "hints" in tags_of(cell)), "")
    answer = "\n".join(code_blocks(hints.partition("The answer")[2]))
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


class Task(NamedTuple):
    """A task's name, and the places of its cells."""

    name: str
    starter: int
    check: int


def _checked_tasks(cells: list[Cell]) -> Iterator[Task]:
    for place, check in enumerate(cells):
        for name in TASK.findall(source_of(check)) if is_code(check) else []:
            starter = max((at for at in range(place) if "your-turn" in tags_of(cells[at])), default=place - 1)
            yield Task(name, starter, place)


def _is_the_lessons_own(code: str) -> bool:
    """Some of our lessons go on to show their own version of a task, and an instructor may edit that."""
    signatures = {function.signature for function in finished_functions(code)}
    return bool(signatures) and signatures <= taught_functions()


def _answers(cells: list[Cell], at: int, task: Task, ours: Collection[str]) -> bool:
    """Does the cell at this place, which we did not write, answer the task?"""
    code = _code_in(cells[at])
    check = cells[task.check]
    is_our_task = source_of(check) in ours
    if is_our_task and task.starter <= at < task.check:
        as_we_wrote_it = [_lines(uncommented(text)) for text in ours if task.name in text]
        if _lines(code) not in [[], *as_we_wrote_it]:
            return True
    elif is_our_task or at > task.starter:
        defines_it = re.search(rf"(?m)^(?:def {task.name}\(|{task.name} *=[^=])", code)
        if defines_it and not has_gaps(code):
            return True
    telling = _telling_lines(cells, task.starter)
    if at >= task.starter and telling and telling <= set(_lines(code)):
        return at < task.check or not _is_the_lessons_own(code)
    return at == task.starter and _shows_a_tick(check.get("outputs", []), task.name)


def _added_beside(cells: list[Cell], task: Task, changed: list[int]) -> Iterator[int]:
    """The finished code in new cells next to one of our tasks. A lecturer may answer it there, under any name."""
    has_hints = any("hints" in tags_of(cell) for cell in cells[task.check + 1 : task.check + 2])
    new_code = {at for at in changed if is_code(cells[at])}
    above = takewhile(new_code.__contains__, range(task.starter - 1, -1, -1))
    below = takewhile(new_code.__contains__, count(task.check + 1 + has_hints))
    return (at for at in chain(above, below) if _is_finished_code(cells[at]) and "your-turn" not in tags_of(cells[at]))


def _is_finished_code(cell: Cell) -> bool:
    lines = _lines(source_of(cell))
    return is_code(cell) and bool(lines) and "pass" not in lines and not has_gaps(source_of(cell))


def _task_cells(cells: list[Cell], tasks: list[Task]) -> list[int]:
    """The places of the cells that the reader is to write in, whether or not they have a check."""
    starters = {task.starter for task in tasks}
    below_a_heading = {
        at + 1 for at, cell in enumerate(cells) if not is_code(cell) and SETS_A_TASK.search(source_of(cell))
    }
    return [
        at
        for at, cell in enumerate(cells)
        if is_code(cell) and not TASK.search(source_of(cell))
        if at in starters or at in below_a_heading or "your-turn" in tags_of(cell)
    ]


def _is_answered_in_a_comment(code: str) -> bool:
    """Does a comment say that it is the answer, or fill a gap? One that only tries the answer out does neither."""
    put_back = set(uncommented(code).split("\n")) - set(code.split("\n"))
    gaps = re.findall(r"(?m)^\s*(\w+) *=.*(?:\.\.\.|None)", code)
    is_blank = not _lines(code)
    name = r"\w+" if is_blank else "|".join(gaps) or "(?!)"
    fills_a_gap = re.compile(rf"\s*(?:return\b *\S|(?:{name}) *=[^=])")
    is_filled = any(fills_a_gap.match(line) and "..." not in line for line in put_back)
    return is_filled or bool(ANSWER_IN_A_COMMENT.search(code))


def _answered_by_its_text(
    cells: list[Cell], tasks: list[Task], changed: list[int], ours: Collection[str]
) -> Iterator[str]:
    """One of our tasks has been answered if its code has changed at all. So has one with no check and no gaps."""
    for task in tasks:
        yield from (f"cell {at + 1}, {task.name}" for at in changed if _answers(cells, at, task, ours))
        if source_of(cells[task.check]) in ours:
            yield from (f"cell {at + 1}, beside {task.name}" for at in _added_beside(cells, task, changed))
    with_a_check = {task.starter for task in tasks}
    for at in filter(changed.__contains__, _task_cells(cells, tasks)):
        if at not in with_a_check and _is_finished_code(cells[at]):
            yield f"cell {at + 1}"
        if _is_answered_in_a_comment(source_of(cells[at])):
            yield f"a comment in cell {at + 1}"


def _answered_by_a_function(cells: list[Cell], tasks: list[Task], changed: list[int]) -> Iterator[str]:
    """Under any name, from the task's own cell on. What stands above a task is the lesson's example for it."""
    for task in tasks:
        below = [Text(f"cell {at + 1}", _code_in(cells[at])) for at in changed if at >= task.starter]
        definitions = [each for code in below for each in definitions_in(code) if not _is_the_lessons_own(each.code)]
        if definitions and f"def {task.name}(" in source_of(cells[task.starter]):
            code = [source_of(cell) for cell in cells if is_code(cell) and not TASK.search(source_of(cell))]
            above = [text for text in map(source_of, cells[: task.check]) if text in code]
            checks = Checks("", above, [(task.name, source_of(cells[task.check]))])
            if found := first_to_pass(definitions, code, [checks], {}):
                yield f"{found[0].name}{found[0].where} passes the check of {task.name}"


def _answered_when_run(path: str, cells: list[Cell], tasks: list[Task], files: dict[str, bytes]) -> Iterator[str]:
    outputs = _run(path, cells[: tasks[-1].check + 1], files) if tasks else []
    yield from (f"cell {task.check}, {task.name}" for task in tasks if _shows_a_tick(outputs[task.check], task.name))


def answered_task(path: str, cells: list[Cell], ours: Collection[str], files: dict[str, bytes] | None) -> str:
    """Where the first task that has been answered is, or nothing.

    `ours` has the cells that we wrote. Only its check can tell whether an instructor's own task has been answered, and
    that is run among the `files`, if they are given.
    """
    tasks = list(_checked_tasks(cells))
    unfinished = [at for at in _task_cells(cells, tasks) if has_gaps(source_of(cells[at]))]
    if number := leftover_output(cells, unfinished):
        return f"the saved output of cell {number}"
    changed = [
        place
        for place, cell in enumerate(cells)
        if source_of(cell) not in ours and not {"check", "hints", "for-students"} & set(tags_of(cell))
    ]
    own_tasks = [task for task in tasks if task.starter in changed and source_of(cells[task.check]) not in ours]
    found = chain(
        _answered_by_its_text(cells, tasks, changed, ours),
        _answered_by_a_function(cells, tasks, changed),
        [] if files is None else _answered_when_run(path, cells, own_tasks, files),
    )
    return next(found, "")
