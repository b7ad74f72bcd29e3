"""A decision belongs to what it was made about. The folder notes that when it first sees the row."""

from simgames.decisions.parse import Decision
from simgames.grading.flags import Flag
from simgames.grading.folder import Subject

NO_WORK = "no submission"


class Subjects:
    def __init__(self, known: dict[str, Subject]) -> None:
        self._known = known
        self.new: dict[str, Subject] = {}  # of the rows that the folder has not noted yet

    def _at_first(self, key: str, now: Subject) -> Subject:
        return self._known.get(key) or self.new.setdefault(key, now)

    def covers(self, decision: Decision, work_id: str, now: Subject) -> bool:
        """A row about when everybody handed in speaks only of the work that was here when it was written."""
        self._at_first(decision.key, Subject("everybody"))
        key = f"{decision.key} {work_id}"
        return (key in self._known or decision.key not in self._known) and self._at_first(key, now) == now

    def doubts(self, decision: Decision, now: Subject, what: str, question: str = "") -> list[Flag]:
        """Each way in which the thing that a row is about has changed since the row was written."""
        then = self._at_first(decision.key, now)
        doubts = []
        if then.work != now.work:
            verb = "marked it" if decision.kind == "mark" else "was written"
            doubts.append(f"{what} has changed since {decision.where} {verb}")
        elif now.automatic and then.automatic is not None and now.automatic > max(then.automatic, decision.value):
            doubts.append(f"the checks now give {what} {now.automatic:g}, and {decision.where} gives it less")
        if then.out_of and now.out_of and then.out_of != now.out_of and decision.value:
            whole = question or "the exercise"
            doubts.append(f"{decision.where} was out of {then.out_of:g}, and {whole} is now out of {now.out_of:g}")
        return [Flag("outdated", words, question) for words in doubts]
