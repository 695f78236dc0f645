import math

import numpy as np
import pandas as pd
import pytest
from lesson_steps import explorer_and_steps, make_move, walk
from lesson_tools import assert_judged
from playwright.sync_api import expect
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import StratifiedKFold

from knnlab import KNNClassifier, datasets, explorers, feature_weights, prototypes
from knnlab.exercises import lesson07 as ex

X, y = datasets.past_tense()


def voters(word, weights):
    model = KNNClassifier(1, metric="overlap", feature_weights=weights)
    return list(model.fit(X.drop(word), y.drop(word)).explain(X.loc[[word]]).index)


def bits(values):
    return stats.entropy(pd.Series(values).value_counts(), base=2)


def shared_bits(values, classes):
    return mutual_info_score(values, classes) / math.log(2)


def test_only_ratios_between_weights_matter():
    assert voters("carve", None) == ["card", "cart", "discard", "starve"]
    assert voters("carve", [2, 2, 2, 2]) == voters("carve", None)
    assert voters("carve", [1, 1, 1, 1.5]) == ["starve"]


def test_the_steps_to_try():
    (raised, removed), (_, snag, mended), _ = walk("07")
    assert raised.startswith("“-ed as in played” wins with the only")
    assert removed.startswith("“-ed as in wanted” wins with 3 of 3")
    assert snag.startswith("“-ed as in walked”") and mended.startswith("“-ed as in played”")


def test_a_random_tag_grows_with_its_number_of_values():
    explorer, steps = explorer_and_steps("07", 1)
    for step, of_id in zip(steps, [1.68, 0.14], strict=True):
        weights = []
        for move in step:
            make_move(explorer, move)
            weights.append(explorer.learned("carve", explorer["tags"], explorer["weights"])[1])
        *_, last_sound, tag = np.transpose(weights)
        assert (np.diff(tag) > 0).all() and round(tag[-1], 2) == of_id
    assert (tag < last_sound / 2).all()


def test_editing_deletes_stand_when_withstand_is_held_out():
    splits = StratifiedKFold(5, shuffle=True, random_state=0).split(X, y)
    (stored,) = [X.index[rows] for rows, held in splits if "withstand" in X.index[held]]
    judge = KNNClassifier(3, metric="overlap", feature_weights="gain_ratio")
    kept = stored[prototypes.edit(judge, X.loc[stored], y[stored])]
    assert "stand" in stored and "stand" not in kept


def test_loading_another_task_as_x_and_y_changes_no_later_chart(lab):
    with lab.open("07") as lesson:
        lesson.run("import math")
        lesson.cell("heaviest_letter =").locator(".cm-content").click()
        lesson.page.keyboard.press("Control+Home")
        lesson.page.keyboard.type("X, y = verbs, endings = datasets.stress()\n")
        lesson.run("heaviest_letter =")
        lesson.run("ratios =")
        picture = lesson.cell("ratios =").get_by_role("img", name="The longest is last sound")
        expect(picture).to_be_visible(timeout=60_000)
        assert lesson.errors() == []


def test_the_bag_of_eight():
    bag = ["hug", "beg", "ban", "pin", "kick", "pack", "dig", "win"]
    last, classes = X.loc[bag, "last sound"], y[bag]
    assert list(last) == list("ggnnkkgn")
    assert bits(classes) == pytest.approx(1.5)
    assert round(bits(classes[last == "g"]), 3) == round(bits(classes[last == "n"]), 3) == 0.918
    gain, split = shared_bits(last, classes), bits(last)
    assert np.round([gain, split, gain / split], 2).tolist() == [0.81, 1.56, 0.52]


def test_the_last_sound_outweighs_the_rest_together():
    *others, last = (shared_bits(X[name], y) for name in X)
    assert (round(last, 2), round(bits(y), 2), (y == "irregular").sum()) == (1.43, 1.68, 214)
    assert last > sum(others)


def test_gain_ratio_leaves_the_id_in_second_place():
    ratios = X.assign(ID=X.index).apply(feature_weights.gain_ratio, classes=y)
    assert list(ratios.nlargest(2).index) == ["last sound", "ID"]


def test_gain_is_blind_to_xor():
    switches, light = datasets.xor()
    assert list(switches.apply(feature_weights.information_gain, classes=light)) == [0, 0]


def test_a_learners_own_table():
    birds, species = datasets.penguins(["island", "sex"])
    own = explorers.feature_weights(birds, species, "Torgersen male").set(weights="gain_ratio")
    assert own.caption.startswith("“Adelie” wins")
    with pytest.raises(ValueError, match="hold numbers"):
        explorers.feature_weights(*datasets.iris())


def test_entropy():
    def shares(classes):
        return np.unique_counts(classes).counts / len(classes)

    assert_judged(
        ex.uncertainty,
        correct=[bits, lambda cs: -sum(p * math.log(p, 2) for p in shares(cs))],
        wrong=[
            lambda cs: math.log2(len(set(cs))),
            lambda cs: 1 - sum(shares(cs) ** 2),
            lambda cs: -sum(p * math.log10(p) for p in shares(cs)),
        ],
    )


def test_gain():
    assert_judged(
        ex.gaining,
        correct=[shared_bits, lambda v, c: bits(v) + bits(c) - bits(list(map(str.__add__, v, c)))],
        wrong=[mutual_info_score, lambda v, c: bits(c) - bits(v), lambda v, c: bits(c)],
    )


def test_gain_ratio():
    assert_judged(
        ex.dividing,
        correct=[lambda v, c: shared_bits(v, c) / (bits(v) or 1)],
        wrong=[
            feature_weights.gain_ratio,
            shared_bits,
            lambda v, c: shared_bits(v, c) * bits(v),
            lambda v, c: shared_bits(v, c) / math.log2(len(v)),
        ],
    )


def test_id_weights():
    assert_judged(ex.an_id_column, correct=[[2, 0.25], (2.0, 2 / 8)], wrong=[[0, 0], [2, 1], 0.25])


def test_heaviest_letter():
    letters, stress = datasets.stress()
    assert letters.apply(feature_weights.gain_ratio, classes=stress).idxmax() == "last letter"
    assert_judged(
        ex.stress_clue,
        correct=["2nd-last letter", letters.apply(shared_bits, classes=stress).idxmax()],
        wrong=["last letter", "7th-last letter", 5],
    )


def test_entropy_is_tried_on_other_class_names():
    def knows_four_names(classes):
        shares = [classes.count(name) / len(classes) for name in "ABCD" if name in classes]
        return -sum(share * math.log2(share) for share in shares)

    assert_judged(ex.uncertainty, correct=[], wrong=[knows_four_names])


def test_gain_is_tried_on_equal_groups_and_on_a_value_that_is_part_of_another():
    def gain_of(groups, classes):
        return bits(classes) - sum(len(group) / len(classes) * bits(group) for group in groups)

    def merges_equal_groups(values, classes):
        return gain_of({tuple(classes[values == a]) for a in set(values)}, classes)

    def looks_inside(values, classes):
        return gain_of([classes[[a in value for value in values]] for a in set(values)], classes)

    assert_judged(
        ex.gaining,
        correct=[lambda v, c: gain_of([c[v == a] for a in set(v)], c)],
        wrong=[merges_equal_groups, looks_inside],
    )
