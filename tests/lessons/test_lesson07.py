import math

import numpy as np
import pandas as pd
import pytest
from lesson_tools import assert_judged
from scipy import stats
from sklearn.metrics import mutual_info_score

from knnlab import KNNClassifier, datasets, explorers, feature_weights
from knnlab.exercises import lesson07 as ex

X, y = datasets.past_tense()


@pytest.fixture
def explorer():
    return explorers.feature_weights(X, y, "carve")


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


def test_the_steps_to_try(explorer):
    assert explorer.set(factor=1.5).caption.startswith("“-ed as in played” wins with the only")
    assert explorer.set(factor=0.0).caption.startswith("“-ed as in wanted” wins with 3 of 3")
    assert explorer.set(word="snag", factor=1.0).caption.startswith("“-ed as in walked”")
    assert explorer.set(factor=2.0).caption.startswith("“-ed as in played”")
    assert explorer.set(feature=0, factor=0.5).caption.startswith("“-ed as in played”")


@pytest.mark.parametrize(("weights", "of_id"), [("information_gain", 1.68), ("gain_ratio", 0.14)])
def test_a_random_tag_climbs_with_its_number_of_values(explorer, weights, of_id):
    sizes = [size for _, size in explorer.controls["tags"].options if size]
    climb = [explorer.learned("carve", size, weights)[1][-1] for size in sizes]
    assert climb == sorted(climb)
    assert round(climb[-1], 2) == of_id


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
        correct=[feature_weights.gain_ratio, lambda v, c: shared_bits(v, c) / (bits(v) or 1)],
        wrong=[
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
