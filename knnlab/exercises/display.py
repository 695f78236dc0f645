"""How prompts, feedback and source code look in a notebook."""

import inspect
import re
from dataclasses import dataclass
from html import escape
from textwrap import dedent
from typing import Any

GREEN, ORANGE, GRAY = "#009E73", "#D55E00", "#8A8A8A"


@dataclass(frozen=True, repr=False)
class Markdown:
    """Text of the course's own, shown formatted."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def show_source(*functions: Any) -> Markdown:
    """Show the live source of library functions, so that a lesson never holds a stale copy."""
    source = "\n\n".join(dedent(inspect.getsource(function)) for function in functions)
    return Markdown(f"```python\n{source}```")


def inline(text: str) -> str:
    """Turn a line of text into HTML, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def box(color: str, html: str) -> str:
    """A note with a colored edge. It sets no text color, so that it suits any theme."""
    style = f"border-left:4px solid {color};padding:6px 12px;margin:4px 0;max-width:52em"
    return f'<div style="{style}">{html}</div>'
