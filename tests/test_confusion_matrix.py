import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from knnlab import plots


def counts(ax):
    table = np.zeros((len(ax.get_yticks()),) * 2, dtype=int)
    for text in ax.texts:
        table[text.get_position()[::-1]] = int(text.get_text())
    return table


@pytest.mark.parametrize("classes", [1, 3, 20])
def test_counts_agree_with_scikit_learn(classes):
    actual, predicted = np.random.default_rng(0).integers(classes, size=(2, 200))
    expected = confusion_matrix(actual, predicted) if classes > 1 else [[200]]
    assert (counts(plots.confusion(actual, predicted)) == expected).all()


def test_names_stay_text_and_rows_pair_by_position():
    ax = plots.confusion(
        pd.Series(["$x_{$", "b", "b"], [5, 1, 0]), ["$x_{$", "only predicted", "b"]
    )
    ax.figure.pixels()
    assert counts(ax).tolist() == [[1, 0, 0], [0, 1, 1], [0, 0, 0]]
    assert ax.alt.endswith(
        "2 of 3 right. The commonest mistake is b predicted as only predicted (1)."
    )


def test_mistakes_among_the_pooled_classes_are_not_on_the_diagonal():
    common = list(range(24)) * 2
    ax = plots.confusion([*common, 50, 51, 52], [*common, 51, 50, 52])
    assert counts(ax).sum() == 51
    assert np.trace(counts(ax)) == 49


@pytest.mark.parametrize("predicted", [["a"], [], [["a", "b"]]])
def test_unequal_lengths_are_refused(predicted):
    with pytest.raises(ValueError, match="one predicted class for each row"):
        plots.confusion(["a", "b"], predicted)
