"""feedback.zip: every finished student's feedback, named as their platform's bulk upload needs."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat

from ..files import number_text, write, zipped
from ..intake.roster import Roster, Student
from ..intake.senders import CANVAS, CANVAS_ANONYMOUS
from ..publishing.exercises import Exercise, notebook_text
from ..tables import name_key
from .rows import Row

UPLOAD = {
    "canvas": "feedback.zip is for Canvas's Re-Upload Submissions.",
    "moodle": "feedback.zip is for Moodle's Upload multiple feedback files in a zip.",
    "": "feedback.zip holds a page for each student whose mark is finished.",
}


def _parts(exercise: Exercise, row: Row) -> Iterator[tuple[str, str]]:
    """The feedback page as pieces of text. Each is a heading, the student's code, their prose, or our words."""
    yield "heading", f"# Feedback on `{exercise.name}`: {number_text(row.score)} of {exercise.out_of:g} points"
    yield "words", "\n".join(row.remarks)
    for name, mark in row.marks.items():
        earned = "not marked" if mark.score is None else f"{mark.score:g} of {exercise.points[name]:g}"
        yield "heading", f"## `{name}`: {earned}"
        for cell in row.answers[name].cells:
            yield "code" if cell.cell_type == "code" else "prose", cell.source
            yield "words", row.outcome.feedback.get(cell.id, "")
        is_blank = mark.score == 0 and not mark.by_hand
        verdict = row.outcome.feedback.get(row.answers[name].question.id, "We found no answer." if is_blank else "")
        by_hand = "Marked by hand." if mark.by_hand else ""
        yield "words", "\n".join(filter(None, [verdict, by_hand, mark.comment]))
    if row.outcome.opponents:
        yield "heading", "## Against earlier entries, which does not count toward your grade"
        yield "words", row.outcome.opponents


def _as_notebook(exercise: Exercise, row: Row) -> str:
    cells = []
    for number, (kind, text) in enumerate(part for part in _parts(exercise, row) if part[1]):
        if kind == "heading":
            cell = nbformat.v4.new_markdown_cell(text)
        elif kind == "code":
            cell = nbformat.v4.new_code_cell(text)
        else:  # a fence keeps it text, in whatever program opens the notebook
            fence = "```" + max(re.findall("`*", text), key=len)
            cell = nbformat.v4.new_markdown_cell(f"{fence}text\n{text}\n{fence}")
        cell.id = f"feedback-{number}"
        cells.append(cell)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return notebook_text(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def _as_script(exercise: Exercise, row: Row) -> str:
    parts = [(kind, text) for kind, text in _parts(exercise, row) if text]
    return "\n\n".join(re.sub("(?m)^", "# ", text) if kind == "words" else text for kind, text in parts) + "\n"


def _for_canvas(exercise: Exercise, row: Row, page: bytes) -> Iterator[tuple[Student | None, str, bytes]]:
    """Canvas shows a returned file under the name of the original, so it has to be the same kind of file."""
    records = row.owner.records if row.owner else []
    uploads = [record for record in records if record.sender.platform.startswith("canvas") and record.path]
    for record in sorted(uploads, key=lambda record: record.sender.attempt)[-1:]:
        names = [part for part in record.path.split("/") if CANVAS.match(part) or CANVAS_ANONYMOUS.match(part)]
        uploader = next((student for student in row.students if student.platform_number in record.sender.keys), None)
        # It would go to whoever uploaded the file, and the instructor has said that the work is another's.
        is_somebody_elses = row.owner and record.id in row.owner.given and not uploader
        if is_somebody_elses or not names:
            continue
        ending = Path(names[-1]).suffix.lower()
        if ending in (".ipynb", ".json", ".py", ".txt"):
            text = _as_script(exercise, row) if ending in (".py", ".txt") else _as_notebook(exercise, row)
            yield uploader, names[-1], text.encode("utf-8", "replace")
        elif ending == ".zip":
            yield uploader, names[-1], zipped({"feedback.html": page})


def _for_moodle(row: Row, page: bytes, roster: Roster | None) -> Iterator[tuple[Student | None, str, bytes]]:
    """Moodle goes by a participant's number. A group's number is no participant's, though it may look like one."""

    def path(name: str, number: str) -> str:
        plain_name = re.sub(r'[_/\\:*?"<>|.\s]+', " ", name).strip() or "student"
        return f"{plain_name}_{number}_assignsubmission_file/feedback.html"

    if roster and roster.platform == "moodle":
        for student in row.students:
            yield student, path(student.name, student.platform_number), page
    elif row.owner and not row.owner.given:
        for sender in [record.sender for record in row.owner.records if record.sender.platform == "moodle"][-1:]:
            is_group = any(name_key(sender.name) in student.groups for student in row.students)
            if sender.number and not is_group and (row.students or not roster):
                yield next(iter(row.owner.students), None), path(sender.name, sender.number), page


def write_feedback_zip(exercise: Exercise, rows: list[Row], out: Path, roster: Roster | None) -> list[str]:
    """Returns what to tell the instructor about it."""
    senders = [record.sender for row in rows if row.owner for record in row.owner.records]
    platforms = {sender.platform.removesuffix(" anonymous") for sender in senders}
    platform = next((name for name in ("canvas", "moodle") if name in platforms), "")
    files = {}
    by_hand = []
    finished = [row for row in rows if row.final_score is not None]
    for row in finished:
        page = (out / "feedback" / f"{row.id}.html").read_bytes()
        if not platform:
            files[f"{row.id}.html"] = page
            continue
        found = list(_for_canvas(exercise, row, page) if platform == "canvas" else _for_moodle(row, page, roster))
        files |= {name: content for _, name, content in found}
        unreached = row.students - {student for student, _, _ in found}
        if not found or (unreached and len(row.students) > 1):
            names = " and ".join(sorted(student.name for student in unreached)) or row.student
            by_hand.append(f"feedback/{row.id}.html to {names}")
    write(out / "feedback.zip", zipped(files))

    said = [UPLOAD[platform]]
    if unfinished := sum(row.score is not None and row not in finished for row in rows):
        said.append(f"It leaves out the {unfinished} whose mark is not finished.")
    if platform == "moodle" and not roster:
        said.append("If they handed in as groups, do not upload it until you have given the worksheet to --roster.")
    if by_hand:
        said.append(f"It cannot reach everybody, so send these yourself: {'; '.join(by_hand)}.")
    return said
