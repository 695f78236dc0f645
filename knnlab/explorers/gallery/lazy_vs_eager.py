"""A decision tree and kNN side by side, on rows that a click adds to."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from knnlab.core.table import Array
from knnlab.explorers import controls, stops
from knnlab.explorers.answers import AnswersByK
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import plane, trees
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, color
from knnlab.predictors import KNNClassifier

MOST_LEAVES, LARGEST_K = 30, 9
MOVES_THE_STAR = -1  # the other tools are the positions of the classes that they add


def lazy_vs_eager(X: Any, y: Any, leaves: int = 8) -> Explorer:
    """Compare a decision tree of up to `leaves` leaves with kNN, and click to add exceptions.

    X has two numeric columns. A click in either panel adds a row to both, or moves the query.
    """
    if leaves not in range(2, MOST_LEAVES + 1):
        raise ValueError(f"leaves must be a whole number from 2 to {MOST_LEAVES}, not {leaves!r}.")
    return TwoLearners(LabeledPoints(X, y), leaves)


class TwoLearners(Explorer):
    by_k: AnswersByK
    by_leaves: dict[int, tuple[Any, Array]]

    def __init__(self, data: LabeledPoints, leaves: int) -> None:
        self.data, self.grid = data, plane.grid(data.xy).to_numpy()
        self.ks, k = stops.for_k(1, LARGEST_K, len(data.xy))
        self.eager, self.lazy = panels(2, size=data.figure_size(430), sharey=True)
        sizes = {size: size for size in range(2, MOST_LEAVES + 1)} | {"any": 0}
        tools = {f"adds {name}": label for label, name in enumerate(data.classes)}
        rarest = int(np.bincount(data.labels).argmin())  # the likeliest to make an exception
        self._learn(data.xy, data.labels)
        self.by_k.prepare(self.ks)
        for size in sizes.values():
            self._tree(size)
        self.first_answers = self.by_k, self.by_leaves
        super().__init__(
            self.eager,
            alt="The same points twice: a tree cuts the plane into boxes, kNN follows the points.",
            pointers=[self.eager, self.lazy],
            leaves=controls.slider("Leaves", sizes, leaves, width=215),
            k=controls.slider("k", self.ks, k, width=170, between=int),
            tool=controls.choice("A click", tools | {"moves the star": MOVES_THE_STAR}, rarest),
        )

    def start(self) -> None:
        self.query = self.data.box.mean(axis=0)
        self.xy, self.labels = self.data.xy, self.data.labels
        self.by_k, self.by_leaves = self.first_answers

    def drags_query(self) -> bool:
        return self["tool"] == MOVES_THE_STAR

    def on_press(self, point: Array) -> None:
        if self.drags_query():
            self.query = point
        else:
            self._learn(np.vstack([self.xy, point]), np.append(self.labels, self["tool"]))

    def on_drag(self, point: Array) -> None:
        if self.drags_query():
            self.query = point

    def draw_scene(self) -> None:
        for ax, title in ((self.eager, "Eager: a decision tree"), (self.lazy, "Lazy: kNN")):
            self.data.set_up(ax)
            ax.set_title(title)
        self.lazy.set_ylabel("")

    def draw(self) -> str:
        tree, tree_answers = self._tree(self["leaves"])
        knn_answers = self.by_k[self["k"]]
        at_star = (
            tree.predict(self.query[None].astype(np.float32), check_input=False)[0],
            self.by_k.model.predict_each_k(self.query[None], [self["k"]])[0, 0],
        )
        given, cells, wrong = len(self.data.xy), len(self.grid), []
        for ax, answers, label in zip(
            (self.eager, self.lazy), (tree_answers, knn_answers), at_star, strict=True
        ):
            plane.shade(ax, self.data.box, answers[:cells])
            plane.points(ax, self.data.xy, self.data.labels, 5)
            outline = {"markeredgecolor": INK, "markeredgewidth": 1.2}
            plane.points(ax, self.xy[given:], self.labels[given:], 6.5, **outline)
            plane.query_mark(ax, self.query, color(label))
            wrong.append(answers[cells:] != self.labels)
        trees.cuts(self.eager, tree, self.data.box)

        by_tree, by_knn = self.data.classes[list(at_star)]
        caption = (
            f"At the star the tree says {by_tree} and kNN says {by_knn}. Of {len(self.xy)} rows, "
            f"the tree ({tree.get_n_leaves()} leaves) gets {wrong[0].sum()} wrong "
            f"and kNN {wrong[1].sum()}."
        )
        if added := len(self.xy) - given:
            kept = [added - mistakes[given:].sum() for mistakes in wrong]
            caption += f" Of the {added} that you added, the tree gets {kept[0]} right"
            caption += f" and kNN {kept[1]}."
        return caption + self.data.note

    def _learn(self, xy: Array, labels: Array) -> None:
        """Take these rows, and forget the answers that were worked out for the old ones."""
        self.xy, self.labels = xy, labels
        knn = KNNClassifier(1, **self.data.settings).fit(xy, labels)
        self.by_leaves = {}
        self.by_k = AnswersByK(knn, np.vstack([self.grid, xy]), self.ks)

    def _tree(self, leaves: int) -> tuple[Any, Array]:
        if leaves not in self.by_leaves:
            tree = DecisionTreeClassifier(max_leaf_nodes=leaves or None, random_state=0)
            tree.fit(self.xy, self.labels)
            self.by_leaves[leaves] = tree, tree.predict(self.by_k.queries)
        return self.by_leaves[leaves]
