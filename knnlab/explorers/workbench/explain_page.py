"""Step 4: the neighbors behind one prediction, for a test row or a row that is typed in."""

from typing import Any

import ipywidgets as widgets
import pandas as pd

from knnlab.explorers.workbench import parts
from knnlab.shares import percent
from knnlab.study import Result
from knnlab.study.queries import Row, read_row, surprises, write_row
from knnlab.study.wording import counted, rounded

MOST_NEIGHBORS = 50


class ExplainPage:
    def __init__(self) -> None:
        self.result: Result | None = None
        self.number = widgets.BoundedIntText(
            1, min=1, description="Test row", layout={"width": "170px"}
        )
        self.row = widgets.Textarea(rows=7, layout={"width": "480px"}, description="The row")
        self.message = widgets.HTML()
        self.next_miss = parts.button("Next miss", self.show_next_miss)
        self.predict = parts.button("Predict this row", self.explain, "primary")
        self.number.observe(lambda _: self.show_test_row(), "value")
        hint = widgets.HTML(parts.paragraph("Or type your own values, then press:"))
        side = widgets.VBox([parts.bar(self.number, self.next_miss), hint, self.predict])
        self.widget = widgets.VBox([parts.bar(self.row, side), self.message])

    def load(self, result: Result | None) -> None:
        self.result, self._misses_shown = None, 0
        self.number.value, self.number.max = 1, len(result.actual) if result else 1
        self.result = result
        self.predict.disabled = self.number.disabled = result is None
        self.next_miss.disabled = result is None or result.misses.empty
        self.row.value, self.message.value = "", parts.paragraph("Press Run in step 2 first.")
        self.show_test_row()

    def show_next_miss(self) -> None:
        assert self.result
        numbers = (self.result.actual.index.get_indexer(self.result.misses) + 1).tolist()
        if numbers[self._misses_shown % len(numbers)] == self.number.value:
            self._misses_shown += 1
        self.number.value = numbers[self._misses_shown % len(numbers)]
        self.show_test_row()

    def _test_row(self, result: Result) -> dict[Any, Any]:
        return {
            name: values.iloc[self.number.value - 1] for name, values in result.plan.test.items()
        }

    def show_test_row(self) -> None:
        if self.result:
            self.row.value = write_row(self.result.plan, self._test_row(self.result))
            self.explain()

    def explain(self) -> None:
        assert self.result
        result, plan = self.result, self.result.plan
        with parts.errors_shown_in(self.message):
            row = self._test_row(result)
            truth = f" This test row's actual value is {_shown(result, row[plan.target])}."
            if self.row.value != write_row(plan, row):
                row, truth = read_row(plan, self.row.value), ""
            neighbors = result.explain(row)
            self.message.value = (
                parts.paragraph(_verdict(result, row, neighbors) + truth)
                + parts.problem("" if truth else " ".join(surprises(plan, row)[:3]))
                + parts.grid(_table(result, neighbors.head(MOST_NEIGHBORS)))
            )


def _shown(result: Result, value: Any) -> str:
    return f"'{value}'" if result.plan.has_classes else rounded(float(value))


def _verdict(result: Result, row: Row, neighbors: pd.DataFrame) -> str:
    predicted, count = result.predict(row), counted(len(neighbors), "neighbor")
    text = f"Predicted {_shown(result, predicted)}"
    if result.plan.has_classes:
        winner = neighbors[neighbors["target"] == predicted].iloc[0]
        text += f", with {percent(winner['class vote'])} of the vote of {count}."
        if "tie" in winner["outcome"]:
            text += " The vote was tied, and went to the class with the nearer members."
    else:
        text += f", the {'weighted ' * (result.model.weights != 'uniform')}mean of {count}."
    if len(neighbors) > MOST_NEIGHBORS:
        text += f" The nearest {MOST_NEIGHBORS} are listed."
    return text


def _table(result: Result, neighbors: pd.DataFrame) -> pd.DataFrame:
    """`explain`'s table, with the share of each feature boiled down to the largest."""
    plan = result.plan
    shares = neighbors[[f"share: {name}" for name in plan.features]].to_numpy()
    summary = {
        plan.target: plan.train.loc[neighbors.index, plan.target],
        "(distance)": neighbors["distance"].map(lambda distance: rounded(distance, 3)),
        "(weight)": neighbors["weight"].map(lambda weight: rounded(weight, 3)),
        "(differs most in)": [plan.features[s.argmax()] if s.any() else "" for s in shares],
    }
    values = plan.train.loc[neighbors.index, plan.features]
    return pd.concat([pd.DataFrame(summary, index=neighbors.index), values], axis="columns")
