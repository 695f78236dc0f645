"""The pictures that are saved in a notebook, in a form that a page can show."""

import base64
from collections.abc import Iterator
from typing import Any

# How each kind of file begins. SVG is left out, since it can hold a script.
SIGNATURES = {"image/png": b"\x89PNG\r\n\x1a\n", "image/jpeg": b"\xff\xd8\xff"}
ROOM_FOR_PICTURES = 2_000_000  # characters for one paper, so that a class fits on one page


def pictures_in(cell: dict[str, Any]) -> Iterator[str]:
    """A cell's outputs and attachments, as data URLs. Damaged ones are left out."""
    for bundle in _bundles(cell):
        for kind, signature in SIGNATURES.items():
            content = _decoded(bundle.get(kind, ""))
            if content.startswith(signature):
                yield f"data:{kind};base64,{base64.b64encode(content).decode()}"
                break  # A bundle holds one picture, though perhaps in several forms.


def _bundles(cell: dict[str, Any]) -> list[dict[str, Any]]:
    outputs, attachments = cell.get("outputs"), cell.get("attachments")
    found = []
    if isinstance(outputs, list):
        found += [output.get("data") for output in outputs if isinstance(output, dict)]
    if isinstance(attachments, dict):
        found += attachments.values()
    return [bundle for bundle in found if isinstance(bundle, dict)]


def _decoded(lines: Any) -> bytes:
    try:
        text = "".join(lines)
        return base64.b64decode("".join(text.split()), validate=True)
    except (TypeError, ValueError):
        return b""
