"""Code that has been commented out. Students can read it as well as any other."""

import keyword
import re
from itertools import pairwise

COMMENT = re.compile(r"(?m)^([ \t]*)#+ ?(.*)")
TEXT_OR_REMARK = re.compile(r"""(["']).*?\1|#.*""")
LABEL = re.compile(r"\s*([^\W\d]\w*):")  # such as `Hint:`


def _is_code(line: str) -> bool:
    """In prose, and never in Python, two words that are not keywords stand side by side."""
    bare = TEXT_OR_REMARK.sub("''", line)
    tokens = re.findall(r"\w+|\S", bare)
    are_words = [token[0].isalnum() and not keyword.iskeyword(token) for token in tokens]
    label = LABEL.match(bare)
    if not tokens or any(map(all, pairwise(are_words))) or (label and not keyword.iskeyword(label[1])):
        return False
    return keyword.iskeyword(tokens[0]) or bool(re.search(r"\w\(|[=\[\]{}]|^\s*\)", bare))


def uncommented(code: str) -> str:
    """The code, with each line that was commented out put back. Comments in words stay as they are."""
    return COMMENT.sub(lambda comment: comment[1] + comment[2] if _is_code(comment[2]) else comment[0], code)
