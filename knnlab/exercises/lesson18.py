"""Lesson 18: word counts, TF-IDF, embeddings and search by meaning."""

from collections.abc import Iterator, Sequence
from math import log, sqrt
from typing import Any

import numpy as np

from knnlab import datasets
from knnlab.core.table import Array
from knnlab.exercises.checker import Calculation, Challenge, Exercise, Random
from knnlab.exercises.question import ModelAnswer, Question, right, wrong

Counts = Sequence[float]
Rows = Sequence[Sequence[float]]
WORDS = ("dog", "cat", "young", "wild")
WRONGLY_ANSWERED = "a drink without alcohol"

shared_words = Question(
    "We rank the definitions by the words that they share with “someone who fixes teeth”. Where "
    "will the definition of “dentist” be?",
    wrong(
        "First, since it means the same",
        "It does mean the same, but this search sees only words. Which words do the two share?",
    ),
    wrong(
        "Among the first ten, since “dentistry” is close to “teeth”",
        "You know that those words are related. To this search, two words are either equal or "
        "different.",
    ),
    right(
        "Nowhere, since it shares no word with the query",
        "“Person” is not “someone”, and “dentistry” is not “teeth”. Even “someone who bets” is "
        "nearer.",
    ),
)

without_alcohol = Question(
    "You search by meaning for “a drink without alcohol”. The dictionary has both “lemonade” and "
    "“cocktail”. What comes first?",
    wrong(
        "“Lemonade”, since the model understands “without”",
        "The word “without” moves the embedding only a little. The other words set the topic.",
    ),
    right(
        "“Cocktail”, since the query is about drinks and alcohol",
        "An embedding mostly records what a text is about. A text and its opposite are about the "
        "same things, so they are close together.",
    ),
    wrong(
        "Nothing, since no definition says exactly that",
        "A search for neighbors never comes back empty. Some row is always the nearest.",
    ),
)


def cosine_similarity(x: Counts, q: Counts) -> float:
    dot_product = sum(one * other for one, other in zip(x, q, strict=True))
    return dot_product / (sum(n**2 for n in x) ** 0.5 * sum(n**2 for n in q) ** 0.5)


def stops_at_the_dot_product(x: Counts, q: Counts) -> float:
    """That is the dot product. Now divide it by the length of each row."""
    return float(np.dot(x, q))


def divides_by_word_counts(x: Counts, q: Counts) -> float:
    """A row's length is not its number of words. Square the counts, add them, and take the root."""
    return float(np.dot(x, q) / (sum(x) * sum(q)))


def forgets_the_roots(x: Counts, q: Counts) -> float:
    """You divided by the sums of squares. A row's length is the square root of that sum."""
    return float(np.dot(x, q) / (np.dot(x, x) * np.dot(q, q)))


def forgets_the_squares(x: Counts, q: Counts) -> float:
    """For a row's length, square each count before you add. That matters for counts above 1."""
    return float(np.dot(x, q) / sqrt(sum(x) * sum(q)))


def counts_each_word_once(x: Counts, q: Counts) -> float:
    """You counted each word once. A word that occurs twice gets a 2 in its column."""
    return cosine_similarity([min(n, 1) for n in x], [min(n, 1) for n in q])


def gives_the_distance(x: Counts, q: Counts) -> float:
    """That is the cosine distance. The similarity is the cosine itself, not 1 minus the cosine."""
    return 1 - cosine_similarity(x, q)


def describe_texts(x: list[int], q: list[int]) -> str:
    text, query = (" ".join(np.repeat(WORDS, counts)) for counts in (x, q))
    return (
        f"A made-up text is “{text}”, and the query is “{query}”. Count the words, and work out "
        "the cosine similarity of the two rows, to two decimals."
    )


def other_counts(random: Random) -> dict[str, Any]:
    x, q = (random.permutation([0, *random.integers(1, 4, 3)]).tolist() for _ in range(2))
    return {"x": x, "q": q}


two_texts = Calculation(
    cosine_similarity,
    prompt=describe_texts,
    given={"x": [2, 1, 0, 2], "q": [3, 0, 1, 0]},
    vary=other_counts,
    tolerance=0.0051,
    mistakes=[
        stops_at_the_dot_product,
        divides_by_word_counts,
        forgets_the_roots,
        forgets_the_squares,
        counts_each_word_once,
        gives_the_distance,
    ],
    hints=[
        "Make a column for each of the four words, and a row of counts for each of the two texts.",
        "Multiply the two counts in each column, and add. Then divide by both lengths.",
    ],
)


def idf(word: str, texts: Sequence[str]) -> float:
    with_word = sum(word in text.split() for text in texts)
    return np.log(len(texts) / with_word)


def counts_every_use(word: str, texts: Sequence[str]) -> float:
    """You counted every use of the word. A text counts once, however often it has the word."""
    return log(len(texts) / " ".join(texts).split().count(word))


def looks_inside_words(word: str, texts: Sequence[str]) -> float:
    """`"cat" in "cattle"` is true. Look for the word in `text.split()`, not in the text itself."""
    return log(len(texts) / sum(word in text for text in texts))


def forgets_the_logarithm(word: str, texts: Sequence[str]) -> float:
    """The fraction is right. Now take its logarithm, with `np.log`."""
    return float(np.exp(idf(word, texts)))


def turns_the_fraction_over(word: str, texts: Sequence[str]) -> float:
    """Your fraction is upside down. The number of all texts goes on top."""
    return -idf(word, texts)


def uses_base_ten(word: str, texts: Sequence[str]) -> float:
    """That is the logarithm to base 10. Use the natural logarithm, `np.log`."""
    return idf(word, texts) / log(10)


def uses_base_two(word: str, texts: Sequence[str]) -> float:
    """That is the logarithm to base 2. Use the natural logarithm, `np.log`."""
    return idf(word, texts) / log(2)


def counts_equal_texts_once(word: str, texts: Sequence[str]) -> float:
    """You count equal texts only once. Every text in the list counts, so do not put the texts in
    a set."""
    different_texts = set(texts)
    return log(len(texts) / sum(word in text.split() for text in different_texts))


def words_and_texts(random: Random) -> Iterator[tuple[str, list[str]]]:
    yield "cat", ["young cat", "young dog"]
    yield "cat", ["cat eats cat food", "dog"]
    yield "cat", ["wild cat", "wild cattle"]
    yield "cat", ["cat", "wildcat", "young dog"]
    yield "cat", ["wild cat", "wild cat", "young dog"]
    yield "cat", ["young cat", "wild cat"]
    for count in (3, 5, 8):
        texts = [" ".join(random.choice([*WORDS, "cattle", "dogs"], 3)) for _ in range(count)]
        yield texts[0].split()[0], texts


rarity = Exercise(
    idf,
    inputs=words_and_texts,
    mistakes=[
        counts_every_use,
        looks_inside_words,
        forgets_the_logarithm,
        turns_the_fraction_over,
        uses_base_ten,
        uses_base_two,
        counts_equal_texts_once,
    ],
    hints=[
        "First count the texts for which `word in text.split()` is true.",
        "Divide `len(texts)` by that count, and pass the result to `np.log`.",
    ],
    takeaway="Like lesson 07's gain, this is a feature weight. But it needs no classes.",
)


def search(rows: Rows, query: Sequence[float], k: int) -> Array:
    lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(query)
    similarities = np.dot(rows, query) / lengths
    return np.argsort(-similarities)[:k]


def takes_the_least_similar(rows: Rows, query: Sequence[float], k: int) -> Array:
    """Those are the least similar rows. To start with the largest, sort `-similarities`."""
    return search(rows, query, len(rows))[::-1][:k]


def puts_the_best_last(rows: Rows, query: Sequence[float], k: int) -> Array:
    """Those are the right rows, but the most similar one must come first."""
    return search(rows, query, k)[::-1]


def ignores_the_lengths(rows: Rows, query: Sequence[float], k: int) -> Array:
    """You ranked by the dot product, so long rows win. Divide by each row's length (`axis=1`)."""
    return np.argsort(-np.dot(rows, query))[:k]


def measures_a_straight_line(rows: Rows, query: Sequence[float], k: int) -> Array:
    """You ranked by Euclidean distance. Cosine compares only the directions of the rows."""
    return np.argsort(np.linalg.norm(np.subtract(rows, query), axis=1))[:k]


def returns_similarities(rows: Rows, query: Sequence[float], k: int) -> list[float]:
    """Those are the similarities. Return the positions of the rows, which `np.argsort` gives."""
    return [cosine_similarity(rows[i], query) for i in search(rows, query, k)]


def returns_the_rows(rows: Rows, query: Sequence[float], k: int) -> Array:
    """Those are the right rows. Return their positions, and not the rows themselves."""
    return np.asarray(rows)[search(rows, query, k)]


def drops_the_sign(rows: Rows, query: Sequence[float], k: int) -> Array:
    """You ranked by the size of the similarity, without its sign. A row that points away from the
    query has a negative similarity, and comes last."""
    similarities = [cosine_similarity(row, query) for row in rows]
    return np.argsort(-np.abs(similarities))[:k]


def rows_and_queries(random: Random) -> Iterator[tuple[Array, Array, int]]:
    yield np.array([[0.0, 1], [9, 9], [1, 0]]), np.array([4.0, 1]), 2
    yield np.array([[1.0, 0], [3, 3]]), np.array([3.0, 2]), 1
    yield np.array([[-3.0, 1], [20, 1], [-1, 2], [30, 1]]), np.array([1.0, 0]), 4
    # The task does not say how to order equal rows, so these two are not among the first k.
    yield np.array([[0.0, 1], [0, 1], [1, 0], [-1, 1]]), np.array([4.0, 0]), 1
    for count, columns, k in [(4, 2, 1), (6, 3, 3), (9, 4, 4), (12, 5, 5)]:
        lengths = random.uniform(0.5, 5, (count, 1))
        rows = (lengths * random.normal(size=(count, columns))).round(3)
        yield rows, random.normal(size=columns).round(3), k


searching = Exercise(
    search,
    inputs=rows_and_queries,
    without=["KNNClassifier", "KNNRegressor"],
    mistakes=[
        takes_the_least_similar,
        puts_the_best_last,
        ignores_the_lengths,
        measures_a_straight_line,
        returns_similarities,
        returns_the_rows,
        drops_the_sign,
    ],
    hints=[
        "Divide `rows @ query` by the lengths of the rows, and by the length of the query.",
        "`np.argsort(-similarities)` lists the positions from the most similar to the least.",
    ],
    takeaway="That is the central operation of a vector database.",
)


def right_but_less_similar() -> str:
    return "it tells you how hot it is"


def _first_result(query: str) -> tuple[Any, float]:
    similarities = datasets.definition_embeddings() @ datasets.query_embeddings().loc[query]
    return similarities.idxmax(), similarities.max()


def why_not_below(query: str) -> str | None:
    intended = datasets.descriptions()
    spellings = {known.lower(): known for known in datasets.query_embeddings().index}
    if not isinstance(query, str) or query.strip().lower() not in spellings:
        return 'Copy a whole query from the menu, and put it in quotes, as in `"a baby cat"`.'
    query = spellings[query.strip().lower()]
    if query not in intended:
        return "That query has no intended word. Choose one for which the explorer shows a ✓."
    (word, similarity), (_, bar) = _first_result(query), _first_result(WRONGLY_ANSWERED)
    if word != intended[query]:
        return f"By meaning, “{word}” is first there, but “{intended[query]}” was intended."
    if round(similarity, 2) > round(bar, 2):
        return f"“{word}” is right, but its similarity of {similarity:.2f} is above {bar:.2f}."
    return None


no_threshold = Challenge(
    right_but_less_similar,
    objection=why_not_below,
    hints=[
        "Look only at the right-hand list. You need a ✓ in its first line, and a short bar.",
        "Try queries that share no word with their answer. Two are among the first seven.",
    ],
    takeaway="Any threshold that rejects the cocktail also rejects this right answer.",
)

model_answer = ModelAnswer(
    "The question and the page are about the same things: this medicine and children. The word "
    "“not” changes an embedding only a little, so a high similarity does not say whether the "
    "answer is yes or no.",
    "Some page is always the nearest, even when no page holds the answer. A threshold helps only "
    "in part, because right and wrong results have overlapping similarities.",
    "Someone, or a language model, must read the retrieved pages, and must be allowed to say that "
    "they do not hold the answer. The pages should be shown with the answer.",
    "To test it, collect real questions whose right page is known, and some that no page answers. "
    "Count how often the right page is among the first k, and compare with TF-IDF.",
)
