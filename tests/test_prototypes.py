import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.utils.estimator_checks import check_estimator

from knnlab import KNNClassifier, KNNRegressor, cross_validate, datasets, prototypes
from knnlab.prototypes import METHODS, Reduced

ONE_NN = KNNClassifier(1, metric="euclidean")
quick = settings(max_examples=30, deadline=None, derandomize=True)
seeds = st.integers(0, 10**6)
VOTING = {
    "k": st.sampled_from([1, 2, 3, 6, None]),
    "k_counts": st.sampled_from(["rows", "distances"]),
    "weights": st.sampled_from(["uniform", "inverse", "linear", "tricube"]),
    "bandwidth": st.sampled_from(["diameter", "next"]),
}


def crowded(seed, count=24):
    """Few values and random classes: ties, gaps and conflicting duplicates everywhere."""
    random = np.random.default_rng(seed)
    letters = {name: random.choice(["a", "b", "c", None], count) for name in "uv"}
    X = pd.DataFrame(letters, dtype=object).assign(w=random.choice(["a", "b"], count))
    return X, random.choice(["A", "B", "C"], count)


def test_editing_drops_the_row_among_strangers():
    X, y = [[0], [1], [2], [3], [10], [11], [12]], list("AABABBB")
    assert prototypes.edit(KNNClassifier(3), X, y).tolist() == [0, 1, 3, 4, 5, 6]


def test_editing_agrees_with_scikit_learn():
    X, y = datasets.noisy_line(1500)
    others = KNeighborsClassifier(5).fit(X, y).predict(None)
    kept = prototypes.edit(KNNClassifier(5, metric="euclidean"), X, y)
    assert kept.tolist() == np.flatnonzero(others == y).tolist()


@quick
@given(seeds, st.builds(KNNClassifier, metric=st.just("overlap"), **VOTING))
def test_editing_is_leave_one_out(seed, model):
    X, _ = crowded(seed, 15)
    y = np.repeat(["A", "B", "C"], [3, 5, 7])  # unequal, so that no tie needs the last resort
    errors = cross_validate(model, X, y, cv="loo")["error"]
    assert prototypes.edit(model, X, y).tolist() == np.flatnonzero(errors == 0).tolist()


def test_editing_counts_a_rows_duplicates_but_not_the_row():
    X = np.repeat([[0.0], [5.0], [6.0]], [1200, 2, 1], axis=0)
    y = ["A"] * 1199 + ["B"] + ["B", "B", "A"]
    assert prototypes.edit(ONE_NN, X, y).tolist() == [*range(1199), 1200, 1201]


@quick
@given(
    seeds,
    st.builds(
        KNNClassifier,
        metric=st.sampled_from(["mixed", "mvdm"]),
        feature_weights=st.sampled_from([None, "gain_ratio"]),
        **VOTING,
    ),
)
def test_a_condensed_set_classifies_its_training_rows_as_the_full_set_does(seed, model):
    X, y = crowded(seed)
    X["number"] = np.random.default_rng(seed).integers(0, 2, len(X))
    kept = prototypes.condense(model, X, y, seed=seed)
    small = clone(model).fit(X.iloc[kept], y[kept])
    assert small.predict(X).tolist() == model.fit(X, y).predict(X).tolist()


def test_condensing_keeps_few_rows_of_clean_classes_and_stops_at_a_size():
    X, y = datasets.noisy_line(500, noise=0)
    kept = prototypes.condense(ONE_NN, X, y)
    assert len(kept) < 50
    assert KNeighborsClassifier(1).fit(X.iloc[kept], y[kept]).score(X, y) == 1
    first = prototypes.condense(ONE_NN, X, y, size=7)
    assert len(first) == 7 and set(first) < set(kept)
    assert set(prototypes.condense(ONE_NN, X, y, seed=1)) != set(kept)


def test_condensing_under_range_scaling_does_not_end_up_keeping_every_row():
    # Until it holds each column's ends, a subset has other ranges and so other neighbors.
    random = np.random.default_rng(0)
    y = random.integers(2, size=1500)
    X, model = random.normal(size=(len(y), 8)) + y[:, None] / 3, KNNClassifier(5)
    kept = prototypes.condense(model, X, y)
    assert len(kept) < 0.8 * len(y)
    assert (clone(model).fit(X[kept], y[kept]).predict(X) == model.fit(X, y).predict(X)).all()


def test_merging_by_hand():
    X, y = [[0], [1], [5], [1.5], [20]], list("AAABB")
    for size, expected in [(4, [0.5, 1.5, 5, 20]), (3, [1.5, 2, 20]), (2, [2, 10.75])]:
        assert sorted(prototypes.merge(ONE_NN, X, y, size)[0][0]) == expected


def test_one_prototype_per_class_is_its_mean_and_keeps_the_real_ranges():
    X, y = datasets.iris()
    reduced = Reduced(KNNClassifier(1), "merge", 3).fit(X, y)
    means = reduced.X_.set_axis(reduced.y_).sort_index()
    assert np.allclose(means, X.groupby(y).mean())
    scaled = X / (X.max() - X.min())
    assert (reduced.predict(X) == NearestCentroid().fit(scaled, y).predict(scaled)).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(5))
def test_row_order_and_class_names_do_not_matter(method, seed):
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 4, (60, 2)), random.integers(0, 3, 60)
    order, names = random.permutation(60), np.array(["z", "x", "y"])
    first = Reduced(method=method, size=12).fit(X, y)
    second = Reduced(method=method, size=12).fit(X[order], names[y][order])
    assert len(first.X_) <= 12
    stored = sorted(zip(np.asarray(first.X_).tolist(), names[first.y_], strict=True))
    assert stored == sorted(zip(np.asarray(second.X_).tolist(), second.y_, strict=True))


def test_cross_validate_sweeps_the_size_and_reduces_inside_the_fold():
    X, y = datasets.three_classes(90)
    train, test = np.arange(60), np.arange(60, 90)
    table = cross_validate(Reduced(ONE_NN, "merge"), X, y, cv=[(train, test)], size=[3, 60])
    peers = [NearestCentroid(), KNeighborsClassifier(1)]
    errors = [1 - peer.fit(X[:60], y[:60]).score(X[60:], y[60:]) for peer in peers]
    assert table["error"].tolist() == pytest.approx(errors)


def test_a_class_that_is_edited_away_keeps_its_column_of_shares():
    X, y = [[0], [1], [2], [3], [1.5]], list("BBBBA")
    assert Reduced(method="edit", edit_k=3).fit(X, y).predict_proba([[1.5]]).tolist() == [[0, 1]]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_wrapper_passes_scikit_learns_checks():
    check_estimator(Reduced())


@pytest.mark.parametrize(
    "reduced, data, message",
    [
        (Reduced(method="shrink"), datasets.iris, "method='shrink' is not allowed"),
        (Reduced(size=0.5), datasets.iris, "whole number"),
        (Reduced(KNNClassifier(5), size=3), datasets.iris, "at least 5 for k=5"),
        (Reduced(method="merge", size=2), datasets.iris, "at least 3 for one prototype per class"),
        (Reduced(method="merge", size=3), datasets.abba, "'letter 1' holds categories"),
        (Reduced(method="edit", edit_k=4), datasets.abba, "too few"),
        (Reduced(method="edit", edit_k=1), lambda: ([[0], [1]], ["A", "B"]), "left 0 rows"),
        (Reduced(KNNRegressor()), datasets.wave, "needs a KNNClassifier"),
    ],
)
def test_refusals_name_the_cause(reduced, data, message):
    with pytest.raises(ValueError, match=message):
        reduced.fit(*data())
