"""Canvas. Its files are named `quillana_LATE_501_9001_war.ipynb`: a name, the user, and the attachment."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from simgames.files import zipped
from simgames.platforms.base import Feedback, Platform
from simgames.platforms.senders import Place, Sender, names_nobody

if TYPE_CHECKING:
    from simgames.platforms.roster import Roster

NAMED = re.compile(r"(?P<name>.+?)_(?P<late>late_)?(?P<numbers>(\d+_){2,}(?=.)|\d+_(?=(text|link)\.html$))", re.I)
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{5})_(?P<attachment>\d+)_")
DATE = re.compile(r"20\d\d_[01]?\d_|[0-3]?\d_[0-3]?\d_20\d\d")  # which a student may put in a file's name


class Canvas(Platform):
    name = "canvas"
    title = "Canvas"
    says_who_was_late = True
    feedback_advice = "feedback.zip is for Canvas's Re-Upload Submissions."

    def sender(self, place: Place) -> Sender | None:
        if found := ANONYMOUS.match(place.parts[-1]):
            attempt = found["attachment"].zfill(20)
            return Sender(found["name"], self.name, late=bool(found["late"]), attempt=attempt, is_anonymous=True)
        found = NAMED.match(place.parts[-1])
        if not found or DATE.match(found["numbers"]):
            return None
        name = found["name"]
        numbers = found["numbers"].split("_")[:-1]
        keys = numbers[:-1] or numbers  # the user comes just before the attachment
        while len(numbers) > 2 and len(numbers[0]) <= 2 and not found["late"]:  # a group called team_3
            name = f"{name}_{numbers.pop(0)}"
        user = numbers[0]
        attachment = numbers[1] if len(numbers) > 1 else ""  # a text entry has none
        is_in_a_folder = len(place.parts) > place.wrappers + 1
        if (is_in_a_folder or names_nobody(name, place.exercise)) and len(attachment) < 3:  # war_10_14_final
            return None
        attempt = attachment and attachment.zfill(20)
        return Sender(name, self.name, user, keys, late=bool(found["late"]), attempt=attempt)

    def is_its_roster(self, roster: "Roster") -> bool:
        return "id" in roster.titles and bool(roster.points_row or {"sisuserid", "sisloginid"} & set(roster.titles))

    def number_of(self, roster: "Roster", row: list[str]) -> str:
        return row[roster.titles.index("id")].strip().removesuffix(".0")

    def columns_to_import(self, roster: "Roster") -> set[int]:
        if "section" in roster.titles:
            return set(range(roster.titles.index("section") + 1))
        return super().columns_to_import(roster)

    def feedback_file(self, feedback: Feedback, roster: "Roster | None") -> tuple[str, bytes] | None:
        """Canvas shows a returned file under the name of the original, so it has to be the same kind of file."""
        if not feedback.uploads or (feedback.is_groups_upload and feedback.is_private):  # a group may all see it
            return None
        _, path = max(feedback.uploads, key=lambda upload: (upload[0].attempt, not upload[0].is_anonymous))
        name = next((part for part in reversed(path.split("/")) if NAMED.match(part) or ANONYMOUS.match(part)), "")
        ending = Path(name).suffix.lower()
        if ending in (".ipynb", ".json"):
            return name, feedback.as_notebook().encode("utf-8", "replace")
        if ending in (".py", ".txt"):
            return name, feedback.as_script().encode("utf-8", "replace")
        if ending == ".zip":
            return name, zipped({"feedback.html": feedback.page})
        return None
