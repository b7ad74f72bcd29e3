"""Run pytest from a notebook."""

import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from importlib.util import find_spec
from pathlib import Path

from ..places import IN_BROWSER
from .running import swapped
from .time_limits import time_limit

SECONDS = 60
OPTIONS = ["--quiet", "--tb=short", "--color=no", "-rN", "-p", "no:cacheprovider"]
OPTIONS += ["--confcutdir=.", "--override-ini=addopts="]  # the settings of a folder further up are another project's
SETTINGS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTHONUTF8": "1", "COLUMNS": "72"}


def _in_a_new_python(folder: Path) -> str:
    command = [sys.executable, "-B", "-m", "pytest", *OPTIONS]
    try:
        done = subprocess.run(
            command, cwd=folder, env=os.environ | SETTINGS, capture_output=True, encoding="utf-8", timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"The tests were stopped after {SECONDS} seconds. Is there a loop that never ends?"
    return done.stdout + done.stderr


def _in_this_python(folder: Path) -> str:
    """The browser cannot start another. So this one forgets the folder's modules afterward, to read them afresh."""
    import pytest

    report = io.StringIO()
    os.environ.update(SETTINGS)
    untouched = {"path": [str(folder), *sys.path], "dont_write_bytecode": True}
    try:
        with chdir(folder), swapped(vars(sys), untouched), redirect_stdout(report), time_limit(SECONDS / 10):
            pytest.main([*OPTIONS, "--capture=sys", "-p", "no:faulthandler"])
    finally:
        for path in folder.glob("*.py"):
            if getattr(sys.modules.get(path.stem), "__file__", None) == str(path):
                del sys.modules[path.stem]
    return report.getvalue()


def run_pytest(folder: str | Path) -> None:
    """Run the tests in a folder, as typing `python -m pytest` in a terminal there would, and print the report.

    Each run sees the files as they were last saved.
    """
    if IN_BROWSER and not Path("/drive").is_dir():
        raise ValueError("This browser gives Python no access to your files. Try again outside a private window.")
    if not Path(folder).is_dir():
        raise ValueError(f"There is no folder {str(folder)!r} beside this notebook.")
    if not find_spec("pytest"):
        print("This needs pytest. Run  %pip install pytest  in a new cell, and then this cell again.")
        return
    run = _in_this_python if IN_BROWSER else _in_a_new_python
    print(run(Path(folder).resolve()).rstrip())
