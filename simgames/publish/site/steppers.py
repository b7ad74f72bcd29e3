"""Draw every step of the lessons' steppers, so that the book can play them without Python.

`python -m simgames.publish.site.steppers OUT LESSON...` runs in a copy of the published files. It runs each lesson as
far as its last stepper. A stepper that starts as the saved picture does gets a file of frames in OUT. Any other, such
as one that is dealt without a seed, stays a picture.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simgames.files import write
from simgames.publish.cells import Cell, cells_of, is_code, source_of, tags_of

if TYPE_CHECKING:
    from helpers.display.panel import Stepper

STEPPER = re.compile(r"\b(war_stepper|code_stepper|qwixx_replay)\(")
NOT_RUN = {"setup", "check", "predict", "review", "personal"}  # tags of cells that make nothing for a stepper to use
SECONDS_A_STATEMENT = 20
MAX_STEP = 500


def frames_file(lesson: str, place: int) -> str:
    """Where, in the site, the frames are for the cell at this place in a lesson."""
    return f"_frames/{lesson.removesuffix('.ipynb')}-{place}.json"


def saved_descriptions(cell: Cell) -> list[str]:
    """Of the pictures that a stepper's cell has saved. Any other cell has none."""
    outputs = cell["outputs"] if is_code(cell) and STEPPER.search(source_of(cell)) else []
    pictures = [output["data"] for output in outputs if "image/png" in output.get("data", {})]
    return ["".join(picture.get("text/plain", "")) for picture in pictures]


def frames_of(stepper: "Stepper") -> dict[str, Any]:
    """Most shapes are in many frames. So each is kept once, and a frame is a list of their numbers."""
    from helpers.display.war_widget import PHONE_WIDTH, WarStepper

    numbers: dict[str, int] = {}
    start = stepper.step
    last = min(stepper.slider.max, max(start, MAX_STEP))
    frames: dict[str, list[list[int]]] = {}
    for step in range(last + 1):
        stepper.go_to(step)
        scenes = {"wide": stepper.scene()}
        if isinstance(stepper, WarStepper):
            scenes["narrow"] = stepper.scene(PHONE_WIDTH)
        for size, scene in scenes.items():
            frames.setdefault(size, []).append([numbers.setdefault(part, len(numbers)) for part in scene.svg_pieces()])
    about = {"unit": stepper.slider.description, "start": start, "isCutShort": last < stepper.slider.max}
    return about | {"milliseconds": stepper.autoplay.interval, "pieces": list(numbers), **frames}


def _steppers_in(cells: list[Cell]) -> Iterator[tuple[int, "Stepper"]]:
    from helpers.display.panel import Stepper
    from simgames.runner.kernel import Kernel

    kernel = Kernel(on_progress=lambda news: None, deadline=None, seed=0)
    last = max(place for place, cell in enumerate(cells) if saved_descriptions(cell))
    for place, cell in enumerate(cells[: last + 1]):
        if not is_code(cell) or NOT_RUN & set(tags_of(cell)):
            continue
        kernel.names["_"] = None
        source = source_of(cell)
        counted = kernel.count(source, is_script=False)
        for number in range(0 if "error" in counted else counted["statements"]):
            kernel.step(source, False, number, SECONDS_A_STATEMENT)
        value = kernel.names["_"]
        if isinstance(value, Stepper) and value.scene().description in saved_descriptions(cell):
            yield place, value
    kernel.shell.reset()


def draw_frames(lessons: list[str], out: Path) -> None:
    sys.modules["matplotlib"] = None  # type: ignore[assignment]  # a plot then fails at once, and only that statement
    sys.path.insert(0, "")  # as in a notebook, whose own folder is searched first
    for lesson in lessons:
        cells = cells_of(lesson, Path(lesson).read_bytes())
        with chdir(Path(lesson).parent):
            for place, stepper in _steppers_in(cells):
                write(out / frames_file(lesson, place), json.dumps(frames_of(stepper), separators=(",", ":")))


if __name__ == "__main__":
    draw_frames(sys.argv[2:], Path(sys.argv[1]))
