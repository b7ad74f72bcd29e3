"""What marks a part of an exercise as private, however it is spelled. None of it belongs in what students get."""

import re

_PRIVATE = r"(?:(?:of|the|model|my)[ _-]+)*(?:solutions?|answers?|hidden(?:[ _-]*\w+)?|mark(?:ing)?[ _-]*scheme|rubric)"
_EDGE = r"[^\w\n]*"  # such as ###, or the signs of an HTML comment
# A line that opens or closes a region, or Otter's comment at the end of a line.
MARKER = re.compile(
    rf"(?m)(?i:^{_EDGE}(?:(?:begin|start|end)[ _-]*{_PRIVATE}|{_PRIVATE}[ _-]*(?:begin|start|end)s?(?: here)?){_EDGE}$)"
    r"|(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)"
    r"|(?<=\S) +# ?SOLUTION\b|^# ?HIDDEN\b.*|^#+ ?(?:SOLUTION|ANSWER KEY)\W*$"
)
CHECK = re.compile(r"""^@checks\.question\(\s*["'](\w+)""", re.MULTILINE)
HIDDEN_CASE = re.compile(r"\bq\.hidden\(|\bq\.(?:expect|catches)\((?:[^\n]|\n(?!\s*q\.))*?\bhidden\s*=\s*True")
# In an exercise we can be stricter. A pair of markers may both be mistyped, or a rubric may have none.
ODD_MARKER = re.compile(rf"(?m)^{_EDGE}(?:BEGIN|BEGINS|START|END) [A-Z][A-Z ]+{_EDGE}$")
MARKERS_NOTE = re.compile(
    rf"(?im)^{_EDGE}(?:(?:grading |marking )?rubric|mark(?:ing)? (?:scheme|guide|notes?)"
    r"|(?:notes? )?for (?:the )?(?:markers|graders)|marking(?=[*_ ]*:)"
    r"|(?:model|sample|expected) (?:answer|solution)|answer key|solution)[*_ ]*(?:\(.*\))?[*_ ]*(?::|\.\*|$)"
    rf"|^{_EDGE}answer[*_ ]*:[*_ ]*(?!.*your answer)(?:\S+ +){{3}}\S"  # with too few words, it is a place to write one
)


def is_private_tag(tag: str) -> bool:
    """Does this tag keep its cell from a class?"""
    return "solution" in tag.lower() or tag in ("why-it-works", "sample-answers", "closing")


def hidden_calls(check: str) -> list[str]:
    """The code of each `q.hidden` that spells out its own inputs, such as `high_cards([8, 3])`."""
    calls = [code for _, code in re.findall(r"""\bq\.hidden\(\s*(["'])(.+?)\1""", check)]
    return [code for code in calls if re.search(r"""\(.*[\d"']""", code)]
