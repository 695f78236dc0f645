"""Everything that grading has seen or been told. The sheet and the pages follow from it alone."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from knnlab.classroom.assigning.files import digest, write_text
from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading.edits import Edit, Edits
from knnlab.classroom.grading.papers import Paper

FORMAT = 3
LOG, PAPERS = "log.json", "papers"
ANOTHER_ASSIGNMENT = "That folder has another assignment's marks. Name a new one: --out."


class Shown(NamedTuple):
    """One cell of a sheet as it was written."""

    text: str
    place: str = ""  # where an edit of it belongs
    saw: list[str] = []  # the edits that it showed
    typed: str = ""  # their value; an automatic mark is shown, but was not typed


@dataclass
class View:
    """One row of a sheet as it was written. A row that comes back is compared with this."""

    student: str
    cells: dict[str, Shown]  # by heading

    @property
    def id(self) -> str:
        return digest(self.student, self.cells)


class Record:
    def __init__(self, folder: Path, key: Key) -> None:
        self.folder = folder / "record"
        self.assignment = key.id
        self.papers: dict[str, Paper] = {}
        self.edits = Edits()
        self.views: dict[str, View] = {}
        self.last_views: dict[str, str] = {}  # by student: the ID of their row in the latest sheet
        self.due = ""
        self.exports: dict[str, str] = {}  # by platform: the heading of the assignment's column

        self.is_new = not (self.folder / LOG).exists()
        if not self.is_new:
            self._load()

    def _load(self) -> None:
        path = self.folder / LOG
        try:
            log = self._read(path)
            self.edits = Edits(Edit(**edit) for edit in log["edits"])
            for name, view in log["views"].items():
                cells = {heading: Shown(*cell) for heading, cell in view["cells"].items()}
                self.views[name] = View(view["student"], cells)
            self.last_views, self.due, self.exports = log["last_views"], log["due"], log["exports"]
            for path in sorted(self.folder.glob(f"{PAPERS}/[!.]*.json")):
                paper = Paper.from_json(self._read(path))
                self.papers[paper.id] = paper
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            raise ValueError(f"{path} is damaged. Restore it from a backup.") from None

    def _read(self, path: Path) -> dict[str, Any]:
        stored = json.loads(path.read_bytes())
        version, assignment = stored.pop("knnlab record")
        if version > FORMAT:
            raise ValueError(f"{self.folder} is in format {version}. Upgrade knnlab to read it.")
        if assignment != self.assignment:
            raise ValueError(ANOTHER_ASSIGNMENT)
        return stored

    def save_paper(self, paper: Paper) -> None:
        self._write(f"{PAPERS}/{paper.id}.json", asdict(paper))

    def save(self) -> None:
        if self.is_new:  # The log comes last, since it says that the record is whole.
            for paper in self.papers.values():
                self.save_paper(paper)
        log = {
            "edits": [asdict(edit) for edit in self.edits],
            "views": {name: vars(view) for name, view in self.views.items()},
            "last_views": self.last_views,
            "due": self.due,
            "exports": self.exports,
        }
        self._write(LOG, log)
        self.is_new = False

    def _write(self, name: str, content: dict[str, Any]) -> None:
        stamp = {"knnlab record": [FORMAT, self.assignment]}
        write_text(self.folder / name, json.dumps(stamp | content))
