"""The browser edition: JupyterLite, with the hand-out's notebooks, and `helpers` installed as each kernel starts."""

import json
import shutil
import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_KERNEL_PLUGIN_ID

from simgames.files import TEMPLATES, Problem, write, zipped
from simgames.publish.cells import notebook_bytes
from simgames.publish.site.pages import read_notebook
from simgames.publish.site.tools import run_tool

# We supply these, as they are installed here. Python itself, NumPy and matplotlib come with Pyodide.
LIBRARIES = "comm", "ipywidgets", "tqdm"
PYTEST = "pytest", "pluggy", "iniconfig", "packaging"
FROM_PYODIDE = "numpy", "ipython", "micropip"
KERNEL = "extensions/@jupyterlite/pyodide-kernel-extension/static"
# The kernel would install these one by one. It leaves alone any that it is told are there (see work/python.js).
KERNELS_PACKAGES = "micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"
EXTENSIONS = {  # any other that is installed here, such as nbgrader's, stays out
    "jupyterlab_widgets": "@jupyter-widgets/jupyterlab-manager",
    "jupyterlite_pyodide_kernel": "@jupyterlite/pyodide-kernel-extension",
}
NOT_NEEDED = """
    @jupyterlab/apputils-extension:splash @jupyterlab/terminal-extension @jupyterlab/cell-toolbar-extension
    @jupyterlab/celltags-extension @jupyterlab/settingeditor-extension @jupyterlab/inspector-extension
    @jupyterlab/metadataform-extension @jupyterlab/notebook-extension:update-raw-mimetype
    @jupyterlab/lsp-extension @jupyterlab/notebook-extension:language-server
    @jupyterlab/fileeditor-extension:language-server @jupyterlite/application-extension:lsp-connection-manager
"""  # parts of JupyterLab that take time to start, and are of no use here
STARTUP = "etc/ipython/startup/simulating_games.py"
OUR_HEAD = '<script src="../work/head_start.js"></script><link rel="stylesheet" href="../work/lab.css">'
# The book's buttons share scripts with our own extensions, so they are all in lite/work and not in lite/extensions.
OUR_EXTENSIONS = [
    {"name": "simgames-work", "load": "../../work/extension.js", "extension": "./extension"},
    {"name": "simgames-reading", "load": "../../work/reading.js", "extension": "./extension"},
]


def _wheel(name: str, version: str, files: dict[str, bytes]) -> tuple[str, bytes]:
    about = f"{name}-{version}.dist-info"
    labels = {
        f"{about}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode(),
        f"{about}/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/RECORD": b"",
    }
    return f"{name}-{version}-py3-none-any.whl", zipped(labels | files)


def _course_wheel(installation: dict[str, bytes]) -> tuple[str, bytes]:
    package = {name.removeprefix("src/"): content for name, content in installation.items() if name.startswith("src/")}
    version = metadata.version("simulating-games")
    package[f"simulating_games-{version}.data/data/{STARTUP}"] = package["helpers/jupyter/startup.py"]
    return _wheel("simulating_games", version, package)


def _library_wheel(name: str) -> tuple[str, bytes]:
    paths = [path for path in metadata.files(name) or [] if path.parts[0] != ".." and path.suffix != ".pyc"]
    files = {path.as_posix(): path.read_binary() for path in paths if ".dist-info" not in path.parts[0]}
    licenses = {path.as_posix(): path.read_binary() for path in paths if "LICEN" in path.name}
    return _wheel(name, metadata.version(name), files | licenses)


def _add_python(installation: dict[str, bytes], pyodide: Path | None, out: Path) -> None:
    """Write the wheels, and tell work/python.js which to load at the start, and which when a cell asks."""
    at_start = dict([_course_wheel(installation), *map(_library_wheel, LIBRARIES)])
    for_tests = dict(map(_library_wheel, PYTEST))
    for name, content in (at_start | for_tests).items():
        write(out / "wheels" / name, content)
    if pyodide:
        shutil.copytree(pyodide, out / "pyodide")

    kernels_wheels = [path.name for path in (out / KERNEL).glob("pypi/*.whl") if "widgets" not in path.name]
    wheels = [f"../wheels/{name}" for name in at_start] + [f"../{KERNEL}/pypi/{name}" for name in kernels_wheels]
    constants = {
        "pyodideAddress": "../pyodide/pyodide.mjs" if pyodide else f"{PYODIDE_CDN_URL}/pyodide.mjs",
        "everyNotebookNeeds": [*FROM_PYODIDE, *wheels],
        "onlyIfMentioned": {
            "pytest": [f"../wheels/{name}" for name in for_tests],
            "check_installation": ["matplotlib"],
        },
    }
    lines = [f"export const {name} = {json.dumps(value)};\n" for name, value in constants.items()]
    write(out / "work/packages.js", "".join(lines))
    [worker] = (out / KERNEL).glob("comlink.worker.*.js")
    write(out / "work/worker.js", f'import "./python.js";\nimport "../{KERNEL}/{worker.name}";\n')


def _precompile(work: Path, out: Path) -> None:
    """Compile in advance what every start imports. Without Node.js, each browser does that at its first visit."""
    if node := shutil.which("node"):
        # Under Node.js, Pyodide leaves a copy of each library in the folder where it runs.
        done = subprocess.run([node, TEMPLATES / "site/precompile.mjs", out / "work"], cwd=work, capture_output=True)
        if done.returncode:
            print(f"Node.js could not run Pyodide, so a first visit will be slower.\n{done.stderr[-300:].decode()}")


def _with_whole_texts(name: str, content: bytes) -> bytes:
    """A notebook's file holds a text as a list of lines, and JupyterLite would show an output's with commas between."""
    return notebook_bytes(read_notebook(name, content)) if name.endswith(".ipynb") else content


def _extension(distribution: str, name: str) -> str:
    installed = [path.locate() for path in metadata.files(distribution) or []]
    usual = Path(sysconfig.get_path("data"), "share/jupyter/labextensions", name, "package.json")
    for path in map(Path, [*installed, usual]):
        if path.as_posix().endswith(f"labextensions/{name}/package.json") and path.exists():
            return str(path.parent.resolve())
    raise Problem(f"{distribution} is installed without its JupyterLab extension. Install it again with pip.")


def build_browser_edition(
    files: dict[str, bytes], installation: dict[str, bytes], pyodide: Path | None, work: Path, out: Path
) -> None:
    """A browser keeps a student's work under the site's address, so a new build at that address leaves it alone."""
    for name, content in files.items():
        write(work / "files" / name, _with_whole_texts(name, content))
    kernel = {"pyodideUrl": "./work/python.js", "loadPyodideOptions": {"packages": KERNELS_PACKAGES}}
    settings = {
        "appName": "Simulating Games",
        "exposeAppInBrowser": True,
        "litePluginSettings": {PYODIDE_KERNEL_PLUGIN_ID: kernel},
        "federated_extensions": OUR_EXTENSIONS,
        "disabledExtensions": NOT_NEEDED.split(),
        "settingsOverrides": json.loads(installation["src/helpers/jupyter/overrides.json"]),
    }
    building = {
        "apps": ["lab"],
        "output_dir": str(out),
        "no_sourcemaps": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "federated_extensions": [_extension(*pair) for pair in EXTENSIONS.items()],
    }
    write(work / "jupyter-lite.json", json.dumps({"jupyter-lite-schema-version": 0, "jupyter-config-data": settings}))
    write(work / "jupyter_lite_config.json", json.dumps({"LiteBuildConfig": building}))
    run_tool("jupyterlite_core", ["build"], work)
    for path in (TEMPLATES / "site/work").glob("*.*"):
        write(out / "work" / path.name, path.read_bytes())
    write(out / "work/reading.js", installation["src/helpers/jupyter/extension.js"])
    page = out / "lab/index.html"
    write(page, page.read_text("utf-8").replace("</title>", f"</title>{OUR_HEAD}", 1))
    _add_python(installation, pyodide, out)
    if pyodide:
        _precompile(work, out)
