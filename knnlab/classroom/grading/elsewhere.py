"""A notebook was written on another computer, with other libraries and other folders.

Nothing here widens what code may reach: it runs inside the confinement, like the student's code.
"""

import ast
import builtins
import copy
import functools
import io
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

# Libraries find and read files through these. NumPy keeps its own reference to `open`.
READERS = [(builtins, "open"), (io, "open"), (os, "stat"), (np, "loadtxt"), (np, "genfromtxt")]
WRITING = re.compile(r"[wax][bt+]*")  # the modes of `open`


class SeparateImports(ast.NodeTransformer):
    """Import each name by itself, so that a missing library costs only the code that uses it."""

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            return [node]  # Python allows this one only as a first line.
        statements: list[ast.stmt] = []
        for name in node.names:
            single = copy.copy(node)
            single.names = [name]
            code = f"try: {ast.unparse(single)}\nexcept Exception: get_ipython().showtraceback()"
            statements += ast.parse(code).body
        return statements

    visit_ImportFrom = visit_Import  # noqa: N815

    def visit_Try(self, node: ast.Try) -> ast.Try:
        return node  # The student has said what should happen if an import fails.


def separate_imports_in_files(folder: Path) -> None:
    for path in folder.glob("*.py"):
        with suppress(Exception):  # A broken file reports its error when it is imported.
            tree = SeparateImports().visit(ast.parse(path.read_bytes()))
            path.write_text(ast.unparse(tree), encoding="utf-8")


def find_files_by_name(folder: Path) -> None:
    """If a path cannot be read, read the file of that name in this folder instead."""
    supplied = sorted(path for path in folder.rglob("*") if path.is_file())
    for module, name in READERS:
        setattr(module, name, _with_second_try(getattr(module, name), supplied))


def _with_second_try(read: Callable[..., Any], supplied: Sequence[Path]) -> Callable[..., Any]:
    @functools.wraps(read)
    def reader(*arguments: Any, **options: Any) -> Any:
        try:
            return read(*arguments, **options)
        except OSError:
            given = [*arguments, *options.values()]
            is_writing = any(isinstance(each, str) and WRITING.fullmatch(each) for each in given)
            if is_writing or not any(_copy_of(each, supplied) for each in given):
                raise
        arguments = tuple(_copy_of(each, supplied) or each for each in arguments)
        options = {name: _copy_of(each, supplied) or each for name, each in options.items()}
        return read(*arguments, **options)

    return reader


def _copy_of(path: object, supplied: Sequence[Path]) -> Path | None:
    """Of the supplied files with this name, the one whose folders agree best with the path."""
    if not isinstance(path, str | Path):
        return None
    backwards = re.split(r"[/\\]+", str(path))[::-1]

    def shared_ending(file: Path) -> int:
        """How many parts, counted from the end, are the same."""
        return len(os.path.commonprefix([backwards, list(reversed(file.parts))]))

    same_name = [file for file in supplied if file.name == backwards[0]]
    return max(same_name, key=shared_ending, default=None)
