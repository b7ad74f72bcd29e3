"""What a graded folder uses from outside itself: the exercise's source, the decisions, and the term's record."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from simgames.decisions.parse import read_sheet
from simgames.decisions.sheets import Decisions, about_exercise, assistants_rows, sheet_in
from simgames.decisions.terms import Terms
from simgames.exercise.notebook import read_notebook
from simgames.exercise.sources import STOCK, data_files, is_stock, source_here
from simgames.files import Problem, load_state, relative_path, shown_path
from simgames.grading.folder import FORMAT, GradedFolder, RosterCopy
from simgames.grading.formgrader import marks_typed
from simgames.grading.migrate.records import TERM_FORMAT
from simgames.platforms.roster import Roster
from simgames.platforms.typed_marks import Offer


def own_copy(folder: GradedFolder) -> Path:
    return folder.path / "nbgrader" / "source"


def source_of(folder: GradedFolder, given: Path | None = None) -> Path:
    """The exercises that were named, or that this folder used before, or that are here, or else the stock ones."""
    if given:
        return given
    here = source_here()
    here = None if here and is_stock(here) else here
    remembered = folder.place("source")
    if not remembered:
        return here or STOCK
    around = [
        path / "instructor/source" for path in folder.path.resolve().parents if (path / "instructor/source").is_dir()
    ]
    if not remembered.is_dir():  # the folder has been moved
        return next(iter(around), here or own_copy(folder))
    is_a_teaching_folders = remembered.parts[-2:] == ("instructor", "source")
    if is_a_teaching_folders and remembered not in around and here and here.resolve() != remembered:
        raise Problem(
            f"{folder.path} was graded in the teaching folder {remembered.parents[1]}, and this is another. "
            "Grade into it once with --source, to say whose exercises and decisions to use."
        )
    return remembered


def has_changed_since_grading(folder: GradedFolder) -> bool:
    """Is the code or the data of this term's exercise no longer what the folder was graded with?"""

    def what_marks_depend_on(source: Path) -> tuple[list[str], dict[str, bytes]]:
        path = source / folder.exercise / f"{folder.exercise}.ipynb"
        code = [cell.source for cell in read_notebook(path).cells if cell.cell_type == "code" and cell.source.strip()]
        return code, data_files(path)

    source = source_of(folder)
    terms = terms_of(source)
    with suppress(OSError, Problem):  # the exercise may have been deleted since
        (code, data), (old_code, old_data) = map(what_marks_depend_on, (source, own_copy(folder)))
        is_the_same = code == old_code and data.items() <= old_data.items()
        return not is_the_same and (not terms or folder.term == len(terms.past))
    return False


def terms_of(source: Path) -> Terms | None:
    instructor = source.resolve().parent
    return Terms(instructor) if instructor.name == "instructor" and not is_stock(source) else None


def usual_sheet_folder(folder: GradedFolder, source: Path) -> Path:
    """One sheet in the teaching folder serves the whole term. Without such a folder, each exercise has its own."""
    terms = terms_of(source)
    return terms.folder_of(folder.term) if terms else folder.path


def _sheets(folder: GradedFolder, source: Path, named: Path | None) -> list[Path]:
    terms = terms_of(source)
    if named and not (terms and named.resolve().with_suffix("") == terms.instructor / "decisions"):
        sheet = sheet_in(named.parent, named.stem) or named
        if not sheet.is_file():
            raise Problem(f"{shown_path(named)} is not there. Put it back, or say where it is with --decisions.")
        return [sheet]
    usual = usual_sheet_folder(folder, source)
    sheets = list(filter(None, map(sheet_in, dict.fromkeys([usual, folder.path]))))
    if folder.had_decisions and not sheet_in(usual) and not any(map(read_sheet, sheets)):
        missing = shown_path(usual / "decisions.csv")
        raise Problem(f"{missing} is not there. Put it back, or say where your decisions are with --decisions.")
    return sheets


def read_decisions(folder: GradedFolder, source: Path, named: Path | None = None) -> Decisions:
    """The instructor's rows for this exercise, with the marks from the assistants' files and from Formgrader."""
    sheets = _sheets(folder, source, named or folder.place("decisions"))
    rows = [row for sheet in sheets for row in read_sheet(sheet)]
    rows += assistants_rows(folder.path / "marks", folder.exercise)
    exercises = {path.parent.name for place in (source, STOCK) for path in place.glob("*/*.ipynb")}
    exercises |= {path.parent.name for path in folder.path.parent.glob("*/nbgrader/source/*/*.ipynb")}
    ours, notices = about_exercise(rows, folder.exercise, folder.points, exercises)

    usual = sheet_in(usual_sheet_folder(folder, source))
    if usual and usual.resolve() not in map(Path.resolve, sheets) and read_sheet(usual):
        notices.append(f"{shown_path(usual)} was not read, since this folder uses {shown_path(sheets[0])}.")
    return Decisions(ours + marks_typed(folder), notices, sheets)


def term_records(folder: GradedFolder) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The record of each table that `gradebook` has made of this folder, with the folder that it is in.

    `gradebook` cannot tell the folder anything, since it only reads. Its record lies beside its table, further up.
    """
    places = dict.fromkeys([Path.cwd(), *folder.path.resolve().parents[:3]])
    for path in (path for place in places for path in place.glob(".*.json")):
        with suppress(Problem, OSError):  # other programs keep hidden files too
            record = load_state(path, TERM_FORMAT)
            if relative_path(folder.path, path.parent) in record.get("cells", {}):
                yield path.parent, record


def take_terms_offers(folder: GradedFolder) -> None:
    """The term's import file has this exercise's column too, so a mark in an export may have come from there."""
    for place, record in term_records(folder):
        for cell, student in record["cells"][relative_path(folder.path, place)].items():
            offers = {*folder.offers.get(student, []), *(Offer(*offer) for offer in record["offers"][cell])}
            folder.offers[student] = sorted(offers)


def exports_nearby(folder: GradedFolder) -> Iterator[Roster]:
    """The latest export of each of this term's folders beside this one, and each that a table of the term has read."""
    for path in folder.path.parent.glob("*/grading.json"):
        with suppress(Problem, OSError):
            stored = load_state(path, FORMAT)
            if stored.get("rosters") and stored["term"] == folder.term:
                copy = RosterCopy(**stored["rosters"][-1])
                if copy.saved > folder.rosters[-1].saved:
                    yield Roster(path.parent / "rosters" / copy.file, copy.name, copy.saved)
    for place, record in term_records(folder):
        for copy in (RosterCopy(**about) for about in record.get("exports", [])):
            with suppress(Problem, OSError):
                if copy.saved > folder.rosters[-1].saved:
                    yield Roster(place / copy.file, copy.name, copy.saved)
