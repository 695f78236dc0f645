"""From a table to one honest test score: `run(Plan(table, target))`."""

from knnlab.study.example import example_days, example_file, example_visits
from knnlab.study.plan import Plan
from knnlab.study.relatives import measure as measure_relatives
from knnlab.study.result import Result, run

__all__ = [
    "Plan",
    "Result",
    "example_days",
    "example_file",
    "example_visits",
    "measure_relatives",
    "run",
]
