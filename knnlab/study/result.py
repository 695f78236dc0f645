"""Run a plan: choose settings, fit once, and score the test rows once."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from knnlab.core.table import Array
from knnlab.shares import percent
from knnlab.study.plan import Plan
from knnlab.study.queries import Row, as_query
from knnlab.study.questions import two_questions
from knnlab.study.recipe import reading, recipe
from knnlab.study.settings import Progress, model_for, rows_to_search, try_settings
from knnlab.study.splitting import ByTime
from knnlab.study.wording import counted, rounded, wrapped

TEST_BLOCK = 1000  # rows predicted between two reports of progress
Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations

# For each target and way to split, the scores that each run in this Python session showed.
# It outlives a cell, since running the cell again does not make anyone forget a score.
_seen: dict[str, list[list[str]]] = {}


def run(plan: Plan, progress: Progress = lambda share, text: None) -> "Result":
    """Choose settings by cross-validation, and test them. Reports to `progress(share, text)`.

    Where the plan is in doubt about a column, this also scores the other choice.
    """
    others = {heading: plan.with_kinds(kinds) for heading, kinds in plan.doubts.items()}
    others = {heading: other for heading, other in others.items() if other.features}
    more = [plan.at_random()] if plan.has_two_questions else []
    plans = [plan, *others.values(), *more]
    results: list[Result] = []

    def report(share: float, text: str) -> None:
        progress((len(results) + share) / len(plans), text)

    for each in plans:
        results.append(tested(each, report))
    progress(1, "Done")
    result = results[0]
    result.at_random = results.pop() if more else None
    result.alternatives = dict(zip(others, results[1:], strict=True))
    result.runs_seen = _count_runs(plan, results)
    return result


def tested(plan: Plan, progress: Progress = lambda share, text: None) -> "Result":
    """One search and one test, with no alternatives, and not counted as a score that was seen."""
    searched = rows_to_search(plan)
    tried = try_settings(plan, searched, lambda share, text: progress(share / 2, text))
    settings = tried.drop(columns="error").iloc[0].to_dict()
    model = model_for(plan, **settings).fit(plan.train[plan.features], plan.train[plan.target])
    queries, parts = plan.test[plan.features], []
    for start in range(0, len(queries), TEST_BLOCK):
        progress(0.5 + start / len(queries) / 2, f"Predicting {len(queries):,} test rows")
        parts.append(model.predict(queries.iloc[start : start + TEST_BLOCK]))
    return Result(plan, len(searched), tried, settings, model, np.concatenate(parts))


def _count_runs(plan: Plan, results: list["Result"]) -> int:
    """A run whose score was already shown, perhaps as an alternative, tells nothing new."""
    fingerprint = pd.util.hash_pandas_object(plan.table[plan.target]).sum()
    runs = _seen.setdefault(repr((plan.target, fingerprint, plan.split)), [])
    shown = [repr((result.plan.features, result.settings, result.score)) for result in results]
    if not any(shown[0] in earlier for earlier in runs):
        runs.append(shown)
    return len(runs)


class Result:
    """`score`, `baseline` and `validation_score` are accuracies, or root mean squared errors."""

    def __init__(
        self,
        plan: Plan,
        rows_searched: int,
        tried: pd.DataFrame,
        settings: dict[str, Any],
        model: Any,
        predicted: Array,
    ) -> None:
        self.plan, self.rows_searched, self.tried = plan, rows_searched, tried
        self.settings, self.model = settings, model
        self.actual = plan.test[plan.target]
        self.predicted = pd.Series(predicted, index=self.actual.index, name=plan.target)
        known = plan.train[plan.target]
        usual = known.mode().iloc[0] if plan.has_classes else known.mean()
        self.guesses = {"the most common class" if plan.has_classes else "the mean": usual}
        if isinstance(plan.splitter, ByTime):
            last = plan.splitter.times[known.index].iloc[::-1].idxmax()
            self.guesses["the latest training value"] = known.loc[last]
        self.rule = min(self.guesses, key=lambda rule: self._errors(self.guesses[rule]).mean())
        self.score, self.baseline = self._score(predicted), self._score(self.guesses[self.rule])
        self.validation_score = float(self.as_score(tried["error"].iloc[0]))
        self.alternatives: dict[str, Result] = {}
        self.at_random: Result | None = None  # the same study with a random split
        self.runs_seen = 1

    def as_score(self, error: Any) -> Any:
        """Turn `cross_validate`'s error into this study's score."""
        return 1 - error if self.plan.has_classes else error**0.5

    def _errors(self, predicted: Any) -> Array:
        """For each test row: 1 for a wrong class and 0 for a right one, or the squared error."""
        if self.plan.has_classes:
            return (self.actual.to_numpy() != predicted).astype(float)
        return (self.actual.to_numpy(float) - predicted) ** 2

    def _score(self, predicted: Any) -> float:
        return float(self.as_score(self._errors(predicted).mean()))

    @property
    def misses(self) -> pd.Index:
        """The labels of the test rows that were predicted wrongly. For numbers, the worst first."""
        if self.plan.has_classes:
            return self.actual.index[self.predicted.to_numpy() != self.actual.to_numpy()]
        errors = (self.actual - self.predicted).abs()
        return errors[errors > 0].sort_values(ascending=False, kind="stable").index

    @property
    def interval(self) -> tuple[float, float]:
        """A 95% interval for the score. Rows of one subject, or close in time, count as one."""
        errors = pd.Series(self._errors(self.predicted.to_numpy()))
        mean, rows = errors.mean(), len(errors)
        sums = (errors - mean).groupby(self.plan.splitter.cases(self.actual.index)).sum()
        cases = len(sums)
        variance = (sums**2).sum() / rows**2 * cases / max(cases - 1, 1)  # of the mean error
        if self.plan.has_classes:
            # In independent rows. Errors that never vary cannot show that, but the classes can.
            worth = mean * (1 - mean) / variance if variance else self._runs_of_one_class()
            return wilson(self.score, float(np.clip(worth, cases, rows)))
        margin = stdtrit(cases - 1, 0.975) * variance**0.5 if cases > 1 else np.inf
        return float(max(mean - margin, 0) ** 0.5), float((mean + margin) ** 0.5)

    def _runs_of_one_class(self) -> int:
        """Within a subject or a stretch of time, rows of one class in a row count as one."""
        cases = self.plan.splitter.cases(self.actual.index)
        order = np.argsort(cases, kind="stable")
        classes = pd.factorize(self.actual)[0]
        starts_a_run = (np.diff(cases[order]) != 0) | (np.diff(classes[order]) != 0)
        return 1 + int(starts_a_run.sum())

    @property
    def score_name(self) -> str:
        return "accuracy" if self.plan.has_classes else "root mean squared error"

    def shown(self, score: float) -> str:
        return percent(score, 1) if self.plan.has_classes else rounded(score)

    @property
    def choice(self) -> str:
        """Which settings won, in words."""
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        rows = counted(len(self.plan.train), "training row")
        if self.rows_searched < len(self.plan.train):
            rows = f"a random sample of {self.rows_searched:,} of the {rows}"
        return (
            f"Chose {settings}: the best of {len(self.tried)} settings in "
            f"cross-validation on {rows} ({self.score_name} {self.shown(self.validation_score)})."
        )

    @property
    def verdict(self) -> str:
        """The test score beside the baseline, in words."""
        (low, high), classes = self.interval, self.plan.has_classes
        guess = self.guesses[self.rule]
        said = f"'{guess}'" if classes else rounded(guess)
        text = (
            f"Test {self.score_name} {self.shown(self.score)} on {counted(len(self.actual))} "
            f"(95% interval {self.shown(low)} to {self.shown(high)}). "
            f"The baseline, always saying {self.rule}, {said}, gets {self.shown(self.baseline)}."
        )
        if not (low > self.baseline if classes else high < self.baseline):
            text += " The model is not clearly better than that."
        return text

    @property
    def comparison(self) -> str:
        """The scores for the other question, and with or without the columns in doubt."""
        return " ".join(filter(None, [self._both_questions(), self._both_choices()]))

    def _both_questions(self) -> str:
        if self.at_random is None:
            return ""
        new, known = two_questions(self.plan.split)
        return (
            f"For {new}: {self.shown(self.score)}. "
            f"For {known}: {self.shown(self.at_random.score)}. "
            "Report the first, unless the second is how you will use the model."
        )

    def _both_choices(self) -> str:
        if not self.alternatives:
            return ""
        scores = " ".join(
            f"{name}: {self.shown(r.score)}." for name, r in self.alternatives.items()
        )
        return (
            f"{scores} Report the score that uses only what you will know before you know "
            f"'{self.plan.target}'."
        )

    @property
    def caution(self) -> str:
        """Empty while this is the only run seen for this target and split."""
        if self.runs_seen == 1:
            return ""
        return (
            f"The test is spoiled: you have now seen {self.runs_seen} test scores for this target, "
            "and the best of several is too good. Report the first, or test on new rows."
        )

    def __repr__(self) -> str:
        return wrapped([self.choice, self.verdict, self.comparison, self.caution])

    def explain(self, row: Row) -> pd.DataFrame:
        """The neighbors behind the prediction for a row: a value per feature, None for a gap."""
        return self.model.explain(as_query(self.plan, row))

    def predict(self, row: Row) -> Any:
        return self.model.predict(as_query(self.plan, row)).tolist()[0]

    def code(self, file: str | None = None, **keywords: Any) -> str:
        """Python that gives the same score, from `read_table(file, **keywords)` or from `table`."""
        source = "table" if file is None else reading(repr(str(file)), keywords)
        return recipe(self.plan, self.settings, source)


def wilson(share: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval for a share that was seen in `count` independent cases."""
    center = share + Z**2 / (2 * count)
    margin = Z * (share * (1 - share) / count + Z**2 / (4 * count**2)) ** 0.5
    return (center - margin) / (1 + Z**2 / count), (center + margin) / (1 + Z**2 / count)
