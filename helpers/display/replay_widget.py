"""Step through a game of Qwixx."""

from __future__ import annotations

from .. import qwixx
from . import qwixx_pictures as pictures
from .panel import Stepper
from .scene import Scene


class Replay(Stepper):
    def __init__(self, game: qwixx.Game, roll: int) -> None:
        super().__init__("Roll")
        self.pictures = pictures.GamePictures(game)
        self.restart(len(game.steps))
        self.go_to(roll)
        self.lay_out(self.picture, self.controls)

    def scene(self) -> Scene:
        return self.pictures.after(self.step)


def qwixx_replay(game: qwixx.Game, roll: int = 1) -> Replay:
    """Step through a game, starting at a roll."""
    if not isinstance(game, qwixx.Game):
        raise TypeError(f"qwixx_replay needs one game, such as comparison.lost[0], not a {type(game).__name__}.")
    return Replay(game, roll)
