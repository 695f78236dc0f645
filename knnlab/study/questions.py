"""Put into words which question a split answers."""

from typing import Any

import pandas as pd

from knnlab.study.choosing import Choice
from knnlab.study.findings import Finding, Undo, finding
from knnlab.study.ways import CUTS, FILLED, ORDER, RANDOM, TIME, Split
from knnlab.study.wording import listed, one_line


def two_questions(split: Split) -> tuple[str, str]:
    """What this split's score is for, and what that of a random split would be for."""
    if isinstance(split, str):  # At random, with copies on one side.
        return "a row unlike all known ones", "a row that may repeat a known one"
    way, name, *how = split
    if way == TIME:
        return "a later row", "a row from between known ones"
    if name == ORDER:
        return "a row from a new part of the file", "a row from a known part"
    subject = "subject" if how else f"'{name}'"
    return f"a new {subject}", f"another row of a known {subject}"


def explain_split(choice: Choice, first_test_row: pd.Series) -> Finding:
    way, name, *how = tuple(choice.split)
    columns = [name, *how] if way == TIME else [name]
    if way == TIME:
        start = "-".join(one_line(first_test_row[column]) for column in columns)
        latest = f"the latest by {listed(columns)}, from {start} on"
        text = f"The test rows are {'the last in the file' if name == ORDER else latest}, and each "
        text += "fold is predicted from earlier rows, so the score is for the future."
    else:
        text = f"{_relatives(name, how)} stay on one side of the split and of each fold, "
        text += "so the score is for new subjects."
    if choice.measurement.is_clear:
        known, new, _ = choice.measurement
        text += (
            f" In a quick trial, the error was {known:.0%} of a blind guess's with a row's "
            f"relatives among its neighbors, and {new:.0%} without them."
        )
    return finding("split", columns, text, Undo("Split at random", {"split": RANDOM}))


def _relatives(name: Any, how: list[Any]) -> str:
    if name == ORDER:
        return "Rows that stand near each other in the file"
    if how == [FILLED]:
        return f"A row with a value in '{name}', and the rows below it that have none,"
    if how:
        side = "starts" if how[0] in CUTS or how[0] > 0 else "ends"
        return f"Rows whose '{name}' {side} in the same way"
    return f"Rows with the same '{name}'"
