"""Inside Gradescope, this grades one submission."""

import json
import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from simgames.exercise.labels import grade_id, is_test
from simgames.exercise.notebook import Exercise
from simgames.exercise.sources import files_under
from simgames.files import Problem, write
from simgames.grading.autograde import Outcome, Settings, autograde, mark_test
from simgames.intake.downloads import one_submission
from simgames.runner import limits, run_all
from simgames.runner.child import CONFINE
from simgames.runner.run_all import Reply, allowed_for

# By default Gradescope gives a submission 600 seconds and 768 MB, of which our own processes take about 200.
SECONDS_TO_AIM_FOR = 420
SECONDS_AT_MOST = 540
MEGABYTES = 450
UNFINISHED = "Grading ran out of time before it reached this question. Is some code very slow? Tell your instructor."


def _results(exercise: Exercise, notebook: NotebookNode, outcome: Outcome) -> dict[str, Any]:
    tests = {}
    said = []
    for cell in notebook.cells:
        said += [outcome.feedback[cell.id]] if cell.id in outcome.feedback else []
        if is_test(cell):
            name = grade_id(cell)
            output = "\n".join(said) if name in outcome.scores else UNFINISHED
            tests[name] = {"score": outcome.scores.get(name, 0), "max_score": exercise.points[name], "output": output}
            said = []
    doubts = "; ".join(flag.words for flag in outcome.flags)
    doubts = doubts and f"Please check: {doubts}. If a mark seems wrong, ask for a regrade."
    results = {
        "score": round(sum(outcome.scores.values()), 2),
        "output": f"{doubts}\n{outcome.opponents}".strip(),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": [{"name": name, **tests[name]} for name in exercise.points if name in tests],
    }
    if outcome.win_rates:  # Gradescope sorts by the first column, so the stronger opponent comes first
        results["leaderboard"] = [
            {"name": f"Wins against {opponent} (%)", "value": round(100 * rate, 1)}
            for opponent, rate in reversed(outcome.win_rates.items())
        ]
    return results


def _stop_now() -> None:
    """Leave in time, with the results so far. Gradescope gives nothing at all for a run that it has to stop."""
    run_all.cancelled.set()
    limits.stop_all()
    os._exit(0)


def grade_submission(root: Path, opponents: Callable[[Reply], str] | None) -> None:
    """Write results.json for the submission under `root`: at once, after each question, and at the end."""
    stored = nbformat.from_dict(json.loads((root / "source" / "exercise.json").read_bytes()))
    data = root / "source" / "data"
    files = {path.relative_to(data).as_posix(): path.read_bytes() for path in files_under(data)}
    exercise = Exercise(stored.name, stored.template, stored.template, stored.released, files)
    so_far = Outcome()

    def report(results: dict[str, Any]) -> None:
        write(root / "results" / "results.json", json.dumps(results, indent=1))

    def on_test(cell: NotebookNode, reply: Reply) -> None:
        mark_test(cell, reply, so_far)
        report(_results(exercise, exercise.template, so_far))

    report(_results(exercise, exercise.template, so_far))
    os.environ[CONFINE] = str(MEGABYTES)
    alarm = threading.Timer(SECONDS_AT_MOST, _stop_now)
    alarm.daemon = True
    alarm.start()
    allowed = replace(allowed_for(exercise, megabytes=MEGABYTES), deadline=time.time() + SECONDS_TO_AIM_FOR)
    try:
        submitted = one_submission(root / "submission", exercise).notebook()
        report(_results(exercise, *autograde(exercise, submitted, Settings(allowed, opponents), on_test)))
    except Problem as problem:
        output = f"Not graded: {problem}\nUpload your {exercise.name}.ipynb, and nothing else."
        report({"score": 0, "output": output, "output_format": "text"})
    except KeyboardInterrupt:  # the alarm has gone off
        pass
