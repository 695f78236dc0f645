"""One query, with its nearest definitions by shared words and by meaning side by side."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from math import hypot, log
from typing import Any

import numpy as np
from matplotlib.transforms import Bbox
from sklearn.feature_extraction.text import TfidfVectorizer

from knnlab import datasets
from knnlab.core.table import Array
from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.plots import search_results
from knnlab.plots.picture import panels
from knnlab.plots.search_results import ROWS, Found
from knnlab.plots.stand_ins import StandIns

Encode = Callable[[str], Array]
MOST_NAMED = 5  # of the unknown words, in a caption


def text_search(query: str = "someone who fixes teeth") -> Explorer:
    """Search the bundled definitions with a menu of ready-made queries, starting at this one."""
    ready = datasets.query_embeddings().index
    if query not in ready:
        raise ValueError(
            f"{query!r} is not a ready-made query. Use explorers.typed_search for any other text."
        )
    return TextSearch(controls.choice("Query", ready, query), encoder=None)


def typed_search(query: str, encoder: Encode | None = None) -> Explorer:
    """Search them with any text. `encoder` is what `datasets.load_encoder()` returned."""
    return TextSearch(controls.text("Query", query, width=400), encoder)


class TextSearch(Explorer):
    def __init__(self, query: Any, encoder: Encode | None) -> None:
        self.texts, self.encoder = datasets.definitions()[0], encoder
        self.embeddings = datasets.definition_embeddings().to_numpy()
        self.ready, self.wanted = datasets.query_embeddings(), datasets.descriptions()
        (self.ax,) = panels(size=(820, 395))
        super().__init__(
            self.ax,
            alt="A query's five nearest definitions by shared words, and its five by meaning.",
            query=query,
            idf=controls.choice("Word weights", {"all equal": False, "TF-IDF": True}),
        )

    def parts(self) -> list[Bbox]:
        return self.figure.bbox.splitx(0.5)

    def draw_scene(self) -> None:
        search_results.set_up(self.ax, ["By shared words", "By meaning"])

    def draw(self) -> str:
        query = self["query"].strip()
        if not query:
            return "Type a word or a sentence into the box."
        stand_ins = StandIns(query)
        search_results.query_line(self.ax, stand_ins.replace(query))
        found = f"By shared words, {self._by_words(query)}. By meaning, {self._by_meaning(query)}."
        return self._unknown_note(query) + found + stand_ins.note()

    def _unknown_note(self, query: str) -> str:
        unknown = [f"“{word}”" for word in _bags(self["idf"]).unknown_words(query)]
        if not unknown:
            return ""
        if len(unknown) > MOST_NAMED:
            unknown[MOST_NAMED:] = ["some other words of the query"]
        return f"No definition uses {' or '.join(unknown)}. "

    def _by_words(self, query: str) -> str:
        similarities = _bags(self["idf"]).similarities(query)
        if not similarities.any():
            search_results.message(self.ax, 0, "No definition shares a word with this query.")
            return "nothing is found"
        return self._list(0, query, np.where(similarities > 0, similarities, -np.inf))

    def _by_meaning(self, query: str) -> str:
        if query in self.ready.index:
            return self._list(1, query, self.embeddings @ self.ready.loc[query].to_numpy())
        if self.encoder is None:
            search_results.message(self.ax, 1, "A new query needs the model, which is not loaded.")
            return "only ready-made queries can be searched without the model"
        return self._list(1, query, self.embeddings @ self.encoder(query))

    def _list(self, side: int, query: str, similarities: Array) -> str:
        """Draw the nearest texts. Say where the wanted word is, or else which word is first."""
        order = np.argsort(-similarities.round(9), kind="stable")
        order = order[np.isfinite(similarities[order])]
        names, wanted = self.texts.index[order], self.wanted.get(query)
        found = [
            Found(name, text, similarity, self._shared(query, text), name == wanted)
            for (name, text), similarity in zip(
                self.texts.iloc[order[:ROWS]].items(), similarities[order[:ROWS]], strict=True
            )
        ]
        search_results.column(self.ax, side, found)
        first = f"“{names[0]}” is first at {found[0].similarity:.2f}"
        if wanted in (None, names[0]):
            return first + (", as intended" if wanted else "")
        place = f"number {names.get_loc(wanted) + 1:,}" if wanted in names else "not found at all"
        return f"{first}, and “{wanted}” is {place}"

    def _shared(self, query: str, text: str) -> str:
        """A long note is cut short, so the words that say the most come first."""
        shared = _bags(self["idf"]).shared_words(query, text)
        return f"shares: {', '.join(shared)}" if shared else "shares no word"


class BagsOfWords:
    """Texts as rows of word counts, with or without IDF weights."""

    def __init__(self, texts: Any, idf: bool) -> None:
        vectorizer = TfidfVectorizer(use_idf=idf)
        self.rows = vectorizer.fit_transform(texts)  # each has length 1
        self.words_of, self.columns = vectorizer.build_analyzer(), vectorizer.vocabulary_
        self.texts_with = Counter(word for text in texts for word in set(self.words_of(text)))
        self.idf = idf

    def weight(self, word: str) -> float:
        """scikit-learn's IDF, which is also defined for a word that is in no text."""
        if not self.idf:
            return 1
        n = self.rows.shape[0]
        return 1 + log((1 + n) / (1 + self.texts_with[word]))

    def similarities(self, query: str) -> Array:
        """The cosine similarity of each text to the query.

        An unknown word adds nothing to a dot product, but it does add to the query's length.
        """
        counts = Counter(self.words_of(query))
        values = {word: count * self.weight(word) for word, count in counts.items()}
        length = hypot(*values.values())
        row = np.zeros(len(self.columns))
        for word, value in values.items():
            if word in self.columns:
                row[self.columns[word]] = value / length
        return self.rows @ row

    def unknown_words(self, query: str) -> list[str]:
        return [word for word in dict.fromkeys(self.words_of(query)) if word not in self.columns]

    def shared_words(self, query: str, text: str) -> list[str]:
        """The words that both have, the rarest first."""
        shared = set(self.words_of(query)) & set(self.words_of(text))
        return sorted(shared, key=lambda word: (self.texts_with[word], word))


@cache
def _bags(idf: bool) -> BagsOfWords:
    return BagsOfWords(datasets.definitions()[0], idf)
