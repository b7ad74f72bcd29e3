"""A graded folder that a release stored.

A graded folder of format 1 kept one submission for each student, in nbgrader's folder. Format 2 listed every
submission, but kept the scores in nbgrader's database, and followed absolute paths to the roster and the decisions.
"""

import json
import re
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat

from simgames.decisions.terms import Terms
from simgames.exercise.notebook import Exercise, find_exercise
from simgames.files import Problem, digest, load_state, only_run_in, relative_path, write
from simgames.grading import formgrader
from simgames.grading.autograde import Outcome
from simgames.grading.changes import note_changes
from simgames.grading.final_marks import FinalMarks, final_marks, matcher_of
from simgames.grading.flags import Flag
from simgames.grading.folder import FORMAT, GradedFolder, Result, Subject
from simgames.grading.migrate.records import as_offers
from simgames.grading.subjects import NO_WORK
from simgames.grading.submissions import Download, Submission, describe, note_times, submission_key
from simgames.grading.surroundings import own_copy, read_decisions, source_of
from simgames.intake.downloads import SubmittedFile
from simgames.platforms.roster import Roster
from simgames.platforms.senders import Sender
from simgames.platforms.typed_marks import Offer
from simgames.similarity.public import public_work
from simgames.tables import number_in

ROSTER_COPY = ".roster-as-given.csv"


def _in_nbgrader(path: Path, step: str, student: str, exercise: str) -> Path:
    return path / "nbgrader" / step / student / exercise / f"{exercise}.ipynb"


def _list_submissions(path: Path, state: dict[str, Any]) -> None:
    """From format 1 to format 2."""
    state["hand_ins"] = []
    for student, about in state["students"].items():
        number = about["platform_id"]
        # It did not note the platform. Canvas's names have no spaces or capitals, and Moodle's do.
        platform = number and ("canvas" if re.fullmatch(r"[^\sA-Z]+", about["name"]) else "moodle")
        sender = {"name": about["name"], "platform": platform, "number": number, "keys": [number] if number else []}
        origin = about["origin"]
        record = {"id": student, "sender": sender | {"late": about["late"], "attempt": ""}, "path": "", "digest": ""}
        record |= {"origins": [origin], "first_origin": origin, "file": "", "problem": ""}
        record["was_alone"] = Path(origin).suffix.lower() in (".ipynb", ".py", ".json", ".txt")
        copies = [_in_nbgrader(path, step, student, state["exercise"]) for step in ("submitted", "withdrawn")]
        if copy := next(filter(Path.exists, copies), None):
            about["file"] = f"{student}/{digest(copy.read_bytes())[:8]}/{student}.ipynb"
            write(path / "hand_ins" / about["file"], copy.read_bytes())
            state["hand_ins"].append(record | {"file": about["file"]})
        if about.get("problem") or not copy:  # the copy, if there is one, is of an earlier submission
            about["file"] = ""
            state["hand_ins"].append(record | {"problem": about.get("problem") or "it had not been graded yet"})

    # It did not note its roster or its column either, but the roster that it wrote will do.
    if "roster.csv" in state.get("written", {}) and (path / "roster.csv").exists():
        write(path / ROSTER_COPY, (path / "roster.csv").read_bytes())
        roster = Roster(path / ROSTER_COPY)
        ours = {about["entered"][-1] for about in state["students"].values() if about.get("entered")}
        columns = zip(roster.header, *roster.body)
        titles = [title for title, *cells in columns if ours and ours <= set(map(number_in, cells))]
        state["options"]["column"] = titles[0] if len(titles) == 1 else None


def _relocated(stored: str, state: dict[str, Any], path: Path) -> str:
    """An absolute path, made relative. If the teaching folder has been moved or copied, it means the one we are in."""
    place = Path(stored)
    source = Path(state["options"].get("source") or "")
    around = next((parent for parent in path.resolve().parents if (parent / "instructor/source").is_dir()), None)
    if around and source.parts[-2:] == ("instructor", "source") and place.is_relative_to(source.parents[1]):
        place = around / place.relative_to(source.parents[1])
    return relative_path(place, path)


def _sender(stored: dict[str, Any]) -> Sender:
    platform, _, anonymous = stored["platform"].partition(" ")
    attempt = stored["attempt"] if stored["attempt"].strip("0") else ""
    if platform == "blackboard":
        attempt = f"{attempt[:10]}T{attempt[11:].replace('-', ':')}"
    return replace(Sender(**stored), platform=platform, attempt=attempt, is_anonymous=bool(anonymous))


def _submission(folder: GradedFolder, record: dict[str, Any], state: dict[str, Any], exercise: Exercise) -> Submission:
    sender = _sender(record["sender"])
    key = submission_key(sender, record["digest"] or digest(record["file"], record["problem"]))
    copy = folder.path / "hand_ins" / record["file"]
    found = SubmittedFile(sender, record["path"], copy.read_bytes() if copy.is_file() else b"", record["problem"])
    submission = describe(found, key, record["id"], exercise)
    submission.file = record["file"]
    about = state["students"].get(record["id"], {})
    cleaned = _in_nbgrader(folder.path, "submitted", record["id"], folder.exercise)
    if submission.work == key and about.get("file") == record["file"] and not about["problem"] and cleaned.exists():
        # That release read old encodings and old formats of notebook, and left a clean copy of what it graded.
        submission.file = f"{record['id']}/{digest(cleaned.read_bytes())[:8]}/{record['id']}.ipynb"
        write(folder.path / "hand_ins" / submission.file, cleaned.read_bytes())
    return submission


def _add_submissions(folder: GradedFolder, state: dict[str, Any], exercise: Exercise) -> dict[str, Submission]:
    """Format 2 kept them in the order in which they count. Returns them by the files that it knew them by."""
    by_file = {}
    listings: dict[str, dict[str, str]] = {}
    chosen = []
    for record in state["hand_ins"]:
        submission = by_file[record["file"] or record["id"]] = _submission(folder, record, state, exercise)
        folder.submissions[submission.key] = submission
        name = _relocated(record["first_origin"], state, folder.path)
        folder.downloads.append(Download(name, "file" if record["was_alone"] else "zip", {submission.key: ""}))
        for origin in record["origins"]:
            if Path(origin).suffix.lower() not in (".ipynb", ".py", ".json", ".txt"):
                listings.setdefault(_relocated(origin, state, folder.path), {})[submission.key] = ""
        if record.get("is_confirmed"):
            chosen.append(Download(submission.file, "choice", {submission.key: ""}))
    folder.downloads += [Download(name, "folder", files) for name, files in listings.items()]
    counted = {by_file[about["file"]].key for about in state["students"].values() if about.get("file") in by_file}
    folder.downloads += [download for download in chosen if counted.issuperset(download.files)]
    return by_file


def _add_results(
    folder: GradedFolder, state: dict[str, Any], by_file: dict[str, Submission], exercise: Exercise
) -> None:
    for student, about in state["students"].items():
        submission = by_file.get(about.get("file") or student)
        graded = _in_nbgrader(folder.path, "autograded", student, folder.exercise)
        if submission and about.get("problem"):
            folder.keep_result(submission, Result(folder.edition, "", about["problem"]))
        elif submission and "outcome" in about and graded.exists():
            result = Result(folder.edition, "", notebook=nbformat.reads(graded.read_text("utf-8"), 4))
            if state["format"] == 2:  # format 1 kept too little of a run, so its submissions are run again
                result.outcome = Outcome(**about["outcome"])
                if words := public_work(exercise, result.answers, result.outcome.fingerprint):
                    result.outcome.flags.append(Flag("public", words))
                folder.keep_result(submission, result)
            changed = dict.fromkeys(about.get("changed", []), "an earlier answer")
            folder.in_formgrader[student] = formgrader.shown_of(result) | {"marked": changed}
    faulty = state.get("solution", {}).get("faulty", [])
    folder.unfair_checks = {name: f"the instructor's own solution fails the check of {name}" for name in faulty}


def _add_subjects(
    folder: GradedFolder, final: FinalMarks, seen: dict[str, str], by_file: dict[str, Submission]
) -> None:
    """Format 2 noted a shorter version of each answer that a row marked, and the file of each total."""
    for key, now in final.new_subjects.items():
        then = seen.get(key, now.work)
        work = by_file[then].work if then in by_file else then or NO_WORK
        out_of = float(seen[f"{key} out of"]) if f"{key} out of" in seen else now.out_of
        folder.subjects[key] = Subject(now.work if now.work.startswith(work) else work, now.automatic, out_of)


def _add_offers(folder: GradedFolder, final: FinalMarks, state: dict[str, Any], when: float) -> None:
    """Format 2 kept these by the id of the work, or for a student with none, by `absent-` and their own."""
    for mark in final.marks + final.removed:
        if mark.student:
            ids = [
                *(mark.work.ids if mark.work else []),
                f"absent-{Sender(mark.student.name).id}-{digest([sorted(mark.student.keys)])[:6]}",
            ]
            entered = [value for key in ids for value in state["students"].get(key, {}).get("entered", [])]
            if final.column and mark.own_score is not None:  # it kept each mark once, so a later one may stand earlier
                latest = number_in(final.column.cell_for(mark.student, mark.own_score))
                entered.sort(key=lambda value: value == latest)
            folder.offers[mark.student.id] = [Offer(*offer) for offer in as_offers(entered, when)]


def _migrated(path: Path, state: dict[str, Any]) -> GradedFolder:
    state.setdefault("options", {})
    state.setdefault("students", {})
    if state["format"] == 1:
        _list_submissions(path, state)
    folder = GradedFolder(path, state["exercise"], edition="migrated", written=state.get("written", {}))
    folder.had_decisions = state.get("has_decisions", False)
    for name, value in state["options"].items():
        is_a_path = name in ("source", "roster", "decisions", "earlier", "opponents") and value
        folder.options[name] = _relocated(value, state, path) if is_a_path else value
    exercise = find_exercise(folder.exercise, own_copy(folder))
    folder.points = exercise.points
    by_file = _add_submissions(folder, state, exercise)
    _add_results(folder, state, by_file, exercise)
    if (path / ROSTER_COPY).exists():
        folder.keep_roster(Roster(path / ROSTER_COPY))
        folder.rosters[0].name = Path(folder.options.get("roster", "roster.csv")).name
        folder.rosters[0].holds_our_marks = True
        folder.rosters[0].saved = min(folder.rosters[0].saved, _saved_at(folder))
    if matcher := matcher_of(folder):
        everything = Download("", "zip", dict.fromkeys(folder.submissions, ""))
        note_times(folder.submissions, everything, is_repeat=True, matcher=matcher)
    return folder


def _saved_at(folder: GradedFolder) -> float:
    """Format 2 wrote its copy of the roster again on every run, so only the original can say when it was exported."""
    original = folder.place("roster")
    is_the_same = original and original.is_file() and original.read_bytes() == (folder.path / ROSTER_COPY).read_bytes()
    return original.stat().st_mtime if original and is_the_same else time.time()


def _upgrade(path: Path, state: dict[str, Any], source: Path | None, sheet: Path | None) -> None:
    written_at = (path / "grading.json").stat().st_mtime
    folder = _migrated(path, state)
    decisions = read_decisions(folder, source_of(folder, source), sheet)
    final = final_marks(folder, decisions)
    _add_subjects(folder, final, state.get("first_seen", {}), {own.file: own for own in folder.submissions.values()})
    _add_offers(folder, final, state, written_at)
    note_changes(folder, final_marks(folder, decisions))
    for page in state["students"].keys() - {mark.id for mark in final.marks}:  # some have another name now
        (path / "feedback" / f"{page}.html").unlink(missing_ok=True)

    configuration = path / "nbgrader" / "nbgrader_config.py"
    if configuration.exists():
        text = configuration.read_bytes().replace(b"helpers.classroom.gradebook.", b"simgames.grading.formgrader.")
        write(configuration, text)
    write(path / f"grading.format-{state['format']}.json", (path / "grading.json").read_bytes())
    folder.save()
    (path / ROSTER_COPY).unlink(missing_ok=True)


def open_folder(path: Path, source: Path | None = None, sheet: Path | None = None) -> GradedFolder:
    """`source` and `sheet` say where its exercises and decisions are, in case they have moved."""
    if not (path / "grading.json").is_file():
        raise Problem(f"{path} is not a folder that `simgames grade` has written to: it has no grading.json.")
    state = load_state(path / "grading.json", FORMAT)
    try:
        if state["format"] < FORMAT:
            with only_run_in(path / "results"):  # `grade` holds the lock of the folder itself
                _upgrade(path, state, source, sheet)
            state = json.loads((path / "grading.json").read_bytes())
        return GradedFolder.from_json(path, state)
    except (KeyError, TypeError) as error:
        raise Problem(f"{path / 'grading.json'} is damaged ({error!r}). Restore it from a backup.") from error


def seed_terms(terms: Terms) -> None:
    """A teaching folder had no record of its class, so take that from the folders that were graded with its sheet."""
    if terms.path.exists():
        return
    for record in sorted(terms.instructor.parent.glob("*/*/grading.json")):
        state = load_state(record, FORMAT)
        copies = [record.with_name(ROSTER_COPY), *record.parent.glob("rosters/*")]
        is_rehearsal = "sample_class" in json.dumps(state.get("options", {}))
        for copy in [] if is_rehearsal or state.get("options", {}).get("decisions") else filter(Path.exists, copies):
            with suppress(Problem):
                people = [student.full_names for student in Roster(copy).students if student.full_names]
                terms.note_class(terms.instructor / "decisions.csv", state["exercise"], people)
