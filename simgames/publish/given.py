"""What students have been given, in zips and on a site. The teaching folder keeps this, so a hand-out can be lost."""

import os
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from simgames.exercise.sources import is_stock
from simgames.files import digest, load_state, relative_path, save_state, write
from simgames.publish.contents import Course
from simgames.publish.listing import GIVEN, LIST, records_folder


@dataclass
class Version:
    """One file, as it was given."""

    digest: str  # of its bytes, before its links were changed
    cells: list[list[str]] | None = None  # of a notebook: each one's kind and text, so that we can say what changes
    is_theirs: bool = False  # students may have written in it, so no later version replaces it


@dataclass
class Batch:
    """A zip, or a site."""

    name: str
    through: str  # what --through was, if it was given
    files: dict[str, Version]
    made_at: float = field(default_factory=time.time)
    place: str = ""  # where a zip was written, from the record's folder
    unconfirmed: str = ""  # its digest, while it is being written

    @classmethod
    def stored(cls, stored: dict) -> "Batch":
        files = {path: Version(**version) for path, version in stored["files"].items()}
        return replace(cls(**stored), files=files)


class Given:
    def __init__(self, path: Path) -> None:
        self.path = path
        stored = load_state(path)
        self.zips = [batch for batch in map(Batch.stored, stored.get("zips", [])) if self._was_written(batch)]
        self.sites = list(map(Batch.stored, stored.get("sites", [])))
        self.knows_zips = stored.get("knows_zips", False)  # not so in a teaching folder of an earlier release

    @classmethod
    def of(cls, course: Course, folder: Path) -> "Given":
        """The stock course has no folder of its own to remember in, so it uses the hand-out's."""
        return cls(folder / f".{GIVEN}" if is_stock(course.source) else records_folder(course.source) / GIVEN)

    def _was_written(self, batch: Batch) -> bool:
        """A run may have been killed just before it wrote its zip, or just after."""
        if not batch.unconfirmed:
            return True
        expected = batch.unconfirmed
        batch.unconfirmed = ""
        return self.file_of(batch).is_file() and digest(self.file_of(batch).read_bytes()) == expected

    def file_of(self, batch: Batch) -> Path:
        return Path(os.path.normpath(self.path.parent.resolve() / batch.place))

    def save(self) -> None:
        if self.path.name == GIVEN and not self.path.with_name(LIST).exists():  # so that we can tell if it is lost
            save_state(self.path.with_name(LIST), {"added": []})
        batches = {"zips": list(map(asdict, self.zips)), "sites": list(map(asdict, self.sites))}
        save_state(self.path, {"knows_zips": self.knows_zips, **batches})

    def start(self) -> None:
        """From here on, the record is known to be complete."""
        self.knows_zips = True
        self.save()

    def add_site(self, batch: Batch) -> None:
        """A build takes the place of an earlier one that stopped at the same lesson."""
        self.sites = [site for site in self.sites if site.through != batch.through] + [batch]
        self.save()

    def add_zip(self, batch: Batch, zip_path: Path, content: bytes) -> None:
        """Write the zip. Wherever this is stopped, it counts as given exactly if it is there."""
        self.zips.append(batch)
        self.knows_zips = True
        batch.place = relative_path(zip_path, self.path.parent)
        batch.unconfirmed = digest(content)
        self.save()
        write(zip_path, content)
        batch.unconfirmed = ""
        self.save()

    def reached(self, course: Course, through: str | None) -> set[str]:
        """The stops that --through reaches, now or in anything that students have."""
        earlier = [batch.through for batch in self.zips + self.sites if batch.through in course.order]
        return {name for last in filter(None, [through, *earlier]) for name in course.up_to(last)}


def latest_versions(batches: list[Batch]) -> dict[str, Version]:
    return {path: version for batch in batches for path, version in batch.files.items()}
