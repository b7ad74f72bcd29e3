"""Blackboard. Its files are named `War_aquill_attempt_2026-10-05-14-03-22_war.ipynb`."""

import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from simgames.platforms.base import Platform
from simgames.platforms.senders import Place, Sender

if TYPE_CHECKING:
    from simgames.platforms.roster import Roster

FILE = re.compile(r"(?P<title_and_login>.+_.+)_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d)")
MAXIMUM = re.compile(r"Total Pts: *(?:up to )?([\d.,]+)")


@lru_cache(maxsize=1)
def _assignment_title(file_names: tuple[str, ...]) -> str:
    """A title and a login may both hold underscores. The title is what all the students' files begin with."""
    starts = {found["title_and_login"] for found in map(FILE.match, file_names) if found}
    shared = os.path.commonprefix([start.split("_")[:-1] for start in starts])
    return "_".join(shared if len(starts) > 1 else shared[:1])


class Blackboard(Platform):
    name = "blackboard"
    title = "Blackboard"
    excused = ""
    quotes_every_cell = True
    has_every_attempt = True
    new_column_advice = "Blackboard would take that for text. Make the column there, and export the roster again."

    def sender(self, place: Place) -> Sender | None:
        if found := FILE.match(place.parts[-1]):
            login = found["title_and_login"].removeprefix(f"{_assignment_title(place.neighbors)}_")
            return Sender(login, self.name, attempt=f"{found['day']}T{found['time'].replace('-', ':')}")
        return None

    def is_its_roster(self, roster: "Roster") -> bool:
        return any(map(MAXIMUM.search, roster.header)) or {"username", "availability"} <= set(roster.titles)

    def stated_maximum(self, roster: "Roster", row: list[str], column: int) -> str:
        return "".join(MAXIMUM.findall(roster.header[column])[:1])
