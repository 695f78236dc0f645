"""Step 2: pick the target and the split, confirm each column's kind, and read the findings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import pandas as pd

from knnlab.explorers import controls
from knnlab.explorers.workbench import parts
from knnlab.study.findings import Finding
from knnlab.study.kinds import CATEGORY, IGNORE, NUMBER, guess_kinds
from knnlab.study.plan import Plan, merged
from knnlab.study.ways import (
    CUTS,
    FILLED,
    ORDER,
    PART_COUNTS,
    RANDOM,
    SUBJECT,
    TIME,
    with_index_and_order,
)

BUTTONS = {NUMBER: "Make number", CATEGORY: "Make category", IGNORE: "Ignore"}
WAYS = {"at random": RANDOM, "by subject": SUBJECT, "by time": TIME}
# How a column names a subject, and what `split` then holds after the column.
NAMED_BY: dict[str, tuple[Any, ...]] = {
    "the whole value": (),
    "the value, filled down": (FILLED,),
    "the first part": (1,),
    **{f"the first {count} parts": (count,) for count in PART_COUNTS if count > 1},
    "the last part": (-1,),
    **{f"the last {-count} parts": (count,) for count in PART_COUNTS if count < -1},
    **{f"the text, {cut}": (cut,) for cut in CUTS},
}
KEEP_REPEATS = {"keep copies together": None, "separate cases": True, "leave out": False}
SPACE = "\N{NO-BREAK SPACE}"  # a list would collapse ordinary ones


def _label(table: pd.DataFrame, name: Any, longest: int) -> str:
    """Numbered, since a menu cannot tell two entries with the same label apart."""
    return f"{table.columns.get_loc(name) + 1}. {parts.short(name, longest)}"


def _split_options(table: pd.DataFrame) -> list[tuple[str, Any]]:
    """A split can go by a column, by a level of the index, or by the order of the rows."""
    wide = with_index_and_order(table)
    return [(_label(wide, name, 60), name) for name in wide.columns.tolist()]


class ColumnsPage:
    """One list holds all the columns, so that 200 take no more room than 5."""

    def __init__(self, on_change: Callable[[], None], run: Callable[[], None]) -> None:
        self.on_change, self._is_busy = on_change, False
        self.table: pd.DataFrame | None = None
        self.plan: Plan | None = None
        self.choices: dict[str, Any] = {}  # Plan's keywords, as far as the learner set them
        self.target = controls.choice("Target", ["none"])
        self.way = controls.choice("Split", WAYS)
        self.split_column = controls.choice("Split column", ["none"])
        self.named_by = controls.choice("Subject is", list(NAMED_BY))
        self.named_by.tooltip = "A part is a run of letters or of digits. S01_3 has three parts."
        self.target.layout.width = self.split_column.layout.width = "270px"
        self.repeats = controls.choice("Repeated rows", list(KEEP_REPEATS))
        self.list = widgets.SelectMultiple(description="Columns", rows=9, layout={"width": "635px"})
        self.list.add_class("knnlab-columns")
        self.buttons = {
            kind: parts.button(label, partial(self.set_kind, kind))
            for kind, label in BUTTONS.items()
        }
        self.forget = parts.button("Start over", self.start_over)
        self.run = parts.button("Run", run, "primary")
        self.progress = widgets.FloatProgress(max=1, layout={"visibility": "hidden"})
        self.status, self.message = widgets.HTML(), widgets.HTML()
        self.findings = widgets.VBox().add_class("knnlab-findings")
        self.target.observe(lambda _: self.choose(), "index")
        self.repeats.observe(self._on_repeats, "index")
        for menu in (self.way, self.split_column):
            menu.observe(self._on_split, "index")
        self.named_by.observe(self._on_named_by, "index")
        self.settings = widgets.VBox(
            [
                parts.bar(self.target, self.repeats),
                parts.bar(self.way, self.split_column, self.named_by),
                parts.bar(self.list, widgets.VBox([*self.buttons.values(), self.forget])),
            ]
        )
        running = parts.bar(self.run, self.progress, self.status)
        self.widget = widgets.VBox([self.settings, self.message, self.findings, running])

    def load(self, table: pd.DataFrame | None) -> None:
        """Start on a table. Choices carry over only to one with the very same columns."""
        self.table = table
        self.settings.layout.display = "none" if table is None else None
        if table is None or self._has_the_same_columns(table):
            self.choose()
            return
        self._is_busy = True
        options = [(_label(table, name, 60), name) for name in table.columns.tolist()]
        self.target.options = options
        self.split_column.options = _split_options(table)
        if options:
            self.target.index, self.split_column.index, self.list.index = len(options) - 1, 0, ()
        self._is_busy = False
        self.start_over()

    def _has_the_same_columns(self, table: pd.DataFrame) -> bool:
        targets = [name for _, name in self.target.options]
        splits = list(self.split_column.options)
        return table.columns.tolist() == targets and _split_options(table) == splits

    def start_over(self) -> None:
        self.choices = {}
        self.choose()

    def set_kind(self, kind: str) -> None:
        if self.table is None or not self.list.value:
            self.status.value = parts.problem("First select one or more columns in the list.")
            return
        with parts.errors_shown_in(self.status):
            kinds = dict.fromkeys(self.list.value, kind)
            guess_kinds(self.table, self.target.value, kinds)  # refuses what cannot be
            self.choose(kinds=kinds)

    def _on_repeats(self, _: Any) -> None:
        self.choose(keep_repeats=KEEP_REPEATS[self.repeats.value])

    def _on_split(self, _: Any) -> None:
        way = self.way.value
        self.choose(split=way if way == RANDOM else (way, self.split_column.value))

    def _on_named_by(self, _: Any) -> None:
        self.choose(split=(SUBJECT, self.split_column.value, *NAMED_BY[self.named_by.value]))

    def choose(self, **changes: Any) -> None:
        """Make a new plan, with these keywords on top of the earlier ones."""
        if self._is_busy:
            return
        self.choices, self._is_busy = merged(self.choices, changes), True
        self.plan, self.status.value = None, ""
        self.message.value = parts.paragraph("Checking…")
        with parts.errors_shown_in(self.message):
            if self.table is None:
                raise ValueError("No file has been read. Go back to step 1.")
            if self.choices["kinds"].get(self.target.value) == IGNORE:
                del self.choices["kinds"][self.target.value]
            self.plan = Plan(self.table, self.target.value, **self.choices)
            self.message.value = parts.paragraph(self.plan.outline)
        self._show_choices()
        self._list_columns()
        self.findings.children = [self._row(f) for f in (self.plan.findings if self.plan else [])]
        self.run.disabled, self._is_busy = self.plan is None, False
        self.on_change()

    def _row(self, finding: Finding) -> widgets.HBox:
        row = [widgets.HTML(parts.paragraph(finding.text))]
        if finding.undo:
            label, keywords = finding.undo
            row.append(parts.button(label, partial(self.choose, **keywords)))
        return widgets.HBox(row)

    def _show_choices(self) -> None:
        self.repeats.index = list(KEEP_REPEATS.values()).index(self.choices.get("keep_repeats"))
        split = self.plan.split if self.plan else self.choices.get("split", RANDOM)
        has_named_subjects = False
        if isinstance(split, str):
            self.way.value = RANDOM
        else:
            way, name, *how = split
            self.way.value, self.split_column.value = way, name
            has_named_subjects = way == SUBJECT and name != ORDER
            if has_named_subjects:
                self.named_by.index = list(NAMED_BY.values()).index(tuple(how))
        self.named_by.layout.display = None if has_named_subjects else "none"
        self.split_column.layout.display = "none" if split == RANDOM else None

    def _list_columns(self) -> None:
        kinds = self.plan.kinds if self.plan else self.choices["kinds"]
        selected, lines = self.list.index, []
        top = pd.DataFrame() if self.table is None else self.table.head(500)
        for name, column in top.items():
            kind = kinds.get(name, "") + (" (target)" if name == self.target.value else "")
            line = f"{_label(top, name, 26):32}{kind:18}{parts.examples(column, 30)}"
            lines.append((line.replace(" ", SPACE), name))
        self.list.options = lines
        self.list.index = [position for position in selected if position < len(lines)]

    def report(self, share: float, text: str) -> None:
        self.progress.value, self.status.value = share, parts.paragraph(text)
        self.progress.layout.visibility = "visible" if share < 1 else "hidden"
