"""Time lesson 14's whole workflow, each task in a process of its own."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import duration, print_header, print_row, run

TASKS = ("classification", "regression")
ROWS = 100_000
WORKFLOW = """
import sys
from knnlab import explorers
explorer = explorers.own_data(sys.argv[1])
explorer.run()
assert explorer.result is not None and not explorer.error
"""


def write_file(task: str, path: Path) -> None:
    """12 number columns, 7 category columns and the target. 2% of two columns are gaps."""
    random = np.random.default_rng(0)
    numbers = {f"number {j}": random.normal(size=ROWS).round(3) for j in range(12)}
    words = {f"word {j}": random.choice(list("abcdefghi")[: 3 + j], ROWS) for j in range(7)}
    table = pd.DataFrame(numbers | words)
    signal = table["number 0"] + table["number 1"] + (table["word 0"] == "a")
    signal += random.normal(0, 0.5, ROWS)
    classes = pd.cut(signal, [-np.inf, -0.5, 1, np.inf], labels=["low", "middle", "high"])
    table["target"] = classes if task == "classification" else signal.round(3)
    for name in ("number 2", "word 1"):
        table[name] = table[name].mask(random.random(ROWS) < 0.02)
    table.to_csv(path, index=False)


def own_data() -> None:
    """From a CSV of 100,000 rows by 20 mixed columns to an explained prediction."""
    print_header("Your own data: 100,000 rows by 20 mixed columns", "Task", "Time", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for task in TASKS:
            write_file(task, file := Path(folder, f"{task}.csv"))
            command = [sys.executable, "-c", WORKFLOW, str(file)]
            done = run(partial(subprocess.run, command, check=True, capture_output=True))
            print_row(task, duration(done.seconds), f"{done.megabytes:.0f}")
