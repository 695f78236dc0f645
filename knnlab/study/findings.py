"""Something that could mislead, what was done about it, and how to decide otherwise."""

from typing import Any, NamedTuple


class Undo(NamedTuple):
    """`plan.changed(**keywords)` does what the label says."""

    label: str
    keywords: dict[str, Any]


class _Statement(NamedTuple):
    topic: str
    columns: list[Any]
    text: str


class Finding(_Statement):
    """It unpacks as (topic, columns, text)."""

    undo: Undo | None  # None where only a change to the file can help; the text then says which
    kinds: dict[Any, str]  # what it decides about the columns
    doubt: dict[Any, str]  # other kinds, which the run scores too

    def __str__(self) -> str:
        if self.undo is None:
            return self.text
        return f"{self.text} [{self.undo.label}: {written(self.undo.keywords)}]"


def finding(
    topic: str,
    columns: list[Any],
    text: str,
    undo: Undo | None = None,
    kinds: dict[Any, str] | None = None,
    doubt: dict[Any, str] | None = None,
) -> Finding:
    made = Finding(topic, columns, text)
    made.undo, made.kinds, made.doubt = undo, kinds or {}, doubt or {}
    return made


def written(keywords: dict[str, Any]) -> str:
    """Keywords as one would type them. A user's text enters code only through `repr`."""
    return ", ".join(f"{name}={value!r}" for name, value in keywords.items())
