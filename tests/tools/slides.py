"""Give every lecture at 1280×720, and name its faults: `python -m tests.tools.slides DIR [LESSON ...]`.

A screenshot after each press of Shift+Enter is saved in DIR.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.support import lab, lecture
from tests.tools.signposts import COURSE, ROUTE


def screenshot(page, lesson, so_far):
    page.screenshot(path=Path(sys.argv[1], f"{lesson.stem}-{so_far.presses:03}.png"))


if __name__ == "__main__":
    lessons = list(map(Path, sys.argv[2:])) or [COURSE / stop.path for stop in ROUTE if not stop.is_exercise]
    faults = 0
    with tempfile.TemporaryDirectory() as folder, lab.server(Path(folder)) as server, lab.browser() as chromium:
        for lesson in lessons:
            lecture.copy_lesson(lesson, Path(folder))
            page = lab.open_notebook(chromium, server, lesson.name, run=False)
            given = lecture.give(page, partial(screenshot, page, lesson))
            print(f"{lesson.name}: {given.presses} presses, {len(given.outputs_seen)} outputs on the screen")
            for fault in given.faults.values():
                print("   ", fault)
            faults += len(given.faults)
            page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
            page.close()
    sys.exit(faults > 0)
