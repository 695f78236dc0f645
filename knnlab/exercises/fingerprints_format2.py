"""A handout of format 2 holds one hash for a whole value. Nothing else can be made from that."""

import hashlib
import json
from collections.abc import Iterator
from numbers import Real
from typing import Any

from knnlab.exercises.comparing import plain


def matches(answer: Any, width: float, offsets: list[float], is_set: bool, digest: str) -> bool:
    """Whether an answer has this hash. As in `equality.py`, one value may come in a list."""
    answer = plain(answer)
    if isinstance(answer, set) and not is_set:
        return False
    candidates = [sorted(answer) if is_set else answer]
    if isinstance(answer, list | tuple) and len(answer) == 1:
        candidates.append(answer[0])
    texts = [json.dumps(_cells(value, width, iter(offsets))) for value in candidates]
    return digest in [hashlib.sha256(text.encode()).hexdigest()[:16] for text in texts]


def _cells(value: Any, width: float, offsets: Iterator[float]) -> Any:
    if isinstance(value, dict):
        return {str(key): _cells(value[key], width, offsets) for key in sorted(value)}
    if isinstance(value, list | tuple | set):
        return [_cells(item, width, offsets) for item in value]
    if isinstance(value, Real):
        return round((float(value) - next(offsets, 0)) / width)
    return value
