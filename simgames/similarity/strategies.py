"""Strategies that choose alike. Honest students can pick the same simple rule, so this is only ever a note."""

from collections import defaultdict
from functools import cache

from helpers.checks.fingerprints import fingerprint_of
from helpers.qwixx import house

MAX_LISTED = 5


@cache
def _house_fingerprints() -> dict[str, str]:
    return {fingerprint_of(strategy): f"the house's {name}" for name, strategy in house.LADDER.items()}


def similarity_notes(fingerprints: dict[str, str]) -> dict[str, str]:
    """A note for each name that chooses just as another does, or as a house strategy does."""
    alike = defaultdict(list)
    for name, fingerprint in fingerprints.items():
        alike[fingerprint].append(name)
    notes = {}
    for name, fingerprint in fingerprints.items():
        house_twin = [_house_fingerprints()[fingerprint]] if fingerprint in _house_fingerprints() else []
        twins = house_twin + [other for other in alike[fingerprint][: MAX_LISTED + 1] if other != name]
        unlisted = len(house_twin) + len(alike[fingerprint]) - 1 - MAX_LISTED
        if twins:
            more = f" and {unlisted} more" if unlisted > 0 else ""
            notes[name] = f"chooses just as {', '.join(twins[:MAX_LISTED])}{more}"
    return notes
