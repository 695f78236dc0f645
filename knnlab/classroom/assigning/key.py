"""What the instructor keeps: the seed, the class, and each lesson as it was handed out."""

import ast
import hashlib
import hmac
import importlib
import inspect
import json
import math
import re
from collections import defaultdict
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from knnlab.classroom.assigning.code import run_cells
from knnlab.classroom.assigning.files import digest, file_name, write_text
from knnlab.classroom.assigning.roster import Student
from knnlab.exercises.checker import Calculation, Task
from knnlab.exercises.comparing import plain

FORMAT = 3
FILE, DATA, VERSIONS = "key.json", "data", "versions"
IMPORT = re.compile(r"knnlab\.exercises(?:\.| import )(lesson\d\d)")
EVERYONE = ""  # whose numbers are in a notebook that is made for no student
POINTS = r"(\d*[.,]?\d+) *(?:points?|pts?|marks?)"
# Where points stand in a rubric's line. "The small cluster (5 points) loses" states none.
IN_RUBRIC = [
    rf"^[*_]*[(\[]{POINTS}[)\]]",  # (3 points) Names the cause.
    rf"[(\[]{POINTS}[)\]][*_ ]*(?:[.:;–—-]|$)",  # Names the cause (3 points).
    rf"^[*_]*{POINTS}[*_ ]*(?:[:–—-]|for |if )",  # 3 points: names the cause.
    rf"[.:–—-] [*_]*{POINTS}[*_.]*$",  # Names the cause: 3 points
]


def points_in(line: str) -> float | None:
    """The points that a line of a rubric states, if it states any."""
    for pattern in IN_RUBRIC:
        if stated := re.search(pattern, line, re.IGNORECASE):
            return float(stated[1].replace(",", "."))
    return None


@dataclass
class Item:
    """Something that earns points: an exercise, or a written question."""

    name: str  # that of the answer, such as nearest or written
    points: float
    module: str = ""  # such as lesson02; none for an instructor's own exercise
    exercise: str = ""  # such as finding
    question: str = ""
    rubric: list[str] = field(default_factory=list)

    @property
    def rubric_points(self) -> list[float]:
        """What each line of the rubric is worth. Together they make the question's points."""
        stated = [points_in(line) for line in self.rubric]
        left = self.points - sum(points or 0 for points in stated)
        share = left / stated.count(None) if None in stated and left >= 0 else 1
        worth = [share if points is None else points for points in stated]
        if math.isclose(sum(worth), self.points) or not any(worth):
            return worth
        # An older key may have a total that does not fit its lines.
        return [points * self.points / sum(worth) for points in worth]


@dataclass
class Lesson:
    name: str  # such as 02_neighbors_and_votes
    items: list[Item]
    notebook: dict[str, Any]  # as handed out, but for the cells at the top
    code: list[str] = field(default_factory=list)  # the cells that make the instructor's exercises
    data: list[str] = field(default_factory=list)  # the files that any cell reads
    files: list[str] = field(default_factory=list)  # those of them that students get
    has_hints: bool = True

    @property
    def number(self) -> str:
        return self.name[:2] if re.match(r"\d\d_", self.name) else self.name

    @property
    def exercises(self) -> list[Item]:
        return [item for item in self.items if item.exercise]

    @property
    def points(self) -> float:
        return sum(item.points for item in self.items)

    @property
    def modules(self) -> set[str]:
        """The modules of exercises that the notebook imports."""
        return {name for cell in self.notebook["cells"] for name in IMPORT.findall(cell["source"])}

    def item(self, name: str) -> Item:
        return next(item for item in self.items if item.name == name)

    def names(self, module: str) -> dict[str, Any]:
        if not module:
            return run_cells(tuple(self.code), Path.cwd() if self.data else None)
        return vars(importlib.import_module(f"knnlab.exercises.{module}"))

    def task(self, item: Item, numbers: dict[str, str] | None = None) -> Task:
        """The exercise behind an item, on a student's own numbers if there are any."""
        task = self.names(item.module).get(item.exercise)
        if not isinstance(task, Task) or task.name != item.name:
            raise ValueError(
                f"There is no exercise `{item.exercise}` whose solution is called `{item.name}`. "
                "Check both names, and that this version of knnlab is the one that was used."
            )
        if numbers and item.name in numbers and isinstance(task, Calculation):
            return replace(task, given=ast.literal_eval(numbers[item.name]))
        return task


@dataclass
class Key:
    title: str
    seed: str
    lessons: list[Lesson]
    students: list[Student] = field(default_factory=list)
    # Student -> lesson -> answer -> numbers. They follow from the seed, and are kept as well
    # because another version of NumPy or knnlab may draw others from it.
    numbers: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    one_file: bool = False  # whether the whole roster gets the same notebook
    # These two are not stored in the key's file:
    folder: Path = Path()
    earlier: list["Key"] = field(default_factory=list)  # the versions before it, oldest first

    def draw(self, *purpose: str) -> int:
        """A seed for one purpose, which tells nothing about the key's seed or any other."""
        digest = hmac.digest(self.seed.encode(), json.dumps(purpose).encode(), "sha256")
        return int.from_bytes(digest[:8])

    @property
    def id(self) -> str:
        return f"{self.draw('id'):016x}"

    @cached_property
    def version(self) -> str:
        """Changes with each correction of the notebooks or their data."""
        files = [self.folder / DATA / name for lesson in self.lessons for name in lesson.data]
        contents = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]
        return digest([asdict(lesson) for lesson in self.lessons], contents)

    def lesson(self, number: str) -> Lesson:
        return next(lesson for lesson in self.lessons if lesson.number == number)

    @property
    def points(self) -> float:
        return sum(lesson.points for lesson in self.lessons)

    @property
    def items(self) -> dict[str, Item]:
        """Every item, by a name such as "02 nearest"."""
        return {f"{each.number} {item.name}": item for each in self.lessons for item in each.items}

    def directory(self) -> dict[str, set[str]]:
        """Who has each ID, email address or first part of one, all in lower case."""
        found = defaultdict(set)
        for student in self.students:
            for alias in (student.id, file_name(student.id), *student.aliases):
                for spelling in (alias, alias.partition("@")[0]):
                    found[spelling.casefold()].add(student.id)
        return dict(found) | {student.id.casefold(): {student.id} for student in self.students}

    def enroll(self, roster: list[Student]) -> None:
        """Add students, or update them. One whose first ID is now a second one keeps it."""
        students, listed = {each.id: each for each in self.students}, {each.id for each in roster}
        for student in roster:
            ids = [student.id, *student.aliases]
            known = [name for name in ids if name in students and name not in listed - {ids[0]}]
            own_id = (known or ids)[0]
            students[own_id] = replace(student, id=own_id, aliases=[n for n in ids if n != own_id])
        self.students = list(students.values())
        for name in (EVERYONE, *students):
            self._deal(name)

    def _deal(self, student: str) -> None:
        """Give a student the numbers that they lack. Numbers once given stay, while they fit."""
        for lesson in self.lessons:
            own = self.numbers.setdefault(student, {}).setdefault(lesson.number, {})
            for item in lesson.exercises:
                task = lesson.task(item)
                if not (isinstance(task, Calculation) and task.vary):
                    own.pop(item.name, None)
                elif item.name not in own or not _fits(task, own[item.name]):
                    seed = self.draw(student, lesson.number, item.exercise)
                    given = (task if student == EVERYONE else task.varied(seed)).given
                    own[item.name] = repr(plain(given))

    def numbers_of(self, student: str, lesson: Lesson) -> dict[str, str]:
        return self.numbers.get(student, self.numbers.get(EVERYONE, {})).get(lesson.number, {})

    def save(self, folder: Path) -> None:
        stored = {"knnlab key": FORMAT} | asdict(replace(self, earlier=[]))
        del stored["folder"]
        stored["earlier"] = len(self.earlier) if folder == self.folder else 0
        write_text(folder / FILE, json.dumps(stored, indent=1, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / FILE
        if not path.is_file():
            raise ValueError(f"{folder} has no {FILE}. Name the key folder that `assign` made.")
        try:
            stored = json.loads(path.read_bytes())
            if (version := stored.pop("knnlab key")) <= FORMAT:
                for lesson in stored["lessons"]:
                    if version == 1:
                        _upgrade(lesson, stored["numbers"])
                    lesson["items"] = [Item(**item) for item in lesson["items"]]
                stored["lessons"] = [Lesson(**lesson) for lesson in stored["lessons"]]
                stored["students"] = [Student(**student) for student in stored["students"]]
                numbers = range(1, stored.pop("earlier", 0) + 1)
                earlier = [Key.load(folder / VERSIONS / str(number)) for number in numbers]
                return cls(**stored, folder=folder, earlier=earlier)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ValueError(f"{path} is damaged. Restore it from a backup.") from None
        raise ValueError(f"{path} is in format {version}. Upgrade knnlab to read it.")


def _fits(task: Calculation, numbers: str) -> bool:
    """Whether the solution still takes numbers with these names."""
    try:
        inspect.signature(task.right).bind(**ast.literal_eval(numbers))
    except TypeError:
        return False
    return True


def _upgrade(lesson: dict[str, Any], numbers: dict[str, Any]) -> None:
    """Format 1 had one written question, and kept numbers by the exercise's name."""
    number, exercises = lesson["name"][:2], lesson.pop("exercises")
    written = {"question": lesson.pop("question"), "rubric": lesson.pop("rubric")}
    lesson["items"] = [
        {"name": name, "points": points}
        | (
            {"module": f"lesson{number}", "exercise": exercises[name]}
            if name in exercises
            else written
        )
        for name, points in lesson.pop("points").items()
    ]
    for own in numbers.values():
        own[number] = {name: own[number][ex] for name, ex in exercises.items() if ex in own[number]}
