"""Doing a lesson as a reader would."""

import re

from tests.support.vocabulary import FENCED

VARIES = re.compile("traceback|pytest|hands a second")  # cells whose output differs from run to run


def in_any_python(text):
    """Python 3.14 puts more words around one error that the lessons show. nbval.cfg has the same pattern."""
    return re.sub(r"cannot use '\w+' as a (?:dict key|set element) \((.*)\)", r"\1", text)


def folded_answer(cell):
    return FENCED.search(cell.source.partition("<summary>The answer</summary>")[2])[1]
