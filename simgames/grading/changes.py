"""The marks that each run changed, and why. Runs that change something are numbered from 1, and called updates."""

from typing import Any, NamedTuple

from simgames.files import digest, number_text
from simgames.grading.final_marks import FinalMarks
from simgames.grading.folder import GradedFolder
from simgames.grading.student_mark import StudentMark


class Change(NamedTuple):
    update: int
    id: str
    student: str
    before: float | None
    after: float | None
    why: str


def as_reported(mark: StudentMark, out_of: float) -> dict[str, Any]:
    """What the next run needs in order to say what has changed. No mark is worked out from it."""
    comments = [question.comment for question in mark.questions.values()]
    return {
        "page": mark.id,
        "name": mark.name,
        "score": mark.final_score,
        "out_of": out_of,
        "work": mark.work.submission.work if mark.work else "",
        "questions": {name: question.score for name, question in mark.questions.items()},
        "penalty": mark.penalty,
        "total": mark.decided_total.value if mark.decided_total else None,
        "words": digest(mark.remarks, comments),
    }


def key_of(mark: StudentMark) -> str:
    return mark.student.id if mark.student else mark.id


def _reasons(before: dict[str, Any], now: dict[str, Any], mark: StudentMark) -> list[str]:
    if now["score"] is None:
        return [mark.status]
    if now["total"] != before["total"]:
        return [f"the total is from {mark.decided_total.where}" if mark.decided_total else "its total is no longer set"]
    reasons = []
    if now["work"] != before["work"]:
        reasons.append("another submission counts" if before["work"] else "a new submission")
    for name, question in mark.questions.items() if not reasons else []:
        if question.score != before["questions"].get(name):
            earlier = number_text(before["questions"].get(name)) or "no mark"
            reasons.append(f"{name} {earlier} to {number_text(question.score)}, from {question.source or 'its check'}")
    if now["penalty"] != before["penalty"]:
        reasons.append(f"late penalty {before['penalty']:g} to {now['penalty']:g}")
    if now["out_of"] != before["out_of"]:
        reasons.append(f"now out of {now['out_of']:g}, not {before['out_of']:g}")
    if not reasons and now["score"] != before["score"]:
        reasons.append("no longer held back")
    if not reasons and now["words"] != before["words"]:
        reasons.append("the comments have changed")
    return reasons


def note_changes(folder: GradedFolder, final: FinalMarks) -> list[Change]:
    """Add to the folder's list of changes, and return those of this run."""
    update = folder.changes[-1][0] + 1 if folder.changes else 1
    before = dict(folder.reported)
    by_page = {about["page"]: key for key, about in before.items()}
    changes = []
    folder.reported = {}
    for mark in final.marks:
        now = folder.reported[key_of(mark)] = as_reported(mark, final.out_of)
        earlier = before.pop(key_of(mark), None) or before.pop(by_page.get(mark.id, ""), None)
        score = earlier["score"] if earlier else None
        if now["score"] is None and score is None:
            continue
        if reasons := _reasons(earlier, now, mark) if earlier else ["graded for the first time"]:
            changes.append(Change(update, key_of(mark), mark.name, score, now["score"], "; ".join(reasons)))
    for key, about in before.items():
        if about["score"] is not None:
            changes.append(Change(update, key, about["name"], about["score"], None, "removed, or now somebody else's"))
    folder.changes += map(list, changes)
    return changes


def changed_since(folder: GradedFolder, update: int | None) -> tuple[int, set[str]]:
    """An update, which by default is the latest, and everybody whose mark changed in it or after it."""
    changes = [Change(*change) for change in folder.changes]
    first = update or (changes[-1].update if changes else 1)
    return first, {change.id for change in changes if change.update >= first}
