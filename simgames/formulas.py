"""LaTeX as MathML. Browsers draw that themselves, so a page needs no script for it, and screen readers read it."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
DEFINITION = re.compile(
    rf"\\(?:(?:re)?newcommand|DeclareMathOperator\*?)\s*(?:\{{\\\w+\}}|\\\w+)\s*(?:\[\d\])?\s*{BRACED}"
    rf"|\\def\s*\\\w+(?:#\d)*{BRACED}"
)
# The converter knows these environments by other names. Like JupyterLab, it numbers no line of those.
ENVIRONMENTS = {
    **dict.fromkeys(["align", "aligned", "flalign", "flalign*"], ("align*", "")),
    **dict.fromkeys(["gather", "gather*", "gathered", "multline", "multline*"], ("array", "{c}")),
    **dict.fromkeys(["eqnarray", "eqnarray*"], ("array", "{rcl}")),
    "dcases": ("cases", ""),
}
SHOWS_NOTHING = re.compile(r"\\(?:label\{[^{}]*\}|nonumber|notag)|\\(?:begin|end)\{(?:equation|displaymath)\*?\}")
UNSAFE_ATTRIBUTES = ("href", "style", "class", "id")  # a formula may be a student's


class BadFormula(Exception):
    """The words say what is wrong with it."""


def _renamed(found: re.Match[str]) -> str:
    name, columns = ENVIRONMENTS.get(found[2], (found[2], ""))
    return rf"\begin{{{name}}}{columns}" if found[1] == "begin" else rf"\end{{{name}}}"


def _tidy(formula: Element) -> None:
    """The converter leaves its text as markup, and a command that it does not know as text."""
    for element in formula.iter():
        element.text = html.unescape(element.text or "")
        if element.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+|&", element.text):
            raise BadFormula(f"we cannot draw {element.text} here")
        for name in UNSAFE_ATTRIBUTES:
            element.attrib.pop(name, None)


def mathml(latex: str, is_displayed: bool, definitions: str = "") -> str:
    """`definitions` are the \\newcommands of the formulas above this one."""
    latex = re.sub(r"\\(begin|end)\{([a-z]+\*?)\}", _renamed, SHOWS_NOTHING.sub("", latex))
    if not DEFINITION.sub("", latex).strip():
        return ""
    try:
        formula = convert_to_element(f"{definitions} {latex}", display="block" if is_displayed else "inline")
    except Exception:  # the converter raises errors of many kinds, none with a message
        raise BadFormula("its brackets or arguments are not complete") from None
    _tidy(formula)
    return tostring(formula, encoding="unicode", short_empty_elements=False)
