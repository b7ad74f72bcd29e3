"""What we need to know of a platform. These defaults fit files that came by email, and a plain spreadsheet."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from simgames.platforms.senders import Place, Sender
from simgames.platforms.students import Student

if TYPE_CHECKING:
    from simgames.platforms.roster import Roster


class Standing(NamedTuple):
    """What a platform's roster says of one student's work. Times are in its own words."""

    has_work: bool = False
    time: str = ""  # of their latest submission
    due: tuple[str, ...] = ()  # their own due date, and any extension
    is_late: bool = False


class Feedback(NamedTuple):
    """One student's feedback, and what a platform needs to know in order to deliver it."""

    id: str
    student: Student | None
    uploads: list[tuple[Sender, str]]  # this platform's files that are theirs, each with its path
    is_private: bool  # it has something that the rest of their group must not read
    is_groups_upload: bool
    page: bytes
    as_notebook: Callable[[], str]
    as_script: Callable[[], str]


class Platform:
    name = ""
    title = "the roster"
    excused = "EX"  # how an import file says so. It is empty if the platform takes no such thing.
    quotes_every_cell = False
    has_one_column = False  # a roster of it belongs to one assignment
    says_who_was_late = False
    has_every_attempt = False  # a download holds a student's earlier attempts too, each with its time
    feedback_advice = "feedback.zip holds a page for each student whose mark is finished."
    new_column_advice = "That is a new column. To use one that exists, name it with --column."
    import_advice = ""

    def sender(self, place: Place) -> Sender | None:
        """The sender, if this platform has named the file or one of its folders."""
        return None

    def is_its_roster(self, roster: "Roster") -> bool:
        return False

    def own_columns(self, roster: "Roster") -> dict[str, int]:
        """The columns that only this platform has, by what each holds."""
        return {}

    def column_kinds(self, roster: "Roster") -> list[str]:
        """What each column says of who is who. The roster has made a first guess, from the titles."""
        return roster.kinds

    def number_of(self, roster: "Roster", row: list[str]) -> str:
        """The number that this platform puts in the name of a student's file."""
        return ""

    def standing(self, roster: "Roster", row: list[str]) -> Standing:
        return Standing()

    def stated_maximum(self, roster: "Roster", row: list[str], column: int) -> str:
        return roster.points_row[column].strip() if roster.points_row else ""

    def new_column_title(self, roster: "Roster", title: str) -> str:
        return title

    def columns_to_import(self, roster: "Roster") -> set[int]:
        """Those that an import file needs, beside the marks."""
        return {index for index, kind in enumerate(roster.kinds) if kind and kind != "group"}

    def feedback_file(self, feedback: Feedback, roster: "Roster | None") -> tuple[str, bytes] | None:
        """Its name in feedback.zip, and its content. None if the platform could not deliver it."""
        return f"{feedback.id}.html", feedback.page


class NoPlatform(Platform):
    new_column_advice = ""

    def is_its_roster(self, roster: "Roster") -> bool:
        return True
