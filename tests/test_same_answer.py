"""What must never change an answer: units, number types, the other queries, the classes' names."""

import csv
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indexes import INDEXES, forced
from scipy import sparse
from sklearn.model_selection import KFold, cross_val_score
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from knnlab import KNNClassifier, KNNRegressor, cross_validate, datasets, prototypes, sequences

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

seeds = st.integers(0, 10**6)
PREPARATIONS = {
    "standard": lambda X: StandardScaler().fit(X).transform,
    "min-max": lambda X: MinMaxScaler().fit(X).transform,
    "centered": lambda X: lambda rows: rows - X.mean(axis=0),
    "float32": lambda X: lambda rows: rows.astype(np.float32),
    "float32 frame": lambda X: lambda rows: pd.DataFrame(rows, dtype=np.float32).assign(site="a"),
}


@pytest.mark.parametrize("name", PREPARATIONS)
def test_two_temperatures_tie_after_any_preparation(name):
    X = np.array([[36.6], [36.8], [37.5]])
    prepare = PREPARATIONS[name](X)
    assert KNNRegressor(1).fit(prepare(X), [0, 10, 99]).predict(prepare(np.array([[36.7]]))) == 5


@pytest.mark.parametrize("name", PREPARATIONS)
@settings(max_examples=40)
@given(
    seeds,
    st.sampled_from([(366, 10), (1990, 1), (1_234_500, 100), (-50, 1000)]),
    st.sampled_from(["mixed", "overlap"]),
    st.sampled_from(INDEXES),
)
def test_rounding_before_fit_changes_no_prediction(name, seed, grid, metric, index):
    random, (start, steps_in_one) = np.random.default_rng(seed), grid
    steps = random.integers(12, size=(60, random.integers(1, 4)))
    y, model = random.normal(size=30), KNNRegressor(random.integers(1, 5), metric=metric)
    exact = model.fit(steps[:30], y).predict(steps[30:])  # whole numbers have no rounding
    X, Q = np.split((start + steps) / steps_in_one, [30])
    prepare = PREPARATIONS[name](X)
    with forced(index):
        assert model.fit(prepare(X), y).predict(prepare(Q)) == pytest.approx(exact)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("types", [("f4", "f8"), ("f8", "f4"), ("f4", "f4")])
def test_float32_decimals_tie_on_either_side(form, types):
    X, Q = np.array([[36.6], [36.8], [37.5]], types[0]), np.array([[36.7]], types[1])
    assert KNNRegressor(1, metric="euclidean").fit(form(X), [0, 10, 99]).predict(form(Q)) == 5


def test_computed_float32_numbers_stay_as_they_are():
    X = np.random.default_rng(0).normal(size=(200, 3)).astype(np.float32)
    model = KNNRegressor(2, metric="manhattan").fit(X, X[:, 0])
    distances, rows = model.kneighbors(X)
    assert not distances[:, 0].any()
    expected = np.abs(X.astype(float) - X[rows[:, 1]]).sum(axis=1)
    assert distances[:, 1] == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("index", INDEXES)
@settings(max_examples=25)
@given(seeds, st.sampled_from([np.nan, 50_000.5]))
def test_a_column_in_which_all_rows_agree_hides_no_difference(index, seed, asked):
    random = np.random.default_rng(seed)
    x = random.permutation(40) / 10
    X = np.column_stack([x, np.full(40, 0.5)])
    model = KNNRegressor(1, metric="mixed" if np.isnan(asked) else "euclidean")
    with forced(index):
        predicted = model.fit(X, x).predict(np.column_stack([x + 0.01, np.full(40, asked)]))
    assert predicted.tolist() == x.tolist()


@pytest.mark.parametrize("weights", ["uniform", "inverse", "linear", "tricube", "gaussian"])
@settings(max_examples=12)
@given(seeds, st.integers(1, 2), st.integers(0, 1), st.sampled_from(["diameter", "kth", "next"]))
def test_an_answer_never_depends_on_the_other_queries(weights, seed, columns, degree, bandwidth):
    random = np.random.default_rng(seed)
    X, Q = np.split(random.integers(400 // columns**4, size=(800, columns)) / 10, [500])
    model = KNNRegressor(3, weights=weights, degree=degree, bandwidth=bandwidth)
    together = model.fit(X, random.normal(size=500)).predict(Q)
    alone = [model.predict([query])[0] for query in Q[::10]]
    assert together[::10] == pytest.approx(alone, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@given(seeds)
@settings(max_examples=25)
def test_under_cosine_the_names_of_parallel_classes_do_not_matter(form, seed):
    random = np.random.default_rng(seed)
    X = random.permutation([1, 2, 4])[:, None] * random.integers(1, 5, size=2)
    names = random.permutation(list("abc"))
    model = KNNClassifier(1, metric="cosine").fit(form(X), names)
    assert model.predict(form([[3, 1]])) == names[X[:, 0].argmin()]  # its sorted rows come first


class Contrary(KNNClassifier):
    def find_weigh_vote(self, queries):
        return (super().find_weigh_vote(queries) + 1) % len(self.classes_)


class FirstClass(KNNClassifier):
    def predict(self, X):
        return np.full(len(X), self.classes_[0])


class FarthestCounts(KNNClassifier):
    def weigh(self, neighbors):
        return neighbors.distance + 1


@pytest.mark.parametrize("kind", [Contrary, FirstClass, FarthestCounts])
@settings(max_examples=5)
@given(seeds)
def test_a_subclass_is_judged_by_its_own_predictions(kind, seed):
    random = np.random.default_rng(seed)
    X, y, folds = random.normal(size=(30, 2)), random.integers(3, size=30), KFold(3)
    model = kind(3, metric="euclidean")
    errors = cross_validate(model, X, y, folds, k=[1, 4])["error"]
    each = [kind(k, metric="euclidean") for k in (1, 4)]
    expected = [1 - cross_val_score(one, X, y, cv=folds) for one in each]
    assert errors.tolist() == pytest.approx(np.ravel(expected))
    by_k = [one.fit(X, y).predict(X).tolist() for one in each]
    assert model.fit(X, y).predict_each_k(X, [1, 4]).tolist() == by_k

    wrong = cross_validate(model, X, y, "loo")["error"]
    assert prototypes.edit(model, X, y).tolist() == np.flatnonzero(wrong == 0).tolist()


@given(st.lists(st.integers(-9999, 9999), min_size=2, max_size=9), st.sampled_from(["", "NA"]))
@settings(max_examples=25)
def test_decimals_from_a_csv_reader_are_refused(tenths, gap):
    rows = list(csv.reader([*(f"a,{number / 10}" for number in tenths), f"b,{gap}"]))
    y = [0] * len(rows)
    with pytest.raises(ValueError, match="Column 1 holds numbers written as text.*to_numeric"):
        KNNClassifier(1).fit(rows, y)
    declared = pd.DataFrame(rows).astype("category")
    assert KNNClassifier(1).fit(declared, y).kneighbors(rows[:1])[0] == 0


def test_a_few_numbers_among_words_are_words():
    words = [["one"], ["3.5"], ["two"], ["7"], ["six"]]
    assert KNNRegressor(1).fit(words, range(5)).predict([["3.5"]]) == 1


@pytest.mark.parametrize("kind", [KNNClassifier, KNNRegressor])
def test_scikit_learns_ways_get_a_message_that_names_ours(kind):
    with pytest.raises(TypeError, match="it is called k"):
        kind(n_neighbors=3)
    with pytest.raises(ValueError, match="it is called k"):
        cross_validate(kind(), *datasets.iris(), n_neighbors=[1, 3])
    with pytest.raises(ValueError, match=r"kneighbors\(X, k \+ 1\)"):
        kind(1).fit([[0]], [0]).kneighbors()


@pytest.mark.parametrize("form", [list, pd.Series, lambda X: pd.DataFrame({"curve": X})])
@pytest.mark.parametrize("metric", ["mixed", sequences.warping_distance])
@pytest.mark.parametrize("step", [(), (2,)])
def test_curves_of_unequal_length_are_sent_to_warping(form, metric, step):
    curves = [np.zeros((3, *step)), np.zeros((4, *step))]
    with pytest.raises(ValueError, match="warping_distances"):
        KNNClassifier(1, metric=metric).fit(form(curves), [0, 1])


@pytest.mark.parametrize("k_counts", ["rows", "distances"])
def test_thousands_of_tied_rows_vote_as_if_each_were_listed(k_counts):
    random = np.random.default_rng(0)
    rows = random.integers([900, 900, 2], size=(1500, 3)).astype(str).tolist()
    queries = random.integers([1800, 1800, 3], size=(40, 3)).astype(str).tolist()
    y = random.integers(3, size=1500)
    model = KNNClassifier(2, metric="overlap", k_counts=k_counts).fit(rows, y)
    mismatches = (np.array(queries)[:, None] != np.array(rows)).sum(axis=2)
    counted = np.sort if k_counts == "rows" else np.unique
    for found, distances in zip(model.predict_proba(queries), mismatches, strict=True):
        is_near = distances <= counted(distances)[:2][-1]
        assert found == pytest.approx(np.eye(3)[y[is_near]].mean(axis=0))
    assert (model.kneighbors(queries, 7)[1] == mismatches.argsort(kind="stable")[:, :7]).all()


def test_mvdm_needs_memory_in_proportion_to_the_table():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.integers(3000, size=(10_300, 2)).astype(str))
    tracemalloc.start()
    KNNClassifier(metric="mvdm").fit(X[300:], random.integers(50, size=10_000)).predict(X[:300])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


@pytest.mark.parametrize("seed", range(6))
def test_nearly_parallel_rows_give_one_answer_for_each_k(seed):
    random = np.random.default_rng(seed)
    X, Q = np.split(2000 + random.integers(1, 5, (130, 3)) / 10, [30])
    each = [KNNRegressor(k, metric="cosine").fit(X, range(30)).predict(Q) for k in (2, 5)]
    together = KNNRegressor(metric="cosine").fit(X, range(30)).predict_each_k(Q, [2, 5])
    assert together == pytest.approx(np.array(each))


def test_many_tiny_steps_do_not_add_up_to_a_tie():
    distances = [1 + np.arange(40) * 5e-10]
    model = KNNRegressor(1, metric="precomputed").fit(1 - np.eye(40), range(40))
    assert model.predict(distances) == 0
    assert model.predict_each_k(distances, [1, 40]).tolist() == [[0], [19.5]]


def test_a_huge_target_does_not_reach_its_own_prediction():
    X, y = np.repeat(np.arange(500.0), 2)[:, None], np.append(1e17, np.ones(999))
    model = KNNRegressor(1, metric="euclidean").fit(X, y)
    assert model.find(X[:1], 1, "rows", left_out=np.array([0])).target.tolist() == [1]


def test_float32_rows_in_a_list_keep_their_ties():
    model = KNNRegressor(1).fit(list(np.float32([[36.6], [36.8]])), [0, 1])
    assert model.predict(list(np.float32([[36.7]]))) == 0.5
