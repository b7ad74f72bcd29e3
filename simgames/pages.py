"""HTML pages, and the Markdown of students and markers in them. Whatever somebody typed stays text."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup, escape

from simgames.files import TEMPLATES, number_text

# As in Pandoc, `$5 and $10` is no formula: a closing dollar sign has no space before it and no digit after it.
FORMULA = r"\$\$(?P<displayed>[^$]+)\$\$|\$(?P<inline>[^$\s](?:[^$\n]*[^$\s])?)\$(?!\d)"
CODE = r"(?P<ticks>`+)[^`]+(?P=ticks)"
TIMES_SIGN = r"(?<=\w)\*(?=[\w(])|(?<=\))\*(?=[\w(])|(?<=\d)\*\*(?=\d)"  # Markdown would show 2*3*4 as 234


def as_markdown(text: str) -> str:
    """Somebody's text for a notebook's Markdown cell: its HTML and its arithmetic show as they were typed."""

    def protected(found: re.Match[str]) -> str:
        if not found["sign"]:
            return found[0]
        return found[0].replace("<", "&lt;").replace("*", r"\*")

    return re.sub(f"{CODE}|{FORMULA}|(?P<sign><|{TIMES_SIGN})", protected, text)


def _formula_html(renderer: Any, latex: str, is_displayed: bool) -> str:
    from simgames.formulas import BadFormula, mathml

    with suppress(BadFormula):
        return mathml(latex, is_displayed)
    return f"<code>{escape(latex)}</code>"


def _mathematics(md: Any) -> None:
    """A plugin for mistune."""

    def formula(parser: Any, found: re.Match[str], state: Any) -> int:
        latex = found["displayed"] or found["inline"]
        state.append_token({"type": "formula", "raw": latex, "attrs": {"is_displayed": bool(found["displayed"])}})
        return found.end()

    def times_sign(parser: Any, found: re.Match[str], state: Any) -> int:
        state.append_token({"type": "times_sign", "raw": found[0]})
        return found.end()

    md.inline.register("formula", FORMULA, formula, before="emphasis")
    md.inline.register("times_sign", TIMES_SIGN, times_sign, before="emphasis")
    md.renderer.register("formula", _formula_html)
    md.renderer.register("times_sign", lambda renderer, sign: sign)


@cache
def _converter(keep_lines: bool) -> Any:
    import mistune  # `copy` needs no extra

    return mistune.create_markdown(escape=True, hard_wrap=keep_lines, plugins=["table", _mathematics])


def markdown_html(text: str, keep_lines: bool = True) -> Markup:
    return Markup(_converter(keep_lines)(text))


@cache
def _templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(TEMPLATES)
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, auto_reload=False)
    templates.filters["number"] = number_text
    templates.filters["markdown"] = markdown_html
    return templates


def render(template: str, **values: object) -> str:
    """An HTML page, in which every value is escaped."""
    return _templates().get_template(template).render(values)
