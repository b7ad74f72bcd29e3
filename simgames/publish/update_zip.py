"""What a hand-out has gained since the last copy, and a zip of only that for students to add to their folders."""

from pathlib import Path, PurePosixPath
from typing import Any

from simgames.files import Problem, digest, write, zipped

NAMED_AS_A_WHOLE = {"src": "the package in src", "instructor": "the folder instructor", "data": "the folder data"}


def _listed(names: list[str]) -> str:
    return ", ".join(dict.fromkeys(NAMED_AS_A_WHOLE.get(name.partition("/")[0], name) for name in names))


class News:
    """`files` are as the course has them. Their links come alive week by week, and that makes nothing new."""

    def __init__(self, state: dict[str, Any], files: dict[str, bytes], through: str, zip_path: Path | None) -> None:
        self.zip_path = zip_path
        given = dict(state["given"])
        now = {name: digest(content) for name, content in files.items()}
        is_unchanged = now.items() <= given.items()
        last = state.get("last", {})
        zip_name = zip_path.name if zip_path else ""
        is_same_zip = bool(zip_name) and (last.get("zip"), last.get("through")) == (zip_name, through)
        if zip_path and zip_path.exists() and not (is_same_zip and is_unchanged):
            again = " If you have not posted it, you can delete it and run this again." if is_same_zip else ""
            raise Problem(f"{zip_path} exists, and what is new must go in a zip with a new name.{again}")

        # A zip can be made again, or made just after a copy that forgot to ask for one.
        is_same_news = is_same_zip or bool(zip_name and last and not last["zip"] and is_unchanged)
        before = last["before"] if is_same_news else given
        self.new = sorted(name for name in now if name not in before)
        self.revised = sorted(name for name in now if before.get(name, now[name]) != now[name])
        if self.new or self.revised:
            state["last"] = {"zip": zip_name, "through": through, "before": before}
        state["given"] = given | now

    def _name_in_zip(self, name: str) -> str:
        """Students may have worked in a notebook or a script that they have, so its new version goes beside it."""
        assert self.zip_path
        path = PurePosixPath(name)
        may_hold_work = name in self.revised and path.suffix in (".ipynb", ".py") and path.parts[0] != "src"
        return str(path.with_stem(f"{path.stem}-{self.zip_path.stem}")) if may_hold_work else name

    def write_zip(self, files: dict[str, bytes]) -> None:
        if self.zip_path and (self.new or self.revised):
            write(self.zip_path, zipped({self._name_in_zip(name): files[name] for name in self.new + self.revised}))

    def tell(self) -> None:
        if not (self.new or self.revised):
            print("Nothing is new since the last copy" + (", so there is no zip." if self.zip_path else "."))
            return
        for title, names in ("New", self.new), ("Revised", self.revised):
            if names:
                print(f"{title}: {_listed(names)}")
        if self.zip_path:
            print(f"{self.zip_path} holds only those. Students unzip it into their course folder.")
            if renamed := [self._name_in_zip(name) for name in self.revised if self._name_in_zip(name) != name]:
                print(f"So that nobody's work is overwritten, it has the revised ones as: {_listed(renamed)}")
        if any(name.startswith(("src/", "requirements", "environment")) for name in self.revised):
            print("Students who have installed the course must run its install command again.")
