"""Cut a piece of work into short, overlapping passages, which stay the same through renaming and reformatting."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Name, String

CODE_LENGTH = 12  # tokens in a passage of code
PROSE_LENGTH = 5  # words in a passage of text, or of comments
MAX_CHARACTERS = 30_000  # of one answer. The rest is not compared.
LAYOUT = set("(),:;\\")  # a formatter adds and removes these
VARIABLE = "\0"

Passage = tuple[object, ...]
Span = tuple[int, int]


class Token(NamedTuple):
    text: str
    start: int
    end: int


def _words(text: str, offset: int) -> Iterator[Token]:
    for found in re.finditer(r"\w+", text):
        yield Token(found[0].casefold(), offset + found.start(), offset + found.end())


def _code_and_comments(source: str) -> tuple[list[Token], list[Token]]:
    code: list[Token] = []
    comments: list[Token] = []
    for start, kind, text in PythonLexer().get_tokens_unprocessed(source):
        end = start + len(text)
        if kind in Comment or kind in String.Doc:
            comments += _words(text, start)
        elif kind in Name and kind not in Name.Builtin and source[start - 1 : start] != ".":
            code.append(Token(VARIABLE + text, start, end))
        elif text.strip(" \t\n'\"") and text not in LAYOUT:
            code.append(Token(text, start, end))
    return code, comments


def _passage(tokens: list[Token]) -> Passage:
    """Variables are numbered in the order that they appear, so `a = b + a` is the same passage as `x = y + x`."""
    numbers: dict[str, int] = {}
    return tuple(numbers.setdefault(text, len(numbers)) if text[0] == VARIABLE else text for text, _, _ in tokens)


def passages_of(text: str, is_code: bool) -> dict[Passage, list[Span]]:
    """Each passage, and where in the text it stands."""
    text = text[:MAX_CHARACTERS]
    code, prose = _code_and_comments(text) if is_code else ([], list(_words(text, 0)))
    found = defaultdict(list)
    for tokens, length in (code, CODE_LENGTH), (prose, PROSE_LENGTH):
        for first in range(len(tokens) - length + 1):
            run = tokens[first : first + length]
            found[_passage(run)].append((run[0].start, run[-1].end))
    return dict(found)
