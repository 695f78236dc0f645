"""The plan finds subjects, times and copies by measuring, whatever the columns are called."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import datasets as bundled

from knnlab import datasets, study

DAYS = pd.date_range("2019-01-01", periods=150, freq="7D")
MONTHS = pd.date_range("1960-01-01", periods=150, freq="MS")


def noise(rows, columns, seed=0):
    values = np.random.default_rng(seed).normal(size=(rows, len(columns)))
    return pd.DataFrame(values, columns=list(columns))


def visits(subjects=50, each=6, steady="abcd", varying="", seed=0):
    """The class belongs to the subject, and has nothing to do with the features."""
    who = np.repeat(range(subjects), each)
    table = noise(subjects, steady, seed).iloc[who].reset_index(drop=True)
    table += 0.2 * noise(len(who), steady, seed + 1)
    table = table.join(noise(len(who), varying, seed + 2))
    tosses = np.random.default_rng(seed).choice(["sick", "well"], subjects)
    return table.assign(who=[f"w{i}" for i in who], y=tosses[who])


def walks(seed=0):
    return noise(400, "abcy", seed).cumsum()


def shuffled(table):
    return table.sample(frac=1, random_state=0)


def number_of(table):
    return table["who"].str[1:].astype(int)


SUBJECTS = {
    "a name": shuffled,
    "a number": lambda t: shuffled(t.assign(who=number_of(t))),
    "the index": lambda t: shuffled(t.set_index("who")),
    "two levels": lambda t: shuffled(t.assign(n=t.index % 6).set_index(["who", "n"])),
    "a start": lambda t: shuffled(t.assign(who=t["who"] + "_" + (t.index % 6).astype(str))),
    "a path": lambda t: shuffled(t.assign(who=[f"x/20/y/z/{w}_{n}.png" for n, w in t.who.items()])),
    "an end": lambda t: shuffled(t.assign(who=[f"visit{n % 6}_{w}" for n, w in t.who.items()])),
    "no gap": lambda t: shuffled(t.assign(who=[f"{w}{n % 6:02}" for n, w in t.who.items()])),
    "empty texts": lambda t: t.assign(who=t["who"].mask(t["who"].duplicated(), "")),
    "the first row": lambda t: t.assign(who=t["who"].mask(t["who"].duplicated())),
    "only the label": lambda t: shuffled(t.assign(**noise(len(t), "abcd", 9))),
}


@pytest.mark.parametrize("form", SUBJECTS)
@pytest.mark.parametrize("seed", [0, 10])
def test_a_subject_stays_on_one_side_however_it_is_written(form, seed):
    table = visits(seed=seed)
    written = SUBJECTS[form](table)
    plan = study.Plan(written, "y")
    source = written if form == "only the label" else table  # That form has new numbers in a.
    subject_of = dict(zip(source["a"], source["who"], strict=True))
    assert not set(plan.test["a"].map(subject_of)) & set(plan.train["a"].map(subject_of))
    assert "who" not in plan.features


@pytest.mark.parametrize("table", [visits(10, 20), visits(40, 5, varying="efghi")])
def test_few_subjects_or_few_steady_columns_are_still_subjects(table):
    plan = study.Plan(table, "y")
    assert not set(plan.test["who"]) & set(plan.train["who"])


@pytest.mark.parametrize(
    "table",
    [
        walks(),
        walks(1).set_axis(pd.date_range("2024", periods=400, freq="h")),
        walks(2).assign(clock=pd.date_range("2024", periods=400, freq="min").strftime("%H:%M")),
        walks(3).assign(Hour=range(400)),
        shuffled(walks(4).assign(Hour=range(400))),
        walks(5).assign(Hour=range(400), **noise(400, "abc")),
    ],
)
def test_a_random_walk_is_tested_on_its_last_rows(table):
    last = table.index.sort_values()[320:]
    assert study.Plan(table, "y").test.index.tolist() == last.tolist()


def test_countries_by_years_are_split_by_country():
    table = visits(30, 20).drop(columns="y").assign(year=np.tile(range(2000, 2020), 30))
    table["y"] = np.repeat(noise(30, "y")["y"].to_numpy(), 20) + 0.01 * (table["year"] - 2000)
    assert study.Plan(table, "y").split == ("subject", "who")


@settings(max_examples=12)
@given(
    st.sampled_from([visits(20, 5), walks().head(120), noise(60, "abcdy").assign(n=range(60))]),
    st.permutations(["patient_id", "date", "Year", "code", "row", "Subject", "time", "ID"]),
)
def test_renaming_the_columns_changes_neither_the_split_nor_the_features(table, names):
    new = dict(zip(table, names, strict=False))
    plan, renamed = study.Plan(table, "y"), study.Plan(table.rename(columns=new), new["y"])
    assert renamed.test.index.equals(plan.test.index)
    assert renamed.features == [new[name] for name in plan.features]


@pytest.mark.parametrize("name", ["age_patient", "Reynolds number"])
@pytest.mark.parametrize("highest", [80, 90_000])
def test_a_good_feature_is_kept_whatever_it_is_called(name, highest):
    values = np.random.default_rng(0).integers(20, highest, 300)
    table = noise(300, "aby").assign(**{name: values})
    plan = study.Plan(table.assign(y=table["y"] + 10 * values / highest), "y")
    assert (plan.split, plan.ignored) == ("random", [])


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes"])
def test_ordinary_tables_are_split_at_random_and_raise_no_question(name):
    plan = study.Plan(getattr(bundled, f"load_{name}")(as_frame=True).frame, "target")
    assert (plan.split, plan.doubts) == ("random", {})


def test_the_penguins_are_split_at_random():
    assert study.Plan(datasets.penguin_table(), "sex").split == "random"


def test_both_questions_get_a_score_and_the_cautious_one_leads():
    result = study.run(study.Plan(study.example_visits(), "recovered"))
    assert result.score < 0.7 < 0.95 < result.at_random.score
    assert result.comparison.startswith(f"For a new 'patient_id': {result.score:.1%}. For another")


def test_the_measurement_by_hand():
    """Twins with one class each. The next rows on both sides have the other class."""
    x = np.repeat(np.arange(20), 2)
    known, new, _ = study.measure_relatives(x[:, None], x % 2, x)
    assert known == pytest.approx(0, abs=1e-6)
    # Guessing is wrong half of the time. At both ends, a fifth of the weight is two steps away.
    assert new == pytest.approx((18 * 1 + 2 * 0.8) / 20 / 0.5)


@pytest.mark.parametrize(
    "when",
    [
        *(DAYS.strftime(form) for form in ["%d-%m-%y", "%m/%d/%y %H:%M", "%b %d, %y", "%d%b%Y"]),
        *(MONTHS.strftime(form) for form in ["%m/%Y", "%YM%m", "%d.%m.%y", "%b-%y"]),
        DAYS.strftime("%G-W%V"),
        DAYS.strftime("%Y%m%d").astype(int),
        [f"Q{i % 4 + 1} {1980 + i // 4}" for i in range(150)],
        [*DAYS[:70].strftime("%Y-%m-%d"), *DAYS[70:].strftime("%d/%m/%Y")],
    ],
)
def test_the_latest_rows_are_tested_even_in_a_shuffled_table(when):
    table = shuffled(noise(150, "aby").assign(when=when))
    assert sorted(study.Plan(table, "y").test.index) == list(range(120, 150))


def test_a_time_can_be_declared_in_several_columns():
    table = shuffled(noise(150, "aby").assign(Y=DAYS.year, M=DAYS.month, D=DAYS.day))
    plan = study.Plan(table, "y", split=("time", "Y", "M", "D"))
    assert plan.test.index.tolist() == list(range(120, 150))


def test_a_category_that_only_sets_the_target_is_a_feature():
    plan = study.Plan(visits(12, 15, steady="", varying="abc").pipe(shuffled), "y")
    assert plan.split == "random"
    assert "who" in plan.features


def test_labeled_exports_that_also_differ_in_a_column_stay_on_one_side():
    first = noise(60, "abcdefy")
    second = first.assign(a=first["a"] * 2.54)
    table = pd.concat([first.assign(export=1), second.assign(export=2)], ignore_index=True)
    plan = study.Plan(table, "y")
    assert not set(plan.test["b"]) & set(plan.train["b"])


@pytest.mark.parametrize("kind", [int, str])
def test_a_label_is_a_feature_only_for_a_known_subject(kind):
    table = visits()
    plan = study.Plan(table.assign(who=pd.factorize(table["who"])[0].astype(kind)), "y")
    assert plan.split == ("subject", "who")
    assert ("who" in plan.features, "who" in plan.at_random().features) == (False, True)


def test_a_name_with_too_few_parts_counts_whole():
    table = visits()
    plan = study.Plan(table, "y", split=("subject", "who", 4))
    assert not set(plan.test["who"]) & set(plan.train["who"])
    with pytest.raises(ValueError, match="Use 1 for the first"):
        study.Plan(table, "y", split=("subject", "who", 0))


def test_relatives_are_found_in_the_last_columns_of_a_wide_table():
    random = np.random.default_rng(0)
    who = np.repeat(range(40), 5)
    X = np.hstack([random.random((200, 50)), random.random((40, 50))[who]])
    assert study.measure_relatives(X, random.integers(2, size=40)[who], who).is_clear


def test_a_column_cannot_take_the_name_of_the_order():
    with pytest.raises(ValueError, match="Rename the column"):
        study.Plan(visits().rename(columns={"a": "(row order)"}), "y")


@pytest.mark.parametrize("step", [1, 0.25, 10])
def test_a_clock_is_found_in_shuffled_rows(step):
    walks = np.random.default_rng(0).normal(size=(400, 5)).cumsum(axis=0)
    table = pd.DataFrame(walks, columns=list("abcdy")).assign(t=np.arange(400) * step)
    assert study.Plan(shuffled(table), "y").split == ("time", "t")


def test_natural_repeats_get_a_score_of_their_own():
    table = pd.DataFrame(np.random.default_rng(0).random((400, 5)) < 0.5).add_prefix("q")
    result = study.run(study.Plan(table.assign(y=table.sum(axis=1) > 2), "y"))
    assert "For a row that may repeat a known one: 100.0%" in result.comparison
