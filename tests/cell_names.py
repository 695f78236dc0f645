"""Which names a notebook's cell sets, and which it takes from the cells before it."""

import ast
import builtins

from knnlab.scopes import table_of_names


def assigned(source):
    return {name.get_name() for name in _symbols(source) if name.is_assigned()}


def imported(source):
    return {name.get_name() for name in _symbols(source) if name.is_imported()}


def taken(source):
    """The names that the cell reads before it has set them."""
    own, found = set(dir(builtins)), set()
    for statement in ast.parse(source).body:
        text = ast.unparse(statement)
        new = assigned(text) | imported(text)
        # A loop or a function sets its names and then reads them. `X = X[:5]` reads first.
        found |= _read(table_of_names(text)) - own - (new if "\n" in text else set())
        if isinstance(statement, ast.AugAssign):
            found |= new - own
        own |= new
    return found


def _symbols(source):
    return table_of_names(source).get_symbols()


def _read(scope):
    names = {n.get_name() for n in scope.get_symbols() if n.is_referenced() and n.is_global()}
    return names.union(*map(_read, scope.get_children()))
