import re
from collections import Counter
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lesson_tools import assert_judged

from knnlab import explorers, plots, read_table, study
from knnlab.exercises import lesson14 as ex
from knnlab.explorers.workbench import pictures
from knnlab.explorers.workbench.parts import examples
from knnlab.study import result as result_module

pytestmark = pytest.mark.filterwarnings("ignore::knnlab.datasets.reading.TableNote")

FILLED_DOWN = "the value, filled down"
CSV = "<b>;$x_1$;鹤\n" + "".join(
    f"{i % 7 + 1},250;<i>{i % 3};$c_{i % 5 > 1}^$\n" for i in range(40)
)


@pytest.fixture(autouse=True)
def no_scores_seen(monkeypatch):
    monkeypatch.setattr(result_module, "_seen", {})


def text(widget):
    return unescape(widget.value)


def run_its_code(explorer, **names):
    code = unescape(re.search("<pre>(.*)</pre>", explorer.code.value, re.DOTALL)[1])
    exec(code, names | {"print": (printed := []).append})
    assert printed == [pytest.approx(explorer.result.score)]


def press(columns, label, beside):
    (row,) = [row for row in columns.findings.children if beside in text(row.children[0])]
    assert row.children[1].description == label
    row.children[1].click()


def test_claims_about_the_practice_file():
    plan = study.Plan(read_table(study.example_file()), "sex")
    for name in ("tag", "laid eggs"):
        assert ex.one_column_accuracy(list(plan.train[name]), list(plan.train["sex"])) == 1
    assert set(plan.train["island code"]) == {1, 2, 3}
    assert (len(plan.test), round(100 / len(plan.test), 1)) == (72, 1.4)
    assert "90.3%" in study.run(plan).verdict


def test_the_four_patients_by_hand():
    weights = np.array([60, 61, 66, 67, 80, 81, 86, 87])
    patients = np.repeat(["Ann", "Ben", "Eva", "Tom"], 2)
    recovered = patients != "Eva"
    distances = abs(weights[:, None] - weights)
    for is_hidden, nearest_weights, wrong in [
        (np.eye(8, dtype=bool), [61, 60, 67, 66, 81, 80, 87, 86], 0),
        (patients[:, None] == patients, [66, 66, 61, 61, 86, 86, 81, 81], 4),
    ]:
        nearest = np.where(is_hidden, np.inf, distances).argmin(axis=1)
        assert weights[nearest].tolist() == nearest_weights
        assert (recovered[nearest] != recovered).sum() == wrong


def test_both_questions_are_shown_with_the_cautious_one_first():
    explorer = explorers.own_data(study.example_visits())
    explorer.run()
    result = explorer.result
    assert (result.score, result.at_random.score) == (pytest.approx(0.5, abs=0.12), 1)
    assert explorer.caption.index("For a new") < explorer.caption.index("For another row")
    bars = pictures.scores(result).figure.axes[1]
    labels = [label.get_text() for label in bars.get_yticklabels()]
    assert labels == ["baseline", "kNN, a new subject", "kNN, a known subject"]


def test_a_weight_for_each_column_is_put_into_words():
    table = pd.DataFrame(np.random.default_rng(0).random((150, 8)))
    table["y"] = 10 * table[0]
    explorer = explorers.own_data(table)
    explorer.run()
    assert isinstance(explorer.result.settings["feature_weights"], dict)
    assert "a weight for each column" in explorer.caption and "{" not in explorer.caption
    assert not explorer.set(view="the search for settings").error
    assert "mean of" in text(explorer.explanation.message)
    run_its_code(explorer, table=table)


def test_every_form_of_split_is_shown_in_the_menus():
    visits = study.example_visits()
    ids = visits["patient_id"]
    samples = [f"S{patient:03}_{row % 6}" for row, patient in enumerate(ids)]
    for table, name, named_by in [
        (visits.set_index("patient_id"), "patient_id", "the whole value"),
        (visits.assign(patient_id=samples), "patient_id", "the first 2 parts"),
        (visits.assign(patient_id=ids.mask(ids.duplicated())), "patient_id", FILLED_DOWN),
    ]:
        columns = explorers.own_data(table).columns
        assert (columns.split_column.value, columns.named_by.value) == (name, named_by)
    columns.split_column.value = "(row order)"
    assert columns.plan.split == ("subject", "(row order)")
    columns.way.label = "by time"
    assert columns.plan.split == ("time", "(row order)")
    columns.way.label = "by subject"
    columns.split_column.value = "patient_id"
    columns.named_by.value = FILLED_DOWN
    assert columns.plan.split == ("subject", "patient_id", "filled down")


def test_the_code_and_its_error_say_where_an_upload_must_be(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    content = study.example_days().head(60).to_csv(index=False).encode()
    explorer = explorers.own_data(study.example_days().head(60))
    explorer.file.open("days.csv", content)
    explorer.run()
    assert "# First put the file 'days.csv' in the same folder" in explorer.saved_words()
    with pytest.raises(FileNotFoundError, match=re.escape(str(Path.cwd()))):
        run_its_code(explorer)
    (tmp_path / "days.csv").write_bytes(content)
    run_its_code(explorer)


def test_the_honest_splits_find_nothing_to_predict():
    for table, target in [(study.example_visits(), "recovered"), (study.example_days(), "gold")]:
        assert "not clearly better" in study.run(study.Plan(table, target)).verdict
    assert_judged(
        ex.new_patients,
        correct=[["subject", "patient_id"]],
        wrong=["random", "patient_id", ("subject", "height"), ("time", "patient_id")],
    )
    assert_judged(
        ex.later_days,
        correct=[("time", "date")],
        wrong=["random", "time", ("subject", "date"), ("time", "tea")],
    )


def test_the_steps_to_try():
    explorer = explorers.own_data()
    run_its_code(explorer)
    explorer.explanation.next_miss.click()
    assert explorer.explanation.number.value > 1
    verdict = re.search(r"Predicted '(\w+)'.* is '(\w+)'", text(explorer.explanation.message))
    assert verdict[1] != verdict[2]
    assert not explorer.caution.value

    columns = explorer.columns
    press(columns, "Use it", beside="laid eggs")
    assert explorer.result is None
    columns.run.click()
    assert "accuracy 100.0%" in explorer.caption
    assert not explorer.caution.value

    columns.forget.click()
    columns.list.value = ["body mass (g)"]
    columns.buttons["ignore"].click()
    columns.run.click()
    assert "spoiled" in explorer.caution.value

    columns.target.value = "body mass (g)"
    columns.run.click()
    assert explorer.caption.startswith("Test root mean squared error")
    assert not explorer.caution.value
    assert "mean of" in text(explorer.explanation.message)
    assert not explorer.set(view="the search for settings").error


def test_an_ambiguous_file_with_markup_in_it(tmp_path):
    (path := tmp_path / "it's.csv").write_text(CSV, encoding="utf-8")
    explorer = explorers.own_data(tmp_path / "absent.csv")
    file = explorer.file
    assert "There is no file" in text(file.message)
    file.path.value = f'"{path}"'
    assert "decimal=','" in text(file.message)
    assert explorer.columns.run.disabled
    for typed in ("decimal", "decimal=print(1)", "comma=True"):
        file.keywords.value = typed
        assert "Write keywords as" in text(file.message)
    file.keywords.value = ""
    assert "copy it into Keywords" in text(file.message)
    file.keywords.value = "decimal=','"
    assert "copy it into Keywords" not in text(file.message)
    explorer.columns.run.click()
    assert (explorer.error, explorer.result.plan.train["<b>"].max()) == (None, 7.25)
    run_its_code(explorer)

    page = explorer.explanation
    page.row.value = "<b>: 2\n$x_1$: <i>9"
    page.predict.click()
    assert "No training row has '<i>9'" in text(page.message)
    for shown in (file.message, explorer.columns.message, page.message, explorer.code):
        assert not re.search("<[bi]>", shown.value)

    file.upload._receive(None, {"name": "b.csv", "size": 8, "start": 0}, [b"a,b\n"])
    file.upload._receive(None, {"name": "b.csv", "size": 8, "start": 4}, [b"c,d\n"])
    assert (file.keywords.value, file.path.value, explorer.result) == ("", "", None)
    assert list(explorer.columns.table) == ["a", "b"]
    file.header.value = "data"
    assert explorer.columns.table["column_1"].tolist() == ["a", "c"]
    assert "Only 2 rows" in text(explorer.columns.message)


def test_a_refused_upload_takes_the_last_file_off_every_tab():
    explorer = explorers.own_data(study.example_days().head(60))
    explorer.run()
    assert "Your table" in explorer.saved_words() and "def score" in explorer.saved_words()
    explorer.file.upload._receive(None, {"name": "big.csv", "problem": "size"}, [])
    explorer.file.read()
    assert "over the limit" in text(explorer.file.message)
    columns = explorer.columns
    assert (explorer.result, columns.plan, columns.list.options) == (None, None, ())
    assert (columns.findings.children, explorer.explanation.row.value) == ((), "")
    assert "def score" not in explorer.code.value


def test_the_split_is_shown_and_can_be_changed():
    columns = explorers.own_data(study.example_visits()).columns
    assert (columns.way.label, columns.split_column.value) == ("by subject", "patient_id")
    press(columns, "Split at random", beside="stay on one side")
    assert (columns.way.label, columns.plan.split) == ("at random", "random")
    columns.way.label = "by time"
    columns.split_column.value = "recovered"
    assert "neither numbers nor dates" in text(columns.message)
    columns.split_column.value = "pulse"
    assert columns.plan.split == ("time", "pulse")


def test_examples_are_whole_values():
    names = pd.Series(["Ann Arbor, Michigan", "San Francisco Bay Area", "Rome"])
    assert examples(names, 30) == "Ann Arbor, Michigan, Rome"
    assert examples(names[1:2], 18) == "San Francisco …"


def test_200_columns_are_set_together():
    table = pd.DataFrame(np.random.default_rng(0).random((30, 200))).assign(y=["a", "b"] * 15)
    explorer = explorers.own_data(table, target=0)
    columns = explorer.columns
    columns.list.value = ["y"]
    columns.buttons["number"].click()
    assert "holds text" in text(columns.status)
    columns.list.value = list(range(3, 200))
    columns.buttons["ignore"].click()
    columns.run.click()
    assert explorer.result.plan.features == [1, 2, "y"]
    run_its_code(explorer, table=table)


def test_long_names_that_shorten_alike_stay_apart():
    names = [f"{'a' * 60}{n}{'z' * 60}" for n in range(3)]
    columns = explorers.own_data(pd.DataFrame(np.eye(30)[:, :3], columns=names)).columns
    columns.target.index, columns.list.index = 1, [2]
    assert (columns.target.value, columns.list.value) == (names[1], (names[2],))


def test_residuals_are_actual_minus_predicted():
    ax = plots.residuals(pd.Series([3, 5], name="$x_^$"), [4, 2])
    assert ax.lines[-1].get_xydata().tolist() == [[4, -1], [2, 3]]
    assert ax.figure.pixels().any()


def test_one_column():
    assert_judged(
        ex.giveaway,
        correct=[
            lambda v, c: pd.crosstab(np.array(v), np.array(c)).max(axis=1).sum() / len(v),
            lambda v, c: (
                sum({x: n for (x, _), n in pairs(v, c).most_common()[::-1]}.values()) / len(v)
            ),
        ],
        wrong=[
            lambda v, c: max(pairs(v, c).values()) / len(v),
            lambda v, c: len(set(v)) / len(v),
            lambda v, c: 1 - ex.one_column_accuracy(v, c),
        ],
    )


def pairs(values, classes):
    return Counter(zip(values, classes, strict=True))


def test_twins():
    assert_judged(
        ex.twins,
        correct=[
            lambda train, test: sum(row in train for row in test),
            lambda train, test: (test[:, None] == train).all(axis=2).any(axis=1).sum(),
        ],
        wrong=[
            lambda train, test: len(train + test) - len(set(train + test)),
            lambda train, test: sum(a == b for a, b in zip(train, test, strict=False)),
            lambda train, test: any(row in train for row in test),
        ],
    )


def test_other_class_names_and_longer_rows_are_tried():
    def knows_only_three_classes(values, classes):
        return ex.one_column_accuracy(values, [c if c in ("A", "B") else "C" for c in classes])

    def compares_two_columns(train, test):
        return ex.count_twins([row[:2] for row in train], [row[:2] for row in test])

    assert_judged(ex.giveaway, correct=[], wrong=[knows_only_three_classes])
    assert_judged(ex.twins, correct=[], wrong=[compares_two_columns])


def test_baseline_and_tipping_point():
    assert_judged(ex.baseline, correct=[32 / 80, np.float32(0.4)], wrong=[1 / 3, 32, 182 / 400])
    assert_judged(ex.tipping, correct=[3800.0, 3820, 3735, 3845], wrong=[3400, 4500, "heavy"])
