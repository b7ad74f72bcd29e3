"""Cut a notebook down to the statements that one function needs, leaving out the student's experiments.

It works backward from the function, keeping whatever binds or changes a name that is still wanted. A change
made through an alias (`t = TABLE` and then `t[0] = 1`) is followed one step; one made by `exec` is missed.
"""

import ast
import builtins
import keyword
import re
import symtable
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from .exercises import is_skipped, is_test
from .files import Problem

PLAYS_GAMES = {"compare", "play_game", "strategy_report", "qwixx_replay", "qwixx_sheet", "question"}
WRAPPERS = {"time", "capture", "prun"}  # magics that run their code among the notebook's own names
DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
IMPORTS = ast.Import | ast.ImportFrom
_parsing = threading.Lock()  # some releases of Python 3.11 raise SystemError if two threads parse at once


def as_python(source: str) -> str:
    """A cell without IPython's own syntax."""
    return TransformerManager().transform_cell(source)


class _Unwrap(ast.NodeTransformer):
    """Put the code under `%time`, `%%time` and the like in the place of the call that IPython makes of it."""

    def _wrapped(self, node: ast.AST) -> list[ast.stmt] | None:
        match node:
            case ast.Call(ast.Attribute(attr="run_cell_magic"), [ast.Constant(magic), _, ast.Constant(str(code))]):
                return _syntax(code) if magic in WRAPPERS else None
            case ast.Call(ast.Attribute(attr="run_line_magic"), [ast.Constant(magic), ast.Constant(str(code))]):
                with suppress(SyntaxError):  # it has options, so it is an experiment
                    return _syntax(code) if magic in WRAPPERS else None
        return None

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        return self._wrapped(node.value) or self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match self._wrapped(node):
            case [ast.Expr(value)]:  # x = %time f()
                return value
        return self.generic_visit(node)


def _syntax(source: str) -> list[ast.stmt]:
    return _Unwrap().visit(ast.parse(as_python(source), "that cell")).body


def _walk_now(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that run when a statement does, which leaves out the bodies of its functions."""
    yield node
    for child in (
        [] if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) else ast.iter_child_nodes(node)
    ):
        yield from _walk_now(child)


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _changed(nodes: Iterable[ast.AST]) -> set[str]:
    """The names whose objects these nodes may change: `x[0] = 1`, `x.a += 1` or `x.append(1)`."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            names.add(_root(node))
        elif (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            names.add(_root(node.value))
        elif isinstance(node, ast.Global):
            names.update(node.names)
    return names


def _globals_used(table: symtable.SymbolTable) -> set[str]:
    names = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return names.union(*map(_globals_used, table.get_children()))


@dataclass(eq=False)
class _Statement:
    node: ast.stmt

    def __post_init__(self) -> None:
        table = symtable.symtable(ast.unparse(self.node), "<cell>", "exec")
        now = list(_walk_now(self.node))
        self.binds = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
        # From Python 3.12, symtable lists a comprehension's variables as the module's, and misses some that it reads.
        targets = [node.target for node in now if isinstance(node, ast.comprehension)]
        inner = {n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)}
        read = {node.id for node in now if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        self.binds -= inner
        self.uses_later = set().union(*map(_globals_used, table.get_children()))
        self.uses = _globals_used(table) | {_root(n.target) for n in now if isinstance(n, ast.AugAssign)}
        self.uses |= read - inner
        if isinstance(self.node, ast.For):
            self.uses -= {n.id for n in ast.walk(self.node.target) if isinstance(n, ast.Name)}
        self.changes = _changed(now)
        self.calls = [node for node in now if isinstance(node, ast.Call)]
        self.replaces = isinstance(self.node, DEFINITIONS | ast.Assign | ast.AnnAssign | ast.ImportFrom)
        self.is_experiment = False


def _callee(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def _follow_calls(statements: list[_Statement], target: str) -> None:
    """Charge each statement with what the notebook's own functions do when it calls them."""
    functions = {
        s.node.name: s.node for s in statements if isinstance(s.node, ast.FunctionDef) and s.node.name != target
    }
    modules = set().union(*(s.binds for s in statements if isinstance(s.node, IMPORTS)))
    aliases = {
        name: _root(s.node.value)
        for s in statements
        if isinstance(s.node, ast.Assign) and isinstance(s.node.value, ast.Name | ast.Subscript)
        for name in s.binds
    }
    for statement in statements:
        calls, seen = list(statement.calls), set()
        for call in calls:  # the list grows as the calls lead on
            statement.is_experiment |= _callee(call) in PLAYS_GAMES
            arguments = {_root(argument) for argument in [*call.args, *(k.value for k in call.keywords)]}
            calls += [
                n
                for a in [*call.args, *call.keywords]
                for n in ast.walk(a)
                if isinstance(n, ast.Call) and n not in calls
            ]
            if (function := functions.get(_callee(call))) and function not in seen:
                seen.add(function)
                changed = _changed(ast.walk(function))
                statement.changes |= changed | (arguments if changed & {a.arg for a in function.args.args} else set())
                calls += [node for node in ast.walk(function) if isinstance(node, ast.Call)]
        statement.changes |= {aliases[name] for name in statement.changes & aliases.keys()}
        if not any(_callee(call) == "seed" for call in statement.calls):
            statement.changes -= modules


def _parse(cells: Iterable[NotebookNode], target: str) -> tuple[list[_Statement], dict[str, str]]:
    """The cells' statements, and what is wrong with each function whose cell is not Python."""
    statements, broken = [], {}
    for cell in cells:
        if cell.cell_type == "code" and not is_skipped(cell) and not is_test(cell):
            try:
                with _parsing:
                    statements += [_Statement(node) for node in _syntax(cell.source)]
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                if re.search(rf"def {target}\b", cell.source):
                    raise Problem(f"{type(error).__name__} in the cell that defines {target}: {error}") from None
                for name in filter(str.isidentifier, re.findall(r"(?m)^def (\w+)", cell.source)):
                    broken[name] = f"the cell that defines {name} cannot be run: {error}"
    return statements, broken


def _stand_ins(broken: dict[str, str], known: set[str]) -> list[_Statement]:
    """A function from a broken cell says why it is missing, if it is ever called."""
    missing = sorted(broken.keys() - {*known, *vars(builtins), *keyword.kwlist})
    code = "\n".join(f"def {name}(*_, **__): raise SyntaxError({broken[name]!r})" for name in missing)
    with _parsing:
        return [_Statement(node) for node in ast.parse(code).body]


def needed_code(notebook: NotebookNode, target: str) -> str:
    """The code that gives `target` the meaning that it has at the notebook's first test."""
    test = next((index for index, cell in enumerate(notebook.cells) if is_test(cell)), len(notebook.cells))
    statements, broken = _parse(notebook.cells[:test], target)
    known = set().union(*(statement.binds for statement in statements))
    # Cells further down can only supply a name that is missing, as they would have for a student who ran them first.
    statements += [
        s
        for s in _parse(notebook.cells[test:], "\0")[0]
        if s.replaces | isinstance(s.node, IMPORTS) and not s.binds & known
    ]
    statements[:0] = _stand_ins(broken, known)
    _follow_calls(statements, target)
    defined = max((index for index, s in enumerate(statements) if target in s.binds), default=0)
    settled = set().union(*(s.binds for s in statements if not s.is_experiment))

    wanted_at_end, kept = {target}, list[_Statement]()
    while True:
        wanted, kept = set(wanted_at_end), []
        for index, s in reversed(list(enumerate(statements))):
            effects = s.binds | s.changes
            if s.is_experiment and index > defined:  # trying out a finished strategy is no part of it
                effects = s.binds - settled
            if effects & wanted or (isinstance(s.node, ast.ImportFrom) and s.node.names[0].name == "*"):
                kept.append(s)
                wanted = (wanted - s.binds if s.replaces else wanted) | s.uses
        if (later := wanted_at_end.union(*(s.uses_later for s in kept))) == wanted_at_end:
            future = [s for s in statements if isinstance(s.node, ast.ImportFrom) and s.node.module == "__future__"]
            return "\n".join(ast.unparse(s.node) for s in [*future, *reversed(kept)])
        wanted_at_end = later
