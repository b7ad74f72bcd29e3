"""What each command does with its options. Each imports its own tools, since most need the `teach` extra."""

from argparse import Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from .files import Problem, load_state, only_run_in, remembered
from .publishing.contents import Course, teaching_folder
from .publishing.handout import copy_course
from .publishing.sources import STOCK, is_stock


def _source(given: Path | None, options: dict[str, Any] | None = None) -> Path:
    """The exercises that were named, or that this --out folder used before, or that are here, or else ours."""
    here = [path for path in (Path("instructor/source"), Path("course/instructor/source")) if path.is_dir()]
    earlier = Path(options["source"]) if options and options.get("source") else None
    if earlier and not earlier.is_dir() and not (given or here):
        raise Problem(f"The last run used the exercises in {earlier}, which has gone. Give their place with --source.")
    if given:
        source = given
    elif earlier and earlier.is_dir():
        source = earlier
    else:
        source = here[0] if here else STOCK
    if not is_stock(source):
        print(f"Using the exercises in {source}.")
    if options is not None:
        options["source"] = "" if is_stock(source) else str(source.resolve())
    return source


def _prove_own_exercises(course: Course, through: str | None) -> None:
    if course.own:
        from .grading.proving import prove
        from .publishing.exercises import is_as_stock

        names = course.up_to(through)
        for exercise in course.own:
            if exercise.name in names and not is_as_stock(exercise):
                prove(exercise)


def copy(given: Namespace) -> None:
    source = _source(given.source)
    if teaching_folder(source) == given.folder.resolve():
        print("That is the teaching folder itself, so we bring it up to date from the stock course.")
        source = STOCK
    state = load_state(given.folder / ".simgames.json")
    if state.get("is_own_course") and is_stock(source) and not given.source:
        raise Problem(
            f"{given.folder} was copied from your own course, and this would put the stock one in its place. "
            "Run the command in your teaching folder, or give --source."
        )
    course = Course(source)
    state["is_own_course"] = course.has_own_lessons
    _prove_own_exercises(course, given.through)
    copy_course(course, given.folder, state, given.through, given.solutions, given.zip)


def site(given: Namespace) -> None:
    from .publishing.site.building import build_site

    course = Course(_source(given.source))
    _prove_own_exercises(course, given.through)
    build_site(course, given.folder, given.through, given.url or "", given.pyodide)


def _source_to_write_in(given: Path | None) -> Path:
    source = _source(given)
    if source == STOCK and not given:
        raise Problem(
            "There is no instructor/source here. Make one with `simgames copy DIR --solutions`, or give --source."
        )
    return source


def new(given: Namespace) -> None:
    from .publishing.authoring import new_exercise

    new_exercise(given.name, _source_to_write_in(given.source), given.after)


def release(given: Namespace) -> None:
    from .grading.proving import prove
    from .publishing import authoring

    is_a_checkout = "site-packages" not in STOCK.parts
    source = _source(given.source) if given.out or is_a_checkout else _source_to_write_in(given.source)
    above = source.resolve().parent
    out = given.out or (above.parent if above.name == "instructor" else above) / "exercises"
    authoring.release(source, out, prove)


def grade(given: Namespace) -> None:
    from .grading.command import grade
    from .tournament.entries import read_opponents

    if given.out.resolve() == given.submissions.resolve():
        raise Problem("--out must not be the folder of submissions itself.")
    for path in given.submissions, given.earlier:
        if path and not path.exists():
            raise Problem(f"{path} does not exist.")
    with only_run_in(given.out):
        grade(given, partial(_source, given.source), read_opponents)


def gradebook(given: Namespace) -> None:
    from .grading.totals import gradebook

    gradebook(given)


def gradescope(given: Namespace) -> None:
    from .grading.gradescope import make_zip
    from .grading.proving import with_answer_keys
    from .publishing.exercises import find_exercise
    from .run_all import Allowed, usual_seconds
    from .tournament.entries import read_opponents

    exercise = with_answer_keys(find_exercise(given.exercise, _source(given.source)))
    allowed = Allowed(usual_seconds(exercise))
    opponents = read_opponents(exercise, given.opponents, allowed).entries if given.opponents else []
    make_zip(exercise, given.out or Path(f"{exercise.name}-autograder.zip"), list(map(asdict, opponents)))


def tournament(given: Namespace) -> None:
    from .publishing.exercises import find_exercise
    from .tournament.entries import ENTRY_EXERCISE
    from .tournament.running import run_tournament

    if given.source and not given.source.is_dir():
        raise Problem(f"{given.source} is not a folder.")
    if not given.entries.exists():
        raise Problem(f"{given.entries} does not exist.")
    with only_run_in(given.out):
        state = load_state(given.out / "tournament.json")
        options = remembered(state, games=given.games, seed=given.seed, aliases=given.aliases, timeout=given.timeout)
        source = _source(given.source, options)
        exercise = find_exercise(ENTRY_EXERCISE, source if (source / ENTRY_EXERCISE).is_dir() else STOCK)
        run_tournament(exercise, given.entries, given.out, state, given.jobs, given.scheduler)
