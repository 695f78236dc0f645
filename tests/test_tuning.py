import numpy as np
import pytest
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier

from knnlab import KNNClassifier, KNNRegressor, datasets, tuning

each_search = pytest.mark.parametrize(
    "search", [tuning.hill_climbing, tuning.annealing, tuning.evolution]
)


@pytest.fixture(scope="module")
def objective():
    X, y = datasets.three_classes(45)
    return tuning.Objective(KNNClassifier(3), datasets.with_noise_columns(X, 2), y, cv=3)


def test_the_objective_agrees_with_scikit_learn():
    X, y = datasets.three_classes(90)
    folds = KFold(3)
    ours = tuning.Objective(KNNClassifier(1, metric="euclidean"), X, y, cv=folds)
    theirs = cross_val_score(KNeighborsClassifier(1), X * [1, 0.25], y, cv=folds)
    assert ours([1, 1 / 16]) == ours({"x2": 1 / 16, "x1": 1}) == pytest.approx(1 - theirs.mean())


@each_search
@pytest.mark.parametrize(
    "model, data", [(KNNClassifier(), datasets.islands), (KNNRegressor(), datasets.wave)]
)
def test_learned_weights_beat_equal_ones_on_held_out_rows(search, model, data):
    X, y = data(600)
    X, new_X, y, new_y = train_test_split(
        datasets.with_noise_columns(X, 4), y, train_size=200, random_state=0
    )
    history = search(tuning.Objective(model, X, y, cv=3))
    weighted = type(model)(feature_weights=history.best_weights).fit(X, y)
    assert weighted.score(new_X, new_y) > model.fit(X, y).score(new_X, new_y) + 0.05


@each_search
def test_only_the_seed_changes_a_search(search, objective):
    order = np.random.default_rng(0).permutation(45)
    renamed = [{"A": "z", "B": "x", "C": "y"}[name] for name in objective.y[order]]
    other = tuning.Objective(KNNClassifier(3), objective.X.iloc[order], renamed, cv=3)
    first, second = search(objective, 25), search(other, 25)
    assert first.errors.equals(second.errors) and first.best_weights.equals(second.best_weights)
    assert not search(objective, 25, seed=1).errors.equals(first.errors)
    assert len(first.trials) == len(first.held) == 25
    assert first.errors[1] == objective([1, 1, 1, 1])
    assert first.best_error == objective(first.best_weights) == first.errors.min()


def rises(history):
    return np.diff([held[0].error for held in history.held]) > 0


def test_only_heat_lets_the_error_rise_and_it_cools(objective):
    assert not rises(tuning.hill_climbing(objective, 60)).any()
    assert not rises(tuning.annealing(objective, 60, heat=0)).any()
    hot = rises(tuning.annealing(objective, 100, heat=0.5))
    assert hot[:50].sum() > hot[50:].sum()


def test_the_fittest_survive(objective):
    history = tuning.evolution(objective, 30, population=4)
    assert [trial.error for trial in history.held[-1]] == sorted(history.errors)[:4]


class Impatient(tuning.Objective):
    calls_left = 7

    def __call__(self, weights):
        if self.calls_left == 0:
            raise KeyboardInterrupt
        self.calls_left -= 1
        return super().__call__(weights)


@each_search
def test_an_interrupted_search_returns_its_history(search, objective, capsys):
    impatient = Impatient(KNNClassifier(3), objective.X, objective.y, cv=3)
    history = search(impatient, 50, quiet=True)
    assert history.interrupted and "7 of 50 trials, interrupted" in capsys.readouterr().out
    assert history.errors.equals(search(objective, 50).errors[:7])
    with pytest.raises(KeyboardInterrupt):  # before the first trial there is nothing to return
        search(impatient, 50)


def test_progress_overwrites_itself_and_ends_in_the_same_line(objective, capsys, monkeypatch):
    tuning.hill_climbing(objective, 12)
    short = capsys.readouterr().out
    monkeypatch.setattr(tuning, "PATIENCE", -1)
    tuning.hill_climbing(objective, 12)
    *progress, last = capsys.readouterr().out.split("\r")
    assert progress[2].startswith("Hill climbing: 3 of 12 trials") and last == short
    assert all(len(line) < len(last) and "\n" not in line for line in progress)
    tuning.hill_climbing(objective, 12, quiet=True)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda o: tuning.hill_climbing(o, 0), "trials=0"),
        (lambda o: tuning.hill_climbing(o, start=[1, 2]), "for each of the columns"),
        (lambda o: tuning.annealing(o, heat=-1), "heat=-1"),
        (lambda o: tuning.evolution(o, population=1), "population=1"),
        (lambda o: tuning.evolution(KNNClassifier()), "tuning.Objective"),
        (lambda o: tuning.Objective(KNeighborsClassifier(), o.X, o.y), "no feature weights"),
        (lambda o: o("gain_ratio"), "a number per column"),
    ],
)
def test_refusals_name_the_cause(objective, call, message):
    with pytest.raises(ValueError, match=message):
        call(objective)
