"""What a course holds: the stock one, or whatever is now in an instructor's teaching folder.

That folder also holds solutions, marks and rosters. So a file goes to students only for a reason given here.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from simgames.exercise.sources import (
    CHAPTERS,
    SECRETS,
    STOCK,
    data_files,
    exercise_paths,
    files_under,
    is_stock,
    refuse_clashing_data,
    teaching_folder,
)
from simgames.files import COURSE, Problem, digest, load_state
from simgames.publish.route import Stop, in_order, read_route
from simgames.publish.signposts import LINK, with_true_links

if TYPE_CHECKING:
    from simgames.exercise.notebook import Exercise

SHARED_FOLDERS = ("toolbox", "data")  # whatever an instructor adds to these is handed out from the start
QUOTED_FILE = re.compile(r"""["']([^"'\n<>|:*?]{1,100}\.\w{1,8})["']""")
INSTALLING = ("README.md", "requirements.txt", "environment.yml")


def find_name(asked: str, names: list[str]) -> str:
    """A lesson or an exercise, from its name, its path or its number."""
    asked = Path(asked).name.removesuffix(".ipynb")
    for name in names:
        if name == asked or (asked.isdigit() and name.startswith(f"{asked:0>2}_")):
            return name
    raise Problem(f"There is no lesson or exercise {asked!r}. In order, they are: {', '.join(names)}.")


def _cells(path: str, content: bytes) -> list[tuple[str, str]]:
    try:
        return [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(content)["cells"]]
    except (ValueError, KeyError, TypeError):
        raise Problem(f"{path} is not a readable notebook. Open it in JupyterLab, and save it again.") from None


class Course:
    """Exercises that lie outside any teaching folder are added to the stock course, or replace ours by name."""

    def __init__(self, source: Path) -> None:
        self.root = teaching_folder(source) or COURSE.resolve()
        self.has_own_lessons = self.root != COURSE.resolve()
        self.route = {stop.name: stop for stop in read_route()}
        self.own: list[Exercise] = []
        self.released: dict[str, bytes] = {}  # each exercise, as students get it
        self.sources: dict[str, Path] = {}
        if not self.has_own_lessons:
            for path in sorted(COURSE.glob("exercises/*.ipynb")):
                self.released[path.stem] = path.read_bytes()
                self.sources[path.stem] = STOCK / path.stem / path.name
        if not is_stock(source):
            self._read_own_exercises(source)
        self.data = {name: data_files(path) for name, path in self.sources.items()}
        refuse_clashing_data(self.data)

        lessons = [path.name for path in self.root.glob(CHAPTERS)]
        lessons += [stop.path for stop in self.route.values() if stop.is_toolbox and (self.root / stop.path).exists()]
        self.paths = {Path(path).stem: path for path in lessons}
        self.paths |= {name: f"exercises/{name}.ipynb" for name in self.released}
        after = {name: json.loads(text)["metadata"]["simgames"].get("after") for name, text in self.released.items()}
        chapters = [Path(path).stem for path in lessons if "/" not in path]
        self.order = [name for name in in_order(after, chapters) if name in self.paths]

    def _read_own_exercises(self, source: Path) -> None:
        from simgames.exercise.notebook import (
            notebook_text,
            read_exercise,  # only these need nbgrader
        )

        if self.has_own_lessons and not any(source.glob("*/*.ipynb")):  # a course may have lessons alone
            return
        for name, path in exercise_paths(source).items():
            self.own.append(read_exercise(path))
            self.released[name] = notebook_text(self.own[-1].released).encode()
            self.sources[name] = path

    def up_to(self, through: str | None) -> list[str]:
        return self.order[: self.order.index(find_name(through, self.order)) + 1] if through else self.order

    def before(self, name: str) -> str:
        return self.order[max(0, self.order.index(name) - 1)]

    def notebook(self, name: str) -> bytes:
        return self.released.get(name) or (self.root / self.paths[name]).read_bytes()

    def stops(self) -> list[Stop]:
        """The route of this course. A notebook that the instructor added goes by its first heading."""
        stops = []
        for name in self.order:
            text = "\n".join(text for kind, text in _cells(self.paths[name], self.notebook(name)) if kind == "markdown")
            title = next(iter(re.findall(r"(?m)^# +([^\[\]|\n]+)$", text)), name)
            stops.append(self.route.get(name) or Stop(self.paths[name], title, question=""))
        return stops

    def _may_go(self, path: str) -> bool:
        """Is this a file of the course's folder, which is neither private nor handed out in its own turn?"""
        parts = path.split("/")
        if parts[0] in ("", "instructor", "src", "exercises") or any(part.startswith(".") for part in parts):
            return False
        is_graded = any((self.root / folder / "grading.json").exists() for folder in Path(path).parents)
        return path not in self.paths.values() and not is_graded and (self.root / path).is_file()

    def _named_in(self, path: str, content: bytes) -> Iterator[str]:
        """The files that a notebook's text links to, or that its code names in quotes."""
        for kind, text in _cells(path, content):
            targets = [unquote(target) for _, target in LINK.findall(text)] if kind == "markdown" else []
            for target in targets + QUOTED_FILE.findall(text):
                yield posixpath.normpath(posixpath.join(posixpath.dirname(path), target))

    def _edited(self) -> list[str]:
        """The files that we wrote in the teaching folder, and that have been changed since."""
        written: dict[str, Any] = load_state(self.root / ".simgames.json").get("written", {})
        present = [name for name in written if (self.root / name).is_file()]
        return [name for name in present if digest((self.root / name).read_bytes()) != written[name]]

    def files(self, names: list[str]) -> dict[str, bytes]:
        """These lessons and exercises, and all that goes with them, by each file's path in a hand-out."""
        files = {self.paths[name]: self.notebook(name) for name in names}
        wanted = [named for path, content in files.items() for named in self._named_in(path, content)]
        wanted += [path for name in names if name in self.route for path in self.route[name].files]
        wanted += [name for name in self._edited() if name in INSTALLING]
        for folder in SHARED_FOLDERS:
            wanted += [path.relative_to(self.root).as_posix() for path in files_under(self.root / folder)]
        files |= {path: (self.root / path).read_bytes() for path in wanted if self._may_go(path)}
        for name in names:
            files |= {f"exercises/{path}": content for path, content in self.data.get(name, {}).items()}
        for path, content in files.items():
            if any(b"### " + secret in content for secret in SECRETS):
                raise Problem(f"{path} holds a solution or a hidden test. An exercise belongs in instructor/source.")
        return files

    def instructors_files(self, names: list[str]) -> dict[str, bytes]:
        """The guide, and for these exercises the sources and the sample class."""
        ours = [*COURSE.glob("instructor/*.md"), *COURSE.glob("instructor/*.csv")]
        ours += COURSE.glob("instructor/sample_class/*.csv")
        files: dict[str, bytes] = {}
        for name in filter(self.sources.__contains__, names):
            ours += COURSE.glob(f"instructor/sample_class/{name}/*.ipynb")
            own = {f"{name}.ipynb": self.sources[name].read_bytes(), **self.data[name]}
            files |= {f"instructor/source/{name}/{path}": content for path, content in own.items()}
        return files | {path.relative_to(COURSE).as_posix(): path.read_bytes() for path in ours}

    def _still_spoken_of(self, everything: dict[str, bytes]) -> Iterator[str]:
        removed = {stop.path for stop in self.route.values()} - set(self.paths.values())
        removed &= set(load_state(self.root / ".simgames.json").get("written", {}))
        stops = self.stops()
        for path in self.paths.values() if removed else []:
            without_signposts = with_true_links(path, everything[path], stops, removed | set(everything))
            for gone in sorted(removed.intersection(self._named_in(path, without_signposts))):
                yield f"{gone}, which you have removed, though the text of {path} still speaks of it"

    def left_behind(self) -> Iterator[str]:
        """Each change to the teaching folder that will not reach students, and why."""
        if not self.has_own_lessons:
            return
        from simgames.exercise.notebook import holds_work

        everything = self.files(self.order)
        for path in sorted(self.root.glob("*.ipynb")):
            if path.name not in everything:
                yield f"{path.name}: to hand it out, begin its name with a number, or link to it from a lesson"
        yield from self._still_spoken_of(everything)
        for path in sorted(self.root.glob("exercises/*.ipynb")):
            if holds_work(path):
                yield f"your changes to exercises/{path.name}: exercises are made from instructor/source"
        for name in self._edited():
            if name.startswith("src/") or name == "pyproject.toml":
                yield f"your changes to {name}: students get the package as you installed it, since grading uses that"
