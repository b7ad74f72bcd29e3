"""The progress bar of a long simulation."""

import sys
from typing import Any

from tqdm import tqdm

from .places import IN_BROWSER

DELAY_SECONDS = 3
if IN_BROWSER:
    tqdm.monitor_interval = 0  # or tqdm would try to start a thread, and warn that it cannot


def progress_bar(is_wanted: bool, **options: Any) -> tqdm:
    """A bar that appears only if the work is slow, and clears itself afterward.

    A notebook shows stderr in red, like an error, so there the bar goes to stdout.
    """
    stream = sys.stdout if IN_BROWSER or "ipykernel" in sys.modules else sys.stderr
    if not is_wanted:
        options["disable"] = True
    return tqdm(delay=DELAY_SECONDS, leave=False, file=stream, **options)
