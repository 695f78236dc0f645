"""A cell's code: the names that it reads and binds, the cells that it needs, and running it."""

import ast
import linecache
import os
import re
import symtable
import warnings
from collections.abc import Collection, Iterator
from contextlib import redirect_stdout
from functools import cache, lru_cache
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import Mock

from IPython.core.inputtransformer2 import TransformerManager

from knnlab.classroom.assigning.helpers import HELPERS
from knnlab.scopes import table_of_names

ONLY_DRAWS = re.compile(r"(plots|explorers)\.\w+\(.*(\n[ )].*)*\s*")


class Names(NamedTuple):
    read: set[str]
    assigned: set[str]
    bound: set[str]  # assigned or imported


def parse(source: str) -> ast.Module:
    """A cell as Python, less the magic commands that change none of its names."""
    source = re.sub(
        r"(?m)^( *)([%!](pip|conda|matplotlib)|%%(time|capture))\b.*", r"\1pass", source
    )
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(TransformerManager().transform_cell(source))


@lru_cache(maxsize=2000)  # Most cells are the lesson's, and so the same for every student.
def names_in(source: str) -> Names:
    """The global names in a cell. One that cannot run has none."""
    try:
        tree = parse(source)
        found = list(_globals(table_of_names(ast.unparse(tree))))
    except Exception:  # Too deep a nesting raises other errors than SyntaxError.
        return Names(set(), set(), set())
    assigned = {symbol.get_name() for symbol in found if symbol.is_assigned()}
    bound = assigned | {symbol.get_name() for symbol in found if symbol.is_imported()}
    updated = {ast.unparse(n.target) for n in ast.walk(tree) if isinstance(n, ast.AugAssign)}
    read = {symbol.get_name() for symbol in found if symbol.is_referenced()} | updated & assigned
    return Names(read, assigned, bound)


def _globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _globals(child)


def with_what_they_need(cells: set[str], others: set[str], answers: Collection[str]) -> set[str]:
    """Another cell matters if it binds a name that these read, or could change such a variable."""
    variables = {name for cell in cells | others for name in names_in(cell).assigned} - {*answers}
    needed = {name for cell in cells for name in names_in(cell).read}
    more = {
        other
        for other in others - cells
        if needed & (names_in(other).bound | names_in(other).read & variables)
        and not ONLY_DRAWS.fullmatch(other)
    }
    return with_what_they_need(cells | more, others, answers) if more else cells


def run_cell(source: str, names: dict[str, Any]) -> Any:
    """Run a cell of the instructor's own, quietly. Return the value that it ends in."""
    os.environ.setdefault("MPLBACKEND", "agg")
    tree, file = parse(source), f"<cell {hash(source)}>"
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    names.update(__name__="notebook", get_ipython=Mock(), display=Mock())
    with redirect_stdout(StringIO()):
        exec(compile(tree, file, "exec"), names)
        return last and eval(ast.unparse(last), names)


@cache
def run_cells(cells: tuple[str, ...], data_folder: Path | None) -> dict[str, Any]:
    """The folder is the current one. It is named so that other data gives another result."""
    HELPERS.use(data_folder)
    names: dict[str, Any] = {}
    for source in cells:
        run_cell(source, names)
    return names
