"""Lesson 07: feature weighting."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from knnlab import datasets, feature_weights
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Column = Sequence[str]

doubling = Question(
    "You raise the weights of all four sounds from 1 to 2. What happens to the vote on “carve”?",
    wrong(
        "Fewer verbs vote, since they are all farther away",
        "kNN has no limit on distance. It takes the nearest rows, however far they are.",
    ),
    wrong(
        "“Starve” moves ahead, since it matches the last sound",
        "That would happen if only the last sound got more weight. But “starve” also has one "
        "mismatch, and the weight of that mismatch has doubled too.",
    ),
    right(
        "Nothing, since the same verbs are still nearest",
        "Every distance doubles, so the order of the verbs stays the same. Only the ratios "
        "between the weights matter.",
    ),
)

id_gain = Question(
    "You add a column that gives each verb its own ID. What is that column's information gain?",
    wrong(
        "Zero, since an ID says nothing about a verb's ending",
        "It says nothing about a new verb. But gain is computed on the stored verbs, and each ID "
        "makes a group of one verb. What is the entropy of such a group?",
    ),
    right(
        "The highest possible, since each ID occurs with only one class",
        "Each ID makes a group of one verb, with entropy 0. No uncertainty is left.",
    ),
    wrong(
        "Small but above zero, from chance patterns",
        "That is true for a random column with only a few values. The smaller the groups are, the "
        "more often a group has one class by chance.",
    ),
    wrong(
        "Undefined, since no value appears twice",
        "The entropy of a group of one verb is defined. Its only class has the share 1, so its "
        "entropy is 0.",
    ),
)

forgetting = Question(
    "You delete the stored verbs that their own neighbors get wrong. On new verbs, what will 1-NN "
    "do?",
    right(
        "Miss more irregular verbs, since similar ones were deleted",
        "An irregular verb among regular ones looks like a wrong label. But the model needs it to "
        "predict the irregular verbs that are similar to it.",
    ),
    wrong(
        "Do better on all classes, since the noise was deleted",
        "It would if those rows had wrong labels. But the past of “go” really is “went”, and the "
        "model needs “go” to predict “undergo”.",
    ),
    wrong(
        "Do the same, since those rows were wrong anyway",
        "The predictions for those rows were wrong, but their labels are right. While they are "
        "stored, they help to predict other verbs.",
    ),
)


def entropy(classes: Column) -> float:
    shares = [count / len(classes) for count in Counter(classes).values()]
    return sum(share * math.log2(1 / share) for share in shares)


def has_the_wrong_sign(classes: Column) -> float:
    """The sign is wrong. The log of a share is negative: use log2(1 / share), or add a minus."""
    return -entropy(classes)


def uses_natural_logs(classes: Column) -> float:
    """That is the natural logarithm. Bits need base 2: `math.log2`."""
    return entropy(classes) * math.log(2)


def adds_plain_surprises(classes: Column) -> float:
    """You added the surprises without their shares. Multiply each surprise by the share of its
    class, and then add."""
    return sum(math.log2(len(classes) / count) for count in Counter(classes).values())


def adds_a_term_per_row(classes: Column) -> float:
    """You added a term for every row. Add one for every class: loop over the Counter."""
    shares = [list(classes).count(c) / len(classes) for c in classes]
    return sum(share * math.log2(1 / share) for share in shares)


def uses_the_counts(classes: Column) -> float:
    """You put counts into the formula. Divide each by `len(classes)` to get its share."""
    return sum(count * math.log2(1 / count) for count in Counter(classes).values())


def uses_base_ten(classes: Column) -> float:
    """That is the logarithm with base 10. Bits need base 2: `math.log2`."""
    return entropy(classes) * math.log10(2)


def treats_classes_alike(classes: Column) -> float:
    """You took the plain mean of the surprises. Multiply each by the share of its class instead."""
    return adds_plain_surprises(classes) / len(set(classes))


def class_lists(random: Random) -> Iterator[tuple[list[str]]]:
    yield from [(["A", "B"],), (["A", "A"],), (["A", "A", "B", "C"],)]
    yield from [(["played"],), (["s", "sh", "sh"],), (list("ABCDEFGH"),)]
    for count in (5, 8, 13, 30):
        yield (random.choice(["A", "B", "C", "D"], count).tolist(),)


uncertainty = Exercise(
    entropy,
    inputs=class_lists,
    mistakes=[
        has_the_wrong_sign,
        uses_natural_logs,
        adds_plain_surprises,
        adds_a_term_per_row,
        uses_the_counts,
        uses_base_ten,
        treats_classes_alike,
    ],
    hints=[
        "`Counter(classes).values()` gives a count per class. Divide each by `len(classes)`.",
        "Add up `share * math.log2(1 / share)` over those shares.",
    ],
)


def gain(values: Column, classes: Column) -> float:
    left = 0.0
    for a in set(values):
        group = [c for value, c in zip(values, classes, strict=True) if value == a]
        left += len(group) / len(classes) * feature_weights.entropy(group)
    return feature_weights.entropy(classes) - left


def _group_entropies(values: Column, classes: Column) -> list[float]:
    rows = list(zip(values, classes, strict=True))
    return [entropy([c for value, c in rows if value == a]) for a in set(values)]


def returns_what_is_left(values: Column, classes: Column) -> float:
    """That is the entropy that is left. The gain is the entropy that was removed, so subtract your
    result from the entropy of all the classes."""
    return entropy(classes) - gain(values, classes)


def treats_groups_alike(values: Column, classes: Column) -> float:
    """You took the plain mean of the groups' entropies. Multiply each by the group's share of the
    rows instead."""
    return entropy(classes) - sum(_group_entropies(values, classes)) / len(set(values))


def adds_whole_groups(values: Column, classes: Column) -> float:
    """You subtracted each group's whole entropy. Multiply it by its share of the rows first."""
    return entropy(classes) - sum(_group_entropies(values, classes))


def subtracts_the_values_entropy(values: Column, classes: Column) -> float:
    """You took the entropy of the values. Make a group for each value, and take the entropy of the
    classes in that group."""
    return entropy(classes) - entropy(values)


def counts_a_group_per_row(values: Column, classes: Column) -> float:
    """You count each group once for every row in it. Loop over `set(values)`, not `values`."""
    left = 0.0
    for a in values:
        group = [c for value, c in zip(values, classes, strict=True) if value == a]
        left += len(group) / len(classes) * entropy(group)
    return entropy(classes) - left


def subtracts_the_other_way(values: Column, classes: Column) -> float:
    """The sign is wrong. Start with the entropy of all the classes, and subtract what is left."""
    return -gain(values, classes)


def split_columns(random: Random) -> Iterator[tuple[list[str], list[str]]]:
    yield ["k", "k", "g"], ["A", "B", "B"]
    yield ["k", "g", "t"], ["A", "A", "B"]
    yield ["k", "k", "g", "g"], ["A", "B", "A", "B"]
    yield ["s", "sh", "sh", "s"], ["A", "B", "A", "A"]
    for count in (6, 9, 14, 30):
        values = ["k", "g", *random.choice(["k", "g", "t", "n"], count).tolist()]
        yield values, ["A", "B", *random.choice(["A", "B", "C"], count).tolist()]


gaining = Exercise(
    gain,
    inputs=split_columns,
    without=["information_gain", "gain_ratio"],
    mistakes=[
        returns_what_is_left,
        treats_groups_alike,
        adds_whole_groups,
        subtracts_the_values_entropy,
        counts_a_group_per_row,
        subtracts_the_other_way,
    ],
    hints=[
        "For each `a` in `set(values)`, collect the classes of the rows with that value.",
        "Add up `len(group) / len(classes)` times each group's entropy. Subtract the sum from the "
        "entropy of all the classes.",
    ],
)


def gain_ratio(values: Column, classes: Column) -> float:
    split = feature_weights.entropy(values)
    return feature_weights.information_gain(values, classes) / split if split else 0.0


def divides_by_the_classes(values: Column, classes: Column) -> float:
    """You divided by the entropy of the classes. Divide by the entropy of the feature's own
    values."""
    return gain(values, classes) / entropy(classes)


def divides_by_a_count(values: Column, classes: Column) -> float:
    """You divided by the number of values. Divide by their entropy."""
    return gain(values, classes) / len(set(values))


def forgets_constants(values: Column, classes: Column) -> float:
    """This works except for a feature with only one value. Its entropy is 0, so return 0 instead of
    dividing."""
    return gain(values, classes) / entropy(values)


def assumes_equal_groups(values: Column, classes: Column) -> float:
    """You divided by log2 of the number of values. That is their entropy only if they are equally
    common. Use `feature_weights.entropy(values)`."""
    count = len(set(values))
    return gain(values, classes) / math.log2(count) if count > 1 else 0.0


def columns_and_a_constant(random: Random) -> Iterator[tuple[list[str], list[str]]]:
    yield from split_columns(random)
    yield ["k"] * 4, ["A", "B", "B", "A"]


dividing = Exercise(
    gain_ratio,
    inputs=columns_and_a_constant,
    mistakes=[divides_by_the_classes, divides_by_a_count, forgets_constants, assumes_equal_groups],
    hints=[
        "The entropy function works on any list. Give it `values` instead of `classes`.",
        "If that entropy is 0, return 0. Otherwise return the gain divided by it.",
    ],
)


def id_weights(row_count: int, class_count: int) -> list[float]:
    gain = math.log2(class_count)  # all of the classes' entropy
    return [gain, gain / math.log2(row_count)]


def divides_by_the_rows(row_count: int, class_count: int) -> list[float]:
    """The gain is right. Divide it by the IDs' entropy, which is log2 of the number of rows."""
    return [math.log2(class_count), math.log2(class_count) / row_count]


def gains_the_ids_entropy(row_count: int, class_count: int) -> list[float]:
    """Your gain is the entropy of the IDs. A gain can never be larger than the entropy of the
    classes."""
    return [math.log2(row_count), 1]


def divides_by_the_gain(row_count: int, class_count: int) -> list[float]:
    """The gain is right. Divide it by the entropy of the IDs, not by the entropy of the classes."""
    return [math.log2(class_count), 1]


def gives_what_it_deserves(row_count: int, class_count: int) -> list[float]:
    """An ID should get 0, but the formula does not give 0. Each group has one row, so its entropy
    is 0. How much entropy was removed?"""
    return [0, 0]


def other_sizes(random: Random) -> dict[str, Any]:
    class_count = int(random.integers(2, 9))
    return {"row_count": class_count * int(random.integers(5, 60)), "class_count": class_count}


an_id_column = Calculation(
    id_weights,
    prompt="A table has {row_count} rows, {class_count} equally common classes, and an ID column. "
    "Give that column's information gain and its gain ratio, to two decimals.",
    given={"row_count": 256, "class_count": 4},
    vary=other_sizes,
    tolerance=0.0051,
    mistakes=[
        divides_by_the_rows,
        gains_the_ids_entropy,
        divides_by_the_gain,
        gives_what_it_deserves,
    ],
    hints=[
        "A list of N equally common things has an entropy of log2(N) bits.",
        "The gain is the whole entropy of the classes. The IDs are equally common too, so you can "
        "find their entropy in the same way.",
    ],
    takeaway="The entropy of the IDs is only log2 of the number of rows. So even in a large "
    "table, the gain ratio of an ID stays well above 0.",
)


def heaviest_letter() -> str:
    """After `letters, stress = datasets.stress()`, compute
    `feature_weights.information_gain(letters[name], stress)` for each name in `letters.columns`.
    This column has the highest result."""
    X, y = datasets.stress()
    return str(max(X.columns, key=lambda name: feature_weights.information_gain(X[name], y)))


def why_not_heaviest(name: str) -> str | None:
    X, y = datasets.stress()
    name = str(name).strip().lower()
    if name not in X.columns:
        return 'Give the name of one column of `datasets.stress()`, such as `"5th-last letter"`.'
    if name == heaviest_letter():
        return None
    its_gain = feature_weights.information_gain(X[name], y)
    return f"The gain of that column is {its_gain:.3f}. Another column has a higher gain."


stress_clue = Challenge(
    heaviest_letter,
    objection=why_not_heaviest,
    hints=[
        "Start with `letters, stress = datasets.stress()`, and loop over `letters.columns`.",
        "Print each name beside `feature_weights.information_gain(letters[name], stress)`.",
    ],
    takeaway="The last letter has almost the same gain. By gain ratio, the last letter comes "
    "first.",
)

model_answer = ModelAnswer(
    "Nearly every phone number occurs only once. So each group of rows has a single class, and "
    "entropy 0. The gain is then the whole entropy of the diagnoses.",
    "A new patient matches no stored phone number. All the rows are equally far away, so they all "
    "vote, and the model predicts the most common diagnosis.",
    "Not always. Gain ratio divides the gain by about $\\log_2 n$. The weight is then lower, but "
    "it may still be higher than that of real features. Remove identifiers yourself, and check "
    "the model on held-out rows.",
)
