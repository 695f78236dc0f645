"""The own-data workflow: what it points out, and that its score is honest and repeatable."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler

from knnlab import datasets, read_table, study
from knnlab.study import queries
from knnlab.study import result as result_module
from knnlab.study import settings as settings_module

pytestmark = pytest.mark.filterwarnings("error", "ignore::knnlab.datasets.reading.TableNote")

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
        ("who", [f"p{i}" for i in range(100)], "id", "ignore"),
        ("PatientId", np.arange(100) // 2 * 977, "id", "ignore"),
        ("year", 2024, "constant", "ignore"),
        ("blank", np.nan, "constant", "ignore"),
        ("region_code", np.arange(100) % 14, "codes", "category"),
        ("rooms", np.arange(100) % 4, "codes", "number"),
        ("age", [-999, *np.linspace(1, 80, 99)], "gap codes", "number"),
        ("size", [None, *np.linspace(1, 80, 99)], "gaps", "number"),
        ("outcome", lambda t: t["y"].str.upper(), "giveaway", "ignore"),
        ("paid", lambda t: (t["y"] == "yes") * 9 + t["a"] / 9, "giveaway", "ignore"),
        ("refund", lambda t: t["b"].where(t["y"] == "yes"), "giveaway", "ignore"),
    ],
)
def test_a_misleading_column_is_pointed_out(name, values, topic, kind):
    plan = study.Plan(cases(**{name: values}), "y")
    assert found(plan, topic) == [name]
    assert plan.kinds[name] == kind


def test_honest_columns_raise_no_alarm_even_in_a_sorted_file():
    table = cases(width=np.random.default_rng(1).integers(100, 9000, 100)).sort_values("y")
    assert study.Plan(table, "y").findings == []
    X, y = datasets.iris()
    assert study.Plan(X.assign(y=y), "y").ignored == []


def test_a_number_is_given_away_by_itself_in_other_units():
    table = cases(price=lambda t: np.exp(3 * t["a"] * t["b"]), cents=lambda t: 100 * t["price"])
    assert found(study.Plan(table, "price"), "giveaway") == ["cents"]


def test_a_suspect_is_used_when_asked_for_or_when_nothing_else_is_left():
    plan = study.Plan(cases(copy=lambda t: t["y"]), "y", {"copy": "category"})
    assert "copy" in plan.features
    assert said(plan, "giveaway").startswith("Using 'copy'")
    X, y = datasets.nile()
    plan = study.Plan(X.assign(flow=y), "flow")
    assert (plan.features, len(plan.train), len(plan.test)) == (["year"], 80, 20)


def test_copies_never_straddle_the_split_even_with_new_ids():
    table = pd.concat([cases(), cases().head(30)]).assign(id=range(130))
    plan = study.Plan(table, "y")
    assert "30 repeated rows" in said(plan, "copies")
    assert plan.train.merge(plan.test, on=["a", "b"]).empty
    kept = study.Plan(table, "y", keep_repeats=True)
    twins = kept.test["a"].isin(kept.train["a"]).sum()
    assert len(kept.train) + len(kept.test) == 130
    assert f"as {twins} test rows" in said(kept, "twins")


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


@pytest.mark.parametrize("target", ODD_NAMES[:4])
def test_the_code_gives_the_same_score(target, tmp_path):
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
        names = {} if file else {"table": table}
        exec(result.code(file, decimal=","), names)
        assert names["score"] == pytest.approx(result.score, rel=1e-12)
        assert names["predicted"].tolist() == result.predicted.tolist()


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


def test_a_mostly_empty_column_is_ignored_unless_asked_for():
    table = cases(
        comment=["loud", None, None, "bright", None] * 20, half=["x", None, "z", None] * 25
    )
    plan = study.Plan(table, "y")
    assert found(plan, "mostly gaps") == ["comment"]
    assert plan.features == ["a", "b", "half"]
    assert "comment" in study.Plan(table, "y", {"comment": "category"}).features


def test_dates_and_free_text_that_recur_too_often_for_an_id_are_pointed_out():
    table = cases(
        day=["2024-03-01", "2024-03-02 09:30", "2024-03-03", None] * 25,
        seen=["1/3/24", "2.3.2024"] * 50,
        note=[f"note {i % 60}" for i in range(100)],
        town=[f"town {i % 30}" for i in range(100)],
    )
    plan = study.Plan(table, "y")
    assert found(plan, "dates") == ["day", "seen"]
    assert found(plan, "many values") == ["note"]
    assert plan.ignored == []
