"""Numeric data, against scikit-learn."""

import os
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.preprocessing import normalize

from benchmarks.measure import Race, hold
from knnlab import KNNClassifier, KNNRegressor, cross_validate, datasets
from knnlab.core.table import Array

SEED = int(os.environ.get("SHAPES", 11))  # set SHAPES to another number for other shapes
MOST_WORK = 3e10  # about rows × queries × columns, so that a race takes seconds at most


def blobs(count: int, columns: int, seed: int = 0) -> tuple[Array, Array]:
    """Two overlapping classes, so that at an odd k no tie rule comes into play."""
    random = np.random.default_rng(seed)
    y = random.integers(2, size=count)
    return random.normal(size=(count, columns)) + y[:, None] / columns**0.5, y


def fit_and_predict(model: Any, X: Any, y: Any, Q: Any) -> Array:
    return model.fit(X, y).predict(Q)


def equal(ours: Array, theirs: Array) -> str:
    np.testing.assert_allclose(ours, theirs, rtol=1e-7, atol=1e-9)
    return "equal"


def peers_for(rows: int, columns: int, queries: int, metric: str) -> dict[str, dict[str, Any]]:
    """Left out: a tree on many columns and a long scan in two, which lose by far."""
    algorithms = ["kd_tree", "ball_tree"] * (columns <= 8 and metric != "cosine")
    algorithms += ["brute"] * (columns > 2 or rows * queries < 1e8)
    return {
        f"{name}, n_jobs={jobs}": {"metric": metric, "algorithm": name, "n_jobs": jobs}
        for name in algorithms
        for jobs in ([1] if name == "brute" else [1, -1])  # brute force uses every core anyway
    }


def shape_name(rows: int, columns: int, queries: int) -> str:
    return f"{rows:,} × {columns}, {queries:,} {'query' if queries == 1 else 'queries'}"


def shapes(count: int, columns: list[int], seed: int) -> list[tuple[int, int, int]]:
    """Rows, columns and queries drawn at random, leaving out the tiny jobs and the longest."""
    random, drawn = np.random.default_rng([SEED, seed]), []
    while len(drawn) < count:
        width = columns[len(drawn) % len(columns)]
        rows, queries = np.exp(random.uniform(np.log([150, 1]), np.log([200_000, 40_000])))
        if 8e8 < rows * (queries + 30) * (width + 40) < MOST_WORK:
            drawn.append((int(rows), width, int(queries)))
    return sorted(drawn, key=lambda shape: shape[1])


def prediction_race(rows: int, columns: int, queries: int) -> Race:
    (X, y), (Q, _) = blobs(rows, columns), blobs(queries, columns, seed=1)
    return Race(
        shape_name(rows, columns, queries),
        partial(fit_and_predict, KNNClassifier(metric="euclidean"), X, y, Q),
        {
            way: partial(fit_and_predict, KNeighborsClassifier(**settings), X, y, Q)
            for way, settings in peers_for(rows, columns, queries, "euclidean").items()
        },
        equal,
    )


def predicting() -> None:
    """Fit and predict on numbers, against scikit-learn's fastest algorithm."""
    races = (prediction_race(*shape) for shape in shapes(24, [2, 5, 12, 50, 200, 784], seed=0))
    hold("Fit and predict on shapes drawn at random, against scikit-learn", races)


# Our settings, scikit-learn's, and the form of the table.
VARIATIONS: dict[str, tuple[dict[str, Any], dict[str, Any], Callable[[Array], Any]]] = {
    "k = 1": ({"k": 1}, {"n_neighbors": 1}, np.asarray),
    "k = 50": ({"k": 50}, {"n_neighbors": 50}, np.asarray),
    "inverse weights": ({"weights": "inverse"}, {"weights": "distance"}, np.asarray),
    "DataFrame": ({}, {}, pd.DataFrame),
    "float32": ({}, {}, partial(np.asarray, dtype=np.float32)),
    "manhattan": ({"metric": "manhattan"}, {}, np.asarray),
    "cosine": ({"metric": "cosine"}, {}, np.asarray),
}


def variation(name: str, rows: int, columns: int, queries: int) -> Race:
    """Regression, so that no tie rule comes into play."""
    ours, theirs, form = VARIATIONS[name]
    model = KNNRegressor(**{"metric": "euclidean", **ours})
    (X, _), (Q, _) = blobs(rows, columns), blobs(queries, columns, seed=1)
    data = form(X), np.sin(X[:, 0]), form(Q)
    return Race(
        f"{shape_name(rows, columns, queries)}, {name}",
        partial(fit_and_predict, model, *data),
        {
            way: partial(fit_and_predict, KNeighborsRegressor(**theirs, **settings), *data)
            for way, settings in peers_for(rows, columns, queries, model.metric).items()
        },
        equal,
    )


def varying() -> None:
    """Other values of k, weights, metrics and forms of table, against scikit-learn."""
    races = (
        variation(name, rows, columns, queries // 10 + 1 if name == "manhattan" else queries)
        for seed, name in enumerate(VARIATIONS, 1)
        for rows, columns, queries in shapes(3, [10, 64, 500], seed)
    )
    hold("Regression with other settings, against scikit-learn", races)


def documents(count: int, length: int, seed: int) -> Any:
    """Made-up word counts, in which a few words are common and most are rare."""
    random = np.random.default_rng(seed)
    words = np.exp(random.uniform(np.log(10), np.log(30_000), count * length)).astype(np.int32)
    cells = np.repeat(np.arange(count, dtype=np.int32), length), words
    return normalize(csr_array((random.random(len(words)), cells), shape=(count, 30_000)))


def sparse_race(metric: str, rows: int, length: int, queries: int) -> Race:
    data = documents(rows, length, 0), np.sin(np.arange(rows)), documents(queries, length, 1)
    return Race(
        f"{rows:,} rows of {length} words, {queries:,} queries, {metric}",
        partial(fit_and_predict, KNNRegressor(metric=metric), *data),
        {
            f"n_jobs={jobs}": partial(
                fit_and_predict, KNeighborsRegressor(metric=metric, n_jobs=jobs), *data
            )
            for jobs in (1, -1)
        },
        equal_unless_tied,
    )


def equal_unless_tied(ours: Array, theirs: Array) -> str:
    """A query that shares a word with fewer than k rows is equally far from all the others."""
    differing = np.count_nonzero(~np.isclose(ours, theirs))
    assert differing <= len(ours) / 50
    return f"{differing} differ"


def sparse() -> None:
    """Sparse rows, against scikit-learn."""
    sizes = [(3000, 12, 1000), (10_000, 100, 500), (60_000, 30, 50)]
    races = (
        sparse_race(name, *size) for name in ("cosine", "euclidean", "manhattan") for size in sizes
    )
    hold("Fit and predict on sparse rows, against scikit-learn", races)


def faiss_race(rows: int, columns: int, queries: int) -> Race:
    import faiss

    X, Q = (
        blobs(count, columns, seed)[0].astype(np.float32)
        for seed, count in enumerate([rows, queries])
    )

    def theirs() -> Array:
        index = faiss.IndexFlatL2(columns)
        index.add(X)
        return index.search(Q, 5)[1]

    def nearly_equal(our_rows: Array, their_rows: Array) -> str:
        differing = (np.sort(our_rows) != np.sort(their_rows)).any(axis=1).sum()
        assert differing <= 1 + queries / 100
        return f"{differing} differ; Faiss decides in float32"

    model = KNNRegressor(metric="euclidean")
    name = shape_name(rows, columns, queries)
    return Race(name, lambda: model.fit(X, X[:, 0]).kneighbors(Q)[1], {"": theirs}, nearly_equal)


def vectors() -> None:
    """The five nearest float32 rows, against Faiss's exact index."""
    if not find_spec("faiss"):
        raise FileNotFoundError('Faiss is not installed. Use pip install ".[faiss]".')
    races = (faiss_race(*shape) for shape in shapes(12, [8, 50, 384, 784], seed=20))
    hold("kneighbors, against Faiss's IndexFlatL2", races)


def product_race(rows: int, columns: int, queries: int) -> Race:
    (X, y), (Q, _) = blobs(rows, columns), blobs(queries, columns, seed=1)
    x, q = X.astype(np.float32), Q.astype(np.float32)
    out = np.empty((min(queries, 1000), rows), dtype=np.float32)

    def multiply() -> None:
        for part in np.array_split(q, -(-queries // len(out))):
            np.matmul(part, x.T, out=out[: len(part)])

    ours = partial(fit_and_predict, KNNClassifier(metric="euclidean"), X, y, Q)
    return Race(shape_name(rows, columns, queries), ours, {"": multiply}, lambda *_: "")


def multiplying() -> None:
    """Wide tables, against the float32 matrix product alone."""
    wide = [(20_000, 784, 3000), (60_000, 384, 2500), (4000, 1536, 8000), (50_000, 784, 700)]
    hold("Fit and predict, against the bare product", (product_race(*shape) for shape in wide))


def sweep_race(name: str, X: Array, y: Array, cv: Any) -> Race:
    ks = list(range(1, 51))

    def ours() -> Array:
        scores = cross_validate(KNNClassifier(metric="euclidean"), X, y, cv=cv, k=ks)
        return scores.groupby("k")["error"].mean().to_numpy()

    def theirs(jobs: int) -> Array:
        peer = KNeighborsClassifier(algorithm="brute")
        search = GridSearchCV(peer, {"n_neighbors": ks}, cv=cv, n_jobs=jobs, refit=False)
        return 1 - search.fit(X, y).cv_results_["mean_test_score"]

    def close(our_errors: Array, their_errors: Array) -> str:
        # One neighbor cannot tie. Beyond that, the two settle tied votes differently.
        np.testing.assert_allclose(our_errors[0], their_errors[0], atol=1e-12)
        rows = np.abs(our_errors - their_errors).max() * len(y)
        return f"equal at k = 1; up to {rows:.0f} rows apart at other k"

    return Race(name, ours, {f"n_jobs={jobs}": partial(theirs, jobs) for jobs in (1, -1)}, close)


def sweeping() -> None:
    """cross_validate for k = 1 to 50, against GridSearchCV."""
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    X, y = (part.to_numpy() for part in datasets.digits())
    races = [
        sweep_race("1,797 digits, 10 folds", X, y, folds),
        sweep_race("500 × 4, 10 folds", *blobs(500, 4), folds),
        sweep_race("6,000 × 20, 10 folds", *blobs(6000, 20), folds),
        sweep_race("2,500 × 100, 10 folds", *blobs(2500, 100), folds),
    ]
    hold("Cross-validation of k = 1 to 50, against GridSearchCV", races)
