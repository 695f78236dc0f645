"""What the class solved, what it misunderstood, and which written answers are alike."""

import re
from collections import defaultdict
from dataclasses import dataclass

from rapidfuzz import fuzz, process, utils
from scipy.sparse.csgraph import connected_components

from knnlab.classroom.assigning.key import Item, Key, Lesson
from knnlab.classroom.grading.entries import Entry
from knnlab.classroom.grading.papers import Outcome
from knnlab.classroom.grading.rows import Row

ALIKE = 88  # on RapidFuzz's scale, where 100 is the same text
FEWEST_WORDS = 6  # Shorter answers are alike by chance.
NO_TOPIC = re.compile(r"(?i)(build|exercise|recap|question|your turn)\b")


def as_marked(entry: Entry) -> Outcome:
    """A person's mark counts over the grader's finding, as it does in the sheet."""
    if entry.marks.is_disputed:
        return Outcome("not yet", "The markers do not agree yet.")
    if not entry.marks.value:
        return entry.outcome
    if float(entry.marks.value) >= entry.item.points:
        return Outcome("correct")
    if entry.outcome.status == "not yet":
        return entry.outcome
    return Outcome("not yet", "A marker gave less than full marks.")


@dataclass
class Group:
    """Students whose answers came out the same way."""

    kind: str  # solved, named, other or blank
    example: Outcome
    rows: list[Row]


@dataclass
class Summary:
    """How the students who handed in a lesson did on one of its items."""

    lesson: Lesson
    item: Item
    rows: list[Row]

    @property
    def column(self) -> str:
        return f"{self.lesson.number} {self.item.name}"

    def count(self, *kinds: str) -> int:
        return sum(len(group.rows) for group in self.groups() if group.kind in kinds)

    def groups(self) -> list[Group]:
        groups: dict[tuple[str, str], Group] = {}
        for row in self.rows:
            outcome = as_marked(row.entries[self.column])
            kind = {"correct": "solved", "not attempted": "blank"}.get(outcome.status, "other")
            kind = "named" if outcome.is_named else kind
            message = outcome.message if kind in ("named", "other") else ""
            groups.setdefault((kind, message), Group(kind, outcome, [])).rows.append(row)
        return sorted(groups.values(), key=lambda group: -len(group.rows))

    def headings(self) -> tuple[str, str]:
        """The exercise's own heading, and that of the section which teaches it."""
        title = section = ""
        for cell in self.lesson.notebook["cells"]:
            if "answer" in cell["metadata"].get("tags", []):
                if f".check({self.item.name})" in cell["source"]:
                    break
                title = ""
            elif cell["cell_type"] == "markdown":
                for level, text in re.findall(r"(?m)^(#{1,4}) +(.+)", cell["source"]):
                    title = text if len(level) > 1 else ""
                    section = section if NO_TOPIC.match(text) else text
        return title or f"`{self.item.name}`", section

    def texts(self) -> dict[int, str]:
        texts = (utils.default_process(r.entries[self.column].outcome.message) for r in self.rows)
        return {n: text for n, text in enumerate(texts) if len(text.split()) >= FEWEST_WORDS}

    def alike(self) -> list[list[Row]]:
        if not (texts := self.texts()):
            return []
        words = list(texts.values())
        scores = process.cdist(words, words, scorer=fuzz.token_sort_ratio, score_cutoff=ALIKE)
        groups = defaultdict(list)
        for place, group in zip(texts, connected_components(scores > 0)[1], strict=True):
            groups[group].append(self.rows[place])
        return sorted((rows for rows in groups.values() if len(rows) > 1), key=len, reverse=True)

    def like_the_model(self) -> list[Row]:
        """Those who have one of the rubric's sentences nearly word for word."""
        points = [utils.default_process(point) for point in self.item.rubric]
        points = [point for point in points if len(point.split()) >= FEWEST_WORDS]
        return [
            self.rows[place]
            for place, text in self.texts().items()
            if any(
                len(text) > 0.8 * len(p) and fuzz.partial_ratio(p, text) >= ALIKE for p in points
            )
        ]


def summaries(key: Key, rows: list[Row]) -> list[Summary]:
    return [
        Summary(lesson, item, [row for row in rows if _took_part(row, lesson, item)])
        for lesson in key.lessons
        for item in lesson.items
    ]


def _took_part(row: Row, lesson: Lesson, item: Item) -> bool:
    """Work that came some other way has no file, but it has a person's mark."""
    has_file = any(paper.lesson == lesson.number for paper in row.papers)
    return has_file or bool(row.entries[f"{lesson.number} {item.name}"].marks.value)


def to_teach_again(found: list[Summary]) -> list[tuple[Summary, Group]]:
    """The three commonest named mistakes."""
    pairs = [(each, g) for each in found for g in each.groups() if g.kind == "named"]
    return sorted(pairs, key=lambda pair: -len(pair[1].rows))[:3]
