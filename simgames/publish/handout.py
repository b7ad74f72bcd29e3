"""`simgames copy`: a folder from which a student can install the course and work, without the repository."""

import json
import os
from collections.abc import Collection
from importlib import metadata
from pathlib import Path
from typing import Any

from simgames.exercise.setup_cell import with_setup
from simgames.files import TEMPLATES, Problem, digest, is_edited, package_files, save_state, write
from simgames.grading.migrate.records import open_handout
from simgames.publish.contents import Course
from simgames.publish.gate.checking import SOLUTIONS, Gate
from simgames.publish.given import Given, Version, latest_versions
from simgames.publish.held_back import tell_held_back
from simgames.publish.lending import lend_or_leave_out
from simgames.publish.listing import GIVEN, Listing
from simgames.publish.selection import Selection, instructors_files, select, validate_own
from simgames.publish.signposts import with_true_links
from simgames.publish.update_zip import UpdateZip, WholeZip, ZipRequest, listed
from simgames.publish.upgrading import list_what_students_had, take_over_zips

ALONE_WARNING = "This is the edition for learning alone. It has the model answers, so do not give it to a graded class."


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


def _take_away(folder: Path, written: dict[str, str], staying: Collection[str]) -> list[str]:
    """Delete what we once wrote and is not `staying`, unless somebody has worked in it."""
    gone = []
    for name in sorted(set(written).difference(staying)):
        path = folder / name
        is_inside = path.resolve().is_relative_to(folder.resolve())
        if is_inside and path.is_file() and digest(path.read_bytes()) == written[name]:
            path.unlink()
            del written[name]
            gone.append(name)
    return gone


def _write_folder(folder: Path, state: dict[str, Any], files: dict[str, bytes], staying: set[str]) -> None:
    """A file is replaced only if it is exactly as an earlier copy left it."""
    written = state["written"]
    for name, expected in state.get("unconfirmed", {}).items():  # a run that was killed may have written these
        if (folder / name).is_file() and digest((folder / name).read_bytes()) == expected:
            written[name] = expected
    save_state(folder / ".simgames.json", state | {"unconfirmed": {name: digest(files[name]) for name in files}})
    state.pop("unconfirmed", None)
    kept = []
    try:
        gone = _take_away(folder, written, staying)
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
    if gone:
        print(f"Taken out, since they are not part of this copy: {listed(gone)}")
    if kept:
        print(f"Left as they were, since they have been changed: {', '.join(kept)}")


def for_students(course: Course, names: list[str], reached: set[str]) -> tuple[Selection, Gate]:
    """What goes out with these lessons and exercises, and the gate that it must pass."""
    selection = select(course, names)
    validate_own(course, names)
    gate = Gate(course)
    lend_or_leave_out(course, selection, gate, reached)
    for path, user in sorted(selection.waiting.items()):
        print(f"{path} is on the list, but it waits for {user}. If nothing will use it, `simgames add` it again.")
    if not selection.waiting.keys() <= course.listing.waiting:
        course.listing.waiting |= selection.waiting.keys()
        course.listing.save()
    return selection, gate


def _open(course: Course, folder: Path, wants_zip: bool) -> tuple[Course, dict[str, Any], Given]:
    state = open_handout(folder)
    state.setdefault("written", {})
    given = Given.of(course, folder)
    if earlier := state.get("earlier"):
        course = list_what_students_had(course, earlier["given"])
        if wants_zip or earlier["last"].get("zip"):  # a folder that never made a zip may be only a spare copy
            take_over_zips(state.pop("earlier"), state["written"], folder, given)
            save_state(folder / ".simgames.json", state)
    state["is_own_course"] = course.has_own_lessons
    return course, state, given


def _refuse_without_a_record(course: Course, given: Given) -> None:
    if course.has_own_lessons and course.written and not given.knows_zips:
        raise Problem(
            "This teaching folder has no record of the zips that students have had, so nothing was written. An earlier "
            "version kept that in the hand-out folder: give that folder, if you have it. If not, run this once with "
            "--whole, and with --through as far as students have had. Post that zip only if they have had none."
        )


def _had_from_the_site(course: Course, given: Given, names: list[str]) -> dict[str, Version]:
    """Students may have downloaded an earlier week's course from the site. This week's they get from either."""
    earlier = course.order[: course.order.index(names[-1])]
    return latest_versions([site for site in given.sites if site.through in earlier])


def _names_given(course: Course, given: Given, through: str | None) -> list[str]:
    """A student who joins late gets what the class has. Any more would be replaced by the class's next zip."""
    had = latest_versions(given.zips)
    return [name for name in course.up_to(through) if course.paths[name] in had]


def _refuse_a_teaching_folder(folder: Path) -> None:
    if any(folder.glob("instructor/source/*/*.ipynb")):
        raise Problem(
            f"{folder} holds solutions, in its folder instructor, so it cannot be a hand-out. Choose a new folder. "
            "To bring a teaching folder up to date, add --solutions."
        )


def copy_for_students(course: Course, folder: Path, through: str | None, request: ZipRequest | None) -> None:
    _refuse_a_teaching_folder(folder)
    course, state, given = _open(course, folder, wants_zip=bool(request))
    if request and not request.is_whole:
        _refuse_without_a_record(course, given)
    is_for_a_latecomer = bool(request and request.is_whole and given.zips)
    names = _names_given(course, given, through) if is_for_a_latecomer else course.up_to(through)
    selection, gate = for_students(course, names, given.reached(course, through))
    files = installation_files() | selection.files
    handed_out = as_handed_out(files, course, set(files))
    archive: WholeZip | UpdateZip | None = None
    if request and is_for_a_latecomer:
        archive = WholeZip(request.path, handed_out)
    elif request:
        from_site = {} if request.is_whole else _had_from_the_site(course, given, names)
        last = names[-1] if through else ""
        archive = UpdateZip(request, given, last, files, handed_out, selection.theirs, from_site)
    gate.check(handed_out)
    if isinstance(archive, UpdateZip):
        gate.check(archive.revised_files)

    _write_folder(folder, state, handed_out, set(handed_out))
    for path in (course.paths[name] for name in course.order if course.is_held(name)):
        if (folder / path).exists():
            print(f"{folder / path} is held back, but it is still there, since it has been changed. Delete it.")
    if archive:
        archive.write()
    tell_held_back(course, names)


def answers_for_learning_alone(course: Course, names: list[str]) -> dict[str, bytes]:
    """They pass a gate of their own, so that the lessons beside them are held to the usual one."""
    answers = {path: content for name in names for path, content in course.for_learning_alone(name).items()}
    Gate(course, lets_through=SOLUTIONS).check(answers)
    return answers


def copy_for_learning_alone(course: Course, folder: Path, through: str | None, zip_path: Path | None) -> None:
    """It is not for a class, so nothing counts as given."""
    _refuse_a_teaching_folder(folder)
    state = open_handout(folder)
    state.setdefault("written", {})
    state["is_own_course"] = course.has_own_lessons
    names = course.up_to(through)
    selection, gate = for_students(course, names, reached=set(names))
    files = installation_files() | selection.files
    files = as_handed_out(files, course, set(files))
    gate.check(files)
    files |= answers_for_learning_alone(course, names)
    archive = WholeZip(zip_path, files) if zip_path else None

    _write_folder(folder, state, files, set(files))
    if archive:
        archive.write()
    print(ALONE_WARNING)
    tell_held_back(course, names)


def _carry_list_over(course: Course, folder: Path, files: dict[str, bytes]) -> None:
    """A copy with the solutions is a teaching folder too, and the instructor's own files must be on its list."""
    listing = Listing(folder / "instructor" / "source")
    listing.added |= course.listing.added.intersection(files, course.other_files + list(course.paths.values()))
    for name in course.own:
        for path, entry in course.beside(name).items():
            if (copied := f"instructor/source/{name}/{path}") in files:
                listing.move(copied, listing.added if entry in course.listing.added else listing.for_grading)
    listing.allowed |= course.listing.allowed
    if listing.added or listing.for_grading or listing.allowed:
        listing.save()


def copy_with_solutions(course: Course, folder: Path, through: str | None, zip_path: Path | None) -> None:
    """Make a teaching folder, or bring one up to date. It is not for students, so nothing counts as given."""
    state = open_handout(folder)
    written = state.setdefault("written", {})
    state.pop("earlier", None)
    state["is_own_course"] = course.has_own_lessons
    names = course.up_to(through)
    files = installation_files() | select(course, names).files | instructors_files(course, names)
    validate_own(course, names)
    is_new = not (folder / "instructor").is_dir()
    if not is_new:  # what an instructor deleted from their course stays deleted
        deleted = {name for name in written if not (folder / name).exists() and not name.startswith("src/")}
        files = {name: content for name, content in files.items() if name not in deleted}
    staying = set(files) | {name for name in written if not name.startswith("src/") and (folder / name).exists()}
    files = as_handed_out(files, course, staying)
    Gate(course, lets_through=SOLUTIONS).check(files)
    archive = WholeZip(zip_path, files) if zip_path else None

    if is_new:
        (folder / "instructor" / "source").mkdir(parents=True)  # by which it is known, even before its first exercise
        Given(folder / "instructor" / GIVEN).start()
    _write_folder(folder, state, files, staying)
    _carry_list_over(course, folder, files)
    if archive:
        archive.write()
        print("It has the solutions in it.")
    tell_held_back(course, names)
