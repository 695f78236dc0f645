"""A file that was handed in, and what came of running it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from knnlab.classroom.assigning.files import digest, file_name
from knnlab.classroom.grading.cells import Cell

# These stand in a label for the platform.
NAMELESS = "no name"  # The file's path names nobody.
NO_FILE = "no file"  # The record knows whose work it was, and its marks, but has no file.
VERDICTS = {"correct": "Correct.", "not yet": "Not correct.", "missing": "Not handed in."}


@dataclass
class Outcome:
    status: str  # that of a check, or "written", or "missing"
    message: str = ""  # for a written answer, its text
    evidence: dict[str, str] = field(default_factory=dict)
    is_named: bool = False  # whether the message is that of a known mistake
    results: str = ""  # of a wrong answer: a digest, which is the same if it gave the same results

    def __bool__(self) -> bool:
        return self.status == "correct"

    @property
    def verdict(self) -> str:
        return VERDICTS.get(self.status, "Not attempted.")


@dataclass
class Run:
    """A paper's code, judged by one version of the key on one student's numbers."""

    version: str  # see `Key.version`
    numbers: dict[str, str]
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by exercise
    troubles: list[str] = field(default_factory=list)


@dataclass
class Label:
    """What a file's path says about who handed it in, and when."""

    name: str
    platform: str = ""
    number: str = ""  # the platform's, for the student
    ids: list[str] = field(default_factory=list)  # what else may be their ID or name
    date: str = ""  # the platform's, in ISO form
    serial: int = 0  # Canvas gives no date, but numbers its files in order.
    is_late: bool = False

    @property
    def who(self) -> str:
        return f"{self.name}_{self.number}" if self.number else self.name


@dataclass
class Paper:
    path: str
    saved: float = 0
    label: Label = field(default_factory=lambda: Label(""))
    problem: str = ""  # why it is no notebook of this assignment
    lesson: str = ""
    cells: list[Cell] = field(default_factory=list)
    modules: dict[str, str] = field(default_factory=dict)  # Python files that came with it
    assignment: str = ""  # according to the notebook, as is the next
    made_for: str = ""
    written: dict[str, Outcome] = field(default_factory=dict)  # by question
    runs: list[Run] = field(default_factory=list)  # oldest first
    back_after: float = 0  # if it was handed in again, the date of the file that it replaced

    @property
    def id(self) -> str:
        label, sources = self.label, [cell.source for cell in self.cells]
        what = Path(self.path).name, self.problem, self.lesson, sources, self.modules
        when = label.date, label.serial, label.is_late
        return f"{file_name(label.who)} {digest(label.platform, when, what)}"

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        paper = cls(**stored)
        paper.label = Label(**stored["label"])
        paper.cells = [Cell(*cell) for cell in stored["cells"]]
        paper.written = outcomes_from_json(stored["written"])
        paper.runs = [
            Run(**run | {"outcomes": outcomes_from_json(run["outcomes"])}) for run in stored["runs"]
        ]
        return paper


def outcomes_from_json(stored: dict[str, Any]) -> dict[str, Outcome]:
    return {name: Outcome(**outcome) for name, outcome in stored.items()}
