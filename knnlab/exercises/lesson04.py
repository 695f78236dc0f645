"""Lesson 04: the overlap metric."""

from collections.abc import Iterator, Sequence
from typing import Any

from knnlab import datasets, metrics
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNClassifier

Speaker = tuple[int, str, str]  # age, home town, first language
TOWNS, LANGUAGES = ["Boston", "Denver", "Austin"], ["English", "Spanish", "Hindi"]

numbered_sounds = Question(
    "You number the sounds in alphabetical order, and use the Manhattan distance on those "
    "numbers. What does the model now assume about the sounds?",
    wrong(
        "Nothing new: numbers are only other names for the sounds",
        "They would be only names if nothing calculated with them. But the Manhattan distance "
        "subtracts them.",
    ),
    right(
        "That the sound b is much more similar to ch than to z",
        "Sounds that are close in the alphabet now count as similar. That is wrong for this task: "
        "“robbed” and “buzzed” both end in /d/, but “watched” ends in /t/.",
    ),
    wrong(
        "That sounds with larger numbers matter more",
        "A distance uses only the gaps. Adding 100 to every number would change nothing.",
    ),
    wrong(
        "That any two different sounds are equally far apart",
        "The gap between 1 and 2 is much smaller than the gap between 1 and 39. Normalizing would "
        "not change that.",
    ),
)

seven_distances = Question(
    "You let k count different distances, and set k = 7. Which verbs vote?",
    wrong(
        "The seven nearest, and any that tie with the seventh",
        "That happens when k counts rows. Here, all the verbs at one distance together count as "
        "one of the seven.",
    ),
    wrong(
        "Seven verbs, one from each of the seven distances",
        "There is no fair way to choose one of several equally near verbs. All the verbs at a "
        "chosen distance vote.",
    ),
    right(
        "Every stored verb, even those that are very different from the query",
        "With four features, the only possible distances are 0, 1, 2, 3 and 4. So k = 7 includes "
        "all of them.",
    ),
)


def overlap(x: Sequence[str], z: Sequence[str]) -> int:
    return sum(a != b for a, b in zip(x, z, strict=True))


def counts_matches(x: Sequence[str], z: Sequence[str]) -> int:
    """You counted where the rows agree. A distance counts where they differ."""
    return len(x) - overlap(x, z)


def ignores_places(x: Sequence[str], z: Sequence[str]) -> int:
    """You look for each value anywhere in the other row. Compare it with the same feature only."""
    return sum(a not in z for a in x)


def takes_the_share(x: Sequence[str], z: Sequence[str]) -> float:
    """That is the fraction of the features that differ. Return their number instead."""
    return overlap(x, z) / len(x)


def stops_at_one(x: Sequence[str], z: Sequence[str]) -> int:
    """You say only whether the rows differ at all. Add 1 for every feature that differs."""
    return min(overlap(x, z), 1)


def compares_sets(x: Sequence[str], z: Sequence[str]) -> int:
    """A set forgets which feature a value came from. Use `zip` to compare the same positions."""
    return len(set(x) - set(z))


def returns_too_soon(x: Sequence[str], z: Sequence[str]) -> int:
    """You looked at the first feature only. Return after the loop, not inside it."""
    return overlap(x[:1], z[:1])


def looks_inside_the_values(x: Sequence[str], z: Sequence[str]) -> int:
    """`"s" in "sh"` is true, but those are two different values. Compare them with `!=`."""
    return sum(a not in b for a, b in zip(x, z, strict=True))


def row_pairs(random: Random) -> Iterator[tuple[list[str], list[str]]]:
    yield from [(["t", "a", "p"], ["p", "a", "t"]), (["g", "oh"], ["g", "oh"])]
    yield ["s", "ng"], ["sh", "n"]
    yield ["t", "t", "t"], ["t", "d", "d"]
    for length in (3, 4, 4, 4, 5, 7, 7):
        x, z = random.choice(["s", "t", "ee", "ng"], (2, length)).tolist()
        yield x, z


mismatching = Exercise(
    overlap,
    inputs=row_pairs,
    without=["mixed"],
    mistakes=[
        counts_matches,
        ignores_places,
        takes_the_share,
        stops_at_one,
        compares_sets,
        returns_too_soon,
        looks_inside_the_values,
    ],
    hints=[
        "Compare the two rows one feature at a time, and add 1 whenever the values differ.",
        "Start with `for a, b in zip(x, z):`. The test for not equal is `a != b`.",
    ],
)


def speaker_distance(x: Speaker, z: Speaker, youngest: int, oldest: int) -> float:
    return abs(x[0] - z[0]) / (oldest - youngest) + (x[1] != z[1]) + (x[2] != z[2])


def leaves_the_years(x: Speaker, z: Speaker, youngest: int, oldest: int) -> float:
    """You added the gap in years directly. Divide it by the range of the ages first."""
    return speaker_distance(x, z, 0, 1)


def divides_by_the_oldest(x: Speaker, z: Speaker, youngest: int, oldest: int) -> float:
    """You divided by the highest age. The range is the highest minus the lowest."""
    return speaker_distance(x, z, 0, oldest)


def age_is_a_category(x: Speaker, z: Speaker, youngest: int, oldest: int) -> float:
    """You counted the two ages as a full mismatch. For numbers, divide the gap by the range."""
    return metrics.overlap(x, z)


def takes_a_root(x: Speaker, z: Speaker, youngest: int, oldest: int) -> float:
    """You squared and took a square root. The overlap metric only adds the three differences."""
    return metrics.mixed(x, z, [oldest - youngest, None, None])


def keeps_the_old_range(x: Speaker, z: Speaker, youngest: int, oldest: int) -> float:
    """29 was the range in the first survey. Calculate the range in this one."""
    return speaker_distance(x, z, 18, 47)


def counts_only_the_age(x: Speaker, z: Speaker, youngest: int, oldest: int) -> float:
    """That is the δ for age. Add those for the town and the language."""
    return abs(x[0] - z[0]) / (oldest - youngest)


def describe_speakers(x: Speaker, z: Speaker, youngest: int, oldest: int) -> str:
    one, other = (f"({age}, {town}, {language})" for age, town, language in (x, z))
    return (
        f"In another survey the ages go from {youngest} to {oldest}. What is the overlap "
        f"distance between {one} and {other}? Give two decimals."
    )


def other_speakers(random: Random) -> dict[str, Any]:
    youngest, age, other_age, oldest = random.integers([15, 26, 41, 60], [25, 36, 58, 80]).tolist()
    towns, languages = random.choice(TOWNS, 2), random.choice(LANGUAGES, 2)
    x, z = zip((age, other_age), towns.tolist(), languages.tolist(), strict=True)
    return {"x": x, "z": z, "youngest": youngest, "oldest": oldest}


two_speakers = Calculation(
    speaker_distance,
    prompt=describe_speakers,
    given={
        "x": (31, "Austin", "Hindi"),
        "z": (45, "Boston", "Spanish"),
        "youngest": 20,
        "oldest": 60,
    },
    vary=other_speakers,
    tolerance=0.0051,
    mistakes=[
        leaves_the_years,
        divides_by_the_oldest,
        age_is_a_category,
        takes_a_root,
        keeps_the_old_range,
        counts_only_the_age,
    ],
    hints=[
        "Find one δ for each of the three features, and add them.",
        "The δ for age is the gap between the two ages, divided by the range: the highest age "
        "minus the lowest.",
    ],
)


def voters(distances: Sequence[float], k: int) -> set[int]:
    nearest = sorted(set(distances))[:k]
    return {row for row, distance in enumerate(distances) if distance in nearest}


def counts_rows(distances: Sequence[float], k: int) -> set[int]:
    """You took the k nearest rows and those tied with them.

    Here equal distances count only once, so remove the repeated distances first.
    """
    nearest = sorted(distances)[:k]
    return {row for row, distance in enumerate(distances) if distance in nearest}


def k_is_a_radius(distances: Sequence[float], k: int) -> set[int]:
    """You took the rows whose distance is at most k.

    But k is not a distance. It says how many different distances to include.
    """
    return {row for row, distance in enumerate(distances) if distance <= k}


def one_row_each(distances: Sequence[float], k: int) -> set[int]:
    """You kept one row for each distance. Every row at that distance votes."""
    return {list(distances).index(distance) for distance in sorted(set(distances))[:k]}


def stops_at_k_rows(distances: Sequence[float], k: int) -> set[int]:
    """You took exactly k rows.

    Find the k smallest different distances, and return every row that has one of them.
    """
    return set(sorted(range(len(distances)), key=lambda row: distances[row])[:k])


def returns_the_distances(distances: Sequence[float], k: int) -> list[float]:
    """Those are the voters' distances. Return their positions: `enumerate` gives both."""
    return [distances[row] for row in sorted(voters(distances, k))]


def leaves_the_set_unsorted(distances: Sequence[float], k: int) -> set[int]:
    """A set has no order, so its first values need not be the smallest. Use `sorted` on it."""
    nearest = list(set(distances))[:k]
    return {row for row, distance in enumerate(distances) if distance in nearest}


def needs_k_distances(distances: Sequence[float], k: int) -> set[int]:
    """This works except when there are fewer than `k` different distances. Then every row votes."""
    limit = sorted(set(distances))[k - 1]
    return {row for row, distance in enumerate(distances) if distance <= limit}


def tied_distances(random: Random) -> Iterator[tuple[Sequence[float], int]]:
    yield from [([3, 0, 0], 2), ([2, 4, 2], 1), ([1, 1], 3)]
    yield [9, 2, 16, 2], 1
    yield [2.5, 0.5, 0.25, 0.5, 0.75], 2
    for count in (5, 8, 12):
        distances = random.choice([0, 1, 2, 4, 9], count).tolist()
        yield from ((distances, k) for k in (1, 2, 3, 7))


counting_distances = Exercise(
    voters,
    inputs=tied_distances,
    mistakes=[
        counts_rows,
        k_is_a_radius,
        one_row_each,
        stops_at_k_rows,
        returns_the_distances,
        leaves_the_set_unsorted,
        needs_k_distances,
    ],
    hints=[
        "First find the `k` smallest different distances. Then keep each row that has one of them.",
        "`set(distances)` removes the repeats. `sorted(...)[:k]` keeps the smallest `k`, or all "
        "of them if there are fewer. `enumerate(distances)` gives each position with its "
        "distance.",
    ],
)


def misled_verb() -> str:
    """This regular verb sounds exactly like the irregular “break”, so their distance is 0.

    A few other verbs are right too.
    """
    return "brake"


def why_not_misled(verb: str) -> str | None:
    X, y = datasets.past_tense()
    verb = verb.strip().lower()
    if verb not in X.index:
        return (
            "That verb is not in the table. Give its basic form, such as `walk`, or try another "
            "verb."
        )
    if y[verb] == "irregular":
        return "That verb really is irregular. Find a regular verb whose neighbors are irregular."
    model = KNNClassifier(1, metric="overlap").fit(X.drop(verb), y.drop(verb))
    (predicted,) = model.predict(X.loc[[verb]])
    if predicted == "irregular":
        return None
    return f"Its neighbors say “{predicted}”. Find a verb that sounds like an irregular one."


bad_company = Challenge(
    misled_verb,
    objection=why_not_misled,
    hints=[
        "The model knows only the sounds. So two verbs with different spellings but the same "
        "pronunciation are at distance 0.",
        "Type an irregular verb into the explorer, such as write, steal, break or bear. Look for "
        "a regular verb at distance 0 in its list. Then try that regular verb.",
    ],
    takeaway="Children make a similar mistake. They say “brang” instead of “brought”, because "
    "“bring” sounds like “sing” and “ring”.",
)

model_answer = ModelAnswer(
    "Some features matter more than others. “Nag” differs at the start of the word, which does "
    "not affect the ending. The other three differ in the last sound, which does. Important "
    "features could get a larger weight (lesson 07).",
    "Some pairs of values are more similar than others. A last g takes the same ending as a last "
    "b, but not the same as a last k. The difference between two values could be learned from the "
    "data (lesson 05).",
)
