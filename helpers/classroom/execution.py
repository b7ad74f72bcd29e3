"""Run a rebuilt notebook in a kernel of its own, and find out what each test earned.

A kernel that dies, or is killed for passing a limit, is replaced. The cells that had run well are run again,
so a student loses only the cell that did it.
"""

import json
import logging
import subprocess
import tempfile
import threading
import time
import uuid
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output

from .exercises import Exercise, grade_id, is_skipped, is_test
from .files import Problem
from .limits import Limits
from .slicing import as_python, needed_code

SECONDS, MEGABYTES = 25, 2048  # for a cell, and for a kernel
MOST_STOPS = 15  # after this many dead kernels, a notebook is given up
MOST_OUTPUTS, MOST_TEXT, MOST_IMAGE = 30, 5000, 1_000_000  # kept from a cell
_WITNESS = "__import__('helpers.checks.witness').checks.witness"
_QUIET = logging.Logger("kernel", logging.CRITICAL)
cancelled = threading.Event()


@dataclass
class Outcome:
    """What running a notebook showed. It is stored as JSON."""

    scores: dict[str, float] = field(default_factory=dict)  # by question
    feedback: dict[str, str] = field(default_factory=dict)  # by cell id
    flags: list[str] = field(default_factory=list)  # for the instructor's eye
    fingerprint: str = ""
    fault: str = ""  # why a strategy could not be played


class _Client(NotebookClient):
    def output(self, outs: list, msg: dict, display_id: str | None, cell_index: int) -> Any:
        """Keep a bounded amount of text and PNG. HTML and scripts must not reach the instructor's browser."""
        content = msg["content"]
        if len(outs) >= MOST_OUTPUTS and msg["msg_type"] != "error":
            return None
        if "text" in content:
            content["text"] = content["text"][:MOST_TEXT]
        if "data" in content:
            text, image = str(content["data"].get("text/plain", "")), content["data"].get("image/png")
            small = isinstance(image, str) and len(image) < MOST_IMAGE
            content["data"], content["metadata"] = (
                {"text/plain": text[:MOST_TEXT]} | ({"image/png": image} if small else {}),
                {},
            )
        if "traceback" in content:
            content["evalue"] = content["evalue"][:500]
            content["traceback"] = [f"{content['ename']}: {content['evalue']}"]
        return super().output(outs, msg, None, cell_index)


class _Kernel:
    def __init__(self, scratch: Path, seconds: float, megabytes: int) -> None:
        self.scratch, self.seconds, self.megabytes = scratch, seconds, megabytes
        (scratch / "work").mkdir()
        self.history: list[str] = []  # the sources to run again after a restart
        self.stack: ExitStack | None = None

    def _start(self) -> None:
        self.limits, self.stack = Limits(self.scratch, self.megabytes), ExitStack()
        # With no folders to search, "python3" is the Python that is running now, whatever the student used.
        specs = KernelSpecManager(kernel_dirs=[], log=_QUIET)
        manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs, log=_QUIET)
        self.client = _Client(
            nbformat.v4.new_notebook(),
            manager,
            allow_errors=True,
            record_timing=False,
            store_widget_state=False,
            shutdown_kernel="immediate",
            log=_QUIET,
        )
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        self.stack.enter_context(
            self.client.setup_kernel(
                cwd=str(self.scratch / "work"), env=self.limits.environment, cleanup_kc=True, **streams
            )
        )
        self.limits.watch(getattr(manager.provisioner, "pid", 0))
        self.stack.callback(self.limits.stop)
        start = new_code_cell(f"{_WITNESS}.begin(globals(), {str(self.scratch / '.progress')!r})")
        if self._execute(start, seconds=120) or start.outputs:
            raise RuntimeError(f"the checks could not be loaded: {start.outputs}")

    def _execute(self, cell: NotebookNode, seconds: float, is_test: bool = False) -> str:
        if cancelled.is_set():
            raise KeyboardInterrupt
        self.client.nb.cells = [cell]
        self.limits.progress = (self.scratch / ".progress", seconds) if is_test else None
        self.limits.deadline = time.time() + seconds
        try:
            self.client.execute_cell(cell, 0, store_history=False)
        except DeadKernelError:
            cause = self.limits.cause or "killed the kernel"
            self.close()
            return cause
        self.limits.deadline = None
        return ""

    def run(self, cell: NotebookNode, is_test: bool = False) -> str:
        """Run a cell. If that is the end of the kernel, return the cause."""
        while not self.stack:
            for tries_left in 2, 1, 0:  # two kernels that start at once can pick the same port
                try:
                    self._start()
                    break
                except RuntimeError as error:
                    self.close()
                    if not tries_left:
                        raise Problem(f"No kernel would start, so nothing can be graded: {error}") from None
            for source in list(self.history):
                if self._execute(new_code_cell(source), self.seconds):
                    self.history.remove(source)
                    break
        cause = self._execute(cell, self.seconds, is_test)
        if not cause and not is_test:
            self.history.append(cell.source)
        return cause

    def close(self) -> None:
        if stack := self.stack:
            self.stack = None
            with suppress(RuntimeError, OSError):
                stack.close()


def _run_test(kernel: _Kernel, cell: NotebookNode, outcome: Outcome) -> str:
    """Points need positive evidence: a report from the witness that the test ran to its end."""
    name, points = grade_id(cell), float(cell.metadata.nbgrader.points)
    path = kernel.scratch / f".{uuid.uuid4().hex}"
    cause = kernel.run(
        new_code_cell(f"{_WITNESS}.run_test(globals(), {as_python(cell.source)!r}, {str(path)!r})"), is_test=True
    )
    share, words = (0.0, f"The answer {cause} while it was being tested." if cause else "The test could not run.")
    try:
        report = json.loads(path.read_bytes())
        results = report["results"]
        if report["error"]:
            words = f"The test stopped with {report['error']}."
        elif results:
            share = sum(min(1, max(0, float(result["share"]))) for result in results) / len(results)
            words = "\n".join(f"{result['verdict']}\n{result['details']}".strip() for result in results)
            outcome.fingerprint = results[-1]["facts"].get("fingerprint") or outcome.fingerprint
        elif "checks.question" not in cell.source:  # a test of plain assertions
            share, words = 1.0, "passed"
        if report["tampered"]:
            outcome.flags.append("it changes the checks or the package; we undid that")
    except (OSError, ValueError, KeyError, TypeError):
        outcome.flags += [] if cause else [f"the test of {name} never ran"]
    outcome.scores[name], outcome.feedback[cell.id] = round(share * points, 2), words
    return cause


def execute(
    exercise: Exercise, notebook: NotebookNode, seconds: float = SECONDS, megabytes: int = MEGABYTES
) -> Outcome:
    """Run the notebook. Each test cell is left with its score as its result, which is how nbgrader reads marks."""
    outcome, stops = Outcome(), 0
    cells = [c for c in notebook.cells if c.cell_type == "code" and not is_skipped(c)]
    tests = [cell for cell in cells if is_test(cell)]
    cells = cells[: cells.index(tests[-1]) + 1] if tests else []
    if exercise.entry:
        try:
            code = needed_code(notebook, exercise.entry)
        except Problem as problem:
            code = f"raise SyntaxError({str(problem)!r})"
        cells = [new_code_cell(code, id="entry"), *tests]

    with tempfile.TemporaryDirectory(prefix="simgames-", ignore_cleanup_errors=True) as scratch:
        kernel = _Kernel(Path(scratch), seconds, megabytes)
        try:
            for index, cell in enumerate(cells):
                if stops == MOST_STOPS:
                    raise Problem(f"given up: its code stopped {MOST_STOPS} kernels")
                cause = _run_test(kernel, cell, outcome) if cell in tests else kernel.run(cell)
                errors = [output.traceback[0] for output in cell.outputs if output.output_type == "error"]
                if cell not in tests and (cause or errors):
                    outcome.feedback[cell.id] = f"This cell {cause}." if cause else errors[0]
                if cause:
                    stops += 1
                    outcome.flags.append(f"{cause} at {next(grade_id(c) for c in cells[index:] if c in tests)}")
        finally:
            kernel.close()
    if cancelled.is_set():
        raise KeyboardInterrupt

    for cell in tests:
        if "entry" in outcome.feedback:
            outcome.feedback[cell.id] = (
                f"Loading {exercise.entry}: {outcome.feedback['entry']}\n{outcome.feedback[cell.id]}"
            )
        if exercise.entry and not outcome.fingerprint and not any(outcome.scores.values()):
            outcome.fault = " ".join(outcome.feedback[cell.id].removeprefix("not yet right").split())[:200]
        score = new_output("execute_result", {"text/plain": str(outcome.scores[grade_id(cell)])}, execution_count=None)
        cell.outputs = [new_output("stream", name="stdout", text=outcome.feedback[cell.id]), score]
    outcome.flags = list(dict.fromkeys(outcome.flags))
    return outcome
