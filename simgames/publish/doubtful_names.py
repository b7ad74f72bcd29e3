"""Names and words that suggest that a file is private. They never send one, but keep it from going out by accident."""

import re

OF_ANSWERS = re.compile(
    r"keys?|ans|answers?|sols?|solns?|solutions?|solved|filled|done|expected|rubric|private|secret|bak|backup|copy"
    r"|gradebook|grades|regrades?|roster|attendance|export|accommodations?"
)
EDITORS_BACKUP = re.compile(r"^[~#]|~$|\.(?:orig|sw[op]|tmp|save)$")
OF_EXAMS = re.compile(r"quiz|quizzes|exams?|midterm|makeup|resit|final|test\d+")
OF_DRAFTS = re.compile(r"drafts?|old|todo|scratch|self")
DOCUMENTS = ".md", ".txt", ".docx", ".pptx", ".pdf", ".odt", ".rtf", ".tex"
PRIVATE_THINGS = re.compile(
    r"(?i)\b(?:quiz|exams?\b|midterm|the final\b(?! \w)|plagiar|cheat(?! ?sheet)|accommodation)"
)


def _has_word(path: str, words: re.Pattern[str]) -> bool:
    found = re.findall(r"test\d+|[a-z]+", path.removeprefix("instructor/").lower())
    return any(map(words.fullmatch, found))


def sounds_like_answers(path: str) -> bool:
    """Such a file is added only when it is named alone, and so never by a wildcard or in a pasted list."""
    name = path.rpartition("/")[2]
    return _has_word(name, OF_ANSWERS) or bool(EDITORS_BACKUP.search(name))


def sounds_like_an_exam(path: str) -> bool:
    return _has_word(path, OF_EXAMS)


def sounds_private(path: str) -> bool:
    """Such a file is not added along with its folder, and we never suggest it together with others."""
    has_a_word = any(_has_word(path, words) for words in (OF_ANSWERS, OF_EXAMS, OF_DRAFTS))
    return has_a_word or sounds_like_answers(path)


def speaks_of_private_things(text: str) -> bool:
    return bool(PRIVATE_THINGS.search(text))


def how_to_send(paths: list[str]) -> str:
    return (
        f"These may be private, going by their names or their words: {', '.join(paths)}. "
        "Only if students should have one, `simgames add` it by itself."
    )
