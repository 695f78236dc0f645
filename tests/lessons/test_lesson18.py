import numpy as np
import pytest
from lesson_steps import walk
from lesson_tools import assert_judged
from scipy.spatial.distance import cdist, cosine
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from knnlab import datasets, explorers
from knnlab.exercises import lesson18 as ex

DEFINITIONS, _ = datasets.definitions()
EMBEDDINGS, QUERIES = datasets.definition_embeddings(), datasets.query_embeddings()


def first_five(query):
    distances = cdist(QUERIES.loc[[query]], EMBEDDINGS, "cosine")[0]
    return EMBEDDINGS.index[distances.argsort()[:5]].tolist()


def test_the_steps_of_the_two_searches():
    assert "is first at 0.58, and “dentist” is not found at all" in explorers.text_search().caption
    _, (weighted,), (thankful,), (elbow, umbrella) = walk("18", 0)
    assert "“dentist” is not found at all." in weighted and weighted.endswith("is number 5.")
    assert "“gratitude” is not found at all. By meaning, “gratitude” is first" in thankful
    assert elbow.startswith("By shared words, “elbow” is first") and elbow.endswith("number 9.")
    assert "“umbrella” is not found at all" in umbrella
    assert "umbrella" not in first_five("it keeps you dry in the rain")
    assert DEFINITIONS["umbrella"] == "a lightweight handheld collapsible canopy"


def test_the_steps_of_similar_but_not_true():
    (without,), (dog, man), _ = walk("18", 1)
    assert without.endswith("By meaning, “cocktail” is first at 0.68.")
    assert "lemonade" in DEFINITIONS and "lemonade" not in first_five("a drink without alcohol")
    assert dog.partition("By meaning")[0] == man.partition("By meaning")[0]
    assert first_five("a drink without alcohol")[1] == "liquor"
    assert DEFINITIONS["liquor"].startswith("an alcoholic beverage")
    usual, unusual = first_five("a dog bites a man"), first_five("a man bites a dog")
    assert usual != unusual and usual[:2] == unusual[:2]
    assert not DEFINITIONS.str.contains("Canberra|time machine|time travel|smartphone").any()


def test_the_typed_steps_work_without_the_model():
    explorer = explorers.typed_search("physician")
    assert "By meaning, “doctor” is first" in explorer.caption
    assert "nothing is found. By meaning, “cellphone”" in explorer.set(query="smartphone").caption
    assert "“puppy” is first at 1.00" in explorer.set(query="young dog").caption
    assert "without the model" in explorer.caption


def test_a_query_that_is_not_in_the_menu_is_refused():
    with pytest.raises(ValueError, match="typed_search"):
        explorers.text_search("my own words")


def test_the_similarities_by_hand():
    texts = ["someone who fixes teeth", "someone who bets", "used to clean teeth"]
    rows = TfidfVectorizer(use_idf=False).fit_transform(texts)
    assert cosine_similarity(rows)[0] == pytest.approx([1, 0.58, 0.25], abs=0.005)
    assert "pickpocket" in first_five("someone who steals things")


def test_cosine_similarity():
    assert_judged(ex.two_texts, correct=[0.63, 2 / 10**0.5], wrong=[0.37, 6, 0.41, 0.3])


def test_idf():
    def by_scikit_learn(word, texts):
        fitted = TfidfVectorizer(smooth_idf=False).fit(texts)
        return fitted.idf_[fitted.vocabulary_[word]] - 1

    assert_judged(
        ex.rarity,
        correct=[by_scikit_learn, lambda w, ts: -np.log(np.mean([w in t.split() for t in ts]))],
        wrong=[lambda w, ts: np.log(len(ts)), lambda w, ts: by_scikit_learn(w, ts) + 1],
    )


def test_search():
    assert_judged(
        ex.searching,
        correct=[
            lambda rows, q, k: sorted(range(len(rows)), key=lambda i: cosine(rows[i], q))[:k],
            lambda rows, q, k: (rows @ q / np.linalg.norm(rows, axis=1)).argsort()[::-1][:k],
        ],
        wrong=[
            lambda rows, q, k: np.argsort(-(rows @ q) / np.linalg.norm(rows))[:k],
            lambda rows, q, k: sorted(ex.search(rows, q, k)),
            lambda rows, q, k: ex.search(rows, q, len(rows)),
        ],
    )


def test_repeated_texts_and_close_or_negative_similarities_are_tried():
    def by_the_end_of_a_word(word, texts):
        return np.log(len(texts) / sum(f"{word} " in f"{text} " for text in texts))

    def rounds_the_similarities(rows, query, k):
        return np.argsort([round(cosine(row, query), 2) for row in rows])[:k]

    def keeps_only_positive_ones(rows, query, k):
        return [i for i in ex.search(rows, query, k) if np.dot(rows[i], query) > 0]

    assert_judged(
        ex.rarity, correct=[], wrong=[by_the_end_of_a_word, lambda w, ts: ex.idf(w, set(ts))]
    )
    assert_judged(
        ex.searching, correct=[], wrong=[rounds_the_similarities, keeps_only_positive_ones]
    )


def test_right_but_less_similar():
    easy = ["it tells you how hot it is", "having nothing interesting to do"]
    assert set(easy) <= set(QUERIES.index[:7])
    assert_judged(
        ex.no_threshold,
        correct=[*easy, " A green spot with water in the desert"],
        wrong=["a baby cat", "it keeps you dry in the rain", "smartphone", "thermometer", 0.46],
    )
