"""What people have typed: marks, comments, adjustments and the like.

Several people may work at once, each on a copy of the sheet or the page that is getting old. So
nothing is ever overwritten. An edit names the earlier edits that its author could see, and
replaces those alone. If two edits of one place remain, neither author knew of the other.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from knnlab.classroom.assigning.files import digest


@dataclass(frozen=True)
class Edit:
    id: str
    place: str  # see `mark_place`, `comment_place` and `column_place`
    value: str  # "" takes back what it replaces
    by: str  # a person's name, or that of the sheet
    saw: list[str] = field(default_factory=list)  # the IDs of the edits that it replaces
    ticks: list[str] | None = None  # the lines of the rubric that a mark was given for


def answer_id(column: str, who: str, text: str = "") -> str:
    """A mark belongs to who answered and, for a written answer, to its words."""
    return f"{column} {digest(who.casefold(), text.split())}"


def mark_place(answer: str) -> str:
    return f"mark/{answer}"


def comment_place(answer: str) -> str:
    return f"comment/{answer}"


def column_place(student: str, heading: str) -> str:
    return f"column/{heading}\n{student}"


@dataclass(frozen=True)
class Standing:
    """The edits of one place that no other edit has replaced."""

    edits: list[Edit]

    @property
    def ids(self) -> list[str]:
        return [edit.id for edit in self.edits]

    @property
    def values(self) -> list[str]:
        return sorted({edit.value for edit in self.edits}, reverse=True)

    @property
    def is_disputed(self) -> bool:
        return len(self.values) > 1

    @property
    def value(self) -> str:
        """What everyone agrees on, or "" if they do not."""
        return self.values[0] if len(self.values) == 1 else ""

    @property
    def text(self) -> str:
        """Comments need no agreement. All of them count."""
        return "\n\n".join(value for value in self.values if value)

    @property
    def ticks(self) -> list[str] | None:
        """Two markers may reach one mark by different lines. Then the lines are left open."""
        given = [edit.ticks for edit in self.edits if edit.ticks is not None]
        return given[0] if len(set(map(frozenset, given))) == 1 else None

    def who_gave_which(self) -> str:
        given = sorted({(edit.by, edit.value or "none") for edit in self.edits})
        return ", ".join(f"{by} gave {value}" for by, value in given)


class Edits:
    """It is only added to, and the order of adding makes no difference."""

    def __init__(self, edits: Iterable[Edit] = ()) -> None:
        self._by_id: dict[str, Edit] = {}
        self._by_place: dict[str, list[Edit]] = defaultdict(list)
        self._replaced: set[str] = set()
        for edit in edits:
            self.add(edit)

    def __iter__(self) -> Iterator[Edit]:
        return iter(self._by_id.values())

    def __contains__(self, edit_id: str) -> bool:
        return edit_id in self._by_id

    def add(self, edit: Edit) -> None:
        if edit.id not in self._by_id:
            self._by_id[edit.id] = edit
            self._by_place[edit.place].append(edit)
            self._replaced.update(edit.saw)

    def ever_at(self, place: str) -> list[Edit]:
        return self._by_place.get(place, [])

    def at(self, *places: str) -> Standing:
        found = [edit for place in set(places) for edit in self.ever_at(place)]
        standing = [edit for edit in found if edit.id not in self._replaced]
        return Standing(sorted(standing, key=lambda edit: edit.id))

    def columns(self) -> dict[str, dict[str, Standing]]:
        """What stands in the columns that hold no marks, by student and heading."""
        found: dict[str, dict[str, Standing]] = defaultdict(dict)
        for place in self._by_place:
            kind, _, rest = place.partition("/")
            if kind == "column":
                heading, _, student = rest.rpartition("\n")
                found[student][heading] = self.at(place)
        return found
