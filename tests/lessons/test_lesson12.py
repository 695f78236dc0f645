import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from lesson_steps import explorer_and_steps, make_move, walk
from lesson_tools import assert_judged
from scipy.spatial.distance import cdist
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KDTree

from knnlab import KNNClassifier, datasets, explorers, plots, prototypes
from knnlab.exercises import lesson12 as ex
from knnlab.plots import kd_tree

ONE_NN = KNNClassifier(1, metric="euclidean")


def test_the_steps_to_try():
    X, _ = datasets.islands(400, noise=0.1)
    explorer, steps = explorer_and_steps("12")
    stored = [[int(make_move(explorer, move).split()[0]) for move in step] for step in steps]
    assert (stored[0], stored[2], stored[3][-1]) == ([10], [177, 46, 46], 40)
    named = [text.get_text() for text in explorer.chart.get_legend().get_texts()]
    assert named == [*explorer.outcomes, "all rows"]
    last = {method: sizes[400] for method, sizes in explorer.outcomes.items()}
    accuracy = {method: outcome.accuracy for method, outcome in last.items()}
    assert accuracy["condense"] < accuracy["sample"] < accuracy["edit+condense"] < accuracy["edit"]
    assert len(last["edit"].xy) > 300 and explorer.outcomes["sample"][10].accuracy < 0.6
    assert cdist(explorer.outcomes["merge"][40].xy, X).min(axis=1).max() > 0.01


def test_editing_removes_the_wrong_labels_and_condensing_keeps_them():
    X, y = datasets.islands(400, noise=0.1)
    wrong = np.flatnonzero(y != datasets.islands(400, noise=0)[1])
    edited = prototypes.edit(KNNClassifier(5, metric="euclidean"), X, y)
    assert len(wrong) == 40 and np.isin(wrong, edited).mean() < 0.1
    assert np.isin(wrong, prototypes.condense(ONE_NN, X, y)).mean() > 0.8


def test_the_explorer_takes_other_data_or_says_why_not():
    X, y = datasets.penguins(["body mass (g)", "bill length (mm)"])
    explorer = explorers.prototypes(X[::6], y[::6]).set(method="merge", size=5)
    assert explorer.caption.startswith("5 rows") and "With all 38" in explorer.caption
    with pytest.raises(ValueError, match="two numeric columns"):
        explorers.prototypes(*datasets.iris())
    with pytest.raises(ValueError, match="15 or more"):
        explorers.prototypes(X[:5], y[:5])


def test_the_digits():
    X, _, y, _ = train_test_split(*datasets.digits(), train_size=1200, random_state=0)
    means, digits = prototypes.merge(ONE_NN, X, y, 30)
    assert digits.value_counts()[[0, 4]].tolist() == [2, 4]
    sheet = plots.images(means, digits).images[0].get_array()
    assert sheet[:8, 36:44].ravel().tolist() == pytest.approx(means[digits == 4].iloc[0].tolist())
    assert len(prototypes.edit(KNNClassifier(5, metric="euclidean"), X, y)) > 1150
    assert len(prototypes.condense(ONE_NN, X[:800], y[:800])) < 150
    with pytest.raises(ValueError, match="square number"):
        plots.images(*datasets.penguins())


def test_a_query_opens_the_boxes_that_its_circle_reaches():
    corners = [[0, 0], [0.1, 4], [4, 0], [4.1, 4]]
    assert (
        "opened: 1. Rows measured: 1 of 4"
        in plots.kd_boxes(corners, (0.5, 0.5), rows_per_box=1).alt
    )
    assert (
        "opened: 2. Rows measured: 2 of 4" in plots.kd_boxes(corners, (1.5, 0), rows_per_box=1).alt
    )


def test_the_steps_in_the_tree():
    (uncut, _), (_, corner), (_, meeting), (deepest,) = walk("12", 1)
    assert uncut == "Boxes opened: 1 of 1. Rows measured: 128 of 128."
    assert corner == "Boxes opened: 1 of 16. Rows measured: 8 of 128."
    assert meeting == "Boxes opened: 4 of 16. Rows measured: 32 of 128."
    assert "of 64." in deepest and int(deepest.split()[-3]) < 32


@settings(max_examples=30)
@given(
    arrays(float, st.tuples(st.integers(2, 40), st.just(2)), elements=st.integers(0, 9)),
    arrays(float, 2, elements=st.floats(-3, 12)),
    st.integers(1, 5),
)
def test_no_nearest_row_is_in_a_box_that_stays_closed(xy, query, rows_per_box):
    boxes = kd_tree.levels(xy, rows_per_box)[-1]
    assert sorted(row for box in boxes for row in box.rows) == [*range(len(xy))]
    assert max(len(box.rows) for box in boxes) <= rows_per_box
    distances = np.hypot(*(xy - query).T)
    opened = kd_tree.draw_search(plots.panels()[0], boxes, query, distances.min())
    measured = {row for position in opened for row in boxes[position].rows}
    assert set(np.flatnonzero(distances == distances.min())) <= measured


def test_the_tree_explorer_takes_other_data_or_says_why_not():
    X, _ = datasets.penguins(["body mass (g)", "bill length (mm)"])
    assert "of 342. Both columns are rescaled" in explorers.kd_tree(X).set(rounds=6).caption
    three = explorers.kd_tree([[0, 0], [1, 0], [4, 3]], query=(4, 2))
    assert three.caption == "Boxes opened: 1 of 2. Rows measured: 1 of 3."
    assert "Rows measured: 5 of 5" in explorers.kd_tree([[1, 1]] * 5).caption
    with pytest.raises(ValueError, match="two numeric columns"):
        explorers.kd_tree(datasets.iris()[0])


def test_a_tree_skips_more_rows_when_features_rise_and_fall_together():
    def distances_measured(rows):
        tree = KDTree(rows[100:])
        tree.query(rows[:100])
        return tree.get_n_calls()

    independent = np.random.default_rng(0).random((2100, 16))
    together = independent[:, :1] + independent / 10
    assert distances_measured(together) < distances_measured(independent) / 4


def test_the_tree_gives_up():
    assert ex.share_measured(2000, 32) > 0.99
    assert ex.share_measured(20_000, 19) > 0.5  # ten times the rows: under 7 more features
    assert_judged(ex.breaking, correct=[12, np.int64(12)], wrong=[13, 32, 0.5])


def test_editing():
    def by_share(classes, neighbors):
        return np.flatnonzero((classes[neighbors] == classes[:, None]).mean(axis=1) > 0.5)

    def by_winner(classes, neighbors):
        votes = [[classes[i] for i in near] for near in neighbors]
        return [row for row, v in enumerate(votes) if max(v, key=v.count) == classes[row]]

    assert_judged(
        ex.editing,
        correct=[by_share, by_winner],
        wrong=[
            lambda classes, neighbors: range(len(classes)),
            lambda classes, neighbors: [classes[row] for row in by_winner(classes, neighbors)],
            lambda cs, ns: [row for row, n in enumerate(ns) if cs[row] in [cs[i] for i in n]],
        ],
    )


def test_condensing():
    def hart(xs, classes, first=0):
        kept, before = [first], 0
        while len(kept) > before:
            before = len(kept)
            for row, x in enumerate(xs):
                if classes[kept[np.abs(np.take(xs, kept) - x).argmin()]] != classes[row]:
                    kept.append(row)
        return kept

    assert ex.condensed([1, 5, 6, 9], list("AABB")) == {0, 1, 2}
    # The first pass adds 0 and 12, the second adds 9, and only the third adds 10.
    assert ex.condensed([27, 10, 0, 9, 12], list("BBAAB")) == {0, 1, 2, 3, 4}
    assert_judged(
        ex.condensing,
        correct=[hart, lambda xs, classes: np.sort(hart(xs, classes))],
        wrong=[
            lambda xs, classes: range(len(xs)),
            lambda xs, classes: [xs[row] for row in hart(xs, classes)],
            lambda xs, classes: hart(xs, classes, first=1),
        ],
    )


def test_other_class_names_and_small_negative_values_are_tried():
    def knows_only_a_and_b(classes, neighbors):
        return ex.survivors(["A" if name == "A" else "B" for name in classes], neighbors)

    def makes_three_passes(xs, classes):
        return ex._one_pass(xs, classes, ex.makes_two_passes(xs, classes))

    assert_judged(ex.editing, correct=[], wrong=[knows_only_a_and_b])
    assert_judged(
        ex.condensing,
        correct=[],
        wrong=[makes_three_passes, lambda xs, classes: ex.condensed(np.abs(xs), classes)],
    )


def test_merging():
    assert_judged(ex.merging, correct=[(4, 9), np.array([4.0, 9])], wrong=[(9, 4), (32, 72), 4])
