"""`simgames copy`: a folder from which a student can install the course and work, without the repository."""

import json
import os
from importlib import metadata
from pathlib import Path
from typing import Any

from simgames.exercise.setup_cell import with_setup
from simgames.files import TEMPLATES, digest, is_edited, package_files, save_state, write
from simgames.publish.contents import Course
from simgames.publish.signposts import with_true_links
from simgames.publish.update_zip import News


def installation_files() -> dict[str, bytes]:
    """The students' part of the package, and the files that install it."""
    files = {f"src/{name}": content for name, content in package_files().items() if name.startswith("helpers/")}
    about = metadata.distribution("simulating-games")
    needs = [need for need in about.requires or [] if "extra ==" not in need]
    blanks = {"version": about.version, "needs": json.dumps(needs), "conda": "\n".join(f"  - {n}" for n in needs)}
    for path in (TEMPLATES / "handout").iterdir():
        files[path.name.removesuffix(".in")] = path.read_text("utf-8").format(**blanks).encode()
    return files


def as_handed_out(files: dict[str, bytes], course: Course, present: set[str], site: str = "") -> dict[str, bytes]:
    """Each link leads to something that is `present`, and each lesson and exercise can find `helpers`."""
    stops = course.stops()
    files = {name: with_true_links(name, content, stops, present) for name, content in files.items()}
    return files | {stop.path: with_setup(stop.path, files[stop.path], site) for stop in stops if stop.path in files}


def _give_to_owner(folder: Path, names: list[str]) -> None:
    """What root copies into a student's folder must belong to the student, or they could not save it."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        owner = folder.stat()
        for path in {folder / part for name in names for part in (Path(name), *Path(name).parents)}:
            is_inside = path.resolve().is_relative_to(folder.resolve())  # a link could lead anywhere
            if path.exists() and is_inside and path.lstat().st_uid == 0 != owner.st_uid:
                os.lchown(path, owner.st_uid, owner.st_gid)


def _take_away(folder: Path, written: dict[str, str], whole_course: set[str]) -> list[str]:
    """Delete what we once wrote and the course no longer has, unless somebody has worked in it."""
    gone = []
    for name in sorted(set(written) - whole_course):
        path = folder / name
        is_inside = path.resolve().is_relative_to(folder.resolve())
        is_as_written = is_inside and path.is_file() and digest(path.read_bytes()) == written[name]
        if is_as_written and not name.startswith("instructor/"):
            path.unlink()
            del written[name]
            gone.append(name)
    return gone


def copy_course(
    course: Course, folder: Path, state: dict[str, Any], through: str | None, solutions: bool, zip_path: Path | None
) -> None:
    """Write what is new. A file is replaced only if it is exactly as an earlier copy left it."""
    names = course.up_to(through)
    installation = installation_files()
    files = installation | course.files(names) | (course.instructors_files(names) if solutions else {})
    written = state.setdefault("written", {})
    if solutions and (folder / "instructor").is_dir():  # what an instructor deleted from their course stays deleted
        deleted = {name for name in written if not (folder / name).exists() and not name.startswith("src/")}
        files = {name: content for name, content in files.items() if name not in deleted}
    news = News(state, files, names[-1], zip_path)
    gone = _take_away(folder, written, {*installation, *course.files(course.order)})

    present = set(files) | {name for name in written if (folder / name).exists()}
    files = as_handed_out(files, course, present)
    news.write_zip(files)
    kept = []
    try:
        for name, content in sorted(files.items()):
            path = folder / name
            if is_edited(path, written.get(name), content):
                kept.append(name)
                continue
            if not path.exists() or path.read_bytes() != content:
                write(path, content)
            written[name] = digest(content)
    finally:
        save_state(folder / ".simgames.json", state)
        _give_to_owner(folder, [*written, ".simgames.json"])

    print(f"The course is in {folder if folder.name else 'this folder'}. Its README.md says how to start.")
    news.tell()
    if gone:
        print(f"Taken out, since the course no longer has them: {', '.join(gone)}")
    if kept:
        print(f"Left as they were, since they have been changed: {', '.join(kept)}")
    for change in course.left_behind():
        print(f"Not handed out: {change}.")
    if not solutions and any(name.startswith("instructor/") for name in present):
        print("Take care: its instructor folder still holds solutions from an earlier copy.")
