"""Take a learner's own file from upload to an explained prediction, in five tabs."""

from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from knnlab import study
from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.explorers.workbench import parts, pictures
from knnlab.explorers.workbench.columns_page import ColumnsPage
from knnlab.explorers.workbench.explain_page import ExplainPage
from knnlab.explorers.workbench.file_page import FilePage
from knnlab.plots.picture import panels
from knnlab.study.wording import listed, wrapped

STEPS = ("1 File", "2 Columns", "3 Result", "4 Explain", "5 Code")
FILE, COLUMNS, RESULT = range(3)
NOT_RUN = "Press Run in step 2 first."
COPY_FIRST = "Running this cell again erases this result. To keep it, copy this code to a new cell:"


def own_data(
    source: str | Path | pd.DataFrame | None = None, target: Any = None, **keywords: Any
) -> Explorer:
    """Upload a file, confirm its columns, test kNN on it, and explain any prediction.

    `source` is a path or a DataFrame to start from; without one, a practice file is run.
    `target` is a column's name, by default the last. `keywords` go to `read_table`.
    """
    if not isinstance(source, str | Path | pd.DataFrame | None):
        raise ValueError("Give a path or a DataFrame, or nothing to upload a file.")
    return Workbench(source, target, keywords)


def _choice(result: study.Result) -> str:
    """Which settings won. A weight for each column would fill the page, so step 5 lists those."""
    weights = result.settings["feature_weights"]
    if not isinstance(weights, dict):
        return result.choice
    text = result.choice.replace(f"feature_weights={weights!r}", "a weight for each column")
    if unused := [name for name, weight in weights.items() if weight == 0]:
        text += f" The weight is 0 for {listed(unused)}."
    return f"{text} The code in step 5 lists all weights."


class Workbench(Explorer):
    """The usual frame is the third tab. Its Reset leaves the file and the columns alone."""

    def __init__(self, source: Any, target: Any, keywords: dict[str, Any]) -> None:
        self.result: study.Result | None = None
        self.drawn = lru_cache(len(pictures.VIEWS))(pictures.view)
        self.tabs, self.code, self.caution = widgets.Tab(), widgets.HTML(), widgets.HTML()
        self.columns = ColumnsPage(lambda: self._show(None), self.run)
        self.file = FilePage(self.columns.load, lambda: self._go_to(COLUMNS))
        self.explanation = ExplainPage()
        (self.ax,) = panels(size=pictures.SIZE)
        self.ax.set_position((0, 0, 1, 1))
        self.ax.set_axis_off()
        view = controls.choice("Show", list(pictures.VIEWS))
        alt = "The test rows' errors beside the baseline, or the validation score against k."
        super().__init__(self.ax, alt=alt, view=view)

        scored = widgets.VBox([self.caution, self.widget])
        pages = [self.file.widget, self.columns.widget, scored, self.explanation.widget, self.code]
        self.tabs.children = pages
        for position, title in enumerate(STEPS):
            self.tabs.set_title(position, title)
        self.tabs.layout.max_width = f"{pictures.SIZE[0] + 40}px"
        self.widget = self.tabs.add_class("knnlab-workbench")

        if isinstance(source, str | Path):
            self.file.open(str(source), Path(source), **keywords)
        else:
            self.file.open(None, source, **keywords)
        if target is not None and (table := self.columns.table) is not None:
            if target not in table:
                raise ValueError(f"There is no column '{target}'. There are {listed(table, 30)}.")
            self.columns.target.value = target
        if source is None:
            self.run()

    def run(self) -> None:
        """Choose settings and test them, as the Run button does."""
        if self.result is None and self.columns.plan is not None:
            with parts.errors_shown_in(self.columns.status):
                self._show(study.run(self.columns.plan, self.columns.report))
        if self.result is not None:
            self._go_to(RESULT)

    def _go_to(self, step: int) -> None:
        self.tabs.selected_index = step

    def _show(self, result: study.Result | None) -> None:
        """None takes down a result that no longer belongs to the file and columns."""
        with self._update():
            self.result = result
            self.explanation.load(result)
            self.code.value = self.file.code_page(result) if result else parts.paragraph(NOT_RUN)
            self.caution.value = parts.problem(result.caution) if result else ""

    def _pixels(self, scale: float) -> Array:
        return self.drawn(self.result, self.file.title, self["view"])(scale)

    def scene_key(self) -> Hashable:
        return self._pixels(1).shape if self.result else None

    def draw_scene(self) -> None:
        if self.result is not None:
            height, width, _ = self._pixels(1).shape
            self.figure.set_size_inches(width / self.figure.dpi, height / self.figure.dpi)

    def draw(self) -> str:
        if self.result is None:
            return NOT_RUN
        self.ax.add_artist(pictures.Pasted(self._pixels))
        said = [self.result.verdict, self.result.comparison, _choice(self.result)]
        return " ".join(filter(None, said))

    def saved_words(self) -> str:
        """The notebook keeps the result and its code, since it does not keep an upload."""
        if self.result is None:
            return f"{self.file.title} has not been run."
        outline = wrapped([f"{self.file.title}. {self.result.plan.outline}"])
        return "\n\n".join([f"{outline}\n{self.result!r}", COPY_FIRST, self.file.code(self.result)])
