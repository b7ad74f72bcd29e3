"""Strategies that choose alike. Honest students can pick the same simple rule, so this is only ever a note."""

from collections import defaultdict
from functools import cache

from ..checks.fingerprints import fingerprint_of
from ..qwixx import house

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
        twins = [other for other in alike[fingerprint] if other != name]
        if fingerprint in _house_fingerprints():
            twins.insert(0, _house_fingerprints()[fingerprint])
        if twins:
            more = f" and {len(twins) - MAX_LISTED} more" if len(twins) > MAX_LISTED else ""
            notes[name] = f"chooses just as {', '.join(twins[:MAX_LISTED])}{more}"
    return notes
