"""The functions that an exercise asks for, as the gate knows them under other names."""

import ast
import copy
import re
import textwrap
from collections.abc import Collection, Iterator
from typing import NamedTuple

from simgames.exercise.markers import CHECK
from simgames.publish.cells import cells_of, is_code, read_json_notebook, source_of
from simgames.publish.gate.answers import REGION, regions_of
from simgames.publish.gate.tryouts import Checks
from simgames.publish.needs import has_gaps, python_tree

SMALLEST_SHAPE = 12  # nodes of syntax. A smaller function, such as `return 2 * n`, could be anywhere by chance.


class Function(NamedTuple):
    name: str
    signature: str  # its name, and how many parameters it has
    shape: str  # its code, with its own names replaced by numbers. Empty if it is too small to know.


def _shape(function: ast.FunctionDef, body: list[ast.stmt]) -> str:
    tree = ast.Module(copy.deepcopy(body), [])
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    own = [function.name, *(argument.arg for argument in function.args.args)]
    own += [name.id for name in names if isinstance(name.ctx, ast.Store)]
    numbers = {name: number for number, name in enumerate(dict.fromkeys(own))}
    for name in names:
        name.id = f"_{numbers[name.id]}" if name.id in numbers else name.id
    return ast.unparse(tree) if len(list(ast.walk(tree))) >= SMALLEST_SHAPE else ""


def finished_functions(code: str) -> Iterator[Function]:
    """Each function here that has no gap left to fill."""
    for node in ast.walk(python_tree(textwrap.dedent(code))) if "def " in code else []:
        if isinstance(node, ast.FunctionDef):
            body = node.body[bool(ast.get_docstring(node)) :]
            if body and not has_gaps(ast.unparse(node)):
                yield Function(node.name, f"{node.name}/{len(node.args.args)}", _shape(node, body))


def _is_a_check(code: str) -> bool:
    return ("@checks.question" in code or "assert " in code) and "BEGIN SOLUTION" not in code


def checks_of(exercise: str, source: bytes, asked: Collection[str]) -> Checks:
    """An exercise's checks of these functions. One that is checked in several cells must pass them all."""
    code = [source_of(cell) for cell in cells_of(exercise, source) if is_code(cell)]
    tests = {name: [text for text in code if _is_a_check(text) and re.search(rf"\b{name}\b", text)] for name in asked}
    for name, texts in tests.items():  # a later question may use this answer, and its check is slow for nothing
        tests[name] = [text for text in texts if name in CHECK.findall(text)] or texts
    checks = [(name, "\n".join(tests[name])) for name in sorted(tests) if tests[name]]
    return Checks(exercise, [text for text in code if not _is_a_check(text)], checks)


def functions_asked_for(exercise: str, source: bytes) -> set[Function]:
    """A tournament's entry is left out, since lessons show many strategies of the same name."""
    notebook = read_json_notebook(exercise, source)
    if notebook.get("metadata", {}).get("simgames", {}).get("entry"):
        return set()
    checks = "\n".join(source_of(cell) for cell in notebook["cells"] if is_code(cell) and _is_a_check(source_of(cell)))
    asked = {*re.findall(r"(\w+)\(", checks), *CHECK.findall(checks)} - {"_check"}
    found: set[Function] = set()
    answers = [cell for cell in notebook["cells"] if is_code(cell) and "SOLUTION" in dict(regions_of(cell))]
    for answer in map(source_of, answers):
        with_gaps = REGION.sub(lambda region: region[0].partition("#")[0] + "...", answer)
        given = set(finished_functions(with_gaps)) if with_gaps != answer else set()
        names = asked.intersection(re.findall(r"(?m)^def (\w+)", answer))  # an inner function is nobody's question
        found |= {function for function in finished_functions(answer) if function.name in names} - given
    return found
