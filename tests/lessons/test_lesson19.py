import math
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lesson_steps import explorer_and_steps, make_move
from lesson_tools import assert_judged, cells, run_cells

from knnlab import datasets, explorers, plots
from knnlab.exercises import lesson19 as ex
from knnlab.explorers import walking

BIRDS = datasets.penguins(["flipper length (mm)", "bill length (mm)"])[0].iloc[::2]
SOLVED = "from knnlab.exercises.lesson19 import shortlist, walk"


def demonstrations():
    """The code cells, without the explorers and the answers."""
    code = [cell.source for cell in cells("19") if cell.cell_type == "code"]
    return [source for source in code if "explorers." not in source and "..." not in source]


@pytest.fixture(scope="module")
def lesson():
    return run_cells([SOLVED, *demonstrations()])[0]


def after_each_step(which):
    """The caption, and the bars of recall and work in percent."""
    explorer, steps = explorer_and_steps("19", which)
    for step in steps:
        caption = [make_move(explorer, move) for move in step][-1]
        yield caption, *(round(100 * bar) for bar in explorer.scores(*explorer.settings()))


def test_the_cell_steps():
    seen = [("found" in caption, *bars) for caption, *bars in after_each_step(0)]
    assert seen == [(True, 90, 15), (False, 90, 15), (True, 98, 24), (True, 100, 107)]


def test_the_walk_steps():
    seen = [("found" in caption, *bars) for caption, *bars in after_each_step(1)]
    assert seen == [(True, 48, 22), (False, 48, 22), (True, 88, 34), (True, 89, 14)]


@pytest.mark.parametrize("explorer", [explorers.cell_search, explorers.graph_walk])
def test_what_cannot_be_drawn_is_refused(explorer):
    with pytest.raises(ValueError, match="up to 500 rows"):
        explorer(datasets.tumors()[0])
    with pytest.raises(ValueError, match="40 or more rows"):
        explorer(BIRDS.head())
    with pytest.raises(ValueError, match="two numeric columns"):
        explorer(datasets.iris()[0])


def test_identical_rows():
    same = np.ones((40, 2))
    assert "found" in explorers.graph_walk(same).set(step="end").caption
    with pytest.raises(ValueError, match="12 different rows"):
        explorers.cell_search(same)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10_000), st.integers(1, 6))
def test_the_explorer_walks_as_the_exercise_does(seed, count):
    query, *rows = np.random.default_rng(seed).random((41, 2))
    (links,) = walking.layers(np.array(rows), count, with_upper=False)
    distances = np.array([math.dist(row, query) for row in rows])
    assert all(row in links[other] for row in links for other in links[row])
    path = [step.row for step in walking.steps([links], distances, keep=1)]
    assert path == ex.walk(np.array(rows), links, query, 0)
    # A walk that keeps every row stops only when no link leads anywhere new.
    visited = {step.row for step in walking.steps([links], distances, keep=40)}
    assert all(links[row] <= visited for row in visited)


def test_the_learners_cells_find_what_faiss_finds_with_the_same_centers(lesson):
    faiss = pytest.importorskip("faiss")
    centers, stored = lesson["k_means"].cluster_centers_, lesson["stored"]
    index = faiss.index_factory(384, "IVF90,Flat")
    index.quantizer.add(centers)
    index.is_trained = True
    index.add(stored)
    for index.nprobe, (work, recall) in lesson["searches"]["your cells"].items():
        theirs = lesson["work_and_recall"](index, faiss.cvar.indexIVF_stats, lesson["true_rows"])
        assert theirs[0] == pytest.approx(work - 90, rel=0.01)
        assert theirs[1] == pytest.approx(recall, abs=0.011)
    index.nprobe = 90
    everything = lesson["work_and_recall"](index, faiss.cvar.indexIVF_stats, lesson["true_rows"])
    assert everything == (8000, 1)


def test_what_the_prose_says_of_the_measurements(lesson):
    searches = lesson["searches"]
    work, recall = np.transpose(list(searches["your cells"].values()))
    assert work[0] < 0.03 * 8000 and recall[0] == pytest.approx(2 / 3, abs=0.07)
    assert work[-1] > 1.7 * work[-2] and recall[-1] - recall[-2] < (recall[1] - recall[0]) / 2
    assert searches["your walk"][4][1] < 0.1
    assert searches["your walk"][32] == pytest.approx((work[0], recall[0]), rel=0.2)


def test_what_the_prose_says_of_faiss(lesson):
    faiss = pytest.importorskip("faiss")
    searches = lesson["searches"]
    hnsw_work, hnsw_recall = searches["Faiss HNSW"][16]
    assert hnsw_work == pytest.approx(250, rel=0.15) and hnsw_recall > 0.95
    for name in ("your cells", "Faiss IVF"):
        assert all(recall < 0.95 for work, recall in searches[name].values() if work < 500)

    few = faiss.index_factory(384, "HNSW16")
    few.add(lesson["stored"][:500])
    assert hnsw_work < 2 * lesson["work_and_recall"](few, faiss.cvar.hnsw_stats, 0)[0]


def test_without_faiss_the_lesson_says_so_in_a_line_and_goes_on(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "faiss", None)
    run_cells([source for source in demonstrations() if "faiss" in source])
    (line,) = capsys.readouterr().out.splitlines()
    assert line.startswith("Faiss is missing")


def test_the_plot_puts_work_across_and_recall_up():
    (line,) = plots.recall_and_work({"cells": {1: (190, 0.7), 2: (290, 0.8)}}).lines
    assert line.get_xydata().tolist() == [[190, 0.7], [290, 0.8]]
    with pytest.raises(ValueError, match="needs a result"):
        plots.recall_and_work({"cells": {}})


def test_the_worked_examples():
    centers, members = np.array([[2], [9], [20]]), [[1, 2, 3], [6, 8, 13], [18, 20, 22]]
    assert [np.mean(rows) for rows in members] == centers.ravel().tolist()
    assert ex.shortlist(centers, members, [5], 1) == {1, 2, 3}
    rows, links = [(8, 6), (8, 0), (0, 7), (2, 0), (-3, 4)], [[1, 2], [0, 3], [0, 4], [1], [2]]
    assert ex.walk(rows, links, (0, 0), 0) == [0, 2, 4]
    assert min(range(1, 9999), key=lambda cells: ex.distances_per_query(10**6, cells, 1)) == 1000


def test_counting_work():
    assert_judged(ex.counting_work, correct=[6000, 2000 + 8 * 500], wrong=[(6, 0), 16_000])


def test_opening():
    def with_a_loop(centers, members, query, opened):
        order = sorted(range(len(centers)), key=lambda cell: math.dist(centers[cell], query))
        return sum((members[cell] for cell in order[:opened]), [])

    assert_judged(ex.opening, correct=[with_a_loop], wrong=[lambda _, members, *__: members[0]])


def test_stepping():
    def by_recursion(rows, links, query, start):
        best = min([start, *links[start]], key=lambda row: math.dist(rows[row], query))
        return [start] if best == start else [start, *by_recursion(rows, links, query, best)]

    def by_brute_force(rows, links, query, start):
        return [start, np.linalg.norm(np.subtract(rows, query), axis=1).argmin()]

    assert_judged(ex.stepping, correct=[by_recursion], wrong=[by_brute_force])


@pytest.mark.parametrize("power", [1, np.inf])
def test_cells_chosen_by_another_metric_are_refused(power):
    def answer(centers, members, query, opened):
        distances = np.linalg.norm(np.subtract(centers, query), ord=power, axis=1)
        return [row for cell in np.argsort(distances)[:opened] for row in members[cell]]

    assert not any(ex.opening.check(answer, seed) for seed in range(10))


def test_a_walk_does_not_move_to_an_equally_near_row():
    def answer(rows, links, query, start):
        best = min([*links[start], start], key=lambda row: math.dist(rows[row], query))
        return [start] if best == start else [start, *answer(rows, links, query, best)]

    assert "just as far" in ex.stepping.check(answer).message


def test_trapping_agrees_with_the_explorer():
    explorer = explorers.graph_walk(BIRDS).set(step="end", upper=True)
    places = [(flipper, 45) for flipper in range(186, 230, 2)]
    missed = ["missed" in explorer.press(*place).caption for place in places]
    assert any(missed) and missed == [bool(ex.trapping.check(place)) for place in places]
    assert "found" in explorer.press(*ex.missed_query()).set(keep=16).caption
    assert "Tick Upper layer" in ex.trapping.check((216, 47)).message
    assert "flipper length first" in ex.trapping.check((45, 226)).message
    assert "no quotes" in ex.trapping.check("226, 45").message
