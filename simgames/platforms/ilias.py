"""ILIAS. It has a folder for each student, `Quill_Ana_aquill_4711`, which may be inside a team's."""

import re

from simgames.platforms.base import Platform
from simgames.platforms.senders import Place, Sender, names_nobody, stem

FOLDER = re.compile(r"(?P<last>[^_\d]+)_(?P<first>[^_\d]+)_(?P<login>.+)_(?!20\d\d$)(?P<number>\d+)$")
TEAM = re.compile(r"Team \d+$")


class Ilias(Platform):
    name = "ilias"
    title = "ILIAS"

    def sender(self, place: Place) -> Sender | None:
        parts, wrappers, exercise, _ = place
        folders = parts[wrappers:-1] or (parts[-2:-1] if names_nobody(stem(parts[-1]), exercise) else [])
        for found in filter(None, map(FOLDER.match, folders)):
            is_filler = any(names_nobody(found[piece], exercise) for piece in ("last", "first", "login"))
            if not (found["first"].islower() or is_filler):
                team = next(filter(TEAM.match, parts), "")
                name = f"{found['first']} {found['last']}"
                return Sender(name, self.name, found["number"], [found["login"]], team=team)
        return None
