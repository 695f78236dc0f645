"""What happens on a JupyterHub after nbgitpuller has pulled. No hub is needed."""

import os
import shutil
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
from lab import running_server
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from knnlab.classroom.publishing.links import nbgitpuller_link
from knnlab.classroom.publishing.repository import find_repository
from knnlab.cli import main
from knnlab.jupyter import restore
from knnlab.jupyter.lessons import find_lesson
from knnlab.jupyter.progress import course_map
from knnlab.jupyter.workspace import add_missing, prepare, update

SETTINGS = Path(__file__).parents[1] / "jupyter-config/server.json"
LESSON = find_lesson(2)
ANSWER = new_output("stream", text="2")


def publish(pulled, heading, name=LESSON.name):
    cells = [new_markdown_cell(heading), new_code_cell("1 + 1", outputs=[ANSWER])]
    pulled.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), pulled / name)


def heading_of(path):
    return nbformat.read(path, 4).cells[0].source


@pytest.fixture
def pulled(tmp_path):
    return tmp_path / "pulled"


@pytest.fixture
def mine(tmp_path):
    return prepare(tmp_path / "mine")


def test_a_link_ends_at_a_clean_copy_and_only_for_its_owner(tmp_path, monkeypatch):
    # An editable install has the settings of the day on which it was made.
    shutil.copy(SETTINGS, tmp_path / "jupyter_server_config.json")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))
    link = nbgitpuller_link(find_repository("git@example.edu:ada/course.git"), LESSON)
    query = parse_qs(urlsplit(link).query)
    (clone,), (page,) = query["targetPath"], query["urlpath"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with running_server() as server:
        publish(server.directory / clone / "notebooks", "first")
        copy = server.directory / "knnlab-lessons" / LESSON.name

        assert "/login?" in direct.open(server.url + page).url
        for other in ("knnlab/open/course/missing.ipynb", f"knnlab/open/..%2F../{LESSON.name}"):
            with pytest.raises(urllib.error.HTTPError, match="400"):
                server.request("GET", other)
        assert not copy.parent.exists()

        signed = {"Authorization": f"token {server.token}"}
        reached = direct.open(urllib.request.Request(server.url + page, headers=signed)).url
        assert reached == f"{server.url}lab/tree/knnlab-lessons/{LESSON.name}"
        text, code = nbformat.read(copy, 4).cells
        assert (text.source, code.outputs) == ("first", [])


def test_a_correction_replaces_a_lesson_that_was_only_opened(pulled, mine):
    add_missing(mine)  # as `knnlab start` does, from the installed course
    for heading in ("first", "second"):
        saved = nbformat.read(mine / LESSON.name, 4)
        saved.metadata["language_info"] = {"name": "python", "version": "3"}
        nbformat.write(saved, mine / LESSON.name)
        publish(pulled, heading)
        update(mine, pulled)
        assert heading_of(mine / LESSON.name) == heading


@pytest.mark.parametrize("work", [{"source": "2 + 2"}, {"outputs": [ANSWER]}])
def test_work_stays_and_restoring_gives_the_correction(work, pulled, mine):
    publish(pulled, "first")
    update(mine, pulled)
    saved = nbformat.read(mine / LESSON.name, 4)
    saved.cells[1].update(work)
    nbformat.write(saved, mine / LESSON.name)
    publish(pulled, "second")
    update(mine, pulled)
    restore(2, mine)
    assert nbformat.read(mine / LESSON.name, 4) == saved
    assert heading_of(mine / "02_clean-1_neighbors_and_votes.ipynb") == "second"


def test_other_files_follow_the_same_rule(pulled, mine):
    (pulled / "hw1").mkdir(parents=True)
    names = ["hw1/untouched.csv", "hw1/edited.csv", "hw1/deleted.csv"]
    for name in names:
        (pulled / name).write_text("first")
    update(mine, pulled)
    (mine / "hw1/edited.csv").write_text("my own")
    (mine / "hw1/deleted.csv").unlink()
    for name in names:
        (pulled / name).write_text("second")
    update(mine, pulled)
    assert [(mine / name).read_text() for name in names] == ["second", "my own", "second"]


def test_a_damaged_notebook_keeps_no_other_from_the_class(pulled, mine):
    publish(pulled, "first")
    (pulled / "01_damaged.ipynb").write_text("<<<<<<< HEAD")
    update(mine, pulled)
    assert heading_of(mine / LESSON.name) == "first"
    publish(pulled, "repaired", "01_damaged.ipynb")
    update(mine, pulled)
    assert heading_of(mine / "01_damaged.ipynb") == "repaired"


def test_an_untouched_copy_is_still_updated_after_a_damaged_version(pulled, mine):
    publish(pulled, "first")
    update(mine, pulled)
    (pulled / LESSON.name).write_text("<<<<<<< HEAD")
    update(mine, pulled)
    publish(pulled, "third")
    update(mine, pulled)
    assert heading_of(mine / LESSON.name) == "third"


def test_the_course_is_the_one_that_the_instructor_published(pulled, mine):
    publish(pulled, "# Our own lesson", "20_ours.ipynb")
    update(mine, pulled)
    restore(20, mine)
    assert (mine / "20_clean-1_ours.ipynb").exists()
    assert add_missing(mine) == []
    assert "[Our own lesson](20_ours.ipynb)" in course_map(mine)._repr_markdown_()


def test_starting_on_a_hub_starts_no_second_server(mine, monkeypatch, capsys):
    monkeypatch.setattr("os.environ", {**os.environ, "JUPYTERHUB_SERVICE_PREFIX": "/user/ada/"})
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", pytest.fail)
    assert main(["start", str(mine)]) == 1
    assert f"Open {mine / '00_start_here.ipynb'} from" in capsys.readouterr().err
