"""The `simgames` command. Each tool is imported only when it is used, since most need the `teach` extra."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .files import Problem
from .handout import STOCK, copy_course


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="simgames", description="Tools for teaching Simulating Games.")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument(
            "--source",
            type=Path,
            metavar="DIR",
            help="your own exercises (default: instructor/source if it is here, or else the stock ones)",
        )
        return added

    copy = command("copy", "Make a working copy of the course, to use or to hand out.")
    copy.add_argument("folder", type=Path, metavar="DIR")
    copy.add_argument("--through", metavar="NAME", help="stop after this lesson or exercise")
    copy.add_argument(
        "--solutions", action="store_true", help="add solutions, hidden tests, the guide and the sample class"
    )

    release = command("release", "Make the students' exercises from their sources.")
    release.add_argument(
        "--out", type=Path, metavar="DIR", help="default: exercises, beside the instructor or source folder"
    )

    grade = command("grade", "Grade a notebook, a folder or a zip of submissions.")
    gradescope = command("gradescope", "Make an autograder zip for Gradescope.")
    for each in grade, gradescope:
        each.add_argument("exercise", metavar="EXERCISE")
        each.add_argument(
            "--opponents", type=Path, metavar="DIR", help="earlier Qwixx entries to play as well, for feedback only"
        )
    gradescope.add_argument("--out", type=Path, metavar="ZIP", help="default: EXERCISE-autograder.zip")
    grade.add_argument("submissions", type=Path, metavar="SUBMISSIONS")
    grade.add_argument("--roster", type=Path, metavar="CSV", help="a class list, to be written back with the marks")
    grade.add_argument(
        "--column", metavar="TITLE", help="the roster's column for the marks (default: found from the exercise's name)"
    )
    grade.add_argument(
        "--timeout", type=_positive, metavar="SECONDS", help="for one cell, or one case of a test (default: 25)"
    )
    grade.add_argument("--memory", type=_positive, metavar="MB", help="for one submission (default: 2048)")

    tournament = command("tournament", "Play every Qwixx entry against every other.")
    tournament.add_argument("entries", type=Path, metavar="ENTRIES")
    tournament.add_argument(
        "--games", type=_positive, default=100, metavar="N", help="for each pairing; even (default: 100)"
    )
    tournament.add_argument("--seed", type=int, default=0, metavar="N", help="fixes the dice (default: 0)")
    tournament.add_argument(
        "--aliases",
        type=Path,
        nargs="?",
        const=True,
        metavar="CSV",
        help="hide the names on the page, behind made-up aliases or those in a CSV of name and alias",
    )
    tournament.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for each in grade, tournament:
        each.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the results go")
        each.add_argument(
            "--jobs",
            type=_positive,
            default=min(cores, 8),
            metavar="N",
            help="how many to run at once (default: one for each core, up to 8)",
        )
    return parser


def _run(given: argparse.Namespace) -> None:
    here = [path for path in (Path("instructor/source"), Path("course/instructor/source")) if path.is_dir()]
    source: Path = given.source or (here[0] if here else STOCK)
    if source.resolve() != STOCK.resolve():
        print(f"Using the exercises in {source}.")
    if given.command == "copy":
        return copy_course(given.folder, given.through, given.solutions, source)

    from .exercises import find_exercise, release
    from .tournament.entries import ENTRY_EXERCISE, read_entries
    from .tournament.referee import fault_of

    if given.command == "release":
        if source == STOCK and "site-packages" in STOCK.parts and not given.out:
            raise Problem(
                "There is no instructor/source here. Make one with `simgames copy DIR --solutions`, or give --source."
            )
        above = source.resolve().parent
        return release(source, given.out or (above.parent if above.name == "instructor" else above) / "exercises")
    if given.command == "tournament":
        from .tournament.running import run_tournament

        if given.source and not source.is_dir():
            raise Problem(f"{source} is not a folder.")
        entries = read_entries(
            find_exercise(ENTRY_EXERCISE, source if (source / ENTRY_EXERCISE).is_dir() else STOCK),
            given.entries,
            skip=given.out,
        )
        return run_tournament(entries, given.out, given.games, given.seed, given.jobs, given.aliases, given.scheduler)

    exercise = find_exercise(given.exercise, source)
    if given.opponents and not exercise.entry:
        raise Problem(f"--opponents is for an exercise that yields a strategy, such as {ENTRY_EXERCISE}.")
    opponents = []
    for entry in read_entries(exercise, given.opponents) if given.opponents else []:
        if fault := fault_of(entry):
            print(f"The opponent {entry.name} is left out: {fault}")
        else:
            opponents.append(entry)
    if given.command == "gradescope":
        from .gradescope import make_zip

        return make_zip(exercise, given.out or Path(f"{exercise.name}-autograder.zip"), opponents)

    from .grading import Settings, grade
    from .roster import Roster

    roster = Roster(given.roster, exercise.name, given.column) if given.roster else None
    settings = Settings(given.timeout or Settings.seconds, given.memory or Settings.megabytes, opponents)
    grade(exercise, given.submissions, given.out, roster, settings, given.jobs)


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a name with an accent must not fail in an ASCII terminal
            stream.reconfigure(errors="backslashreplace")
    try:
        _run(_parser().parse_args(arguments))
    except ModuleNotFoundError as error:
        extra = "cluster" if error.name in ("dask", "distributed") else "teach"
        print(f'simgames: {error.name} is missing. In the repository, run: pip install ".[{extra}]"', file=sys.stderr)
    except (Problem, OSError) as error:
        print(f"simgames: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\nStopped. The same command goes on from here.", file=sys.stderr)
        return 130
    else:
        return 0
    return 1
