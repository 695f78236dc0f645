"""Sparse rows, texts and tables of distances follow the same rules as a table of numbers."""

import pickle
import tracemalloc

import by_the_book
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indexes import INDEXES, forced
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from knnlab import KNNClassifier, KNNRegressor, cross_validate, datasets, metrics, prototypes

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PLAIN = ["euclidean", "manhattan", "cosine"]
seeds = st.integers(0, 10**6)


def some_votes(random):
    return {
        "k": int(random.integers(1, 6)),
        "k_counts": str(random.choice(["rows", "distances"])),
        "weights": str(random.choice(["uniform", "uniform", "inverse", "linear", "tricube"])),
        "bandwidth": str(random.choice(["diameter", "kth", "next"])),
    }


@pytest.mark.parametrize("index", ["exact", "scan", "crowds"])
@settings(max_examples=40)
@given(seeds, st.sampled_from(PLAIN))
def test_sparse_rows_give_the_answers_of_dense_ones(index, seed, metric):
    random = np.random.default_rng(seed)
    X = random.integers(-2, 3, (40, 5)) * (random.random((40, 5)) < 0.4) / 10
    X[~X.any(axis=1), 0] = metric == "cosine"
    y, weights = random.integers(3, size=30), random.choice([0.5, 1, 2], 5)
    model = KNNClassifier(metric=metric, feature_weights=weights, **some_votes(random))
    shares, winners = model.fit(X[:30], y).predict_proba(X[30:]), model.predict(X[30:])
    assert model.predict(sparse.coo_matrix(X[30:])).tolist() == winners.tolist()
    with forced(index):
        model.fit(sparse.csc_matrix(X[:30]), y)
        assert model.predict_proba(sparse.csr_array(X[30:])) == pytest.approx(shares)
        assert model.predict(X[30:]).tolist() == winners.tolist()


@pytest.mark.parametrize("metric", PLAIN)
def test_wide_sparse_rows_equal_scikit_learns_and_stay_sparse(metric):
    random = np.random.default_rng(0)
    cells = np.repeat(np.arange(2200), 30), random.zipf(1.2, 66_000) % 500_000
    rows = sparse.csr_array((random.random(66_000), cells), shape=(2200, 500_000))
    rows.sum_duplicates()  # SciPy 1.13 keeps repeated cells, which scikit-learn does not expect.
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    X, Q = rows[:2000], rows[2000:]
    tracemalloc.start()
    model = KNNRegressor(metric=metric).fit(X, np.arange(2000))
    distances, table = model.kneighbors(Q)[0], model.explain(Q[[0]])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert distances == pytest.approx(np.sort(pairwise_distances(Q, X, metric=metric))[:, :5])
    assert list(table) == ["target", "distance", "weight"]
    assert peak < 100e6  # the queries alone would take 800 MB


TEXTS = ["cats purr", "cats nap", "cats hunt", "dogs bark", "dogs fetch"]


def test_a_text_pipeline_answers_also_a_text_with_no_known_word():
    y = ["cat"] * 3 + ["dog"] * 2
    pipeline = make_pipeline(TfidfVectorizer(), KNNClassifier(1, metric="cosine")).fit(TEXTS, y)
    assert pipeline.predict(["big dogs", "nap time", "zebra"]).tolist() == ["dog", "cat", "cat"]
    assert pipeline.predict_proba(["zebra"]).tolist() == [[0.6, 0.4]]
    assert cross_validate(pipeline, TEXTS, y, cv="loo")["error"].tolist() == [0] * 5


@pytest.mark.parametrize("index", INDEXES)
@settings(max_examples=25)
@given(seeds)
def test_a_table_of_distances_gives_the_answers_of_its_metric(index, seed):
    random = np.random.default_rng(seed)
    X, y, votes = random.integers(5, size=(30, 2)), random.normal(size=30), some_votes(random)
    direct = KNNRegressor(metric="euclidean", **votes)
    given = KNNRegressor(metric="precomputed", **votes)
    with forced(index):
        predicted = given.fit(cdist(X[:20], X[:20]), y[:20]).predict(cdist(X[20:], X[:20]))
        errors = [cross_validate(given, cdist(X, X), y, cv)["error"] for cv in (3, "loo")]
    assert predicted == pytest.approx(direct.fit(X[:20], y[:20]).predict(X[20:]))
    for cv, error in zip((3, "loo"), errors, strict=True):
        assert error.tolist() == pytest.approx(cross_validate(direct, X, y, cv)["error"].tolist())


def test_a_table_of_distances_works_with_scikit_learn():
    X, y = datasets.iris()
    table, ours = pd.DataFrame(cdist(X, X)), KNNClassifier(1, metric="precomputed")
    theirs = KNeighborsClassifier(1, metric="precomputed")
    expected = cross_val_score(theirs, table.to_numpy(), y)
    assert cross_val_score(ours, table.to_numpy(), y) == pytest.approx(expected)
    assert cross_validate(ours, table, y).equals(cross_validate(theirs, table, y))


def edits(a, b):
    above = list(range(len(b) + 1))
    for i, first in enumerate(a, 1):
        row = [i]
        for j, second in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (first != second)))
        above = row
    return above[-1]


@pytest.mark.parametrize("index", ["exact", "scan", "crowds"])
@settings(max_examples=40)
@given(seeds, st.sampled_from([[1], [1, 0.5]]), st.sampled_from([3, 60]))
def test_edit_distance_follows_the_rules(index, seed, factors, class_count):
    random = np.random.default_rng(seed)
    rows = [
        ["".join(random.choice(list("abé"), random.integers(5))) for _ in factors]
        for _ in range(66)
    ]
    rows, queries, votes = rows[:60], rows[60:], some_votes(random)
    target = random.integers(class_count, size=60).tolist()

    def distance(x, z):
        return sum(w * edits(a, b) for w, a, b in zip(factors, x, z, strict=True))

    with forced(index):
        model = KNNClassifier(metric="levenshtein", feature_weights=factors, **votes)
        winners = model.fit(rows, target).predict(queries)
    for query, winner in zip(queries, winners, strict=True):
        weights = by_the_book.neighbor_weights(rows, query, distance, **votes)
        assert winner == by_the_book.vote(rows, target, query, distance, weights)[1]


def test_a_list_of_words_makes_a_spelling_corrector():
    words = ["kitten", "sitting", "mitten"]
    model = pickle.loads(pickle.dumps(KNNClassifier(1, metric="levenshtein").fit(words, words)))
    assert model.predict(pd.Series(["siting", "bitten"])).tolist() == ["sitting", "kitten"]
    assert model.explain(["siting"])[[0, "distance"]].values.tolist() == [["sitting", 1]]
    assert metrics.levenshtein("kitten", "sitting") == 3


@pytest.mark.parametrize(
    ("settings", "X", "message"),
    [
        ({}, sparse.eye(2), "sparse matrix.*'cosine'"),
        ({"metric": "euclidean", "scale": "range"}, sparse.eye(2), "from sparse rows"),
        ({"metric": "euclidean", "degree": 1}, sparse.eye(2), "degree=1"),
        ({"metric": "cosine"}, sparse.csr_array([[0, 1], [0, np.nan]]), "Column 1 has a missing"),
        ({"metric": "precomputed"}, np.ones((2, 3)), "square table"),
        ({"metric": "precomputed"}, -np.eye(2), "similarities"),
        ({"metric": "precomputed", "feature_weights": [1, 1]}, np.eye(2), "cannot reach inside"),
        ({"metric": "levenshtein"}, [["a", 1], ["b", 2]], "Column 1 does not hold text"),
        ({"metric": "levenshtein"}, [["a"], [None]], "Column 0 has a missing"),
        ({"metric": "levenshtein"}, ["a", None], "Column 0 has a missing"),
    ],
)
def test_what_has_no_right_answer_is_refused(settings, X, message):
    with pytest.raises(ValueError, match=message):
        KNNRegressor(1, **settings).fit(X, [1, 2])


@pytest.mark.parametrize(("query", "message"), [([[None]], "missing"), ([[7]], "not text")])
def test_a_query_that_is_not_text_is_refused(query, message):
    with pytest.raises(ValueError, match=message):
        KNNRegressor(1, metric="levenshtein").fit(["a"], [1]).predict(query)


def test_rows_cannot_be_condensed_from_their_distances():
    with pytest.raises(ValueError, match="needs the rows themselves"):
        prototypes.condense(KNNClassifier(1, metric="precomputed"), 1 - np.eye(2), [0, 1])
