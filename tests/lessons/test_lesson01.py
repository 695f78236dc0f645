import numpy as np
import pandas as pd
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged
from sklearn.tree import DecisionTreeClassifier

from knnlab import KNNClassifier, datasets, explorers, plots
from knnlab.exercises import lesson01 as ex
from knnlab.plots import plane, trees
from knnlab.plots.picture import panels

ALL_X, ALL_Y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
X, y = ALL_X.iloc[::6], ALL_Y.iloc[::6]


def tree_of(X, y, leaves):
    return DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(X, y)


def one_nn(X, y):
    return KNNClassifier(1, metric="euclidean").fit(X, y)


@pytest.fixture
def explorer():
    return explorers.lazy_vs_eager(*datasets.islands(200))


def test_the_tree_forgets_five_adelies_and_knn_keeps_them():
    forgotten = tree_of(X, y, 3).predict(X) != y
    assert y[forgotten].tolist() == ["Adelie"] * 5
    assert [194, 46] in X[forgotten].to_numpy().tolist()
    assert one_nn(X, y).score(X, y) == 1


def test_the_tree_is_three_new_birds_better():
    new_X, new_y = ALL_X.drop(X.index), ALL_Y.drop(y.index)
    right = [(model.predict(new_X) == new_y).sum() for model in (tree_of(X, y, 3), one_nn(X, y))]
    assert right[0] - right[1] == 3


def test_the_exercise_is_the_tree_that_the_lesson_shows():
    grid = plots.grid(X, 2500)
    assert [ex.eager(*row) for row in grid.to_numpy()] == tree_of(X, y, 3).predict(grid).tolist()


def test_the_cuts_worked_by_hand():
    species = ["Adelie", "Adelie", "Chinstrap", "Adelie", "Adelie", "Chinstrap"]
    assert ex.cut_mistakes([37, 39, 41, 43, 45, 49], species, [40, 44, 47]) == [2, 2, 1]


def test_more_leaves_find_more_islands_but_never_match_knn():
    map_X, map_y = datasets.islands(200)
    centers = pd.DataFrame(datasets.synthetic.ISLAND_CENTERS, columns=map_X.columns)
    found = [(tree_of(map_X, map_y, size).predict(centers) == "sand").sum() for size in (8, 30)]
    assert found == [2, 4]
    spots = datasets.islands(2000, seed=1)
    best = max(tree_of(map_X, map_y, size).score(*spots) for size in [*range(2, 31), None])
    assert 0.88 <= best < one_nn(map_X, map_y).score(*spots)


def test_the_steps_show_who_keeps_an_exception():
    _, (_, added), (unlimited,), (at_3,) = walk("01")
    assert added.endswith("the tree gets 0 right and kNN 1.")
    assert unlimited.endswith("the tree gets 1 right and kNN 1.")
    assert at_3.endswith("the tree gets 1 right and kNN 0.")


def test_knn_finds_all_four_islands():
    map_X, map_y = datasets.islands(200)
    centers = pd.DataFrame(datasets.synthetic.ISLAND_CENTERS, columns=map_X.columns)
    assert one_nn(map_X, map_y).predict(centers).tolist() == ["sand"] * 4


@pytest.mark.parametrize("spot", [(-0.03, 0.5), (0.05, 0.5), (0, 0.55), (0.02, 0.45), (0.5, 0.45)])
def test_an_exception_is_kept_by_one_neighbor_or_many_leaves(explorer, spot):
    explorer.set(tool=dict(explorer.controls["tool"].options)["adds sand"])
    assert explorer.press(*spot).caption.endswith("the tree gets 0 right and kNN 1.")
    assert explorer.set(leaves=0).caption.endswith("the tree gets 1 right and kNN 1.")
    assert explorer.set(k=3).caption.endswith("the tree gets 1 right and kNN 0.")


def test_the_size_of_the_largest_tree_in_the_race():
    big_X, big_y = datasets.islands(74_000)
    tree = tree_of(datasets.with_noise_columns(big_X, 18)[:64_000], big_y[:64_000], None)
    assert 450 < tree.get_n_leaves() < 550
    assert tree.get_depth() <= 22


def test_a_click_lands_on_the_same_spot_in_either_panel(explorer):
    for ax in (explorer.lazy, explorer.eager):
        across, up = ax.transData.transform((0.1, 0.6)) / explorer.figure.bbox.size
        explorer.screen._handle_custom_msg({"kind": "press", "x": across, "y": up}, [])
    assert explorer.xy[200:] == pytest.approx(np.array([(0.1, 0.6)] * 2))


def test_each_cut_stays_inside_its_box():
    (ax,) = panels()
    trees.cuts(ax, tree_of(X, y, 3), box := plane.limits(X))
    (left, bottom), (_, top) = box
    expected = [[(207.5, bottom), (207.5, top)], [(left, 42.35), (207.5, 42.35)]]
    assert np.array(ax.collections[0].get_segments()) == pytest.approx(np.array(expected))


def test_a_tree_too_large_to_chart_is_refused():
    with pytest.raises(ValueError, match="max_leaf_nodes=8"):
        plots.decision_tree(tree_of(ALL_X, ALL_Y, None))


def test_the_explorer_takes_other_data():
    own = pd.DataFrame({"price $x$": [100, 200, 800, 900], "age": [1, 2, 1, 2]})
    explorer = explorers.lazy_vs_eager(own, ["no", "no", "yes", "yes"]).set(tool=-1).press(850, 1)
    assert explorer.caption.startswith("At the star the tree says yes and kNN says yes. Of 4 rows")
    with pytest.raises(ValueError, match="two numeric columns"):
        explorers.lazy_vs_eager(*datasets.iris())
    with pytest.raises(ValueError, match="from 2 to 30"):
        explorers.lazy_vs_eager(X, y, leaves=1)


def test_cuts():
    assert_judged(
        ex.best_cut, correct=[[2, 1, 3], (2.0, 1, 3)], wrong=[[2, 1, 2], [1, 2, 3], 1, [0, 0, 0]]
    )


def test_eager():
    assert_judged(
        ex.asking,
        correct=[
            lambda f, b: "Gentoo" if f > 207.5 else "Chinstrap" if b > 42.35 else "Adelie",
            lambda f, b: ["Adelie", "Chinstrap", "Gentoo"][2 if f > 207.5 else int(b > 42.35)],
        ],
        wrong=[
            lambda f, b: "Gentoo" if f > 207.5 else "Adelie",
            lambda f, b: "Gentoo" if f > 207.5 else "Chinstrap" if b > 42 else "Adelie",
            lambda b, f: ex.eager(f, b),
            lambda f, b: "Gentoo" if f >= 207.5 else ex.eager(f, b),
            lambda f, b: ex.eager(f, b + 1e-6),
        ],
    )


def test_lazy():
    assert_judged(
        ex.recalling,
        correct=[
            lambda bill, stored: min(stored, key=lambda bird: abs(bird[0] - bill))[1],
            lambda bill, stored: sorted(((b - bill) ** 2, name) for b, name in stored)[0][1],
        ],
        wrong=[
            lambda bill, stored: max(stored, key=lambda bird: abs(bird[0] - bill))[1],
            lambda bill, stored: min(abs(b - bill) for b, _ in stored),
            lambda bill, stored: stored[-1][1],
        ],
    )


def test_fewest_leaves():
    assert_judged(ex.growing, correct=[13, np.int64(13)], wrong=[12, 14, 0.862])


def test_break_even():
    assert_judged(ex.paying, correct=[3000, 60 / 0.020], wrong=[60_000 / 22, 300, 60_000])


def test_eager_is_tried_just_above_each_cut():
    def rounds_the_flipper_cut(flipper, bill):
        return "Gentoo" if flipper >= 208 else ex.eager(190, bill)

    def rounds_the_bill_cut(flipper, bill):
        return ex.eager(flipper, 40 if bill < 42.4 else 50)

    assert_judged(ex.asking, correct=[], wrong=[rounds_the_flipper_cut, rounds_the_bill_cut])


def test_lazy_is_tried_on_an_exact_match_a_far_query_and_decimals():
    def starts_with_a_gap_of_ten(bill, stored):
        return ex.lazy(bill, [bird for bird in stored if abs(bird[0] - bill) < 10])

    def skips_an_exact_match(bill, stored):
        return ex.lazy(bill, [bird for bird in stored if bird[0] != bill])

    def rounds_the_query(bill, stored):
        return ex.lazy(round(bill), stored)

    wrong = [starts_with_a_gap_of_ten, skips_an_exact_match, rounds_the_query]
    assert_judged(ex.recalling, correct=[], wrong=wrong)
