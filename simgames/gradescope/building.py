"""`simgames gradescope`: make the autograder's zip."""

import io
import json
import sys
import zipfile
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path
from typing import Any

from nbgrader.preprocessors import ClearMarkScheme

from simgames.exercise.labels import grade_id, is_test
from simgames.exercise.notebook import Exercise, apply, find_exercise
from simgames.exercise.validate import refuse_faults_in_text, solution_earns_everything, with_answer_keys
from simgames.files import TEMPLATES, Problem, command_line, package_files, shown_path, write
from simgames.publish.contents import Course
from simgames.publish.gate.checking import Gate
from simgames.publish.lending import lends_answers
from simgames.runner.run_all import allowed_for
from simgames.tournament.entries import read_opponents

LIBRARIES = "nbgrader psutil numpy matplotlib ipywidgets tqdm ipython cloudpickle chardet clevercsv"


def _files(exercise: Exercise, opponents: list[dict[str, Any]]) -> dict[str, bytes]:
    """The zip holds the checks, hidden cases and all, but no solution."""
    template = apply(exercise.template, ClearMarkScheme)
    versions = {"name": exercise.name, "template": template, "released": exercise.released}
    files: dict[str, str | bytes] = {
        "setup.sh": (TEMPLATES / "gradescope" / "setup.sh").read_text("utf-8"),
        "run_autograder": (TEMPLATES / "gradescope" / "run_autograder").read_text("utf-8"),
        "requirements.txt": "".join(f"{name}=={metadata.version(name)}\n" for name in LIBRARIES.split()),
        "python-version": "{}.{}\n".format(*sys.version_info),
        "opponents.json": json.dumps(opponents),
        "exercise.json": json.dumps(versions),
        "simgames/templates/setup_cell.py.in": (TEMPLATES / "setup_cell.py.in").read_bytes(),
    }
    files |= {f"data/{name}": content for name, content in exercise.files.items()}
    files |= package_files()
    return {name: content.encode() if isinstance(content, str) else content for name, content in files.items()}


def _write_zip(path: Path, files: dict[str, bytes]) -> None:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, wherever the zip is made
            member.external_attr = 0o100755 << 16  # executable
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    if path.exists() and not (zipfile.is_zipfile(path) and b"run_autograder" in path.read_bytes()):
        raise Problem(f"{path} exists and is not an autograder. Choose another name with --out.")
    write(path, buffer.getvalue())


def _with_listed_data(course: Course, exercise: Exercise) -> Exercise:
    """Grading here has every file beside the source. There it must give the same marks with only the listed ones."""
    exercise = with_answer_keys(exercise)
    listed = replace(exercise, files=course.data(exercise.name, with_hidden=True))
    unlisted = [entry for path, entry in course.beside(exercise.name).items() if path not in listed.files]
    if unlisted:
        files = [shown_path(course.listing.home / entry) for entry in unlisted]
        if not solution_earns_everything(listed) and solution_earns_everything(exercise):
            command = command_line("simgames", "add", *files, *course.source_option)
            raise Problem(
                f"Grading needs a file that is not on the list. Run this with those it needs, adding --for-grading "
                f"for any that students should not have:\n  {command}"
            )
        print(f"Held back, since they are not on the list: {', '.join(files)}")
    return listed


def build_autograder(name: str, source: Path, earlier_entries: Path | None, path: Path | None) -> None:
    course = Course(source)
    exercise = _with_listed_data(course, find_exercise(name, source))
    refuse_faults_in_text(exercise)
    opponents = read_opponents(exercise, earlier_entries, allowed_for(exercise)).entries if earlier_entries else []
    files = _files(exercise, list(map(asdict, opponents)))
    gate = Gate(course, lets_through=["hidden case"])
    # An exercise's own cells may give the answers to an earlier one, and its checks may hold a correct version.
    gate.lent |= {cell.source for cell in exercise.template.cells if is_test(cell)}
    gate.lent |= {cell.source for cell in exercise.template.cells if lends_answers(gate, exercise.name, cell.source)}
    notebooks = json.loads(files["exercise.json"])
    inside = {f"exercises/{exercise.name}.ipynb": json.dumps(notebooks["template"]).encode()}
    gate.check(
        {name: content for name, content in files.items() if name not in ("exercise.json", "opponents.json")} | inside
    )

    path = path or Path(f"{exercise.name}-autograder.zip")
    _write_zip(path, files)
    automatic = sum(exercise.points[grade_id(cell)] for cell in exercise.template.cells if is_test(cell))
    print(f"Wrote {path}. In Gradescope, set the autograder's points to {automatic:g}.")
    if by_hand := exercise.out_of - automatic:
        print(f"Enable manual grading there for the other {by_hand:g}.")
    if exercise.entry:
        print("Tick Enable leaderboard there, and each entry's win rates will appear on it.")
