"""The `simgames` command: its options, and its errors. commands.py has what each one does."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from simgames import commands
from simgames.files import Problem

ADVICE = {
    errno.EMFILE: ". Use fewer --jobs, and run it again.",
    errno.ENOSPC: ". Make room, and run it again. What was finished is kept.",
}


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="simgames", description="Tools for teaching Simulating Games.")
    parsers = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        added = parsers.add_parser(name, help=summary, description=summary)
        added.add_argument(
            "--source",
            type=Path,
            metavar="DIR",
            help="your own exercises (default: instructor/source if it is here, or else the stock ones)",
        )
        return added

    copy = command("copy", "Make a working copy of the course, to use or to hand out.")
    site = command("site", "Build a web site: the course as a book, and its notebooks to run in the browser.")
    for each in copy, site:
        each.add_argument("folder", type=Path, metavar="DIR")
        each.add_argument("--through", metavar="NAME", help="stop after this lesson or exercise")
    site.add_argument("--url", metavar="ADDRESS", help="where the site will be, so that Colab need not ask students")
    site.add_argument("--pyodide", type=Path, metavar="DIR", help="a Pyodide distribution to put in the site")
    edition = copy.add_mutually_exclusive_group()
    for place in edition, site:
        place.add_argument("--alone", action="store_true", help="the edition for learning alone, with model answers")
    edition.add_argument(
        "--solutions", action="store_true", help="add solutions, hidden tests, the guide and the sample class"
    )
    copy.add_argument("--zip", type=Path, metavar="ZIP", help="also write what students have not had yet, to post")
    kind = copy.add_mutually_exclusive_group()
    kind.add_argument("--whole", action="store_true", help="put all that the class has had in the zip, for a latecomer")
    kind.add_argument("--again", action="store_true", help="make the last zip again, since it was never posted")

    add = command("add", "Put a file, a lesson or an exercise on the list of what goes out.")
    hold = command("hold", "Keep a file, a lesson or an exercise back, until you add it.")
    for each in add, hold:
        each.add_argument("paths", nargs="+", metavar="PATH", help="or the name of a lesson or an exercise")
    add.add_argument("--for-grading", action="store_true", help="a hidden case's data, which only Gradescope gets")
    add.add_argument("--editable", action="store_true", help="students write in this file, so never replace theirs")
    add.add_argument("--as-it-is", action="store_true", help="the class may read the lines or names that were quoted")

    new = command("new", "Start an exercise of your own.")
    new.add_argument("name", metavar="NAME")
    new.add_argument("--after", metavar="NAME", help="the lesson or exercise that it follows (default: the last)")

    release = command("release", "Validate the exercises, and make the students' versions of them.")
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
    grade.add_argument(
        "submissions", type=Path, nargs="?", metavar="SUBMISSIONS", help="leave it out to bring the folder up to date"
    )
    grade.add_argument(
        "--roster", type=Path, metavar="FILE", help="a class list, as CSV or a workbook, to fill in with the marks"
    )
    grade.add_argument(
        "--column", metavar="TITLE", help="the roster's column for the marks (default: found from the exercise's name)"
    )
    grade.add_argument(
        "--decisions",
        type=Path,
        metavar="FILE",
        help="your decisions (default: instructor/decisions.csv, or else decisions.csv in the --out folder)",
    )
    grade.add_argument("--earlier", type=Path, metavar="DIR", help="an earlier class's submissions, to compare with")
    grade.add_argument("--memory", type=_positive, metavar="MB", help="for one submission (default: 2048)")
    grade.add_argument(
        "--changed-since",
        type=_positive,
        metavar="UPDATE",
        help="fill feedback-changed.zip from this update in changes.csv on (default: the latest)",
    )

    new_term = command("new-term", "Put this term's marks and decisions away, and start afresh.")
    new_term.add_argument("name", metavar="NAME", help="of the term that has ended, such as 2026-fall")

    summary = "Join graded folders into the term's marks."
    gradebook = parsers.add_parser("gradebook", help=summary, description=summary)
    gradebook.add_argument("folders", type=Path, nargs="+", metavar="DIR")
    gradebook.add_argument("--out", type=Path, required=True, metavar="CSV", help="the table; it remembers the options")
    gradebook.add_argument(
        "--weights", nargs="+", action="extend", metavar="NAME=WEIGHT", help="one for each exercise (default: equal)"
    )
    gradebook.add_argument(
        "--drop-lowest", type=int, nargs="?", const=1, metavar="N", help="leave out each student's N lowest marks"
    )
    gradebook.add_argument("--never-drop", nargs="+", action="extend", metavar="NAME", help="these always count")
    gradebook.add_argument("--roster", type=Path, metavar="FILE", help="the class (default: the folders' own rosters)")
    gradebook.add_argument("--column", metavar="TITLE", help="the roster's column for the total (default: Term total)")
    gradebook.add_argument("--decisions", type=Path, metavar="FILE", help="your decisions (default: each folder's)")
    for each in grade, gradebook:
        each.add_argument(
            "--replace-marks",
            action="store_true",
            help="say that our earlier marks in this roster were imported, and not typed, so they may be replaced",
        )

    quiz = command("quiz", "Write a quiz or an exam, or a sheet for each student on the code that they handed in.")
    subject = quiz.add_mutually_exclusive_group(required=True)
    subject.add_argument("--through", metavar="NAME", help="ask about the course as far as this lesson or exercise")
    subject.add_argument("--lessons", nargs="+", metavar="NAME", help="ask about these lessons only")
    subject.add_argument("--from", dest="graded", type=Path, metavar="GRADED", help="ask about students' own code")
    quiz.add_argument("--minutes", type=_positive, metavar="N", help="default: 10. From 40 on, it is an exam")
    quiz.add_argument("--versions", type=_positive, metavar="N", help="default: 2")
    quiz.add_argument("--seed", type=int, metavar="N", help="default: a random one, which the folder remembers")
    quiz.add_argument("--title", metavar="TEXT", help="default: Quiz, or Exam")
    quiz.add_argument("--question", metavar="NAME", help="with --from: the function to ask about (default: any)")
    quiz.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder for each quiz")

    tournament = command("tournament", "Play every Qwixx entry against every other.")
    tournament.add_argument("entries", type=Path, metavar="ENTRIES")
    tournament.add_argument("--games", type=_positive, metavar="N", help="for each pairing; even (default: 100)")
    tournament.add_argument("--seed", type=int, metavar="N", help="fixes the dice (default: made from all the entries)")
    tournament.add_argument(
        "--aliases",
        type=Path,
        nargs="?",
        const=True,
        metavar="CSV",
        help="hide the names on the page, behind made-up aliases or those in a CSV of name and alias",
    )
    tournament.add_argument("--no-aliases", dest="aliases", action="store_false", help="show the real names again")
    tournament.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for each in grade, tournament:
        each.add_argument(
            "--out", type=Path, required=True, metavar="DIR", help="where the results go; it remembers the options"
        )
        each.add_argument(
            "--timeout",
            type=_positive,
            metavar="SECONDS",
            help="of processor time, for one statement of a notebook (default: 25, or 120 for a strategy's)",
        )
    for each in grade, tournament, quiz:
        each.add_argument(
            "--jobs",
            type=_positive,
            default=min(cores, 8),
            metavar="N",
            help="how many to run at once (default: one for each core, up to 8)",
        )
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a name with an accent must not fail in an ASCII terminal
            stream.reconfigure(errors="backslashreplace")
    # jsonschema loads this if it can, which takes seconds, in order to check addresses that no notebook's schema has.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    parser = _parser()
    given, left_over = parser.parse_known_args(arguments)
    # argparse takes an optional SUBMISSIONS for absent if an option comes before it.
    if given.command == "grade" and not given.submissions and left_over and not left_over[0].startswith("-"):
        given.submissions = Path(left_over.pop(0))
    if left_over:
        parser.error(f"unrecognized arguments: {' '.join(left_over)}")
    try:
        getattr(commands, given.command.replace("-", "_"))(given)
    except ModuleNotFoundError as error:
        extra = "site" if given.command == "site" else "teach"
        if error.name in ("dask", "distributed"):
            extra = "cluster"
        print(f'simgames: {error.name} is missing. In the repository, run: pip install ".[{extra}]"', file=sys.stderr)
    except (Problem, OSError) as error:
        advice = ADVICE.get(getattr(error, "errno", 0), "")
        print(f"simgames: {error}{advice}", file=sys.stderr)
    except KeyboardInterrupt:
        print("\nStopped. The same command goes on from here.", file=sys.stderr)
        return 130
    else:
        return 0
    return 1
