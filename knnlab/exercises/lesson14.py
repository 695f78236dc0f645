"""Lesson 14: your own data."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

if TYPE_CHECKING:
    from knnlab.study import Result

Rows = Sequence[Sequence[Any]]
Counts = dict[str, int]

perfect_score = Question(
    "Suppose you give kNN this whole file, and it gets the sex of every test bird right. "
    "What next?",
    wrong(
        "Report it, since the test rows were held out",
        "Holding out rows protects against memorizing. It does not protect against a column that "
        "holds the answer, since the test rows have that column too.",
    ),
    right(
        "Do not report it yet, since a column may contain the answer",
        "Read the column names again. One of them could only be filled in by someone who already "
        "knew the answer.",
    ),
    wrong(
        "Raise k, since a perfect score is a sign of overfitting",
        "Overfitting is a good score on training rows with a poor one on test rows. This score "
        "is on test rows, so it has another cause.",
    ),
)

second_try = Question(
    "Your test score is lower than you hoped. You drop a column, run again, and the score rises. "
    "Which score do you report?",
    wrong(
        "The second, because that model never trained on the test rows either",
        "The model did not use the test rows, but you did: you keep the change because it scored "
        "better on them. If you keep only the lucky changes, the score becomes too high.",
    ),
    wrong(
        "The mean of the two",
        "That is the score of neither model, and it still includes the score that you picked.",
    ),
    right(
        "The first, or a score on new rows",
        "Once test rows have guided a choice, they are validation rows. Compare ideas by "
        "cross-validation on the training rows, and test once.",
    ),
)


def one_column_accuracy(values: Sequence[Any], classes: Sequence[str]) -> float:
    right_answers = 0
    for value in set(values):
        votes = Counter(c for v, c in zip(values, classes, strict=True) if v == value)
        right_answers += max(votes.values())
    return right_answers / len(classes)


def counts_the_rows(values: Sequence[Any], classes: Sequence[str]) -> int:
    """That is the number of rows that the rule gets right. Divide by the number of rows."""
    return round(one_column_accuracy(values, classes) * len(classes))


def ignores_the_column(values: Sequence[Any], classes: Sequence[str]) -> float:
    """That is the share of the commonest class overall. Find the commonest for each value."""
    return max(Counter(classes).values()) / len(classes)


def swaps_the_roles(values: Sequence[Any], classes: Sequence[str]) -> float:
    """You predict the value from the class. Group the rows by value, and count their classes."""
    return one_column_accuracy(classes, values)


def averages_the_groups(values: Sequence[Any], classes: Sequence[str]) -> float:
    """You counted each value equally, however few rows have it. Count rows, then divide once."""
    groups = [[c for v, c in zip(values, classes, strict=True) if v == u] for u in set(values)]
    return sum(ignores_the_column(group, group) for group in groups) / len(groups)


def columns_and_classes(random: Random) -> Iterator[tuple[list[str], list[str]]]:
    yield ["x", "x", "x", "y"], ["A", "A", "B", "B"]
    yield ["x", "y", "z"], ["A", "A", "B"]
    yield ["x", "x", "x", "y", "y"], ["no", "yes", "yes", "no", "yes"]  # the votes for y are tied
    for count in (5, 8, 12, 20):
        yield (
            random.choice(list("wxyz"), count).tolist(),
            random.choice(list("ABC"), count).tolist(),
        )


giveaway = Exercise(
    one_column_accuracy,
    inputs=columns_and_classes,
    mistakes=[counts_the_rows, ignores_the_column, swaps_the_roles, averages_the_groups],
    hints=[
        "Take one value at a time, and collect the classes of the rows that have it.",
        "In each such group the rule is right `max(Counter(group).values())` times. Add those up, "
        "and divide by the number of rows.",
    ],
)


def count_twins(train: Rows, test: Rows) -> int:
    stored = {tuple(row) for row in train}
    return sum(tuple(row) in stored for row in test)


def counts_distinct_twins(train: Rows, test: Rows) -> int:
    """Two equal test rows both get a free answer, and you counted them once."""
    return len(set(map(tuple, train)) & set(map(tuple, test)))


def counts_training_rows(train: Rows, test: Rows) -> int:
    """You counted the training rows that have a twin. Count the test rows."""
    return count_twins(test, train)


def counts_pairs(train: Rows, test: Rows) -> int:
    """You counted pairs. A test row with two twins is still one test row."""
    return sum(tuple(x) == tuple(z) for x in train for z in test)


def compares_in_step(train: Rows, test: Rows) -> int:
    """You compare each test row with just one training row. Its twin may be any of them."""
    return sum(tuple(x) == tuple(z) for x, z in zip(train, test, strict=False))


def finds_twins_among_test_rows(train: Rows, test: Rows) -> int:
    """You also counted a test row whose only twin is another test row. Look for its twin among
    the training rows only."""
    all_rows = Counter(tuple(row) for row in [*train, *test])
    return sum(all_rows[tuple(row)] > 1 for row in test)


def splits(random: Random) -> Iterator[tuple[Rows, Rows]]:
    yield [(1, 2)], [(2, 1)]
    yield [(1, 2), (3, 4)], [(1, 2), (1, 2), (1, 4)]
    yield [(1, 2), (1, 2)], [(1, 2)]
    yield [(1, 2)], [(0, 0), (0, 0)]
    yield [(0, 1, 2), (0, 0, 0)], [(0, 1, 3), (0, 0, 0)]
    for count in (4, 8, 12):
        rows = [tuple(row) for row in random.integers(1, 4, (count + 5, 2)).tolist()]
        yield rows[:count], rows[count:]


twins = Exercise(
    count_twins,
    inputs=splits,
    mistakes=[
        counts_distinct_twins,
        counts_training_rows,
        counts_pairs,
        compares_in_step,
        finds_twins_among_test_rows,
    ],
    hints=[
        "Go through the test rows, and ask of each whether it is among the training rows.",
        "`row in train` is `True` or `False`, and `sum` counts each `True` as 1.",
    ],
)


def visits_split() -> tuple[str, str]:
    return ("subject", "patient_id")


def why_patients_are_shared(split: Any) -> str | None:
    from knnlab import study

    plan = study.Plan(study.example_visits(), "recovered", split=split)
    patients = set(plan.test["patient_id"])
    if shared := patients & set(plan.train["patient_id"]):
        return (
            f"{len(shared)} of the {len(patients)} patients in the test rows also have a visit in "
            "the training rows. Which column tells you that two rows are about one patient?"
        )
    if split[0] == "time":
        return "That reads the column as a time. The patients are subjects, so use 'subject'."
    return None


new_patients = Challenge(
    visits_split,
    objection=why_patients_are_shared,
    hints=[
        "The model will be used on new patients. So no test patient may have a training row.",
        'Write a pair such as `("subject", "weight")`, with the column that names the patient.',
    ],
    takeaway="Now all six visits of a patient are on the same side.",
)


def days_split() -> tuple[str, str]:
    return ("time", "date")


def why_the_future_is_known(split: Any) -> str | None:
    from knnlab import study

    plan = study.Plan(study.example_days(), "gold", split=split)
    if later := (plan.train["date"] > plan.test["date"].min()).sum():
        return (
            f"{later} training rows come after the first test day, so the model sees the future. "
            "Every test day must come after every training day."
        )
    return None


later_days = Challenge(
    days_split,
    objection=why_the_future_is_known,
    hints=[
        "The model will be used on days that have not come yet. The test should do the same.",
        'Write a pair that starts with `"time"`, and ends with the column that orders the rows.',
    ],
    takeaway="Now the model must predict the last 100 days from the first 400.",
)


def baseline_accuracy(train: Counts, test: Counts) -> float:
    commonest = max(train, key=lambda name: train[name])
    return test[commonest] / sum(test.values())


def peeks_at_the_test(train: Counts, test: Counts) -> float:
    """You chose the class by looking at the test rows. The baseline may not do that either."""
    return baseline_accuracy(test, test)


def scores_the_training_rows(train: Counts, test: Counts) -> float:
    """That is its accuracy on the training rows. Score it on the test rows, like the model."""
    return baseline_accuracy(train, train)


def gives_a_percentage(train: Counts, test: Counts) -> float:
    """Right, in percent. Give it as a share between 0 and 1."""
    return 100 * baseline_accuracy(train, test)


def describe_split(train: Counts, test: Counts) -> str:
    rows = "\n".join(f"| {name} | {train[name]} | {test[name]} |" for name in train)
    return (
        "A shop predicts what happens to each order. It split its orders at random.\n\n"
        f"| Class | Training rows | Test rows |\n|---|---|---|\n{rows}\n\n"
        "What is the baseline's test accuracy? Give a share with two decimals."
    )


def other_split(random: Random) -> dict[str, Any]:
    names = ["kept", "exchanged", "returned"]
    train = random.integers([150, 20, 120], [180, 50, 149])
    test = 3 * random.integers(2, 15, 3)
    return {
        "train": dict(zip(names, train.tolist(), strict=True)),
        "test": dict(zip(names, test.tolist(), strict=True)),
    }


baseline = Calculation(
    baseline_accuracy,
    prompt=describe_split,
    given={
        "train": {"kept": 150, "exchanged": 30, "returned": 140},
        "test": {"kept": 32, "exchanged": 10, "returned": 38},
    },
    vary=other_split,
    tolerance=0.0051,
    mistakes=[peeks_at_the_test, scores_the_training_rows, gives_a_percentage],
    hints=[
        "The baseline is a model too. It learns one thing from the training rows: which class?",
        "It gives that class for every test row. For what share of them is that right?",
    ],
)

BIRD = {
    "species": "Adelie",
    "island code": 2,
    "bill length (mm)": 39,
    "bill depth (mm)": 18,
    "flipper length (mm)": 190,
}


@cache
def _practice_result(keep_repeats: bool | None) -> "Result":
    import warnings

    from knnlab import read_table, study
    from knnlab.study.result import tested

    with warnings.catch_warnings(action="ignore"):  # the note about the title
        table = read_table(study.example_file())
    return tested(study.Plan(table, "sex", keep_repeats=keep_repeats))


def tipping_mass() -> int:
    return 3800


def why_not_the_tipping_point(mass: float) -> str | None:
    if mass < 100:
        return "Give the mass in grams. The bird above weighs 3400."

    def predictions(keep_repeats: bool | None) -> list[str]:
        result = _practice_result(keep_repeats)
        return [result.predict(BIRD | {"body mass (g)": grams}) for grams in (mass - 100, mass)]

    # The point moves a little if the learner has left the repeated rows out.
    if any(predictions(keep_repeats) == ["female", "male"] for keep_repeats in (None, False)):
        return None
    if predictions(None)[1] == "female":
        return "At that mass the bird is still predicted female."
    return "That bird is predicted male, but so is a bird that is 100 g lighter. Try a lower mass."


tipping = Challenge(
    tipping_mass,
    objection=why_not_the_tipping_point,
    hints=[
        "Change the body mass in `bird`, and run that cell again. Watch the `target` column.",
        'Or let a loop try: `result.predict(bird | {"body mass (g)": mass})` for each `mass` in '
        "`range(3400, 4400, 100)`.",
    ],
    takeaway="The model stores no rule about grams. A heavier bird simply has other neighbors.",
)

model_answer = ModelAnswer(
    'What does the baseline get? If only 3% cancel, always saying "stays" also scores 97%.',
    "Is the date of the last bill known in advance? It is early for exactly those who canceled,"
    " so it leaks the target.",
    "Was the customer number left out, and can one customer's rows be on both sides of the split?",
    "What is the score on new rows? The best of 20 runs was chosen on the test rows, so it "
    "is too high.",
)
