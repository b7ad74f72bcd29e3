"""Text is changed only where a Markdown parser finds a link, and the book draws it as JupyterLab does."""

import re

import pytest

from simgames.formulas import mathml
from simgames.publish.markdown import parse, without_links
from simgames.publish.site.text import PageText


@pytest.mark.parametrize(
    "text, expected",
    [
        ("See [the *next* one](later.ipynb#Top), or [this](here.md).", "See the *next* one, or [this](here.md)."),
        ('[One](later.ipynb "Its (title)") and `[One](later.ipynb)`', "One and `[One](later.ipynb)`"),
        (
            "[One][a] or [two]\n\n[a]: later.ipynb\n[two]: later.ipynb",
            "One or two\n\n[a]: later.ipynb\n[two]: later.ipynb",
        ),
        ("| a |\n|---|\n| [One](later.ipynb) |", "| a |\n|---|\n| One |"),
        ("```python\nplayers[i](later)\n```\n\n    players[i](later)", None),
        ("$E[X](later)$ and\n\n$$\nE[X](later)\n$$ and \\[a](later) and [web](https://example.org/later)", None),
    ],
)
def test_only_a_dead_link_changes(text, expected):
    assert without_links(text, lambda file: file.startswith("later")) == (expected or text)


@pytest.mark.parametrize(
    "text, formulas, rest",
    [
        (r"You bet \\$5 and win \\$10, or \$3.", 0, "You bet $5 and win $10, or $3."),
        (r"So $$x^2$$ and $a \\ b$ and \\(y\\), but `$z$`.", 3, "So  and  and , but $z$."),
        ("$$\na\n+ b\n- c\n$$", 1, ""),
        (r"${\rm Var}(X) = {52 \choose 5}$ $\$5$ $a_1 * b_2 * c$", 3, ""),
        ("<div>It is $p^2$.</div>", 1, "It is ."),
        *(
            (rf"\begin{{{name}}} a {'&' * (name != 'gather')}= b \\ c \label{{x}} \end{{{name}}}", 1, "")
            for name in ("align", "align*", "aligned", "split", "gather", "eqnarray", "cases", "pmatrix")
        ),
        (r"\begin{equation}\begin{array}{c|c} a & b \end{array}\end{equation}", 1, ""),
    ],
)
def test_everyday_latex(text, formulas, rest):
    page = PageText("a.ipynb", [])
    drawn = page.html_of(parse(text))
    assert (drawn.count("<math"), page.warnings) == (formulas, [])
    assert re.sub(r"(?s)<math.*?</math>|<[^>]*>", "", drawn).strip() == rest


def test_a_formula_is_never_markup():
    drawn = mathml(r"\text{<script>a</script>} \href{javascript:x}{y}", is_displayed=False)
    assert "<script" not in drawn and "javascript" not in drawn and "&lt;script&gt;" in drawn
