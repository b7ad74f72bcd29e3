"""Take over what an earlier release noted in a hand-out or a site: the files that students have had."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from simgames.exercise.sources import is_stock
from simgames.files import digest
from simgames.publish.adding import hidden_data
from simgames.publish.contents import Course
from simgames.publish.gate.checking import Gate
from simgames.publish.given import Batch, Given, Version
from simgames.publish.revisions import version_of


def list_what_students_had(course: Course, paths: Collection[str]) -> Course:
    """The course, with those of its files on the list. One that the gate refuses stays off."""
    listing = course.listing
    entries = {path: path for path in course.other_files if path not in course.stock_files}
    entries |= {f"exercises/{path}": entry for name in course.own for path, entry in course.beside(name).items()}
    had = {entry for path, entry in entries.items() if path in paths} - listing.held - listing.added
    if is_stock(course.source) or not had:
        return course
    listing.for_grading |= had & hidden_data(course)
    gate = Gate(course)
    had = {entry for entry in had if not gate.objection(entry, (listing.home / entry).read_bytes())}
    listing.added |= had - listing.for_grading
    listing.save()
    if had:
        print(f"Put on the list, since students have had them: {', '.join(sorted(had))}")
    return Course(course.source)


def take_over_zips(earlier: dict[str, Any], written: dict[str, str], folder: Path, given: Given) -> None:
    """`earlier` has the digest of each file that was given, and of those given before the last copy."""

    def version(path: str, as_given: str) -> Version:
        file = folder / path
        is_there = as_given == earlier["given"][path] and file.is_file()
        is_there = is_there and digest(file.read_bytes()) == written.get(path)
        return Version(as_given, version_of(path, file.read_bytes()).cells if is_there else None)

    last = earlier.get("last") or {"zip": "the first hand-out", "through": "", "before": {}}
    before = {path: version(path, as_given) for path, as_given in last["before"].items()}
    since = {path: now for path, now in earlier["given"].items() if last["before"].get(path) != now}
    batches = [Batch("the earlier zips", "", before, made_at=0)] if before else []
    if last["zip"]:  # otherwise the last copy was only a look ahead
        files = {path: version(path, as_given) for path, as_given in since.items()}
        batches.append(Batch(last["zip"], last["through"], files, (folder / ".simgames.json").stat().st_mtime))
    given.zips = batches + given.zips
    given.start()
