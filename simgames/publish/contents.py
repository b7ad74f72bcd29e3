"""What a course holds: the stock one, or an instructor's teaching folder, of which only what is listed goes out."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.learner.answers import FOLDER as ANSWERS
from simgames.exercise.sources import CHAPTERS, STOCK, data_paths, exercise_paths, is_clutter, is_stock, teaching_folder
from simgames.files import COURSE, HANDOUT_FORMAT, Problem, digest, load_state, shown_path
from simgames.publish.cells import cells_of, read_json_notebook, source_of
from simgames.publish.listing import Listing
from simgames.publish.route import LAST, Stop, in_order, read_route

if TYPE_CHECKING:
    from simgames.exercise.notebook import Exercise

INSTALLING = ("README.md", "requirements.txt", "environment.yml")  # an instructor's changes to these go out
NEVER_LISTED = ("instructor", "src", "exercises", ANSWERS, "pyproject.toml")
# A folder that holds one of these was made by a program, and is no part of the course.
MADE_FOLDERS = ("grading.json", "tournament.json", ".simgames.json", ".simgames-site.json", ".quiz.json", "pyvenv.cfg")


def find_name(asked: str, names: list[str]) -> str:
    """A lesson or an exercise, from its name, its path or its number."""
    asked = Path(asked).name.removesuffix(".ipynb")
    for name in names:
        if name == asked or (asked[:1].isdigit() and re.match(rf"0?{re.escape(asked)}_", name)):
            return name
    raise Problem(f"There is no lesson or exercise {asked!r}. In order, they are: {', '.join(names)}.")


class Course:
    """Exercises that lie outside any teaching folder are added to the stock course, or replace ours by name.

    A *path* here is where a file is in a hand-out. An *entry* is what the list calls it.
    """

    def __init__(self, source: Path) -> None:
        self.source = source
        self.root = teaching_folder(source) or COURSE.resolve()
        self.has_own_lessons = self.root != COURSE.resolve()
        self.listing = Listing(source)
        self.route = {stop.name: stop for stop in read_route()}
        self.sources = {} if self.has_own_lessons else exercise_paths(STOCK)
        self.own: dict[str, Path] = {}  # the sources that are the instructor's
        if not is_stock(source) and (any(source.glob("*/*.ipynb")) or not self.has_own_lessons):
            self.own = exercise_paths(source)
        self.sources |= self.own
        self._exercises: dict[str, Exercise] = {}

        lessons = [stop.path for stop in self.route.values() if not stop.is_exercise]
        decided = self.listing.added | self.listing.held
        lessons += [entry for entry in decided if "/" not in entry and fnmatchcase(entry, CHAPTERS)]
        self.paths = {Path(path).stem: path for path in lessons if (self.root / path).is_file()}
        chapters = [name for name, path in self.paths.items() if "/" not in path]
        self.paths |= {name: f"exercises/{name}.ipynb" for name in self.sources}
        after = dict.fromkeys(self.sources) | {name: self._asks_to_follow(path) for name, path in self.own.items()}
        self.order = [name for name in in_order(after, chapters) if name in self.paths]

    def _asks_to_follow(self, source: Path) -> str | None:
        """An exercise of the instructor's own does not take the place of our study just by having its name."""
        about = read_json_notebook(str(source), source.read_bytes()).get("metadata", {}).get("simgames", {})
        stop = self.route.get(source.stem)
        is_a_namesake = stop and stop.is_study and about.get("exercise") != source.stem
        return about.get("after") or (LAST if is_a_namesake else None)

    def entry_of(self, name: str) -> str:
        return self.listing.entry(self.own[name]) if name in self.own else self.paths[name]

    def entry_at(self, path: str) -> str:
        """What the list calls the file that is at this path in a hand-out."""
        for name in self.own if path.startswith("exercises/") else []:
            entries = self.beside(name) | {f"{name}.ipynb": self.entry_of(name)}
            if entry := entries.get(path.removeprefix("exercises/")):
                return entry
        return path

    @property
    def source_option(self) -> list[str]:
        """What a command that we suggest needs, in order to find this course."""
        is_here = self.source.resolve() == Path("instructor/source").resolve()
        return [] if is_here else ["--source", shown_path(self.source)]

    def missing_and_held(self) -> list[str]:
        """The entries of what has been renamed or deleted since it was held back."""
        return [entry for entry in sorted(self.listing.held) if not (self.listing.home / entry).exists()]

    def is_held(self, name: str) -> bool:
        return self.entry_of(name) in self.listing.held

    def up_to(self, through: str | None) -> list[str]:
        """The lessons and exercises that go out, in order."""
        names = self.order[: self.order.index(find_name(through, self.order)) + 1] if through else self.order
        if all(map(self.is_held, names)):
            raise Problem("There is nothing to hand out, since every lesson and exercise so far is held back.")
        return [name for name in names if not self.is_held(name)]

    def before(self, name: str) -> str:
        earlier = [other for other in self.order[: self.order.index(name)] if not self.is_held(other)]
        return earlier[-1] if earlier else self.order[0]

    def exercise(self, name: str) -> "Exercise":
        """It is read only when it is wanted, so a half-written one for a later week holds nothing up."""
        from simgames.exercise.notebook import read_exercise  # only this needs nbgrader

        if name not in self._exercises:
            self._exercises[name] = read_exercise(self.sources[name])
        return self._exercises[name]

    def notebook(self, name: str) -> bytes:
        """A lesson, or the students' version of an exercise."""
        if name in self.own or (name in self.sources and not (self.root / self.paths[name]).exists()):
            from simgames.exercise.notebook import notebook_text

            return notebook_text(self.exercise(name).released).encode()
        return (self.root / self.paths[name]).read_bytes()

    def for_learning_alone(self, name: str) -> dict[str, bytes]:
        """An exercise's model answers and hidden cases, with the data that only those use."""
        path = f"{ANSWERS}/{name}.json"
        if name in self.own:
            from simgames.exercise.alone import for_learning_alone

            data = self.data(name, with_hidden=True).items() - self.data(name).items()
            return {path: for_learning_alone(self.exercise(name))} | {f"exercises/{file}": text for file, text in data}
        return {path: (COURSE / path).read_bytes()} if name in self.sources else {}

    def stops(self) -> list[Stop]:
        """The route of this course. A notebook that the instructor added goes by its first heading."""
        stops = []
        for name in self.up_to(None):
            if name in self.route:
                stops.append(self.route[name])
                continue
            file = self.own.get(name) or self.root / self.paths[name]
            cells = cells_of(self.paths[name], file.read_bytes())
            text = "\n".join(source_of(cell) for cell in cells[:3] if cell["cell_type"] == "markdown")
            title = next(iter(re.findall(r"(?m)^# +([^\[\]|\n]+)$", text)), name)
            stops.append(Stop(self.paths[name], title, question=""))
        return stops

    @cached_property
    def stock_files(self) -> set[str]:
        """What belongs to the stock course, apart from its notebooks."""
        return {*INSTALLING, *(path for stop in self.route.values() for path in stop.files)}

    @cached_property
    def other_files(self) -> list[str]:
        """Every file that could be listed, but for the route's notebooks and the files beside an exercise's source."""
        if not self.has_own_lessons:
            return sorted(self.stock_files.difference(INSTALLING))
        found = []
        for place, folders, files in os.walk(self.root):
            folder = Path(place)
            if folder != self.root and any(name in files for name in MADE_FOLDERS):
                folders.clear()
                continue
            left_out = NEVER_LISTED if folder == self.root else ()
            folders[:] = [name for name in folders if not is_clutter(name) and name not in left_out]
            paths = [folder / name for name in files if not is_clutter(name) and name not in left_out]
            found += [path.relative_to(self.root).as_posix() for path in paths if path.is_file()]
        return sorted(set(found) - set(self.paths.values()))

    def is_in_a_made_folder(self, file: Path) -> bool:
        inner = [folder for folder in file.parents if self.root in folder.parents]
        return any(os.path.exists(folder / name) for folder in inner for name in MADE_FOLDERS)

    def is_listed(self, path: str) -> bool:
        """For one of `other_files`."""
        return path not in self.listing.held and (path in self.listing.added or path in self.stock_files)

    def beside(self, name: str) -> dict[str, str]:
        """The entry of each file beside an exercise's source, by its path from there."""
        files = data_paths(self.own[name]) if name in self.own else {}
        return {path: self.listing.entry(file) for path, file in files.items()}

    def data(self, name: str, with_hidden: bool = False) -> dict[str, bytes]:
        """An exercise's listed files, by their paths from its notebook."""
        listed = self.listing.added | (self.listing.for_grading if with_hidden else set())
        entries = {path: entry for path, entry in self.beside(name).items() if entry in listed}
        return {path: (self.listing.home / entry).read_bytes() for path, entry in entries.items()}

    @cached_property
    def written(self) -> dict[str, str]:
        """The digest of each file that we wrote in the teaching folder."""
        return load_state(self.root / ".simgames.json", HANDOUT_FORMAT).get("written", {})

    def edited(self) -> Iterator[str]:
        """The files that we wrote in the teaching folder, and that have been changed since."""
        for name, as_written in self.written.items():
            if (self.root / name).is_file() and digest((self.root / name).read_bytes()) != as_written:
                yield name
