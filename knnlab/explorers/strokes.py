"""Turn the strokes of a pen into a picture like those of MNIST.

A stroke is an array of (x, y) points, in pixels from the picture's upper left corner.
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from knnlab.core.table import Array

SIDE = 28  # pixels of a picture
BOX = 20  # MNIST's digits were resized to fit in a square of this many pixels
PEN = 2.2  # pixels across a stroke, which gives a digit about as much ink as in MNIST
FINE = 8  # A picture is drawn this many times as large and then shrunk, which gives gray edges.


def as_picture(strokes: Sequence[Array]) -> Array:
    paper = Image.new("L", (SIDE * FINE, SIDE * FINE))
    pen, width = ImageDraw.Draw(paper), round(PEN * FINE)
    for stroke in strokes:
        points = stroke * FINE
        pen.line(points.ravel().tolist(), fill=255, width=width)
        upper_lefts = points - width / 2
        lower_rights = points + width / 2 - 1  # Pillow includes the last pixel.
        for box in np.hstack([upper_lefts, lower_rights]).tolist():
            pen.ellipse(box, fill=255)  # a round end, or a round corner
    return np.asarray(paper.reduce(FINE)) / 255


def resized(strokes: Sequence[Array]) -> list[Array]:
    """The same shape, as large as a stored digit. The pen keeps its width."""
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    length = (high - low).max()
    factor = (BOX - PEN) / length if length else 1  # A dot stays a dot.
    return [(stroke - (low + high) / 2) * factor + SIDE / 2 for stroke in strokes]


def centered(picture: Array) -> Array:
    """Move a picture by whole pixels, so that its center of ink is in the middle."""
    gap = SIDE // 2 - np.array(ndimage.center_of_mass(picture))
    return ndimage.shift(picture, gap.round(), order=0)
