"""One student's mark for one item: what the grader found, and what people have said."""

from dataclasses import dataclass

from knnlab.classroom.assigning.key import Item
from knnlab.classroom.grading.edits import Edits, Standing, answer_id, comment_place, mark_place
from knnlab.classroom.grading.papers import Outcome, Paper, Run

NOT_HANDED_IN, NOT_ATTEMPTED = Outcome("missing"), Outcome("not attempted")


@dataclass(frozen=True)
class Work:
    """A paper, with those of its runs that were on its owner's numbers."""

    paper: Paper
    runs: list[Run]

    def outcome(self, item: Item) -> Outcome:
        """What any version of the key has accepted stays correct. Otherwise the newest speaks."""
        if not item.exercise:
            return self.paper.written.get(item.name, NOT_ATTEMPTED)
        found = [run.outcomes[item.name] for run in self.runs if item.name in run.outcomes]
        correct = [outcome for outcome in found if outcome.status == "correct"]
        if correct:
            return correct[-1]
        return found[-1] if found else NOT_ATTEMPTED

    def words(self, item: Item) -> str:
        return "" if item.exercise else self.outcome(item).message

    @property
    def troubles(self) -> list[str]:
        return self.runs[-1].troubles if self.runs else []


@dataclass
class Entry:
    item: Item
    outcome: Outcome
    answer: str  # its `answer_id`, under which a new mark or comment is kept
    marks: Standing
    comments: Standing
    paper: Paper | None = None  # the first with this answer
    before: tuple[float, str] | None = None  # the mark and text of a written answer that changed

    @property
    def score(self) -> float | None:
        """None while it waits for a person's mark, or for two people to agree."""
        if self.marks.is_disputed:
            return None
        if self.marks.value:
            return float(self.marks.value)
        return self.automatic_score

    @property
    def automatic_score(self) -> float | None:
        if self.outcome.status == "written":
            return None
        return self.item.points if self.outcome else 0


def make_entry(student: str, column: str, item: Item, works: list[Work], edits: Edits) -> Entry:
    """The newest attempt counts. So a file in which the answer is blank changes nothing."""

    def answer_in(work: Work) -> str:
        return answer_id(column, work.paper.label.who, work.words(item))

    no_answer = answer_id(column, student)
    tried = [work for work in works if work.outcome(item).status != "not attempted"]
    newest = (tried or works)[-1] if works else None
    outcome = newest.outcome(item) if newest else NOT_HANDED_IN
    words = newest.words(item).split() if newest else []

    # A mark also holds for the same words in the student's other files.
    alike = [work for work in works if work.words(item).split() == words]
    # A mark from an old sheet may have no words on record. With one wording, it is for that one.
    wordings = {tuple(work.words(item).split()) for work in tried if work.words(item).strip()}
    if len(wordings) <= 1:
        alike += tried
    answers = [answer_in(work) for work in alike] + ([] if words else [no_answer])

    entry = Entry(
        item,
        outcome,
        answer=answer_in(newest) if newest else no_answer,
        marks=edits.at(*map(mark_place, answers)),
        comments=edits.at(*map(comment_place, answers)),
        paper=next((work.paper for work in tried if work.outcome(item) == outcome), None),
    )
    if entry.score is None and not entry.marks.is_disputed:
        earlier = {no_answer: ""} | {answer_in(work): work.words(item) for work in works}
        for answer, text in earlier.items():
            if old_mark := edits.at(mark_place(answer)).value:
                entry.before = float(old_mark), text
    return entry
