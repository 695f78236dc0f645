"""The process that runs a student's code. It is told inputs, but no right result and no key.

It reports to the grader in JSON: that a step begins, that an error came, or an answer to check.
"""

import builtins
import dis
import json
import os
import pickle
import random
import sys
import tempfile
from collections import Counter
from multiprocessing.connection import Connection
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

import matplotlib
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.font_manager import fontManager
from traitlets.config import Config

import knnlab.exercises
from knnlab.classroom import student
from knnlab.classroom.grading import elsewhere, processes, sandbox
from knnlab.exercises.attempt import attempt, is_blank
from knnlab.exercises.display import Markdown
from knnlab.exercises.result import Result
from knnlab.exercises.values import encode

Steps = list[tuple[int, str, bool]]  # a cell's number, its code, and whether it is the student's
KEPT_VARIABLES = {*processes.SETTINGS, "SYSTEMROOT", "WINDIR"}


class Shell(InteractiveShell):
    """Runs cells as Jupyter does, but an error or a stop costs one statement and not the rest."""

    grader: Connection
    cell, step = 0, ""
    counts: Counter[int] = Counter()
    too_early: list[tuple[int, CodeType]] = []

    def tell(self, *message: Any) -> Any:
        """Wait for the reply, so that the grader always knows which step is running."""
        self.grader.send_bytes(json.dumps(message).encode())
        return json.loads(self.grader.recv_bytes())

    def begin(self, step: str, defines_a_name: bool = False) -> bool:
        """The grader replies whether the step may run."""
        self.step = step
        return bool(self.tell("step", self.cell, step, defines_a_name))

    async def run_code(
        self, code_obj: CodeType, result: Any = None, *, async_: bool = False
    ) -> bool:
        self.counts[self.cell] += 1
        operations = {each.opname for each in dis.get_instructions(code_obj)}
        try:
            if self.begin(f"{self.cell}.{self.counts[self.cell]}", "STORE_NAME" in operations):
                value = eval(code_obj, self.user_ns)
                if async_:
                    await value
        except BaseException as error:
            self.showtraceback()
            if isinstance(error, NameError):
                self.too_early.append((self.cell, code_obj))
        return False

    def showtraceback(self, *_: Any, **__: Any) -> None:
        error = sys.exception()
        # A library, a file or the network is not to be had here. `assign` lets no such cell pass.
        is_refusal = isinstance(error, ImportError | OSError)
        self.tell("error", f"{type(error).__name__}: {str(error)[:500]}", is_refusal)

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, *_: Any, **__: Any) -> NoReturn:
        raise PermissionError("Commands such as `!pip` are not run while it is graded.")

    getoutput = system

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"  # Nobody sees the pictures.


class StandIn:
    """An exercise without its solution. Its `check` asks the grader."""

    def __init__(self, shell: Shell, name: str, given: Any, forms: Any, refused: set[str]) -> None:
        self.shell, self.name, self.given = shell, name, given
        self.forms, self.refused, self.is_solved = forms, refused, False

    def hint(self) -> Markdown:
        return Markdown("")

    ask = solution = hint

    def check(self, answer: Any, seed: int = 0) -> Result:
        if is_blank(answer):
            return Result("not attempted")
        if not (self.forms and callable(answer)):
            return self._submit({"value": encode(answer)})
        code, statement = getattr(answer, "__code__", None), self.shell.step
        result, tries = Result("not yet"), []
        if self.shell.begin(f"{self.name} {code and (code.co_filename, code.co_firstlineno)}"):
            for form in self.forms:
                made = [attempt(answer, case, self.refused) for case in form]
                tries.append(
                    [[encode(a.value), a.error[:999], a.printed[:300], a.borrowed] for a in made]
                )
                if result := self._submit({"tries": tries}):
                    break
        self.shell.begin(statement)
        return result

    def _submit(self, answer: dict[str, Any]) -> Result:
        result = Result(self.shell.tell("check", self.name, json.dumps(answer)))
        self.is_solved |= bool(result)
        return result


def _no_keyboard(*_: Any) -> NoReturn:
    raise EOFError("It calls input(), and nobody is there to type while it is graded.")


def _move_in(folder: Path) -> None:
    """Leave behind the instructor's terminal, home folder, variables and fonts."""
    os.chdir(folder)
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    for name in list(os.environ):  # The instructor's may hold passwords.
        if name not in KEPT_VARIABLES:
            del os.environ[name]
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "IPYTHONDIR"], str(folder)))
    tempfile.tempdir = str(folder)
    sys.dont_write_bytecode = True

    # A font that is asked for and is not listed falls back on matplotlib's own.
    own = matplotlib.get_data_path()
    fontManager.ttflist = [font for font in fontManager.ttflist if font.fname.startswith(own)]


def run(
    grader: Connection, job: bytes, steps: Steps, folder: Path, private: list[Path], landlock: bool
) -> None:
    processes.load_libraries()
    _move_in(folder)

    quiet = Config(HistoryManager={"enabled": False}, DisplayFormatter={"active_types": []})
    shell = Shell.instance(config=quiet)
    shell.grader = grader
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    vars(builtins)["input"] = _no_keyboard
    modules, tasks = pickle.loads(job)
    checks = {place: StandIn(shell, *task) for place, task in tasks.items()}
    for name, public in modules.items():
        module = sys.modules[f"knnlab.exercises.{name}"] = ModuleType(name)
        vars(module).update(public | {ex: c for (home, ex), c in checks.items() if home == name})
        setattr(knnlab.exercises, name, module)
    own = {name: check for (home, name), check in checks.items() if not home}
    vars(student)["Assignment"] = lambda _: SimpleNamespace(**own, sign=lambda _: None)
    vars(knnlab)["practice"] = lambda *_: None  # It needs the solutions, and `import *` needs it.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002 (for answers that use it)

    if landlock:
        sandbox.restrict_by_kernel(folder, private)
    sandbox.restrict_by_hooks(folder, private)
    sys.path.insert(0, str(folder))  # Only now, so that no file of the student's runs unconfined.

    shell.ast_transformers.append(elsewhere.SeparateImports())
    elsewhere.separate_imports_in_files(folder)
    elsewhere.find_files_by_name(folder)
    shell.user_ns["open"] = open  # IPython has put its own there.
    _run_cells(shell, steps, list(checks.values()))
    shell.tell("done")


def _run_cells(shell: Shell, steps: Steps, checks: list[StandIn]) -> None:
    """An answer counts when it is checked, and also as the student's last cell leaves it."""
    latest: dict[StandIn, tuple[int, Any]] = {}

    def note_answers() -> None:
        for task in checks:
            answer = shell.user_ns.get(task.name)
            if not is_blank(answer) and answer is not latest.get(task, (0, None))[1]:
                latest[task] = shell.cell, answer

    for shell.cell, source, is_own in steps:  # noqa: B020
        if shell.begin(str(shell.cell)):
            shell.run_cell(source, store_history=True)
        if is_own:
            note_answers()
    for shell.cell, code in list(shell.too_early):  # noqa: B020 (The cells may be out of order.)
        shell.user_ns["_again"] = code
        shell.run_cell("exec(_again)")
        note_answers()
    for task, (shell.cell, answer) in latest.items():
        if not task.is_solved:
            shell.user_ns["_again"] = task.check, answer
            shell.run_cell("_again[0](_again[1])")
