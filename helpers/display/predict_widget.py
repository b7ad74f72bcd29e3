"""Predict: the reader chooses an answer before anything shows it, and gets a reply to that choice."""

import ast
import io
import re
import sys
from contextlib import redirect_stdout
from functools import partial
from html import escape
from typing import Any

import ipywidgets as widgets

from .figures import Bundle
from .panel import Panel, row

BOX = "border-left: 5px solid #0072b2; padding: 2px 12px; margin: 4px 0; max-width: 880px"
STYLE = """<style>
.sg-predict { border-left: 5px solid #0072b2; padding-left: 10px; }
.sg-predict .widget-html-content { font-size: var(--jp-content-font-size1); line-height: 1.5; }
.sg-predict p { margin: 4px 0; }
.sg-predict pre { margin: 4px 0; padding: 6px 10px; background: var(--jp-layout-color2); line-height: 1.35; }
.sg-predict pre, .sg-predict code { font-family: var(--jp-code-font-family); white-space: pre-wrap; }
.sg-predict button { height: auto; min-height: 32px; max-width: 100%; white-space: normal; }
</style>"""


def _as_html(text: str) -> str:
    """Plain text, in which `backquotes` mark code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def output_of(code: str, notebook: dict[str, Any]) -> str:
    """What a cell with this code would show. Names that the code assigns do not reach the notebook."""
    names = dict(notebook)
    printed = io.StringIO()
    statements = ast.parse(code).body
    last = statements.pop() if isinstance(statements[-1], ast.Expr) else None
    with redirect_stdout(printed):
        try:
            exec(compile(ast.Module(statements, []), "<predict>", "exec"), names)
            if last and (value := eval(ast.unparse(last), names)) is not None:
                print(repr(value))
        except Exception as error:
            if isinstance(error, NameError) and error.name and not re.search(rf"\b{error.name} *=", code):
                raise NameError(f"This question uses {error.name}. Run the cells above it first.") from None
            print(f"{type(error).__name__}: {error}")
    return printed.getvalue().rstrip()


class Prediction(Panel):
    def __init__(self, question: str, code: str, output: str, choices: dict[str, str], answer: str) -> None:
        super().__init__()
        self.add_class("sg-predict")
        self.question = question
        self.code = code
        self.output = output
        self.choices = choices
        self.answer = answer
        self.buttons = {label: self.button(label.replace("`", ""), partial(self.guess, label)) for label in choices}
        self.reply = widgets.HTML()
        style = widgets.HTML(STYLE, layout={"display": "none"})
        self.lay_out(style, widgets.HTML(self._heading()), row(*self.buttons.values()), self.reply)

    def _heading(self) -> str:
        listing = f"<pre>{escape(self.code)}</pre>" if self.code else ""
        return f"<p><b>Predict.</b> {_as_html(self.question)}</p>{listing}"

    def _reply_to(self, label: str) -> str:
        if label != self.answer:
            return f"<p><b>✗ Not this one.</b> {_as_html(self.choices[label])} Choose again.</p>"
        evidence = f"<p>Python gives:</p><pre>{escape(self.output)}</pre>" if self.output else ""
        return f"<p><b>✓ Right.</b> {_as_html(self.choices[label])}</p>{evidence}"

    def guess(self, label: str) -> None:
        for other, button in self.buttons.items():
            (button.add_class if other == label else button.remove_class)("mod-active")
        self.reply.value = self._reply_to(label)
        self.announce(f"{'Right' if label == self.answer else 'Not this one'}. {self.choices[label]}")

    def redraw(self) -> None:
        """There is no picture to draw."""

    def still(self) -> Bundle:
        """Without a kernel, each choice is a fold that opens to its reply."""
        folds = "".join(
            f"<details><summary>{_as_html(label)}</summary>{self._reply_to(label)}</details>" for label in self.choices
        )
        text = "\n".join([f"Predict. {self.question}", *filter(None, [self.code]), *(f"( ) {c}" for c in self.choices)])
        return {"text/html": f'<div style="{BOX}">{self._heading()}{folds}</div>', "text/plain": text}, {}


def predict(question: str, choices: dict[str, str], answer: str, code: str = "") -> Prediction:
    """Ask for a guess. `choices` gives the reply to each guess, and `answer` is the right one.

    `code` is shown with the question. It is run among the notebook's names, and the right guess reveals its output.
    """
    if answer not in choices:
        raise ValueError(f"The answer {answer!r} is not one of the choices: {', '.join(map(repr, choices))}.")
    code = code.strip("\n")
    output = output_of(code, sys._getframe(1).f_globals) if code else ""
    return Prediction(question, code, output, choices, answer)
