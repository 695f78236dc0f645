import re

import numpy as np
import pandas as pd
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged, cells
from sklearn.model_selection import train_test_split

from knnlab import KNNClassifier, datasets, explorers, metrics
from knnlab.exercises import lesson04 as ex

X, y = datasets.past_tense()
PETS = pd.DataFrame({"coat": ["fur", "fur", "$x_1$", None], "Tame": [True, False, True, True]})


@pytest.fixture(scope="module")
def explorer():
    return explorers.word_neighbors(X, y, "w uh g")


def said(explorer, word, k=1, k_counts="rows"):
    explorer.set(word=word, k=k, k_counts=k_counts)
    assert explorer.error is None
    return explorer.caption


def test_the_worked_examples():
    assert metrics.overlap(X.loc["hug"], X.loc["beg"]) == 2
    assert [metrics.overlap(row, "abba") for row in datasets.abba()[0].index] == [2, 1, 4, 3]


def test_the_list_of_sounds_is_the_bundled_one():
    prose = "\n".join(cell.source for cell in cells("04"))
    listed = re.findall(r"`(\w+)` /(\w+)/ \*(\w+)\*", prose)
    assert sorted(listed) == sorted(datasets.sounds()[["IPA", "example"]].itertuples(name=None))


def test_hug_and_tug_are_among_the_nearest_to_wug():
    assert [metrics.overlap(X.loc[verb], ["_", "w", "uh", "g"]) for verb in ("hug", "tug")] == [
        1,
        1,
    ]


def test_wug_under_both_meanings_of_k(explorer):
    assert said(explorer, "w uh g").startswith("“-ed as in played” wins with 6 of 6 votes")
    assert "of 6 votes" in said(explorer, "w uh g", 2)
    assert "of 120 votes" in said(explorer, "w uh g", 2, "distances")
    assert "Every stored row votes" in said(explorer, "w uh g", 7, "distances")


def test_the_steps_try_real_and_invented_verbs():
    _, real, (by_letters, by_sounds), (snag,) = walk("04")
    assert all("wins with" in caption for caption in real)
    assert by_letters.startswith("“irregular” wins with 3 of 3")
    assert "last letters are compared" in by_letters
    assert by_sounds.startswith("“irregular” wins with 5 of 6")
    assert snag.startswith("“-ed as in walked” wins")


def test_snag_is_misled_and_does_not_vote_on_itself(explorer):
    assert said(explorer, " SNAG ").startswith("“-ed as in walked” wins with 3 of 4")
    assert explorer.caption.endswith("is “-ed as in played”.")
    model = KNNClassifier(1, metric="overlap").fit(X.drop("snag"), y.drop("snag"))
    assert list(model.explain(X.loc[["snag"]]).index) == ["nag", "snack", "snap", "snatch"]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("", "Type a word"),
        ("a", "“-ed as in played” wins"),
        ("blog", "“-ed as in played” wins"),
        ("antidisestablishmentarianize", "“-ed as in played” wins"),
        ("w u g", "'u' is not a sound"),
    ],
)
def test_any_text_gets_a_sensible_answer(explorer, word, expected):
    assert said(explorer, word).startswith(expected)


def test_counting_distances_falls_to_the_baseline():
    train_X, test_X, train_y, test_y = train_test_split(X, y, random_state=0)
    model = KNNClassifier(metric="overlap", k_counts="distances").fit(train_X, train_y)
    assert set(model.predict_each_k(test_X, [5, 6, 7]).flat) == {"-ed as in played"}
    assert round((test_y == "-ed as in played").mean(), 2) == 0.51


def test_walk_is_outvoted_as_more_distances_count():
    (at_1,), (at_5,) = walk("04", 1)
    assert at_1.startswith("“-ed as in walked” wins with 6 of 8")
    assert at_5.startswith("“-ed as in played”")
    assert "Every stored row votes" in at_5


def test_every_verb_that_the_hint_leads_to_is_misled():
    twins = {"write": "right", "steal": "steel", "break": "brake", "bear": "bare"}
    for irregular, regular in twins.items():
        assert metrics.overlap(X.loc[irregular], X.loc[regular]) == 0
        assert ex.bad_company.check(regular)


def test_the_other_language_tasks():
    abba = explorers.word_neighbors(*datasets.abba(), "abba")
    assert said(abba, "abba", 2) == "A tie, with 1 of 2 votes each. The tie rule picks “B”."
    assert said(abba, "abba", 3) == "“A” wins with 2 of 3 votes."
    letter_c = explorers.word_neighbors(*datasets.letter_c())
    assert said(letter_c, "recenter").startswith("“s as in city” wins")
    assert "has no letter c" in said(letter_c, "dog")


def test_a_learners_own_table():
    own = explorers.word_neighbors(PETS, ["cat", "lynx", "fish", "frog"])
    assert said(own, "fur False") == "“lynx” wins with the only vote."
    assert said(own, "1").startswith("“cat” wins")
    assert "of 3 votes" in said(own, "3", k=4)
    assert said(own, "dog").startswith("Type a row's name, such as 0, or 2 values")


def test_tables_that_it_cannot_show():
    with pytest.raises(ValueError, match="hold numbers"):
        explorers.word_neighbors(*datasets.penguins())
    with pytest.raises(ValueError, match="up to 7 columns"):
        explorers.word_neighbors([list("abcdefgh")] * 2, ["A", "B"])
    with pytest.raises(ValueError, match="up to 10 classes"):
        explorers.word_neighbors(X, X.index)


def test_overlap():
    assert_judged(
        ex.mismatching,
        correct=[lambda x, z: (x != z).sum(), lambda x, z: sum(map(str.__ne__, x, z))],
        wrong=[
            lambda x, z: len(set(x) ^ set(z)),
            lambda x, z: sum(map(str.__ne__, x[1:], z[1:])),
            lambda x, z: [a != b for a, b in zip(x, z, strict=True)],
        ],
    )


def test_mixed_row():
    assert_judged(ex.two_speakers, correct=[2.35, 14 / 40 + 2], wrong=[0.35, 1.35, 2 + 14 / 29])


def test_an_answer_may_call_the_range_of_ages_range():
    code = "\n".join(cell.source for cell in cells("04") if cell.cell_type == "code")
    _, later = code.split("ex.two_speakers.check")
    assert not re.search(r"(?<![\w.])(range|min|max)\(", later)


def test_voters():
    assert_judged(
        ex.counting_distances,
        correct=[
            lambda d, k: np.flatnonzero(d <= np.unique(d)[:k][-1]),
            lambda d, k: [i for i in range(len(d)) if len({e for e in d if e < d[i]}) < k],
        ],
        wrong=[
            lambda d, k: np.argsort(d)[:k],
            lambda d, k: np.flatnonzero(d <= np.unique(d)[k - 1]),
            lambda d, k: sorted(set(d))[:k],
        ],
    )


def test_bad_company():
    assert_judged(ex.bad_company, correct=["wing", " Blind"], wrong=["sing", "hug", "spling", 3])


def test_overlap_is_tried_on_values_that_share_a_letter():
    assert_judged(
        ex.mismatching,
        correct=[],
        wrong=[
            lambda x, z: ex.overlap([a[0] for a in x], [b[0] for b in z]),
            lambda x, z: sum(a not in b for a, b in zip(x, z, strict=True)),
        ],
    )


def test_voters_is_tried_on_distances_that_a_set_does_not_sort():
    result = ex.counting_distances.check(lambda d, k: np.flatnonzero(np.isin(d, list(set(d))[:k])))
    assert result.message.startswith("A set has no order")
