"""Time `knnlab grade` on a class in which everyone answers every exercise.

python -m benchmarks.grading [--students 100] [--lesson 04]
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from knnlab.classroom import assign
from knnlab.classroom.answers import answer_code
from knnlab.classroom.handout import CHECK, tags
from knnlab.classroom.key import Key


def fill_in(folder: Path, key: Key) -> None:
    (lesson,) = key.lessons
    for student in key.students:
        path = folder / student.id / f"{lesson.name}.ipynb"
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if "answer" in tags(cell):
                answer = CHECK.findall(cell["source"])[0][1]
                task = lesson.task(answer, key.numbers_of(student.id, lesson))
                cell["source"] = f"{answer_code(task)}\n{cell['source'].splitlines()[-1]}"
        path.write_text(json.dumps(notebook), encoding="utf-8")


def children_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--lesson", default="04")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        roster = folder / "roster.csv"
        roster.write_text("\n".join(["id", *(f"s{n}" for n in range(args.students))]))
        assign.main([args.lesson], folder / "hw", roster=roster)
        key = Key.load(folder / "hw-key")
        fill_in(folder / "hw", key)

        start, cpu_before = time.perf_counter(), children_cpu()
        subprocess.run([sys.executable, "-m", "knnlab", "grade", "hw"], cwd=folder, check=True)
        seconds, cpu = time.perf_counter() - start, children_cpu() - cpu_before

        (lesson,) = key.lessons
        full = sum(lesson.points[answer] for answer in lesson.exercises)
        with (folder / "hw-grades" / "grades.csv").open(encoding="utf-8-sig") as sheet:
            totals = [
                row[f"total ({sum(lesson.points.values())})"] for row in csv.DictReader(sheet)
            ]
    if totals != [str(full)] * args.students:
        sys.exit(f"Every student should have {full} points, but the totals are {totals}.")
    print(
        f"{args.students} submissions of {lesson.name}: {seconds:.0f} s, "
        f"{cpu:.0f} s of CPU ({cpu / args.students:.1f} s each)"
    )


if __name__ == "__main__":
    main()
