"""Brightspace. It has a folder for each attempt: `40501-7788 - Ana Quill - Oct 5, 2026 203 PM`."""

import re
from typing import TYPE_CHECKING

from simgames.dates import read_time
from simgames.files import Problem
from simgames.platforms.base import Platform
from simgames.platforms.senders import Place, Sender

if TYPE_CHECKING:
    from simgames.platforms.roster import Roster

FOLDER = re.compile(r"(?P<number>\d+)-\d+ - (?P<name>.+) - (?P<time>.*\d{4}.*?)( - .*)?$")
CLOCK = re.compile(r"(20\d\d\b.*\s\d\d?)[_:.h]?(\d\d(\s*[AP]M)?)$", re.I)  # a file's name cannot hold its colon
MAXIMUM = re.compile(r"MaxPoints: *([\d.,]+)")


def _attempt(text: str) -> str:
    """The time, in a form that sorts. It is empty if we cannot read all of it."""
    with_colon, has_a_clock = CLOCK.subn(r"\1:\2", text)
    try:
        return read_time(with_colon).isoformat() if has_a_clock else ""
    except Problem:
        return ""


class Brightspace(Platform):
    name = "brightspace"
    title = "Brightspace"
    excused = ""
    has_every_attempt = True

    def sender(self, place: Place) -> Sender | None:
        if found := next(filter(None, map(FOLDER.match, place.parts)), None):
            return Sender(found["name"], self.name, found["number"], attempt=_attempt(found["time"]))
        return None

    def is_its_roster(self, roster: "Roster") -> bool:
        return bool({"orgdefinedid", "endoflineindicator"} & set(roster.titles))

    def own_columns(self, roster: "Roster") -> dict[str, int]:
        """A new column must go before this one."""
        return {"end": roster.titles.index("endoflineindicator")} if "endoflineindicator" in roster.titles else {}

    def stated_maximum(self, roster: "Roster", row: list[str], column: int) -> str:
        return "".join(MAXIMUM.findall(roster.header[column])[:1])

    def new_column_title(self, roster: "Roster", title: str) -> str:
        return title if "Points Grade" in title else f"{title} Points Grade"

    def columns_to_import(self, roster: "Roster") -> set[int]:
        keys = ("orgdefinedid", "username", "endoflineindicator")
        return {index for index, title in enumerate(roster.titles) if title in keys}
