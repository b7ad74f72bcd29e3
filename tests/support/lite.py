"""A built site in a real Chromium, for the tests and for the benchmark of the browser edition."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support import lab

CELLS = f"{lab.NOTEBOOK}.widgets"
ELSEWHERE = re.compile(r"^https?://(?!127\.0\.0\.1:)")


class _QuietHandler(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Cache-Control", "no-cache")  # so a browser keeps each file, but asks whether it has changed
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def served(site):
    """Yield the site's address. It is below the server's root, as it is on GitHub Pages."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        finally:
            server.shutdown()


def new_page(chromium, offline=False, **options):
    """A page in a browser that has never seen the site. `page.elsewhere` lists what it asked other hosts for.

    `offline` refuses those requests too. That turns the browser's cache off, so Python is then slower to start.
    """
    context = chromium.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
    page = context.new_page()
    page.set_default_timeout(120_000)
    page.elsewhere = []
    context.on("request", lambda request: ELSEWHERE.match(request.url) and page.elsewhere.append(request.url))
    if offline:
        context.route(ELSEWHERE, lambda route: route.abort())
    return page


def never_start_python(page):
    """For a test that runs no cell. The kernel waits forever for a Pyodide that does nothing."""
    idle = "export const loadPyodide = () => new Promise(() => {})"
    page.context.route("**/pyodide/pyodide.mjs", lambda route: route.fulfill(body=idle, content_type="text/javascript"))


def wait_for_python(page):
    page.wait_for_function("window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'")


def open_notebook(page, address, path):
    page.goto(f"{address}/lite/lab/index.html?path={path}")
    wait_for_python(page)


def open_tabs(page):
    return page.evaluate("[...window.jupyterapp.shell.widgets('main')].map(tab => tab.title.label)")


def sources(page):
    return page.evaluate(f"{CELLS}.map(cell => cell.model.sharedModel.getSource())")


def place_of(page, words):
    return next(index for index, source in enumerate(sources(page)) if words in source)


def type_over(page, index, source):
    page.evaluate(f"source => {CELLS}[{index}].model.sharedModel.setSource(source)", source)


def run_cell(page, index, source=None):
    """Run one cell, perhaps after typing over it, and return its outputs."""
    if source is not None:
        type_over(page, index, source)
    page.evaluate(f"{lab.NOTEBOOK}.activeCellIndex = {index}")
    lab.command(page, "notebook:run-cell")
    return page.evaluate(f"{CELLS}[{index}].model.outputs?.toJSON() ?? []")


def text_of(outputs):
    return "".join("".join(output.get("text", "")) + output.get("evalue", "") for output in outputs)
