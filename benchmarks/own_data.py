"""Time the whole own-data workflow on 100,000 rows by 20 mixed columns.

Run `python benchmarks/own_data.py`. Each task gets a process of its own, so that its peak memory
is its own. Needs Linux or macOS.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TASKS = ("classification", "regression")
ROWS = 100_000


def write_file(task: str, path: Path) -> None:
    """12 number columns, 7 category columns and the target. 2% of two columns are gaps."""
    import numpy as np
    import pandas as pd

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


def measure(path: str) -> None:
    """From importing knnlab to the pictures and a first explained prediction."""
    start = time.perf_counter()
    from knnlab import explorers

    explorer = explorers.own_data(path)
    checked = time.process_time()
    explorer.run()
    if explorer.result is None or explorer.error:
        sys.exit(f"The run failed: {explorer.error or explorer.columns.status.value}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
    print(
        f"  CPU {time.process_time():.1f} s ({checked:.1f} s to import, read and check), "
        f"wall {time.perf_counter() - start:.1f} s, peak {megabytes:.0f} MB\n  {explorer.caption}"
    )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure(sys.argv[1])
        sys.exit()
    with tempfile.TemporaryDirectory() as folder:
        for task in TASKS:
            file = Path(folder, f"{task}.csv")
            write_file(task, file)
            print(f"{task}, {file.stat().st_size / 1e6:.1f} MB", flush=True)
            subprocess.run([sys.executable, __file__, str(file)], check=True)
