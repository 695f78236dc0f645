"""The frame that all explorers share, tried through the simplest of them."""

import numpy as np
import pandas as pd
import pytest

from knnlab import explorers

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
