"""At sizes where the shortcuts switch on by themselves, they still find the exact neighbors."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from indexes import forced
from scipy.spatial.distance import cdist

from knnlab import KNNClassifier, KNNRegressor, search

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def awkward(kind, random, shape):
    numbers = random.normal(size=shape)
    if kind == "one far row":
        numbers[0] = 1e12
    elif kind == "one absurdly far row":
        numbers[[7, -1]] = 1e60
    elif kind == "two far clusters":
        numbers[::2] += 1e6
    elif kind == "grid":
        numbers = numbers.round()
    return {"offset": numbers + 1e9, "tiny": numbers * 1e-30, "huge": numbers * 1e30}.get(
        kind, numbers
    )


KINDS = [
    "offset",
    "tiny",
    "huge",
    "one far row",
    "one absurdly far row",
    "two far clusters",
    "grid",
]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("columns", [2, 20])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev", "minkowski", "mixed"])
def test_distances_equal_scipys(metric, columns, kind):
    X, Q = np.split(awkward(kind, np.random.default_rng(0), (1750, columns)), [1500])
    if metric == "mixed":
        expected = cdist(Q, X, w=np.ptp(X, axis=0) ** -2)
    elif metric == "minkowski":
        expected = cdist(Q, X, metric, p=4)
    else:
        expected = cdist(Q, X, metric.replace("manhattan", "cityblock"))
    distances, rows = KNNRegressor(metric=metric, p=4).fit(X, X[:, 0]).kneighbors(Q, 7)
    assert np.allclose(distances, np.sort(expected)[:, :7], rtol=1e-7, atol=0)
    assert np.allclose(distances, np.take_along_axis(expected, rows, 1), rtol=1e-7, atol=0)


@pytest.mark.parametrize("columns", [2, 20])
def test_cosine_distances_equal_scipys(columns):
    X, Q = np.split(np.random.default_rng(0).normal(size=(1750, columns)), [1500])
    distances, _ = KNNRegressor(metric="cosine").fit(X, X[:, 0]).kneighbors(Q, 7)
    assert distances == pytest.approx(np.sort(cdist(Q, X, "cosine"))[:, :7], abs=1e-12)


@pytest.mark.parametrize("metric", ["mixed", "overlap", "mvdm"])
@pytest.mark.parametrize("k_counts", ["rows", "distances"])
@pytest.mark.parametrize("numeric_columns", [0, 3])
@pytest.mark.parametrize("feature_weights", [None, "gain_ratio"])
def test_estimates_lose_no_neighbor(
    metric, k_counts, numeric_columns, feature_weights, monkeypatch
):
    random = np.random.default_rng(1)
    X = pd.DataFrame(
        {size: random.integers(size, size=6000).astype(str) for size in (3, 9, 40, 500)}
    )
    for name in "xyz"[:numeric_columns]:
        X[name] = random.integers(20, size=len(X))
    y = (X[9].astype(int) + random.integers(2, size=len(X))) % 4
    X = X.mask(random.random(X.shape) < 0.02)
    model = KNNClassifier(3, metric=metric, k_counts=k_counts, feature_weights=feature_weights)
    monkeypatch.setattr(search.groups, "WORTH_A_GROUP", 50_000)
    together = model.fit(X[:5000], y[:5000]).predict_proba(X[5000:])
    monkeypatch.setattr(search, "WORTH_ESTIMATES", np.inf)
    assert together[::100] == pytest.approx(model.predict_proba(X[5000::100]))


@pytest.mark.parametrize("kind", ["spread out", "all distinct but tied", "all the same"])
def test_memory_does_not_grow_as_rows_times_queries(kind):
    random, count = np.random.default_rng(0), 6000
    X, Q = random.normal(size=(2, count, 12))
    if kind == "all distinct but tied":
        X, Q = np.split(np.arange(2 * count).astype(str).reshape(-1, 1), 2)
    elif kind == "all the same":
        X = np.ones_like(X)
    tracemalloc.start()
    KNNClassifier().fit(X, np.arange(count) % 3 == 0).predict(Q)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < count * count * 8 / 2


def test_a_group_knows_values_that_only_other_groups_hold():
    # "z" occurs only beside "q". It predicts class 1, as "b" does, so "b" is its nearest in "p".
    rows = [["p", "a", "x"], ["p", "b", "y"], ["q", "z", "x"]]
    model = KNNClassifier(1, metric="mvdm", feature_weights=[9, 1, 0.1]).fit(rows, [0, 1, 1])
    with forced("estimates"):
        distances, nearest = model.kneighbors([["p", "z", "x"]])
    assert (nearest.item(), distances.item()) == (1, pytest.approx(0.1))
