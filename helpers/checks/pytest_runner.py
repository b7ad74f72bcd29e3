"""Run pytest from a notebook, for chapter 4."""

import os
import subprocess
import sys
from pathlib import Path

SECONDS = 60


def run_pytest(folder: str | Path) -> None:
    """Run the tests in a folder, as typing `python -m pytest` in a terminal there would, and print the report.

    Each run starts a new Python, so it sees the files as they were last saved.
    """
    if not Path(folder).is_dir():
        raise ValueError(f"There is no folder {str(folder)!r} beside this notebook.")
    command = [sys.executable, "-B", "-m", "pytest", "--quiet", "--tb=short", "--color=no", "-rN"]
    command += ["-p", "no:cacheprovider"]
    settings = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONUTF8": "1", "COLUMNS": "72"}
    try:
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings, capture_output=True, encoding="utf-8", timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        print(f"The tests were stopped after {SECONDS} seconds. Is there a loop that never ends?")
    else:
        print((done.stdout + done.stderr).rstrip())
