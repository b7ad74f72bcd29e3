"""A new kernel has forgotten every name. Say so, in place of the NameError that a learner who comes back would meet.

IPython runs this file as it starts (see jupyter/startup.py), before any cell has chosen which copy of `helpers` to use.
So it imports nothing from the package.
"""

import json
import re
import symtable
from contextlib import suppress
from pathlib import Path
from typing import Any

RUN_ABOVE = "Choose Run ▸ Run All Above Selected Cell from the menu, and then carry on from here."
FOR_IPYTHON = re.compile(r"(?m)^(\s*)[%!].*")  # a magic or a shell command


def _names_made_by(code: str) -> set[str]:
    """Those that other cells can use, and so not a function's own."""
    try:
        names = symtable.symtable(FOR_IPYTHON.sub(r"\1pass", code), "<cell>", "exec").get_symbols()
    except (SyntaxError, ValueError):
        return set()
    return {name.get_name() for name in names if name.is_assigned() or name.is_imported()}


def _code_above(running: Any) -> list[str]:
    """The cells above the running one. A kernel is not told its notebook, so we look for the cell in the saved ones."""
    here = Path.cwd()
    if not any((folder / "route.toml").exists() for folder in (here, here.parent)):  # it is not one of the course's
        return []
    same_text: list[str] = []
    for path in sorted(here.glob("*.ipynb")):
        with suppress(OSError, ValueError, KeyError, TypeError):
            cells = [cell for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
            sources = ["".join(cell["source"]).strip() for cell in cells]
            ids = [cell.get("id", "") for cell in cells]
            if running.cell_id in ids:
                return sources[: ids.index(running.cell_id)]
            if running.raw_cell.strip() in sources:  # the browser edition does not send a cell's id
                same_text += sources[: sources.index(running.raw_cell.strip())]
    return same_text


def forgotten(name: str, running: Any) -> str:
    """What to tell the learner, if a cell above the `running` one makes this missing name. Otherwise nothing."""
    if not running or not any(name in _names_made_by(code) for code in _code_above(running)):
        return ""
    return (
        f"Python does not know `{name}` yet. It comes from a cell above, which has not been run since\n"
        f"Python started. The results that you see there are from last time, and your work is safe.\n{RUN_ABOVE}"
    )


def watch(shell: Any) -> None:
    """Explain each NameError that has this cause. Any other gets its usual traceback."""
    if not shell or shell.custom_exceptions:
        return
    running: list[Any] = [None]

    def remember(cell: Any) -> None:
        running[0] = cell

    def explain(shell: Any, kind: type, error: NameError, traceback: Any, tb_offset: int | None = None) -> None:
        if words := forgotten(error.name or "", running[0]):
            print(words)
        else:
            shell.showtraceback((kind, error, traceback), tb_offset=tb_offset)

    shell.events.register("pre_run_cell", remember)
    shell.set_custom_exc((NameError,), explain)
