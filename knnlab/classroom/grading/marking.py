"""What the marking page shows: for each question, the answers in groups that can share a mark."""

from dataclasses import dataclass, field
from typing import Any

from knnlab.classroom.assigning.key import Item, Key, Lesson
from knnlab.classroom.grading.cells import Cell, cells_of
from knnlab.classroom.grading.edits import comment_place, mark_place
from knnlab.classroom.grading.entries import Entry
from knnlab.classroom.grading.excerpts import names_used_by, own_cells
from knnlab.classroom.grading.rows import Row

# The kinds of group, in the order of the page.
KINDS = ("written", "wrong", "in text", "correct", "blank")


@dataclass
class Answer:
    row: Row
    entry: Entry
    cells: list[Cell]  # the student's own, near the question
    uses_wrong: dict[str, list[Cell]] = field(default_factory=dict)  # earlier answers, by name

    @property
    def kind(self) -> str:
        status = self.entry.outcome.status
        if status in ("written", "correct"):
            return status
        if status == "not yet":
            return "wrong"
        if any(cell.kind != "code" or cell.pictures or cell.lacks_pictures for cell in self.cells):
            return "in text"
        return "blank"

    @property
    def likeness(self) -> str:
        """Wrong answers are alike if they make the same named mistake, or give the same results."""
        outcome = self.entry.outcome
        if self.kind != "wrong":
            return ""
        if outcome.is_named:
            return outcome.message
        return outcome.results or self.entry.answer

    @property
    def shown(self) -> dict[str, Any]:
        """For the page's script. A mark that is disputed has no value."""
        marks, comments = self.entry.marks, self.entry.comments
        mark = {
            "place": mark_place(self.entry.answer),
            "ids": marks.ids,
            "value": None if marks.is_disputed else marks.value,
            "ticks": None if marks.is_disputed else marks.ticks,
        }
        comment = {
            "place": comment_place(self.entry.answer),
            "ids": comments.ids,
            "value": "\n".join(comments.text.strip().splitlines()),
            "ticks": None,
        }
        return {"mark": mark, "comment": comment, "automatic": self.entry.automatic_score}


@dataclass
class Question:
    column: str
    item: Item
    answers: list[Answer] = field(default_factory=list)

    def groups(self) -> list[list[Answer]]:
        found: dict[tuple[str, str], list[Answer]] = {}
        for answer in self.answers:
            found.setdefault((answer.kind, answer.likeness), []).append(answer)
        return sorted(found.values(), key=lambda group: (KINDS.index(group[0].kind), -len(group)))


def questions(key: Key, rows: list[Row]) -> list[Question]:
    found = {column: Question(column, item) for column, item in key.items.items()}
    given = _handed_out(key)
    for lesson in key.lessons:
        for row in rows:
            for column, answer in _answers(row, lesson, given).items():
                if answer.entry.outcome.status != "missing" or answer.entry.marks.edits:
                    found[column].answers.append(answer)
    return list(found.values())


def _handed_out(key: Key) -> set[str]:
    lessons = [lesson for version in [*key.earlier, key] for lesson in version.lessons]
    return {cell.source for lesson in lessons for cell in cells_of(lesson.notebook)}


def _answers(row: Row, lesson: Lesson, given: set[str]) -> dict[str, Answer]:
    papers = [paper for paper in row.papers if paper.lesson == lesson.number]
    excerpts = {id(paper): own_cells(paper.cells, lesson, given) for paper in papers}
    answers: dict[str, Answer] = {}
    for item in lesson.items:
        column = f"{lesson.number} {item.name}"
        entry = row.entries[column]
        paper = entry.paper or (papers[-1] if papers else None)
        near = excerpts[id(paper)] if paper else {}
        answer = Answer(row, entry, near.get(item.name, []))
        if paper and answer.kind == "wrong":
            used = names_used_by(item.name, paper.cells)
            wrong = [each.entry.item.name for each in answers.values() if not each.entry.outcome]
            answer.uses_wrong = {name: near.get(name, []) for name in wrong if name in used}
        answers[column] = answer
    return answers


def sections(key: Key) -> dict[str, str]:
    """Each student's section, if the roster has one."""
    return {student.id: student.columns.get("section", "") for student in key.students}
