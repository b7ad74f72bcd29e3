"""The platforms that we know, in the order in which they are tried."""

from simgames.platforms.base import NoPlatform, Platform
from simgames.platforms.blackboard import Blackboard
from simgames.platforms.brightspace import Brightspace
from simgames.platforms.canvas import Canvas
from simgames.platforms.ilias import Ilias
from simgames.platforms.moodle import Moodle
from simgames.platforms.senders import Place, Sender

PLATFORMS = [Moodle(), Brightspace(), Blackboard(), Canvas(), Ilias(), NoPlatform()]


def platform_named(name: str) -> Platform:
    return next((platform for platform in PLATFORMS if platform.name == name), PLATFORMS[-1])


def platform_sender(place: Place) -> Sender | None:
    """The sender, if a platform has named this file or one of its folders."""
    return next(filter(None, (platform.sender(place) for platform in PLATFORMS)), None)
