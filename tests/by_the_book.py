"""The documented rules in plain loops, sharing no code with the library, to check it against."""

import math
from collections import Counter


def is_gap(value):
    return value is None or value != value


def make_distance(rows, target, metric, p=2, scale=None, feature_weights=None):
    columns = [
        [value for value in column if not is_gap(value)] for column in zip(*rows, strict=True)
    ]
    weights = feature_weights or [1] * len(columns)
    any_columns = metric in ("mixed", "overlap", "mvdm")

    def shares(j, value):
        found = [label for row, label in zip(rows, target, strict=True) if row[j] == value]
        return [found.count(label) / len(found) for label in set(target)] if found else None

    def delta(j, a, b):
        column = columns[j]
        if isinstance(column[0], str):
            if metric != "mvdm":
                return float(is_gap(a) or a != b)
            if is_gap(a) or is_gap(b) or shares(j, a) is None:
                return 2
            return sum(abs(u - v) for u, v in zip(shares(j, a), shares(j, b), strict=True))
        if is_gap(a) or is_gap(b):
            return 1
        if not any_columns and scale is None:
            return abs(a - b)
        if min(column) == max(column):
            return float(a != b)
        if any_columns or scale == "range":
            return abs(a - b) / (max(column) - min(column))
        mean = sum(column) / len(column)
        return abs(a - b) / math.sqrt(sum((v - mean) ** 2 for v in column) / len(column))

    def distance(x, z):
        deltas = [delta(j, a, b) for j, (a, b) in enumerate(zip(x, z, strict=True))]
        if metric == "chebyshev":
            return max(w * d for w, d in zip(weights, deltas, strict=True))
        power = {"mixed": 2, "euclidean": 2, "minkowski": p}.get(metric, 1)
        return sum(w * d**power for w, d in zip(weights, deltas, strict=True)) ** (1 / power)

    return distance


def rounded(number):
    return float(f"{number:.10e}")


def neighbor_weights(rows, query, distance, k, k_counts, weights, bandwidth):
    """A weight for each neighbor, by row position."""
    ds = [distance(query, row) for row in rows]
    level = [min(other for other in ds if math.isclose(other, d, rel_tol=1e-9)) for d in ds]
    counted = sorted(level if k_counts == "rows" else set(level))
    kth = counted[min(k or len(rows), len(counted)) - 1]
    near = {i: d for i, d in enumerate(level) if d <= kth}
    first = min(level)
    if weights == "uniform":
        return dict.fromkeys(near, 1)
    if weights == "inverse":
        return {i: 1 / d if first else float(d == 0) for i, d in near.items()}
    if weights == "linear":
        return {i: (kth - d) / (kth - first) if kth > first else 1 for i, d in near.items()}
    across = [distance(rows[i], rows[j]) for i in near for j in near if i != j]
    beyond = min([d for d in level if d > kth], default=kth)
    width = {"kth": kth, "next": beyond, "diameter": max([kth, *across])}.get(bandwidth, bandwidth)
    us = {i: d / width if width else 0 for i, d in near.items()}
    us = {i: 1 if math.isclose(u, 1, rel_tol=1e-9) else u for i, u in us.items()}
    kernel = {
        "rectangular": lambda u: float(u <= 1),
        "triangular": lambda u: max(1 - u, 0),
        "tricube": lambda u: max(1 - u**3, 0) ** 3,
        "gaussian": lambda u: math.exp((min(us.values()) ** 2 - u**2) / 2),
    }[weights]
    found = {i: kernel(u) for i, u in us.items()}
    if any(found.values()):
        return found
    return {i: float(isinstance(bandwidth, str) or d == first) for i, d in near.items()}


def vote(rows, target, query, distance, weights):
    """Each class's share, and the winner."""
    votes = Counter()
    for i, weight in weights.items():
        votes[target[i]] += weight / sum(weights.values())
    tied = [label for label in sorted(votes) if votes[label] >= max(votes.values()) * (1 - 1e-9)]

    def claim(label):
        members = [row for row, other in zip(rows, target, strict=True) if other == label]
        nearness = sorted(rounded(distance(query, row)) for row in members)
        gaps_last = [[(is_gap(v), 0 if is_gap(v) else v) for v in row] for row in members]
        return [*nearness, math.inf], sorted(gaps_last)

    return [votes[label] for label in sorted(set(target))], min(tied, key=claim)
