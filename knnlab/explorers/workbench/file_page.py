"""Step 1: get a file, and show how it was read."""

import ast
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from knnlab import study
from knnlab.datasets.reading import TableNote, read_table
from knnlab.explorers import controls
from knnlab.explorers.workbench import parts
from knnlab.explorers.workbench.upload import Upload
from knnlab.study.findings import written
from knnlab.study.recipe import reading, recipe
from knnlab.study.wording import counted

HEADERS = {"decide for me": {}, "column names": {"header": True}, "data": {"header": False}}
KEYWORDS = list(read_table.__kwdefaults__ or {})
HOW_TO_PASS = (
    "To pass a keyword, copy it into Keywords above and press Enter. Keep any that are already "
    "there, with a comma between them."
)


def parse_keywords(text: str) -> dict[str, Any]:
    """Read text such as `decimal=',', skip_lines=[5]`, without running it."""
    try:
        call = ast.parse(f"f({text.strip().removesuffix('.')})", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            keywords = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
            if set(keywords) <= set(KEYWORDS):
                return keywords
    except (SyntaxError, ValueError):
        pass
    raise ValueError(
        "Write keywords as the message gave them, with commas between them: "
        f"decimal=',', skip_lines=[5]. The keywords are {', '.join(KEYWORDS)}."
    )


class FilePage:
    """Calls `on_table` with each table that it reads, and with None when reading fails."""

    def __init__(
        self, on_table: Callable[[pd.DataFrame | None], None], go_on: Callable[[], None]
    ) -> None:
        self.on_table, self._is_opening = on_table, False
        self.upload = Upload(self.open)
        self.path = controls.text("or type its path", "", width=420)
        self.keywords = controls.text("Keywords", "", width=340)
        self.keywords.placeholder = "only if a message asks for one"
        self.path.continuous_update = self.keywords.continuous_update = False
        self.header = controls.choice("First line", list(HEADERS))
        self.message = widgets.HTML()
        self.next = parts.button("Next: the columns", go_on, "primary")
        self.path.observe(self._on_path, "value")
        self.keywords.observe(lambda _: self.read(), "value")
        self.header.observe(lambda _: self.read(), "index")
        self.widget = widgets.VBox(
            [
                parts.bar(self.upload, self.path),
                parts.bar(self.keywords, self.header, parts.button("Read again", self.read)),
                self.message,
                self.next,
            ]
        )

    def open(self, name: str | None, source: Any, **keywords: Any) -> None:
        """`name` is None for a DataFrame, and for the example, whose `source` is None too.

        The `source` of an upload that was refused is the error that says why.
        """
        self.name, self.source, self._is_opening = name, source, True
        # One file's keywords must not be applied to the next.
        self.keywords.value = written(keywords)
        self.header.index, self.path.value = 0, name if isinstance(source, Path) else ""
        self._is_opening = False
        self.read()

    def _on_path(self, _: Any) -> None:
        # Windows' "Copy as path" adds quotes.
        if not self._is_opening and (path := self.path.value.strip().strip("\"'")):
            self.open(path, Path(path))

    @property
    def title(self) -> str:
        return self.name or ("The practice file" if self.source is None else "Your table")

    def read(self) -> None:
        if self._is_opening:
            return
        table, self.message.value = None, parts.paragraph("Reading…")
        with parts.errors_shown_in(self.message):
            self.used: dict[str, Any] = (
                parse_keywords(self.keywords.value) | HEADERS[self.header.value]
            )
            table = self._read_table()
            size = f"{counted(len(table))}, {counted(table.shape[1], 'column')}"
            self.message.value = (
                parts.paragraph(f"{self.title}: {size}. Are the bold names and first rows right?")
                + parts.grid(table.head(5))
                + parts.bullets(table.attrs.get("notes", []))
            )
        if table is None and any(f"{word}=" in self.message.value for word in KEYWORDS):
            self.message.value += parts.paragraph(HOW_TO_PASS)
        self.next.disabled = table is None
        self.on_table(table)

    def _read_table(self) -> pd.DataFrame:
        if isinstance(self.source, ValueError):
            raise self.source
        if isinstance(self.source, pd.DataFrame):
            return self.source
        source = study.example_file() if self.source is None else self.source
        try:
            with warnings.catch_warnings(action="ignore", category=TableNote):
                return read_table(self.name if isinstance(source, Path) else source, **self.used)
        except FileNotFoundError:
            raise ValueError(
                f"There is no file '{self.name}'. A path starts in {Path.cwd()}, on the computer "
                "that runs Jupyter. If the file is elsewhere, upload it."
            ) from None

    def code(self, result: study.Result) -> str:
        """The code that gives a result's score, starting from this file."""
        if self.source is None:
            return recipe(result.plan, result.settings, reading("study.example_file()", self.used))
        return self._where_the_file_must_be() + result.code(self.name, **self.used)

    def _where_the_file_must_be(self) -> str:
        """A comment, so that the advice is copied along with the code."""
        if self.name is None:
            return "# In the last line, replace table with the name of your DataFrame.\n"
        if isinstance(self.source, bytes):
            return (
                f"# First put the file {self.name!r} in the same folder as this notebook.\n"
                "# An upload is not saved. You can also write the file's path in the last line.\n"
            )
        return (
            f"# The file must be at {self.name!r}, on the computer that runs this notebook.\n"
            "# A path that is not complete starts in the notebook's folder.\n"
        )

    def code_page(self, result: study.Result) -> str:
        advice = "Paste this into a cell to get the same test score."
        if isinstance(self.source, bytes):
            advice += (
                f" An upload is not saved, so first put '{self.name}' in the notebook's folder."
            )
        elif isinstance(self.source, pd.DataFrame):
            advice += " In the last line, replace table with the name of your DataFrame."
        return parts.paragraph(advice) + parts.code_block(self.code(result))
