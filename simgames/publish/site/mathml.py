"""A Sphinx extension that writes formulas as MathML. Browsers draw that themselves, and screen readers read it."""

from collections.abc import Callable
from html import escape
from typing import Any

from docutils import nodes
from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml


def _writer(as_block: bool) -> Callable[[Any, nodes.Element], None]:
    def write(page: Any, node: nodes.Element) -> None:
        try:
            formula = tex2mathml(node.astext(), as_block)
        except MathError:
            formula = f"<code>{escape(node.astext())}</code>"
        page.body.append(f'<div class="formula">{formula}</div>' if as_block else formula)
        raise nodes.SkipNode

    return write


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_writer(as_block=False), None), (_writer(as_block=True), None))
