import numpy as np
import pytest
from dtaidistance import dtw
from lesson_steps import explorer_and_steps, walk
from lesson_tools import assert_judged
from rapidfuzz.distance import OSA, Hamming, Levenshtein
from scipy.spatial.distance import cdist

from knnlab import datasets, explorers, metrics, sequences
from knnlab.exercises import lesson17 as ex


def test_the_steps_in_the_table():
    _, (sto_to, beside), (there, back), (exchanged,) = walk("17", 0)
    assert sto_to.startswith("From “sto” to “to” takes 1 edit.")
    assert "From the left, insert “n”: 1 + 1 = 2." in beside
    assert "takes 3 edits" in there and "From the left, insert “g”: 2 + 1 = 3." in there
    assert "takes 3 edits" in back and "From above, delete “g”: 2 + 1 = 3." in back
    assert "takes 2 edits" in exchanged


def test_arrow_keys_move_by_one_cell_and_new_words_start_at_the_last():
    explorer = explorers.edit_distance("stone", "tones")
    explorer.on_nudge(explorer.query + np.array([-0.1, 0]))
    assert explorer.query.tolist() == [4, 5]
    assert "the empty word takes 0 edits" in explorer.press(0, 0).caption
    assert explorer.set(b="").caption.startswith("From “stone” to the empty word takes 5 edits.")
    assert "room for 20 letters" in explorer.set(b="x" * 21).caption
    assert "takes 0 edits" in explorer.set(a="cafe\u0301 ", b="caf\u00e9").caption


def test_the_steps_of_warping():
    explorer, _ = explorer_and_steps("17", 1)
    assert (len(explorer.a), len(explorer.b)) == (14, 12)
    assert explorer.a.argmax() - explorer.b.argmax() == 2
    assert "distance of 121.9" in explorer.caption
    _, (warped,), (slid,), (*_, second_peak) = walk("17", 1)
    assert warped == slid and f"distance of {dtw.distance(explorer.a, explorer.b):.2f}" in warped
    assert "distance of 37.94" in warped and "distance of 88.58" in second_peak
    assert (5, 3) in dtw.warping_path(explorer.a, explorer.b)  # peak with peak
    explorer.press(9, 11).drag(9, 120)
    assert (5, 9) not in dtw.warping_path(explorer.a, explorer.b)


@pytest.mark.parametrize("curve", [[1], range(61), np.ones((5, 2))])
def test_curves_that_the_explorer_cannot_draw(curve):
    with pytest.raises(ValueError, match="2 to 60 numbers"):
        explorers.warping([1, 2], curve)


def test_the_tables_by_hand():
    edits = [[0, 1, 2, 3, 4], [1, 0, 1, 2, 3], [2, 1, 1, 2, 3], [3, 2, 2, 1, 2]]
    assert sequences.edit_table("cat", "cuts").tolist() == edits
    gaps = sequences.squared_gaps([0, 4, 1], [0, 1, 5, 1])
    totals = [[0, 1, 26, 27], [16, 9, 2, 11], [17, 9, 18, 2]]
    assert sequences.warping_table(gaps)[1:, 1:].tolist() == totals
    assert sequences.warping_pairs(gaps) == [(0, 0), (0, 1), (1, 2), (2, 3)]
    assert sequences.warping_distance([0, 5, 2], [0, 0, 5, 5, 2, 2]) == 0


def test_the_words_in_the_prose():
    assert {"elephant", "receive", "word", "cart", "elephants"} <= set(datasets.lexicon())
    assert datasets.stress()[1]["chromatography"] == "3rd-last syllable"
    pairs = {"elefant elephant": 2, "recieve receive": 2, "wrod word": 2, "cat elephant": 6}
    assert {pair: Levenshtein.distance(*pair.split()) for pair in pairs} == pairs


def test_rows_of_length_one_keep_the_order_of_cosine():
    rows = np.random.default_rng(0).normal(size=(30, 4))
    scaled = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    assert (cdist(scaled, scaled).argsort() == cdist(rows, rows, "cosine").argsort()).all()


def test_last_row():
    assert_judged(ex.one_row, correct=[[3, 2, 1, 2, 3]], wrong=[[3, 2, 1, 2], [3, 2, 1, 1, 3], 3])
    for seed in range(8):
        other = ex.one_row.varied(seed)
        a, b = other.given.values()
        assert other.check([Levenshtein.distance(a, b[:j]) for j in range(5)])


def recursive(a, b):
    if not a or not b:
        return len(a + b)
    rest = recursive(a[1:], b[1:])
    return rest if a[0] == b[0] else 1 + min(rest, recursive(a[1:], b), recursive(a, b[1:]))


def test_edit_distance():
    assert_judged(
        ex.editing,
        correct=[recursive, lambda a, b: Levenshtein.distance(a, b)],
        wrong=[
            lambda a, b: Hamming.distance(a, b),
            lambda a, b: OSA.distance(a, b),
            lambda a, b: recursive(a[:-1], b[:-1]),
            lambda a, b: metrics.levenshtein(a, b),
        ],
    )


@pytest.mark.parametrize("free_steps", [{"above"}, {"left"}, {"above", "left"}])
def test_a_doubled_letter_is_not_free(free_steps):
    def answer(a, b):
        table = np.add.outer(range(len(a) + 1), range(len(b) + 1))
        for i, j in np.ndindex(len(a), len(b)):
            cost = int(a[i] != b[j])
            above = table[i, j + 1] + (cost if "above" in free_steps else 1)
            left = table[i + 1, j] + (cost if "left" in free_steps else 1)
            table[i + 1, j + 1] = min(table[i, j] + cost, above, left)
        return table[-1, -1]

    assert not any(ex.editing.check(answer, seed) for seed in range(10))


def test_warped_distance():
    assert_judged(ex.two_curves, correct=[3.16, 10**0.5], wrong=[10, 6, 4.12])
    for seed in range(8):
        other = ex.two_curves.varied(seed)
        assert other.check(dtw.distance(*other.given.values()))


def test_three_curves():
    assert_judged(
        ex.shortcut,
        correct=[([1, 1], [0], [1]), [[0] * 5, [0, 2], np.full(5, 2)]],
        wrong=[[[0], [1], [2]], [[0, 1], [2], [3, 3]], [0, 1, 2], [[0], [1]], [[], [1], [1]], 3],
    )
