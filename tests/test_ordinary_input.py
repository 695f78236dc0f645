"""Input that people really give, on which a careless model is wrong without a sign."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from indexes import INDEXES, forced
from scipy.spatial.distance import cdist

import knnlab
from knnlab import KNNClassifier, KNNRegressor, datasets, feature_weights, kernels, metrics
from knnlab.core import named_metrics
from knnlab.core.metric import Metric
from knnlab.core.weighting import FORMULAS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.mark.parametrize("site", [None, "never seen"])
@pytest.mark.parametrize("metric", ["mixed", "overlap"])
@pytest.mark.parametrize("spacing", [60, 0.01])
def test_a_gap_in_the_query_hides_no_difference(site, metric, spacing):
    times = np.append(1.7e9 + spacing * np.arange(3000), 1.7e9 + 365 * 86_400)
    X = pd.DataFrame({"time": times, "site": np.resize(["north", "south"], len(times))})
    model = KNNRegressor(1, metric=metric).fit(X, np.arange(len(X)) ** 2)
    rows = np.arange(1000, 1300)
    assert model.explain([[times[1020], site]]).index.tolist() == [1020]
    assert model.predict([[times[row], site] for row in rows]).tolist() == (rows**2).tolist()


def test_a_mismatch_with_a_few_rows_hides_no_difference():
    minutes = np.append(np.arange(2000.0), 525_600)
    X = pd.DataFrame({"time": minutes, "site": ["north"] * 2000 + ["south"]})
    model = KNNRegressor(2).fit(X, minutes)
    assert model.explain([[1020, "south"]]).index.tolist() == [2000, 1020]


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("other", [np.nan, 8.0])
def test_houses_in_two_distant_towns_keep_their_neighbors(index, other):
    random = np.random.default_rng(0)
    places = random.normal(0, 1e-5, (400, 2)) + np.resize([[59.3, 18.1], [-33.9, 151.2]], (400, 2))
    X, Q = np.column_stack([places[:300], np.full(300, 7)]), places[300:]
    expected = cdist(Q, X[:, :2], w=np.ptp(X[:, :2], axis=0) ** -2).argmin(axis=1)
    with forced(index):
        found = KNNRegressor(1).fit(X, np.arange(300)).predict(np.insert(Q, 2, other, axis=1))
    assert found.tolist() == expected.tolist()


@pytest.mark.parametrize("index", INDEXES)
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "mixed"])
@pytest.mark.parametrize("offset", [0, 1000, 1.7e9])
def test_decimals_that_differ_only_by_rounding_still_tie(index, metric, offset):
    x = (offset * 10 + np.arange(1.0, 40)[:, None]) / 10
    with forced(index):
        predicted = KNNRegressor(1, metric=metric).fit(x[::2], np.arange(20)).predict(x[1::2])
    assert predicted.tolist() == (np.arange(19) + 0.5).tolist()


def test_whole_numbers_are_exact_however_large():
    X = np.array([[1.7e15, 0.001], [1.7e15, 0.002], [1.7e15 + 1, 0]])
    model = KNNRegressor(1, metric="euclidean").fit(X, [1, 2, 3])
    assert model.predict([[1.7e15, 0], [1.7e15 - 60, 0]]).tolist() == [1, 1]


@pytest.mark.parametrize("form", [np.asarray, lambda X: pd.DataFrame(X, copy=False)])
def test_a_model_owns_a_large_table_too(form):
    X, y = np.random.default_rng(0).normal(size=(11_000, 100)), np.arange(11_000.0)
    query, model = X[[5]], KNNRegressor(1, metric="euclidean").fit(form(X), y)
    X[:], y[:] = 0, 0
    assert model.predict(query) == [5]


@pytest.mark.parametrize(
    ("X", "y"), [([[0]], ["x"]), ([[0], [np.inf]], ["x", "y"]), ([[0], [0]], ["x", "y"])]
)
def test_a_refused_refit_leaves_the_model_as_it_was(X, y):
    model = KNNClassifier(2, metric="cosine", weights="inverse").fit([[-1], [1]], ["a", "b"])
    with pytest.raises(ValueError):
        model.fit(X, y)
    assert model.predict([[-3], [2]]).tolist() == model.classes_.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    "change", [{"metric": "manhattan"}, {"p": 3}, {"scale": "range"}, {"feature_weights": [1, 0]}]
)
def test_a_metric_changed_after_fit_asks_for_a_new_fit(change):
    X, y = [[0, 3], [2, 2]], [1, 2]
    model = KNNRegressor(1, metric="minkowski").fit(X, y).set_params(**change)
    for ask in (model.predict, model.kneighbors, model.explain):
        with pytest.raises(ValueError, match=f"{next(iter(change))} is now .* fit"):
            ask([[0, 0]])
    assert model.fit(X, y).predict([[0, 3]]) == [1]


def test_the_vote_may_change_after_fit():
    model = KNNRegressor(1, feature_weights=np.ones(1)).fit([[0], [3]], [0, 6])
    model.set_params(k=2, weights="inverse", feature_weights=[1])
    assert model.predict([[1]]) == pytest.approx([2])


def test_numbered_columns_are_matched_by_their_numbers():
    X = pd.DataFrame([[0, 9], [9, 0]])
    model = KNNRegressor(1).fit(X, [1, 2])
    assert model.predict(X[[1, 0]]).tolist() == [1, 2]
    assert KNNRegressor(1).fit(X[[1, 0]], [1, 2]).predict(X).tolist() == [1, 2]
    with pytest.raises(ValueError, match=r"lacks the columns \[0\]"):
        model.predict(X.set_axis([1, 2], axis="columns"))
    weighed = KNNRegressor(1, feature_weights=pd.Series([3, 5])).fit(X[[1, 0]], [1, 2])
    assert weighed.feature_weights_.tolist() == [5, 3]


@pytest.mark.parametrize("form", [list, tuple, pd.Series, lambda y: np.array(y, dtype=object)])
@pytest.mark.parametrize("labels", [[1, "1"], [True, 1], [1.0, "1.0"], [b"a", "a"]])
def test_labels_of_two_types_never_merge(form, labels):
    with pytest.raises(ValueError, match="mixes"):
        KNNClassifier(1).fit([[0], [1]], form(labels))


@pytest.mark.parametrize(
    ("keyword", "module", "name"),
    [
        *(("metric", metrics, kind.name) for kind in named_metrics.METRICS[:8]),
        *(("weights", kernels, name) for name in FORMULAS),
        *(
            ("feature_weights", feature_weights, name)
            for name in ("information_gain", "gain_ratio")
        ),
    ],
)
def test_a_formula_of_ours_means_the_same_as_its_name(keyword, module, name):
    X, y = datasets.penguins(["bill length (mm)", "body mass (g)"])
    by_name, by_formula = (
        KNNClassifier(9, p=3, **{keyword: value}).fit(X[::2], y[::2]).predict_proba(X[1::2])
        for value in (name, getattr(module, name))
    )
    assert by_name.tolist() == by_formula.tolist()


@pytest.mark.parametrize("setting", [{"weights": lambda d, h: d}, {"metric": lambda x, z, p: 0}])
def test_an_own_function_that_needs_more_arguments_is_refused(setting):
    with pytest.raises(ValueError, match="is given only"):
        KNNRegressor(1, **setting).fit([[0]], [0])


def sizes(*values, order=("XS", "S", "M", "L", "XL")):
    return pd.DataFrame({"size": pd.Categorical(values, order, ordered=True)})


@pytest.mark.parametrize("metric", ["mixed", "overlap", "euclidean"])
def test_an_ordered_category_counts_by_its_rank(metric):
    model = KNNRegressor(1, metric=metric).fit(sizes("XS", "S", "L"), [1, 2, 4])
    for query in sizes("XL", "M"), [["XL"], ["M"]], sizes("XL", "M", order=["XL", "M"]):
        assert model.predict(query).tolist() == [4, 3]
    assert model.explain([["XL"]])["size"].tolist() == ["L"]
    with pytest.raises(ValueError, match="'XXL' has no rank"):
        model.predict(sizes("XXL", order=["XL", "XXL"]))


@pytest.mark.parametrize("dtype", [bool, "boolean", object])
def test_booleans_are_0_and_1_under_the_plain_metrics(dtype):
    X = pd.get_dummies(pd.Series(list("abb"))).astype(dtype).assign(never=False, x=[0, 0, 3])
    model = KNNRegressor(3, metric="manhattan").fit(X, [1, 2, 3])
    for query in [[False, True, True, 0]], [[0, 1, 1, 0]]:
        assert model.kneighbors(query)[0].tolist() == [[1, 3, 4]]


@pytest.mark.parametrize("columns", [["bill length (mm)", "body mass (g)"], None])
def test_one_query_passes_through_the_formulas(columns):
    X, y = datasets.penguins(columns or ["bill length (mm)", "island"])
    model, query, entered = KNNClassifier().fit(X, y), X[:1], set()

    def note(frame, event, _):
        path = Path(frame.f_code.co_filename)
        if event == "call" and path.is_relative_to(Path(knnlab.__file__).parent):
            entered.add(f"{path.stem}.{frame.f_code.co_qualname}")

    sys.setprofile(note)
    try:
        model.predict(query)
    finally:
        sys.setprofile(None)
    assert {"metrics.mixed", "metrics.differences", "voting.tally"} <= entered


def test_a_new_metric_needs_only_a_name_and_a_formula(monkeypatch):
    class Canberra(Metric):
        name = "canberra"

        @staticmethod
        def formula(x, z, weights):
            return metrics.total(np.abs(x - z) / (np.abs(x) + np.abs(z)), weights)

    monkeypatch.setattr(named_metrics, "METRICS", (*named_metrics.METRICS, Canberra))
    X, Q = np.split(np.random.default_rng(0).normal(size=(900, 3)), [800])
    model = KNNRegressor(metric="canberra", feature_weights=[1, 2, 3]).fit(X, X[:, 0])
    expected = np.sort(cdist(Q, X, "canberra", w=[1, 2, 3]))[:, :5]
    assert model.kneighbors(Q)[0] == pytest.approx(expected)
