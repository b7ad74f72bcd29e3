"""A teaching folder's record of its terms, so that one year's decisions never mark the next year's class."""

from collections.abc import Collection
from pathlib import Path

from simgames.files import Problem, load_state, relative_path, save_state, shown_path
from simgames.platforms.students import share_who_stayed

NEW_TERM_ADVICE = "If a new term has begun, put the last one away first, with `simgames new-term NAME`."


class Terms:
    def __init__(self, instructor: Path) -> None:
        """`instructor` is the folder of that name in a teaching folder."""
        self.instructor = instructor
        self.path = instructor / ".terms.json"
        stored = load_state(self.path)
        self.past: list[str] = stored.get("past", [])  # the names of those that have been put away
        # For each sheet of decisions, and each exercise graded with it: every student's names.
        self.classes: dict[str, dict[str, list[list[str]]]] = stored.get("classes", {})

    def save(self) -> None:
        save_state(self.path, {"past": self.past, "classes": self.classes})

    def archive(self, name: str) -> Path:
        return self.instructor / "terms" / name

    def folder_of(self, term: int) -> Path:
        """Where a term's decisions are. Terms are counted from 0."""
        return self.archive(self.past[term]) if term < len(self.past) else self.instructor

    def _classes_of(self, sheet: Path) -> dict[str, list[list[str]]]:
        return self.classes.setdefault(relative_path(sheet.with_suffix(""), self.instructor), {})

    def refuse_another_class(self, sheet: Path, exercise: str, people: Collection[Collection[str]]) -> None:
        """For a folder's first run. A class changes from week to week, but an exercise is seldom begun twice."""
        classes = self._classes_of(sheet)
        stayed = share_who_stayed(classes.get(exercise) or next(reversed(classes.values()), []), people)
        if stayed < 0.5 or (stayed == 0.5 and exercise in classes):
            raise Problem(
                f"{shown_path(sheet)} holds decisions about another class, so nothing was graded. {NEW_TERM_ADVICE} "
                "If you teach two classes at once, give this one a sheet of its own, with --decisions."
            )

    def note_class(self, sheet: Path, exercise: str, people: Collection[Collection[str]]) -> None:
        classes = self._classes_of(sheet)
        classes.pop(exercise, None)  # so that the latest comes last
        classes[exercise] = [sorted(names) for names in people]
        self.save()
