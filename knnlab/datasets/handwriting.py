"""Pictures of handwritten digits. Their source and terms are in data/SOURCES.md."""

import numpy as np

from knnlab.core.table import Array

from ._files import DATA

STORED = 4000


def mnist() -> tuple[Array, Array, Array, Array]:
    """4,000 pictures to store and their labels, then 1,000 to test on and their labels.

    A picture is an array of 28 by 28 numbers, from 0 for paper to 1 for ink.
    """
    with np.load(DATA / "mnist.npz") as file:
        pictures, labels = file["pictures"] / 255, file["labels"].astype(int)
    return pictures[:STORED], labels[:STORED], pictures[STORED:], labels[STORED:]
