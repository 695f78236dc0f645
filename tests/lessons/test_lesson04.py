import numpy as np
import pandas as pd
import pytest
from lesson_tools import assert_judged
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


def test_wug_under_both_meanings_of_k(explorer):
    assert said(explorer, "w uh g").startswith("“-ed as in played” wins with 6 of 6 votes")
    assert "of 6 votes" in said(explorer, "w uh g", 2)
    assert "of 120 votes" in said(explorer, "w uh g", 2, "distances")
    assert "Every stored row votes" in said(explorer, "w uh g", 7, "distances")


def test_spling_is_irregular_by_letters_and_by_sounds(explorer):
    assert said(explorer, "spling").startswith("“irregular” wins with 3 of 3")
    assert "last letters are compared" in explorer.caption
    assert said(explorer, "s p l ih ng").startswith("“irregular” wins with 5 of 6")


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


def test_walk_is_outvoted_as_more_distances_count(explorer):
    assert said(explorer, "walk", 1, "distances").startswith("“-ed as in walked”")
    assert said(explorer, "walk", 3, "distances").startswith("“-ed as in played”")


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
