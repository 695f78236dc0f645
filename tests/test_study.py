"""The own-data workflow: what it points out, and that its score is honest and repeatable."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler

from knnlab import datasets, read_table, study
from knnlab.study import queries
from knnlab.study import result as result_module
from knnlab.study import settings as settings_module

pytestmark = pytest.mark.filterwarnings(
    "error",
    "ignore::knnlab.datasets.reading.TableNote",
    "ignore:The behavior of value_counts",  # pandas 2, for a column of intervals
)

ODD_NAMES = ["it's", 'say "hi"', "back\\slash", "two\nlines", "<b>$x_1$", "鹤: {0}", "target"]


@pytest.fixture(autouse=True)
def no_scores_seen(monkeypatch):
    monkeypatch.setattr(result_module, "_seen", {})


def cases(n=100, **more):
    random = np.random.default_rng(0)
    a, b, noise = random.normal(size=(3, n)).round(4)
    y = np.where(a + b + noise > 0, "yes", "no")
    return pd.DataFrame({"a": a, "b": b, "y": y}).assign(**more)


def found(plan, topic):
    return [name for finding in plan.findings if finding.topic == topic for name in finding.columns]


def said(plan, topic):
    return " ".join(finding.text for finding in plan.findings if finding.topic == topic)


@pytest.mark.parametrize(
    ("name", "values", "topic", "kind"),
    [
        ("bird", range(500, 600), "id", "ignore"),
        ("ticket no", range(500, 600), "id", "ignore"),
        ("x", np.random.default_rng(1).integers(10**6, 10**7, 100), "id", "number"),
        ("who", [f"p{i}" for i in range(100)], "id", "ignore"),
        ("year", 2024, "constant", "ignore"),
        ("blank", np.nan, "constant", "ignore"),
        ("region_code", np.arange(100) % 14, "codes", "category"),
        ("type of loan", np.arange(100) % 14, "codes", "category"),
        ("rooms", np.arange(100) % 4, "codes", "number"),
        ("age", [-999, *np.linspace(1, 80, 99)], "gap codes", "number"),
        ("size", [None, *np.linspace(1, 80, 99)], "gaps", "number"),
        ("depth", [1.5, None, None, 2.5, None] * 20, "mostly gaps", "number"),
        ("note", [f"note {i % 60}" for i in range(100)], "many values", "category"),
        ("seen", ["1/3/24", "2/3/24"] * 50, "dates", "category"),
        ("outcome", lambda t: t["y"].str.upper(), "giveaway", "ignore"),
        ("paid", lambda t: (t["y"] == "yes") * 9 + t["a"] / 9, "giveaway", "number"),
        ("refund", lambda t: t["b"].where(t["y"] == "yes"), "giveaway", "number"),
    ],
)
def test_a_misleading_column_is_pointed_out_and_the_decision_can_be_undone(
    name, values, topic, kind
):
    plan = study.Plan(cases(**{name: values}), "y")
    (finding,) = [f for f in plan.findings if f.topic == topic]
    assert (finding.columns, plan.kinds[name]) == ([name], kind)
    assert repr(name) in str(finding).partition("[")[2]
    undone = plan.changed(**finding.undo.keywords)
    if topic == "gap codes":
        assert (plan.train[name].min(), undone.train[name].min()) == (1, -999)
    else:
        assert undone.kinds[name] != kind


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", range(1950, 2020, 2)),
        ("attendance", np.random.default_rng(1).permutation(30) + 70),
        ("group size", np.random.default_rng(1).integers(1, 30, 100)),
        ("type speed", np.random.default_rng(1).integers(30, 90, 100)),
        ("lines of code", np.random.default_rng(1).integers(30, 900, 100)),
        ("dose", [0, 0.1, 1, 10, 100] * 20),
        ("rain", [0, 0, *np.linspace(0.1, 30, 98)]),
    ],
)
def test_amounts_are_not_taken_for_ids_or_codes(name, values):
    plan = study.Plan(cases(len(values), **{name: values}), "y")
    assert plan.kinds[name] == "number"
    assert name not in found(plan, "id") + found(plan, "codes") + found(plan, "gap codes")


@pytest.mark.parametrize("codes", [[-200], [-1], [9999], [-999, 999]])
def test_a_far_value_that_is_all_nines_or_negative_is_a_gap(codes):
    y = np.linspace(1, 10, 100).round(1)
    y[:12] = np.resize(codes, 12)
    plan = study.Plan(cases(y=y), "y")
    assert sorted([*plan.train.index, *plan.test.index]) == list(range(12, 100))


@pytest.mark.parametrize(
    ("others", "far"), [([12, 24, 36, 48, 60], 360), (range(480, 520), 0), (range(900), 25_000)]
)
@pytest.mark.parametrize("name", ["a", "y"])
def test_any_other_far_value_stays_and_is_asked_about(others, far, name):
    values = np.random.default_rng(0).choice(others, 200) + 0.0
    values[::10] = far
    plan = study.Plan(cases(200, **{name: values}), "y", {name: "number"})
    assert (pd.concat([plan.train, plan.test])[name] == far).sum() == 20
    (question,) = [each for each in plan.findings if each.topic == "far values"]
    assert far not in plan.changed(**question.undo.keywords).train[name].tolist()


def test_useless_categories_do_not_spoil_a_regression():
    table = cases(600, y=lambda t: 2 * t["a"] + t["b"] ** 2)
    useless = pd.DataFrame(np.random.default_rng(1).choice(list("pqrs"), (600, 6))).add_prefix("c")
    result = study.run(study.Plan(table.join(useless), "y"))
    weights = result.settings["feature_weights"]
    assert [name for name in weights if weights[name] > 0] == ["a", "b"]


@pytest.mark.parametrize("answers", [list("pqr"), [1.5, 2.5, 4.0]])
def test_a_question_that_is_blank_after_a_no_tells_the_answer(answers):
    table = cases(300)
    follow_up = pd.Series(np.random.default_rng(1).choice(answers, 300))
    result = study.run(study.Plan(table.assign(why=follow_up.where(table["y"] == "yes")), "y"))
    assert result.score == 1
    assert result.predict({"a": 2, "b": 2, "why": None}) == "no"


def test_a_perfect_score_on_later_rows_is_clearly_better_than_the_baseline():
    y = np.random.default_rng(0).random(600) < 0.74
    table = cases(600, a=lambda t: 99 * y + t["a"], y=y, day=pd.date_range("2024", periods=600))
    result = study.run(study.Plan(table, "y"))
    assert result.score == 1 and "not clearly" not in result.verdict


def test_a_single_class_among_the_latest_rows_is_pointed_out():
    table = cases(day=pd.date_range("2024", periods=100))
    table.loc[80:, "y"] = "no"
    assert "All test rows have the class 'no'" in said(study.Plan(table, "y"), "one class")


def test_a_column_gets_one_decision_and_dates_are_no_category():
    visits = study.example_visits().rename(columns={"patient_id": "group"})
    days = np.random.default_rng(0).choice(pd.date_range("2024", periods=300), 600)
    plan = study.Plan(visits.assign(seen=pd.Series(days).dt.strftime("%Y-%m-%d")), "recovered")
    assert plan.ignored == ["group", "seen"] and not found(plan, "codes")


def test_a_rating_called_average_is_no_summary():
    rows = "name,price,rating\na,10,Good\nb,30,Poor\nc,20,Good\n"
    assert len(read_table(f"{rows}d,95,Average\n".encode())) == 4
    with pytest.raises(ValueError, match="summary"):
        read_table(f"{rows}Average,20,\n".encode())


def test_honest_columns_raise_no_alarm_even_in_a_sorted_file():
    table = cases(width=np.random.default_rng(1).integers(100, 9000, 100)).sort_values("y")
    assert study.Plan(table, "y").findings == []
    X, y = datasets.iris()
    assert study.Plan(X.assign(y=y), "y").ignored == []


def test_a_column_that_tells_much_is_kept_and_one_run_scores_both_choices():
    distance = np.random.default_rng(1).uniform(1, 30, 100)
    table = cases(km=distance, y=lambda t: 3 + 2 * distance + t["a"])
    result = study.run(plan := study.Plan(table, "y"))
    assert "km" in plan.features
    assert "Will you know it before" in said(plan, "giveaway")
    without = result.alternatives["Without 'km'"]
    assert result.score < result.baseline / 3 < without.score / 2
    again = study.run(study.Plan(table, "y", {"km": "ignore"}))
    assert (again.score, again.caution) == (without.score, "")


@pytest.mark.parametrize("names", [("yes", "no"), (1, 0), ("sent", "held")])
def test_a_partial_leak_is_asked_about(names):
    table = cases(400)
    agrees = np.random.default_rng(1).random(400) < 0.85
    plan = study.Plan(table.assign(hint=np.where((table["y"] == "yes") == agrees, *names)), "y")
    assert plan.doubts == {"Without 'hint'": {"hint": "ignore"}}


def test_a_suspect_is_used_when_asked_for_or_when_nothing_else_is_left():
    plan = study.Plan(cases(copy=lambda t: t["y"]), "y", {"copy": "category"})
    assert "copy" in plan.features
    assert said(plan, "giveaway").startswith("Using 'copy'")
    plan = study.Plan(pd.DataFrame({"row": range(100), "y": cases()["a"]}), "y")
    assert (plan.features, len(plan.train), len(plan.test)) == (["row"], 80, 20)


def sides(plan):
    """The training and test rows, then the two sides of each fold."""
    train, folds = plan.train, plan.splitter.folds(plan.train.index)
    assert len(folds) == 5
    return [(train, plan.test), *((train.iloc[fit], train.iloc[held]) for fit, held in folds)]


@pytest.mark.parametrize("name", ["patient_id", "Subject", "who"])
def test_a_subject_stays_on_one_side_whatever_its_column_is_called(name):
    visits = study.example_visits().sample(frac=1, random_state=0)
    visits[name] = "p" + visits.pop("patient_id").astype(str)
    plan = study.Plan(visits, "recovered")
    assert plan.split == ("subject", name)
    assert all(not set(one[name]) & set(other[name]) for one, other in sides(plan))
    assert plan.changed(**plan.findings[0].undo.keywords).split == "random"


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%m/%d/%Y %I:%M %p", None]
)
def test_the_past_predicts_the_future_however_dates_are_written(form):
    days = study.example_days()
    dates = pd.to_datetime(days["date"])
    days["date"] = dates.dt.strftime(form) if form else dates
    plan = study.Plan(days.sample(frac=1, random_state=0), "gold")
    assert plan.test.index.tolist() == list(range(400, 500))
    assert all(earlier.index.max() < later.index.min() for earlier, later in sides(plan))


def test_with_subjects_and_dates_the_split_follows_what_tells_the_target():
    dates = np.tile(pd.date_range("2024", periods=30), 20)
    visits = study.example_visits().assign(date=dates)
    assert study.Plan(visits, "recovered").split == ("subject", "patient_id")
    assert study.Plan(visits.assign(recovered=np.arange(600) % 6), "recovered").split[0] == "time"


def test_the_baseline_of_a_series_may_be_its_latest_value():
    result = study.run(study.Plan(cases(day=range(100), y=np.arange(100.0)), "y"))
    assert result.baseline == pytest.approx(np.sqrt(np.mean(np.arange(1, 21) ** 2)))
    assert "not clearly better" in result.verdict


def survey(questions=6, answers=2):
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.integers(answers, size=(150, questions))).add_prefix("q")
    return table.assign(y=random.choice(["heads", "tails"], 150))


@pytest.mark.parametrize(
    "parts",
    [
        [survey()] * 3,
        [survey(6, 5), survey(6, 5).head(40)],
        [survey().assign(export="May"), survey().assign(export="June")],
        [cases(c=0.5), cases(c=np.linspace(0, 1, 100))],
        [cases(id=range(100)), cases(id=range(100, 200)).head(30)],
    ],
)
def test_copies_are_kept_and_stay_on_one_side(parts):
    table = pd.concat(parts)
    plan = study.Plan(table, "y")
    assert len(plan.train) + len(plan.test) == len(table)
    for one, other in sides(plan):
        assert not set(table.index[one.index]) & set(table.index[other.index])


def test_repeats_can_be_left_out_or_treated_as_separate_cases():
    table = pd.concat([cases(), cases().head(30)]).assign(id=range(130))
    fewer, free = (study.Plan(table, "y", keep_repeats=keep) for keep in (False, True))
    assert (len(fewer.train) + len(fewer.test), len(free.train) + len(free.test)) == (100, 130)
    assert f"as {free.test['a'].isin(free.train['a']).sum()} test rows" in said(free, "twins")


def test_the_interval_counts_subjects_where_their_rows_agree():
    plain = study.run(study.Plan(cases(), "y"))
    peer = binomtest(round(20 * plain.score), 20).proportion_ci(method="wilson")
    assert plain.interval == pytest.approx(tuple(peer))
    plan = study.Plan(pd.concat([cases()] * 4), "y")
    result = study.run(plan)
    peer = binomtest(round(20 * result.score), 20).proportion_ci(method="wilson")
    assert (len(plan.test), result.interval) == (80, pytest.approx(tuple(peer)))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*range(12), None]), min_size=40, max_size=60), st.booleans())
def test_any_split_uses_each_row_once_or_says_why_not(labels, by_time):
    table = cases(len(labels), g=np.array(labels, dtype=float))
    try:
        plan = study.Plan(table, "y", split=("time" if by_time else "subject", "g"))
    except ValueError as error:
        assert "too few different" in str(error) and table["g"].nunique() < 12
        return
    assert sorted([*plan.train.index, *plan.test.index]) == list(table.index)
    assert not set(plan.train["g"].dropna()) & set(plan.test["g"].dropna())


@pytest.mark.parametrize(
    ("split", "cause"),
    [
        ("a", "is unknown"),
        (("time", "z"), "no column 'z'"),
        (("time", "y"), "neither numbers"),
        (("subject", "y"), "too few"),
    ],
)
def test_a_split_that_cannot_be_made_names_the_cause(split, cause):
    with pytest.raises(ValueError, match=cause):
        study.Plan(cases(), "y", split=split)


def test_rows_that_repeat_by_chance_all_stay():
    X, y = datasets.xor()
    plan = study.Plan(X.assign(y=y, id=range(200)), "y")
    assert (len(plan.train), len(plan.test)) == (160, 40)
    assert "40 test rows" in said(plan, "twins")


def test_rare_classes_stay_and_rows_without_a_target_are_counted():
    table = cases()
    table.loc[:6, "y"] = ["once", "few", "few", "few", None, None, None]
    plan = study.Plan(table, "y")
    assert "'few', 'once'" in said(plan, "rare classes")
    assert "3 rows" in said(plan, "no target")
    assert sorted([*plan.train.index, *plan.test.index]) == [0, 1, 2, 3, *range(7, 100)]
    assert study.run(plan).score > 0.5


@pytest.mark.parametrize(
    ("table", "target", "kinds", "cause"),
    [
        (cases(), "z", {}, "no column 'z'"),
        (cases(), "a", {"y": "number"}, "'y' holds text"),
        (cases(), "y", {"a": "numeric"}, "The kinds are"),
        (cases(), "y", {"y": "ignore"}, "cannot be ignored"),
        (cases(), "a", {"a": "category"}, "too many to be classes"),
        (cases()[["y"]], "y", {}, "No column is left"),
        (cases(9), "y", {}, "Only 9 rows"),
        (cases(y="same"), "y", {}, "same in every row"),
        (cases(y=np.nan), "y", {}, "Only 0 rows"),
    ],
)
def test_refusals_name_the_cause(table, target, kinds, cause):
    with pytest.raises(ValueError, match=cause):
        study.Plan(table, target, kinds)


def test_the_regression_score_and_baseline_agree_with_scikit_learn():
    plan = study.Plan(cases(y=lambda t: t["a"] * t["b"]), "y")
    result = study.run(plan)
    train, test, chosen = plan.train, plan.test, result.settings
    scaler = MinMaxScaler().fit(train[["a", "b"]])
    peer = KNeighborsRegressor(
        chosen["k"],
        p={"mixed": 2, "overlap": 1}[chosen["metric"]],
        weights={"uniform": "uniform", "inverse": "distance"}[chosen["weights"]],
    ).fit(scaler.transform(train[["a", "b"]]), train["y"])
    errors = peer.predict(scaler.transform(test[["a", "b"]])) - test["y"]
    assert result.score == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert result.baseline == pytest.approx(np.sqrt(np.mean((test["y"] - train["y"].mean()) ** 2)))
    assert result.misses[0] == errors.abs().idxmax()


def test_the_test_rows_have_no_say_in_the_settings():
    table = cases()
    plan = study.Plan(table, "y")
    table.loc[plan.test.index, ["a", "b"]] *= -50
    honest, scrambled = study.run(plan), study.run(study.Plan(table, "y"))
    pd.testing.assert_frame_equal(honest.tried, scrambled.tried)
    assert "not clearly better" in scrambled.verdict


def test_a_second_test_score_is_called_spoiled():
    assert not study.run(study.Plan(cases(), "y")).caution
    assert not study.run(study.Plan(cases(), "y")).caution
    assert not study.run(study.Plan(cases(), "a")).caution
    assert "2 test scores" in repr(study.run(study.Plan(cases(), "y", {"b": "ignore"})))


def test_a_search_on_a_sample_says_so_and_progress_is_reported(monkeypatch):
    monkeypatch.setattr(settings_module, "MOST_ROWS", 1000)
    shares = []
    result = study.run(study.Plan(cases(1500), "a"), lambda share, text: shares.append(share))
    assert "a random sample of 1,000 of the 1,200 training rows" in result.choice
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))


@pytest.mark.parametrize("target", ODD_NAMES[:2])
def test_the_code_gives_the_same_score(target, tmp_path, capsys):
    base, random = cases(60), np.random.default_rng(2)
    grade = random.choice([1, 2, 3, np.nan], 60)
    columns = [base["y"], base["a"], grade, grade[::-1] / 2, base["b"], range(60), base["b"] > 1]
    table = pd.DataFrame(dict(zip(ODD_NAMES, columns, strict=True)))
    table = pd.concat([table, table.head(9)])
    path = tmp_path / "Ann's file.csv"
    table.to_csv(path, sep=";", decimal=",", index=False)
    kinds = {ODD_NAMES[3]: "category"}
    for rows, file in [(read_table(path, decimal=","), path), (table, None)]:
        result = study.run(study.Plan(rows, target, kinds))
        names = {"table": table, "train": "mine"}
        exec(result.code(file, decimal=","), names)
        assert float(capsys.readouterr().out) == pytest.approx(result.score, rel=1e-12)
        assert names["table"] is table and names["train"] == "mine"


@settings(max_examples=25)
@given(st.lists(st.text("a:$ 鹤'\n", min_size=1, max_size=4), min_size=3, max_size=3, unique=True))
def test_a_written_row_reads_back(names):
    names = [f"n{position}{name}" for position, name in enumerate(names)]
    table = cases(20, c=["x: y", "p\nq", None, "NA"] * 5).set_axis(
        [*names[:2], "y", names[2]], axis=1
    )
    plan = study.Plan(table, "y")
    for _, row in plan.test.iterrows():
        expected = {name: None if pd.isna(row[name]) else row[name] for name in plan.features}
        assert queries.read_row(plan, queries.write_row(plan, row)) == expected


def test_typed_rows():
    plan = study.Plan(cases(color=["red", "blue"] * 50), "y")
    row = queries.read_row(plan, "b:  99,5\n\na: ?\ncolor: Red")
    assert row == {"a": None, "b": 99.5, "color": "Red"}
    assert [text[:20] for text in queries.surprises(plan, row)] == [
        "'b' is outside the t",
        "No training row has ",
    ]
    mistakes = {"a: big": "needs a number", "a: 1,234": "1234 or 1.234", "a: 1": "Add a line"}
    for text, cause in (mistakes | {"a: 1\na: 2": "each name once"}).items():
        with pytest.raises(ValueError, match=cause):
            queries.read_row(plan, text)


def test_a_typed_row_may_have_the_signs_that_the_file_had():
    rows = "".join(f"${n * 7 % 31},{n % 13}%,{n % 11},{'ab'[n % 2]}\n" for n in range(40))
    plan = study.Plan(read_table(f"price,tax,n,y\n{rows}".encode()), "y")
    typed = "price: $1,085\ntax: 5%\nn: 2"
    assert queries.read_row(plan, typed) == {"price": 1085, "tax": 5, "n": 2}
    with pytest.raises(ValueError, match="'n' needs a number"):
        queries.read_row(plan, typed + "%")


@pytest.mark.parametrize("codes", [-9, [-9, -8]])
def test_only_the_gap_codes_that_occur_are_reported(codes):
    table = cases(a=lambda t: t["a"].mask(t.index < 3, -9))
    plan = study.Plan(table, "y", gap_codes={"a": codes})
    assert said(plan, "gap codes").startswith("Read -9 in 'a' as a gap in 3 rows")


def test_capitals_do_not_change_what_a_name_says():
    table = cases(**{"Visits Per Site": np.arange(100) * 7 % 30})
    assert study.Plan(table, "y").kinds["Visits Per Site"] == "number"


@pytest.mark.parametrize(
    "classes", [[True, False], [0, 1], [1, "a"], pd.interval_range(0, 2).tolist()]
)
def test_classes_of_any_type_may_have_gaps(classes):
    y = pd.Series([*classes, None] * 30, dtype=object)
    table = pd.DataFrame({"a": np.tile([0, 50, 25], 30) + np.arange(90) / 100, "y": y})
    assert study.run(study.Plan(table, "y", {"y": "category"}, split="random")).score == 1


def test_a_column_of_lists_is_named():
    with pytest.raises(ValueError, match="'tags' holds lists"):
        study.Plan(cases(tags=[[1, 2]] * 100), "y")
