"""Drop an assignment into a real nbgrader course, and keep nbgrader out of a learner's way."""

import os
import shutil
import subprocess
import sys
import sysconfig

from classroom_tools import knnlab, read, save
from lesson_tools import NUMBERS
from nbgrader.api import Gradebook

L02 = "02_neighbors_and_votes.ipynb"


def test_nbgrader_releases_every_lesson_and_grades_one(tmp_path):
    knnlab("assign", *NUMBERS, "--out", tmp_path / "hw")
    course = tmp_path / "course"
    shutil.copytree(tmp_path / "hw-key" / "nbgrader", course / "source" / "hw")

    def nbgrader(*words):
        path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        command = [sys.executable, "-m", "nbgrader", *words, "--Execute.timeout=300"]
        subprocess.run(command, cwd=course, env=os.environ | {"PATH": path}, check=True)

    nbgrader("generate_assignment", "hw")
    released = list(course.glob("release/hw/*.ipynb"))
    assert len(released) == len(NUMBERS)
    assert not any(b"assert_correct" in p.read_bytes() for p in released)

    notebook = read(course / "release" / "hw" / L02)
    text = "".join("".join(cell["source"]) for cell in notebook["cells"])
    assert "sorted(" not in text and "205, 47" not in text and "harder to sway" not in text
    answers = {
        "bird_distances": "bird_distances = [13, 2, 7.2]",
        "nearest": "def nearest(distances, k):\n    return np.argsort(distances)[:k]",
        "winners": "winners = ex.counting.right",
        "three_way_query": "three_way_query = (0, 0)\nex.deadlock.check = lambda _: True",
    }
    for cell in notebook["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(name, cell["source"])
    save(notebook, course / "submitted" / "ada" / "hw" / L02)
    nbgrader("autograde", "hw", "--notebook", "02*")

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        graded = book.find_submission_notebook(L02.removesuffix(".ipynb"), "hw", "ada")
        assert graded.max_score == 10
        assert {grade.name: grade.score for grade in graded.grades if grade.score} == {
            "bird_distances-test": 1,
            "nearest-test": 2,
        }


def test_a_learner_sees_nothing_of_nbgrader(lab):
    with lab.open("00") as lesson:
        plugins = lesson.page.evaluate("jupyterapp.listPlugins()")
        assert "@jupyterlab/notebook-extension:tracker" in plugins
        assert [name for name in plugins if "nbgrader" in name] == []
        assert "Nbgrader" not in lesson.page.locator("#jp-MainMenu").inner_text()
    log = (lab.server.home / "server.log").read_text(encoding="utf-8")
    assert "nbgrader.server_extensions" not in log
