"""`simgames site`: build the book and the browser edition from one hand-out, and put them in a folder."""

import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from simgames.exercise.sources import is_stock
from simgames.files import Problem, load_state, save_state, write, zipped
from simgames.publish.contents import Course
from simgames.publish.given import Batch, Given
from simgames.publish.handout import (
    ALONE_WARNING,
    answers_for_learning_alone,
    as_handed_out,
    for_students,
    installation_files,
)
from simgames.publish.held_back import tell_held_back
from simgames.publish.revisions import version_of
from simgames.publish.site.book import build_book
from simgames.publish.site.browser import build_browser_edition
from simgames.publish.upgrading import list_what_students_had

STATE = ".simgames-site.json"
ADDRESS = re.compile(r"https?://[\w.~:/%@+-]+")


def _refuse_others_files(folder: Path, ours: list[str], new: list[str]) -> None:
    if in_the_way := [name for name in new if name not in ours and (folder / name).exists() and name != ".nojekyll"]:
        raise Problem(f"{folder} has a file of its own called {in_the_way[0]}, so nothing was written. Choose another.")


def _replace(folder: Path, built: Path) -> None:
    """Only what an earlier build wrote is replaced or removed. So a CNAME file or a git repository stays."""
    state = load_state(folder / STATE)
    ours = state.get("files", [])
    new = sorted(path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file())
    _refuse_others_files(folder, ours, new)
    save_state(folder / STATE, {"files": sorted({*ours, *new}), "has_a_list": True})  # in case we are interrupted
    shutil.copytree(built, folder, dirs_exist_ok=True)
    for name in set(ours) - set(new):
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)
    save_state(folder / STATE, {"files": new, "has_a_list": True})


def build_site(
    course: Course, folder: Path, through: str | None, address: str, pyodide: Path | None, is_alone: bool = False
) -> None:
    if address and not ADDRESS.fullmatch(address):
        raise Problem(f"--url is where the site will be, such as https://example.org/games, and {address!r} is not.")
    if pyodide and not (pyodide / "pyodide.mjs").is_file():
        raise Problem(f"{pyodide} has no pyodide.mjs, so it is not a Pyodide distribution.")
    if folder.exists() and not folder.is_dir():
        raise Problem(f"{folder} is a file, and a site is a folder.")
    if (folder / ".simgames.json").exists() or (folder / "instructor").is_dir():
        raise Problem(f"{folder} is a copy of the course, and all of it would be published. Choose a new folder.")

    state = load_state(folder / STATE)
    if "files" in state and "has_a_list" not in state:  # an earlier release built it
        course = list_what_students_had(course, {name.removeprefix("lite/files/") for name in state["files"]})
    given = Given.of(course, folder)
    names = course.up_to(through)
    selection, gate = for_students(course, names, set(names) if is_alone else given.reached(course, through))
    installation = installation_files()
    files = as_handed_out(selection.files, course, set(selection.files), address)
    gate.check(installation | files)  # the builders see nothing else
    answers = answers_for_learning_alone(course, names) if is_alone else {}
    stops = [stop for stop in course.stops() if stop.path in files]
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch, "site")
        print("Building the book and the browser edition.", flush=True)
        with ThreadPoolExecutor() as pool:
            book = pool.submit(build_book, files, stops, Path(scratch, "book"), built)
            build_browser_edition(files | answers, installation, pyodide, Path(scratch, "lite"), built / "lite")
            book.result()
        write(built / "course.zip", zipped(installation | files | answers))
        write(built / ".nojekyll", "")  # or GitHub Pages leaves out the folders whose names begin with _
        _replace(folder, built)
    if is_alone:
        print(ALONE_WARNING)
    elif not is_stock(course.source):
        versions = {path: version_of(path, content) for path, content in (installation | selection.files).items()}
        given.add_site(Batch("the site", names[-1] if through else "", versions))
    print(f"The site is in {folder}, as far as {names[-1]}. To look at it, run this, and open http://localhost:8000")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
    tell_held_back(course, names)
