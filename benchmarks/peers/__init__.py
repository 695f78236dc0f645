"""Each explorer's picture, as other courses make it: `interact`, scikit-learn, inline matplotlib.

A peer takes the arguments of the explorer of the same name, and does once whatever its control does
not change. It returns a function that draws one value on new panels and returns the caption.
If the explorer can be pointed at, that function also takes `query`. It keeps what it has computed.
"""

from benchmarks.peers.curves import kernel_regression, local_line, weighted_neighbors
from benchmarks.peers.indexes import cell_search, graph_walk, kd_tree
from benchmarks.peers.inline import with_slider, with_star
from benchmarks.peers.judging import bias_and_variance, leak, outliers, threshold
from benchmarks.peers.maps import distances, lazy_vs_eager, neighbors
from benchmarks.peers.matrices import turn_and_stretch
from benchmarks.peers.pictures import drawing
from benchmarks.peers.scores import choosing_k, noise_columns, prototypes
from benchmarks.peers.searches import weight_search
from benchmarks.peers.sequences import edit_distance, warping
from benchmarks.peers.words import feature_weights, value_differences, word_neighbors

__all__ = [
    "bias_and_variance",
    "cell_search",
    "choosing_k",
    "distances",
    "drawing",
    "edit_distance",
    "feature_weights",
    "graph_walk",
    "kd_tree",
    "kernel_regression",
    "lazy_vs_eager",
    "leak",
    "local_line",
    "neighbors",
    "noise_columns",
    "outliers",
    "prototypes",
    "threshold",
    "turn_and_stretch",
    "value_differences",
    "warping",
    "weight_search",
    "weighted_neighbors",
    "with_slider",
    "with_star",
    "word_neighbors",
]
