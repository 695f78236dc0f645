"""Numeric data, against scikit-learn and statsmodels."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from statsmodels.nonparametric.kernel_regression import KernelReg
from statsmodels.nonparametric.smoothers_lowess import lowess

from benchmarks.measure import Race, hold
from knnlab import KNNClassifier, KNNRegressor, cross_validate, datasets
from knnlab.table import Array

# Rows and queries.
SIZES = [(150, 1), (150, 40_000), (3000, 1000), (20_000, 100), (100_000, 1), (100_000, 5000)]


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


def prediction_race(rows: int, columns: int, queries: int, metric: str = "euclidean") -> Race:
    (X, y), (Q, _) = blobs(rows, columns), blobs(queries, columns, seed=1)
    # Left out: a tree on many columns and a scan of 100,000 rows in two, which lose by far.
    algorithms = ["kd_tree", "ball_tree"] * (columns <= 8 and metric != "cosine")
    algorithms += ["brute"] * (columns > 2 or rows * queries < 1e8)
    peers = {
        f"{name}, n_jobs={jobs}": KNeighborsClassifier(metric=metric, algorithm=name, n_jobs=jobs)
        for name in algorithms
        for jobs in ([1] if name == "brute" else [1, -1])  # brute force uses every core anyway
    }
    return Race(
        f"{rows:,} × {columns}, {queries:,} {'query' if queries == 1 else 'queries'}"
        + f", {metric}" * (metric != "euclidean"),
        partial(fit_and_predict, KNNClassifier(metric=metric), X, y, Q),
        {way: partial(fit_and_predict, model, X, y, Q) for way, model in peers.items()},
        equal,
    )


def predicting() -> None:
    """Fit and predict on numbers, against scikit-learn's fastest algorithm."""
    shapes = [(rows, columns, queries) for columns in (2, 8, 64, 784) for rows, queries in SIZES]
    shapes += [(100_000, 2, 40_000), (100_000, 64, 40_000), (100_000, 784, 100), (20_000, 784, 5)]
    races = [partial(prediction_race, *shape) for shape in shapes]
    races += [partial(prediction_race, 20_000, 30, 2000, name) for name in ("manhattan", "cosine")]
    hold("Fit and predict on numbers, against scikit-learn", (race() for race in races))


def sweep_race(name: str, count: int, cv: Any) -> Race:
    X, y = (part.to_numpy()[:count] for part in datasets.digits())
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
    races = [
        sweep_race("1,797 digits, 10 folds", 1797, folds),
        sweep_race("100 digits, leave-one-out", 100, LeaveOneOut()),
    ]
    hold("Cross-validation of k = 1 to 50, against GridSearchCV", races)


def curve(count: int, columns: int = 1, seed: int = 0) -> tuple[Array, Array]:
    random = np.random.default_rng(seed)
    X = (
        np.sort(random.uniform(0, 10, (count, columns)), axis=0)
        if columns == 1
        else random.uniform(0, 10, (count, columns))
    )
    return X, np.sin(X).sum(axis=1) + random.normal(0, 0.3, count)


def gaussian_races() -> Iterator[Race]:
    for rows, columns, queries in [
        (200, 1, 200),
        (2000, 1, 2000),
        (20_000, 1, 1000),
        (5000, 3, 1000),
    ]:
        (X, y), (Q, _) = curve(rows, columns), curve(queries, columns, seed=1)
        for degree, kind in enumerate(["lc", "ll"]):
            model = KNNRegressor(
                None, metric="euclidean", weights="gaussian", bandwidth=0.8, degree=degree
            )

            def theirs(X: Array = X, y: Array = y, Q: Array = Q, kind: str = kind) -> Array:
                columns = X.shape[1]
                return KernelReg(y, X, "c" * columns, kind, bw=[0.8] * columns).fit(Q)[0]

            name = f"{rows:,} × {columns}, {queries:,} queries, degree {degree}"
            yield Race(name, partial(fit_and_predict, model, X, y, Q), {"": theirs}, equal)


def lowess_races() -> Iterator[Race]:
    for rows, k in [(200, 40), (2000, 20), (2000, 600), (20_000, 200), (10_000, 3000)]:
        X, y = curve(rows)
        model = KNNRegressor(k, metric="euclidean", weights="tricube", bandwidth="kth", degree=1)
        theirs = partial(lowess, y, X[:, 0], k / rows, it=0, is_sorted=True, return_sorted=False)
        yield Race(
            f"{rows:,} rows, k = {k:,}",
            partial(fit_and_predict, model, X, y, X),
            {"": theirs},
            equal,
        )


def smoothing() -> None:
    """Kernel regression and local lines, against statsmodels."""
    hold("Gaussian kernel regression, against statsmodels' KernelReg", gaussian_races())
    hold("Tricube local lines, against statsmodels' lowess with it=0", lowess_races())
