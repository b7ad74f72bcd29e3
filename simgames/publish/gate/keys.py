"""Text that says what it is: the answers to a worksheet, or something that is not for students."""

import re
from collections.abc import Iterator

from simgames.publish.doubtful_names import sounds_like_answers
from simgames.publish.gate.reading import Inner, Text, places_for_students

_MARKUP = r"[^\w\n]*"
_HEADING = r"(?:my |the |model )?(?:answer key|answers|solutions|key)\b"
_ASIDE = r"(?: ?\([^\n)]*\)| for [^\n:]*)?"  # as in `Answers for lab 3`
_FIRST_ITEM = r"(?:Q|Question |Problem )?\(?(?:1[a-e]?|a)[.):=-][*_ ]*[^\s_.]"  # with more than a blank to fill in
A_KEY = re.compile(rf"(?im)^{_MARKUP}({_HEADING}){_ASIDE}\W*{_FIRST_ITEM}")
AN_ANSWER = re.compile(rf"(?im)(?:^{_MARKUP}|[?.] +[(\[*_]*)((?:ans|answer)[*_ ]*:)[*_ ]*(?!your |write |[\W_]*$)\S")
NOT_FOR_STUDENTS = re.compile(
    r"(?i)\b((?:instructor|lecturer|teacher|staff|TA|grader|marker)s?'?[ -](?:eyes )?only(?! [a-z])"
    r"|not for (?:the )?students(?! who)"
    r"|(?:do not|don't) (?:show|tell|give|send)(?: this)?(?: to)? (?:the )?students"
    r"|(?:delete|remove)(?: this| these)? before (?:posting|sending|publishing|releas|handing out))"
)


def keys_in(file: Inner, texts: list[Text]) -> Iterator[str]:
    """Each is described as the rest of a sentence. A file whose name says that it has answers was added knowingly."""
    is_a_notebook = file.name.endswith(".ipynb")
    allowed = places_for_students(file)
    folded = {text.place for text in texts if is_a_notebook and "<details" in text.words}  # for the reader to open
    way_out = "give the cell the tag `for-students`" if is_a_notebook else "put `answers` in the file's name"
    for text in (text for text in texts if text.place not in allowed):
        if words := NOT_FOR_STUDENTS.search(text.words):
            yield f"says `{words[1]}`{text.where}"
        labels = AN_ANSWER.findall(text.words)
        labels = A_KEY.findall(text.words) or (labels if len(labels) > 1 else [])  # one alone may be a worked example
        if labels and text.place not in folded and not sounds_like_answers(file.name):
            yield f"has answers after `{labels[0]}`{text.where}. Only if students should have those now, {way_out}"
