"""The process in which a notebook runs. It is IPython without Jupyter, and it runs one statement at a time.

So a line that fails here, for want of a library or a keyboard, takes no other line with it. Replies are JSON.
"""

import ast
import asyncio
import base64
import inspect
import io
import json
import marshal
import re
from contextlib import redirect_stderr, redirect_stdout
from functools import cache, partial
from typing import Any

from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from helpers.checks.fingerprints import house_fingerprints
from helpers.checks.randomness import seed_global_generators
from helpers.checks.time_limits import TooSlow, time_limit
from simgames.intake.outputs import MAX_OUTPUTS, MAX_TEXT, harmless
from simgames.runner import kernel_checks, pickling
from simgames.runner.child import PROGRESS, connect, receive, send

WRAPPER = re.compile(r"\A\s*%%(time|capture|prun)\b.*")  # these magics run the rest of their cell as ordinary code
PROSE = re.compile(r"(?!(def|class|return) )[^\s=][^=]*")  # a line at the margin that assigns and defines nothing
MAX_STRAY_LINES = 10
MAIN_BLOCK = "__name__ == '__main__'"


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT - self.tell())])
        return len(text)


class _Displayed(DisplayPublisher):
    outputs: list[dict[str, Any]]

    def publish(self, data: dict[str, Any], *others: Any, **options: Any) -> None:
        if isinstance(picture := data.get("image/png"), bytes):
            data = {**data, "image/png": base64.b64encode(picture).decode()}
        if len(self.outputs) < MAX_OUTPUTS:
            self.outputs += harmless([{"output_type": "display_data", "data": data}])

    def clear_output(self, wait: bool = False) -> None:
        """Everything is kept, for the marker to see."""


class _Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib` asks for this. There is no window to keep alive."""


def new_shell(**options: Any) -> Any:
    config = Config({"HistoryManager": {"enabled": False}})
    shell: Any = _Shell.instance(config=config, display_pub_class=_Displayed, **options)
    shell.display_pub.outputs = []
    return shell


class Kernel:
    """Each public method answers the request of its name."""

    def __init__(self, on_progress: Any, deadline: float | None, seed: int) -> None:
        self.shell = new_shell()
        self.names = self.shell.user_ns
        self.done: list[str] = []  # the statements that have run without an error
        self._parsed = cache(self._parse)
        kernel_checks.begin(self.names, on_progress, deadline, seed)

    def _parse(self, source: str, is_script: bool) -> tuple[str, list[ast.stmt]]:
        code = self.shell.transform_cell(WRAPPER.sub("", source))
        file_name = self.shell.compile.cache(code, len(self.done), raw_code=source)  # so that hints can quote lines
        statements: list[ast.stmt] = []
        for node in ast.parse(code, file_name).body:
            if isinstance(node, ast.Import):  # `import pandas, math` must still import math
                statements += [ast.copy_location(ast.Import([name]), node) for name in node.names]
            elif not (is_script and isinstance(node, ast.If) and ast.unparse(node.test) == MAIN_BLOCK):
                statements.append(node)
        return file_name, statements

    def _without_prose(self, source: str, is_script: bool) -> str | None:
        """The cell with some lines blanked, if that makes it Python. Only a line that stands alone may go."""
        lines = source.split("\n")
        for _ in range(MAX_STRAY_LINES + 1):
            try:
                return "\n".join(lines) if self._parsed("\n".join(lines), is_script)[1] else None
            except SyntaxError as error:
                index = (error.lineno or 1) - 1
            line, *later = lines[index:] or [""]
            following = next(filter(str.strip, later), "")
            if not PROSE.fullmatch(line) or following[:1].isspace():
                break
            lines[index] = ""
        return None

    def count(self, source: str, is_script: bool) -> dict[str, Any]:
        """How many statements a cell has. If it is not Python, the reply may give a `source` to run in its place."""
        try:
            return {"statements": len(self._parsed(source, is_script)[1])}
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            reply = {"error": type(error).__name__, "words": f"{type(error).__name__}: {error}"[:500]}
            if isinstance(error, SyntaxError) and (rest := self._without_prose(source, is_script)):
                return reply | {"source": rest, "statements": len(self._parsed(rest, is_script)[1])}
        self.shell.run_cell(source)  # it fails again, and the checks learn which answer that cell should define
        return reply | {"statements": 0}

    def _run(self, file_name: str, node: ast.stmt, shows_value: bool) -> None:
        is_shown = shows_value and isinstance(node, ast.Expr)
        tree = ast.Expression(node.value) if is_shown and isinstance(node, ast.Expr) else ast.Module([node], [])
        with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            code = self.shell.compile(tree, file_name, "eval" if is_shown else "exec")
        value = eval(code, self.names)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self.names["_"] = value
            self.shell.display_pub.publish(self.shell.display_formatter.format(value)[0])
        if shows_value:
            self.shell.events.trigger("post_execute")  # which shows the cell's plots

    def step(self, source: str, is_script: bool, number: int, seconds: float) -> dict[str, Any]:
        """Run one statement of a cell."""
        file_name, statements = self._parsed(source, is_script)
        node = statements[number]
        printed = _Printed()
        reply: dict[str, Any] = {}
        displayed: list[dict[str, Any]] = []
        self.shell.display_pub.outputs = displayed
        try:
            with redirect_stdout(printed), redirect_stderr(printed), time_limit(seconds):
                self._run(file_name, node, shows_value=number == len(statements) - 1)
            self.done.append(ast.unparse(node))
        except BaseException as error:
            kind = kernel_checks.kind_of(error)
            said = "ran out of time" if isinstance(error, TooSlow) else f"{kind}: {str(error)[:400]}"
            reply = {
                "error": kind,
                "words": f"{said}\nin line {node.lineno}: {ast.unparse(node).splitlines()[0][:100]}",
                "is_import": isinstance(node, ast.Import | ast.ImportFrom),
                "needs_this_machine": isinstance(error, ImportError | EOFError | OSError | MemoryError),
                "missing": [error.name] if isinstance(error, NameError) and error.name else [],
            }
        stream = [{"output_type": "stream", "text": printed.getvalue()}] if printed.getvalue() else []
        return reply | {"outputs": stream + displayed}

    def test(self, source: str, answer_key: list[str] | None, is_solution: bool) -> dict[str, Any]:
        code = self.shell.input_transformer_manager.transform_cell(source)
        with redirect_stdout(_Printed()), redirect_stderr(_Printed()):
            return kernel_checks.run_test(self.names, code, answer_key, is_solution)

    def own_code(self, name: str, visible_check: str, seed: int) -> dict[str, Any]:
        """Questions on the function of this name, for `simgames quiz --from`."""
        from simgames.runner.own_code.questions import sheet_on  # grading does without the tracer

        kernel_checks.restore()
        return sheet_on(name, self.names, visible_check, seed)

    def tryout(self, *functions_and_checks: list) -> dict[str, Any]:
        """A function that passes one of some checks, for the gate. This kernel can do nothing else afterward."""
        from simgames.runner.tryout import first_to_pass

        return {"found": first_to_pass(*functions_and_checks)}

    def parcel(self, name: str) -> dict[str, Any]:
        """The function of this name, packed for the seats of a tournament."""
        kernel_checks.restore()
        return pickling.pack(self.names, name, self.done)


def warm_up() -> None:
    seed_global_generators()  # which loads numpy.random
    house_fingerprints()
    new_shell()


def serve(parent: int | None = None) -> None:
    requests, replies = connect(parent)
    _, (deadline, seed) = marshal.loads(receive(requests))
    kernel = Kernel(partial(send, replies, PROGRESS), deadline, seed)
    send(replies, b"{}")
    while request := receive(requests):
        kind, arguments = marshal.loads(request)
        send(replies, json.dumps(getattr(kernel, kind)(*arguments), default=str).encode())
