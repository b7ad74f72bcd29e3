"""The one list of what goes out to students. The stock course and every exercise are on it, until they are held."""

from pathlib import Path

from simgames.exercise.sources import is_stock, teaching_folder
from simgames.files import load_state, save_state

LIST = "list.json"
GIVEN = "given.json"  # see given.py


def records_folder(source: Path) -> Path:
    """Where the list is kept, and the record of what students have been given."""
    return source.parent if teaching_folder(source) else source


class Listing:
    """Each entry is a path from `home`, which is the teaching folder, or else the folder of exercises."""

    def __init__(self, source: Path) -> None:
        self.home = teaching_folder(source) or source.resolve()
        self.path = records_folder(source.resolve()) / LIST
        stored = {} if is_stock(source) else load_state(self.path)
        self.added: set[str] = set(stored.get("added", []))
        self.for_grading: set[str] = set(stored.get("for_grading", []))  # Gradescope gets these, and students do not
        self.held: set[str] = set(stored.get("held", []))
        self.editable: set[str] = set(stored.get("editable", []))  # students write in these, so no zip replaces them
        self.waiting: set[str] = set(stored.get("waiting", []))  # they have waited for a notebook that was held back
        self.allowed: dict[str, list[str]] = stored.get("allowed", {})  # by file: what the gate doubted in it

    def entry(self, path: Path) -> str:
        """A link is listed under its own name, and not as the file that it leads to."""
        return (path.parent.resolve() / path.name).relative_to(self.home).as_posix()

    def move(self, entry: str, to: set[str] | None) -> None:
        for entries in self.added, self.for_grading, self.held, self.waiting:
            entries.discard(entry)
        if to is not None:
            to.add(entry)

    def save(self) -> None:
        lists = {"added": self.added, "for_grading": self.for_grading, "held": self.held, "editable": self.editable}
        lists["waiting"] = self.waiting
        save_state(self.path, {name: sorted(entries) for name, entries in lists.items()} | {"allowed": self.allowed})
