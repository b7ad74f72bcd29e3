"""Find the code of a student's answer, and walk through it."""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any, NamedTuple

LOOPS = ast.For | ast.While


class Code(NamedTuple):
    """One function, as it stands in its cell."""

    tree: ast.FunctionDef
    lines: list[str]  # of the whole cell
    notebook: dict[str, Any]

    def quote(self, node: ast.stmt | ast.expr) -> str:
        """The line on which a node starts. Notebooks hide line numbers, so hints quote the line itself."""
        return f"`{self.lines[node.lineno - 1].strip()}`"

    @property
    def parameters(self) -> list[str]:
        return [parameter.arg for parameter in self.tree.args.args]

    @property
    def is_test(self) -> bool:
        return "test" in self.tree.name.split("_")

    @property
    def local_names(self) -> set[str]:
        return _names_bound(ast.walk(self.tree))

    @property
    def global_names(self) -> set[str]:
        """The names that it reads from the notebook."""
        return names_read(self.tree) - self.local_names - {function.name for function in self.find(ast.FunctionDef)}

    def inner_function_assigns(self, name: str) -> bool:
        """Do this function and a function inside it each have a `name` of their own?"""
        inner = [node for node in self.find(ast.FunctionDef) if node is not self.tree]
        return name in _names_bound(own_nodes(self.tree)) and any(name in _names_bound(ast.walk(f)) for f in inner)

    def find(self, kind: Any) -> list[Any]:
        """Every node of this kind, in the order of the lines. Inner functions count."""
        found: list[Any] = [node for node in ast.walk(self.tree) if isinstance(node, kind)]
        return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def _code_of(function: Any, notebook: dict[str, Any]) -> Code | None:
    function = inspect.unwrap(function) if hasattr(function, "cache_info") else function
    if not isinstance(function, FunctionType) or function.__globals__ is not notebook:
        return None
    lines = linecache.getlines(function.__code__.co_filename)
    for node in ast.walk(ast.parse("".join(lines))):
        if isinstance(node, ast.FunctionDef) and node.name == function.__code__.co_name:
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if first_line == function.__code__.co_firstlineno:
                return Code(node, lines, notebook)
    return None


def answer_code(name: str, notebook: dict[str, Any], leave_out: set[str]) -> list[Code]:
    """The function called `name`, and then the student's own functions that it uses. Empty if it cannot be read."""
    found: list[Code] = []
    seen = {name, *leave_out}
    waiting = [name]
    while waiting:
        code = _code_of(notebook.get(waiting.pop(0)), notebook)
        if code:
            found.append(code)
            waiting += sorted(code.global_names - seen)
            seen.update(waiting)
    return found


def was_typed_in(name: str, notebook: dict[str, Any]) -> bool:
    """Did the latest cell to assign this name spell out the value that it now has? `In` is IPython's list of cells."""
    assigning = [cell for cell in notebook.get("In", []) if re.search(rf"(?m)^{name} *=[^=]", cell)]
    with suppress(LookupError, SyntaxError, ValueError, TypeError):
        assignments = [node for node in ast.parse(assigning[-1]).body if isinstance(node, ast.Assign)]
        values = [node.value for node in assignments if assigned_name(node) == name]
        return bool(ast.literal_eval(values[-1]) == notebook[name])
    return False


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes under `node`, without going into the functions that are defined there."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(child)


def names_read(*nodes: ast.AST) -> set[str]:
    found = (part for node in nodes for part in ast.walk(node))
    return {part.id for part in found if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load)}


def _names_bound(nodes: Iterator[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        match node:
            case ast.arg(arg=name) | ast.Name(id=name, ctx=ast.Store()):
                names.add(name)
    return names


def assigned_name(statement: ast.AST) -> str:
    """`x`, for a statement of the form `x = ...`. Otherwise the empty string."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return ""


def always_leaves(statements: list[ast.stmt]) -> bool:
    """Does every path through these statements end in `return` or `raise`, or never end?"""
    for statement in statements:
        match statement:
            case ast.Return() | ast.Raise():
                return True
            case ast.If(body=body, orelse=otherwise) if always_leaves(body) and always_leaves(otherwise):
                return True
            case ast.While(test=ast.Constant(value=True)):
                return not any(isinstance(node, ast.Break) for node in own_nodes(statement))
    return False
