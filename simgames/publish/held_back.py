"""Tell the instructor what stays in the teaching folder, and how to send it."""

import os
import re
from collections import Counter
from collections.abc import Iterator

from simgames.exercise.sources import MAX_DATA
from simgames.files import command_line, shown_path
from simgames.publish.cells import cells_of, is_code, source_of
from simgames.publish.contents import Course
from simgames.publish.doubtful_names import sounds_private
from simgames.publish.gate.checking import Gate
from simgames.publish.markdown import linked_files
from simgames.publish.needs import needs_of
from simgames.publish.signposts import with_true_links

MOST_FROM_A_FOLDER = 5  # files that are named one by one
MOST_REASONS = 8


def _unlisted(course: Course, names: list[str]) -> list[str]:
    listing = course.listing
    entries = course.other_files + [entry for name in names for entry in course.beside(name).values()]
    decided = listing.added | listing.for_grading | listing.held | course.stock_files
    return [entry for entry in entries if entry not in decided]


def _shown(course: Course, entries: list[str], others: list[str]) -> list[str]:
    """Many files in one folder are named as that folder, unless some of the `others` are in it too."""
    folders = Counter(entry.rpartition("/")[0] for entry in entries)
    whole = {folder for folder, count in folders.items() if folder and count > MOST_FROM_A_FOLDER}
    whole = {folder for folder in whole if not any(other.startswith(f"{folder}/") for other in others)}
    paths = [folder if (folder := entry.rpartition("/")[0]) in whole else entry for entry in entries]
    return [shown_path(course.listing.home / path) for path in dict.fromkeys(paths)]


def _still_spoken_of(course: Course, names: list[str]) -> Iterator[str]:
    removed = {stop.path for stop in course.route.values()} - set(course.paths.values())
    removed &= set(course.written)
    stops = course.stops()
    for name in names if removed else []:
        path = course.paths[name]
        text = with_true_links(path, course.notebook(name), stops, removed | set(course.paths.values()))
        for need in sorted(needs_of(path, text, removed)):
            yield f"{path} still speaks of {need.path}, which you have removed."


def _dead_links(course: Course, names: list[str]) -> Iterator[str]:
    """In the instructor's own lessons, and in those that they have changed."""
    edited = set(course.edited())
    for path in (course.paths[name] for name in names if name not in course.sources):
        cells = (
            cells_of(path, (course.root / path).read_bytes()) if path in edited or path not in course.written else []
        )
        for file in {file for cell in cells if not is_code(cell) for file in linked_files(source_of(cell))}:
            if not file.endswith(".ipynb") and not os.path.exists((course.root / path).parent / file):
                yield f"{path} links to {file}, which is not there, so students get only the link's words."


def _changes_that_stay(course: Course) -> Iterator[str]:
    from simgames.exercise.notebook import holds_work

    for path in sorted(course.root.glob("exercises/*.ipynb")):
        if holds_work(path):
            yield f"Your changes to exercises/{path.name} do not go out. Exercises are made from instructor/source."
    for name in course.edited():
        if name.startswith("src/") or name == "pyproject.toml":
            yield f"Your changes to {name} do not go out. Students get the package that grading uses."


def tell_held_back(course: Course, names: list[str]) -> None:
    """The command that we suggest leaves out what the gate would refuse, and what sounds private."""
    home = course.listing.home
    gate = Gate(course)
    unlisted = _unlisted(course, names)
    small = [entry for entry in unlisted if (home / entry).stat().st_size <= MAX_DATA]
    private = {entry: why for entry in small if (why := gate.objection(entry, (home / entry).read_bytes()))}
    in_its_words = {
        entry for entry in small if entry not in private and gate.people.is_doubtful(entry, (home / entry).read_bytes())
    }
    doubtful = [
        entry for entry in unlisted if entry not in private and (sounds_private(entry) or entry in in_its_words)
    ]
    left_out = {*private, *doubtful}
    free = _shown(course, [entry for entry in unlisted if entry not in left_out], list(left_out))
    for entry, why in list(private.items())[:MOST_REASONS]:
        first_sentence = re.split(r"\. |[.;]\n", why)[0]
        print(f"Held back as private: {shown_path(home / entry)} {first_sentence}.")
    if len(private) > MOST_REASONS:
        print(f"{len(private) - MOST_REASONS} more files were held back as private.")
    if free:
        print("Held back, since they are not on the list. To send them, run this with those that students should have:")
        print(" ", command_line("simgames", "add", *free, *course.source_option))
    for path in _shown(course, doubtful, list(private)):
        command = command_line("simgames", "add", path, *course.source_option)
        print(f"Held back, and it may be private: {path}. Only if students should have it, run: {command}")
    if held := [name for name in course.order if course.is_held(name)]:
        print(f"Held back as you asked: {', '.join(held)}. When it is time, run:", end=" ")
        print(command_line("simgames", "add", held[0], *course.source_option))
    if course.has_own_lessons:
        for line in [*_still_spoken_of(course, names), *_dead_links(course, names), *_changes_that_stay(course)]:
            print(line)
