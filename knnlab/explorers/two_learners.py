"""A decision tree and kNN side by side, on rows that a click adds to."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from knnlab.explorers import controls
from knnlab.explorers.frame import Explorer
from knnlab.explorers.labeled_points import LabeledPoints
from knnlab.plots import plane, trees
from knnlab.plots.picture import panels
from knnlab.plots.style import INK, color
from knnlab.predictors import KNNClassifier
from knnlab.table import Array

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
    def __init__(self, data: LabeledPoints, leaves: int) -> None:
        self.data, self.grid = data, plane.grid(data.xy).to_numpy()
        self.ks = range(1, min(LARGEST_K, len(data.xy)) + 1)
        self.eager, self.lazy = panels(2, size=data.figure_size(430), sharey=True)
        sizes = {size: size for size in range(2, MOST_LEAVES + 1)} | {"any": 0}
        tools = {f"adds {name}": label for label, name in enumerate(data.classes)}
        super().__init__(
            self.eager,
            alt="The same points twice: a tree cuts the plane into boxes, kNN follows the points.",
            pointer=self.eager,
            leaves=controls.slider("Leaves", sizes, leaves, width=215),
            k=controls.slider("k", self.ks, 1, width=170),
            tool=controls.choice("A click", tools | {"moves the star": MOVES_THE_STAR}),
        )

    def start(self) -> None:
        self.query = self.data.box.mean(axis=0)
        self._learn(self.data.xy, self.data.labels)

    def on_press(self, point: Array) -> None:
        if self["tool"] == MOVES_THE_STAR:
            self.query = point
        else:
            self._learn(np.vstack([self.xy, point]), np.append(self.labels, self["tool"]))

    def on_drag(self, point: Array) -> None:
        if self["tool"] == MOVES_THE_STAR:
            self.query = point

    def _on_event(self, _: Any, event: dict[str, Any], buffers: Any) -> None:
        # Both panels show the same plane, so point at whichever one was pressed.
        if event["kind"] == "press":
            is_left = event["x"] * self.figure.bbox.width < self.lazy.bbox.x0 - 8
            self.pointer = self.eager if is_left else self.lazy
        super()._on_event(_, event, buffers)

    def draw_scene(self) -> None:
        for ax, title in ((self.eager, "Eager: a decision tree"), (self.lazy, "Lazy: kNN")):
            self.data.set_up(ax)
            ax.set_title(title)
        self.lazy.set_ylabel("")

    def draw(self) -> str:
        tree, tree_answers = self._tree()
        knn_answers = self._knn_answers()
        at_star = (
            tree.predict([self.query])[0],
            self.knn.predict_each_k([self.query], [self["k"]])[0, 0],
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
            caption += f" You added {added}: the tree follows {kept[0]} and kNN {kept[1]}."
        return caption + self.data.note

    def _learn(self, xy: Array, labels: Array) -> None:
        """Take these rows, and forget the answers that were worked out for the old ones."""
        self.xy, self.labels, self.asked = xy, labels, np.vstack([self.grid, xy])
        self.knn = KNNClassifier(1, **self.data.settings).fit(xy, labels)
        self.by_leaves: dict[int, tuple[Any, Array]] = {}
        self.by_k: dict[int, Array] = {}

    def _tree(self) -> tuple[Any, Array]:
        if (leaves := self["leaves"]) not in self.by_leaves:
            tree = DecisionTreeClassifier(max_leaf_nodes=leaves or None, random_state=0)
            self.by_leaves[leaves] = tree, tree.fit(self.xy, self.labels).predict(self.asked)
        return self.by_leaves[leaves]

    def _knn_answers(self) -> Array:
        if (k := self["k"]) not in self.by_k:
            # After a click, only this k matters. Once the slider moves, the others will too.
            ks = self.ks if self.by_k else [k]
            self.by_k = dict(zip(ks, self.knn.predict_each_k(self.asked, ks), strict=True))
        return self.by_k[k]
