"""At sizes where the shortcuts switch on by themselves, they still find the exact neighbors."""

import multiprocessing
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from statsmodels.nonparametric.smoothers_lowess import lowess

from knnlab import KNNClassifier, KNNRegressor, search
from knnlab.search.blocks import in_blocks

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
    monkeypatch.setattr(search.scan, "LARGEST_TABLE", 2**18)
    together = model.fit(X[:5000], y[:5000]).predict_proba(X[5000:])
    monkeypatch.setattr(search, "WORTH_ESTIMATING", np.inf)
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


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_few_queries_on_a_wide_table_equal_scipys(kind, order):
    X, Q = np.split(awkward(kind, np.random.default_rng(0), (4012, 300)), [4000])
    model = KNNRegressor(metric="euclidean").fit(np.asarray(X, order=order), X[:, 0])
    expected = np.sort(cdist(Q, X))[:, :5]
    assert np.allclose(model.kneighbors(Q)[0], expected, rtol=1e-7, atol=0)


@pytest.mark.parametrize("settings", [{}, {"weights": "tricube", "bandwidth": "next"}])
def test_a_few_queries_that_tie_with_every_row_get_their_own_answers(settings):
    X, Q = np.split(np.random.default_rng(0).normal(size=(2400, 4)), [2000])
    Q[[7, 300]], y = np.nan, X.sum(axis=1)
    model = KNNRegressor(**settings).fit(X, y)
    predicted = model.predict(Q)
    assert predicted[[7, 300]] == pytest.approx(y.mean())
    assert predicted[::20] == pytest.approx([model.predict([query])[0] for query in Q[::20]])
    assert model.kneighbors(Q)[1][[7, 300]].tolist() == [[0, 1, 2, 3, 4]] * 2


@pytest.mark.parametrize("k_counts", ["rows", "distances"])
def test_very_uneven_weights_lose_no_neighbor(k_counts, monkeypatch):
    random = np.random.default_rng(2)
    X, Q = np.split(random.integers(6, size=(5500, 5)), [5000])
    y, weights = random.integers(3, size=len(X)), np.array([1, 1e-2, 1e-4, 1e-5, 1e-6])
    monkeypatch.setattr(search.scan, "LARGEST_TABLE", 2**17)
    model = KNNClassifier(4, metric="overlap", feature_weights=weights, k_counts=k_counts)
    shares = model.fit(X.astype(str), y).predict_proba(Q.astype(str))
    for query, found in zip(Q, shares, strict=True):
        distances = ((query != X) @ weights).round(9)
        radius = (np.sort if k_counts == "rows" else np.unique)(distances)[3]
        assert found == pytest.approx(np.eye(3)[y[distances <= radius]].mean(axis=0))


def test_among_many_copies_the_first_in_training_order_are_listed():
    X = np.random.default_rng(0).integers(3, size=(3000, 2))
    Q = np.array([[0, 0], [0.5, 2], [1, 1.2]])
    _, rows = KNNRegressor(metric="euclidean").fit(X, X[:, 0]).kneighbors(Q, 9)
    assert rows.tolist() == np.argsort(cdist(Q, X), kind="stable")[:, :9].tolist()


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("bandwidth", [0.15, 3])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_many_local_lines_at_once_equal_least_squares(columns, bandwidth, offset):
    random = np.random.default_rng(0)
    X, Q = np.split(random.uniform(0, 5, (2060, columns)) + offset, [2000])
    y = np.exp(4 * (X[:, 0] - offset)) + random.normal(size=len(X))
    settings = {"metric": "euclidean", "weights": "gaussian", "bandwidth": bandwidth, "degree": 1}
    for query, height in zip(Q, KNNRegressor(None, **settings).fit(X, y).predict(Q), strict=True):
        roots = np.exp(-(((X - query) / bandwidth) ** 2).sum(axis=1) / 4)
        design = np.column_stack([np.ones(len(X)), X - query]) * roots[:, None]
        assert height == pytest.approx(np.linalg.lstsq(design, y * roots)[0][0], rel=1e-9)


@pytest.mark.parametrize("count", [8, 900])  # queries far apart, and queries that share a window
def test_windows_on_a_line_equal_statsmodels(count):
    random = np.random.default_rng(0)
    x, at = np.split(random.uniform(0, 10, 3000 + count), [3000])
    y = np.sin(x) + random.normal(size=len(x))
    model = KNNRegressor(900, weights="tricube", bandwidth="kth", degree=1).fit(x[:, None], y)
    assert model.predict(at[:, None]) == pytest.approx(lowess(y, x, 0.3, it=0, xvals=at))


@pytest.mark.parametrize("layout", ["by rows", "by columns", "a slice"])
@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e200])
@pytest.mark.parametrize("cell", [(0, 0), (-1, -1)])
def test_a_bad_number_is_found_in_a_large_table(layout, bad, cell):
    X = np.ones((25_001, 62), order="F" if layout == "by columns" else "C")
    X = X[:, 1:] if layout == "a slice" else X
    X[cell] = bad
    with pytest.raises(ValueError, match=f"Column {cell[1] % X.shape[1]} "):
        KNNRegressor(metric="euclidean").fit(X, np.ones(len(X)))


def starts_of_parts(count):
    return in_blocks(abs, count, size=1, threads=2).tolist()


def test_an_error_in_one_part_of_the_work_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_blocks(lambda block: [1 / (block.item() - 7)], 12, size=1, threads=2)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
def test_work_is_shared_in_order_also_after_a_fork():
    assert starts_of_parts(12) == list(range(12))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(starts_of_parts, [12]).get(60) == list(range(12))
