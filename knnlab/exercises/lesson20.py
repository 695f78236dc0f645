"""Lesson 20: pictures."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import ndimage

from knnlab.core.table import Array
from knnlab.exercises.checker import Calculation, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Strip = Sequence[int]
Place = tuple[float, float]

three_pixels = Question(
    "kNN reads about 94% of the test digits correctly. Now you move every test digit 3 pixels to "
    "the right, in a picture that is 28 pixels wide. How many does it read correctly?",
    wrong(
        "Still about 94%: they are the same digits",
        "They are the same to you. But kNN compares each pixel only with the pixel in the same "
        "place, and most of the ink is now in other places.",
    ),
    wrong(
        "About 85%: the move is a tenth of the width",
        "The width of the picture does not matter here. The width of a stroke does, and a stroke "
        "is only 2 or 3 pixels wide.",
    ),
    right(
        "About 40%",
        "A stroke is 2 or 3 pixels wide. After the move, an upright stroke no longer overlaps the "
        "place where it was. You can watch this happen below.",
    ),
    wrong(
        "About 10%, as by guessing",
        "It is not quite that bad. A stroke that runs from left to right still overlaps the place "
        "where it was.",
    ),
)

shuffled_pixels = Question(
    "kNN reads handwritten digits by the Euclidean distance between their pixels. You shuffle the "
    "pixels, in the same way for every stored picture and every query. No person can read the "
    "digits now. What happens to the accuracy of kNN?",
    wrong(
        "It falls to the level of guessing",
        "That would happen if each picture were shuffled in its own way. Here, two pixels that "
        "were compared before are still compared, in a new place.",
    ),
    wrong(
        "It falls a little, since the strokes are broken up",
        "The distance never used the strokes. Nothing in its formula says which pixels are next "
        "to each other.",
    ),
    right(
        "It stays exactly the same",
        "The distance adds up one term for each pixel. The shuffle changes only the order of the "
        "terms, so every distance stays the same.",
    ),
)

turned_copies = Question(
    "kNN reads handwritten digits from 0 to 9. To help it, you store changed copies of each "
    "picture, with the label of the original. Which copies give it wrong labels?",
    wrong(
        "Copies that are moved up by one pixel",
        "A moved digit is still the same digit, so its label stays true.",
    ),
    wrong(
        "Copies that are turned by 10 degrees",
        "People slant their digits by that much, and the labels stay true.",
    ),
    right(
        "Copies that are turned by 180 degrees",
        "A 6 that is turned upside down is a 9, but its copy has the label 6. For photos of cells "
        "under a microscope, the same turn would be fine. The task decides which changes are safe.",
    ),
    wrong(
        "Copies with slightly thicker strokes",
        "Another pen does not change which digit it is, so the label stays true.",
    ),
)


def squared_distances(query: Strip, moved: Strip, blank: Strip) -> list[int]:
    gaps = np.array([moved, blank]) - query
    return (gaps**2).sum(axis=1).tolist()


def takes_the_roots(query: Strip, moved: Strip, blank: Strip) -> Array:
    """Those are the distances. The exercise asks for their squares, so leave out the root."""
    return np.sqrt(squared_distances(query, moved, blank))


def does_not_square(query: Strip, moved: Strip, blank: Strip) -> Array:
    """You added up the gaps themselves. Square each gap before you add."""
    return np.abs(np.array(query) - [moved, blank]).sum(axis=1)


def skips_the_new_place(query: Strip, moved: Strip, blank: Strip) -> Array:
    """You counted only the pixels where the query has ink. A pixel where only the other picture
    has ink adds to the distance too."""
    has_ink = np.array(query) > 0
    return ((np.array(query) - [moved, blank]) ** 2 * has_ink).sum(axis=1)


def compares_the_shapes(query: Strip, moved: Strip, blank: Strip) -> list[int]:
    """Picture A has the same shape as the query, but the distance does not know that. It
    compares pixel 1 with pixel 1, pixel 2 with pixel 2, and so on."""
    return [0, squared_distances(query, moved, blank)[1]]


def describe_strips(query: Strip, moved: Strip, blank: Strip) -> str:
    strips = {"Query": query, "A": moved, "B": blank}
    lines = [f"| **{name}** | {' | '.join(map(str, strip))} |" for name, strip in strips.items()]
    return (
        f"| Pixel | {' | '.join(str(place + 1) for place in range(len(query)))} |\n"
        f"|{'---|' * (len(query) + 1)}\n" + "\n".join(lines) + "\n\n"
        "These three pictures are one pixel high. A larger number means more ink. What is the "
        "squared Euclidean distance from the query to A, and from the query to B? That is the sum "
        "of the squared gaps between pixels in the same place. Give A's first."
    )


def other_strips(random: Random) -> dict[str, Any]:
    query = np.roll([*random.integers(1, 6, 3), 0, 0, 0, 0], random.integers(2))
    moved = np.roll(query, random.integers(2, 4))
    return {"query": query.tolist(), "moved": moved.tolist(), "blank": [0] * 7}


three_strips = Calculation(
    squared_distances,
    prompt=describe_strips,
    given={"query": [0, 1, 3, 2, 0, 0, 0], "moved": [0, 0, 0, 1, 3, 2, 0], "blank": [0] * 7},
    vary=other_strips,
    tolerance=0.051,
    mistakes=[takes_the_roots, does_not_square, skips_the_new_place, compares_the_shapes],
    hints=[
        "Go through the seven pixels. At each, subtract the number of A from that of the query.",
        "Square the seven gaps, and add them up. Then do the same for B.",
    ],
    takeaway="Compare the two numbers. Is the query nearer to its own copy, or to blank paper?",
)


def center_of_ink(picture: Array) -> Place:
    rows, columns = np.indices(picture.shape)
    ink = picture.sum()
    return (rows * picture).sum() / ink, (columns * picture).sum() / ink


def gives_the_column_first(picture: Array) -> Place:
    """You have the two numbers in the other order. The row comes first. If you use `sum`, then
    `axis=1` gives the ink in each row, and `axis=0` gives the ink in each column."""
    return center_of_ink(picture.T)


def ignores_the_gray(picture: Array) -> Place:
    """You count every pixel with ink equally. A darker pixel must count more, so multiply each
    position by the ink that is there."""
    return center_of_ink(picture > 0)


def divides_by_the_pixels(picture: Array) -> Array:
    """You divided by the number of pixels. A weighted mean divides by the sum of the weights,
    which is the total ink."""
    return np.array(center_of_ink(picture)) * picture.mean()


def does_not_divide(picture: Array) -> Array:
    """Those are the weighted sums. Divide each of them by the total ink."""
    return np.array(center_of_ink(picture)) * picture.sum()


def counts_from_one(picture: Array) -> Array:
    """Both numbers are 1 too large. The first row and the first column have the number 0."""
    return np.array(center_of_ink(picture)) + 1


def takes_the_middle_of_the_box(picture: Array) -> Array:
    """That is halfway between the first ink and the last. Take the weighted mean of all the
    positions instead."""
    places = np.argwhere(picture)
    return (places.min(axis=0) + places.max(axis=0)) / 2


def small_pictures(random: Random) -> Iterator[tuple[Array]]:
    yield (np.array([[0, 0, 1], [0, 0, 3]]),)
    yield (np.array([[0, 0], [0, 0], [2, 0]]),)
    yield (np.array([[0.25, 0.0], [0.0, 0.5]]),)
    yield (np.array([[1, 1, 0], [1, 1, 0], [0, 0, 1]]),)
    for shape in [(1, 4), (3, 3), (4, 6), (7, 5), (28, 28)]:
        yield (random.random(shape).round(2),)


locating = Exercise(
    center_of_ink,
    inputs=small_pictures,
    without=["scipy.center_of_mass"],
    mistakes=[
        gives_the_column_first,
        ignores_the_gray,
        divides_by_the_pixels,
        does_not_divide,
        counts_from_one,
        takes_the_middle_of_the_box,
    ],
    hints=[
        "For the row: multiply each pixel by its row number, add up these products, and divide by "
        "the total ink, `picture.sum()`. Two loops, one inside the other, can do it.",
        "`rows, columns = np.indices(picture.shape)` gives two arrays of the picture's shape, with "
        "the row number and the column number of each pixel. What is `(rows * picture).sum()`?",
    ],
)


def centered(picture: Array) -> Array:
    row, column = ndimage.center_of_mass(picture)  # or your own center_of_ink
    height, width = picture.shape
    down = round(height // 2 - row)
    across = round(width // 2 - column)
    return ndimage.shift(picture, (down, across), order=0)


def gap_to_the_middle(picture: Array) -> Array:
    return np.array(picture.shape) // 2 - center_of_ink(picture)


def moves_away(picture: Array) -> Array:
    """You moved the ink away from the middle. Subtract the center of ink from the middle, and
    not the other way around."""
    return ndimage.shift(picture, -gap_to_the_middle(picture).round(), order=0)


def swaps_the_moves(picture: Array) -> Array:
    """You swapped the two moves. `ndimage.shift` takes the move down first, which comes from the
    row, and then the move to the right, which comes from the column."""
    return ndimage.shift(picture, gap_to_the_middle(picture).round()[::-1], order=0)


def cuts_off_the_decimals(picture: Array) -> Array:
    """`int` turns a move of 1.75 into 1. Use `round`, which gives the nearest whole number."""
    return ndimage.shift(picture, gap_to_the_middle(picture).astype(int), order=0)


def rounds_the_center_down(picture: Array) -> Array:
    """You rounded the center of ink down. Use `round`, which gives the nearest whole number."""
    middle = np.array(picture.shape) // 2
    return ndimage.shift(picture, middle - np.floor(center_of_ink(picture)), order=0)


def halves_without_rounding(picture: Array) -> Array:
    """Your middle is `height / 2`, which can lie between two pixels. Use `height // 2`."""
    middle = np.array(picture.shape) / 2
    return ndimage.shift(picture, (middle - center_of_ink(picture)).round(), order=0)


def does_not_round(picture: Array) -> Array:
    """You moved by a part of a pixel, which can lose ink at the edge. Round both moves first."""
    return ndimage.shift(picture, gap_to_the_middle(picture), order=0)


def moves_to_a_half(picture: Array) -> Array:
    """Use `height // 2` for the middle, with two slashes, and round both moves."""
    middle = np.array(picture.shape) / 2
    return ndimage.shift(picture, middle - center_of_ink(picture), order=0)


def blends_the_pixels(picture: Array) -> Array:
    """SciPy has blended the pixels, since you moved by a part of one. Round both moves, and pass
    `order=0`."""
    return ndimage.shift(picture, gap_to_the_middle(picture))


def assumes_28_pixels(picture: Array) -> Array:
    """You use 14 as the middle of every picture. Work it out from `picture.shape`."""
    return ndimage.shift(picture, (14 - np.array(center_of_ink(picture))).round(), order=0)


def wraps_around(picture: Array) -> Array:
    """Ink that leaves on one side comes back on the other, as with `np.roll`. It should be lost,
    so use `ndimage.shift`."""
    return np.roll(picture, gap_to_the_middle(picture).round().astype(int), axis=(0, 1))


def returns_the_move(picture: Array) -> Array:
    """That is the right move. Now carry it out with `ndimage.shift`, and return the picture."""
    return gap_to_the_middle(picture).round()


def off_center_pictures(random: Random) -> Iterator[tuple[Array]]:
    yield (np.array([[0, 1, 0], [0, 0, 0], [0, 0, 0]]),)
    yield (np.array([[0, 0, 0], [0, 0, 2], [0, 0, 0]]),)
    yield (np.array([[0, 0, 0], [0, 1, 0], [0, 0, 0]]),)
    yield (np.array([[3, 1, 0, 0, 0]]),)
    yield (np.array([[0, 0, 0, 1, 3]]),)
    yield (np.array([[8, 0, 0, 0, 1]]),)  # The faint pixel leaves the picture.
    yield (np.array([[1], [3], [0], [0]]),)
    for shape in [(5, 5), (4, 6), (9, 7), (8, 8), (28, 28), (28, 28)]:
        picture = np.zeros(shape)
        top, left = random.integers(np.subtract(shape, 1))
        ink = random.integers(1, 5, (2, 2)) * 2
        ink[0, 0] -= 1  # With an odd total, the center is never halfway between two pixels.
        picture[top : top + 2, left : left + 2] = ink / 8
        yield (picture,)


centering = Exercise(
    centered,
    inputs=off_center_pictures,
    mistakes=[
        moves_away,
        swaps_the_moves,
        cuts_off_the_decimals,
        rounds_the_center_down,
        halves_without_rounding,
        does_not_round,
        moves_to_a_half,
        blends_the_pixels,
        assumes_28_pixels,
        wraps_around,
        returns_the_move,
    ],
    hints=[
        "Start with `row, column = center_of_ink(picture)` and `height, width = picture.shape`.",
        "If the middle row is 14 and the center of ink is in row 10.8, the picture must go down by "
        "`round(14 - 10.8)`, which is 3. Work out the move to the right in the same way.",
    ],
)


def picture_count(originals: int, reach: int, angles: int) -> int:
    places = (2 * reach + 1) ** 2
    return originals * places * angles


def moves_one_way(originals: int, reach: int, angles: int) -> int:
    """You left out the negative moves. A picture can also go left, and up."""
    return originals * (reach + 1) ** 2 * angles


def leaves_out_zero(originals: int, reach: int, angles: int) -> int:
    """You left out the move of 0. It is one of the choices in each direction."""
    return originals * (2 * reach) ** 2 * angles


def adds_the_directions(originals: int, reach: int, angles: int) -> int:
    """You added the moves across to the moves down. Each move across can be combined with each
    move down, so multiply."""
    return originals * 2 * (2 * reach + 1) * angles


def moves_only_across(originals: int, reach: int, angles: int) -> int:
    """You counted the moves in one direction only. Multiply by the moves down as well."""
    return originals * (2 * reach + 1) * angles


def adds_the_originals(originals: int, reach: int, angles: int) -> int:
    """You counted the originals twice. The move of 0 at the original angle is the original."""
    return picture_count(originals, reach, angles) + originals


def leaves_out_the_originals(originals: int, reach: int, angles: int) -> int:
    """That counts only the copies. The originals are stored too."""
    return picture_count(originals, reach, angles) - originals


def forgets_the_angles(originals: int, reach: int, angles: int) -> int:
    """That counts the places. Each place is stored at every angle, so multiply once more."""
    return picture_count(originals, reach, 1)


def counts_one_original(originals: int, reach: int, angles: int) -> int:
    """That is the count for one original. Multiply it by the number of originals."""
    return picture_count(1, reach, angles)


def other_plans(random: Random) -> dict[str, int]:
    return {
        "originals": 1000 * int(random.integers(1, 10)),
        "reach": int(random.integers(1, 6)),
        "angles": int(random.choice([3, 5, 7])),
    }


counting_copies = Calculation(
    picture_count,
    prompt="You have {originals:,} original pictures. You store each one at every whole-pixel move "
    "from −{reach} to {reach} across, combined with every such move down. You store each of those "
    "at {angles} angles. The unchanged original is one of these combinations, so it is counted "
    "already. How many pictures do you store in all?",
    given={"originals": 4000, "reach": 3, "angles": 5},
    vary=other_plans,
    mistakes=[
        moves_one_way,
        leaves_out_zero,
        adds_the_directions,
        moves_only_across,
        adds_the_originals,
        leaves_out_the_originals,
        forgets_the_angles,
        counts_one_original,
    ],
    hints=[
        "List the moves across. Do not forget 0 and the negative ones. How many are there?",
        "Multiply four numbers: the moves across, the moves down, the angles and the originals.",
    ],
    takeaway="Each new kind of change multiplies the memory, and the work for every query.",
)

model_answer = ModelAnswer(
    "Pixel distance compares each pixel only with the pixel in the same place. A photo of the "
    "same shoe in another place, at another size or in other light differs in most pixels.",
    "The background fills most of the pixels, so it decides the distance. The neighbors are "
    "photos with a similar background, whatever they show.",
    "A remedy must remove a difference that does not matter. For example, cut out the shoe and "
    "bring it to one place and size, store changed copies, or compare edges or an embedding.",
    "Measure the remedy on held-out photos that customers took. The shop's own photos are all "
    "centered on white, so a test on those would not show the problem.",
)
