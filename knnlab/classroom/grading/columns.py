"""The sheet's columns, and what may be typed into each."""

import re
from datetime import datetime

from knnlab.classroom.assigning.key import Key

STUDENT, NAME, NOTES, YOUR_NOTES = "student", "name", "notes", "your notes"
ADJUSTMENT, DUE, LATE, OTHER_NAMES, COMMENT = "adjustment", "due", "late", "other names", "comment"
# These change a total or its owner. So, as with marks, two people must agree on them.
NEED_AGREEMENT = (ADJUSTMENT, DUE, LATE, OTHER_NAMES)

NUMBER = r"[+-]?\d*[.,]?\d+(E[+-]\d\d)?"
UNTIL = "until "  # Without a word before it, a spreadsheet rewrites a date in its own way.
DATE = rf"(?i)({UNTIL})? *(\d{{4}}-\d\d-\d\d.*)"
WAY_OUT = f"A bonus or a penalty goes under {ADJUSTMENT!r}."


def mark_headings(key: Key) -> dict[str, str]:
    """For a column such as "02 nearest", the heading "02 nearest (2)"."""
    return {column: f"{column} ({item.points:g})" for column, item in key.items.items()}


def total_heading(key: Key) -> str:
    return f"total ({key.points:g})"


def written(number: float | None) -> str:
    return "" if number is None else f"{number + 0.0:.10g}"  # Adding 0 turns -0 into 0.


def number_in(text: str) -> float | None:
    digits = text.replace(",", ".").replace("−", "-").strip()
    return float(digits) if re.fullmatch(NUMBER, digits) else None


def checked_mark(text: str, most: float) -> str:
    number = number_in(text)
    if number is None or not 0 <= number <= most:
        raise ValueError(f"Enter a mark from 0 to {most:g}. {WAY_OUT}")
    return written(number)


def checked_adjustment(text: str) -> str:
    number = number_in(text.removesuffix("%"))
    if number is None:
        raise ValueError("Enter a number such as -2, or a share such as -10%.")
    return written(number) + ("%" if text.endswith("%") else "")


def adjustment_in_points(adjustment: str, earned: float) -> float:
    """A share is taken of the points that the student earned."""
    if adjustment.endswith("%"):
        return round(earned * float(adjustment.removesuffix("%")) / 100, 6)
    return float(adjustment or 0)


def checked_due(text: str) -> str:
    try:
        date = re.fullmatch(DATE, text)
        deadline(date[2] if date else "no date")
    except ValueError:
        raise ValueError(f'Type it with the word in front: "{UNTIL}2026-10-03 17:00".') from None
    return UNTIL + date[2] if date else ""


def deadline(text: str) -> datetime:
    """A day alone ends at midnight, and a minute ends with its last second."""
    text = text.removeprefix(UNTIL)
    if len(text) == len("2026-10-01"):
        text += " 23:59"
    if len(text) == len("2026-10-01 17:00"):
        text += ":59"
    return datetime.fromisoformat(text).astimezone().replace(tzinfo=None)
