"""What each command does with its options. Each imports its own tools, since most need the `teach` extra."""

from argparse import Namespace
from pathlib import Path

from simgames.exercise.sources import STOCK, is_stock, source_here, teaching_folder
from simgames.files import Problem, only_run_in, relative_path, remembered
from simgames.grading.migrate.records import open_handout, open_tournament
from simgames.publish.contents import Course
from simgames.publish.handout import copy_for_learning_alone, copy_for_students, copy_with_solutions
from simgames.publish.update_zip import ZipRequest


def _source(given: Path | None) -> Path:
    """The exercises that were named, or that are here, or else ours."""
    source = given or source_here() or STOCK
    if not is_stock(source):
        print(f"Using the exercises in {source}.")
    return source


def copy(given: Namespace) -> None:
    source = _source(given.source)
    if given.solutions and teaching_folder(source) == given.folder.resolve():
        print("That is the teaching folder itself, so we bring it up to date from the stock course.")
        source = STOCK
    if open_handout(given.folder).get("is_own_course") and is_stock(source) and not given.source:
        raise Problem(
            f"{given.folder} was copied from your own course, and this would put the stock one in its place. "
            "Run the command in your teaching folder, or give --source."
        )
    if (given.whole or given.again) and not given.zip:
        raise Problem("--whole and --again say what kind of zip to make, so give its name too, with --zip.")
    if given.solutions:
        copy_with_solutions(Course(source), given.folder, given.through, given.zip)
    elif given.alone:
        copy_for_learning_alone(Course(source), given.folder, given.through, given.zip)
    else:
        request = ZipRequest(given.zip, given.whole, given.again) if given.zip else None
        copy_for_students(Course(source), given.folder, given.through, request)


def site(given: Namespace) -> None:
    from simgames.publish.site.building import build_site

    course = Course(_source(given.source))
    build_site(course, given.folder, given.through, given.url or "", given.pyodide, given.alone)


def _source_to_write_in(given: Path | None) -> Path:
    source = _source(given)
    if source == STOCK and not given:
        raise Problem(
            "There is no instructor/source here. Make one with `simgames copy DIR --solutions`, or give --source."
        )
    return source


def new(given: Namespace) -> None:
    from simgames.publish.authoring import new_exercise

    new_exercise(given.name, _source_to_write_in(given.source), given.after)


def _course_with_a_list(given: Path | None) -> Course:
    source = _source_to_write_in(given)
    if is_stock(source):
        raise Problem("The stock course has no list. Make a teaching folder with `simgames copy DIR --solutions`.")
    return Course(source)


def add(given: Namespace) -> None:
    from simgames.publish import adding

    adding.add(_course_with_a_list(given.source), given.paths, given.for_grading, given.editable, given.as_it_is)


def hold(given: Namespace) -> None:
    from simgames.publish import adding

    adding.hold(_course_with_a_list(given.source), given.paths)


def release(given: Namespace) -> None:
    from simgames.publish import authoring

    is_a_checkout = "site-packages" not in STOCK.parts
    source = _source(given.source) if given.out or is_a_checkout else _source_to_write_in(given.source)
    above = source.resolve().parent
    out = given.out or (above.parent if above.name == "instructor" else above) / "exercises"
    authoring.release(source, out)


def grade(given: Namespace) -> None:
    from simgames.grading.command import grade

    if given.submissions and given.out.resolve() == given.submissions.resolve():
        raise Problem("--out must not be the folder of submissions itself.")
    for path in given.submissions, given.earlier, given.opponents, given.roster:
        if path and not path.exists():
            raise Problem(f"{path} does not exist.")
    with only_run_in(given.out):
        grade(given)


def new_term(given: Namespace) -> None:
    from simgames.grading.surroundings import terms_of
    from simgames.term.new_term import new_term

    if not (terms := terms_of(given.source or source_here() or STOCK)):
        raise Problem("There is no instructor/source here. Run this in your teaching folder.")
    new_term(given.name, terms)


def gradebook(given: Namespace) -> None:
    from simgames.term.gradebook import gradebook

    gradebook(given)


def gradescope(given: Namespace) -> None:
    from simgames.gradescope.building import build_autograder

    build_autograder(given.exercise, _source(given.source), given.opponents, given.out)


def quiz(given: Namespace) -> None:
    from simgames.quiz.command import quiz_from_the_bank, quiz_on_own_code

    if given.graded:
        quiz_on_own_code(given)
    else:
        quiz_from_the_bank(given, _source(given.source))


def tournament(given: Namespace) -> None:
    from simgames.exercise.notebook import find_exercise
    from simgames.tournament.command import run_tournament
    from simgames.tournament.entries import ENTRY_EXERCISE

    if given.source and not given.source.is_dir():
        raise Problem(f"{given.source} is not a folder.")
    if not given.entries.exists():
        raise Problem(f"{given.entries} does not exist.")
    with only_run_in(given.out):
        state = open_tournament(given.out)
        options = state.setdefault("options", {})
        remembered(options, given.out, games=given.games, seed=given.seed, aliases=given.aliases, timeout=given.timeout)
        earlier = given.out / options["source"] if options.get("source") else None
        if earlier and not earlier.is_dir() and not (given.source or source_here()):
            raise Problem(f"The last run used the exercises in {earlier}, which has gone. Give them with --source.")
        source = _source(given.source or (earlier if earlier and earlier.is_dir() else None))
        options["source"] = "" if is_stock(source) else relative_path(source, given.out)
        exercise = find_exercise(ENTRY_EXERCISE, source if (source / ENTRY_EXERCISE).is_dir() else STOCK)
        run_tournament(exercise, given.entries, given.out, state, given.jobs, given.scheduler)
