"""Pictures and numbers must not mislead: typed words, rounded shares, and what a step shows."""

import re

import numpy as np
import pytest
from lesson_steps import explorer_and_steps, make_move
from lesson_tools import cells
from sklearn.feature_extraction.text import TfidfVectorizer

from knnlab import datasets, explorers
from knnlab.datasets import encoder
from knnlab.explorers.gallery.text_search import BagsOfWords
from knnlab.plots import labels
from knnlab.plots.stand_ins import StandIns, can_draw
from knnlab.shares import percent

# Two letters of the Tangut script, which none of the course's fonts has.
RARE, RARER = "\U00017000", "\U00017001"


@pytest.fixture
def drawn(monkeypatch):
    """The texts that the pictures draw, in order."""
    texts, stamp = [], labels._stamp

    def recording(text, *look):
        texts.append(text)
        return stamp(text, *look)

    monkeypatch.setattr(labels, "_stamp", recording)
    return texts


def test_a_typo_is_named_and_counts_toward_the_length_of_the_query():
    caption = explorers.typed_search("young dog pupy").caption
    assert caption.startswith("No definition uses “pupy”. ")
    assert "“puppy” is first at 0.82" in caption  # 2 / (√2 · √3)
    assert "No definition" not in explorers.typed_search("young dog").caption


@pytest.mark.parametrize("idf", [False, True])
@pytest.mark.parametrize("query", ["young dog", "young young dgo", "dgo", "?"])
def test_similarities_are_those_of_a_table_with_a_column_for_every_word(query, idf):
    texts = ["young dog", "young cat", "old dog and old cat"]
    words = ["young", "dog", "cat", "old", "and", "dgo"]
    table = TfidfVectorizer(use_idf=idf, vocabulary=words).fit(texts)
    expected = table.transform(texts) @ table.transform([query]).toarray()[0]
    assert BagsOfWords(texts, idf).similarities(query) == pytest.approx(expected)


def test_a_note_that_is_cut_short_keeps_the_rarest_word(drawn):
    explorers.text_search("the joint in the middle of your arm")
    assert drawn[drawn.index("elbow ✓") + 1].startswith("shares: arm, joint")


def test_the_download_makes_no_progress_bar(monkeypatch, capsys):
    hub = pytest.importorskip("huggingface_hub")
    from huggingface_hub.utils import are_progress_bars_disabled

    had_no_bars, before = [], are_progress_bars_disabled()

    def download(*_, **__):
        had_no_bars.append(are_progress_bars_disabled())

    monkeypatch.setattr(hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(hub, "hf_hub_download", download)
    encoder._fetch("tokenizer.json")
    assert had_no_bars == [True] and are_progress_bars_disabled() == before
    assert "Downloading tokenizer.json" in capsys.readouterr().out


def test_equal_letters_get_equal_stand_ins():
    text = f"é{RARE} {RARER}{RARE}я"
    assert StandIns(text).replace(text) == "é① ②①я"
    assert StandIns("①" + RARE).replace("①" + RARE) == "①②"
    assert StandIns("naïve").note() == ""
    many = "".join(chr(ord(RARE) + step) for step in range(12))
    assert StandIns(many).replace(many) == "①②③④⑤⑥⑦⑧⑨⑩◌◌"
    assert all(map(can_draw, StandIns(many).replace(many)))


@pytest.mark.parametrize(
    "typed_into",
    [
        explorers.typed_search,
        lambda word: explorers.edit_distance(word, "walk"),
        lambda word: explorers.word_neighbors(*datasets.past_tense(), word),
        lambda word: explorers.feature_weights(*datasets.past_tense(), word),
    ],
)
def test_no_typed_letter_is_drawn_as_a_box(typed_into, drawn):
    assert f"① for “{RARE}”" in typed_into(f"wal{RARE}").caption
    assert "wal①" in drawn and RARE not in "".join(drawn)


@pytest.mark.parametrize(
    ("share", "places", "text"),
    [
        (1, 0, "100%"),
        (0, 0, "0%"),
        (0.456, 0, "46%"),
        (1.004, 0, "100%"),
        (199 / 200, 0, "99.5%"),
        (1 / 200, 0, "0.5%"),
        (0.99999, 0, ">99.9%"),
        (1e-9, 0, "<0.1%"),
        (4999 / 5000, 1, "99.98%"),
        (1e-9, 1, "<0.01%"),
    ],
)
def test_only_all_is_100_percent_and_only_none_is_0(share, places, text):
    assert percent(share, places) == text


def test_lesson_19_prints_a_recall_of_199_in_200_as_it_is():
    formats = re.findall(r"\{recall:(.*?)\}", "".join(cell.source for cell in cells("19")))
    assert {format(199 / 200, each) for each in formats} == {"99.5%"}


def test_a_column_that_barely_counts_is_not_said_to_count_for_nothing(drawn):
    explorers.distances([[0, 0], [1, 9000], [2, 20000]], ["a", "b", "b"], query=(1.5, 4000))
    assert {"<0.1%", ">99.9%"} <= set(drawn)


def test_the_table_of_edits_has_room_for_every_word_of_the_lesson():
    longest = max(datasets.stress()[1].index, key=len)
    assert "takes 0 edits" in explorers.edit_distance(longest, longest).caption
    assert "takes 4 edits" in explorers.edit_distance("chromatography", "photography").caption


def test_the_first_picture_of_the_leak_shows_the_column_that_causes_it(drawn):
    explorer, _ = explorer_and_steps("03", 2)
    assert explorer.caption.endswith("The test rows widen the range of bill length (mm).")
    assert {"bill length (mm): 33.1 to 58", "bill length (mm): 32.1 to 59.6"} <= set(drawn)


@pytest.mark.parametrize("which", range(3))
def test_the_star_of_a_local_line_stays_in_the_picture(which):
    explorer, steps = explorer_and_steps("10", which)
    first_ends = explorer.top.get_ylim()
    moves = [move for step in steps for move in step]
    for move in [*moves, {"set": {"k": 3}}]:
        caption = make_move(explorer, move)
        prediction = float(re.search(r"prediction is (-?\d+(\.\d+)?)", caption)[1])
        low, high = explorer.top.get_ylim()
        assert low < prediction < high
    explorer.reset()
    assert explorer.top.get_ylim() == first_ends


def test_a_local_line_can_be_drawn_through_equal_targets():
    assert "prediction is 5" in explorers.local_line([[0], [1], [2], [3]], np.full(4, 5.0)).caption


def test_lesson_16_says_that_other_class_names_are_tried():
    (task,) = (cell.source for cell in cells("16") if "### Exercise 4" in cell.source)
    assert "also tries other names" in task
