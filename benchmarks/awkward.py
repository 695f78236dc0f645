"""Input on which a shortcut could collapse, against scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, normalize

from benchmarks.measure import Race, duration, hold, print_header, print_row, run
from benchmarks.numeric import SEED, blobs, documents, fit_and_predict
from knnlab import KNNClassifier
from knnlab.core.table import Array


def share_equal(ours: Array, theirs: Array) -> str:
    """scikit-learn takes k of the tied rows, and we take all, so many answers may differ."""
    return f"{np.mean(ours == theirs):.0%} equal"


def race(name: str, metric: str, X: Any, Q: Any, *first_steps: Any) -> Race:
    y = np.random.default_rng(SEED).integers(3, size=X.shape[0])
    theirs = {"mixed": "euclidean", "overlap": "euclidean"}.get(metric, metric)
    peers = {
        f"n_jobs={jobs}": make_pipeline(
            *first_steps, KNeighborsClassifier(metric=theirs, n_jobs=jobs)
        )
        for jobs in (1, -1)
    }
    return Race(
        f"{name}, {metric}",
        partial(fit_and_predict, KNNClassifier(metric=metric), X, y, Q),
        {way: partial(fit_and_predict, peer, X, y, Q) for way, peer in peers.items()},
        share_equal,
    )


def numbers() -> Iterator[Race]:
    random = np.random.default_rng(SEED)
    X = blobs(22_000, 20, SEED)[0]
    X[:, 0] = random.choice([0, 100_000], len(X))
    yield race("20 columns, one of them 0 or 100,000", "euclidean", X[:20_000], X[20_000:])
    X[:, 0] = 1.7e9 + random.uniform(0, 3e7, len(X))
    yield race("20 columns, one of them a time stamp", "euclidean", X[:20_000], X[20_000:])
    X = blobs(22_000, 20, SEED)[0]
    X[0] = 1e9
    yield race("20 columns, and one far row", "mixed", X[:20_000], X[20_000:], MinMaxScaler())
    X = (random.random((11_000, 300)) < 0.01).astype(float)
    yield race("300 columns, nearly all 0", "euclidean", X[:10_000], X[10_000:])
    X = random.integers(1, 6, (42_000, 8)).astype(float)
    yield race("8 ratings from 1 to 5", "chebyshev", X[:40_000], X[40_000:])
    yield race(
        "2 ratings, queries between them", "euclidean", X[:, :2], 5 * random.random((5000, 2))
    )


def texts() -> Iterator[Race]:
    random = np.random.default_rng(SEED)
    X, usual = documents(20_000, 12, SEED), documents(1000, 12, SEED + 1)
    words = random.integers(20_000, 30_000, 1000, dtype=np.int32)
    cells = np.arange(1000, dtype=np.int32), words
    rare = csr_array((np.ones(1000), cells), shape=usual.shape)
    long = vstack([X, csr_array(normalize(random.random((1, 30_000))))], format="csr")
    yield race("queries of one rare word", "cosine", X, rare)
    yield race("queries of one rare word", "euclidean", X, rare)
    yield race("empty queries", "cosine", X, csr_array(usual.shape))
    yield race("one long document", "cosine", long, usual)
    yield race("one long document, rare words", "cosine", long, rare)


def names(rows: int, *value_counts: int, seed: int = SEED) -> pd.DataFrame:
    codes = np.random.default_rng(seed).integers(value_counts, size=(rows, len(value_counts)))
    return pd.DataFrame(codes).map("v{}".format)


def categories() -> Iterator[Race]:
    one_hot = OneHotEncoder(handle_unknown="ignore")
    X, Q = names(20_000, 8000, 8000), names(2000, 16_000, 16_000, seed=SEED + 1)
    yield race("2 columns of 8,000 values, half of them unseen", "mixed", X, Q, one_hot)
    X, Q = names(20_000, 8000, 2), names(2000, 16_000, 2, seed=SEED + 1)
    yield race("a column of 8,000 values and one of 2", "overlap", X, Q, one_hot)


def awkward() -> None:
    """Huge columns, rare words and unseen values, against scikit-learn."""
    hold("Awkward input, against scikit-learn", [*numbers(), *texts(), *categories()])
    print_header("MVDM with 3,000 values a column and 50 classes", "Rows", "Time", "Peak MB")
    for rows in (10_000, 30_000, 90_000):
        X, Q = names(rows, 3000, 3000, 3000), names(1000, 3000, 3000, 3000, seed=SEED + 1)
        y = np.random.default_rng(SEED).integers(50, size=rows)
        done = run(partial(fit_and_predict, KNNClassifier(metric="mvdm"), X, y, Q))
        print_row(f"{rows:,}", duration(done.seconds), f"{done.megabytes:.0f}")
