"""`simgames gradescope` makes an autograder zip. Inside Gradescope, this module then grades one submission."""

import io
import json
import sys
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any

from .exercises import Exercise, exercise_paths, grade_id, is_test, notebook_text, read_exercise
from .files import PACKAGE, TEMPLATES, Problem, package_files, write
from .grading import Settings, grade_one
from .intake import collect
from .tournament.referee import Entry


def make_zip(exercise: Exercise, path: Path, opponents: Sequence[Entry]) -> None:
    needs = [
        f"{name}=={metadata.version(name)}"
        for name in ("nbgrader", "psutil", "numpy", "matplotlib", "ipywidgets", "tqdm")
    ]
    files: dict[str, str | bytes] = {
        "setup.sh": (TEMPLATES / "gradescope" / "setup.sh").read_text("utf-8"),
        "run_autograder": (TEMPLATES / "gradescope" / "run_autograder").read_text("utf-8"),
        "requirements.txt": "\n".join([*needs, "ipykernel", ""]),
        "python-version": "{}.{}\n".format(*sys.version_info),
        "opponents.json": json.dumps([asdict(entry) for entry in opponents]),
        f"exercise/{exercise.name}/{exercise.name}.ipynb": notebook_text(exercise.source),
    }
    for file in package_files():
        files[f"helpers/{file.relative_to(PACKAGE).as_posix()}"] = file.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100755 << 16  # executable, wherever it is made
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    if path.exists() and not (zipfile.is_zipfile(path) and b"run_autograder" in path.read_bytes()):
        raise Problem(f"{path} exists and is not an autograder. Choose another name with --out.")
    write(path, buffer.getvalue())
    automatic = sum(exercise.points[grade_id(cell)] for cell in exercise.template.cells if is_test(cell))
    print(f"Wrote {path}. In Gradescope, set the autograder's points to {automatic:g}.")
    if by_hand := sum(exercise.points.values()) - automatic:
        print(f"Enable manual grading there for the other {by_hand:g}.")


def results(root: Path) -> dict[str, Any]:
    """The contents of results.json, for the submission under `root`."""
    [path] = exercise_paths(root / "source" / "exercise").values()
    exercise = read_exercise(path)
    opponents = [Entry(**entry) for entry in json.loads((root / "source" / "opponents.json").read_bytes())]
    try:
        found = collect(root / "submission", exercise.name, scripts=bool(exercise.entry))
        usable = [submission for submission in found if not submission.problem.startswith("no notebook")]
        if len(usable) > 1:
            raise Problem(f"{len(usable)} files from one student: {', '.join(s.name for s in usable)}")
        notebook, outcome = grade_one(exercise, usable[0], Settings(opponents=opponents))
    except Problem as problem:
        return {
            "score": 0,
            "output": f"Not graded: {problem}\nUpload your {exercise.name}.ipynb, and nothing else.",
            "output_format": "text",
        }
    tests, errors = [], []
    for cell in notebook.cells:
        errors += [outcome.feedback[cell.id]] if cell.id in outcome.feedback else []
        if is_test(cell):
            name = grade_id(cell)
            tests.append(
                {
                    "name": name,
                    "score": outcome.scores[name],
                    "max_score": exercise.points[name],
                    "output": "\n".join(errors),
                }
            )
            errors = []
    return {
        "score": round(sum(outcome.scores.values()), 2),
        "output": "\n".join([*outcome.flags, outcome.feedback.get("opponents", "")]).strip(),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
    }


if __name__ == "__main__":
    write(Path(sys.argv[1], "results", "results.json"), json.dumps(results(Path(sys.argv[1])), indent=1))
