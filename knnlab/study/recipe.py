"""Write a study out as code. The user's text enters it only through `repr`."""

from typing import Any

from knnlab.study.findings import written
from knnlab.study.plan import Plan


def recipe(plan: Plan, settings: dict[str, Any], source: str) -> str:
    """One function, so that its variables leave those of the notebook alone."""
    estimator = "KNNClassifier" if plan.has_classes else "KNNRegressor"
    choices = {name: value for name, value in plan.choices.items() if value not in (None, {})}
    keywords = written(choices | {"split": plan.split})
    score = (
        "(predicted == actual).mean()"
        if plan.has_classes
        else "((predicted - actual) ** 2).mean() ** 0.5"
    )
    return f"""from knnlab import {estimator}, read_table, study


def score_on_test_rows(table):
    plan = study.Plan(table, {plan.target!r}, {keywords})
    model = {estimator}({written(settings)})
    model.fit(plan.train[plan.features], plan.train[plan.target])
    predicted, actual = model.predict(plan.test[plan.features]), plan.test[plan.target]
    return {score}


print(score_on_test_rows({source}))"""


def reading(file: str, keywords: dict[str, Any]) -> str:
    """The call that reads a file. `file` is code too."""
    return f"read_table({', '.join(filter(None, [file, written(keywords)]))})"
