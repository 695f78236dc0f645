"""The small public functions, against values worked out by hand."""

from math import exp, log2

import numpy as np
import pytest

from knnlab import KNNClassifier, datasets, kernels, metrics
from knnlab import feature_weights as information


def test_metrics_on_a_three_four_five_triangle():
    x, z = [1, 1], [4, 5]
    assert (metrics.euclidean(x, z), metrics.manhattan(x, z), metrics.chebyshev(x, z)) == (5, 7, 4)
    assert metrics.minkowski(x, z, p=3) == pytest.approx(91 ** (1 / 3))
    assert metrics.euclidean(x, z, weights=[4, 0]) == 6
    assert metrics.cosine([3, 4], [4, 3]) == pytest.approx(1 - 24 / 25)
    assert metrics.cosine([1, 1], [1, 0], weights=[1, 3]) == pytest.approx(1 - 1 / 2)


def test_metrics_on_mixed_rows():
    assert metrics.overlap("abba", "abac") == 2
    assert metrics.overlap([3, "noun"], [5, "verb"], ranges=[29, None]) == 1 + 2 / 29
    assert metrics.mixed([3, None], [6, "verb"], ranges=[4, None]) == 1.25
    with pytest.raises(ValueError, match="4 and 3 values"):
        metrics.overlap("abba", "abb")


def test_value_differences():
    table = metrics.class_probabilities("aaaaabbbbb", "AAABBAABBB")
    assert table.loc["a"].tolist() == [0.6, 0.4]
    assert metrics.mvdm("a", "b", [table]) == pytest.approx(0.4)
    assert metrics.mvdm("ac", "bb", [table, table]) == pytest.approx(2.4)


def test_the_estimator_measures_as_the_public_mvdm_does():
    X, y = (part[:200] for part in datasets.letter_c())
    tables = [metrics.class_probabilities(X[name], y) for name in X]
    distances, rows = KNNClassifier(metric="mvdm").fit(X, y).kneighbors(X[:1], 20)
    assert distances[0] == pytest.approx(
        [metrics.mvdm(X.iloc[0], X.iloc[i], tables) for i in rows[0]]
    )


def test_kernels():
    distances = np.array([0, 1, 2, 4])
    assert kernels.rectangular(distances, 2).tolist() == [1, 1, 1, 0]
    assert kernels.triangular(distances, 2).tolist() == [1, 0.5, 0, 0]
    assert kernels.tricube(distances, 2).tolist() == [1, 343 / 512, 0, 0]
    assert kernels.gaussian(distances, 2) == pytest.approx([1, exp(-1 / 8), exp(-1 / 2), exp(-2)])
    assert kernels.linear(distances).tolist() == [1, 0.75, 0.5, 0]
    assert kernels.inverse(distances[1:]).tolist() == [1, 0.5, 0.25]
    assert kernels.inverse(distances).tolist() == [1, 0, 0, 0]


def test_entropy_gain_and_gain_ratio():
    assert information.entropy("aabc") == 1.5
    assert information.information_gain("wxyz", "AABB") == 1
    assert information.gain_ratio("wxyz", "AABB") == 0.5
    assert information.information_gain("xxxy", "AABB") == pytest.approx(1.5 - 0.75 * log2(3))
    assert information.gain_ratio("xxxx", "AABB") == information.gain_ratio("xyxy", "AABB") == 0


def test_numbers_are_cut_into_twenty_groups_larger_ones_first():
    groups = information.cut_into_groups([*range(22), np.nan])
    assert groups.tolist() == [0, 0, 1, 1, *range(2, 21)]
