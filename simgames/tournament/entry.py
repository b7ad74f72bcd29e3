"""One student's entry, and the causes for which it can be put out."""

from dataclasses import dataclass
from typing import NamedTuple

from simgames.runner.limits import OUT_OF_TIME


@dataclass(frozen=True)
class Entry:
    name: str
    code: str = ""  # the statements that ran before its check
    problem: str = ""  # why there is no code
    note: str = ""  # what we had to guess in reading it
    doubt: str = ""  # why it may not be the strategy that the student saw
    parcel: str = ""  # the strategy itself, which saves running the code again


class Cause(NamedTuple):
    """Why an entry is out. Only the kind may be projected: an error's name or words could give away whose it is."""

    kind: str
    words: str


NOT_LOADED = "does not load"
STOPPED = "was stopped at a limit"
SLOW_PLAY = Cause(STOPPED, f"{OUT_OF_TIME}: it has an endless loop, or takes over a tenth of a second a game")
FORGED = Cause("made an illegal move", "illegal move: it answered with something that is not among turn.moves")


class Forfeit(Exception):
    def __init__(self, name: str, cause: Cause) -> None:
        self.name = name
        self.cause = cause
