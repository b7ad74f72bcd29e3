"""A text cell as HTML, drawn by JupyterLab's rules. Sphinx's own Markdown has others, and would change the text."""

import html
import posixpath
import re
from collections.abc import Collection
from itertools import groupby
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import mistune
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from simgames.formulas import DEFINITION, BadFormula, mathml
from simgames.publish.markdown import PLUGINS, Token, file_of, parse, walk

ADDRESS_IN_A_TAG = re.compile(r"""(?i)(\s(?:src|href)\s*=\s*)("[^"]*"|'[^']*'|[^\s>"']+)""")


class PageText(mistune.HTMLRenderer):
    """Draws the text of one page, from top to bottom."""

    def __init__(self, path: str, pages: Collection[str]) -> None:
        """`pages` are the notebooks and Markdown files that the book has a page for."""
        super().__init__(escape=False)
        mistune.create_markdown(renderer=self, plugins=PLUGINS)  # which teaches this how to draw tables and the like
        self.path = path
        self.pages = pages
        self.attachments: dict[str, dict[str, Any]] = {}
        self.definitions = ""
        self.warnings: list[str] = []
        self.section = ""  # the words of the latest heading

    def _address(self, url: str) -> str:
        """A pasted picture goes into the page, and a link to a notebook leads to its page."""
        url = html.unescape(url)
        if url.startswith("attachment:"):
            for kind, data in self.attachments.get(unquote(url.removeprefix("attachment:")), {}).items():
                text = "".join(data)
                return f"data:{kind},{quote(text)}" if "<" in text else f"data:{kind};base64,{''.join(text.split())}"
        if file := file_of(url):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(self.path), file))
            if target in self.pages:
                url = urlsplit(url)._replace(path=quote(f"{posixpath.splitext(file)[0]}.html")).geturl()
        return html.escape(url)

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return f'<a href="{self._address(url)}"{_titled(title)}>{text}</a>'

    def image(self, text: str, url: str, title: str | None = None) -> str:
        description = re.sub(r"<[^<>]*>", "", text).replace('"', "&quot;")
        return f'<img src="{self._address(url)}" alt="{description}"{_titled(title)}>'

    def inline_html(self, html: str) -> str:
        return ADDRESS_IN_A_TAG.sub(lambda found: '{}"{}"'.format(found[1], self._address(found[2].strip("\"'"))), html)

    def block_html(self, html: str) -> str:
        """JupyterLab draws the formulas inside HTML too."""
        is_code = re.search(r"<(pre|code|script|style)\b", html)
        tokens = (
            [] if is_code else [token for token in walk(parse(re.sub(r"<[^<>]*>", " ", html))) if _is_formula(token)]
        )
        for token in tokens:
            signs = "$$" if token["attrs"]["is_displayed"] else "$"
            html = html.replace(f"{signs}{token['raw']}{signs}", self.formula(token["raw"], **token["attrs"]), 1)
        return self.inline_html(html) + "\n"

    def block_code(self, code: str, info: str | None = None) -> str:
        try:
            lexer = get_lexer_by_name((info or "text").split()[0])
        except ClassNotFound:
            lexer = TextLexer()
        return f'<div class="highlight-default notranslate">{highlight(code, lexer, HtmlFormatter())}</div>\n'

    def formula(self, latex: str, is_displayed: bool) -> str:
        try:
            drawn = mathml(latex, is_displayed, self.definitions)
        except BadFormula as fault:
            self.warnings.append(f"{self.path}: the formula `{latex.strip()[:60]}` is shown as text, since {fault}.")
            drawn = f"<code>{html.escape(latex)}</code>"
        self.definitions += " ".join(found[0] for found in DEFINITION.finditer(latex))
        return f'<span class="formula">{drawn}</span>' if is_displayed and drawn else drawn

    def html_of(self, tokens: list[Token]) -> str:
        drawn = self.render_tokens(tokens, mistune.BlockState())
        return drawn.replace("<table>", '<div class="wide"><table class="table">').replace("</table>", "</table></div>")

    def _heading(self, token: Token) -> str:
        """Sphinx must see a heading, to list it. JupyterLab's name for the place is its text, with hyphens."""
        words = "".join(part.get("raw", "") for part in walk(token["children"]) if part["type"] != "inline_html")
        self.section = words
        inner = re.sub(r"[*_`\[\]{}\\#]", lambda sign: f"&#{ord(sign[0])};", self.html_of(token["children"]))
        anchor = f'<span id="{html.escape(words.replace(" ", "-"))}"></span>'
        return f"{'#' * token['attrs']['level']} {' '.join(inner.split())}\n\n{as_raw(anchor)}"

    def for_sphinx(self, text: str, attachments: dict[str, dict[str, Any]] | None = None) -> str:
        """The text as Sphinx's Markdown, in which all but the headings is finished HTML."""
        self.attachments = attachments or {}
        parts: list[str] = []
        open_folds = 0

        def is_section(token: Token) -> bool:
            """A heading inside a fold is not one of the page's."""
            nonlocal open_folds
            raw = token["raw"] if token["type"] == "block_html" else ""
            open_folds += len(re.findall(r"<(details|div)\b", raw)) - len(re.findall(r"</(details|div)>", raw))
            return token["type"] == "heading" and open_folds <= 0

        for are_headings, group in groupby(parse(text), is_section):
            tokens = list(group)
            parts += map(self._heading, tokens) if are_headings else [as_raw(self.html_of(tokens))]
        return "\n\n".join(parts)


def _titled(title: str | None) -> str:
    return f' title="{html.escape(title)}"' if title else ""


def _is_formula(token: Token) -> bool:
    return token["type"] == "formula"


def as_raw(finished: str) -> str:
    fence = "~" * max([3, *(len(run) + 1 for run in re.findall("~+", finished))])
    return f"{fence}{{raw}} html\n\n{finished.strip()}\n{fence}" if finished.strip() else ""
