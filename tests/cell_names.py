"""Which names a notebook's cell sets, and which it takes from the cells before it."""

import ast
import builtins
from symtable import symtable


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
        found |= _read(_table(text)) - own - (new if "\n" in text else set())
        if isinstance(statement, ast.AugAssign):
            found |= new - own
        own |= new
    return found


class AsGenerators(ast.NodeTransformer):
    """From Python 3.12 on, symtable lists a comprehension's own names among those of the cell."""

    def generic_visit(self, node):
        node = super().generic_visit(node)
        if isinstance(node, ast.DictComp):
            return ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)
        if isinstance(node, ast.ListComp | ast.SetComp):
            return ast.GeneratorExp(node.elt, node.generators)
        return node


def _table(source):
    return symtable(ast.unparse(AsGenerators().visit(ast.parse(source))), "cell", "exec")


def _symbols(source):
    return _table(source).get_symbols()


def _read(scope):
    names = {n.get_name() for n in scope.get_symbols() if n.is_referenced() and n.is_global()}
    return names.union(*map(_read, scope.get_children()))
