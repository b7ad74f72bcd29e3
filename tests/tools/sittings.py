"""How long a lesson takes a learner alone, and where they can stop. It is an estimate: nobody was timed."""

import re

WORDS_A_MINUTE = 120
MINUTES = {"code": 0.4, "predict": 1.5, "review": 3, "your-turn": 5, "find-out": 20}
STOP_HERE = (
    "**A good place to stop.** Save this notebook (Ctrl+S). By next time, Python will have forgotten everything, "
    "though the old results will still show. **To carry on from here,** click once on this text, and choose "
    "**Run ▸ Run All Above Selected Cell**."
)


def minutes_for(cell):
    tags = set(cell.metadata.get("tags", []))
    if tags & {"hints", "check", "setup", "pause", "self-test", "time", "stop", "map", "gap"}:
        return 0
    if cell.cell_type == "markdown":
        return len(cell.source.split()) / WORDS_A_MINUTE
    return max(MINUTES[kind] for kind in MINUTES if kind == "code" or kind in tags)


def in_words(minutes):
    hours, quarters = divmod(round(minutes / 15), 4)
    parts = [f"{hours} hour{'s' if hours > 1 else ''}"] if hours else []
    return " and ".join(parts + ([f"{15 * quarters} minutes"] if quarters else []))


def time_note(cells):
    """The text of the cell with the tag `time`. Each cell with the tag `stop` is just above a heading."""
    below_stops = [after for cell, after in zip(cells, cells[1:]) if "stop" in cell.metadata.get("tags", [])]
    headings = [f"*{re.match('#+ (.*)', cell.source)[1]}*" for cell in below_stops]
    places = "Good places to stop are" if len(headings) > 1 else "A good place to stop is"
    ending = "" if headings[-1].endswith("?*") else "."
    return (
        f"**Time:** about {in_words(sum(map(minutes_for, cells)))}, with the tasks. "
        f"{places} before {', and before '.join(headings)}{ending}\n\n"
        '<span class="in-notebook">**Coming back?** Click the cell where you stopped, and choose '
        "**Run ▸ Run All Above Selected Cell**. A game or a question has no buttons until "
        "its cell is run.</span>"
    )
