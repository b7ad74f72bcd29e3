"""Where a notebook is running, and what it needs there.

Every notebook's first cell imports this, perhaps in the wrong Python. So it uses no library, and no recent syntax.
"""

import os
import sys
from importlib.util import find_spec

IN_BROWSER = sys.platform == "emscripten"  # the browser edition, whose Python has no threads and no other processes
MIN_PYTHON = (3, 11)
LIBRARIES = ("numpy", "matplotlib", "ipywidgets", "tqdm")
WHERE_WORK_IS_KEPT = """Ready. Your work is saved in this browser, on this device, and nowhere else.
A private window forgets it, and so does clearing your browsing data.
Safari may delete it if you stay away for a week.
To keep a copy, or to hand it in, choose File > Download."""
NO_MATPLOTLIB = """The browser could not download matplotlib, which draws the plots.
The games and the other checks work without it. To try again, check your connection and reload the page."""


def on_colab() -> bool:
    return "google.colab" in sys.modules


def in_own_jupyterlab() -> bool:
    """Anywhere else, somebody else supplies the page that shows the notebook, so JupyterLab's version is no matter."""
    is_elsewhere = any(name.startswith(("JUPYTERHUB_", "VSCODE_")) for name in os.environ)
    return not (IN_BROWSER or on_colab() or is_elsewhere) and find_spec("jupyterlab") is not None


def welcome() -> None:
    """Say what to do if this kernel cannot run the course. If it can, there is usually nothing to say."""
    if "IPython" in sys.modules and sys.version_info >= MIN_PYTHON:
        from .coming_back import watch  # where the course is installed, IPython has done this already

        watch(sys.modules["IPython"].get_ipython())
    if IN_BROWSER:
        print(WHERE_WORK_IS_KEPT)
        return
    missing = [name for name in LIBRARIES if find_spec(name) is None]
    is_too_old = sys.version_info < MIN_PYTHON
    if is_too_old:
        print("This kernel is Python {}.{}, and the course needs 3.11 or later.".format(*sys.version_info))
    elif missing:
        print(f"This kernel lacks {', '.join(missing)}.")
    else:
        return
    print("If you have installed the course, pick its kernel: it is called .venv or simulating-games.")
    print("  In VS Code, click the kernel's name at the top right.")
    print("  In JupyterLab, close it, and start it with the command in the course's README.md.")
    if not is_too_old:
        print(f"Otherwise, run  %pip install {' '.join(missing)}  in a new cell, and restart the kernel.")
