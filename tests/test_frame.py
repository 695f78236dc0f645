"""The frame that all explorers share, tried through the simplest of them."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from knnlab import KNNClassifier, datasets, explorers
from knnlab.explorers.answers import Poll
from knnlab.explorers.gallery.distances import mean_shares
from knnlab.explorers.word_table import Unreadable, WordTable
from knnlab.plots import panels, plane
from knnlab.plots.tiles import Tiles

X = pd.DataFrame({"<b>$x_1$ $^{": [0, 1, 2, 3], "日本語": [0, 1, 0, 1]})
y = ["$a^{$", "$a^{$", "_b", "_b"]


@pytest.mark.filterwarnings("error::UserWarning")
def test_any_names_are_drawn_as_text():
    explorer = explorers.neighbors(X, y, k=1, query=(0, 0), editable=True)
    assert explorer.caption.startswith("The nearest neighbor is $a^{$")
    assert len(explorer.figure.legends[0].get_texts()) == 2


def test_an_error_shows_in_the_frame_until_the_next_good_picture(monkeypatch):
    explorer = explorers.neighbors(X, y, k=1)
    monkeypatch.setattr(explorer, "draw", lambda: 1 / 0)
    explorer.controls["k"].value = 2
    assert explorer.screen.failed
    assert "ZeroDivisionError" in explorer.caption
    monkeypatch.undo()
    explorer.reset()
    assert not explorer.screen.failed


def shown_place(explorer):
    return [float(x) for x in re.search(r"at \((.*)\)", explorer.caption)[1].split(",")]


@pytest.fixture(scope="module")
def birds():
    table, species = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
    return explorers.neighbors(table, species, k=3)


@settings(max_examples=30)
@given(st.sampled_from(["press", "drag", "nudge"]), st.floats(0, 1), st.floats(0, 1))
def test_the_place_in_the_caption_is_the_place_that_was_used(birds, kind, x, y):
    birds.screen.handle({"kind": kind, "x": x, "y": y})
    assert shown_place(birds) == birds.query.tolist()


def test_a_query_from_code_is_shown_with_all_its_decimals():
    assert shown_place(explorers.neighbors(X, y, query=(1.23456, 0.5))) == [1.23456, 0.5]
    curve = explorers.kernel_regression(X.iloc[:, :1], [1, 2, 4, 8], query=1.23456)
    assert curve.caption.startswith("At 1.23456 ")
    assert curve.press(2.34567, 0).caption.startswith("At 2.35 ")
    assert curve.query[0] == 2.35


def test_a_move_names_a_button_or_an_option_by_its_label():
    explorer = explorers.neighbors(X, y, k=1, editable=True)
    explorer.perform({"set": {"tool": "adds _b"}}).perform({"press": [1, 0]})
    assert explorer.perform({"drag": [2, 1]}).xy[-1].tolist() == [2, 1]
    assert len(explorer.perform({"click": "Reset"}).xy) == 4
    with pytest.raises(ValueError, match=r"no button='Undo'. Use one of \['Reset'\]"):
        explorer.click("Undo")
    with pytest.raises(ValueError, match="not a move"):
        explorer.perform({"tap": [1, 2]})


def test_a_star_on_a_curve_follows_the_hand_only_across():
    (star,) = explorers.kernel_regression(X.iloc[:, :1], [1, 2, 4, 8]).screen.stars
    assert star["follows"] == [True, False]


@pytest.mark.parametrize("task", [datasets.past_tense, datasets.letter_c, datasets.stress])
def test_a_word_is_read_without_its_punctuation_or_article(task):
    table = WordTable(*task())
    for typed in ["to cancel", "cancel.", " To  cancel! ", "“cancel”", "(a cancel)", "the cancel,"]:
        assert table.read(typed).query.equals(table.read("cancel").query), typed
    with pytest.raises(Unreadable, match="Type one word") as advice:
        table.read("cancel it")
    assert "pronounce" not in str(advice.value)


def test_sounds_and_names_keep_what_looks_like_an_article_or_punctuation():
    assert WordTable(*datasets.past_tense()).read("a t.").query.iloc[0, -2:].tolist() == ["a", "t"]
    languages = pd.DataFrame({"typed": ["yes", "no", "yes"]}, index=["C", "Lisp", "C++"])
    assert WordTable(languages, ["a", "b", "a"]).read("c++").query.index[0] == "C++"


def test_edits_touch_neither_the_learners_data_nor_another_explorer():
    points = X.to_numpy(float)
    first, second = (explorers.neighbors(points, y, k=1, editable=True) for _ in range(2))
    before = second.pixels.copy()
    first.set(tool="moves a point").press(0, 0).drag(3, 0)
    assert first.xy[0].tolist() == [3, 0]
    assert points[0].tolist() == [0, 0]
    assert np.array_equal(second.set(k=1).pixels, before)


def test_frames_leave_nothing_behind():
    explorer = explorers.neighbors(X, y, k=1)
    before = len(explorer.figure.findobj())
    explorer.set(k=3, regions=True).press(1, 1)
    assert len(explorer.figure.findobj()) == before


@pytest.mark.parametrize(
    ("table", "message"),
    [(X.assign(third=1), "two numeric columns"), (X.where(X > 0), "missing value")],
)
def test_data_that_cannot_be_drawn_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        explorers.neighbors(table, y)


def test_a_control_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="no control 'kk'"):
        explorers.neighbors(X, y).set(kk=1)


def test_a_value_that_a_control_does_not_offer_is_refused():
    with pytest.raises(ValueError, match=r"no k=9. Use one of \[1, 2, 3, 4\]"):
        explorers.neighbors(X, y).set(k=9)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "not a count"),
        ({"k": 2.5}, "not a count"),
        *(({"query": query}, "two finite") for query in [3, (1, 2, 3), (1, np.nan), ("a", "b")]),
    ],
)
def test_a_start_that_cannot_be_drawn_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        explorers.neighbors(X, y, **options)


@pytest.mark.parametrize("k_counts", ["rows", "distances"])
@pytest.mark.parametrize("seed", range(5))
def test_a_poll_agrees_with_the_classifier_where_much_ties(seed, k_counts):
    random = np.random.default_rng(seed)
    rows, labels, query = random.integers(4, size=(12, 2)), np.arange(12) % 3, [[1.5, 2]]
    poll = Poll(KNNClassifier(1, metric="manhattan").fit(rows, labels), query, labels)
    for k in range(1, 13):
        model = KNNClassifier(k, metric="manhattan", k_counts=k_counts).fit(rows, labels)
        voters, _, winner = poll.vote(k, 3, k_counts)
        assert voters.tolist() == model.explain(query).index.tolist()
        assert winner == model.predict(query)[0]


@pytest.mark.parametrize("p", [1, 1.5, np.inf])
def test_the_shares_of_a_distance_are_those_that_explain_gives(p):
    rows = np.array([[0, 0], [1, 1], [2, 5], [4, 0]])
    table = KNNClassifier(None, metric="minkowski", p=p).fit(rows, y).explain([[0, 0]])
    assert mean_shares(rows, p) == pytest.approx(table[["share: 0", "share: 1"]].mean().tolist())


def test_the_slider_shows_the_regions_of_the_edited_rows():
    explorer = explorers.neighbors(X, y, k=1, editable=True).set(regions=True, tool=1)
    explorer.press(0.2, 0.7).drag(0.4, 0.9)
    for k in (3, 1, 4):
        model = KNNClassifier(k, metric="euclidean").fit(
            [*X.to_numpy(), [0.4, 0.9]], [0, 0, 1, 1, 1]
        )
        assert np.array_equal(explorer.set(k=k).regions[k], model.predict(explorer.grid))


def test_regions_after_a_resample_are_right_at_large_and_small_k():
    explorer = explorers.choosing_k(*datasets.noisy_line(240))
    explorer.controls["resample"].click()
    xy, labels = (part[explorer.is_training] for part in (explorer.data.xy, explorer.data.labels))
    for k in (3, 109, 120, 15):
        model = KNNClassifier(k, metric="euclidean").fit(xy, labels)
        assert np.array_equal(explorer.set(k=k).regions[k], model.predict(explorer.grid))


def test_the_cells_of_a_triangle_meet_in_the_center_of_its_circle():
    (ax,), corners = panels(), np.array([[0.0, 0], [4, 0], [0, 2]])
    plane.cell_borders(ax, corners)
    borders = ax.lines[0].get_xydata().reshape(-1, 3, 2)[:, :2]
    assert np.isclose(borders, (2, 1)).all(axis=2).sum(axis=1).tolist() == [1, 1, 1]
    nearest, second, _ = np.sort(cdist(borders.mean(axis=1), corners)).T
    assert nearest == pytest.approx(second)


@pytest.mark.parametrize("make", [explorers.neighbors, explorers.noise_columns])
def test_long_names_stay_inside_the_picture_and_apart(make):
    names = ["Average monthly household spending on groceries", "顧客の年間平均購入金額" * 3]
    table = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=names)
    figure = make(table, [f"CUSTOMERS WHO LEFT IN THEIR MONTH {n % 10}" for n in range(30)]).figure
    (legend,), ax = figure.legends, figure.axes[0]
    assert len({text.get_text() for text in legend.get_texts()}) == 10
    boxes = [part.get_window_extent() for part in (legend, ax, ax.xaxis.label, ax.yaxis.label)]
    for box in boxes:
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max)
        assert box.count_overlaps(boxes) == 1


@pytest.mark.parametrize(
    ("ylim", "from_the_top"),
    [
        ((0, 4), [255, 30, 0, 255]),
        ((4, 0), [255, 0, 30, 255]),  # upside down, as on the drawing pad
        ((1.5, 2.5), [30, 30, 0, 0]),  # cut off by the panel
    ],
)
def test_tiles_fill_their_box_to_the_pixel(ylim, from_the_top):
    """The first row is black, the second is dark gray, and the paper is white."""
    palette = np.array([(0, 0, 0, 255), (30, 30, 30, 255)]) / 255
    (ax,) = panels(size=(200, 200))
    ax.add_artist(Tiles(np.array([[0, 0, 0], [1, 1, 1]]), palette, np.array([(1, 1), (4, 3)])))
    ax.set(xlim=(0, 5), ylim=ylim, position=(0, 0, 1, 1))
    ax.set_axis_off()
    expected = np.full((200, 200), 255)
    expected[:, 40:160] = np.repeat(from_the_top, 50)[:, None]
    assert (ax.figure.pixels()[..., 0] == expected).all()
