"""Everything that is decided before a model is tried: the columns, the rows and the split."""

from collections.abc import Collection, Mapping
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from knnlab.core.table import Array, as_table
from knnlab.study import checks, dates, gaps, signs, splitting, ways
from knnlab.study.choosing import Choice, choose_split
from knnlab.study.copies import find_copies
from knnlab.study.findings import Finding, Undo, finding
from knnlab.study.kinds import (
    CATEGORY,
    IGNORE,
    check_cells,
    check_names,
    features_among,
    guess_kinds,
)
from knnlab.study.questions import explain_split
from knnlab.study.ways import RANDOM, SUBJECT, TIME, Split
from knnlab.study.wording import counted, listed, wrapped


class Plan:
    """Check a table, and hold out about a fifth of its rows as `test`. The rest are `train`.

    Whatever is not given is decided from the table, and listed in `findings` with its undo.

    kinds: maps columns to "number", "category" or "ignore". The target's kind decides between
        regression and classification.
    split: "random", ("subject", column) or ("time", column). See `ways.py` for more forms.
    keep_repeats: True if identical rows are separate cases, False to leave the repeats out.
        By default, copies are kept and stay on one side of the split.
    gap_codes: maps columns to the values that stand for a gap there, such as [-999].
    """

    def __init__(
        self,
        table: pd.DataFrame,
        target: Any,
        kinds: Mapping[Any, str] | None = None,
        *,
        split: Split | None = None,
        keep_repeats: bool | None = None,
        gap_codes: Mapping[Any, Collection[float]] | None = None,
    ) -> None:
        self.signs = getattr(table, "attrs", {}).get("signs", {})  # such as "$", from read_table
        table = pd.DataFrame(as_table(table))
        self.table, self.target, self.given = table, target, dict(kinds or {})
        codes = dict(gap_codes or {})
        self.choices: dict[str, Any] = {"kinds": self.given, "gap_codes": codes}
        self.choices |= {"split": split, "keep_repeats": keep_repeats}
        check_names(table, [target, *self.given, *codes])
        check_cells(table)

        # 1. The rows and columns that can be used at all.
        rows, self.findings = gaps.without_gap_codes(table, codes, self.given)
        self.kinds = guess_kinds(rows, target, self.given)
        self.has_classes = self.kinds[target] == CATEGORY
        rows = self._with_a_target(ways.with_index_and_order(rows))
        for check in (checks.target, checks.constants, checks.dates, checks.text_ids):
            self._take(check(self._sketch(rows)))
        self._take(checks.renamed_classes(self._sketch(rows)))

        # 2. Which rows belong together.
        described = self._describing_columns(rows)
        copies, differing = find_copies(rows[described], rows[target], self.has_classes)
        originals = rows[~pd.Series(copies).duplicated().to_numpy()]
        choice = (
            Choice(split) if split else choose_split(originals, described, target, self.has_classes)
        )
        self.split = choice.split
        if keep_repeats is None:
            self._take(_explain_copies(copies, differing))
        else:
            rows = rows if keep_repeats else self._without_repeats(rows, described)
            copies = np.arange(len(rows))
        self.splitter = self._splitter(self.split, rows, copies)
        # The other question gives up the split if there is one, and otherwise the copies.
        still_together = np.arange(len(rows)) if self.split == RANDOM else copies
        self._random_splitter = self._splitter(RANDOM, rows, still_together)

        # 3. The features, and the two sides of the split.
        subjects = ways.columns_for(SUBJECT, self.split)
        self._kinds_of_labels = {n: self.kinds[n] for n in self.features if n in subjects}
        self._take(self._columns_of_the_split(rows, subjects))
        self._take(checks.codes(self._sketch(rows)))
        self._rows = rows.astype(self._conversions(rows))[list(table)]
        self._divide()
        if self.split != RANDOM:
            self.findings.insert(0, explain_split(choice, rows.loc[self.test.index[0]]))
        self._check_both_sides()

    def _take(self, findings: list[Finding]) -> None:
        for each in findings:
            self.findings.append(each)
            self.kinds |= each.kinds

    def _sketch(self, rows: pd.DataFrame) -> checks.Sketch:
        return checks.Sketch(rows[list(self.table)], self.target, dict(self.kinds), self.given)

    @property
    def doubts(self) -> dict[str, dict[Any, str]]:
        """Other kinds to score, by their headings."""
        doubts = {}
        for kinds in (each.doubt for each in self.findings if each.doubt):
            word = "Without" if IGNORE in kinds.values() else "With"
            doubts[f"{word} {listed(kinds)}"] = kinds
        return doubts

    @property
    def features(self) -> list[Any]:
        return features_among(self.kinds, self.target)

    @property
    def ignored(self) -> list[Any]:
        return [name for name, kind in self.kinds.items() if kind == IGNORE]

    @property
    def outline(self) -> str:
        task = "a class" if self.has_classes else "a number"
        return (
            f"Predict '{self.target}', {task}, from {counted(len(self.features), 'feature')}: "
            f"{len(self.train):,} training rows, {len(self.test):,} test rows"
            + (", picked at random." if self.split == RANDOM else ".")
        )

    def __repr__(self) -> str:
        return wrapped([self.outline, *(f"- {finding}" for finding in self.findings)])

    def changed(self, **keywords: Any) -> "Plan":
        """A new plan with these keywords on top of this one's, as in `finding.undo.keywords`."""
        plan = Plan(self.table, self.target, **merged(self.choices, keywords))
        plan.signs = self.signs
        return plan

    def with_kinds(self, kinds: dict[Any, str]) -> "Plan":
        """The very same training and test rows, with other columns in use."""
        other = copy(self)
        other.kinds, other.findings = self.kinds | kinds, []
        other.choices = merged(self.choices, {"kinds": kinds})
        return other

    @property
    def has_two_questions(self) -> bool:
        """Where the plan itself keeps relatives apart, the other question may be the user's."""
        is_plain = type(self.splitter) is splitting.AtRandom
        return self.choices["split"] is None and not is_plain

    def at_random(self) -> "Plan":
        """The same plan, with the rows split at random."""
        kinds = {name: self.kinds[name] for name in self.ignored}
        # For a known subject, its label is a fair feature. So a false alarm costs nothing.
        other = self.with_kinds(kinds | self._kinds_of_labels)
        if self.split == RANDOM:
            other.choices["keep_repeats"] = True
        other.split, other.splitter = RANDOM, self._random_splitter
        other._divide()
        return other

    def _with_a_target(self, rows: pd.DataFrame) -> pd.DataFrame:
        if rows.index.has_duplicates:
            rows = rows.reset_index(drop=True)
        if count := rows[self.target].isna().sum():
            text = f"Left out {counted(count)} with no '{self.target}'. To use one, fill it in."
            self._take([finding("no target", [], text)])
        return rows.dropna(subset=[self.target])

    def _describing_columns(self, rows: pd.DataFrame) -> list[Any]:
        """The features, less those that count the rows. A copy has another number there."""
        distinct = rows[list(self.table)].drop_duplicates()
        names = [name for name in self.features if not signs.counts_the_rows(distinct[name])]
        return names or self.features

    def _without_repeats(self, rows: pd.DataFrame, described: list[Any]) -> pd.DataFrame:
        repeats = rows[[*described, self.target]].duplicated()
        checks.require_rows(len(rows) - repeats.sum(), self.target)
        if repeats.any():
            text = f"Left out {counted(repeats.sum(), 'repeated row')}."
            self._take([finding("copies", [], text, Undo("Keep them", {"keep_repeats": None}))])
        return rows[~repeats]

    def _splitter(self, split: Split, rows: pd.DataFrame, copies: Array) -> splitting.AtRandom:
        y = rows[self.target]
        match split:
            case "random" if len(set(copies)) == len(copies):
                return splitting.AtRandom(y, self.has_classes)
            case "random":
                return splitting.InGroups(y, self.has_classes, copies)
            case ("subject", name, *how) if ways.is_a_known_form(how):
                check_names(rows, [name])
                subjects = ways.groups_of(rows, tuple(split), y, self.has_classes)
                return splitting.InGroups(y, self.has_classes, splitting.joined(copies, subjects))
            case ("time", name, *finer):
                check_names(rows, [name, *finer])
                when = dates.times(rows, [name, *finer])
                return splitting.ByTime(y, self.has_classes, when, copies)
        raise ValueError(
            f"split={split!r} is unknown. Use 'random', ('subject', name) or ('time', name)."
        )

    def _columns_of_the_split(self, rows: pd.DataFrame, subjects: list[Any]) -> list[Finding]:
        """Set aside the subjects' labels, and the row numbers unless they are the time."""
        sketch = self._sketch(rows)
        found = checks.row_numbers(sketch, ways.columns_for(TIME, self.split))
        if labels := [name for name in subjects if ways.is_a_label(rows[name])]:
            why = "it names the subject, and no test row shares it with a training row."
            found += checks.set_aside(sketch, "split", labels, why)
        return found

    def _divide(self) -> None:
        test = self._rows.loc[self.splitter.test_labels()]
        train = self._rows.drop(test.index)
        if test.empty or not self.splitter.folds(train.index):
            raise ValueError(
                f"There are too few different rows, subjects or times for split={self.split!r}. "
                "Add rows, split by another column, or pass split='random', keep_repeats=True."
            )
        self.stand_ins = gaps.stand_ins(train[self.features], train[self.target], self.has_classes)
        self.train = gaps.filled(train, self.stand_ins)
        self.test = gaps.filled(test, self.stand_ins)

    def _check_both_sides(self) -> None:
        train, test = self.train, self.test
        if self.has_classes:
            self._take(checks.tested_classes(train[self.target], test[self.target]))
        self._take(gaps.explain_stand_ins(self.stand_ins))
        self._take(checks.giveaways(self._sketch(train)))
        self._take(checks.weak_features(self._sketch(gaps.filled(self._rows, self.stand_ins))))
        self._take(checks.twins(train[self.features], test[self.features]))

    def _conversions(self, rows: pd.DataFrame) -> dict[Any, str]:
        """The estimators go by a column's type, so the type must match the kind."""
        categories = [name for name in self.features if self.kinds[name] == CATEGORY]
        types = {name: "category" for name in categories if rows[name].dtype.kind != "b"}
        y = rows[self.target]
        if self.has_classes and infer_dtype(y.astype(object)) != "string":
            values = y.astype(object).infer_objects()
            if values.dtype.kind == "b":
                types[self.target] = "bool"
            else:
                types[self.target] = "int64" if signs.holds_whole_numbers(values) else "str"
        return types


def _explain_copies(copies: Array, differing: list[Any]) -> list[Finding]:
    repeats = len(copies) - len(set(copies))
    apart = f", apart from {listed(differing)}" if differing else ""
    text = (
        f"Found {counted(repeats)} with the features of an earlier row{apart}. A copy "
        "would give a test row its answer, so such rows stay on one side of the split."
    )
    undo = Undo("Treat as separate cases", {"keep_repeats": True})
    return [finding("copies", [], text, undo)] if repeats else []


def merged(choices: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """`kinds` and `gap_codes` change column by column. Other keywords are replaced."""
    by_column = {
        key: {**choices.get(key, {}), **(changes.get(key) or {})} for key in ("kinds", "gap_codes")
    }
    return choices | changes | by_column
