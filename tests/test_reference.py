"""Answers recorded from TiMBL, Weka, R, scikit-learn and statsmodels.

`reference/README.md` describes the files.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from indexes import INDEXES, forced

import knnlab

CASES = sorted((Path(__file__).parent / "reference").glob("*.json"))


def assert_agrees(actual, expected, tolerance):
    for ours, theirs in zip(actual, expected, strict=True):
        if isinstance(theirs, list):
            assert_agrees(ours, theirs, tolerance)
        elif isinstance(theirs, str):
            assert ours == theirs
        elif theirs is not None:  # None marks an answer that rests on the peer's own tie rule
            assert ours == pytest.approx(theirs, abs=tolerance, rel=0)


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
@pytest.mark.parametrize("index", INDEXES)
def test_agrees_with_recorded_answers(path, index):
    with forced(index):
        check_case(json.loads(path.read_text(encoding="utf-8")))


def test_every_peer_has_cases():
    peers = {path.stem.split("_")[0] for path in CASES}
    assert peers >= {"timbl", "weka", "rclass", "loess", "sklearn", "statsmodels"}


def check_case(case):
    X, Q = (pd.DataFrame(case[part], columns=case["columns"]) for part in ("rows", "query"))
    model = getattr(knnlab, case["model"])(**case["settings"]).fit(X, case["target"])
    for kind, expected in case["expected"].items():
        if kind == "cross_validate":
            cv, ks, expected = expected["cv"], expected["k"], expected["mean_error"]
            scores = knnlab.cross_validate(model, X, case["target"], cv=cv, k=ks)
            actual = scores.groupby("k")["error"].mean()[ks]
        elif kind == "distances":
            actual = model.kneighbors(Q, np.shape(expected)[1])[0]
        elif kind == "feature_weights":
            actual = model.feature_weights_
        else:
            actual = getattr(model, kind)(Q)
        assert_agrees(actual, expected, case["tolerance"])
