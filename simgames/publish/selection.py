"""Which of a course's listed files go out this week. A listed file waits for the first notebook that needs it."""

import os
import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from simgames.exercise.sources import is_stock, refuse_clashing_data
from simgames.files import COURSE, Problem, command_line, shown_path
from simgames.publish.contents import INSTALLING, Course
from simgames.publish.doubtful_names import how_to_send, sounds_like_answers
from simgames.publish.gate.answers import without_private_regions
from simgames.publish.listing import GIVEN
from simgames.publish.needs import Need, needs_of, paths_named
from simgames.publish.students_files import students_may_write_in


class Selection(NamedTuple):
    names: list[str]  # of the lessons and exercises
    files: dict[str, bytes]  # by each one's path in a hand-out
    waiting: dict[str, str]  # each listed file that waits for a notebook that is held back, and that notebook
    theirs: set[str]  # the files that students may write in, besides the notebooks


class _Tracer:
    """Follows what notebooks need, through the listed modules and pages that they use."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.entries = {path: path for path in course.other_files}  # by each file's path in a hand-out
        self.gone = {entry for entry in course.listing.added if not (course.listing.home / entry).exists()}
        self.entries |= {entry: entry for entry in self.gone}
        self.found: dict[str, set[Need]] = {}

    def entries_for(self, name: str) -> dict[str, str]:
        beside = {f"exercises/{path}": entry for path, entry in self.course.beside(name).items()}
        return self.entries | beside

    def needs(self, name: str) -> set[Need]:
        """An exercise needs what its text, its visible checks and its solution's code need."""
        course = self.course
        if name not in course.own and not (course.has_own_lessons and name not in course.sources):
            return set()
        if name not in self.found:
            entries = self.entries_for(name)
            path = course.paths[name]
            if name in course.own:
                content = without_private_regions(path, course.own[name].read_bytes())
            else:
                content = course.notebook(name)
            always_sent = course.stock_files - course.listing.held
            own_files = {file for file, entry in entries.items() if entry not in always_sent}
            self.found[name] = self.follow(needs_of(path, content, own_files), entries, posixpath.dirname(path))
        return self.found[name]

    def follow(self, needs: set[Need], entries: dict[str, str], runs_in: str) -> set[Need]:
        waiting = list(needs)
        while waiting:
            path = waiting.pop().path
            is_there = self.course.is_listed(entries[path]) and path not in self.gone
            if is_there and path.endswith((".py", ".md", ".ipynb", ".html")):
                content = (self.course.listing.home / entries[path]).read_bytes()
                further = needs_of(path, content, entries, runs_in) - needs
                needs |= further
                waiting += further
        return needs


def _unlisted(course: Course, user: str, needs: set[Need], entries: dict[str, str]) -> Iterator[tuple[str, str]]:
    """A link to what is held becomes plain text. An exercise's solution may use a file that is only for grading."""
    listing = course.listing
    for need in sorted(needs):
        entry = entries[need.path]
        is_kept_back = entry in listing.for_grading or (entry in listing.held and need.how == "link")
        if not (course.is_listed(entry) or is_kept_back):
            yield user, entry


def _refuse_broken(course: Course, missing: list[tuple[str, str]]) -> None:
    files = {entry: shown_path(course.listing.home / entry) for _, entry in missing}
    lines = [f"  {user} needs {files[entry]}, which is not on the list." for user, entry in dict.fromkeys(missing)]
    if missing:
        command = command_line("simgames", "add", *files.values(), *course.source_option)
        advice = (
            f"If students should have that, run: {command}\nIf not, take it out of the notebook, and clear that output."
        )
        if doubtful := [path for path in files.values() if sounds_like_answers(path)]:
            advice = f"{how_to_send(doubtful)}\nOtherwise, take it out of the notebook that needs it."
        raise Problem("\n".join(["Nothing was written, since a notebook would go out broken.", *lines, advice]))


def _refuse_to_lose_a_hold(course: Course) -> None:
    """A renamed exercise is on the list, and a renamed lesson no longer keeps its files back."""
    listing = course.listing
    if listing.path.with_name(GIVEN).exists() and not listing.path.exists() and not is_stock(course.source):
        raise Problem(
            f"{shown_path(listing.path)} has gone, so we cannot tell what is held back. Put it back. If you cannot, "
            "begin a new list: `simgames hold` each exam, and `simgames add` your own files."
        )
    for entry in course.missing_and_held()[:1]:
        raise Problem(
            f"{entry} is held back, and it is no longer there, so nothing was written. If you have renamed it, first "
            f"run `simgames hold` with its new name. Then lift the old hold: {command_line('simgames', 'add', entry)}"
        )


def _refuse_files_elsewhere(course: Course, files: dict[str, bytes]) -> None:
    """Students have nothing outside their course's folder, and nothing that cannot be listed, such as grades."""
    for path, content in files.items() if course.has_own_lessons else []:
        for name in paths_named(path, content) if path.endswith(".ipynb") else []:
            file = ((course.root / path).parent / name).resolve()
            is_private = course.is_in_a_made_folder(file)
            is_private |= file.is_relative_to(course.root / "instructor") and file.suffix != ".md"
            is_elsewhere = os.path.isabs(name) or is_private or not file.is_relative_to(course.root)
            if is_elsewhere and file.suffix not in ("", ".ipynb") and os.path.isfile(file):
                raise Problem(
                    f"Nothing was written, since {path} uses {name}, which students will not have there. If it is "
                    "private, take that out of the notebook, and clear the cell's output. If not, put the file beside "
                    "the lessons, name it by its path from the notebook, and `simgames add` it."
                )


def _used_by_what_stays(course: Course, added: list[str]) -> dict[str, str]:
    """An exam's files wait with it, whether it is held or was never listed. By each file, what uses it."""
    users = [path for path in course.other_files if path in course.listing.held or path.endswith(".ipynb")]
    found: dict[str, str] = {}
    for user in (path for path in users if added and not course.is_listed(path)):
        with suppress(Problem):  # a draft may not be readable
            found |= {need.path: user for need in needs_of(user, (course.root / user).read_bytes(), added)}
    return found


def select(course: Course, names: list[str], only_exercises: bool = False) -> Selection:
    """These lessons and exercises, and the listed files that go with them."""
    _refuse_to_lose_a_hold(course)
    tracer = _Tracer(course)
    files = {course.paths[name]: course.notebook(name) for name in names}
    needed = {need for name in names for need in tracer.needs(name)}
    missing = [
        pair
        for name in names
        for pair in _unlisted(course, course.paths[name], tracer.needs(name), tracer.entries_for(name))
    ]
    waiting = {}
    if not only_exercises:
        added = [path for path in course.other_files if path in course.listing.added]
        awaited = {need.path for name in course.order for need in tracer.needs(name)} if added else set()
        waiting = _used_by_what_stays(course, added)
        for path in course.listing.waiting.intersection(added) - awaited:
            waiting.setdefault(path, "a notebook that has gone")
        awaited |= waiting.keys()
        for path in set(added) - awaited:  # no notebook needs it, so it goes out at once
            needs = tracer.follow({Need(path, "link")}, tracer.entries, posixpath.dirname(path))
            missing += _unlisted(course, path, needs, tracer.entries)
            needed |= needs
        wanted = {need.path for need in needed}
        wanted |= {path for name in names if name in course.route for path in course.route[name].files}
        wanted |= {name for name in course.edited() if name in INSTALLING}
        going = [path for path in course.other_files if path in wanted and course.is_listed(path)]
        files |= {path: (course.root / path).read_bytes() for path in going}
    _refuse_broken(course, missing)
    _refuse_files_elsewhere(course, files)
    if lost := sorted(tracer.gone.intersection(need.path for need in needed)):
        raise Problem(
            f"Nothing was written, since a notebook needs {lost[0]}, which is on the list and is no longer there. "
            "Put it back, or change the notebook."
        )

    so_far = course.order[: course.order.index(names[-1]) + 1]  # one that is held may have been handed out before
    data = {name: course.data(name) for name in so_far}
    refuse_clashing_data(data)
    files |= {f"exercises/{path}": content for name in names for path, content in data[name].items()}
    theirs = students_may_write_in(files, needed, course.stock_files).difference(INSTALLING)
    entries = {path: entry for name in names for path, entry in tracer.entries_for(name).items()}
    return Selection(
        names,
        files,
        {path: user for path, user in waiting.items() if path not in files},
        theirs | {path for path in entries if entries[path] in course.listing.editable},
    )


def validate_own(course: Course, names: Collection[str]) -> None:
    for name in filter(course.own.__contains__, names):
        from simgames.exercise.notebook import has_stock_code
        from simgames.exercise.validate import refuse_faults_in_text, validate

        exercise = course.exercise(name)
        if has_stock_code(exercise):
            refuse_faults_in_text(exercise)
        else:
            validate(exercise, course.data(name))


def instructors_files(course: Course, names: Collection[str]) -> dict[str, bytes]:
    """The guide, and for these exercises the sources and the sample class."""
    ours = [*COURSE.glob("instructor/*.md"), *COURSE.glob("instructor/*.csv")]
    ours += COURSE.glob("instructor/sample_class/*.csv")
    files: dict[str, bytes] = {}
    for name in filter(course.sources.__contains__, names):
        ours += COURSE.glob(f"instructor/sample_class/{name}/*.ipynb")
        own = {f"{name}.ipynb": course.sources[name].read_bytes(), **course.data(name, with_hidden=True)}
        files |= {f"instructor/source/{name}/{path}": content for path, content in own.items()}
    return files | {path.relative_to(COURSE).as_posix(): path.read_bytes() for path in ours}
