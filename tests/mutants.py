"""Change a function in every small way, one change at a time."""

import ast
import inspect
from copy import deepcopy
from textwrap import dedent

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add, ast.Pow],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE, ast.Eq],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE, ast.Eq],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
NAMES = {
    "min": ["max"],
    "max": ["min"],
    "argmin": ["argmax"],
    "argmax": ["argmin"],
    "minimum": ["maximum"],
    "maximum": ["minimum"],
    "any": ["all"],
    "all": ["any"],
    "sum": ["max"],
    "mean": ["median"],
    "int": ["round"],
    "round": ["int"],
    "sorted": ["list"],
    "log2": ["log"],
    "log": ["log2"],
}
# Calls that a learner may forget, and calls in which repeated values matter.
FORGETTABLE = {"abs", "sqrt", "set", "sorted", "reversed"}
COLLECTING = {"sorted", "sum", "len", "mean", "Counter", "enumerate", "list", "sort", "argsort"}


def without_repeats(values):
    values = list(values)
    texts = [repr(value) for value in values]
    return [value for place, value in enumerate(values) if texts.index(texts[place]) == place]


def dropping_repeats(node):
    return ast.Call(ast.Name("without_repeats", ast.Load()), [node], [])


def changed(node, **fields):
    other = deepcopy(node)
    vars(other).update(fields)
    return other


def changes_of(node):
    """Each node that could stand in this one's place."""
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), []))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
            if isinstance(node, ast.BoolOp):
                yield from node.values
            if isinstance(node, ast.AugAssign):
                yield ast.Assign([node.target], node.value, lineno=0)
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                for other in OPERATORS.get(type(op), []):
                    yield changed(node, ops=[*ops[:place], other(), *ops[place + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Subscript(slice=ast.Slice()):
            yield node.value
        case ast.For(iter=items) | ast.comprehension(iter=items):
            if not ast.unparse(items).startswith(("range(", "enumerate(")):
                yield changed(node, iter=dropping_repeats(items))
            if getattr(node, "ifs", None):
                yield changed(node, ifs=[])
        case ast.If() | ast.IfExp():
            yield from (changed(node, test=ast.Constant(value)) for value in (True, False))
        case ast.Break() | ast.Continue():
            yield ast.Pass()
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=args):
            field = "id" if isinstance(node.func, ast.Name) else "attr"
            for other in NAMES.get(name, []):
                yield changed(node, func=changed(node.func, **{field: other}))
            if name in FORGETTABLE and len(args) == 1:
                yield args[0]
            if name in COLLECTING and args:
                yield changed(node, args=[dropping_repeats(args[0]), *args[1:]])
            if name in ("min", "max") and len(args) > 1:
                yield from (arg for arg in args if not isinstance(arg, ast.Starred))


def mutants(function):
    """Pairs of a description, "old line -> new line", and the changed function."""
    function = inspect.unwrap(function)
    tree = ast.parse(dedent(inspect.getsource(function)))
    before = ast.unparse(tree).splitlines()
    for position, node in enumerate(ast.walk(tree)):
        for replacement in changes_of(node):
            source = ast.unparse(with_replacement(tree, position, replacement))
            pairs = zip(before, source.splitlines(), strict=True)
            differing = [f"{old.strip()} -> {new.strip()}" for old, new in pairs if old != new]
            names = function.__globals__ | {"without_repeats": without_repeats}
            exec(source, names)
            if differing:
                yield differing[0], names[function.__name__]


def with_replacement(tree, position, replacement):
    tree = deepcopy(tree)
    target = list(ast.walk(tree))[position]

    class Swap(ast.NodeTransformer):
        def visit(self, node):
            return replacement if node is target else self.generic_visit(node)

    return Swap().visit(tree)
