"""The Colab links, the copies that they open, and those copies on a replica of Colab.

The replica installs libraries and the last commit, and takes minutes. To ask for it:

    KNNLAB_COLAB_PYTHON=3.13 python course.py test tests/test_colab.py
"""

import os
import subprocess
from pathlib import Path

import nbformat
import pytest
import yaml
from colab_replica import build, run_in_browser
from lab import running_browser
from lesson_tools import each_lesson, needs_git
from playwright.sync_api import expect

from knnlab.classroom.publishing.colab import colab_link, course_repository, write_colab_copies
from knnlab.classroom.publishing.repository import find_repository
from knnlab.cli import main
from knnlab.jupyter import lessons

ROOT = Path(__file__).parent.parent
COURSE = "https://github.com/ada/course"
OPENS = "https://colab.research.google.com/github/ada/course/blob"
FIRST = lessons.find_lesson(0)


def git(*arguments, cwd):
    return subprocess.check_output(["git", *arguments], cwd=cwd, encoding="utf-8")


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    assert main(["links", COURSE, "--write-colab", str(folder)]) == 0
    return folder


def test_links():
    assert colab_link(find_repository(COURSE), FIRST) == f"{OPENS}/colab/00_start_here.ipynb"
    assert "/blob/colab-fall-27/" in colab_link(find_repository(COURSE, "fall/27"), FIRST)
    assert colab_link(find_repository("gitlab.com/ada/course"), FIRST) is None


def test_a_copy_installs_first_and_has_nothing_that_colab_lacks(copies):
    notebook = nbformat.read(copies / lessons.find_lesson(2).name, 4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert f"--no-deps git+{COURSE} " in code[0].source
    assert not any(cell.outputs for cell in code)
    assert "raw" not in {cell.cell_type for cell in notebook.cells}
    assert f"({OPENS}/colab/03_distance_and_scaling.ipynb)" in notebook.cells[-1].source


def test_copies_never_replace_a_notebook(copies):
    with pytest.raises(ValueError, match="already holds notebooks"):
        write_colab_copies(find_repository(COURSE), copies)


@needs_git
def test_a_handout_installs_from_the_clone_and_not_from_the_current_folder(tmp_path, monkeypatch):
    for name in ("course", "grades"):
        git("init", name, cwd=tmp_path)
        git("remote", "add", "origin", f"git@github.com:ada/{name}.git", cwd=tmp_path / name)
    monkeypatch.chdir(tmp_path / "grades")
    monkeypatch.setattr(lessons, "CHECKOUT", tmp_path / "course")
    assert course_repository(None).url == COURSE
    monkeypatch.setattr(lessons, "CHECKOUT", None)
    assert course_repository(None) is None
    assert course_repository(COURSE).url == COURSE


@pytest.mark.skipif(os.name == "nt", reason="The workflow runs on Linux.")
def test_the_workflow_supplies_what_the_links_open(tmp_path):
    workflow = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_bytes())
    script = workflow["jobs"]["colab"]["steps"][-1]["run"]
    origin = tmp_path / "origin"
    git("init", "--initial-branch=main", "origin", cwd=tmp_path)
    author = ("-c", "user.name=Ada", "-c", "user.email=ada@example.edu")
    git(*author, "commit", "--allow-empty", "-m", "first", cwd=origin)
    (tmp_path / "colab").mkdir()
    runs = [("main", "old"), ("main", "old"), ("main", "new"), ("fall/27", "for the fall")]
    for number, (branch, text) in enumerate(runs):
        (tmp_path / "colab" / FIRST.name).write_text(text)
        git("clone", "--depth=1", origin.as_uri(), f"run{number}", cwd=tmp_path)
        given = {"GITHUB_REF_NAME": branch, "DEFAULT_BRANCH": "main", "RUNNER_TEMP": str(tmp_path)}
        runner = {"cwd": tmp_path / f"run{number}", "env": os.environ | given}
        subprocess.run(["bash", "-ec", script], check=True, **runner)
    for branch, text in [(None, "new"), ("main", "new"), ("fall/27", "for the fall")]:
        *_, published, file = colab_link(find_repository(COURSE, branch), FIRST).split("/")
        assert git("show", f"{published}:{file}", cwd=origin) == text


def run_on(python, path):
    """Run a notebook on the replica. It fails at an exception, and gives what went to stderr."""
    command = [python, "-m", "nbconvert", "--execute", "--to=notebook", "--stdout", path]
    cells = nbformat.reads(subprocess.check_output(command, cwd=path.parent), 4).cells
    outputs = [output for cell in cells[2:] for output in cell.get("outputs", [])]
    # A display that fails is shown as an error, yet stops nothing.
    return [each for each in outputs if "ename" in each or each.get("name") == "stderr"]


@pytest.fixture(scope="module")
def replica(tmp_path_factory, copies):
    """The replica's Python, after the install cell has fetched this clone in place of COURSE."""
    if not (version := os.environ.get("KNNLAB_COLAB_PYTHON")):
        pytest.skip("The replica of Colab is built only when KNNLAB_COLAB_PYTHON names a Python.")
    python = build(tmp_path_factory.mktemp("colab"), version)
    listing = [python, "-m", "pip", "list", "--format=freeze"]
    before = set(subprocess.check_output(listing).split())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_CONFIG_COUNT", "1")
        patch.setenv("GIT_CONFIG_KEY_0", f"url.{ROOT.as_uri()}.insteadOf")
        patch.setenv("GIT_CONFIG_VALUE_0", COURSE)
        run_on(python, copies / FIRST.name)
    assert before < set(subprocess.check_output(listing).split())
    return python


@each_lesson
def test_the_lesson_runs_on_the_replica(replica, copies, number):
    assert run_on(replica, copies / lessons.find_lesson(number).name) == []


def test_a_handout_runs_on_the_replica(replica, tmp_path):
    assert main(["assign", "02", "--out", str(tmp_path / "hw"), "--repository", COURSE]) == 0
    (handout,) = (tmp_path / "hw").glob("*.ipynb")
    assert f"git+{COURSE} " in handout.read_text(encoding="utf-8")
    assert run_on(replica, handout) == []


def test_an_explorer_answers_in_a_browser_on_the_replica(replica, copies):
    with (
        running_browser() as browser,
        run_in_browser(replica, copies / FIRST.name, browser) as page,
    ):
        cell = page.locator(".code_cell", has_text="explorers.neighbors").first
        caption = cell.get_by_role("status")
        expect(caption).to_contain_text("of 3 ", timeout=60_000)
        cell.get_by_role("slider").press("ArrowRight")
        expect(caption).to_contain_text("of 4 ", timeout=60_000)
        picture = cell.locator("img").first
        start, end = {"x": 250, "y": 150}, {"x": 430, "y": 150}
        picture.drag_to(picture, source_position=start, target_position=end, force=True)
        expect(caption).to_contain_text("Gentoo", timeout=60_000)


def test_practice_answers_in_a_browser_on_the_replica(replica, tmp_path):
    code = nbformat.v4.new_code_cell("from knnlab import practice\npractice(3, seed=0)")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[code], metadata=kernel)
    nbformat.write(notebook, tmp_path / "practice.ipynb")
    with (
        running_browser() as browser,
        run_in_browser(replica, tmp_path / "practice.ipynb", browser) as page,
    ):
        cell, hint = page.locator(".code_cell"), page.get_by_role("button", name="Hint")
        for number in range(1, 5):  # One of the lesson's four problems is the calculation.
            expect(cell).to_contain_text(f"Problem {number},", timeout=60_000)
            if "Chebyshev distances" in cell.inner_text():
                break
            page.get_by_role("button", name="Next problem").click()
        hint.click()
        expect(cell).to_contain_text("Hint 1 of 2", timeout=60_000)
