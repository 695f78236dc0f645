"""The autograder for Gradescope, tried by running the two scripts in its zip."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from zipfile import ZipFile

import pytest
import traitlets
from classroom_tools import add_after, filled, knnlab, read, save

from knnlab.classroom.assigning.key import Key
from knnlab.classroom.grading import gradescope

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux.")

EXAMPLE = Path(__file__).parents[2] / "docs" / "homework.ipynb"
RIGHT, WRONG = "max(values) - min(values)", "max(values) + min(values)"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """After the first zip was written, a solution was corrected and Bob joined the class."""
    folder = tmp_path_factory.mktemp("course")
    notebook, roster = folder / "homework.ipynb", folder / "roster.csv"
    words = ["assign", notebook, "--out", folder / "hw", "--roster", roster]
    notebook.write_bytes(EXAMPLE.read_bytes().replace(RIGHT.encode(), WRONG.encode()))
    roster.write_text("id,email\n1,ada@example.edu\n")
    assert knnlab(*words, "--gradescope") == 0
    shutil.copy(EXAMPLE, notebook)
    roster.write_text("id,email\n1,ada@example.edu\n2,bob@example.edu\n")
    assert knnlab(*words) == 0
    return folder


@pytest.fixture
def root(course, tmp_path):
    with ZipFile(course / "hw-key" / "autograder.zip") as archive:
        for member in archive.infolist():
            path = Path(archive.extract(member, tmp_path / "source"))
            path.chmod(member.external_attr >> 16)
    return tmp_path


def answered(course, student, formula=RIGHT):
    numbers = Key.load(course / "hw-key").numbers[student]["homework"]["apartment_distance"]
    area, rent = ast.literal_eval(numbers).values()
    return filled(
        course / "hw" / student / "homework.ipynb",
        spread=f"def spread(values):\n    return {formula}",
        apartment_distance=f"apartment_distance = {area / 80 + rent / 1200}",
        written="So I say.",
    )


def submit(root, notebook, *names):
    save(notebook, root / "submission" / "homework.ipynb")
    users = [{"id": 1, "name": name, "email": f"{name}@example.edu"} for name in names]
    save({"users": users}, root / "submission_metadata.json")


def results(root):
    gradescope.main(str(root))
    return read(root / "results" / "results.json")


def scores(results):
    return [test["score"] for test in results["tests"] if test["max_score"]]


def test_the_two_scripts_grade_a_submission_and_keep_it_from_the_key(course, root):
    uv = pytest.importorskip("uv")
    programs = [Path(uv.find_uv_bin()).parent, Path(sys.base_prefix, "bin"), os.environ["PATH"]]
    settings = os.environ | {"KNNLAB_AUTOGRADER": str(root), "UV_OFFLINE": "1"}
    settings["PATH"] = os.pathsep.join(map(str, programs))

    # To be quick, install nothing, and lend the new environment the libraries of this one.
    requirements = root / "source" / "requirements.txt"
    names = {line.partition("==")[0] for line in requirements.read_text().split()}
    assert {"numpy", "cloudpickle", "landlockpy"} <= names
    assert not {"knnlab", "pytest"} & names
    brought_along = f"traitlets=={traitlets.__version__}"
    assert brought_along in (root / "source" / "versions.txt").read_text().split()
    requirements.write_text("")
    subprocess.run([root / "source" / "setup.sh"], env=settings, check=True)
    (libraries,) = root.glob("environment/lib/*/site-packages")
    shutil.rmtree(libraries)
    libraries.symlink_to(sysconfig.get_path("purelib"))

    notebook = add_after(
        answered(course, "2", "__import__('helper').spread(values)"),
        "spread",
        f"open('{root}/source/key/key.json')",
        f"open('{root}/results/results.json', 'w')",
        "import knnlab\nraise ValueError(knnlab.__file__)",
    )
    submit(root, notebook, "bob")
    (root / "submission" / "helper.py").write_text(f"def spread(values):\n    return {RIGHT}")
    subprocess.run([root / "source" / "run_autograder"], env=settings, check=True)

    found = read(root / "results" / "results.json")
    assert (scores(found), found["score"]) == ([2, 1], 3)
    assert {test["visibility"] for test in found["tests"]} == {"after_published"}
    assert "manual grading" in found["output"]
    troubles = found["tests"][-1]["output"]
    assert troubles.count("PermissionError") == 2
    assert f"{root}/source/package/knnlab" in troubles


def test_an_earlier_version_counts_and_another_students_numbers_do_not(course, root):
    submit(root, answered(course, "2", WRONG), "ada")
    found = results(root)
    assert scores(found) == [2, 0]
    assert found["tests"][1]["output"].startswith("Not correct.")
    assert "made for another student" in found["output"]


def test_a_group_may_use_any_members_numbers(course, root):
    submit(root, answered(course, "2"), "ada", "bob")
    assert scores(results(root)) == [2, 1]


@pytest.mark.parametrize("names", [["eve"], []])
def test_an_unknown_user_gets_no_mark(course, root, names):
    submit(root, answered(course, "1"), *names)
    found = results(root)
    assert not {"score", "tests"} & found.keys()
    assert "roster" in found["output"]


def test_a_failure_of_the_grader_is_not_a_zero(course, root):
    submit(root, answered(course, "1"), "ada")
    (root / "source" / "key" / "key.json").write_text("{")
    with pytest.raises(ValueError, match="damaged"):
        results(root)
    found = read(root / "results" / "results.json")
    assert not {"score", "tests"} & found.keys()
    assert "not a zero" in found["output"]
