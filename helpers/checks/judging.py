"""An expected result that takes more than a comparison to recognize, such as a random estimate or a plot."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from .running import Attempt

# Runs a case's code once, and returns its value. Any keywords are further names for that code to use.
Evaluate = Callable[..., Any]
# Calls a function with the case's Evaluate, under the case's limits. The number seeds the global generators.
Run = Callable[[Callable[[Evaluate], Any], int], Attempt]


class Judgment(NamedTuple):
    done: Attempt  # its value is the one that `if_got` knows a mistake by
    got: str = ""  # what the answer did, in words
    fault: str = ""  # what is wrong with that, if anything
    needs_note: bool = True  # the fault may leave the student asking what the case was about
    within: float = 0  # how near to a known mistake's value counts as that mistake
    flaw: str = ""  # something that costs a right answer its tick, and no marks

    @property
    def is_right(self) -> bool:
        return not self.done.error and not self.fault


class Judged(ABC):
    """Its repr says what is expected, for the student to read."""

    is_secret = False  # the true figures are what the learner is to find out, so no message gives them

    def kept_secret(self) -> Self:
        """The same expectation, as a Find out has it."""
        secret = copy.copy(self)
        vars(secret)["is_secret"] = True
        return secret

    @abstractmethod
    def judge(self, run: Run, within: float, seconds: float) -> Judgment:
        """Run the case as often as it takes, and say how the answer did. Each call of `run` may take `seconds`."""
