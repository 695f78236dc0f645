"""The file that the marking page saves: a list of edits."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import columns, old_formats
from knnlab.classroom.grading.edits import Edit
from knnlab.classroom.grading.record import Record


def take_marks_file(path: Path, key: Key, record: Record) -> None:
    try:
        saved = json.loads(path.read_bytes())
        is_ours = saved["knnlab marks"] == key.id
        if not is_ours:
            edits = []
        elif "edits" in saved:
            edits = [_checked(edit, key) for edit in saved["edits"]]
        else:
            edits = old_formats.edits_of_marks(saved["marks"], key, by=path.name)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is no whole file of marks. Save the marks again.") from None
    if not is_ours:
        raise ValueError(f"{path} is not a file of marks for {key.title}. Check --key.")
    for edit in edits:
        record.edits.add(edit)


def _checked(stored: dict[str, Any], key: Key) -> Edit:
    """The page lets no wrong value through, so one means that the file is damaged."""
    edit = Edit(**stored)
    texts = [edit.id, edit.place, edit.value, edit.by, *edit.saw, *(edit.ticks or [])]
    kind, _, answer = edit.place.partition("/")
    if kind not in ("mark", "comment") or not all(isinstance(text, str) for text in texts):
        raise TypeError
    if kind == "comment" or not edit.value:
        return edit
    column = answer.rpartition(" ")[0]
    worth = [each.items[column].points for each in [*key.earlier, key] if column in each.items]
    return replace(edit, value=columns.checked_mark(edit.value, max(worth)))
