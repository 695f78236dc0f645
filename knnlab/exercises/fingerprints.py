"""An expected value with a fingerprint in place of each number and text, stored as JSON."""

from dataclasses import astuple
from typing import Any

from knnlab.exercises.equality import Fingerprint, Labeled, Unordered


def fingerprinted(value: Any, tolerance: float) -> Any:
    """Takes a `comparable` value."""
    if isinstance(value, list):
        return [fingerprinted(item, tolerance) for item in value]
    if isinstance(value, Unordered):
        return {"set": sorted(fingerprinted(value.items, tolerance), key=repr)}
    if isinstance(value, Labeled):
        items = fingerprinted(value.items, tolerance)
        return {"labeled": [value.labels, items, value.kind, value.is_ordered]}
    return {"print": astuple(Fingerprint.of(value, tolerance))}


def restored(data: Any) -> Any:
    """The value that `difference` takes as the expected one."""
    match data:
        case {"set": items}:
            return Unordered(restored(items))
        case {"labeled": [labels, items, kind, is_ordered]}:
            names = [f"entry {number}" for number in range(1, len(labels) + 1)]
            return Labeled(labels, restored(items), names, kind, is_ordered)
        case {"print": parts}:
            return Fingerprint(*parts)
    return [restored(item) for item in data]
