"""What the grader keeps in a submission's kernel, to hear the checks' results first hand.

Marks come from here and never from a cell's output, so printing a pass or silencing a failure changes nothing.
This stops mistakes and casual tampering. It is no sandbox.
"""

import json
import sys
from dataclasses import asdict
from types import FunctionType
from typing import Any

from .questions import results
from .running import make_repeatable

_ABSENT = object()


def _leave(*arguments: object) -> None:
    raise SystemExit("exit() does nothing while a notebook is graded")


class Witness:
    """Made before any of the student's code runs."""

    def __init__(self, notebook: dict[str, Any]) -> None:
        self.notebook, self.checks = notebook, sys.modules[__package__]
        self.cell_finished = False
        self.originals: list[tuple[Any, str, Any]] = []
        owners: list[Any] = [module for name, module in sys.modules.items() if name.startswith("helpers.")]
        for owner in owners:
            for name, value in vars(owner).items():
                if not name.startswith("__") or isinstance(value, FunctionType):
                    self.originals.append((owner, name, value))
                if isinstance(value, FunctionType):
                    self.originals.append((value, "__code__", value.__code__))
                elif isinstance(value, type) and value.__module__ == owner.__name__:
                    owners.append(value)
        notebook["exit"] = notebook["quit"] = _leave
        make_repeatable()

    def _restore(self) -> bool:
        """Undo any change to the package. Returns whether there was one."""
        changed = [
            (owner, name, value)
            for owner, name, value in self.originals
            if (owner.__code__ if name == "__code__" else vars(owner).get(name, _ABSENT)) is not value
        ]
        for owner, name, value in changed:
            setattr(owner, name, value)
        return bool(changed)

    def before_test(self) -> None:
        self.tampered = self._restore() or self.notebook.get("checks", self.checks) is not self.checks
        self.notebook["checks"], self.cell_finished = self.checks, False
        results.clear()

    def after_test(self) -> str:
        during = self._restore()
        found = [] if during else [asdict(result) for result in results.values()]
        return json.dumps({"finished": self.cell_finished and not during, "results": found, "tampered": self.tampered or during})
