"""Lesson 11: learning feature weights."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from knnlab import datasets, tuning
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong
from knnlab.predictors import KNNClassifier

Weights = list[float]
Error = Callable[[Weights], float]
Moves = list[tuple[int, float]]

same_error = Question(
    "Three features have the weights (1, 2, 4). Which of these weights must give the same error, "
    "so that trying them would waste a trial?",
    wrong(
        "(2, 3, 5)",
        "Adding 1 changes the ratios. The last weight was 4 times the first, and now it is 2.5 "
        "times the first.",
    ),
    right(
        "(1/4, 1/2, 1)",
        "Only the ratios matter. Every distance shrinks by the same factor, so the same birds "
        "are nearest.",
    ),
    wrong(
        "(1, 4, 16)",
        "The weights keep their order, but their ratios change. The last feature now counts much "
        "more, so other birds may be nearest.",
    ),
)

stuck = Question(
    "Hill climbing has tried every possible move, and each one raises the error. What do you know?",
    wrong(
        "No other weights have a lower cross-validated error",
        "Only the weights one move away were tried. Two moves away, the error may be lower again.",
    ),
    wrong(
        "The noise columns have reached their smallest weight",
        "That does not follow. On these particular birds, a little noise may lower the error by "
        "chance.",
    ),
    right(
        "Any better weights are two or more moves away",
        "This is called a local minimum. Its error may be the lowest of all, but the search "
        "cannot know that.",
    ),
)

perfect_score = Question(
    "On 25 birds, a search finds weights with a cross-validated error of 0. What do you expect "
    "on new birds?",
    right(
        "It may well be 10% or more, since the search chose the weights by that error",
        "Among a hundred sets of weights, some fit these 25 birds by chance. The search chooses "
        "exactly those.",
    ),
    wrong(
        "About 0: no bird was ever predicted by a model that stored it",
        "That is true of each single trial. But all 25 birds were used to choose the best trial.",
    ),
    wrong(
        "At most 4%: chance can hide one error in 25 birds, but no more",
        "The search can choose among billions of combinations. Some of them get several birds "
        "right by chance.",
    ),
)


@dataclass
class Bowl:
    """A made-up error, lowest at `best`. It is shown as the function that it stands for."""

    best: list[int]

    def __call__(self, weights: Weights) -> float:
        return sum(abs(w - best) for w, best in zip(weights, self.best, strict=True))

    def __repr__(self) -> str:
        return "lambda w: " + " + ".join(f"abs(w[{j}] - {b})" for j, b in enumerate(self.best))


def climb(error: Error, weights: Weights, moves: Moves) -> Weights:
    for j, factor in moves:
        candidate = list(weights)
        candidate[j] *= factor
        if error(candidate) <= error(weights):
            weights = candidate
    return weights


def takes_every_move(error: Error, weights: Weights, moves: Moves) -> Weights:
    """You also keep the moves that raise the error. Try each move on a copy of the weights.
    `candidate = weights` does not make a copy, but `list(weights)` does."""
    return climb(lambda _: 0, weights, moves)


def climbs_upward(error: Error, weights: Weights, moves: Moves) -> Weights:
    """You keep the moves that raise the error. The method is called climbing, but here the error
    should go down."""
    return climb(lambda w: -error(w), weights, moves)


def compares_with_the_start(error: Error, weights: Weights, moves: Moves) -> Weights:
    """You compare each move with the error at the start. Compare it with the error of the current
    weights."""
    return climb(lambda w: max(error(w), error(weights)), weights, moves)


def refuses_level_moves(error: Error, weights: Weights, moves: Moves) -> Weights:
    """Also keep a move when the error stays the same. Otherwise the search cannot cross a flat
    area."""
    for move in moves:
        weights = min(weights, climb(error, weights, [move]), key=error)
    return weights


def adds_the_factor(error: Error, weights: Weights, moves: Moves) -> Weights:
    """You add the factor to the weight. A move multiplies by it."""
    for j, factor in moves:
        weights = climb(error, weights, [(j, 1 + factor / weights[j])])
    return weights


def stops_at_a_bad_move(error: Error, weights: Weights, moves: Moves) -> Weights:
    """You stop at the first move that raises the error. Skip that move, and try the next one."""
    for move in moves:
        moved = climb(error, weights, [move])
        if moved is weights:
            break
        weights = moved
    return weights


def stops_after_one_move(error: Error, weights: Weights, moves: Moves) -> Weights:
    """You try only the first move. Put `return` after the loop, and not inside it."""
    return climb(error, weights, moves[:1])


def slopes(random: Random) -> Iterator[tuple[Error, Weights, Moves]]:
    yield Bowl([4, 1]), [1.0, 1.0], [(0, 2), (1, 2)]
    yield Bowl([3, 1]), [2.0, 1.0], [(0, 2)]
    yield Bowl([4, 1]), [1.0, 1.0], [(0, 4), (1, 2)]
    yield Bowl([4, 1]), [1.0, 1.0], [(0, 2), (0, 2)]  # the same move twice
    yield Bowl([3, 1]), [1.0, 1.0], [(0, 4), (0, 2)]  # the order of the moves matters
    yield Bowl([1, 1]), [1.0, 4.0], [(0, 2), (1, 0.25)]  # a good move after a bad one
    for count in (3, 5, 8, 12):
        moves = [(int(random.integers(3)), random.choice([0.5, 2, 4]).item()) for _ in range(count)]
        yield Bowl(random.integers(1, 9, 3).tolist()), [1.0, 1.0, 1.0], moves


climbing = Exercise(
    climb,
    inputs=slopes,
    mistakes=[
        takes_every_move,
        climbs_upward,
        compares_with_the_start,
        refuses_level_moves,
        adds_the_factor,
        stops_at_a_bad_move,
        stops_after_one_move,
    ],
    hints=[
        "Loop with `for j, factor in moves`. Each time, make a candidate, and compare two errors.",
        "`candidate = list(weights)` makes a copy. Multiply `candidate[j]` by the factor, and set "
        "`weights = candidate` if its error is not higher.",
    ],
    takeaway="`tuning.hill_climbing` is this loop, with the moves drawn at random.",
)


def chances(current: float, candidate: float, hot: float, cold: float) -> list[float]:
    rise = candidate - current
    return [math.exp(-rise / hot), math.exp(-rise / cold)]


def uses_the_error_itself(current: float, candidate: float, hot: float, cold: float) -> list[float]:
    """You divided the new error by T. Divide the rise instead: the new error minus the current
    error."""
    return chances(0, candidate, hot, cold)


def loses_the_minus(current: float, candidate: float, hot: float, cold: float) -> list[float]:
    """A probability cannot be above 1. Look at the sign in the exponent."""
    return chances(candidate, current, hot, cold)


def multiplies(current: float, candidate: float, hot: float, cold: float) -> list[float]:
    """You multiplied by the temperature. Divide by it."""
    return chances(current, candidate, 1 / hot, 1 / cold)


def gives_the_chance_to_stay(
    current: float, candidate: float, hot: float, cold: float
) -> list[float]:
    """Those are the probabilities of rejecting the move. The formula already gives the probability
    of accepting it."""
    return [1 - chance for chance in chances(current, candidate, hot, cold)]


def other_errors(random: Random) -> dict[str, Any]:
    current, rise, hot = random.integers([8, 1, 5], [20, 4, 10]).tolist()
    errors = {"current": current / 100, "candidate": (current + rise) / 100}
    return errors | {"hot": hot / 100, "cold": random.choice([0.01, 0.02]).item()}


cooling = Calculation(
    chances,
    prompt="The current weights have an error of {current}, and a move would raise it to "
    "{candidate}. What is the probability that annealing accepts this move at $T = {hot}$? What "
    "is it at $T = {cold}$? Give two numbers from 0 to 1, with two decimals.",
    given={"current": 0.12, "candidate": 0.15, "hot": 0.06, "cold": 0.01},
    vary=other_errors,
    tolerance=0.0051,
    mistakes=[uses_the_error_itself, loses_the_minus, multiplies, gives_the_chance_to_stay],
    hints=[
        "First find the rise: the new error minus the current error.",
        "`math.exp(-rise / T)` gives the probability. Compute it once for each temperature.",
    ],
    takeaway="The search accepts the same bad move more often at a high temperature than at a low "
    "one.",
)


def child(mother: Weights, father: Weights, coins: list[bool]) -> Weights:
    return [mother[j] if coins[j] else father[j] for j in range(len(coins))]


def swaps_the_parents(mother: Weights, father: Weights, coins: list[bool]) -> Weights:
    """You swapped the two parents. `True` chooses the mother's weight."""
    return child(father, mother, coins)


def averages(mother: Weights, father: Weights, coins: list[bool]) -> Weights:
    """You took the mean of the parents' weights. Copy each weight from one of the parents."""
    return [(a + b) / 2 for a, b in zip(mother, father, strict=True)]


def tosses_once(mother: Weights, father: Weights, coins: list[bool]) -> Weights:
    """Your child is a copy of one parent. Each feature has a coin of its own."""
    return mother if coins[0] else father


def copies_the_mother(mother: Weights, father: Weights, coins: list[bool]) -> Weights:
    """Your child is always a copy of the mother. `if coins` is true for any list that is not empty.
    Test `coins[j]` instead."""
    return mother


def couples(random: Random) -> Iterator[tuple[Weights, Weights, list[bool]]]:
    yield [1.0, 0.25], [0.5, 1.0], [True, False]
    yield [1.0, 1.0, 0.5], [0.25, 0.25, 1.0], [False, True, True]  # equal weights, other coins
    for count in (3, 4, 6, 10):
        mother, father = (2.0 ** -random.integers(0, 5, (2, count))).tolist()
        yield mother, father, (random.random(count) < 0.5).tolist()


breeding = Exercise(
    child,
    inputs=couples,
    mistakes=[swaps_the_parents, averages, tosses_once, copies_the_mother],
    hints=[
        "Go through the positions `j`, and let `coins[j]` choose `mother[j]` or `father[j]`.",
        "`a if coin else b` makes one choice. `np.where(coins, mother, father)` makes them all.",
    ],
    takeaway="Suppose that each parent gives a small weight to a different noise column. Then "
    "their child can get both of these small weights.",
)

CONVINCING = 0.25


def team_objective() -> tuning.Objective:
    """Three-fold CV on 30 penguins that were put in two teams at random."""
    X, _ = datasets.penguins(["flipper length (mm)", "bill length (mm)"])
    birds = datasets.with_noise_columns(X, 8).iloc[::11].iloc[:30]
    teams = np.random.default_rng(0).permutation(["red", "blue"] * 15)
    return tuning.Objective(KNNClassifier(k=5), birds, teams, cv=3)


def lucky_weights() -> list[float]:
    """These are the weights that `tuning.annealing(teams, 200).best_weights` gives. Other searches
    find other weights that are right too."""
    return tuning.annealing(team_objective(), 200, quiet=True).best_weights.tolist()


def why_not_lucky(weights: Any) -> str | None:
    if isinstance(weights, tuning.History):
        return (
            "That is the whole history of a search. Give only its `.best_weights` as your answer."
        )
    if np.isscalar(weights):
        return (
            "That is one number. The answer is ten weights, such as the `.best_weights` of a "
            "search."
        )
    if (error := team_objective()(weights)) <= CONVINCING:
        return None
    return (
        f"Those weights have a CV error of {error:.0%}. Give a search more trials, or another seed."
    )


fooling = Challenge(
    lucky_weights,
    objection=why_not_lucky,
    hints=[
        "Run any of the three searches on `teams`, and take the result's `.best_weights`.",
        "`tuning.annealing(teams, 200)` makes 200 trials. With `seed=1`, it makes 200 different "
        "trials.",
    ],
    takeaway="For a new bird, these weights still predict the right team only half of the time. "
    "The whole improvement came from chance.",
)

model_answer = ModelAnswer(
    "All 40 patients were used to choose the weights, so the 2% was not measured on new rows. It "
    "is the lowest of 5,000 estimates, so it is probably too low.",
    "She has many weights, many trials and few rows. Then a search can reach a low CV error even "
    "when the features say nothing about the class.",
    "She should test the final weights on patients that the search never used. Or she can repeat "
    "the whole search in each round of a second cross-validation.",
    "She should compare that test error with the error of equal weights or gain ratio, on the "
    "same patients.",
)
