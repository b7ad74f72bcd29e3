"""A real JupyterLab in a real Chromium, for the browser tests and the widget benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = os.getenv("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome", "chrome"])), None
)
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NO_CHROMIUM = "No Chromium found. Install it, or set CHROMIUM to its path."
# With REQUIRE_BROWSER=1, as in CI, the tests fail where they would have been skipped.
needs_chromium = pytest.mark.skipif(not CHROMIUM and not os.getenv("REQUIRE_BROWSER"), reason=NO_CHROMIUM)


@contextmanager
def browser():
    assert CHROMIUM, NO_CHROMIUM
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield chromium
        chromium.close()


@contextmanager
def server(folder):
    """Yield the address and token of a JupyterLab that serves `folder` and keeps its settings there."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port, token = probe.getsockname()[1], secrets.token_hex()
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"
    environment = {**os.environ, **{name: str(folder / ".jupyter" / name) for name in places}}
    quiet = folder / ".jupyter/JUPYTERLAB_SETTINGS_DIR/@jupyterlab/apputils-extension/notification.jupyterlab-settings"
    quiet.parent.mkdir(parents=True, exist_ok=True)
    quiet.write_text('{"fetchNews": "false", "checkForUpdates": false}')
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--expose-app-in-browser"]
    command += ["--ip=127.0.0.1", f"--port={port}", f"--IdentityProvider.token={token}", "--LabApp.news_url=None"]
    command += [
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with open(folder / ".jupyter.log", "wb") as log:
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT)
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(600):
            with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/api", timeout=5):
                break
            assert process.poll() is None, (folder / ".jupyter.log").read_text()
            time.sleep(0.2)
        yield address, token
    finally:
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                member.kill()
        process.wait()


def command(page, name, **arguments):
    page.evaluate("([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => 0)", [name, arguments])


def open_notebook(chromium, lab, path, run=True, height=720):
    address, token = lab
    page = chromium.new_page(viewport={"width": 1280, "height": height})
    page.set_default_timeout(90_000)
    page.goto(f"{address}/lab/workspaces/{secrets.token_hex(4)}/tree/{path}?token={token}")
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'")
    page.evaluate("window.jupyterapp.restored.then(() => window.jupyterapp.shell.collapseLeft())")
    if run:
        command(page, "notebook:run-all-cells")
    return page


NOTEBOOK = "window.jupyterapp.shell.currentWidget.content"
