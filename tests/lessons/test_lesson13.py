import numpy as np
import pandas as pd
import pytest
from lesson_steps import explorer_and_steps, make_move
from lesson_tools import assert_judged
from scipy.spatial.distance import cdist
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

from knnlab import KNNClassifier, datasets, explorers
from knnlab.exercises import lesson13 as ex

X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])


def test_the_steps_to_try():
    explorer, steps = explorer_and_steps("13")
    assert set(y.iloc[explorer.model(0).kneighbors([(218, 47)], 50)[1][0]]) == {"Gentoo"}
    (noisy,), (clean, _), (fifty, *_) = ([make_move(explorer, m) for m in step] for step in steps)
    assert "is 2% as far" in clean and "is 72% as far" in noisy
    assert noisy.endswith("The prediction is Adelie, and the accuracy is 47%.")
    assert (y == "Adelie").mean() == pytest.approx(0.44, abs=0.005)
    assert fifty.endswith("55%.")
    assert max(explorer.accuracy(50, k) for k in explorer.ks) < 0.7


def test_a_hundred_dice():
    totals = np.random.default_rng(0).integers(1, 7, (2000, 100)).sum(axis=1)
    assert np.mean((totals >= 300) & (totals <= 400)) > 0.99


def test_shuffled_digits_concentrate():
    real = datasets.digits()[0].to_numpy()
    tables = [
        cdist(r[:20], r[20:]) for r in (real, np.random.default_rng(0).permuted(real, axis=0))
    ]
    ratios = [np.mean(table.min(axis=1) / table.max(axis=1)) for table in tables]
    assert np.round(ratios, 1).tolist() == [0.3, 0.5]


def test_a_fifth_of_the_labels_wrong():
    test = datasets.noisy_line(2000, noise=0, seed=1)
    spoiled = datasets.noisy_line(500, noise=0.2)
    scores = [KNNClassifier(k).fit(*spoiled).score(*test) for k in (1, 25)]
    assert np.round(scores, 2).tolist() == [0.79, 0.98]


def test_irregular_verbs_are_outvoted():
    verbs, ending = datasets.past_tense()
    assert round(1 / (ending == "irregular").mean()) == 20
    parts = train_test_split(verbs, ending, test_size=1 / 3, stratify=ending, random_state=0)
    model = KNNClassifier(25, metric="mvdm").fit(parts[0], parts[2])
    found = model.predict(parts[1][parts[3] == "irregular"]) == "irregular"
    assert (found.sum(), len(found)) == (1, 72)


def test_each_assumption_wins_where_it_holds():
    def score(model, make_rows, n):
        test = make_rows(2000, seed=99)
        return np.mean([model.fit(*make_rows(n, seed=seed)).score(*test) for seed in range(5)])

    clouds, islands = datasets.three_classes, datasets.islands
    sizes = (30, 100, 300, 1000, 3000)
    leads = [score(GaussianNB(), clouds, n) - score(KNNClassifier(5), clouds, n) for n in sizes]
    assert 0 < min(leads) < max(leads) == leads[0] < 0.03
    assert round(score(GaussianNB(), islands, 3000), 2) == 0.71
    assert round(score(KNNClassifier(5), islands, 3000), 2) == 0.98


def test_box_side():
    assert round(ex.box_side(0.01, 3), 2) == 0.22
    assert_judged(ex.wide_box, correct=[0.79, 10**-0.1], wrong=[0.2, 79, 1])


def test_nearness():
    def by_numpy(rows, query):
        distances = np.linalg.norm(rows - query, axis=1)
        return distances.min() / distances.max()

    assert_judged(
        ex.concentration,
        correct=[by_numpy, lambda r, q: cdist(r, [q]).min() / cdist(r, [q]).max()],
        wrong=[
            lambda r, q: cdist(r, [q]).min(),
            lambda r, q: cdist(r, [q])[0, 0] / cdist(r, [q])[-1, 0],
            lambda r, q: abs(r - q).sum(axis=1).min() / abs(r - q).sum(axis=1).max(),
        ],
    )


def test_rescue():
    assert_judged(
        ex.rescue,
        correct=[
            {"metric": "overlap", "feature_weights": "information_gain"},
            {"k": 15, "feature_weights": "information_gain"},
        ],
        wrong=[{"k": 25, "weights": "inverse"}, {"feature_weights": [1, 1] + [0] * 50}, {"n": 3}],
    )


def test_the_luck_of_units_is_no_rescue():
    assert "does not scale" in ex.rescue.check({"metric": "euclidean"}).message
    assert "reach 55" in ex.rescue.check({"metric": "euclidean", "scale": "range"}).message


def test_new_feature():
    dates, directions = ex.co2_months()
    year = dates["year"]
    angle = 2 * np.pi * year
    month = (year % 1 * 12).astype(int)
    assert month.value_counts().tolist() == [5] * 12
    assert_judged(
        ex.inventing,
        correct=[
            dates % 1,
            month,
            [date - int(date) for date in year],
            np.column_stack([np.sin(angle), np.cos(angle)]),
            month.between(5, 8),
        ],
        wrong=[year, year // 1, year % 10, directions, 0.5, year[:12], lambda date: date % 1],
    )
    assert "50% accurate" in ex.inventing.check(year - 1985).message


def test_exact_copies_are_not_enough_for_the_new_feature():
    """Give the months other numbers: each keeps its four copies, but its neighbors are wrong."""
    month = (ex.co2_months()[0]["year"] % 1 * 12).astype(int)
    assert not ex.inventing.check(month * 5 % 12)


def test_a_copy_of_the_classes_is_no_new_feature():
    is_rising = ex.co2_months()[1] == "rising"
    for copy in (is_rising, 1 - is_rising, is_rising.to_frame()):
        assert "copy of the classes" in ex.inventing.check(copy).message
    assert 'new_feature = dates["year"] % 1\n' in ex.inventing.solution().text


def test_distances_of_every_size_are_tried():
    assert_judged(
        ex.concentration,
        correct=[],
        wrong=[
            lambda r, q: min(d for d in cdist([q], r)[0] if d > 0) / cdist([q], r).max(),
            lambda r, q: min(1000, cdist([q], r).min()) / cdist([q], r).max(),
            lambda r, q: cdist([q], r).min() / max(1, cdist([q], r).max()),
        ],
    )


def test_recall():
    assert_judged(
        ex.rare_class,
        correct=[
            lambda a, p, c: (p[a == c] == c).mean(),
            lambda a, p, c: recall_score(a, p, labels=[c], average="macro"),
        ],
        wrong=[
            lambda a, p, c: (p[a == c] == c).sum(),
            lambda a, p, c: (p == c).sum() / (a == c).sum(),
            lambda a, p, c: f1_score(a, p, labels=[c], average="macro"),
        ],
    )


def test_explorer_takes_a_learners_data():
    own = pd.DataFrame({"noise 1": [*range(6), *range(20, 26)], "$x_1$": 7.0})
    explorer = explorers.noise_columns(own, ["<b>"] * 6 + ["no"] * 6, query=(1, 7))
    assert explorer.caption.endswith("The prediction is <b>, and the accuracy is 100%.")
    assert explorer.set(count=100, k=1).error is None


def test_explorer_refuses_what_it_cannot_show():
    with pytest.raises(ValueError, match="two numeric columns"):
        explorers.noise_columns(*datasets.iris())
    with pytest.raises(ValueError, match="at least 10 rows"):
        explorers.noise_columns(X.iloc[:4], y.iloc[:4])
