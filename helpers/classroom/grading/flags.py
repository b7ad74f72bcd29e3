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
        "Your own solution does not pass it. Mend the check in your source folder, or `drop` the question in "
        "decisions.csv, and run this command again. Until then, these students' marks stay out of the files to import.",
        holds_back=True,
    ),
    "decision": Kind(
        "A decision could not be followed",
        "Mend it in decisions.csv, and run this command again. Until then, these marks are not for import.",
        holds_back=True,
    ),
    "how late": Kind(
        "How late was it?",
        "The penalty depends on that. In decisions.csv, give each of these students a `handed in` row, with a value "
        "such as `2 days late` or `on time`. Until then, their marks stay out of the files to import.",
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
    "which hand-in": Kind(
        "Is this the right hand-in?",
        "Every hand-in is kept in the folder hand_ins. To say which one counts, grade that one file into this folder.",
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
        "The question earned nothing. An unusual answer can do that to a check. Read the feedback, and then mend the "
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
    "by hand": Kind(
        "A mark made by hand needs another look",
        "Mark it again where it was marked: on its marking page, in Formgrader, or in decisions.csv, where a change to "
        "the reason is enough. If two places disagree, make them agree. Then run this command again.",
    ),
    "to mark": Kind(
        "Written answers to mark",
        "The folder marking has a page for each question. Put the files that those pages save in the folder marks, "
        "and run this command again. Formgrader works too. These students have no mark to import until then.",
        is_doubt=False,
    ),
    "kept": Kind(
        "The roster already has another mark",
        "We left it as it is. To replace it with ours, empty that cell of your roster, and run this command again.",
        is_doubt=False,
    ),
    "absent": Kind(
        "No submission",
        "They have no mark in the files to import. When their work comes, grade that one file into this same folder.",
        is_doubt=False,
    ),
}


def status_of(flags: list[Flag]) -> str:
    """The status in grades.csv. A mark that the roster already had says nothing against ours."""
    doubts = [flag.words for flag in flags if KINDS[flag.kind].is_doubt]
    others = [flag.words for flag in flags if not KINDS[flag.kind].is_doubt and flag.kind != "kept"]
    if doubts and not any(flag.kind == "not graded" for flag in flags):
        return "; ".join([f"check: {'; '.join(doubts)}", *others])
    return "; ".join(others + doubts) or "ok"
