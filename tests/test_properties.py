"""On small tables full of ties, every route through the search follows the documented rules."""

import by_the_book
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from indexes import INDEXES, forced

from knnlab import KNNClassifier, KNNRegressor, cross_validate

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::knnlab.core.weighting.EmptyWindowWarning"
)
PLAIN = ["euclidean", "manhattan", "chebyshev", "minkowski"]
WEIGHTS = ["uniform", "inverse", "linear", "rectangular", "triangular", "tricube", "gaussian"]


@st.composite
def problems(draw, metrics=("mixed", "overlap", "mvdm", *PLAIN)):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    metric, count, width = (
        str(random.choice(metrics)),
        random.integers(2, 30),
        random.integers(1, 4),
    )
    columns = []
    for _ in range(width):
        if metric not in PLAIN and random.random() < 0.5:
            column = [*random.choice(list("abc"), count), *random.choice(list("abcd"), 6)]
            column = [str(value) for value in column]
        else:
            stored = random.integers(0, random.choice([1, 3, 8]), count)
            column = (np.append(stored, random.integers(-2, 10, 6)) / 10).tolist()
        if metric not in PLAIN and random.random() < 0.3:
            column[1:] = [None if random.random() < 0.2 else value for value in column[1:]]
        columns.append(column)
    rows = [list(row) for row in zip(*columns, strict=True)]
    distance = {
        "metric": metric,
        "p": [0.5, 3][random.integers(2)],
        "scale": [None, "range", "standard"][random.integers(3)],
        "feature_weights": [None, random.choice([0, 0.5, 1, 2], width).tolist()][
            random.integers(2)
        ],
    }
    votes = {
        "k": [None, *range(1, min(count, 8) + 1)][random.integers(min(count, 8) + 1)],
        "k_counts": ["rows", "distances"][random.integers(2)],
        "weights": WEIGHTS[random.integers(7) * random.integers(2)],
        "bandwidth": ["diameter", "kth", "next", 0.2, 1][random.integers(5)],
    }
    target = random.integers(0, random.integers(2, 5), count).tolist()
    return rows[:count], target, rows[count:] + rows[:2], distance, votes


@pytest.mark.parametrize("index", INDEXES)
@settings(max_examples=150)
@given(problems())
def test_classifier_follows_the_rules(index, problem):
    rows, target, queries, metric, votes = problem
    distance = by_the_book.make_distance(rows, target, **metric)
    with forced(index):
        model = KNNClassifier(**metric, **votes).fit(rows, target)
        answers = zip(queries, model.predict_proba(queries), model.predict(queries), strict=True)
        nearest = model.kneighbors(queries, 2)[0]
    for (query, shares, winner), two in zip(answers, nearest, strict=True):
        weights = by_the_book.neighbor_weights(rows, query, distance, **votes)
        expected_shares, expected_winner = by_the_book.vote(rows, target, query, distance, weights)
        assert shares == pytest.approx(expected_shares, abs=1e-8)
        assert winner == expected_winner
        assert two == pytest.approx(sorted(distance(query, row) for row in rows)[:2])


@pytest.mark.parametrize("index", INDEXES)
@settings(max_examples=60)
@given(problems(metrics=["mixed", "overlap", *PLAIN]))
def test_regressor_follows_the_rules(index, problem):
    rows, target, queries, metric, votes = problem
    distance = by_the_book.make_distance(rows, target, **metric)
    with forced(index):
        predicted = KNNRegressor(**metric, **votes).fit(rows, target).predict(queries)
    for query, number in zip(queries, predicted, strict=True):
        weights = by_the_book.neighbor_weights(rows, query, distance, **votes)
        expected = np.average([target[i] for i in weights], weights=list(weights.values()))
        assert number == pytest.approx(expected, abs=1e-8)


@settings(max_examples=150)
@given(problems(), st.sampled_from([None, "gain_ratio"]), st.randoms(use_true_random=True))
def test_neither_row_order_nor_class_names_change_a_prediction(problem, weighting, random):
    rows, target, queries, metric, votes = problem
    members = [
        sorted(repr(row) for row, other in zip(rows, target, strict=True) if other == label)
        for label in set(target)
    ]
    has_twin_classes = any(members.count(rows) > 1 for rows in members)
    names = np.array(list("abcd") if has_twin_classes else random.sample("abcd", 4))
    order = random.sample(range(len(rows)), len(rows))
    model = KNNClassifier(**metric | {"feature_weights": weighting}, **votes)
    before = model.fit(rows, target).predict(queries)
    after = model.fit([rows[i] for i in order], names[target][order]).predict(queries)
    assert after.tolist() == names[before].tolist()


@settings(max_examples=100)
@given(problems(metrics=["mixed", "overlap", *PLAIN]), st.randoms(use_true_random=True))
def test_row_order_does_not_change_a_local_line(problem, random):
    rows, target, queries, metric, votes = problem
    order = random.sample(range(len(rows)), len(rows))
    model = KNNRegressor(**metric, **votes, degree=1)
    before = model.fit(rows, target).predict(queries)
    with forced("tree"):
        after = model.fit([rows[i] for i in order], np.array(target)[order]).predict(queries)
    assert after == pytest.approx(before, rel=1e-4, abs=1e-6)


@pytest.mark.parametrize("index", ["exact", "tree"])
@settings(max_examples=60)
@given(problems())
def test_one_search_for_all_k_equals_a_search_for_each(index, problem):
    rows, target, queries, metric, votes = problem
    ks = [2, None, 1, min(5, len(rows))]
    for kind in [KNNClassifier] + [KNNRegressor] * (metric["metric"] != "mvdm"):
        each = [kind(**metric, **votes | {"k": k}).fit(rows, target).predict(queries) for k in ks]
        with forced(index):
            together = kind(**metric, **votes).fit(rows, target).predict_each_k(queries, ks)
        assert together == pytest.approx(np.array(each))


@settings(max_examples=60)
@given(problems())
def test_explain_lists_the_votes_that_were_counted(problem):
    rows, target, queries, metric, votes = problem
    model = KNNClassifier(**metric, **votes).fit(rows, target)
    table = model.explain(queries[:1])
    distance = by_the_book.make_distance(rows, target, **metric)
    expected = pd.Series(by_the_book.neighbor_weights(rows, queries[0], distance, **votes))
    assert (table["weight"] / table["weight"].sum()).to_dict() == pytest.approx(
        (expected / expected.sum()).to_dict()
    )
    shares = table.filter(like="share").sum(axis="columns")
    assert shares.tolist() == pytest.approx((table["distance"] > 0).astype(float).tolist())


@pytest.mark.parametrize("index", ["exact", "tree", "crowds"])
@settings(max_examples=30)
@given(problems())
def test_leaving_a_row_out_of_the_search_equals_fitting_without_it(index, problem):
    rows, target, _, metric, votes = problem
    every, ks = np.arange(len(rows)), [1, None, min(3, len(rows) - 1)]
    folds = [(np.delete(every, row), [row]) for row in every]
    for kind in [KNNClassifier] + [KNNRegressor] * (metric["metric"] != "mvdm"):
        expected = cross_validate(kind(**metric, **votes), rows, target, folds, k=ks)["error"]
        with forced(index):
            errors = cross_validate(kind(**metric, **votes), rows, target, "loo", k=ks)["error"]
        assert errors.tolist() == pytest.approx(expected.tolist(), abs=1e-9)
