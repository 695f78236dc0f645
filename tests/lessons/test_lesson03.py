import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lesson_steps import walk
from lesson_tools import assert_judged
from scipy.spatial import distance
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from knnlab import KNNClassifier, datasets, explorers, metrics, plots
from knnlab.exercises import lesson03 as ex
from knnlab.explorers.gallery.distances import mean_shares

X, y = datasets.penguins(["bill length (mm)", "body mass (g)"])
FEW_X, FEW_Y, STAR = X.iloc[::6], y.iloc[::6], (50, 3800)
TRAIN_X, TEST_X, TRAIN_Y, TEST_Y = train_test_split(
    X, y, test_size=1 / 3, stratify=y, random_state=0
)


@pytest.fixture
def explorer():
    return explorers.distances(FEW_X, FEW_Y, query=STAR)


def regions(explorer, p, unit):
    explorer.set(p=p, unit=unit)
    return explorer.fitted[p, unit][1]


def test_the_unit_picks_the_neighbor(explorer):
    assert np.ptp(FEW_X.to_numpy(), axis=0).round().tolist() == [21, 3600]
    assert FEW_X.loc[[12, 300]].to_numpy().tolist() == [[38.6, 3800], [50.5, 3400]]
    assert "Adelie, at a Euclidean distance of 11.4." in explorer.caption
    assert "Chinstrap, at a Euclidean distance of 0.64." in explorer.set(unit=1000).caption


def test_the_steps_change_the_prediction_by_the_unit_and_not_by_the_bill():
    (_, lighter, *sideways), (_, in_kilograms, _), _ = walk("03")
    assert lighter.startswith("The prediction is Chinstrap")
    assert all(caption.startswith("The prediction is Adelie") for caption in sideways)
    assert in_kilograms.startswith("The prediction is Chinstrap")
    gaps = np.abs(FEW_X.to_numpy() - STAR) / (1, 100)
    assert mean_shares(gaps, 2) == pytest.approx([0.5, 0.5], abs=0.03)
    assert FEW_Y[(FEW_X["bill length (mm)"] - 50).abs().idxmin()] == "Gentoo"


def test_the_steps_of_p_name_each_metric():
    _, captions = walk("03", 1)
    for name, caption in zip(["Manhattan", "Euclidean", "Chebyshev"], captions, strict=True):
        assert f"at a {name} distance" in caption


def test_extreme_units_make_stripes(explorer):
    for unit, along in [(1, 1), (10_000, 0)]:
        picture = regions(explorer, 2, unit).reshape(155, 155)
        assert (np.diff(picture, axis=along) != 0).mean() < 0.005


def test_p_changes_less_of_the_map_than_the_unit(explorer):
    by_p = (regions(explorer, 1, 100) != regions(explorer, np.inf, 100)).mean()
    by_unit = (regions(explorer, 2, 1) != regions(explorer, 2, 1000)).mean()
    assert 0 < 3 * by_p < by_unit


def test_worked_numbers():
    assert [metrics.minkowski((0, 0), (3, 4), p).round(2) for p in (3, 10)] == [4.5, 4.02]
    mass = TRAIN_X["body mass (g)"]
    assert (mass.min(), mass.max()) == (2700, 6300)
    assert ex.normalize([4500, 6660], mass) == pytest.approx([0.5, 1.1])


def test_cosine_breaks_the_triangle_inequality():
    assert np.degrees(np.arctan2(4, 1) - np.arctan2(1, 4)).round() == 62
    legs = [metrics.cosine((1, 1), end) for end in [(1, 0), (0, 1)]]
    assert np.round(legs, 2).tolist() == [0.29, 0.29]
    assert metrics.cosine((1, 0), (0, 1)) == pytest.approx(1)


def test_the_leak_grows_with_the_wrong_value():
    start = explorers.leak(TRAIN_X, TRAIN_Y, TEST_X).caption
    assert "is 4,950. The two maps disagree on 2 of the other 113" in start
    _, (typo,), _ = walk("03", 2)
    assert "is 49,500. The two maps disagree on 7 of the other 113" in typo


@pytest.mark.parametrize("column", [0, 1])
def test_the_leak_agrees_with_scikit_learn(column):
    explorer, test = explorers.leak(TRAIN_X, TRAIN_Y, TEST_X), TEST_X.copy()
    test.iloc[0, column] *= 10
    orders = [(explorer.proper, TRAIN_X), (explorer.leaky(column, 10), pd.concat([TRAIN_X, test]))]
    for ours, rows in orders:
        spans = rows.max() - rows.min()
        theirs = KNeighborsClassifier(1).fit(TRAIN_X / spans, TRAIN_Y).predict(test[1:] / spans)
        assert explorer.training.classes[ours.predicted].tolist() == theirs.tolist()


def test_a_leak_can_raise_the_score_or_lower_it():
    explorer = explorers.leak(TRAIN_X, TRAIN_Y, TEST_X)
    fewer, proper, more = (
        np.sum(explorer.training.classes[outcome.predicted] != TEST_Y[1:])
        for outcome in (explorer.leaky(1, 3), explorer.proper, explorer.leaky(0, 5))
    )
    assert fewer < proper < more


def test_the_leak_takes_a_learners_data():
    own = pd.DataFrame({"$x_{$": [-3, -2, 0, 1, -1, 2], "same": 5})
    explorer = explorers.leak(own[:4], ["<b>", "<b>", "no", "no"], own[4:])
    assert "is 50. The two maps disagree on 0 of the other 1 " in explorer.set(factor=10).caption
    assert "is -10." in explorer.set(column=0).caption
    with pytest.raises(ValueError, match="Give it train_X's"):
        explorers.leak(TRAIN_X, TRAIN_Y, TEST_X.iloc[:, ::-1])
    with pytest.raises(ValueError, match="2 or more rows"):
        explorers.leak(TRAIN_X, TRAIN_Y, TEST_X[:1])


def test_cosine_sees_only_the_bill_per_gram_and_loses_the_size_of_gentoos():
    by_angle = KNNClassifier(1, metric="cosine").fit(TRAIN_X, TRAIN_Y).predict(TEST_X)
    train_ratio, test_ratio = (
        t.iloc[:, [0]] / t.iloc[:, [1]].to_numpy() for t in (TRAIN_X, TEST_X)
    )
    assert list(by_angle) == list(KNNClassifier(1).fit(train_ratio, TRAIN_Y).predict(test_ratio))
    by_range = KNNClassifier(1).fit(TRAIN_X, TRAIN_Y).predict(TEST_X)
    mixups = [((said == "Gentoo") != (TEST_Y == "Gentoo")).sum() for said in (by_angle, by_range)]
    assert mixups[0] > 5 * mixups[1]


def test_the_default_metric_is_euclidean_over_the_training_range():
    spans = FEW_X.max() - FEW_X.min()
    expected = np.sort(distance.cdist(X / spans, FEW_X / spans))[:, :5]
    assert KNNClassifier().fit(FEW_X, FEW_Y).kneighbors(X)[0] == pytest.approx(expected)


def test_what_is_said_about_irises():
    flowers, species = datasets.iris()
    parts = train_test_split(flowers, species, test_size=1 / 3, stratify=species, random_state=0)
    predicted = KNNClassifier(1).fit(parts[0], parts[2]).predict(parts[1])
    assert ((predicted == "setosa") == (parts[3] == "setosa")).all()
    unscaled = KNeighborsClassifier(1).fit(parts[0], parts[2]).predict(parts[1])
    assert [(said != parts[3]).sum() for said in (predicted, unscaled)] == [3, 1]


def test_three_distances():
    assert_judged(
        ex.three_ways,
        correct=[[11, 7, 6], np.array([11.0, 7.0, 6.0])],
        wrong=[[11, 7, 3], [11, 7], [6, 7, 11]],
    )


def test_minkowski():
    assert_judged(
        ex.any_p,
        correct=[distance.minkowski, lambda x, z, p: (abs(x - z) ** p).sum() ** (1 / p)],
        wrong=[
            lambda x, z, p: distance.euclidean(x, z),
            lambda x, z, p: distance.minkowski(x[:2], z[:2], p),
            lambda x, z, p: (abs(x - z).sum() ** p) ** (1 / p),
        ],
    )


def test_disagreement():
    assert_judged(
        ex.disagreement,
        correct=[[(-4, 4), (0, 5)], np.array([[1.5, 0], [1, 1]]), [(3e-12, 0), (2e-12, 2e-12)]],
        wrong=[[(1, 5), (4, 6)], [(4, 0), (2, 2)], (3, 0)],
    )


@given(st.integers(1, 999), st.integers(1, 999), st.sampled_from([10, 100, 1000]))
@settings(max_examples=50, derandomize=True, deadline=None)
@example(1, 2, 10)
def test_rows_that_manhattan_ties_do_not_disagree(a, b, unit):
    assert not ex.disagreement.check([((a + b) / unit, 0), (a / unit, b / unit)])


def test_normalize():
    assert_judged(
        ex.normalizing,
        correct=[
            lambda v, t: (v - t.min()) / np.ptp(t),
            lambda v, t: (pd.Series(v) - min(t)) / (max(t) - min(t)),
        ],
        wrong=[
            lambda v, t: (v - t.mean()) / t.std(),
            lambda v, t: (v - t[0]) / (t[-1] - t[0]),
            lambda v, t: (t - t.min()) / np.ptp(t),
        ],
    )


@pytest.mark.parametrize("scale", [1e-6, 1, 1e9])
def test_explorer_takes_a_learners_data(scale):
    own = pd.DataFrame({"share of $x_1$": [0, 1, 2, 3], "target": np.array([0, 3, 1, 2]) * scale})
    explorer = explorers.distances(own, ["<b>", "<b>", "no", "no"], query=(0, 0))
    for _, unit in explorer.controls["unit"].options[::3]:
        assert explorer.set(unit=unit).error is None
        assert explorer.caption.startswith("The prediction is <b>, at a Euclidean distance of 0.")


def test_explorer_refuses_what_it_cannot_draw():
    with pytest.raises(ValueError, match="two numeric columns"):
        explorers.distances(*datasets.iris())


def test_arrows_hold_every_tip_and_need_two_columns():
    ax = plots.arrows({"$x_{$": (-3, 1), "b": (2, 5)}, ["across", "up"])
    ax.figure.pixels()
    assert all(ax.viewLim.contains(*tip) for tip in [(-3, 1), (2, 5), (0, 0)])
    with pytest.raises(ValueError, match="two numbers"):
        plots.arrows({"a": (1, 2, 3)}, ["across", "up"])


def test_minkowski_is_tried_on_negative_values_repeats_and_a_fractional_p():
    assert_judged(
        ex.any_p,
        correct=[lambda x, z, p: np.linalg.norm(x - z, p)],
        wrong=[
            lambda x, z, p: distance.minkowski(np.abs(x), np.abs(z), p),
            lambda x, z, p: distance.minkowski(x, z, int(p)),
            lambda x, z, p: distance.minkowski(x, [z[x.index(a)] for a in x], p),
        ],
    )


def test_normalize_is_tried_on_repeated_and_negative_values():
    assert_judged(
        ex.normalizing,
        correct=[],
        wrong=[
            lambda v, t: ex.normalize(list(dict.fromkeys(v)), t),
            lambda v, t: (v - t.min()) / (max(0, t.max()) - t.min()),
        ],
    )
