"""An answer is known by what it does: each function that an instructor has written is tried in each check."""

import ast
import re
import textwrap
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from simgames.publish.gate.comments import uncommented
from simgames.publish.gate.reading import Text
from simgames.publish.needs import python_tree

# A function, wherever it stands: in a class, in a string, or amid prose.
DEFINITION = re.compile(r"(?m)^(?=(([ \t]*)def \w+\(.*\n?(?:(?:\2[ \t)]+.*|[ \t]*(?:#.*)?)(?:\n|\Z))*))")
GAP = re.compile(r"(?m)^([ \t]+)(?:(?:return )?\.\.\.|raise NotImplementedError.*)[ \t]*(?:#.*)?$")


class Definition(NamedTuple):
    name: str
    code: str
    where: str


class Checks(NamedTuple):
    """Those of one notebook."""

    notebook: str
    code: list[str]  # its other cells
    checks: list[tuple[str, str]]  # the function that each asks for, and its code


def function_texts(code: str) -> list[str]:
    """The text of each function here, as it stands and also with its commented-out lines put back."""
    versions = dict.fromkeys([code, uncommented(code)]) if "def " in code else []
    return list(dict.fromkeys(textwrap.dedent(text) for code in versions for text, _ in DEFINITION.findall(code)))


def _does_nothing(node: ast.stmt) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def definitions_in(code: Text) -> Iterator[Definition]:
    """A gap may have been typed back in above an answer, so the gaps are taken out."""
    for text in function_texts(code.words):
        for node in python_tree(GAP.sub(r"\1pass", text)).body[:1]:
            if isinstance(node, ast.FunctionDef) and node.name != "_check" and not all(map(_does_nothing, node.body)):
                yield Definition(node.name, ast.unparse(node), code.where)
    for node in python_tree(uncommented(code.words)).body if "lambda" in code.words else []:
        if (
            isinstance(node, ast.Assign)
            and isinstance(node.value, ast.Lambda)
            and isinstance(node.targets[0], ast.Name)
        ):
            yield Definition(node.targets[0].id, ast.unparse(node), code.where)


def _needed_statements(cells: list[str], users: list[str]) -> list[str]:
    """The imports and definitions, and the assignments that those or the `users` need. No demonstration is run."""
    statements = [node for cell in cells for node in python_tree(cell).body]
    definitions = [node for node in statements if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    used = set(re.findall(r"\w+", "\n".join([*users, *map(ast.unparse, definitions)])))
    needed = []
    for node in reversed(statements):
        is_definition = isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
        assigned = re.findall(r"\w+", ast.unparse(node.targets[0])) if isinstance(node, ast.Assign) else []
        if is_definition or used.intersection(assigned):
            needed.append(ast.unparse(node))
            used.update(re.findall(r"\w+", needed[-1]))
    return needed[::-1]


def first_to_pass(
    definitions: list[Definition], around: list[str], notebooks: list[Checks], data: dict[str, bytes]
) -> tuple[Definition, str, str] | None:
    """A function that passes a check, the notebook of that check, and the name that it asks for.

    `around` is all the code of the file that the functions are in, and `data` has the files that the checks may open.
    """
    notebooks = [notebook for notebook in notebooks if notebook.checks]
    if not definitions or not notebooks:
        return None
    from simgames.runner.run_all import Allowed, Session  # the stock course has no function to try, and needs no extra

    functions = [[definition.name, definition.code] for definition in definitions]
    statements = _needed_statements(around, [definition.code for definition in definitions])
    to_pass = [[_needed_statements(code, [check for _, check in checks]), checks] for _, code, checks in notebooks]
    with closing(Session(Allowed(), False, data, ())) as session:
        found = session.ask("tryout", functions, statements, to_pass).get("found")
    if not found:
        return None
    function, notebook, check = found
    return definitions[function], notebooks[notebook].notebook, notebooks[notebook].checks[check][0]
