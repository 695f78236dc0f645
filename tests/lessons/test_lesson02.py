from base64 import b64decode
from collections import Counter
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from lesson_steps import explorer_and_steps, walk
from lesson_tools import assert_judged
from PIL import Image
from scipy.stats import binom

from knnlab import KNNClassifier, datasets, explorers, plots
from knnlab.exercises import lesson02 as ex


@pytest.fixture
def explorer():
    X, y = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
    assert (y.iloc[::6] == "Chinstrap").sum() == 11
    return explorers.neighbors(X.iloc[::6], y.iloc[::6], k=3, query=(189, 44), editable=True)


def test_the_vote_turns_as_k_grows(explorer):
    assert explorer.caption.startswith("3 of 3 neighbors are Chinstrap")
    at_5, at_10 = walk("02")[0]
    assert at_5.startswith("3 of 5 neighbors are Chinstrap")
    assert at_10.startswith("6 of 10 neighbors are Adelie")


def test_relabeling_a_bird_changes_little_of_the_map():
    explorer, steps = explorer_and_steps("02")
    before = explorer.regions[1]
    for move in steps[2]:
        explorer.perform(move)
    assert 0 < np.mean(explorer.regions[1] != before) < 0.05


def test_the_second_explorers_drag_ends_in_a_three_way_tie():
    assert walk("02", 1)[0][-1].startswith("A tie: Adelie and Chinstrap and Gentoo")


def test_the_coin_tosses_score_is_within_luck():
    assert binom.sf(0.54 * 285, 285, 0.5) > 0.05


def test_an_added_bird_rules_at_k_1_and_is_outvoted_at_3(explorer):
    explorer.press(188, 38).set(k=1, tool=2).press(188, 38.2)
    assert "is Gentoo" in explorer.caption
    assert explorer.set(k=3).caption.startswith("2 of 3 neighbors are Adelie")


def test_a_tie_is_announced(explorer):
    assert explorer.set(k=5).press(204, 48).caption.startswith("A tie: Adelie and Chinstrap")


def test_distances():
    assert_judged(
        ex.three_birds,
        correct=[[13, 2, 7.2], np.sqrt([169, 4, 52])],
        wrong=[[13, 2, 7], [13, 2], 13],
    )


def test_nearest():
    assert_judged(
        ex.finding,
        correct=[lambda d, k: d.argsort()[:k], lambda d, k: [d.index(v) for v in sorted(d)[:k]]],
        wrong=[lambda d, k: np.argsort(d), lambda d, k: np.argsort(d)[-k:], lambda d, k: range(k)],
    )


def test_winners():
    assert_judged(
        ex.counting,
        correct=[
            lambda classes: pd.Series(classes).mode(),
            lambda cs: [c for c in set(cs) if cs.count(c) == max(map(cs.count, cs))],
        ],
        wrong=[set, lambda cs: [max(cs)], lambda cs: Counter(cs).most_common(1)],
    )


def test_deadlock():
    assert_judged(ex.deadlock, correct=[(206, 47), [206, 48.0]], wrong=[(189, 44), (47, 205), 205])
    assert "flipper length first" in ex.deadlock.check((47, 205)).message
    assert "no quotes" in ex.deadlock.check("205, 47").message


def test_a_row_at_distance_zero_is_a_neighbor():
    def skips_zero(distances, k):
        return [row for row in np.argsort(distances) if distances[row] > 0][:k]

    assert_judged(ex.finding, correct=[], wrong=[skips_zero])


@pytest.mark.parametrize("seed", range(10))
def test_winners_is_always_tried_on_every_kind_of_tie(seed):
    def above_average(classes):
        average = len(classes) / len(set(classes))
        return [name for name, count in Counter(classes).items() if count >= average]

    def everyone_wins_a_tie(classes):
        return set(classes) if len(ex.winners(classes)) > 1 else ex.winners(classes)

    for wrong in (above_average, everyone_wins_a_tie, ex.stops_at_two_winners):
        assert not ex.counting.check(wrong, seed)


def test_a_query_of_two_texts_is_told_about_its_quotes():
    assert "no quotes" in ex.deadlock.check(("205", "47")).message


def test_a_title_pushes_no_label_out_of_the_picture():
    X, y = (part[::6] for part in datasets.penguins(["flipper length (mm)", "bill length (mm)"]))
    ax = plots.regions(X, y, KNNClassifier(5).fit(X, y).predict(plots.grid(X)), title="54% right")
    png = b64decode(ax._repr_mimebundle_()[0]["image/png"])
    last_line = np.asarray(Image.open(BytesIO(png)).convert("L"))[-1]
    assert last_line.min() > 250
