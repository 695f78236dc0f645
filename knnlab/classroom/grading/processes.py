"""Start the processes of grading, so that they begin alike on every system."""

import importlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.pool import Pool
from typing import Any
from unittest.mock import patch

# On Linux, each process is a copy of one that has loaded the libraries and has never seen a key
# or a solution. Windows cannot copy a process, and on macOS a copy may crash.
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
# Starting a process also clears away those that have ended. Two threads must not do that at once.
ONE_AT_A_TIME = threading.Lock()

# Some of these read settings, fonts or the registry as they load, which confined code cannot.
LIBRARIES = ["matplotlib.pyplot", "sklearn.neighbors", "sklearn.tree", "openpyxl"]
LIBRARIES += [f"knnlab.{name}" for name in ("cv", "datasets", "tuning", "exercises.question")]
ONLY_TO_SAVE_TIME = [f"knnlab.classroom.grading.{name}" for name in ("inside", "judging")]
ONLY_TO_SAVE_TIME += ["knnlab.cli", "landlockpy"]

SETTINGS = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
SETTINGS |= {"PYTHONHASHSEED": "0", "PYTHONSAFEPATH": "1", "JOBLIB_MULTIPROCESSING": "0"}
SETTINGS |= {"MPLBACKEND": "agg"}
SETTINGS |= {"PYTHONUTF8": "1"}  # Otherwise `open` would read the same file differently on Windows.
SETTINGS |= {"PYTHONTZPATH": ""}  # Time zones then come from the package tzdata.


def load_libraries() -> None:
    for name in LIBRARIES:
        importlib.import_module(name)


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _context() -> Any:
    return multiprocessing.get_context(START_METHOD)


@contextmanager
def pool_of_judges(count: int) -> Iterator[Pool]:
    """Every process that starts inside this block gets the settings."""
    if START_METHOD == "forkserver":
        _context().set_forkserver_preload(LIBRARIES + ONLY_TO_SAVE_TIME)
    with (
        patch.dict(os.environ, SETTINGS),
        _context().Pool(count, initializer=_ignore_ctrl_c) as judges,
    ):
        yield judges


@contextmanager
def process_for(function: Callable[..., None], *arguments: Any) -> Iterator[tuple[Any, int]]:
    """Call the function with one end of a pipe. Give the other end, and the process's ID."""
    ours, theirs = _context().Pipe()
    process = _context().Process(target=function, args=(theirs, *arguments), daemon=True)
    with ours:
        with ONE_AT_A_TIME, theirs:
            process.start()
        try:
            yield ours, process.pid
        finally:
            with ONE_AT_A_TIME:
                process.kill()
                process.join()
                process.close()
