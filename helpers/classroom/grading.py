"""`simgames grade`: from a pile of submissions to marks, feedback and a summary."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from tqdm import tqdm

from . import execution, limits, reports
from .execution import Outcome
from .exercises import Exercise
from .files import Problem, digest, load_state, package_digest, save_state
from .gradebook import CourseFolder
from .intake import Submission, collect, labels
from .rebuild import check_exercise, rebuild
from .reports import Row
from .roster import Roster
from .tournament.entries import entry_of, similarity_notes
from .tournament.referee import Entry, against_opponents


@dataclass(frozen=True)
class Settings:
    seconds: float = execution.SECONDS
    megabytes: int = execution.MEGABYTES
    opponents: Sequence[Entry] = ()


def grade_one(exercise: Exercise, submission: Submission, settings: Settings) -> tuple[NotebookNode, Outcome]:
    """The rebuilt notebook and how it did. Raises Problem if it cannot be graded."""
    if submission.notebook is None:
        raise Problem(submission.problem)
    rebuilt = rebuild(exercise, submission.notebook)
    check_exercise(exercise, submission.notebook, rebuilt)
    try:
        outcome = execution.execute(exercise, rebuilt.notebook, settings.seconds, settings.megabytes)
    except (ValueError, TypeError, LookupError, RuntimeError) as error:  # a kernel can be made to send anything
        raise Problem(f"could not be run: {type(error).__name__}: {str(error)[:200]}") from error
    outcome.flags[:0] = rebuilt.guesses
    if settings.opponents and outcome.fingerprint:
        outcome.feedback["opponents"] = against_opponents(entry_of(exercise, submission), settings.opponents)
    return rebuilt.notebook, outcome


def _whole_class(found: list[Submission], origin: str, folder: CourseFolder, known: dict[str, Any]) -> list[Submission]:
    """Add those who were graded here before. A late hand-in joins its class, but a removed file loses its marks."""
    everyone = {submission.id: submission for submission in found}
    for s in found:
        known.setdefault(s.id, {}).update(name=s.name, platform_id=s.platform_id, late=s.late, origin=origin)
    for key, about in known.items():
        if key not in everyone:
            earlier = Submission(key, about["name"], about["platform_id"], about["late"])
            notebook = None if about["origin"] == origin else folder.notebook("submitted", key)
            gone = about["origin"] == origin or not about.get("problem")
            problem = "no longer among the submissions" if gone else about["problem"]
            everyone[key] = replace(earlier, notebook=notebook, problem="" if notebook else problem)
    if carried := sum(about["origin"] != origin for about in known.values()):
        print(f"{carried} who are not in this batch stay in the class, with what they handed in earlier.")
    return [everyone[key] for key in sorted(everyone)]


def _grade_all(todo: list[Submission], work: Callable, finish: Callable, jobs: int, done: int) -> None:
    execution.cancelled.clear()
    with ThreadPoolExecutor(jobs) as pool:
        futures = {pool.submit(work, submission): submission for submission in todo}
        try:
            for future in tqdm(as_completed(futures), "Grading", total=len(todo) + done, initial=done, unit="notebook"):
                finish(futures.pop(future), future.result)
        except BaseException:
            execution.cancelled.set()
            pool.shutdown(wait=False, cancel_futures=True)
            limits.stop_all()
            raise


def _row(submission: Submission, label: str, about: dict[str, Any], folder: CourseFolder) -> Row:
    notes = ["handed in late"] * submission.late
    if about["problem"]:
        return Row(submission.id, label, about["problem"], notes)
    marks, outcome = folder.marks(submission.id), Outcome(**about["outcome"])
    about["changed"] = [name for name in about.get("changed", []) if marks[name].by_hand and marks[name].unreviewed]
    flags = outcome.flags + [f"{name} has changed since it was marked by hand" for name in about["changed"]]
    notes += [f"earns nothing: {outcome.fault}"] if outcome.fault else []
    status = [f"check: {'; '.join(flags)}"] if flags else []
    if waiting := [name for name, mark in marks.items() if mark.score is None]:
        status.append(f"needs marking by hand: {', '.join(waiting)}")
    return Row(submission.id, label, "; ".join(status) or "ok", notes, marks, outcome)


def _fill_roster(
    roster: Roster, submissions: list[Submission], rows: list[Row], out_of: float, known: dict[str, Any]
) -> None:
    places = roster.match(submissions)
    for row in rows:
        if row.id not in places:
            row.status = f"{'' if row.status == 'ok' else row.status + '; '}not matched to one row of the roster"
        elif note := roster.enter(places[row.id], row.final_score, out_of, known[row.id].setdefault("entered", [])):
            row.notes.append(note)
    rows += [Row("", roster.name(row), "no submission", []) for row in roster.unclaimed]


def grade(exercise: Exercise, path: Path, out: Path, roster: Roster | None, settings: Settings, jobs: int) -> list[Row]:
    """Grade what is new or has changed, and write every report afresh."""
    state = load_state(out / "grading.json")
    if state.setdefault("exercise", exercise.name) != exercise.name:
        raise Problem(
            f"{out} holds the grades of {state['exercise']}. Give each exercise a folder of its own with --out."
        )
    if out.resolve() == path.resolve():
        raise Problem("--out must not be the folder of submissions itself.")
    found = collect(path, exercise.name, scripts=bool(exercise.entry), skip=out)
    folder, known = CourseFolder(out / "nbgrader", exercise), state.setdefault("students", {})
    with folder.book:
        submissions = _whole_class(found, str(path.resolve()), folder, known)
        names, common = labels(submissions), digest(package_digest(), json.dumps(exercise.template), settings)
        keys = {s.id: digest(common, json.dumps(s.notebook, sort_keys=True), s.problem) for s in submissions}

        def is_done(s: Submission) -> bool:
            about = known[s.id]
            return about.get("key") == keys[s.id] and not about["problem"] and folder.has(s.id)

        def finish(s: Submission, result: Callable[[], tuple[NotebookNode, Outcome]]) -> None:
            about = known[s.id]
            try:
                graded, outcome = result()
                assert s.notebook
                changed = folder.record(s.id, names[s.id], s.notebook, graded)
                about.update(problem="", outcome=asdict(outcome), changed=sorted({*about.get("changed", []), *changed}))
            except Problem as problem:
                folder.withdraw(s.id)
                about["problem"] = str(problem)
            about["key"] = keys[s.id]
            save_state(out / "grading.json", state)

        todo = [s for s in submissions if not is_done(s)]
        _grade_all(todo, partial(grade_one, exercise, settings=settings), finish, jobs, len(submissions) - len(todo))
        rows = [_row(s, names[s.id], known[s.id], folder) for s in submissions]

    alike = similarity_notes({row.student: row.outcome.fingerprint for row in rows if row.outcome.fingerprint})
    edition = exercise.template.metadata.simgames["edition"]
    for submission, row in zip(submissions, rows):
        row.notes += [alike[row.student]] if row.student in alike else []
        if (
            submission.notebook
            and submission.notebook.metadata.simgames.get("edition", edition) != edition
            and row.marks
        ):
            row.notes.append("made from another edition of the exercise; is --source right?")
    if roster:
        _fill_roster(roster, submissions, rows, sum(exercise.points.values()), known)
    try:
        reports.write_all(exercise, rows, out, folder, roster, state)
    finally:
        save_state(out / "grading.json", state)
    return rows
