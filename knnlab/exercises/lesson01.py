"""Lesson 01: lazy and eager learning."""

from collections.abc import Iterator
from typing import Any

from sklearn.tree import DecisionTreeClassifier

from knnlab import datasets
from knnlab.exercises.checker import Calculation, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

odd_bird = Question(
    "Both methods learn from these 57 birds. One of them is hidden under the star. It is an "
    "Adelie, but the birds around it are mostly Chinstraps. What do the two methods predict for "
    "this bird?",
    wrong(
        "Both say Adelie, since both have seen it before",
        "The first birdwatcher saw this bird, but she kept only two rules. Can those rules treat "
        "it differently from the Chinstraps around it?",
    ),
    right(
        "The rules say Chinstrap, and kNN says Adelie",
        "The rules only check that its flippers are short and its bill is long. kNN finds the "
        "bird itself among the stored rows, at distance 0.",
    ),
    wrong(
        "Both say Chinstrap, like most birds around it",
        "With k = 1, only the nearest stored bird counts. Which bird is nearest to this one?",
    ),
)

rebuild = Question(
    "You delete the file of penguins, and keep only the fitted tree. What can you still do?",
    wrong(
        "Nothing, because a prediction needs the training rows",
        "That is true of kNN. But no question in the tree mentions a stored bird.",
    ),
    wrong(
        "Predict, and also recover the 57 birds from the tree",
        "The two questions contain only two numbers. The 57 birds had 114 measurements, and two "
        "numbers cannot store those.",
    ),
    right(
        "Predict as before, but never recover the 57 birds",
        "The tree needs only its questions to predict. Many different sets of birds give the same "
        "questions, so it cannot tell you which set it learned from.",
    ),
)

more_rows = Question(
    "You train both methods on 64 times as many rows. Which steps get much slower?",
    wrong(
        "Only fitting the tree, because kNN has no training to do at all",
        "kNN has only postponed the work. Which step must search through all those rows?",
    ),
    wrong(
        "Predicting, for both: each has more rows to compare with",
        "The tree does not compare a query with any stored row. It only asks a few questions.",
    ),
    wrong(
        "Nothing for the tree, since its questions stay just as simple",
        "The finished tree may be simple. But to choose each question, it must try a cut between "
        "every two neighboring values.",
    ),
    right(
        "Fitting the tree and predicting with kNN: both read every row",
        "Both methods must read all the rows. The tree reads them once, when it is fitted. kNN "
        "reads them again for every query.",
    ),
)


def cut_mistakes(bills: list[int], species: list[str], cuts: list[float]) -> list[int]:
    mistakes = []
    for cut in cuts:
        short = [name for bill, name in zip(bills, species, strict=True) if bill <= cut]
        long = [name for bill, name in zip(bills, species, strict=True) if bill > cut]
        outvoted = [min(side.count("Adelie"), side.count("Chinstrap")) for side in (short, long)]
        mistakes.append(sum(outvoted))
    return mistakes


def counts_the_right_ones(bills: list[int], species: list[str], cuts: list[float]) -> list[int]:
    """You counted the birds that each cut gets right. Count the others."""
    return [len(bills) - count for count in cut_mistakes(bills, species, cuts)]


def counts_one_side(bills: list[int], species: list[str], cuts: list[float]) -> list[int]:
    """Those are the mistakes among the shorter bills. Add those among the longer bills."""
    short = [sum(bill <= cut for bill in bills) for cut in cuts]
    return [
        min(species[:count].count("Adelie"), species[:count].count("Chinstrap")) for count in short
    ]


def describe_cuts(bills: list[int], species: list[str], cuts: list[float]) -> str:
    return (
        f"| Bill (mm) | {' | '.join(map(str, bills))} |\n{'|---' * (len(bills) + 1)}|\n"
        f"| Species | {' | '.join(species)} |\n\n"
        f"How many of these birds does a cut at {cuts[0]} mm get wrong? At {cuts[1]} mm? "
        f"At {cuts[2]} mm?"
    )


def other_cuts(random: Random) -> dict[str, Any]:
    bills = 36 + 2 * random.choice(9, 8, replace=False)
    bills.sort()
    middle = random.permutation(["Adelie"] * 3 + ["Chinstrap"] * 3).tolist()
    cuts = [int(bills[place] + bills[place + 1]) // 2 for place in (1, 3, 5)]
    return {"bills": bills.tolist(), "species": ["Adelie", *middle, "Chinstrap"], "cuts": cuts}


best_cut = Calculation(
    cut_mistakes,
    prompt=describe_cuts,
    given={
        "bills": [36, 38, 40, 42, 44, 46, 48, 50],
        "species": ["Adelie"] * 3 + ["Chinstrap"] * 2 + ["Adelie"] + ["Chinstrap"] * 2,
        "cuts": [39, 41, 45],
    },
    vary=other_cuts,
    mistakes=[counts_the_right_ones, counts_one_side],
    hints=[
        "A cut makes two groups. For each group, the tree predicts the species that is more "
        "common in it.",
        "In each group, the birds of the less common species are the mistakes. Add the mistakes "
        "of both groups.",
    ],
    takeaway="The tree would keep the cut with the fewest mistakes, and then cut the groups again.",
)


def eager(flipper: float, bill: float) -> str:
    if flipper <= 207.5:
        return "Adelie" if bill <= 42.35 else "Chinstrap"
    return "Gentoo"


def asks_about_the_bill_first(flipper: float, bill: float) -> str:
    """Ask about the flipper first. With long flippers, the tree never looks at the bill."""
    return "Adelie" if bill <= 42.35 else eager(flipper, bill)


def swaps_the_leaves(flipper: float, bill: float) -> str:
    """You have swapped Adelie and Chinstrap. The birds with short bills are the Adelies."""
    name = eager(flipper, bill)
    return {"Adelie": "Chinstrap", "Chinstrap": "Adelie"}.get(name, name)


def excludes_the_cut(flipper: float, bill: float) -> str:
    """The chart asks ≤, so a bird that is exactly on a cut answers yes. Use `<=`."""
    return "Gentoo" if flipper >= 207.5 else "Adelie" if bill < 42.35 else "Chinstrap"


def writes_in_lowercase(flipper: float, bill: float) -> str:
    """The species are right. Start each name with a capital letter, as the data does."""
    return eager(flipper, bill).lower()


def birds(random: Random) -> Iterator[tuple[float, float]]:
    yield from [(190, 38), (190, 48), (220, 48), (215, 40), (207, 42.3), (207, 42.4), (208, 45)]
    yield from [(207.5, 48), (190, 42.35), (207.51, 48), (190, 42.351)]
    for _ in range(12):
        yield int(random.integers(175, 230)), round(random.uniform(34, 56), 1)


asking = Exercise(
    eager,
    inputs=birds,
    mistakes=[asks_about_the_bill_first, swaps_the_leaves, excludes_the_cut, writes_in_lowercase],
    hints=[
        "Each question in the chart is an `if`, and each leaf is a `return`.",
        "Start with `if flipper <= 207.5:`, and put the question about the bill inside it.",
    ],
)


def lazy(bill: float, stored: list[tuple[float, str]]) -> str:
    best_gap, best_species = float("inf"), ""
    for length, species in stored:
        if abs(length - bill) < best_gap:
            best_gap, best_species = abs(length - bill), species
    return best_species


def forgets_abs(bill: float, stored: list[tuple[float, str]]) -> str:
    """You always pick the shortest bill. A gap must not be negative: use `abs`."""
    return min(stored)[1]


def forgets_abs_the_other_way(bill: float, stored: list[tuple[float, str]]) -> str:
    """You always pick the longest bill. A gap must not be negative: use `abs`."""
    return max(stored)[1]


def returns_the_pair(bill: float, stored: list[tuple[float, str]]) -> tuple[float, str]:
    """You found the nearest bird. Return only its species."""
    return min(stored, key=lambda bird: abs(bird[0] - bill))


def stops_at_the_first(bill: float, stored: list[tuple[float, str]]) -> str:
    """You always answer with the first bird. Return only after the loop has seen them all."""
    return stored[0][1]


def stops_at_the_last(bill: float, stored: list[tuple[float, str]]) -> str:
    """You always answer with the last bird.

    When you find a nearer bird, save its gap as well as its species.
    """
    return stored[-1][1]


def returns_the_gap(bill: float, stored: list[tuple[float, str]]) -> float:
    """That is the gap to the nearest bird. Keep its species too, and return that."""
    return min(abs(length - bill) for length, _ in stored)


def takes_the_farthest(bill: float, stored: list[tuple[float, str]]) -> str:
    """You pick the bird with the largest gap. The nearest bird has the smallest gap."""
    return max(stored, key=lambda bird: abs(bird[0] - bill))[1]


def memories(random: Random) -> Iterator[tuple[float, list[tuple[float, str]]]]:
    yield 45, [(38, "Adelie"), (47, "Gentoo")]
    yield 40, [(49, "Chinstrap"), (38, "Adelie")]
    yield 38, [(39, "Gentoo"), (38, "Adelie")]
    yield 59, [(33, "Adelie"), (41, "Gentoo")]
    yield 40.4, [(40.1, "Adelie"), (40.5, "Gentoo")]
    yield 40, [(39, "Adelie"), (50, "Chinstrap"), (45, "Gentoo"), (55, "Adelie")]
    for count in (3, 3, 4, 5, 6, 6, 8, 8):
        lengths = (34 + random.permutation(22)[:count]).tolist()
        species = random.choice(["Adelie", "Chinstrap", "Gentoo"], count).tolist()
        # Stored bills are whole numbers, so a query ending in .2 is never halfway between two.
        yield int(random.integers(34, 56)) + 0.2, list(zip(lengths, species, strict=True))


recalling = Exercise(
    lazy,
    inputs=memories,
    mistakes=[
        forgets_abs,
        forgets_abs_the_other_way,
        returns_the_pair,
        stops_at_the_first,
        stops_at_the_last,
        returns_the_gap,
        takes_the_farthest,
    ],
    hints=[
        "Loop with `for length, species in stored:`. The gap to the query is `abs(length - bill)`.",
        "Keep the smallest gap so far and its species in two variables. Start the gap at "
        '`float("inf")`, which is larger than any number.',
    ],
    takeaway="`eager` needs no stored birds and has no loop. `lazy` looks at every stored bird "
    "for every query.",
)


def fewest_leaves(goal: float) -> int:
    train_X, train_y = datasets.islands(200)
    test_X, test_y = datasets.islands(2000, seed=1)
    for leaves in range(2, 31):
        grown = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(train_X, train_y)
        if grown.score(test_X, test_y) >= goal:
            break
    return leaves


def scores_the_training_rows(goal: float) -> int:
    """That tree reaches the goal only on its training rows. Score it on the new spots."""
    X, y = datasets.islands(200)
    trees = (DecisionTreeClassifier(max_leaf_nodes=size, random_state=0) for size in range(2, 31))
    return int(next(t for t in trees if t.fit(X, y).score(X, y) >= goal).max_leaf_nodes)


def one_too_many(goal: float) -> int:
    """That tree is accurate enough, but a smaller tree is also accurate enough."""
    return fewest_leaves(goal) + 1


def one_too_few(goal: float) -> int:
    """That tree's accuracy is a little too low. Print each accuracy without rounding it."""
    return fewest_leaves(goal) - 1


growing = Calculation(
    fewest_leaves,
    prompt="What is the smallest number of leaves with which the tree gets at least {goal:.0%} "
    "of the new spots right?",
    given={"goal": 0.85},
    vary=lambda random: {"goal": int(random.integers(77, 89)) / 100},
    mistakes=[scores_the_training_rows, one_too_many, one_too_few],
    hints=[
        "Copy the line that makes `small_tree` into the loop, with `leaves` in place of the 8.",
        "Then add `print(leaves, small_tree.score(spots_X, spots_y))`. Find the first line where "
        "the accuracy is high enough.",
    ],
    takeaway="With any number of leaves, the tree is less accurate than kNN here. Its regions are "
    "rectangles, and the islands are round.",
)


def break_even(fit_s: float, tree_ms: float, knn_ms: float) -> float:
    return fit_s * 1000 / (knn_ms - tree_ms)


def mixes_the_units(fit_s: float, tree_ms: float, knn_ms: float) -> float:
    """One time is in seconds and the others are in milliseconds. One second is 1,000 ms."""
    return fit_s / (knn_ms - tree_ms)


def tree_answers_for_free(fit_s: float, tree_ms: float, knn_ms: float) -> float:
    """The tree also takes time for each query. Use the difference between the two query times."""
    return fit_s * 1000 / knn_ms


def adds_the_query_times(fit_s: float, tree_ms: float, knn_ms: float) -> float:
    """You added the two times per query. The tree saves only their difference on each query."""
    return fit_s * 1000 / (knn_ms + tree_ms)


def other_costs(random: Random) -> dict[str, Any]:
    tree_ms, saving = int(random.integers(1, 4)), int(random.choice([10, 20, 25, 40, 50]))
    return {
        "fit_s": int(random.integers(2, 20)) * 10,
        "tree_ms": tree_ms,
        "knn_ms": tree_ms + saving,
    }


paying = Calculation(
    break_even,
    prompt="On a large table, a tree takes {fit_s} seconds to fit, and then {tree_ms} ms per "
    "query. kNN takes no time to fit, and {knn_ms} ms per query. Here ms means milliseconds. "
    "After how many queries have both methods used the same total time?",
    given={"fit_s": 60, "tree_ms": 1, "knn_ms": 21},
    vary=other_costs,
    tolerance=1.01,
    mistakes=[mixes_the_units, tree_answers_for_free, adds_the_query_times],
    hints=[
        "Before the first query, the tree has already used its fitting time. How much time does "
        "it save on each query, compared with kNN?",
        "Divide the fitting time, in milliseconds, by the time that the tree saves per query.",
    ],
    takeaway="With fewer queries, kNN takes less time in total. With more, the tree takes less.",
)

model_answer = ModelAnswer(
    "Use kNN in the museum. A new bird only has to be stored. With ten queries a week, slow "
    "predictions are not a problem.",
    "kNN also keeps the rare forms, which a small tree would forget.",
    "Use a tree in the app. It can be fitted once, on another computer. It needs little memory "
    "because it keeps no rows, and it answers after a few questions.",
)
