import numpy as np
import pandas as pd
import pytest
from lesson_tools import assert_judged
from scipy.spatial.distance import cdist
from sklearn.metrics import f1_score, recall_score
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

from knnlab import KNNClassifier, datasets, explorers
from knnlab.exercises import lesson13 as ex
from knnlab.explorers.gallery.noise_columns import COUNTS

X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])


@pytest.fixture(scope="module")
def explorer():
    return explorers.noise_columns(X, y, query=(218, 47))


def test_noise_concentrates_the_distances(explorer):
    assert "is 2% as far" in explorer.set(count=0, k=5).caption
    assert set(y.iloc[explorer.models[0].kneighbors([(218, 47)], 50)[1][0]]) == {"Gentoo"}
    assert "is 72% as far" in explorer.set(count=100).caption
    assert explorer.caption.endswith("The prediction is Adelie, and the accuracy is 47%.")
    assert (y == "Adelie").mean() == pytest.approx(0.44, abs=0.005)


def test_no_k_undoes_fifty_noise_columns(explorer):
    assert explorer.set(count=50, k=5).caption.endswith("55%.")
    assert max(curve[COUNTS.index(50)] for curve in explorer.accuracy.values()) < 0.7


def test_scrambled_digits_concentrate():
    real = datasets.digits()[0].to_numpy()
    tables = [
        cdist(r[:20], r[20:]) for r in (real, np.random.default_rng(0).permuted(real, axis=0))
    ]
    ratios = [np.mean(table.min(axis=1) / table.max(axis=1)) for table in tables]
    assert ratios[0] < 0.35 < 0.45 < ratios[1]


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
    assert "unscaled" in ex.rescue.check({"metric": "euclidean"}).message
    assert "reach 55" in ex.rescue.check({"metric": "euclidean", "scale": "range"}).message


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
