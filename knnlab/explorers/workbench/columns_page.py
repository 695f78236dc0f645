"""Step 2: pick the target, confirm each column's kind, and read what could mislead."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets
import pandas as pd

from knnlab.explorers import controls
from knnlab.explorers.workbench import parts
from knnlab.study.plan import CATEGORY, IGNORE, NUMBER, Plan, guess_kinds

BUTTONS = {NUMBER: "Make number", CATEGORY: "Make category", IGNORE: "Ignore"}
KEEP_REPEATS = {"decide for me": None, "keep": True, "leave out": False}
SPACE = "\N{NO-BREAK SPACE}"  # a list would collapse ordinary ones


def _label(table: pd.DataFrame, name: Any, longest: int) -> str:
    """Numbered, since a menu cannot tell two entries with the same label apart."""
    return f"{table.columns.get_loc(name) + 1}. {parts.short(name, longest)}"


class ColumnsPage:
    """One list holds all the columns, so that 200 take no more room than 5."""

    def __init__(self, on_change: Callable[[], None], run: Callable[[], None]) -> None:
        self.on_change, self._is_loading = on_change, False
        self.table: pd.DataFrame | None = None
        self.plan: Plan | None = None
        self.kinds: dict[Any, str] = {}  # only those that the learner set
        self.target = controls.choice("Target", ["none"])
        self.target.layout.width = "300px"
        self.repeats = controls.choice("Repeated rows", list(KEEP_REPEATS))
        self.list = widgets.SelectMultiple(rows=8, layout={"width": "640px"}, tooltip="Columns")
        self.buttons = {
            kind: parts.button(label, partial(self.set_kind, kind))
            for kind, label in BUTTONS.items()
        }
        self.run = parts.button("Run", run, "primary")
        self.progress = widgets.FloatProgress(max=1, layout={"visibility": "hidden"})
        self.status, self.message = widgets.HTML(), widgets.HTML()
        for menu in (self.target, self.repeats):
            menu.observe(lambda _: self.make_plan(), "index")
        self.widget = widgets.VBox(
            [
                parts.bar(self.target, self.repeats),
                parts.bar(self.list, widgets.VBox(list(self.buttons.values()))),
                self.message,
                parts.bar(self.run, self.progress, self.status),
            ]
        )

    def load(self, table: pd.DataFrame | None) -> None:
        """Start on a table. Choices carry over only to one with the very same columns."""
        self.table, self._is_loading = table, True
        if table is not None:
            names = table.columns.tolist()
            if names != [name for _, name in self.target.options]:
                self.target.options = [(_label(table, name, 60), name) for name in names]
                self.target.index, self.repeats.index = len(names) - 1 if names else None, 0
                self.kinds, self.list.index = {}, ()
        self._is_loading = False
        self.make_plan()

    def set_kind(self, kind: str) -> None:
        if self.table is None or not self.list.value:
            self.status.value = parts.problem("First select one or more columns in the list.")
            return
        with parts.errors_shown_in(self.status):
            kinds = self.kinds | dict.fromkeys(self.list.value, kind)
            guess_kinds(self.table, self.target.value, kinds)  # refuses what cannot be
            self.kinds = kinds
            self.make_plan()

    def make_plan(self) -> None:
        if self._is_loading:
            return
        self.plan, self.status.value = None, ""
        self.message.value = parts.paragraph("Checking…")
        with parts.errors_shown_in(self.message):
            if self.table is None:
                raise ValueError("No file has been read. Go back to step 1.")
            target = self.target.value
            if self.kinds.get(target) == IGNORE:
                del self.kinds[target]
            self.plan = Plan(
                self.table, target, self.kinds, keep_repeats=KEEP_REPEATS[self.repeats.value]
            )
            findings = parts.bullets(finding.text for finding in self.plan.findings)
            self.message.value = parts.paragraph(self.plan.outline) + findings
        self._list_columns()
        self.run.disabled = self.plan is None
        self.on_change()

    def _list_columns(self) -> None:
        selected, kinds, lines = self.list.index, self.plan.kinds if self.plan else self.kinds, []
        top = pd.DataFrame() if self.table is None else self.table.head(500)
        for name, column in top.items():
            kind = kinds.get(name, "") + (" (target)" if name == self.target.value else "")
            examples = ", ".join(parts.short(value, 12) for value in column.dropna().unique()[:3])
            line = f"{_label(top, name, 28):34}{kind:18}{parts.short(examples, 26)}"
            lines.append((line.replace(" ", SPACE), name))
        self.list.options = lines
        self.list.index = [position for position in selected if position < len(lines)]

    def report(self, share: float, text: str) -> None:
        self.progress.value, self.status.value = share, parts.paragraph(text)
        self.progress.layout.visibility = "visible" if share < 1 else "hidden"
