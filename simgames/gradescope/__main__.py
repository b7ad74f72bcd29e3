"""What Gradescope's run_autograder starts: `python -m simgames.gradescope /autograder`."""

import json
import sys
from pathlib import Path

from simgames.gradescope.autograder import grade_submission
from simgames.tournament.entries import Opponents
from simgames.tournament.entry import Entry

if __name__ == "__main__":
    root = Path(sys.argv[1])
    entries = tuple(Entry(**entry) for entry in json.loads((root / "source" / "opponents.json").read_bytes()))
    grade_submission(root, Opponents(entries) if entries else None)
