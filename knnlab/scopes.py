"""Which names a cell sets and reads, with the same answer on every version of Python."""

import ast
import symtable


class _AsGenerators(ast.NodeTransformer):
    """From Python 3.12 on, symtable counts the k of `[k for k in ks]` among the cell's names."""

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp) -> ast.GeneratorExp:
        self.generic_visit(node)
        return ast.GeneratorExp(node.elt, node.generators)

    visit_SetComp = visit_ListComp  # noqa: N815

    def visit_DictComp(self, node: ast.DictComp) -> ast.GeneratorExp:
        self.generic_visit(node)
        return ast.GeneratorExp(ast.Tuple([node.key, node.value]), node.generators)


def table_of_names(python: str) -> symtable.SymbolTable:
    tree = _AsGenerators().visit(ast.parse(python))
    return symtable.symtable(ast.unparse(tree), "<cell>", "exec")
