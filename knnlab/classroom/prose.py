"""Markdown and formulas as HTML that needs no script."""

import re
from html import escape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from mistune import BlockParser, HTMLRenderer, InlineParser, InlineState
from mistune.plugins.table import table
from nbconvert.filters.markdown_mistune import (
    IPythonRenderer,
    MarkdownWithMath,
    MathBlockParser,
    MathInlineParser,
)

TIMES = r"(?<=[\w)\]])\*+(?=[\w(\[])"  # The stars of 2*3*4 multiply, and are no emphasis.


def markdown(text: str) -> str:
    """The course's own text. It may hold HTML and pictures, and its code is highlighted."""
    return MarkdownWithMath(Trusted(escape=False), Blocks(), Inlines()).render(text)


def prose(text: str) -> Markup:
    """Text that anyone may have written. Its HTML stays text, and it loads nothing."""
    inlines = Inlines(hard_wrap=True)
    inlines.register("times", TIMES, _keep_stars, before="emphasis")
    parser = MarkdownWithMath(Untrusted(escape=True), Blocks(), inlines, [table])
    return Markup(parser.render(text))


def formula(latex: str, display: str = "inline") -> str:
    """MathML, which browsers draw by themselves. A faulty formula stays as it was typed."""
    # The converter knows these two only under other names.
    known = re.sub(r"\\(begin|end)\{aligned\}", r"\\\1{align*}", latex)
    known = known.replace(r"\operatorname*", r"\operatorname")
    try:
        math = convert_to_element(known, display=display)
    except Exception:  # Each kind of bad formula raises another.
        return escape(f"${latex}$")
    math.attrib.pop("xmlns", None)  # HTML needs none, and nbconvert garbles a heading with one.
    for element in math.iter():
        element.attrib.pop("href", None)
        element.attrib.pop("style", None)
    return re.sub(r"&amp;(#x\w+;)", r"&\1", tostring(math, encoding="unicode"))


class WithFormulas(HTMLRenderer):
    def inline_math(self, body: str) -> str:
        return formula(body)

    def block_math(self, body: str) -> str:
        return formula(body)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


class Trusted(WithFormulas, IPythonRenderer):
    image = HTMLRenderer.image  # nbconvert's would stop at a pasted picture that it was not given.

    def block_math(self, body: str) -> str:
        math = formula(body, display="block")
        return f'<span class="wide"><span class="formula" tabindex="0">{math}</span></span>'


class Untrusted(WithFormulas):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"[picture: {text}]"


class Blocks(MathBlockParser):
    """nbconvert takes "#1 is nearest" for a heading. JupyterLab does not, and nor do we."""

    SPECIFICATION = MathBlockParser.SPECIFICATION | BlockParser.SPECIFICATION


class Inlines(MathInlineParser):
    """A dollar sign before a digit ends no formula, so "$5 or $6" stays as it is."""

    SPECIFICATION = MathInlineParser.SPECIFICATION | {
        "inline_math_tex": r"(?<![$\\])\$(?P<math_inline_tex>[^$]+)(?<!\\)\$(?!\d)"
    }


def _keep_stars(_: InlineParser, stars: re.Match[str], state: InlineState) -> int:
    state.append_token({"type": "inline_html", "raw": stars[0]})
    return stars.end()
