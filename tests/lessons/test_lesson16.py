from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lesson_steps import walk
from lesson_tools import assert_judged, cells, run_cells
from mapie.classification import SplitConformalClassifier
from sklearn.metrics import precision_score, recall_score
from sklearn.model_selection import cross_val_predict, train_test_split
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from knnlab import KNNClassifier, datasets, explorers
from knnlab.exercises import lesson16 as ex

X, y = datasets.tumors()


def their_shares(k):
    return cross_val_predict(KNeighborsClassifier(k), X, y, cv=10, method="predict_proba")[:, 1]


def test_five_benign_votes_are_wrong_one_time_in_sixteen():
    assert y[their_shares(5) == 0].value_counts().to_dict() == {"benign": 224, "malignant": 15}


def test_the_threshold_steps():
    _, (start, low), (high,), (_, lowest) = walk("16")
    assert "164 of the 212 malignant rows" in start  # 48 missed
    assert "197 of the 212 malignant rows" in low  # 15 missed
    assert "found, 60.8%" in high and high.endswith("right, 95.6%.")
    assert "210 of the 212" in lowest and lowest.endswith("right, 46.6%.")


@pytest.mark.parametrize("k", [1, 5, 10, 20])
def test_recall_and_precision_agree_with_scikit_learn(k):
    explorer, shares = explorers.threshold(X, y, "malignant").set(k=k), their_shares(k)
    for threshold in (0, 0.15, 0.3, 0.6, 1):
        caption, alarms = explorer.press(threshold, 0).caption, shares >= threshold
        assert f"found, {recall_score(y == 'malignant', alarms):.1%}" in caption
        assert f"right, {precision_score(y == 'malignant', alarms):.1%}" in caption


def test_without_any_alarm_there_is_no_precision():
    rare = np.where(np.arange(len(X)) % 40 == 0, "rare", y)
    explorer = explorers.threshold(X, rare, "rare").set(k=20).press(5, 0)
    assert explorer.caption.startswith("Threshold 1.00") and "not defined" in explorer.caption


def test_a_class_that_is_absent_or_too_rare_is_refused():
    with pytest.raises(ValueError, match="Use one of .'benign', 'malignant'"):
        explorers.threshold(X, y, "Malignant")
    with pytest.raises(ValueError, match="needs 10 rows of the class True"):
        explorers.threshold(X, np.arange(len(X)) < 3, True)


def test_the_outlier_steps():
    (typed_right, typed_wrong), (mixed,), (_, corner) = walk("16", 1)
    assert "5 of 5 for malignant" in typed_right and "5 of 5 for benign" in typed_wrong
    assert "3 of 5" in mixed and "5 of 5" in corner and "beyond the end of the chart" in corner
    search = NearestNeighbors(n_neighbors=5).fit(X.to_numpy())
    usual = search.kneighbors()[0][:, -1]
    for caption, query in [(typed_wrong, (20, 1.9)), (mixed, (20, 14.5))]:
        distance = search.kneighbors([query])[0].max()
        assert f"is {distance:.1f} away" in caption
        assert f"farther than for {np.sum(usual < distance)} of the 569" in caption


@pytest.mark.parametrize("alpha", [0.05, 0.1, 0.25])
@pytest.mark.parametrize("load", [datasets.tumors, datasets.three_classes])
def test_conformal_sets_are_those_of_mapie(load, alpha):
    rows, classes = (part.to_numpy() for part in load())
    for seed in range(3):
        stored, rest = train_test_split(range(len(rows)), test_size=200, random_state=seed)
        calibration, test = rest[: 97 + seed], rest[100:]
        model = KNNClassifier(20, metric="euclidean").fit(rows[stored], classes[stored])
        theirs = SplitConformalClassifier(model, 1 - alpha, conformity_score="lac", prefit=True)
        theirs.conformalize(rows[calibration], classes[calibration])
        expected = [set(model.classes_[kept]) for kept in theirs.predict_set(rows[test])[1][..., 0]]

        votes = [dict(zip(model.classes_, v, strict=True)) for v in model.predict_proba(rows)]
        cutoff = ex.conformal_cutoff([votes[row][classes[row]] for row in calibration], alpha)
        assert [ex.prediction_set(votes[row], cutoff) for row in test] == expected


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.integers(0, 20), min_size=11, max_size=40), st.sampled_from([0.1, 0.2, 0.5]))
def test_whichever_row_is_the_query_the_share_of_misses_is_at_most_alpha(votes, alpha):
    cutoffs = [ex.conformal_cutoff(votes[:i] + votes[i + 1 :], alpha) for i in range(len(votes))]
    assert np.mean(np.less(votes, cutoffs)) <= alpha


def test_the_sets_of_the_first_split():
    code = [cell.source for cell in cells("16") if cell.cell_type == "code"]
    solved = "from knnlab.exercises.lesson16 import conformal_cutoff, prediction_set"
    one_split = [source for source in code if "split_and_vote(seed=0)" in source]
    lesson = run_cells([code[0], solved, *one_split])[0]
    outcomes = Counter(zip(lesson["test"]["truth"], lesson["sets"], strict=True))
    assert lesson["sets"].count("benign or malignant") == 24
    assert (outcomes["malignant", "benign"], outcomes["benign", "malignant"]) == (4, 0)


def test_the_worked_examples():
    truth = ["benign", "malignant"] * 3
    assert ex.recall_and_precision([0, 0.2, 0.4, 0.6, 0.8, 1], truth, 0.4) == (2 / 3, 2 / 4)
    assert ex.conformal_cutoff([0.1, 0.3, 0.55, 0.7, 0.8, 0.85, 0.9, 0.95, 1], 0.2) == 0.3
    assert ex.conformal_cutoff(range(1, 151), 0.05) == 7


def test_ten_tumors():
    assert_judged(ex.ten_tumors, correct=[[4 / 5, 4 / 6], (0.8, 0.67)], wrong=[[80, 67], 0.8])


def test_screening():
    assert_judged(
        ex.screening,
        correct=[(10, 0.21), [20, 0.25], np.array([10, 0.3])],
        wrong=[(10, 0.2), (10, 0.31), (0.3, 10), 0.3, ("10", "0.3"), (10, 30)],
    )
    assert not any(ex.screening.check((5, votes / 5)) for votes in range(6))
    assert "found, 77.4%" in explorers.threshold(X, y, "malignant").caption


def test_cutting():
    assert_judged(
        ex.cutting,
        correct=[lambda shares, alpha: np.sort(shares)[: int(alpha * (len(shares) + 1))].max()],
        wrong=[lambda shares, alpha: min(shares), lambda shares, alpha: 1 - alpha],
    )


def test_collecting():
    assert_judged(
        ex.collecting,
        correct=[lambda shares, cutoff: [c for c in reversed(shares) if not shares[c] < cutoff]],
        wrong=[lambda shares, cutoff: list(shares)],
    )


def test_repeated_shares_and_shares_of_zero_are_tried():
    def by_unique(shares, alpha):
        return np.unique(shares)[int(alpha * (len(shares) + 1)) - 1]

    def without_zeros(shares, alpha):
        return sorted(share for share in shares if share)[int(alpha * (len(shares) + 1)) - 1]

    assert "equal shares only once" in ex.cutting.check(by_unique).message
    assert_judged(ex.cutting, correct=[], wrong=[without_zeros])
    assert_judged(
        ex.collecting,
        correct=[],
        wrong=[
            lambda shares, cutoff: [c for c in shares if shares[c] and shares[c] >= cutoff],
            lambda shares, cutoff: [c for c in "ABC" if shares.get(c, -1) >= cutoff],
            lambda shares, cutoff: {s: c for c, s in shares.items() if s >= cutoff}.values(),
        ],
    )
