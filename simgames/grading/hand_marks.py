"""One question's mark: the instructor's decision if there is one, or else the markers', or else the checks'."""

from collections import defaultdict
from collections.abc import Sequence

from simgames.decisions.parse import Decision
from simgames.decisions.values import WITHDRAWN
from simgames.grading.flags import Flag
from simgames.grading.folder import Result, Subject
from simgames.grading.student_mark import Entry, Findings, QuestionMark
from simgames.grading.subjects import Subjects


def the_one(rows: Sequence[Decision]) -> tuple[Decision | None, list[Flag]]:
    """Of several rows about one thing, the one that is most particular. If two such differ, neither counts."""

    def particularity(decision: Decision) -> tuple[bool, bool, bool]:
        return not decision.is_assistants, bool(decision.student), bool(decision.exercise)

    first = max(rows, key=particularity, default=None)
    for other in rows:
        if first and particularity(other) == particularity(first) and other.value != first.value:
            return None, [Flag("decision", f"{first.where} and {other.where} disagree")]
    return first, []


def _entries(rows: list[Decision]) -> list[tuple[str, Entry]]:
    """Each marker's latest mark and latest comment. An empty cell says nothing, and `withdrawn` clears either."""
    by_marker = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.saved):
        # Files that were not saved by a marking page have no order, so none replaces another.
        by_marker[row.marker.casefold(), "" if row.saved else row.where].append(row)
    entries = []
    for own in by_marker.values():
        marked = next((row for row in reversed(own) if row.value is not None), own[-1])
        comment = next((row.reason for row in reversed(own) if row.reason), "")
        mark = None if marked.value == WITHDRAWN else marked.value
        entry = Entry(mark, "" if comment == WITHDRAWN else comment, own[-1].saved, marked.where, marked.extra_credit)
        entries.append((own[-1].marker or marked.where, entry))
    return entries


def _by_markers(
    name: str, automatic: float | None, version: str, rows: list[Decision]
) -> tuple[QuestionMark, list[Flag]]:
    current = [row for row in rows if version.startswith(row.version)]
    entries = _entries(current)
    marks = {marker: entry.mark for marker, entry in entries if entry.mark is not None}
    flags = []
    if not marks:
        again = {marker.casefold() for marker, entry in entries}
        earlier = [
            pair for pair in _entries([row for row in rows if row not in current]) if pair[0].casefold() not in again
        ]
        marks = {marker: entry.mark for marker, entry in earlier if entry.mark is not None}
        flags = [Flag("outdated", f"{name} has changed since {marker} marked it", name) for marker in marks]
    said = {entry.mark for _, entry in entries} - {None}
    comment = "\n\n".join(dict.fromkeys(entry.comment for _, entry in entries if entry.comment))
    if len(said) > 1:
        both = " and ".join(f"{entry.mark:g} from {marker}" for marker, entry in entries if entry.mark is not None)
        return QuestionMark(None, entries=tuple(entries)), [
            Flag("markers disagree", f"markers disagree: {name} has {both}", name)
        ]
    score = next(iter(marks.values()), automatic)
    extra = sum(entry.extra_credit for _, entry in entries) if score is not None else 0
    total = None if score is None else score + extra
    return QuestionMark(total, " and ".join(marks), comment, extra, tuple(entries)), flags


def question_mark(
    name: str, points: float, result: Result, own: list[Decision], shared: list[Decision], subjects: Subjects
) -> tuple[QuestionMark, Findings]:
    """`own` rows name this person or everybody. `shared` rows name a partner, whose reasons are not for this person."""
    answer = result.answers[name]
    automatic = 0.0 if answer.is_blank else result.outcome.scores.get(name)
    markers_rows = [row for row in dict.fromkeys(own + shared) if row.is_assistants]
    mark, flags = _by_markers(name, automatic, answer.version, markers_rows)
    notes = []

    own = [row for row in own if not row.is_assistants]
    with_values = [row for row in own + shared if not row.is_assistants and row.value is not None]
    named = [row for row in with_values if row.student and row in own]
    decision, disagreements = the_one(named or with_values)
    if decision:
        flags = []
        if decision.student:
            flags = subjects.doubts(decision, Subject(answer.version, automatic, points), name, name)
        if decision not in own and decision.value < (mark.score or 0):
            words = f"{decision.where} lowers their partner's {name}. Add a `mark` row that gives theirs"
            flags.append(Flag("decision", words, name))
        if mark.source and mark.score != decision.value:
            notes.append(
                f"{name} has {decision.value:g} from {decision.where}, in place of {mark.score:g} from {mark.source}"
            )
        # An overruled mark takes its comment with it.
        kept = [entry.comment for _, entry in mark.entries if entry.mark in (None, decision.value)]
        mark = QuestionMark(decision.value, decision.where, "\n\n".join(filter(None, kept)), 0, mark.entries)
    reasons = [row.reason for row in own if row.value is None or (decision and row.value == decision.value)]
    mark = mark._replace(comment="\n\n".join(dict.fromkeys(filter(None, [mark.comment, *reasons]))))
    if mark.source and (mark.score or 0) - mark.extra_credit > points:
        flags.append(Flag("over", f"{mark.source} gives {name} more marks than it has points", name))
    return mark, Findings(flags + disagreements, notes, [])
