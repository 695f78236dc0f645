"""Checks of the target and the columns. Each returns findings, and changes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from knnlab.study import signs
from knnlab.study.dates import as_dates
from knnlab.study.findings import Finding, Undo, finding
from knnlab.study.kinds import CATEGORY, IGNORE, NUMBER, features_among, natural_kind
from knnlab.study.splitting import FOLDS, SEED, TEST_SHARE
from knnlab.study.wording import counted, listed

FEWEST_ROWS, MOST_CLASSES = 10, 1000
ROWS_CHECKED = 5000
# A column is asked about if, alone, it leaves less than this share of the target unexplained,
MUCH_OF_A_CLASS, MUCH_OF_A_NUMBER = 0.45, 0.2
LIKE_A_CLASS = 0.65  # (for a column that has about as few values as there are classes)
# and if every other column leaves this much more.
STANDS_OUT = 0.2
NEXT_TO_NOTHING = 0.03  # Two columns that both leave less than this stand out together.


@dataclass(frozen=True)
class Sketch:
    """The rows to check, and what has been decided about their columns so far."""

    rows: pd.DataFrame
    target: Any
    kinds: Mapping[Any, str]
    given: Mapping[Any, str]  # by the learner

    @property
    def features(self) -> list[Any]:
        return features_among(self.kinds, self.target)

    @property
    def has_classes(self) -> bool:
        return self.kinds[self.target] == CATEGORY

    @property
    def y(self) -> pd.Series:
        return self.rows[self.target]

    @property
    def ask(self) -> str:
        return f"Will you know it before you know '{self.target}'?"


def _making(kind: str, names: list[Any]) -> Undo:
    label = {IGNORE: "Ignore {}", CATEGORY: "Make {} a category", NUMBER: "Make {} a number"}
    it = "it" if len(names) == 1 else "them"
    return Undo(label[kind].format(it), {"kinds": dict.fromkeys(names, kind)})


def set_aside(
    sketch: Sketch, topic: str, names: list[Any], why: str, score_both: bool = False
) -> list[Finding]:
    """Ignore these features, except those asked for, and unless no feature would be left."""
    names = [name for name in names if name in sketch.features]
    ignored = [name for name in names if name not in sketch.given]
    if len(ignored) == len(sketch.features):
        ignored = []
    found = []
    if ignored:
        as_they_were = {name: natural_kind(sketch.rows[name]) for name in ignored}
        undo = Undo("Use it" if len(ignored) == 1 else "Use them", {"kinds": as_they_were})
        text, kinds = f"Ignored {listed(ignored)}: {why}", dict.fromkeys(ignored, IGNORE)
        found.append(finding(topic, ignored, text, undo, kinds, as_they_were if score_both else {}))
    if used := [name for name in names if name not in ignored]:
        text = f"Using {listed(used)}, but beware: {why}"
        doubt = dict.fromkeys(used, IGNORE) if score_both else {}
        found.append(finding(topic, used, text, _making(IGNORE, used), doubt=doubt))
    return found


def _asked_about(sketch: Sketch, topic: str, names: list[Any], text: str) -> list[Finding]:
    """Keep these features, and score the plan without them too."""
    if not names:
        return []
    if set(sketch.features) <= set(names):
        text += " Without it, only the baseline is left."
    else:
        text += " The run gives the score with it and without it."
    return [finding(topic, names, text, _making(IGNORE, names), doubt=dict.fromkeys(names, IGNORE))]


def require_rows(count: int, target: Any) -> None:
    if count < FEWEST_ROWS:
        raise ValueError(
            f"Only {counted(count)} can be used, and a test needs {FEWEST_ROWS} or more. "
            f"Add rows with a value of '{target}', or pick another target."
        )


def target(sketch: Sketch) -> list[Finding]:
    y, name = sketch.y, f"'{sketch.target}'"
    counts = y.value_counts().loc[lambda counts: counts > 0]
    require_rows(len(y), sketch.target)
    if len(counts) == 1:
        raise ValueError(f"{name} is the same in every row. Pick another target.")
    if not sketch.has_classes:
        return []
    if len(counts) > min(len(y) / 2, MOST_CLASSES) or counts.max() < 3:
        raise ValueError(
            f"{name} has {len(counts):,} different values in {len(y):,} rows, too many to be "
            "classes. Pick another target or, if it is an amount, make it a number."
        )
    rare = counts.index[counts - (counts * TEST_SHARE).round() < FOLDS].tolist()
    if not rare:
        return []
    text = (
        f"Rare in {name}: {listed(rare)}, with fewer training rows than the {FOLDS} folds. "
        "The scores say little about such a class. Add rows, or merge classes in the file."
    )
    undo = _making(NUMBER, [sketch.target]) if signs.holds_numbers(y) else None
    return [finding("rare classes", [sketch.target], text, undo)]


def constants(sketch: Sketch) -> list[Finding]:
    names = [name for name in sketch.features if sketch.rows[name].nunique(dropna=False) == 1]
    return set_aside(sketch, "constant", names, "the same in every row.")


def dates(sketch: Sketch) -> list[Finding]:
    categories = [name for name in sketch.features if sketch.kinds[name] == CATEGORY]
    names = [name for name in categories if as_dates(sketch.rows[name]) is not None]
    many = [name for name in names if sketch.rows[name].nunique() >= signs.FEW_VALUES]
    found = set_aside(
        sketch, "dates", many, "dates can only match or differ, however close they are."
    )
    if few := [name for name in names if name not in many and name not in sketch.given]:
        text = f"The dates in {listed(few)} only match or differ, however close they are."
        found.append(finding("dates", few, text, _making(IGNORE, few)))
    return found


def text_ids(sketch: Sketch) -> list[Finding]:
    rows = sketch.rows.drop_duplicates()
    texts = [name for name in sketch.features if not signs.holds_numbers(rows[name])]
    names = [name for name in texts if signs.is_distinct(rows[name])]
    return set_aside(sketch, "id", names, "an ID names a row, and does not describe it.")


def row_numbers(sketch: Sketch, times: list[Any]) -> list[Finding]:
    """`times` are the columns that the split goes by. As features, those can leak nothing."""
    rows = sketch.rows.drop_duplicates()
    names = [name for name in sketch.features if name not in times]
    names = [name for name in names if signs.counts_the_rows(rows[name])]
    left = [
        signs.unexplained(rows[name], rows[sketch.target], sketch.has_classes) for name in names
    ]
    why = "it counts the rows. Such an ID names a row, and does not describe it."
    return set_aside(sketch, "id", names, why, score_both=min(left, default=1) < signs.TELLS_MUCH)


def renamed_classes(sketch: Sketch) -> list[Finding]:
    if not sketch.has_classes or len(sketch.rows) < 2 * FEWEST_ROWS:
        return []
    names = [name for name in sketch.features if signs.renames(sketch.rows[name], sketch.y)]
    why = f"in every row, it is '{sketch.target}' in other words. {sketch.ask}"
    return set_aside(sketch, "giveaway", names, why, score_both=True)


def codes(sketch: Sketch) -> list[Finding]:
    rows, found = sketch.rows, []
    numbers = [n for n in sketch.features if n not in sketch.given and sketch.kinds[n] == NUMBER]
    if named := [name for name in numbers if signs.is_named_like_codes(rows[name])]:
        text = f"Made {listed(named)} a category: the name says that the numbers are codes."
        kinds = dict.fromkeys(named, CATEGORY)
        found.append(finding("codes", named, text, _making(NUMBER, named), kinds))
    numbers = [name for name in numbers if name not in named]
    # With two values, a number and a category give the same distances.
    if few := [n for n in numbers if rows[n].nunique() > 2 and signs.has_few_whole_values(rows[n])]:
        text = f"Only a few whole numbers in {listed(few)}. They are used as amounts."
        found.append(finding("codes", few, text, _making(CATEGORY, few)))
    long = [name for name in numbers if signs.holds_long_numbers(rows[name])]
    text = f"Using {listed(long)}, though so many different whole numbers may be IDs."
    return found + _asked_about(sketch, "id", long, text)


def giveaways(sketch: Sketch) -> list[Finding]:
    """The data cannot tell a leak from a good feature. So ask about one that stands out."""
    rows = sketch.rows.sample(min(len(sketch.rows), ROWS_CHECKED), random_state=SEED)
    y, has_classes = rows[sketch.target], sketch.has_classes
    names = [n for n in sketch.features if not (has_classes and signs.renames(rows[n], y))]
    if len(rows) < 2 * FEWEST_ROWS or not names:
        return []
    left = {name: signs.unexplained(rows[name], y, has_classes) for name in names}
    best, *others = sorted(names, key=left.__getitem__)

    limit = MUCH_OF_A_CLASS if has_classes else MUCH_OF_A_NUMBER
    if has_classes and rows[best].nunique() <= y.nunique() + 1:
        limit = LIKE_A_CLASS
    leaders = [best]
    if others and left[others[0]] < NEXT_TO_NOTHING:
        leaders.append(others.pop(0))
    runner_up = left[others[0]] if others else 1
    is_far_ahead = (
        runner_up - left[best] > STANDS_OUT or left[best] < NEXT_TO_NOTHING < runner_up / 3
    )
    asked = leaders if left[best] < limit and is_far_ahead else []
    asked += [name for name in names if name not in asked and signs.echoes(rows[name], y)]

    alone = "Alone, it tells" if len(asked) == 1 else "Alone, each tells"
    text = (
        f"Using {listed(asked)}. {alone} much about the target. {sketch.ask} If not, it is a leak."
    )
    return _asked_about(sketch, "giveaway", asked, text)


def weak_features(sketch: Sketch) -> list[Finding]:
    rows = sketch.rows
    categories = [
        n for n in sketch.features if sketch.kinds[n] == CATEGORY and n not in sketch.given
    ]
    varied = [name for name in categories if signs.has_many_values(rows[name])]
    gaps = rows[sketch.features].isna()
    empty = [name for name in sketch.features if gaps[name].mean() > 0.5]
    holed = [name for name in sketch.features if gaps[name].any() and name not in empty]
    with_gaps = f"{counted(gaps[holed].any(axis=1).sum())} with gaps in {listed(holed)}"
    remarks = [
        (
            "many values",
            varied,
            f"Few rows share a value in {listed(varied)}, so it seldom matches.",
        ),
        ("mostly gaps", empty, f"Using {listed(empty)}, though most of its cells are gaps."),
        ("gaps", holed, f"Kept {with_gaps}. A gap counts as the largest difference."),
    ]
    return [
        finding(topic, names, text, _making(IGNORE, names))
        for topic, names, text in remarks
        if names
    ]


def twins(train: pd.DataFrame, test: pd.DataFrame) -> list[Finding]:
    """Takes the features alone."""
    known, asked = (pd.util.hash_pandas_object(part, index=False) for part in (train, test))
    count = asked.isin(known).sum()
    text = (
        f"A training row has the same features as {counted(count, 'test row')}. That is "
        "fair if they are separate cases, and makes the score too good if they are copies."
    )
    undo = Undo("Leave repeated rows out", {"keep_repeats": False})
    return [finding("twins", [], text, undo)] if count else []


def tested_classes(train: pd.Series, test: pd.Series) -> list[Finding]:
    """Takes the classes alone."""
    if test.nunique() > 1 and train.nunique() > 1:
        return []
    side, classes = ("test", test) if test.nunique() == 1 else ("training", train)
    text = (
        f"All {side} rows have the class '{classes.iloc[0]}', so the score cannot show whether "
        "the model tells the classes apart. Add rows, or split in another way."
    )
    return [finding("one class", [test.name], text, Undo("Split at random", {"split": "random"}))]
