"""Check that this Python can run the course, and say how to fix it if not."""

import re
import sys
from importlib import metadata

# The same floors as in pyproject.toml, which a test confirms.
OLDEST = {
    "jupyterlab": "4.2",
    "matplotlib": "3.9",
    "ipywidgets": "8.1.3",
    "numpy": "2.0",
    "nbval": "0.11",
    "tqdm": "4.66",
}
OLDEST_PYTHON = (3, 11)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def installation_problems() -> list[str]:
    problems = []
    if sys.version_info < OLDEST_PYTHON:
        problems.append("This Python is too old. Install Python 3.11, 3.12 or 3.13 and repeat the README's set-up.")
    # Without jupyterlab_widgets, a widget shows as a still picture and its buttons never appear.
    for name, oldest in {**OLDEST, "jupyterlab_widgets": "3.0"}.items():
        try:
            version = metadata.version(name)
            fault = f"is too old ({version})" if _numbers(version) < _numbers(oldest) else ""
        except metadata.PackageNotFoundError:
            fault = "is missing"
        if fault:
            problems.append(
                f'{name} {fault}. Run  %pip install "{name}>={oldest}"  in a new cell, then restart JupyterLab.'
            )
    return problems


def check_installation() -> None:
    """Print what is wrong with the installation and how to fix it, or that all is well."""
    print("\n".join(installation_problems()) or "All is well: Python and the six libraries are ready.")
