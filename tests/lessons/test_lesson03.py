import numpy as np
import pandas as pd
import pytest
from lesson_tools import assert_judged
from scipy.spatial import distance
from sklearn.model_selection import train_test_split

from knnlab import KNNClassifier, datasets, explorers, metrics, plots
from knnlab.exercises import lesson03 as ex

X, y = datasets.penguins(["bill length (mm)", "body mass (g)"])
FEW_X, FEW_Y, STAR = X.iloc[::6], y.iloc[::6], (50, 3800)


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
    mass = train_test_split(X, test_size=1 / 3, stratify=y, random_state=0)[0]["body mass (g)"]
    assert (mass.min(), mass.max()) == (2700, 6300)
    assert ex.normalize([4500, 6660], mass) == pytest.approx([0.5, 1.1])


def test_cosine_sees_only_the_bill_per_gram_and_loses_the_size_of_gentoos():
    train_X, test_X, train_y, test_y = train_test_split(
        X, y, test_size=1 / 3, stratify=y, random_state=0
    )
    by_angle = KNNClassifier(1, metric="cosine").fit(train_X, train_y).predict(test_X)
    train_ratio, test_ratio = (
        t.iloc[:, [0]] / t.iloc[:, [1]].to_numpy() for t in (train_X, test_X)
    )
    assert list(by_angle) == list(KNNClassifier(1).fit(train_ratio, train_y).predict(test_ratio))
    by_range = KNNClassifier(1).fit(train_X, train_y).predict(test_X)
    mixups = [((said == "Gentoo") != (test_y == "Gentoo")).sum() for said in (by_angle, by_range)]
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
    assert (flowers.max() - flowers.min()).idxmax() == "petal length (cm)"
    petals = flowers[["petal length (cm)"]]
    assert KNNClassifier(15).fit(petals, species).score(petals, species) > 0.93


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
        correct=[[(-4, 4), (0, 5)], np.array([[1.5, 0], [1, 1]])],
        wrong=[[(1, 5), (4, 6)], [(4, 0), (2, 2)], (3, 0)],
    )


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
