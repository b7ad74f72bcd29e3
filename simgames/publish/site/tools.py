"""Run a builder such as Sphinx or JupyterLite, and show its many lines of output only if it fails."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

from simgames.files import Problem


def run_tool(module: str, arguments: list[str | Path], folder: Path) -> str:
    """Returns its warnings."""
    importlib.import_module(module)  # if it is missing, the command says which extra to install
    done = subprocess.run(
        [sys.executable, "-m", module, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise Problem(f"{module} could not build the site. It ended with:\n{(done.stdout + done.stderr)[-2000:]}")
    return done.stderr.strip()
