"""How prompts, feedback and source code look in a notebook."""

import ast
import inspect
import re
from dataclasses import dataclass
from html import escape
from itertools import accumulate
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
    source = "\n\n".join(map(source_of, functions))
    return Markdown(f"```python\n{source}```")


def source_of(function: Any) -> str:
    """The source without type names, which would trip up a beginner, and fail when pasted."""
    source = dedent(inspect.getsource(function)).encode()  # ast counts columns in bytes
    line_starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]
    spans = []
    for node in ast.walk(ast.parse(source)):
        sign = b"->" if isinstance(node, ast.FunctionDef) else b":"
        if hint := getattr(node, "returns", None) or getattr(node, "annotation", None):
            start = source.rindex(sign, 0, line_starts[hint.lineno] + hint.col_offset)
            end = line_starts[hint.end_lineno] + hint.end_col_offset
            is_default = isinstance(node, ast.arg) and source.startswith(b" = ", end)
            spans.append((start - (sign == b"->"), end + 3 * is_default, b"=" * is_default))
    for start, end, replacement in sorted(spans, reverse=True):
        source = source[:start] + replacement + source[end:]
    return source.decode()


def inline(text: str) -> str:
    """Turn a line of text into HTML, with `backticks` as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def box(color: str, html: str) -> str:
    """A note with a colored edge. It sets no text color, so that it suits any theme."""
    style = f"border-left:4px solid {color};padding:6px 12px;margin:4px 0;max-width:52em"
    return f'<div style="{style}">{html}</div>'
