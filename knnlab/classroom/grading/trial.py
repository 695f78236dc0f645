"""Grade the key's own answers first. If they fail, the fault is ours and no student's."""

from knnlab.classroom.assigning.answers import answer_code
from knnlab.classroom.assigning.handout import OPEN
from knnlab.classroom.assigning.key import EVERYONE, Item, Key, Lesson
from knnlab.classroom.grading.cells import Cell, cells_of
from knnlab.classroom.grading.papers import Paper
from knnlab.classroom.grading.watch import Watch

# A student's right answer may draw or use a time zone, even if the key's answer does not.
EVERYDAY_CODE = """\
import matplotlib.pyplot
import pandas

picture = matplotlib.pyplot.figure(figsize=(1, 1))
picture.suptitle("Picture")
picture.savefig("picture.png")
pandas.Timestamp("2030-01-01", tz="Europe/Oslo")"""
# One of the instructor's own exercises asks for a function, or else for what its solution gives.
OWN_ANSWER = """\
if hasattr({task}, "inputs"):
    {name} = {task}.right
else:
    {name} = {task}.right(**{numbers})"""


def model_paper(key: Key, lesson: Lesson) -> Paper:
    """The handout as far as its last answer, then the private cells, and then the right answers."""
    cells = [Cell("code", OPEN.format("")), *cells_of(lesson.notebook)]
    last = max(place for place, cell in enumerate(cells) if "answer" in cell.tags)
    answers = [_answer(item, lesson, key.numbers_of(EVERYONE, lesson)) for item in lesson.exercises]
    added = [Cell("code", source) for source in [*lesson.code, *answers, EVERYDAY_CODE]]
    cells[last + 1 : last + 1] = added
    return Paper("the key", lesson=lesson.number, cells=cells)


def _answer(item: Item, lesson: Lesson, numbers: dict[str, str]) -> str:
    if item.module:
        return answer_code(lesson.task(item, numbers))
    given = numbers.get(item.name, f"getattr({item.exercise}, 'given', {{}})")
    return OWN_ANSWER.format(name=item.name, task=item.exercise, numbers=given)


def require_full_marks(watch: Watch, lesson: Lesson) -> None:
    faults = _faults_of_cells(watch) + _faults_of_answers(watch, lesson)
    if faults:
        raise refusal(lesson, faults[0])


def refusal(lesson: Lesson, cause: str) -> ValueError:
    return ValueError(
        f"Grading stopped, because the key to {lesson.name}.ipynb fails on this computer, and so "
        f"right answers could fail too.\n{cause}\n"
        "If a library is missing, install it. If time ran out, raise --seconds. If your "
        "notebook uses the network, another program or another folder, take that out and "
        "run `knnlab assign` again. Then repeat this command. No submission is lost."
    )


def _faults_of_cells(watch: Watch) -> list[str]:
    """A student's answer may use any name that the handout defines, even if the key's does not."""
    sources = {step.number: step.source for step in watch.steps}
    found = [(cell, text) for cell, text in watch.names_lost() if cell not in watch.own_cells]
    found += [(cell, text) for cell, text in watch.errors if sources[cell] == EVERYDAY_CODE]
    first_lines = {cell: source.partition("\n")[0][:50] for cell, source in sources.items()}
    return [f"In the cell that starts with {first_lines[cell]!r}: {text}" for cell, text in found]


def _faults_of_answers(watch: Watch, lesson: Lesson) -> list[str]:
    faults = []
    for item in lesson.exercises:
        outcome = watch.outcome(item.name)
        if not outcome:
            evidence = [f"{label}: {text}" for label, text in outcome.evidence.items()]
            lines = [f"The key's `{item.name}`: {outcome.message}", *evidence]
            faults.append("\n".join([*lines, *watch.troubles()[:1]]))
    return faults
