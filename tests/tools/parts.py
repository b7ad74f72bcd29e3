"""Fetch what the tests of the site and of Colab need: `python -m tests.tools.parts`. It needs npm and a network, once.

Pyodide's npm package holds Python but no libraries, so we add the wheels that the kernel needs from PyPI. PyPI has
no matplotlib for the browser, so this Pyodide has none.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest

PARTS = Path(__file__).parents[2] / ".test-parts"
PYODIDE, AXE, COLAB = PARTS / "pyodide", PARTS / "axe/axe.min.js", PARTS / "colab"
KERNEL_NEEDS = ["micropip", "ipython", "jedi", "numpy"]
COLABS_LIBRARIES = ["ipywidgets==7.7.1", "ipython==7.34.0", "ipykernel==6.17.1", "traitlets==5.7.1"]
THEIR_NEEDS = ["backcall", "decorator", "ipython_genutils", "pickleshare"]
needs_parts = pytest.mark.skipif(
    not (PARTS / "complete").exists() and not os.getenv("REQUIRE_BROWSER"),
    reason="Pyodide, axe-core and Colab's ipywidgets have not been fetched. Run: python -m tests.tools.parts",
)


def _from_npm(package, folder):
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(
            [shutil.which("npm") or sys.exit("This needs npm."), "pack", "-s", package], cwd=scratch, check=True
        )
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            archive.extractall(scratch, filter="data")
        shutil.copytree(Path(scratch, "package"), folder)


def _pip(*arguments):
    subprocess.run([sys.executable, "-m", "pip", "-q", "--disable-pip-version-check", *map(str, arguments)], check=True)


def _add_wheels():
    lock = json.loads((PYODIDE / "pyodide-lock.json").read_bytes())
    wanted, todo = {}, list(KERNEL_NEEDS)
    while todo:
        name = todo.pop().replace("_", "-")
        wanted[name] = lock["packages"][name]
        todo += wanted[name]["depends"]
    platform = ["--platform", f"pyemscripten_{lock['info']['abi_version']}_wasm32"]
    platform += ["--python-version", lock["info"]["python"], "--only-binary", ":all:"]
    # Only NumPy's newest releases have a wheel for the browser on PyPI.
    versions = [name if name == "numpy" else f"{name}=={package['version']}" for name, package in wanted.items()]
    _pip("download", "--no-deps", "--pre", "-d", PYODIDE, *platform, *versions)
    for name, package in wanted.items():
        [wheel] = PYODIDE.glob(f"{name.replace('-', '_')}-*.whl")
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        package.update(file_name=wheel.name, version=wheel.name.split("-")[1], sha256=digest)
    (PYODIDE / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": wanted}), "utf-8")


if __name__ == "__main__":
    from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

    shutil.rmtree(PARTS, ignore_errors=True)
    _from_npm(f"pyodide@{PYODIDE_VERSION}", PYODIDE)
    _from_npm("axe-core@4", AXE.parent)
    _add_wheels()
    _pip("install", "--no-deps", "--target", COLAB, *COLABS_LIBRARIES, *THEIR_NEEDS)
    (PARTS / "complete").touch()
