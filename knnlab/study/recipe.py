"""Write a study out as plain code. The user's text enters it only through `repr`."""

from typing import Any

from knnlab.study.plan import SEED, TEST_SHARE, Plan


def recipe(
    plan: Plan, model: Any, settings: dict[str, Any], file: str | None, keywords: dict[str, Any]
) -> str:
    estimator = type(model).__name__
    if file is None:
        lines = [f"from knnlab import {estimator}", ""]
    else:
        reading = ", ".join([repr(str(file)), *_arguments(keywords)])
        lines = [
            f"from knnlab import {estimator}, read_table",
            "",
            f"table = read_table({reading})",
        ]
    table = "table.reset_index(drop=True)" if plan.renumbered else "table"
    lines += [f"target = {plan.target!r}", f"rows = {table}.dropna(subset=[target])"]
    if plan.not_compared is not None:
        compared = f"rows.columns.drop({plan.not_compared!r})" if plan.not_compared else ""
        lines.append(f"rows = rows.drop_duplicates({compared})")
    if plan.conversions:
        lines.append(f"rows = rows.astype({plan.conversions!r})")
    groups = "rows.groupby(target, observed=True)" if plan.has_classes else "rows"
    lines += [
        f"features = rows.columns.drop([{', '.join(['target', *map(repr, plan.ignored)])}])",
        f"test = {groups}.sample(frac={TEST_SHARE}, random_state={SEED})",
        "train = rows.drop(test.index)",
        f"model = {estimator}({', '.join(_arguments(settings))})",
        "predicted = model.fit(train[features], train[target]).predict(test[features])",
        "score = (predicted == test[target]).mean()"
        if plan.has_classes
        else "score = ((predicted - test[target]) ** 2).mean() ** 0.5",
        "print(score)",
    ]
    return "\n".join(lines)


def _arguments(keywords: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in keywords.items()]
