"""Grade the key's own answers first. If they fail, the fault is ours and no student's."""

from knnlab.classroom.assigning.handout import handout
from knnlab.classroom.assigning.key import EVERYONE, Key, Lesson
from knnlab.classroom.grading.cells import Cell, cells_of
from knnlab.classroom.grading.papers import Paper
from knnlab.classroom.grading.watch import Watch

# A student's right answer may do these things, even if the key's answer does not. They share a
# function with the answers, so that a failure costs the key its marks.
ANSWERING = """\
def the_keys_answer(packed):
    import pickle
    import matplotlib.pyplot as plt
    import pandas as pd

    plt.figure(figsize=(1, 1)).suptitle("Picture").figure.savefig("picture.png")
    pd.Timestamp("2030-01-01", tz="Europe/Oslo")
    return pickle.loads(packed)
"""
# In a cell of the handout, these mean that this computer lacks or refuses what students had.
OUR_FAULTS = ("ImportError", "ModuleNotFoundError", "PermissionError")


def model_paper(key: Key, lesson: Lesson, solutions: dict[str, bytes]) -> Paper:
    """The handout, with the pickled solutions in a cell of their own after the last answer."""
    cells = cells_of(handout(key, lesson, EVERYONE))
    lines = [f"{name} = the_keys_answer({packed!r})" for name, packed in solutions.items()]
    answers = Cell("code", "\n".join([ANSWERING, *lines]))
    last = max(place for place, cell in enumerate(cells) if "answer" in cell.tags)
    cells.insert(last + 1, answers)
    return Paper("the key", lesson=lesson.number, cells=cells)


def require_full_marks(watch: Watch, lesson: Lesson) -> None:
    faults = _faults(watch, lesson)
    if faults:
        raise ValueError(
            f"Nothing was graded, because the key's own answers to {lesson.name} fail on this "
            f"computer, and so right answers could fail too. {faults[0]}\n"
            "If a library is missing, install it. If time ran out, raise --seconds. If your "
            "notebook uses the network, another program or another folder, take that out and "
            "run `knnlab assign` again. Then repeat this command. No submission is lost."
        )


def _faults(watch: Watch, lesson: Lesson) -> list[str]:
    sources = {step.number: step.source for step in watch.steps}
    faults = []
    for cell, error in watch.errors:
        if error.startswith(OUR_FAULTS):
            first_line = sources[cell].partition("\n")[0][:50]
            faults.append(f"The cell that starts with {first_line!r} gave {error}")
    for item in lesson.exercises:
        outcome = watch.outcome(item.name)
        if not outcome:
            evidence = [f"{label}: {text}" for label, text in outcome.evidence.items()]
            faults.append("\n".join([f"`{item.name}`: {outcome.message}", *evidence]))
    return faults
