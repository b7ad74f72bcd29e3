"""`simgames add` puts a file, a lesson or an exercise on the list, and `simgames hold` takes it off."""

import posixpath
from pathlib import Path

from simgames.exercise.sources import MAX_DATA
from simgames.files import Problem, shown_path
from simgames.publish.cells import cells_of
from simgames.publish.contents import Course, find_name
from simgames.publish.doubtful_names import how_to_send, sounds_like_answers, sounds_private
from simgames.publish.gate.answers import for_markers_only
from simgames.publish.gate.checking import Gate


def _entries(course: Course, asked: str) -> list[str]:
    """What a path or a name stands for. A folder stands for the files that are in it now."""
    listing = course.listing
    stops = {course.entry_of(name): name for name in course.order}
    files = course.other_files + [entry for name in course.own for entry in course.beside(name).values()]
    path = Path(asked)
    if path.exists() and (path.parent.resolve() / path.name).is_relative_to(listing.home):
        entry = posixpath.normpath(listing.entry(path))
        if exercise := [name for name in course.own if entry in (course.paths[name], course.entry_of(name))]:
            return [course.entry_of(exercise[0])]
        if found := [file for file in [*stops, *files] if file == entry or file.startswith(f"{entry}/")]:
            return found
        raise Problem(
            f"{asked} cannot be on the list. That is for the lessons, the files among them, and the files beside an "
            "exercise's source. The rest of `instructor`, graded folders and hidden files never go out."
        )
    if path.exists():
        raise Problem(f"{asked} is outside {shown_path(listing.home)}. Copy it in there first.")
    known = [*listing.held, *listing.added, *listing.for_grading, *course.other_files]
    named = list({entry for entry in known if asked in (entry, Path(entry).stem)})
    if len(named) == 1 and path.stem not in course.order:
        return named
    if path.suffix not in ("", ".ipynb"):
        raise Problem(f"{asked} does not exist.")
    return [course.entry_of(find_name(asked, course.order))]


def hidden_data(course: Course) -> set[str]:
    """The files beside the sources that only hidden cases or markers use."""
    found = set()
    for name, source in course.own.items():
        entries = course.beside(name)
        found |= {entries[path] for path in for_markers_only(name, source.read_bytes(), list(entries))}
    return found


def _to_add(course: Course, asked: str) -> list[str]:
    """Adding a folder lifts no hold, unless all that is in it is held. And its exercises are on the list already."""
    entries = _entries(course, asked)
    held = course.listing.held.intersection(entries)
    if not Path(asked).is_dir() or len(held) == len(entries):
        return entries
    if held:
        print(f"Still held back, until you add each by its name: {', '.join(sorted(held))}")
    return [entry for entry in entries if entry not in held and entry not in map(course.entry_of, course.own)]


def _is_from_a_wildcard(path: Path, asked: list[str]) -> bool:
    """The shell turns `handouts/*.md` into several names, which nobody has looked at."""
    alike = set(path.parent.glob(f"*{path.suffix}")) if path.is_file() else set()
    return path.parent != Path() and len(alike) > 1 and alike <= set(map(Path, asked))


def _without_doubtful(course: Course, asked: list[str]) -> list[str]:
    """What is asked for, without any file that sounds private and has only come along with others."""
    gate = Gate(course)
    entries: list[str] = []
    doubtful: list[str] = []
    for each in asked:
        path = Path(each)
        folder = path if path.is_dir() else path.parent if _is_from_a_wildcard(path, asked) else None
        for entry in _to_add(course, each):
            if course.is_listed(entry) or entry in course.listing.held:
                is_doubtful = False
            elif folder:
                is_doubtful = sounds_private(entry.removeprefix(f"{course.listing.entry(folder)}/"))
                is_doubtful = is_doubtful or gate.people.is_doubtful(entry, (course.listing.home / entry).read_bytes())
            else:
                is_doubtful = len(asked) > 1 and sounds_like_answers(entry)
            (doubtful if is_doubtful else entries).append(entry)
    if doubtful:
        print("Not added.", how_to_send([shown_path(course.listing.home / entry) for entry in doubtful]))
    return entries


def add(course: Course, asked: list[str], for_grading: bool, editable: bool, as_it_is: bool) -> None:
    listing = course.listing
    if for_grading:
        entries = [entry for each in asked for entry in _to_add(course, each)]
    else:
        entries = _without_doubtful(course, asked)
    entries = list(dict.fromkeys(entries))
    stock = {stop.path for stop in course.route.values()} | course.stock_files
    exercises = set(map(course.entry_of, course.own))
    beside = {entry for name in course.own for entry in course.beside(name).values()}
    hidden = hidden_data(course)
    for entry in entries:
        if for_grading and entry not in beside:
            raise Problem(f"--for-grading is for a file beside an exercise's source, and {entry} is not one.")
        if entry in stock or not (listing.home / entry).exists():
            listing.move(entry, None)
        else:
            listing.move(entry, listing.for_grading if for_grading or entry in hidden else listing.added)

    listing.editable |= set(entries) if editable else set()

    gate = Gate(course)
    for entry in entries if as_it_is else []:
        name = next((name for name in course.own if course.entry_of(name) == entry), "")
        content = course.notebook(name) if name else (listing.home / entry).read_bytes()
        listing.allowed[entry] = sorted({doubt.found for doubt in gate.doubts(course.paths.get(name, entry), content)})
    refused = []
    for entry in listing.added.intersection(entries) - exercises:
        file = listing.home / entry
        if entry.endswith(".ipynb"):
            cells_of(entry, file.read_bytes())  # which refuses one that cannot be read
        is_too_large = file.stat().st_size > MAX_DATA
        why = f"is over {MAX_DATA / 1e6:.0f} MB, which is the limit" if is_too_large else ""
        if why := why or gate.objection(entry, file.read_bytes()):
            refused.append(f"  {entry} {why}.")
    if refused:
        raise Problem("\n".join(["Nothing was added, since students may not have all of that.", *sorted(refused)]))
    listing.save()
    for title, chosen in (
        ("On the list", [entry for entry in entries if entry not in listing.for_grading]),
        ("For grading only, so Gradescope gets it and students do not", listing.for_grading.intersection(entries)),
    ):
        if there := sorted(entry for entry in chosen if (listing.home / entry).exists()):
            print(f"{title}: {', '.join(there)}")
    if gone := [entry for entry in entries if not (listing.home / entry).exists()]:
        print(f"No longer held: {', '.join(gone)}")
    course = Course(course.source)
    for name in (name for name in course.order[1:] if course.entry_of(name) in entries):
        print(f"{name} goes out after {course.before(name)}, once --through reaches it.")


def hold(course: Course, asked: list[str]) -> None:
    listing = course.listing
    entries = list(dict.fromkeys(entry for each in asked for entry in _entries(course, each)))
    exercises = [name for name in course.own if course.entry_of(name) in entries]
    with_their_exercise = {entry for name in exercises for entry in course.beside(name).values()}
    entries = [entry for entry in entries if entry not in with_their_exercise]
    for entry in entries:
        listing.move(entry, listing.held)
    listing.save()
    print(f"Held back until you `simgames add` it: {', '.join(entries)}")
    print("A hand-out or a site that has it loses it when you next make that. A zip that you have made keeps it.")
