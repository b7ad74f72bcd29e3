"""Text that says what it is: the answers to a worksheet, or something that is not for students."""

import re
from collections.abc import Iterator

from simgames.publish.doubtful_names import DOCUMENTS, sounds_like_answers
from simgames.publish.gate.reading import Doubt, Inner, Text, places_for_students

_MARKUP = r"[^\w\n]*"
_HEADING = r"(?:my |the |model )?(?:answer key|answers|solutions|key)\b"
_ASIDE = r"(?: ?\([^\n)]*\)| for [^\n:]*)?"  # as in `Answers for lab 3`
_FIRST_ITEM = r"(?:Q|Question |Problem )?\(?(?:1[a-e]?|a)[.):=-][*_ ]*[^\s_.]"  # with more than a blank to fill in
A_KEY = re.compile(rf"(?im)^{_MARKUP}({_HEADING}){_ASIDE}\W*{_FIRST_ITEM}")
AN_ANSWER = re.compile(
    rf"(?im)(?:^{_MARKUP}|[?.] +[(\[*_]*)((?:ans|answer|solution)[*_ ]*:|\*\*A:)[*_ ]*(?!your |write |[\W_]*$)\S"
)
NOT_FOR_STUDENTS = re.compile(
    r"(?i)\b((?:instructor|lecturer|teacher|staff|TA|grader|marker)s?'?[ -](?:eyes )?only(?! [a-z])"
    r"|not for (?:the )?students(?! who)"
    r"|(?:do not|don't) (?:show|tell|give|send)(?: this)?(?: to)? (?:the )?students"
    r"|(?:delete|remove)(?: this| these)? before (?:posting|sending|publishing|releas|handing out))"
)


def _doubt(match: re.Match[str], text: Text) -> Doubt:
    return Doubt.of_line(match[0] + text.words[match.end() :].partition("\n")[0], text)


def keys_in(file: Inner, texts: list[Text]) -> Iterator[Doubt]:
    """A file whose name says that it has answers can only have been added by itself, and so knowingly."""
    is_a_notebook = file.name.endswith(".ipynb")
    allowed = places_for_students(file)
    folded = {text.place for text in texts if is_a_notebook and "<details" in text.words}  # for the reader to open
    for text in (text for text in texts if text.place not in allowed):
        found = list(NOT_FOR_STUDENTS.finditer(text.words))
        if text.place not in folded and not sounds_like_answers(file.name):
            answers = list(AN_ANSWER.finditer(text.words))
            is_an_example = len(answers) == 1 and not file.name.lower().endswith(DOCUMENTS)  # as a lesson may work one
            found += [*A_KEY.finditer(text.words), *([] if is_an_example else answers)]
        yield from (_doubt(match, text) for match in found)
