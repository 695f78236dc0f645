import numpy as np
import pandas as pd
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged
from scipy.spatial.distance import cdist, pdist
from sklearn.model_selection import train_test_split

from knnlab import KNNClassifier, datasets, explorers, metrics
from knnlab.exercises import lesson05 as ex
from knnlab.plots.values import BOX, CHIP, ValueMap

X, y = datasets.past_tense()
SOUNDS = datasets.sounds()
SHARES = metrics.class_probabilities(X["last sound"], y)


def groups(shares):
    """The values, by the ending that most of their regular words take."""
    likeliest = shares.drop(columns="irregular", errors="ignore").idxmax(axis="columns")
    return {ending: set(members) for ending, members in likeliest.groupby(likeliest).groups.items()}


def kinds(sounds):
    return set(SOUNDS.loc[list(sounds), "class"])


def test_the_table_by_hand():
    classes = list("RRRRRRIIII" + "RRIII" + "RRRRRRRR")
    shares = metrics.class_probabilities(["d"] * 10 + ["ng"] * 5 + ["s"] * 8, classes)
    assert pdist(shares, "cityblock") == pytest.approx([0.4, 0.8, 1.2])


def test_the_steps_to_try():
    (k_and_s,), _, (m_and_n, ng_and_n), (few_rows, _) = walk("05")
    assert "≈ 0.23" in k_and_s
    assert "≈ 0.005." in m_and_n
    assert "≈ 1.02" in ng_and_n
    assert "= 2, the largest possible" in few_rows


def test_s_is_nearer_to_k_than_g_and_t_are():
    explorer = explorers.value_differences(X["last sound"], y, "k", "g")
    assert "≈ 1.95" in explorer.caption
    assert "≈ 1.90" in explorer.set(second="t").caption
    assert "no row so far has k" in explorer.set(rows=50).caption
    assert len(groups(explorer.learned(50)[0])) == 3
    assert "ng /ŋ/ as in sing" in dict(explorer.controls["first"].options)


def test_ng_alone_is_seen_to_stand_apart():
    _, places = ValueMap(SHARES).place(SHARES)
    to_the_next_name = np.sort(cdist(places, places))[:, 1]
    assert SHARES.index[to_the_next_name > 2 * CHIP].tolist() == ["ng"]


def test_the_past_tense_finds_voicing():
    found = groups(SHARES)
    assert kinds(found["-ed as in played"]) == {"vowel", "voiced"}
    assert kinds(found["-ed as in walked"]) == {"voiceless"}
    assert found["-ed as in wanted"] == {"t", "d"}


def test_plurals_find_hissing():
    nouns, plural = datasets.plurals()
    found = groups(metrics.class_probabilities(nouns["last sound"], plural))
    assert found["-es as in horses"] == set(SOUNDS.index[SOUNDS["hissing"]])
    assert "t" in found["-s as in cats"]
    assert "d" in found["-s as in dogs"]


def test_the_vowels_huddle_on_the_map():
    shares = metrics.class_probabilities(X["2nd-last sound"], X["3rd-last sound"])
    spots, _ = ValueMap(shares).place(shares)
    is_vowel = (SOUNDS["class"] == "vowel").reindex(shares.index, fill_value=False).to_numpy()
    from_middle = cdist(spots, [spots[is_vowel].mean(axis=0)])[:, 0]
    assert (from_middle[~is_vowel] < from_middle[is_vowel].max()).sum() <= 3


def test_names_on_the_map_stay_apart_and_inside():
    _, places = ValueMap(SHARES).place(SHARES)
    assert pdist(places).min() >= CHIP
    assert ((places > 0) & (places < BOX)).all()


def test_snag_is_put_right_by_slam_in_the_lessons_split():
    train_X, _, train_y, _ = train_test_split(X, y, random_state=0)
    model = KNNClassifier(1, metric="mvdm").fit(train_X, train_y)
    assert model.explain(X.loc[["snag"]])["target"].to_dict() == {"slam": y["snag"]}
    assert metrics.overlap(X.loc["snag"], X.loc["slam"]) == 2


def test_one_feature_has_the_largest_differences_only_where_mvdm_wins():
    def lead_of_the_first(rows, classes):
        shares = (metrics.class_probabilities(rows[c], classes).loc[rows[c]] for c in rows)
        *_, second, first = sorted(pdist(each[::10], "cityblock").mean() for each in shares)
        return first / second

    wins = [datasets.past_tense(), datasets.plurals(), datasets.letter_c()]
    assert min(lead_of_the_first(*task) for task in wins) > 1.5
    assert lead_of_the_first(*datasets.stress()) < 1.5


def test_no_word_has_cz():
    assert "z" not in set(datasets.letter_c()[0]["1 after"])


def test_stress_follows_whole_endings():
    _, stress = datasets.stress()
    for ending in ("tion", "ity"):
        assert stress[stress.index.str.endswith(ending)].value_counts(normalize=True).max() > 0.95
    assert stress["already"] == stress["ready"] != stress["tendency"]


def test_a_learners_own_column():
    colors = ["red", "red", "$x_1$", None, "a very long name for blue"]
    own = explorers.value_differences(colors, [1, 0, 1, 0, 0], "red", "$x_1$")
    assert own.caption.startswith("δ(red, $x_1$) = 0.50 + 0.50 ≈ 1.00")
    switches, light = datasets.xor()
    assert "= 0, because" in explorers.value_differences(switches["switch 1"], light).caption


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, y), "Choose one column"),
        ((X.index, y), "room for 60 values"),
        ((X["last sound"], X["2nd-last sound"]), "2 to 10 classes"),
        ((X["last sound"], y, "q"), "no value 'q'"),
    ],
)
def test_data_that_it_cannot_show(arguments, message):
    with pytest.raises(ValueError, match=message):
        explorers.value_differences(*arguments)


def test_three_deltas():
    assert_judged(
        ex.small_table,
        correct=[[1.8, 2, 1.5], (0.25 + 0.9 + 0.65, 1 + 0.9 + 0.1, 0.75 * 2)],
        wrong=[[0.25, 1, 0.75], [1.5, 1.8, 2], 1.8],
    )


def test_probability():
    assert_judged(
        ex.conditional,
        correct=[
            lambda v, cs, a, c: (cs[v == a] == c).mean(),
            lambda v, cs, a, c: pd.crosstab(v, cs, normalize="index").loc[a, c],
        ],
        wrong=[
            lambda v, cs, a, c: cs.count(c) / len(cs),
            lambda v, cs, a, c: cs.count(c) / v.count(a),
            lambda v, cs, a, c: 100 * (cs[v == a] == c).mean(),
        ],
    )


def test_value_difference():
    assert_judged(
        ex.differing,
        correct=[lambda a, b: np.abs(a - b).sum(), lambda a, b: 2 - 2 * sum(map(min, a, b))],
        wrong=[
            lambda a, b: np.abs(a - b).mean(),
            lambda a, b: abs(sum(a) - sum(b)),
            lambda a, b: 2 * abs(a[0] - b[0]),
        ],
    )


def test_a_tiny_difference_is_not_shown_as_zero():
    explorer = explorers.value_differences(X["last sound"], y, "eye", "z")
    assert explorer.caption.startswith("δ(eye, z) ≈ 0.008.")  # 2 * (2/93 - 5/289)
    assert ex.twins.check(("eye", "z")).message.startswith("Their δ is 0.00841.")


def test_twins():
    assert_judged(
        ex.twins,
        correct=[("j", "er"), ["ow", "dh"]],
        wrong=[("s", "f"), ("ee", "n"), ("er", "er"), "er b"],
    )


def test_probability_is_tried_on_a_value_that_is_part_of_another():
    def looks_inside(values, classes, a, c):
        return np.mean([classes[row] == c for row, value in enumerate(values) if a in value])

    assert_judged(ex.conditional, correct=[], wrong=[looks_inside])


def test_value_difference_is_tried_on_zeros_repeats_and_thirds():
    assert_judged(
        ex.differing,
        correct=[],
        wrong=[
            lambda a, b: round(np.abs(a - b).sum(), 2),
            lambda a, b: min(np.abs(a - b).sum(), 1),
            lambda a, b: np.abs(a - b)[a * b > 0].sum(),
            lambda a, b: sum(abs(share - b[a.index(share)]) for share in a),
        ],
    )
