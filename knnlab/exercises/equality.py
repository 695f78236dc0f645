"""When an answer equals the expected one. `check`, a handout and grading all ask this file.

Values count, and containers do not: a list, a tuple and an array are alike. Both sides first take
the form in which they would travel to the grader, so that the journey cannot change a verdict.
"""

import hashlib
import math
from collections import defaultdict, deque
from dataclasses import dataclass, replace
from typing import Any

from knnlab.exercises.values import Other, encode

ROOM_AT_THE_EDGE = 1 + 1e-6  # 0.13 - 0.125 comes out a little above 0.005
SMALLEST, LARGEST = 1e-100, 1e300  # Beyond these, the arithmetic of a margin would fail.

OTHER_VALUE = "the value differs"
OTHER_LABELS = "the labels, or keys, are not the ones that were asked for"
OTHER_ORDER = "the labels are in another order"


@dataclass(frozen=True)
class Unordered:
    """A set. Its items may come in any order, and in any container."""

    items: list[Any]


@dataclass(frozen=True)
class Labeled:
    """A dictionary, a Series, a table's rows, or one of those rows."""

    labels: list[str]  # a digest of each, so that a handout can hold them without showing them
    items: list[Any]
    names: list[str]  # the labels as a reader would see them
    kind: str  # "dictionary", "labels", or "row numbers" for an index that says nothing more
    is_ordered: bool


@dataclass(frozen=True)
class Fingerprint:
    """Recognizes one number or text without holding it.

    For a number, cut the number line into cells, so that it lies in the middle of one. The cell
    holds all numbers that are near enough, and the digest is of that cell's position.
    """

    digest: str
    width: float = 0
    offset: float = 0

    @classmethod
    def of(cls, value: Any, tolerance: float) -> "Fingerprint":
        if not _is_finite_number(value):
            return cls(_digest(value))
        width = 2 * _margin(value, tolerance)
        offset = value % width
        return cls(_digest(round((value - offset) / width)), width, offset)

    def matches(self, value: Any) -> bool:
        if not self.width:
            return _digest(value) == self.digest
        if not _is_finite_number(value):
            return False
        cell = (value - self.offset) / self.width
        return math.isfinite(cell) and _digest(round(cell)) == self.digest


@dataclass(frozen=True)
class Difference:
    """The first place where two values differ."""

    path: tuple[str, ...]  # labels and positions, from the outside in
    problem: str  # it gives away no expected number or label
    expected: Any = None
    actual: Any = None


def same(expected: Any, actual: Any, tolerance: float = 1e-9, ordered: bool = False) -> bool:
    """Numbers agree within `tolerance`, or to nine digits. Labeled values go by their labels.

    With `ordered`, the labels must also come in the same order.
    """
    return difference(comparable(expected, ordered), comparable(actual), tolerance) is None


def comparable(value: Any, ordered: bool = False) -> Any:
    """The value as lists, `Unordered`, `Labeled`, numbers and texts."""
    return _built(encode(value), ordered)


def difference(
    expected: Any, actual: Any, tolerance: float, path: tuple[str, ...] = ()
) -> Difference | None:
    """Compare two `comparable` values. None means that they are the same."""
    if isinstance(expected, Unordered):
        return _between_sets(expected, actual, tolerance, path)
    if isinstance(expected, Labeled) and expected.kind != "row numbers":
        return _between_labeled(expected, actual, tolerance, path)
    if (expected_items := _in_sequence(expected)) is not None:
        return _by_position(expected_items, actual, tolerance, path)

    items = _in_sequence(actual)
    if items is not None and len(items) == 1:  # such as model.predict([row])
        return difference(expected, items[0], tolerance, path)
    if isinstance(expected, Fingerprint):
        is_same = expected.matches(actual)
    elif _is_finite_number(expected) and _is_finite_number(actual):
        is_same = abs(actual - expected) <= _margin(expected, tolerance)
    else:
        is_same = repr(expected) == repr(actual)  # so that NaN equals NaN
    return None if is_same else Difference(path, OTHER_VALUE, expected, actual)


def _by_position(
    expected: list[Any], actual: Any, tolerance: float, path: tuple[str, ...]
) -> Difference | None:
    items = _in_sequence(actual)
    if items is None or len(items) != len(expected):
        return Difference(path, f"there should be a list of {len(expected)} values, in order")
    places = [f"entry {number}" for number in range(1, len(items) + 1)]
    return _first_difference(places, expected, items, tolerance, path)


def _between_labeled(
    expected: Labeled, actual: Any, tolerance: float, path: tuple[str, ...]
) -> Difference | None:
    if not _has_same_labels(expected, actual):
        is_labeled = isinstance(actual, Labeled) and actual.kind != "row numbers"
        if is_labeled or expected.kind == "dictionary":
            return Difference(path, OTHER_LABELS, expected.names)
        return _by_position(expected.items, actual, tolerance, path)
    if expected.is_ordered and actual.labels != expected.labels:
        return Difference(path, OTHER_ORDER)

    by_label: dict[str, deque[Any]] = defaultdict(deque)  # A label may repeat.
    for label, item in zip(actual.labels, actual.items, strict=True):
        by_label[label].append(item)
    items = [by_label[label].popleft() for label in expected.labels]
    return _first_difference(expected.names, expected.items, items, tolerance, path)


def _has_same_labels(expected: Labeled, actual: Any) -> bool:
    return isinstance(actual, Labeled) and sorted(actual.labels) == sorted(expected.labels)


def _agree(expected: Any, actual: Any, tolerance: float) -> bool:
    return difference(expected, actual, tolerance) is None


def _between_sets(
    expected: Unordered, actual: Any, tolerance: float, path: tuple[str, ...]
) -> Difference | None:
    items = actual.items if isinstance(actual, Unordered) else _in_sequence(actual)
    if items is None or len(items) != len(expected.items):
        return Difference(path, f"there should be a set or list of {len(expected.items)} values")
    for wanted in expected.items:
        if not any(_agree(wanted, item, tolerance) for item in items):
            return Difference(path, "a value is missing")
    for item in items:
        if not any(_agree(wanted, item, tolerance) for wanted in expected.items):
            return Difference(path, "a value does not belong")
    return None


def _first_difference(
    places: list[str],
    expected: list[Any],
    actual: list[Any],
    tolerance: float,
    path: tuple[str, ...],
) -> Difference | None:
    for place, wanted, item in zip(places, expected, actual, strict=True):
        if found := difference(wanted, item, tolerance, (*path, place)):
            return found
    return None


def _in_sequence(value: Any) -> list[Any] | None:
    """The items of a list, a Series or a table, in order. Other values have no order."""
    if isinstance(value, Labeled) and value.kind != "dictionary":
        return value.items
    return value if isinstance(value, list) else None


def _margin(expected: float, tolerance: float) -> float:
    """How far off a number may be. It grows in powers of ten, so it reveals only a rough size."""
    power_of_ten = 10.0 ** math.ceil(math.log10(max(abs(expected), SMALLEST)))
    return tolerance * ROOM_AT_THE_EDGE + 1e-9 * power_of_ten


def _is_finite_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < LARGEST


def _digest(value: Any) -> str:
    """1, 1.0 and True are one value."""
    if _is_finite_number(value) and value == int(value):
        value = int(value)
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:16]


def _built(data: Any, ordered: bool) -> Any:
    """Turn the result of `encode` into the form that is compared."""
    match data:
        case list(items) | {"tuple": items} | {"array": items}:
            return [_built(item, ordered) for item in items]
        case {"set": items}:
            return Unordered(_built(items, ordered))
        case {"dict": pairs}:
            keys, items = [key for key, _ in pairs], [item for _, item in pairs]
            return _labeled(keys, _built(items, ordered), "dictionary", ordered)
        case {"series": [items, index, index_names, name]}:
            return _series(_built(items, ordered), index, index_names, name, ordered)
        case {"frame": [rows, index, columns, index_names, column_names]}:
            one_row = _labeled(columns, [], _kind(columns, column_names), ordered=False)
            rows = [replace(one_row, items=_built(row, ordered)) for row in rows]
            return _labeled(index, rows, _kind(index, index_names), ordered)
        case {"other": text}:
            return Other(text)
        case {"blank": _}:
            return Other("...")
    return data


def _series(
    items: list[Any], index: list[Any], names: list[Any], name: Any, ordered: bool
) -> Labeled:
    """Whole numbers with no name are row numbers in a table's column, but not in every Series."""
    kind = _kind(index, names)
    if name in ("count", "proportion"):  # from `value_counts`
        kind = "labels"
    elif kind == "row numbers" and name is None and index != list(range(len(index))):
        kind, ordered = "labels", True  # They may be labels, or show a sorting. Both must fit.
    return _labeled(index, items, kind, ordered)


def _labeled(labels: list[Any], items: list[Any], kind: str, ordered: bool) -> Labeled:
    labels = _built(labels, ordered=False)
    return Labeled([*map(_digest, labels)], items, [*map(repr, labels)], kind, ordered)


def _kind(labels: list[Any], names: list[Any]) -> str:
    """pandas gives no name to the index that numbers the rows. `groupby` names its index."""
    has_name = any(name is not None for name in names)
    are_whole_numbers = all(type(label) is int for label in labels)
    return "row numbers" if are_whole_numbers and not has_name else "labels"
