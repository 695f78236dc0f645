import math
import re

import numpy as np
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged, cells, run_cells
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.neighbors import NeighborhoodComponentsAnalysis

from knnlab import datasets, explorers, soft_neighbors
from knnlab.exercises import lesson21 as ex
from knnlab.soft_neighbors import soft_score

birds, test_birds, sex, test_sex = ex.split_birds()
CODE = [cell.source for cell in cells("21") if cell.cell_type == "code"]
THREE_BIRDS = np.array([[0, 0], [1, -1], [0.5, 0.5]]), ["female", "female", "male"]


def cell_with(text):
    return next(source for source in CODE if text in source)


def score_after(matrix):
    return soft_score(birds.to_numpy() @ np.transpose(matrix), sex)


def numbers_in(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text)]


@pytest.mark.parametrize("lines", [1, 2, 4])
def test_both_scores_are_the_objective_of_scikit_learn(lines, capsys):
    X, y = datasets.iris()
    matrix = np.random.default_rng(lines).normal(size=(lines, 4))
    moved = X.to_numpy() @ matrix.T
    numbered, _ = y.factorize()  # scikit-learn 1.10 refuses words here
    NeighborhoodComponentsAnalysis(init=matrix.copy(), tol=0.1, verbose=1).fit(X, numbered)
    theirs = float(re.search(r"\d\.\d{6}e[+-]\d\d", capsys.readouterr().out)[0])
    assert 150 * soft_score(moved, y) == pytest.approx(theirs, rel=1e-6)
    assert 150 * ex.soft_score(moved, y.tolist()) == pytest.approx(theirs, rel=1e-6)


def test_rows_that_are_far_apart_get_the_vote_of_their_nearest_row():
    assert soft_score([[0], [100], [300]], ["A", "A", "B"]) == pytest.approx(2 / 3)


@pytest.mark.parametrize("rows", [[[1.0]], [1.0, 2.0]])
def test_the_score_needs_a_table(rows):
    with pytest.raises(ValueError, match="two or more rows"):
        soft_score(rows, ["A"] * len(rows))


def test_the_score_refuses_a_gap():
    with pytest.raises(ValueError, match="gaps"):
        soft_score([[0], [np.nan], [1]], list("aab"))


def test_the_three_birds():
    rows, classes = THREE_BIRDS
    matrix = [[1, 1], [0.2, -0.2]]
    assert [ex.new_distance(matrix, rows[0], z) ** 2 for z in rows[1:]] == pytest.approx([0.16, 1])
    shares = softmax([-2, -0.5])[0], softmax([-2, -2.5])[0], softmax([-0.16, -1])[0]
    assert np.round(shares, 2).tolist() == [0.18, 0.62, 0.70]
    assert soft_score(rows, classes) == pytest.approx((shares[0] + shares[1]) / 3)
    assert round(soft_score(rows, classes), 2) == 0.27


def test_the_birds_spread_most_at_135_degrees_where_the_gentoos_lie_apart():
    assert (len(birds), len(test_birds)) == (150, 183)
    across, up = PCA(1).fit(birds).components_[0]
    assert math.degrees(math.atan2(up, across)) % 180 == pytest.approx(135)
    species = datasets.penguins(["bill depth (mm)", "body mass (g)", "sex"])[1][birds.index]
    assert (birds["body mass"] - birds["bill depth"] > 1).equals(species == "Gentoo")


def test_the_explorer_steps():
    (turned,), (widest,), (narrowest,), (_, climbed), (stuck,) = (
        [numbers_in(caption) for caption in step] for step in walk("21")
    )
    assert (turned[2], round(widest[2], 2), round(narrowest[2], 2)) == (0.674, 0.55, 0.81)
    assert abs(climbed[0] - 45) < 3 and climbed[2] > 0.8
    assert stuck[1:3] == [1, 0.674]
    assert score_after(np.reshape(narrowest[3:], (2, 2))) == pytest.approx(narrowest[2], abs=1e-3)


def test_the_star_moves_the_sliders_and_stays_on_the_map():
    explorer = explorers.turn_and_stretch(birds, sex).press(62, 1.87)
    assert (explorer["turn"], explorer["stretch"]) == (62, 1.87)
    assert explorer.drag(-5, 3.1).query.tolist() == [0, 3]


def test_a_climb_that_cannot_move_says_so():
    explorer = explorers.turn_and_stretch(birds, sex).set(steps=3)
    assert "has stopped" in explorer.caption
    assert "has stopped" not in explorer.press(90, 1.5).caption


def test_the_explorer_takes_any_units_and_a_constant_column_but_not_many_rows():
    assert "0.674" in explorers.turn_and_stretch(birds * [5, 800] + 17, sex).caption
    assert "nan" not in explorers.turn_and_stretch(birds[:20] * [1, 0], sex[:20]).caption
    with pytest.raises(ValueError, match="up to 300 rows"):
        explorers.turn_and_stretch(*datasets.tumors())


def test_the_step_by_hand():
    assert [round(score_after([[1, b], [0, 1]]), 3) for b in (0.5, 0.7)] == [0.718, 0.731]
    assert ex.slope_and_number(0.6, 0.1, 0.718, 0.731, 10) == pytest.approx((0.065, 1.25))
    assert max([1.15, 1.25, 1.4], key=lambda b: score_after([[1, b], [0, 1]])) == 1.25


def score_by_arrays(rows, classes):
    exponents = -((rows[:, None] - rows) ** 2).sum(axis=2)
    np.fill_diagonal(exponents, -np.inf)
    weights = np.exp(exponents - exponents.max(axis=1, keepdims=True))
    return np.mean((weights * (classes[:, None] == classes)).sum(axis=1) / weights.sum(axis=1))


def score_by_lists(rows, classes):
    total = 0
    for i, row in enumerate(rows):
        weights = [math.exp(-(math.dist(row, z) ** 2)) for z in rows[:i] + rows[i + 1 :]]
        voters = zip(weights, classes[:i] + classes[i + 1 :], strict=True)
        total += sum(weight for weight, c in voters if c == classes[i]) / sum(weights)
    return total / len(rows)


def slopes_by_arrays(score, numbers, nudge):
    steps = nudge * np.eye(numbers.size)
    return np.array([score(numbers + step) - score(numbers - step) for step in steps]) / nudge / 2


def slopes_by_lists(score, numbers, nudge):
    def at(j, change):
        return score(numbers[:j] + [numbers[j] + change] + numbers[j + 1 :])  # noqa: RUF005

    return [(at(j, nudge) - at(j, -nudge)) / (2 * nudge) for j in range(len(numbers))]


@pytest.mark.parametrize(
    ("score", "slopes"), [(score_by_arrays, slopes_by_arrays), (score_by_lists, slopes_by_lists)]
)
def test_the_cells_that_use_an_answer_work_in_either_style(score, slopes, capsys):
    names = run_cells([CODE[0]])[0] | {"soft_score": score, "slopes": slopes}
    exec(cell_with("your_score"), names)
    exec(cell_with("your_slopes"), names)
    printed = capsys.readouterr().out
    assert "Times 150, that is 101.079." in printed
    assert printed.endswith("Step 10: score 0.817, matrix [2.3 1.5 1.6 2.5]\n")


def test_larger_numbers_alone_give_a_large_part_of_the_rise():
    assert score_after(2 * np.eye(2)) > (0.674 + 0.817) / 2


def test_what_the_lesson_says_about_its_tables():
    sources = [CODE[0], *map(cell_with, ["def accuracies", "datasets.digits", "full_nca ="])]
    _, noisy, _, digits = run_cells(sources)[1]
    cv, test = noisy.T.to_numpy().reshape(2, 3, 2)  # by noise columns, then plain and NCA
    assert np.abs(test[0] - 90).max() <= 1
    assert np.abs(test[1:, 1] - test[1:, 0] - 10).max() <= 2
    assert cv[2, 1] >= cv[0, 1] - 1 and test[2, 1] < test[0, 1] - 10
    cv, (pca, flat_nca, plain, full_nca) = digits.T.to_numpy()
    assert abs(pca - 60) <= 2 and 75 < flat_nca < cv[1]
    assert plain > 98 and full_nca < plain and cv[3] > cv[2]


def test_the_honest_score(capsys):
    run_cells([CODE[0], cell_with("ShuffleSplit")])
    plain, with_nca = numbers_in(capsys.readouterr().out)
    assert with_nca >= plain + 4 and abs(with_nca - 70) <= 3


def test_a_rate_of_1000_lands_lower_than_the_start(capsys):
    names = run_cells([CODE[0]])[0] | {"slopes": ex.slopes}
    exec(cell_with("your_slopes").replace("1.0]), 10", "1.0]), 1000"), names)
    start, first, second = re.findall(r"score (\S+),", capsys.readouterr().out)[:3]
    assert second < start < first


def test_the_shares_of_lesson_18_are_those_of_a_gaussian():
    rows = np.random.default_rng(0).normal(size=(8, 3))
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    by_distance = softmax(-10 * cdist(rows[:4], rows[4:]) ** 2, axis=1)
    np.testing.assert_allclose(softmax(20 * rows[:4] @ rows[4:].T, axis=1), by_distance)


def test_the_calculations():
    # The weights are 0.527, 0.185 and 0.779.
    assert_judged(ex.three_voters, correct=[0.712 / 1.491, 0.48], wrong=[0.52, 2 / 3])
    assert_judged(ex.two_rows, correct=[26**0.5, 5.1], wrong=[5, 26, [5, 1]])
    assert_judged(ex.one_step, correct=[[-0.15, 1.4]], wrong=[[1.4, -0.15], [0.15, 1.4], 1.4])


def test_the_score_must_be_written_and_must_use_every_feature():
    assert_judged(
        ex.scoring,
        correct=[score_by_arrays, score_by_lists],
        wrong=[
            lambda rows, classes: soft_neighbors.soft_score(rows, classes),
            lambda rows, classes: score_by_lists([row[:2] for row in rows], classes),
        ],
    )


def test_slopes_that_share_one_list_are_named():
    def without_copies(score, numbers, nudge):
        above = below = numbers
        found = []
        for j in range(len(numbers)):
            above[j] += nudge
            below[j] -= nudge
            found.append((score(above) - score(below)) / (2 * nudge))
        return found

    assert "does not make a copy" in ex.measuring.check(without_copies).message
