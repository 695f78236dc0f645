import numpy as np
import pytest
from hands import HANDS, strokes_of
from lesson_steps import walk
from lesson_tools import assert_judged, cells, run_cells
from scipy import ndimage
from sklearn.neighbors import KNeighborsClassifier

from knnlab import datasets, explorers
from knnlab.exercises import lesson20 as ex
from knnlab.explorers.strokes import as_picture, resized

stored, stored_labels, tests, test_labels = datasets.mnist()
RESIZE = "resize and center"


@pytest.fixture(scope="module")
def theirs():
    return KNeighborsClassifier(3).fit(stored.reshape(-1, 784), stored_labels)


@pytest.fixture(scope="module")
def made_once():
    return explorers.drawing()


@pytest.fixture
def pad(made_once):
    made_once.reset()
    yield made_once
    assert made_once.error is None


def send(pad, kind, x=0, y=0):
    pad.screen.handle({"kind": kind, "x": x, "y": y})


def test_the_digits_are_as_mnist_describes_them():
    assert (stored.shape, tests.shape) == ((4000, 28, 28), (1000, 28, 28))
    assert (stored.min(), stored.max()) == (0, 1)
    assert np.bincount([*stored_labels, *test_labels]).tolist() == [500] * 10
    centers = np.array([ndimage.center_of_mass(picture) for picture in tests])
    assert np.abs(centers - 14).max() <= 0.5
    assert max(np.ptp(np.argwhere(picture), axis=0).max() + 1 for picture in tests) == 20


def test_the_steps():
    (moved,), centered, (_, empty, *_, small), (in_place, right_size), (*_, four) = walk("20")
    assert moved.startswith("kNN reads 2")
    assert centered[0] == centered[1] and centered[0].startswith("kNN reads 3")
    assert empty.startswith("The pad is empty")
    assert "labels 1, 1, 1" in small
    assert not in_place.startswith("kNN reads 7") and right_size.startswith("kNN reads 7")
    assert four.startswith("kNN reads 4")


def test_the_ones_have_the_least_ink():
    faintest = np.argsort((stored**2).sum(axis=(1, 2)))[:100]
    assert np.mean(stored_labels[faintest] == 1) > 0.5


def test_the_neighbors_are_those_of_scikit_learn(pad, theirs):
    for digit in range(10):
        query = np.zeros((28, 28))
        query[:-1, 2:] = tests[test_labels == digit][0][1:, :-2]
        (distances,), (nearest,) = theirs.kneighbors([query.ravel()])
        first, second, third = stored_labels[nearest]
        caption = pad.set(digit=digit, right=2, down=-1).caption
        assert f"labels {first}, {second}, {third}. The nearest is {distances[0]:.1f}" in caption
        assert ("tie" in caption) == (len({first, second, third}) == 3)


def test_the_keyboard_gives_the_same_lesson(pad):
    send(pad, "nudge", 3, 0)  # three presses, joined on a slow link
    send(pad, "nudge", 0, 1)
    assert (pad["right"], pad["down"]) == (3, -1)
    send(pad, "nudge", 500, -500)
    assert (pad["right"], pad["down"]) == (6, 6)
    send(pad, "enter")
    assert pad["digit"] == 4
    assert "labels 1, 1, 1" in pad.set(digit="a small 7", right=0, down=0).caption
    assert pad.set(remedy=RESIZE).caption.startswith("kNN reads 7")


def test_a_stroke_lands_under_the_hand_after_a_move(pad):
    both = pad.press(5, 5).drag(5, 20).press(15, 5).drag(20, 9).pixels.copy()
    pad.click("Clear").press(2, 5).drag(2, 20).set(right=3).press(15, 5).drag(20, 9)
    assert np.array_equal(pad.pixels, both)


@pytest.mark.parametrize("remedy", ["none", "center", RESIZE])
@pytest.mark.parametrize("way", [[(9, 9)], [(0, 0)], [(0, 0), (0, 28)], [(28, 28), (27.9, 28)]])
def test_a_dot_or_a_line_on_the_edge_has_neighbors(pad, remedy, way):
    pad.set(remedy=remedy).press(*way[0]).drag(*way[-1])
    assert "The nearest is" in pad.caption


def test_a_drawing_can_leave_the_pad_and_clear_can_overtake_it(pad):
    assert pad.press(1, 1).set(right=-6, remedy="center").caption.startswith("The pad is empty")
    assert pad.click("Clear").drag(5, 5).caption.startswith("The pad is empty")


def test_a_stroke_has_the_ink_of_a_rectangle_with_round_ends():
    picture = as_picture([np.array([(4.0, 10.5), (24.0, 10.5)])])
    assert picture.sum() == pytest.approx(20 * 2.2 + np.pi * 1.1**2, rel=0.04)
    assert ndimage.center_of_mass(picture) == pytest.approx((10, 13.5), abs=0.1)


@pytest.mark.parametrize("size", [3, 27])
def test_a_resized_drawing_is_20_pixels_high(size):
    picture = as_picture(resized(strokes_of("plain", 4, size, (1, 0))))
    assert np.flatnonzero(picture.max(axis=1) > 0.2).tolist() == list(range(4, 24))


def test_the_pen_gives_about_as_much_ink_as_mnist():
    drawn = [resized(strokes_of(hand, digit, 9, 0)) for hand in HANDS for digit in range(10)]
    ink = np.mean([as_picture(strokes).sum() for strokes in drawn])
    assert ink == pytest.approx(stored.sum(axis=(1, 2)).mean(), rel=0.1)


def test_what_centering_does_and_does_not_mend():
    code = [cell.source for cell in cells("20") if cell.cell_type == "code"]
    needed = [source for source in code if "versions = " in source or "def measure" in source]
    measure = run_cells([code[0], *needed])[0]["measure"]
    assert list(measure(ex.centered).values()) == pytest.approx([93.3, 93.3, 93.3, 73.4], abs=0.2)


def test_the_worked_examples():
    assert ex.squared_distances([0, 1, 0] * 3, [0, 0, 1] * 3, [0] * 9) == [6, 3]
    picture = np.array([[1, 2, 0], [0, 1, 0], [0, 0, 0]])
    assert ex.center_of_ink(picture) == (0.25, 0.75)
    assert ex.centered(picture).tolist() == [[0, 0, 0], [1, 2, 0], [0, 1, 0]]
    assert ex.center_of_ink(tests[0]) == pytest.approx(ndimage.center_of_mass(tests[0]))


def test_the_calculations():
    assert_judged(ex.three_strips, correct=[[1 + 9 + 1 + 9 + 4, 14]], wrong=[[14, 24], [28, 14]])
    assert_judged(ex.counting_copies, correct=[4000 * 7 * 7 * 5], wrong=[984_000, 976_000])


def test_locating():
    def by_loops(picture):
        down = across = 0
        for (row, column), ink in np.ndenumerate(picture):
            down, across = down + row * ink, across + column * ink
        return [down / picture.sum(), across / picture.sum()]

    assert_judged(
        ex.locating,
        correct=[by_loops],
        wrong=[
            lambda picture: ndimage.center_of_mass(picture),
            lambda picture: np.round(by_loops(picture)),
            lambda picture: np.unravel_index(picture.argmax(), picture.shape),
        ],
    )


def test_centering():
    def to(middle_of):
        def move(picture):
            gap = middle_of(np.array(picture.shape)) - np.round(ndimage.center_of_mass(picture))
            return ndimage.shift(picture, gap.round(), order=0)

        return move

    assert_judged(
        ex.centering,
        correct=[to(lambda shape: shape // 2)],
        wrong=[
            to(lambda shape: (shape - 1) // 2),
            to(lambda shape: shape / 2),
            to(lambda shape: shape[0] // 2),
            lambda picture: picture,
        ],
    )
