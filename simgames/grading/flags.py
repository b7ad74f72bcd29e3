"""Everything that can need the instructor, and what to do about it. summary.html lists them in this order."""

from typing import NamedTuple


class Flag(NamedTuple):
    kind: str  # a key of KINDS
    words: str
    question: str = ""  # if it is about one, then dropping that question or deciding its mark settles it


class Kind(NamedTuple):
    heading: str
    advice: str
    is_doubt: bool = True  # there is a mark, and it may be wrong: its status starts with `check:`
    holds_back: bool = False  # the mark stays out of the files to import


KINDS = {
    "our check": Kind(
        "A check of yours is at fault",
        "It cannot tell a right answer from a wrong one. Fix the check in your source folder, or `drop` the question "
        "in your decisions, and run this command again.",
        holds_back=True,
    ),
    "not run": Kind("Not graded yet", "The last run did not finish. Run `simgames grade` again.", holds_back=True),
    "decision": Kind(
        "A decision could not be followed", "Fix it in your decisions, and run this command again.", holds_back=True
    ),
    "outdated": Kind(
        "A mark or a decision was made about something that has changed",
        "If it is a row of your decisions, delete it or change it. If it still stands, rewording its reason tells us "
        "so. If it came from a marking page or from Formgrader, mark that answer again there.",
        holds_back=True,
    ),
    "markers disagree": Kind(
        "Two markers disagree",
        "Have one of them change or clear their mark, or settle it with a `mark` row in your decisions.",
        holds_back=True,
    ),
    "how late": Kind(
        "How late was it?",
        "The penalty depends on that. Do as each line says, or give the student a `handed in` row in your decisions, "
        "with a value such as `2 days late` or `on time`. One such row for `everybody` covers all the others.",
        holds_back=True,
    ),
    "which submission": Kind(
        "Which submission counts?",
        "Every submission is kept in the folder hand_ins. To say which one counts, grade that copy into this folder.",
        holds_back=True,
    ),
    "platform": Kind(
        "The roster is in conflict with us",
        "If its mark was typed and is right, give the same mark with a `mark` row. If it is only an earlier mark of "
        "ours, or a 0 for missing work, run this command once with `--replace-marks`, which replaces all such marks.",
        holds_back=True,
    ),
    "not graded": Kind(
        "Could not be graded",
        "Get the one right file from the student, name it after them, and grade it into this same folder.",
        is_doubt=False,
    ),
    "unmatched": Kind(
        "We cannot tell whose these are",
        "They are graded, but no mark is written for them. Is the roster of the whole class, and of this assignment? "
        "If so, say whose each file is with an `owner` row in decisions.csv, and run this command again. "
        "For groups, give the roster a column called Group. For Canvas's anonymous marking, finish marking, reveal the "
        "names, and grade a new download into this folder: marks made by hand carry over.",
        is_doubt=False,
    ),
    "group": Kind(
        "Perhaps a group's work",
        "Only the member who is named has the mark. Give the roster a column called Group, with each student's group "
        "as the file names it, or add a `partners` row to decisions.csv. Then run this command again.",
    ),
    "other download": Kind(
        "The latest download does not have this submission",
        "It still counts. If it should not, grade the right file, or add a `remove` row to your decisions.",
    ),
    "perhaps late": Kind(
        "No penalty was taken, but it may have been late",
        "To settle it, add a `handed in` row for the student, or one for `everybody` that says `on time`.",
    ),
    "limit": Kind(
        "Stopped at a limit",
        "An endless loop deserves its mark, but a slow right answer does not. Read the feedback. The next run tries "
        "again, and --timeout and --memory raise the limits for a line. To set a mark yourself, use decisions.csv.",
    ),
    "machine": Kind(
        "Something failed here that may have worked for the student",
        "Read the feedback. If a library is missing, install it and run this command again. Otherwise set the mark in "
        "decisions.csv, if you think that it is unfair.",
    ),
    "disagrees": Kind(
        "The student saw a pass, and we do not",
        "Often they changed the answer afterward, or ran the cells in another order. Compare their own notebook, in "
        "hand_ins, with the feedback. If the answer is right, set its mark in decisions.csv.",
    ),
    "check stopped": Kind(
        "A check stopped with an error",
        "The question earned nothing. An unusual answer can do that to a check. Read the feedback, and then fix the "
        "check or set the mark in decisions.csv.",
    ),
    "tampered": Kind(
        "The notebook changes the checks",
        "We undid the change, so the marks should be right. Read the notebook to see what was meant.",
    ),
    "public": Kind(
        "Work that anybody could have looked up",
        "The mark is as the checks gave it, and the student is told nothing. Read the work in similarity.html, and "
        "ask them about it. A `mark` row in decisions.csv, with the question left empty, sets their total.",
    ),
    "guess": Kind(
        "An answer was not in its own cell",
        "The marks are most likely right. See in the feedback that we took what the student meant.",
    ),
    "stale": Kind("The exercise has changed", "Run `simgames grade` into its folder again."),
    "over": Kind(
        "More marks than there are points",
        "That may be extra credit. Moodle takes no more than its maximum, so raise that first.",
    ),
    "to mark": Kind(
        "Written answers to mark",
        "The folder marking has a page for each question. Put the files that those pages save in the folder marks, "
        "and run this command again. Formgrader works too. These students have no mark to import until then.",
        is_doubt=False,
    ),
    "typed": Kind(
        "The roster already has another mark",
        "We take it that somebody typed it. It is the one that counts for the term, and ours is not imported. To use "
        "ours, empty that cell of your roster, and run this command again.",
    ),
    "excused": Kind("Excused on the platform", "The exercise does not count in their term's total.", is_doubt=False),
    "left": Kind(
        "No longer on the roster",
        "Their work is kept, but they have no mark to import. If they are still in the class, give a whole roster.",
        is_doubt=False,
    ),
    "absent": Kind(
        "No submission",
        "They have no mark in the files to import. When their work comes, grade that one file into this same folder.",
        is_doubt=False,
    ),
}


def status_of(flags: list[Flag]) -> str:
    """The status in grades.csv."""
    doubts = [flag.words for flag in flags if KINDS[flag.kind].is_doubt]
    others = [flag.words for flag in flags if not KINDS[flag.kind].is_doubt]
    if doubts and not any(flag.kind == "not graded" for flag in flags):
        return "; ".join([f"check: {'; '.join(doubts)}", *others])
    return "; ".join(others + doubts) or "ok"
