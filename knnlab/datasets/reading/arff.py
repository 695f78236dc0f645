"""Read Weka's ARFF, which states each column's name and type.

SciPy's reader fails on text attributes, and on some of Weka's own samples.
"""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from knnlab.datasets.reading.numbers import Cell
from knnlab.datasets.reading.rows import Row, within_limits

# Text in either kind of quotes, a remark, a plain word, or any other single character.
TOKEN = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|%.*|[^\s,{}'"]+|\S""")
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-7]{1,3}|.)")
ESCAPED_LETTERS = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f"}
NUMBER_TYPES, TEXT_TYPES = ("numeric", "real", "integer"), ("string", "date")

Tokens = list[str]


class Attribute(NamedTuple):
    name: str
    is_number: bool
    choices: dict[str, None]  # of a nominal attribute: a set that keeps its order

    def cell(self, value: str) -> Cell:
        if value in ("", "?"):
            return ""
        if self.is_number:
            return float(value)
        if self.choices and value not in self.choices:
            raise ValueError(f"{value!r} is not among the values declared for {self.name!r}")
        return value

    def zero(self) -> str:
        """The value that a sparse row leaves out."""
        return next(iter(self.choices), "0")


def is_arff(text: str) -> bool:
    return bool(re.match(r"(\s*+%[^\r\n]*+)*+\s*@relation\s", text, re.IGNORECASE))


def arff_table(text: str) -> tuple[list[str], list[Row], list[str]]:
    """Return the names, the rows, and the names of the columns that are not numbers."""
    lines = _lines(text)
    attributes = _header(lines)
    rows = within_limits(_rows(lines, attributes))
    if not rows:
        raise ValueError("The file is empty: it has no rows to read.")
    names = [attribute.name for attribute in attributes]
    return names, rows, [attribute.name for attribute in attributes if not attribute.is_number]


def _lines(text: str) -> Iterator[tuple[int, Tokens]]:
    """The number and the tokens of each line that holds more than a remark."""
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if tokens := [token for token in TOKEN.findall(line) if token[0] != "%"]:
            yield number, tokens


def _header(lines: Iterator[tuple[int, Tokens]]) -> list[Attribute]:
    """Read as far as @data."""
    attributes: dict[str, Attribute] = {}
    for number, (keyword, *tokens) in lines:
        if keyword.lower() == "@data" and attributes:
            break
        if keyword.lower() == "@relation":
            continue
        try:
            attribute = _attribute(keyword, tokens)
        except ValueError as error:
            raise _refusal(number, error) from None
        if attribute.name in attributes:
            raise _refusal(number, f"the name {attribute.name!r} is used a second time")
        attributes[attribute.name] = attribute
    return list(attributes.values())


def _attribute(keyword: str, tokens: Tokens) -> Attribute:
    if keyword.lower() != "@attribute" or len(tokens) < 2:
        raise ValueError("a line before @data must hold @attribute, a name and a type")
    name, kind = _unquoted(tokens[0]), tokens[1].lower()
    if kind == "{" and tokens[-1] == "}":
        return Attribute(name, False, dict.fromkeys(_values(tokens[2:-1])))
    if kind not in NUMBER_TYPES + TEXT_TYPES:
        raise ValueError(f"the type of {name!r} must be numeric, string, date or a list in braces")
    return Attribute(name, kind in NUMBER_TYPES, {})


def _rows(lines: Iterator[tuple[int, Tokens]], attributes: list[Attribute]) -> Iterator[Row]:
    for number, tokens in lines:
        try:
            is_sparse = tokens[0] == "{" and tokens[-1] == "}"
            values = _sparse_values(tokens[1:-1], attributes) if is_sparse else _values(tokens)
            if len(values) != len(attributes):
                raise ValueError(f"there are {len(values)} values for {len(attributes)} attributes")
            yield Row(number, list(map(Attribute.cell, attributes, values)))
        except ValueError as error:
            raise _refusal(number, error) from None


def _values(tokens: Tokens) -> list[str]:
    values = []
    for group in _between_commas(tokens):
        if len(group) > 1:
            raise ValueError(f"{' '.join(group)[:60]!r} needs a comma, or quotes around it")
        values.append(_unquoted(group[0]) if group else "")
    return values


def _sparse_values(tokens: Tokens, attributes: list[Attribute]) -> list[str]:
    """A sparse row, such as {0 7, 3 red}, gives the position of each value that is not zero."""
    values = [attribute.zero() for attribute in attributes]
    for group in filter(None, _between_commas(tokens)):
        if len(group) != 2 or not group[0].isdecimal() or int(group[0]) >= len(values):
            raise ValueError(f"{' '.join(group)[:60]!r} is not an attribute's position and a value")
        values[int(group[0])] = _unquoted(group[1])
    return values


def _between_commas(tokens: Tokens) -> list[Tokens]:
    groups: list[Tokens] = [[]]
    for token in tokens:
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def _unquoted(token: str) -> str:
    if token in ("'", '"', "{", "}"):
        raise ValueError(f"a {token} has no partner")
    return ESCAPE.sub(_unescaped, token[1:-1]) if token[0] in "'\"" else token


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] == "u" and len(code) == 5:
        return chr(int(code[1:], 16))
    if code[0] in "01234567":
        return chr(int(code, 8))
    return ESCAPED_LETTERS.get(code, code)


def _refusal(line: int, reason: object) -> ValueError:
    return ValueError(
        f"On line {line}, {reason}. Correct this ARFF file, or save it as CSV in Weka."
    )
