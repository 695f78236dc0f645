"""A notebook that is to be assigned: what its cells are, and whether they run."""

import ast
import builtins
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from knnlab.classroom.assigning.code import names_in, parse, run_cell, with_what_they_need
from knnlab.classroom.assigning.files import copy_files
from knnlab.classroom.assigning.handout import SETUP, tags
from knnlab.classroom.assigning.helpers import HELPERS, imported_files
from knnlab.jupyter.lessons import all_lessons
from knnlab.jupyter.workspace import clean_copy

ALIAS = re.compile(r"(?m)^from knnlab.exercises import (lesson\d\d) as (\w+)")
CHANGE_TO_LESSON = re.compile(r"(?m)^ex\.\w+(\.\w+)? *=[^=]")
CHECK = re.compile(r"(?m)^(?:(\w+)\.)?(\w+)\.check\((\w+)\)\s*(?:#.*\s*)*\Z")
MARKUP = r"(?:[#*_>(\[\s]|<[^<>]+>)*"
PRIVATE = rf"{MARKUP}private( (note|solution|answer|cell)s?)?([:.*_<)\]]| [-–—]| *$)"
PRIVATE_CODE = r"\A\s*# *(?i:private)\b|# *(?i:private) *(:|$)|\b(Exercise|Calculation|Challenge)\("
PICTURE = re.compile(r'(?:!\[[^\]]*\]\(|<img [^>]*src=")(?!\w+:)([^)"\s]+)')
WEB, ELSEWHERE = re.compile(r"https?://\S+$"), re.compile(r"[~/\\]|\w:|.*\.\.[/\\]")
BUILT_IN = {*dir(builtins), "display", "get_ipython", SETUP}
LARGEST_DATA = 50_000_000  # bytes


@cache
def stock_cells() -> set[str]:
    return {"".join(cell["source"]) for path in all_lessons() for cell in clean_copy(path)["cells"]}


class Draft:
    """Its cells are numbered from 1, so that each refusal can name one."""

    def __init__(self, path: Path) -> None:
        try:
            self.path, self.notebook = path, clean_copy(path)
            self.notebook["nbformat_minor"] = 5  # Its cells have IDs.
            self.cells = dict(enumerate(self.notebook["cells"], start=1))
        except (ValueError, KeyError, TypeError):
            raise ValueError(
                f"{path} is not a notebook, or is a very old one. Save it again in JupyterLab."
            ) from None
        if "assignment" in self.notebook["metadata"].get("knnlab", {}):
            raise ValueError(f"{path} is a handout. Name the notebook that it was made from.")
        self.code: dict[int, str] = {}
        self.private: set[int] = set()
        self.checks: dict[int, re.Match[str]] = {}  # of the answer cells
        for number, cell in self.cells.items():
            source, is_code = "".join(cell["source"]), cell["cell_type"] == "code"
            cell.update(source=source, id=cell.get("id", f"cell{number}"))
            self.code |= {number: source} if is_code else {}
            marker = f"(?m){PRIVATE_CODE}" if is_code else rf"(?im)\A{PRIVATE}"
            if "private" in tags(cell) or re.search(marker, source):
                self.private.add(number)
            elif is_code and (check := CHECK.search(source)) and check[3] in names_in(source).bound:
                self.checks[number] = check
        self.answers = {check[3] for check in self.checks.values()}
        self.modules = {  # by the name that the cells use, such as {"ex": "lesson02"}
            alias: module for code in self.code.values() for module, alias in ALIAS.findall(code)
        }
        self.own = {n for n, cell in self.cells.items() if cell["source"] not in stock_cells()}

    @contextmanager
    def blaming(self, number: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = error if type(error) is ValueError else f"{type(error).__name__}: {error}"
            start = self.cells[number]["source"].strip().partition("\n")[0][:50]
            raise ValueError(f"{self.path}, cell {number} ({start!r}): {cause}") from None

    def files(self, numbers: set[int]) -> list[str]:
        """The files beside the notebook that these cells name or import, or their helpers do."""
        found: set[str] = set()
        for number in sorted(numbers):
            with self.blaming(number):
                if number in self.code:
                    self._add_files_of(parse(self.code[number]), "", found)
                else:
                    found.update(self._named(PICTURE.findall(self.cells[number]["source"])))
        return sorted(found)

    def _add_files_of(self, tree: ast.Module, importer: str, found: set[str]) -> None:
        texts = [str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        for name in [*self._named(texts), *imported_files(tree, self.path.parent, importer)]:
            is_new_helper = name.endswith(".py") and name not in found
            found.add(name)
            if is_new_helper:
                helper = ast.parse((self.path.parent / name).read_bytes(), name)
                self._add_files_of(helper, name, found)

    def _named(self, texts: Iterable[str]) -> Iterator[str]:
        """Those of the texts that name a file beside the notebook."""
        for text in texts:
            file = self.path.parent / os.path.expanduser(text)  # noqa: PTH111
            is_file = os.path.isfile(file) and file.suffix != ".ipynb"  # noqa: PTH113
            if WEB.match(text) or (is_file and ELSEWHERE.match(text)):
                raise ValueError(f"Grading cannot get {text}. Put it beside the notebook.")
            if is_file and file.stat().st_size > LARGEST_DATA:
                raise ValueError(f"{text} is over the limit of {LARGEST_DATA // 10**6} MB.")
            if is_file:
                yield Path(text).as_posix()

    @contextmanager
    def among(self, files: list[str]) -> Iterator[None]:
        with tempfile.TemporaryDirectory() as folder:
            copy_files(files, self.path.parent, Path(folder))
            HELPERS.use(Path(folder))
            try:
                with chdir(folder):
                    yield
            finally:
                HELPERS.use(None)

    def run_private_cells(self) -> list[str]:
        """Return them, with the cells that they need."""
        needed, names = self.needed_by(self.private), dict[str, Any]()
        for number in needed:
            self.run(number, names)
        return [self.code[number] for number in needed]

    def needed_by(self, numbers: set[int]) -> list[int]:
        """These code cells and those that they need, in order. No answer cell is among them."""
        code = {n: source for n, source in self.code.items() if n not in self.checks}
        return self._needed(code, numbers)

    def run(self, number: int, names: dict[str, Any]) -> Any:
        with self.blaming(number):
            return run_cell(self.code[number], names)

    def orphans(self, code: dict[int, str]) -> list[int]:
        """The lesson's cells that need one which has been deleted."""
        defined = BUILT_IN.union(*(names_in(source).bound for source in code.values()))
        return [n for n in code if n not in self.own and names_in(code[n]).read - defined]

    def run_as_a_student(self, code: dict[int, str], exercises: dict[str, Any]) -> None:
        names = {SETUP: SimpleNamespace(**exercises)}
        for number in self._needed(code, self.own):
            with self.blaming(number):
                try:
                    value = run_cell(code[number], names)
                except (NameError, OSError, ImportError) as error:
                    raise ValueError(
                        f"Students would get {type(error).__name__}: {error}. They get no private "
                        "cell, and only the data files whose whole name is in a cell."
                    ) from None
                except Exception:  # A cell may need an answer that is still blank.
                    continue
                if number in self.checks and value:
                    raise ValueError("This cell holds the solution. Put `...` in its place.")

    def _needed(self, code: dict[int, str], numbers: set[int]) -> list[int]:
        chosen = {code[number] for number in numbers & code.keys()}
        needed = with_what_they_need(chosen, set(code.values()), self.answers)
        return [number for number in code if code[number] in needed]
