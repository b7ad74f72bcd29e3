"""What Gradescope's run_autograder starts: `python -m helpers.classroom.autograder /autograder`."""

import json
import sys
from pathlib import Path

from .grading.gradescope import grade_submission
from .tournament.entries import Opponents
from .tournament.entry import Entry

if __name__ == "__main__":
    root = Path(sys.argv[1])
    entries = tuple(Entry(**entry) for entry in json.loads((root / "source" / "opponents.json").read_bytes()))
    grade_submission(root, Opponents(entries) if entries else None)
