"""Put marks from decisions.csv, and from the assistants' files, in place of those that the gradebook holds."""

from ..files import digest, number_text
from ..intake.senders import Sender
from .decisions import Decisions, the_one
from .flags import Flag
from .rows import Row
from .sheets import Decision


def _latest(said: list[Decision], version: str) -> list[Decision]:
    """An assistant's last word replaces their earlier ones. Marks of today's answer replace those of an older one."""
    assistants = [decision for decision in said if decision.is_assistants]
    assistants = [decision for decision in assistants if decision.version in (version, "")] or assistants
    last_saved = {decision.marker: decision.saved for decision in sorted(assistants, key=lambda d: d.saved)}
    current = [decision for decision in assistants if decision.saved == last_saved[decision.marker]]
    return current + [decision for decision in said if not decision.is_assistants]


class HandMarks:
    """`first_seen` is kept between runs. For each row of a sheet, it has the version of the work that was marked."""

    def __init__(self, decisions: Decisions, points: dict[str, float], first_seen: dict[str, str]) -> None:
        self.decisions = decisions
        self.points = points
        self.first_seen = first_seen

    def _doubts(self, decision: Decision, what: str, version: str, most: float, question: str = "") -> list[Flag]:
        marked = decision.version or version
        if decision.student and not decision.version:
            marked = self.first_seen.setdefault(decision.key, version)
        doubts = []
        if marked != version:
            doubts.append(f"{what} has changed since {decision.where} marked it")
        if decision.value > most:
            doubts.append(f"{decision.where} gives {what} more marks than it has points")
        return [Flag("by hand", words, question) for words in doubts]

    def _mark_question(self, row: Row, name: str, said: list[Decision]) -> None:
        mark = row.marks[name]
        version = row.answers[name].version
        said = _latest(said, version)
        decision = the_one([decision for decision in said if decision.value is not None], row)
        # An overruled mark takes its comment with it.
        standing = [other for other in said if other.value is None or (decision and other.value == decision.value)]
        comments = dict.fromkeys(filter(None, [mark.comment, *(other.reason for other in standing)]))
        row.marks[name] = mark._replace(comment="\n\n".join(comments))
        if not decision:
            return
        row.marks[name] = row.marks[name]._replace(score=decision.value, by_hand=True, extra_credit=0)
        row.flags = [flag for flag in row.flags if flag.question != name]
        row.flags += self._doubts(decision, name, version, self.points[name], question=name)
        if (mark.by_hand or mark.extra_credit) and mark.score != decision.value:
            both = f"{decision.value:g} from {decision.where}, which counts, but {number_text(mark.score)}"
            row.flags.append(Flag("by hand", f"{name} has {both} in Formgrader", name))

    def _mark_total(self, row: Row, said: list[Decision]) -> None:
        row.remarks += [decision.reason for decision in said if decision.value is None and decision.reason]
        decision = the_one([decision for decision in said if decision.value is not None], row)
        if not decision:
            return
        row.decided_total = decision.value
        row.id = row.id or f"absent-{Sender(row.student).id}-{digest([sorted(s.keys) for s in row.students])[:6]}"
        row.remarks.append(decision.explained("Your instructor has set this mark."))
        row.notes.append(f"the total is from {decision.where}")
        row.flags = [flag for flag in row.flags if flag.kind in ("unmatched", "group", "decision")]
        out_of = sum(self.points.values())
        row.flags += self._doubts(decision, "the hand-in", row.owner.standing.file if row.owner else "", out_of)
        was_out_of = self.first_seen.setdefault(f"{decision.key} out of", f"{out_of:g}")
        if decision.value and was_out_of != f"{out_of:g}":
            words = f"{decision.where} was out of {was_out_of}, and the exercise is now out of {out_of:g}"
            row.flags.append(Flag("decision", f"{words}. Change its value, or if that stands, its reason"))

    def apply(self) -> None:
        for row, said in self.decisions.by_row("mark").items():
            for name in self.points:
                about_it = [decision for decision in said if decision.question == name]
                if about_it and row.marks:
                    self._mark_question(row, name, about_it)
                for decision in about_it:
                    if decision.student and not row.marks and not decision.is_assistants:
                        decision.fault = "they have no graded hand-in. To set their total, leave the question empty"
            self._mark_total(row, [decision for decision in said if not decision.question])
