"""How far a learner has come. It is read from their saved notebooks, and kept nowhere else."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

CHECK = re.compile(r"""(?m)^@checks\.(?:task|question)\(\s*["'](\w+)""")
HEADING = re.compile(r"(?m)^#{1,3} (.*)")
FENCED = re.compile(r"(?s)```.*?```")
WIDGET = "application/vnd.jupyter.widget-view+json"  # no notebook is handed out with a live widget
UNWRITTEN = "YOUR ANSWER HERE"


class Task(NamedTuple):
    """A Your turn, or a question of an exercise."""

    is_done: bool
    is_self_test: bool
    headings: tuple[str, ...]  # all those above it


class Standing(NamedTuple):
    """One notebook, as it was last saved."""

    tasks: list[Task]  # without the self-test
    headings: tuple[str, ...]
    has_been_run: bool
    was_skipped: bool  # by passing the self-test of a toolbox lesson

    @property
    def ticks(self) -> int:
        """How many of its tasks are done."""
        return sum(task.is_done for task in self.tasks)

    @property
    def is_done(self) -> bool:
        """A notebook without tasks is done once it has been run."""
        return self.was_skipped or (self.ticks == len(self.tasks) and self.is_begun)

    @property
    def is_begun(self) -> bool:
        """Has the learner run any of it?"""
        return self.has_been_run or self.ticks > 0

    @property
    def sections_passed(self) -> tuple[str, ...]:
        """The headings above the last task that is done."""
        if self.is_done:
            return self.headings
        return next((task.headings for task in reversed(self.tasks) if task.is_done), ())

    @property
    def place_to_carry_on(self) -> str:
        """The heading after the last task that is done. If no task is left below that, the first one that is open."""
        passed = len(self.sections_passed)
        still_open = [task for task in self.tasks if not task.is_done]
        if self.is_done or not passed:
            return ""
        return self.headings[passed] if len(still_open[-1].headings) > passed else still_open[0].headings[-1]


def course_folder() -> Path:
    """The nearest folder with a chapter in it. A notebook runs there, or in a folder below."""
    here = Path.cwd()
    return next((folder for folder in [here, *here.parents][:4] if any(folder.glob("[0-9][0-9]*_*.ipynb"))), here)


def lesson_path(lesson: str) -> str:
    """Where a lesson is, within the course."""
    return f"{lesson}.ipynb" if lesson[0].isdigit() else f"toolbox/{lesson}.ipynb"


def link_to(path: str, heading: str = "") -> str:
    """The address, from the notebook that is running, of another notebook or of one of its headings."""
    up = "../" * len(Path.cwd().relative_to(course_folder()).parts)
    anchor = quote(heading.replace("`", "").replace(" ", "-"), safe="?:,'()")  # as JupyterLab names it
    return up + quote(path) + (f"#{anchor}" if heading else "")


def _tasks_in(cell: dict[str, Any], headings: tuple[str, ...]) -> list[Task]:
    source = "".join(cell["source"])
    label = cell["metadata"].get("nbgrader", {})
    if cell["cell_type"] == "markdown":
        is_written_answer = label.get("solution") and label.get("grade")
        return [Task(source.strip() not in ("", UNWRITTEN), False, headings)] if is_written_answer else []
    printed = "".join("".join(output.get("text", "")) for output in cell.get("outputs", []))
    ticked = re.findall(r"(?m)^✓ (\w+)", printed)
    is_self_test = "self-test" in cell["metadata"].get("tags", [])
    return [Task(name in ticked, is_self_test, headings) for name in CHECK.findall(source)]


def saved_check_shows(name: str, words: str) -> bool:
    """Were these words under that check when a notebook in this folder was saved? A new kernel would not know."""
    for path in Path.cwd().glob("*.ipynb"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            for cell in json.loads(path.read_bytes())["cells"]:
                if name in CHECK.findall("".join(cell["source"])) and words in json.dumps(cell["outputs"]):
                    return True
    return False


def read_standing(path: Path) -> Standing:
    """Raises ValueError if the file is not a notebook."""
    tasks: list[Task] = []
    headings: tuple[str, ...] = ()
    try:
        cells = json.loads(path.read_bytes())["cells"]
        for cell in cells:
            if cell["cell_type"] == "markdown":
                headings += tuple(HEADING.findall(FENCED.sub("", "".join(cell["source"]))))
            tasks += _tasks_in(cell, headings)
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{path.name} cannot be read as a notebook.") from None
    is_exercise = path.parent.name == "exercises"  # which is handed out with no outputs, unlike a lesson
    has_been_run = any(is_exercise or WIDGET in output.get("data", {}) for output in outputs)
    self_test = [task.is_done for task in tasks if task.is_self_test]
    was_skipped = path.parent.name == "toolbox" and bool(self_test) and all(self_test)
    return Standing([task for task in tasks if not task.is_self_test], headings, has_been_run, was_skipped)
