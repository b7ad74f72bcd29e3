"""From what each notebook earned to each student's mark, by way of the marks made by hand and the decisions."""

from ..files import digest
from ..intake.roster import Roster
from ..twins import similarity_notes
from .answers import answers_in
from .decisions import Decisions
from .export import MarkColumn
from .flags import Flag
from .hand_marks import HandMarks
from .lateness import apply_penalties
from .marking import Outcome
from .owners import Owner
from .public import flag_public_work
from .rows import Row
from .running import Grading


def _formgrader_flags(grading: Grading, owner: Owner, row: Row) -> list[Flag]:
    about = grading.results[owner.id]
    marks = row.marks
    about["changed"] = [name for name in about["changed"] if marks[name].by_hand and marks[name].unreviewed]
    flags = [Flag("by hand", f"{name} has changed since it was marked by hand", name) for name in about["changed"]]
    for name, mark in marks.items():
        if mark.by_hand and (mark.score or 0) - mark.extra_credit > grading.exercise.points[name]:
            flags.append(Flag("by hand", f"{name} has more marks by hand than it has points", name))
    for other in owner.ids[1:]:
        if grading.folder.has(other) and any(mark.by_hand for mark in grading.folder.marks(other).values()):
            flags.append(Flag("by hand", f"marks were made by hand as {other}, but those of {owner.id} count"))
    return flags


def _row(grading: Grading, owner: Owner) -> Row:
    about = grading.results[owner.id]
    row = Row(owner.id, owner.label, list(owner.flags), list(owner.notes), owner, owner.students)
    notebook = None if about["problem"] else grading.folder.notebook("autograded", owner.id)
    if not notebook:
        row.flags.insert(0, Flag("not graded", about["problem"] or "our graded copy has gone, so grade it again"))
        return row
    row.marks = grading.folder.marks(owner.id)
    row.answers = answers_in(notebook)
    row.outcome = Outcome(**about["outcome"])
    row.flags = [*row.outcome.flags, *row.flags, *_formgrader_flags(grading, owner, row)]
    if row.outcome.fault:
        row.notes.append(f"earns nothing: {row.outcome.fault}")
    return row


def _absent_rows(everyone: list[Owner], roster: Roster) -> list[Row]:
    claimed = {student for owner in everyone for student in owner.students}
    absent = [student for student in roster.students if student not in claimed]
    return [Row("", s.name, [Flag("absent", "no submission")], [], students=frozenset([s])) for s in absent]


def _drop_questions(rows: list[Row], decisions: Decisions) -> None:
    """The gradebook keeps a dropped question's marks, so taking the decision back brings them back."""
    for row in rows:
        for name, decision in decisions.dropped.items():
            if row.marks:
                del row.marks[name], row.answers[name]
                row.flags = [flag for flag in row.flags if flag.question != name]
                row.remarks.append(decision.explained(f"The question {name} does not count, for anybody."))


def _flag_faulty_checks(grading: Grading, rows: list[Row], dropped: frozenset[str]) -> None:
    for name in sorted(grading.faulty_checks([row.outcome for row in rows], dropped)):
        flag = Flag("our check", f"the instructor's own solution fails the check of {name}", name)
        for row in rows:
            if row.marks and not row.marks[name].by_hand:
                row.flags.insert(0, flag)


def _last_words(rows: list[Row]) -> None:
    alike = similarity_notes({row.student: row.outcome.fingerprint for row in rows if row.outcome.fingerprint})
    for row in rows:
        if row.unmarked:
            row.flags.append(Flag("to mark", f"needs marking by hand: {', '.join(row.unmarked)}"))
        if row.student in alike:
            row.notes.append(alike[row.student])
        if len(row.students) > 1:
            row.notes.append(f"the mark is for {', '.join(sorted(student.name for student in row.students))}")


def settle(grading: Grading, everyone: list[Owner], decisions: Decisions) -> list[Row]:
    """A row for each hand-in, and for each student on the roster who has none."""
    exercise = decisions.counted
    rows = [_row(grading, owner) for owner in everyone]
    _drop_questions(rows, decisions)
    _flag_faulty_checks(grading, rows, exercise.dropped)
    flag_public_work(exercise, rows)
    if decisions.matcher:
        rows += _absent_rows(everyone, decisions.matcher.roster)

    decisions.settle_class(rows)
    HandMarks(decisions, exercise.points, grading.state.setdefault("first_seen", {})).apply()
    apply_penalties(decisions, exercise.out_of)
    decisions.hold_back()
    _last_words(decisions.rows)
    # Somebody who may have sent a file that we could not place is not to be reported as absent.
    in_doubt = {student for row in decisions.rows if row.owner for student in row.owner.perhaps}
    return [row for row in decisions.rows if row.id or not row.students & in_doubt]


def marks_digest(rows: list[Row]) -> str:
    """By this, `simgames gradebook` can tell that a folder's reports are out of date."""
    return digest([(row.id, row.final_score) for row in rows if row.id])


def enter_marks(grading: Grading, column: MarkColumn, rows: list[Row]) -> None:
    """Fill in the roster."""
    for row in rows:
        if row.id:
            for student in sorted(row.students, key=lambda student: student.name):
                if kept := column.enter(student, row.final_score, grading.entered(row)):
                    row.flags.append(Flag("kept", kept))
            if row.score is not None and (maxima := set(map(column.maximum, row.students)) - {column.out_of}):
                row.remarks.append(f"The gradebook shows this mark scaled to be out of {max(maxima):g}.")
