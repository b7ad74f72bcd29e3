"""Check that this Python can run the course, and say how to fix it if not."""

import re
import sys
from importlib import metadata

from .. import places

# What installing the course gives. These are the floors in pyproject.toml, which a test confirms.
MIN_VERSIONS = {
    "jupyterlab": "4.2",
    "matplotlib": "3.9",
    "ipywidgets": "8.1.3",
    "numpy": "2.0",
    "nbval": "0.11",
    "tqdm": "4.66",
}
MIN_IPYWIDGETS_ELSEWHERE = "7.7"  # Colab's


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def _needs() -> dict[str, str]:
    """The oldest version that will do, of each library that is needed where this notebook is running."""
    needs = {name: MIN_VERSIONS[name] for name in places.LIBRARIES}
    if places.in_own_jupyterlab():
        # Without jupyterlab_widgets, a widget shows as a still picture and its buttons never appear.
        return needs | {"jupyterlab": MIN_VERSIONS["jupyterlab"], "jupyterlab_widgets": "3.0"}
    return needs | {"ipywidgets": MIN_IPYWIDGETS_ELSEWHERE}


def installation_problems() -> list[str]:
    problems = []
    if sys.version_info < places.MIN_PYTHON:
        problems.append("This Python is too old. Install Python 3.11 or later, and repeat the README's set-up.")
    restart = "JupyterLab" if places.in_own_jupyterlab() else "the kernel"
    for name, oldest in _needs().items():
        try:
            version = metadata.version(name)
            fault = f"is too old ({version})" if _numbers(version) < _numbers(oldest) else ""
        except metadata.PackageNotFoundError:
            fault = "is missing"
        if fault and name == "matplotlib" and places.IN_BROWSER:
            problems.append(places.NO_MATPLOTLIB)
        elif fault:
            problems.append(
                f'{name} {fault}. Run  %pip install "{name}>={oldest}"  in a new cell, then restart {restart}.'
            )
    return problems


def check_installation() -> None:
    """Print what is wrong with the installation and how to fix it, or that all is well."""
    print("\n".join(installation_problems()) or "All is well: Python and the libraries are ready.")
