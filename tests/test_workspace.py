"""`knnlab start --no-launch` and `knnlab restore`, on a made-up course of two lessons."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from knnlab.cli import main
from knnlab.jupyter import lessons, restore

FIRST, SECOND = "00_hello.ipynb", "04_overlap.ipynb"


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    root = tmp_path.resolve() / "clone"
    (root / "notebooks").mkdir(parents=True)
    answer = new_output("stream", text="2")
    cells = [new_markdown_cell("δ²"), new_code_cell("1 + 1", outputs=[answer], execution_count=1)]
    for name in (FIRST, SECOND, "Untitled.ipynb"):
        nbformat.write(new_notebook(cells=cells), root / "notebooks" / name)
    monkeypatch.setattr(lessons, "CHECKOUT", root)
    monkeypatch.setattr(lessons, "FOLDER", root / "notebooks")
    return root


@pytest.fixture
def folder(tmp_path):
    return tmp_path.resolve() / "my lessons é"


def start(folder):
    return main(["start", str(folder), "--no-launch"])


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_copies_are_valid_notebooks_without_outputs(folder):
    assert start(folder) == 0
    assert names(folder) == [FIRST, SECOND]
    copy = nbformat.read(folder / FIRST, 4)
    nbformat.validate(copy)
    text, code = copy.cells
    assert (text.source, code.source, code.outputs, code.execution_count) == (
        "δ²",
        "1 + 1",
        [],
        None,
    )


def test_default_folder_is_in_the_home_directory(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    main(["start", "--no-launch"])
    assert names(tmp_path / "knnlab-lessons") == [FIRST, SECOND]


def test_starting_again_adds_what_is_missing_and_keeps_edits(folder):
    start(folder)
    (folder / FIRST).write_text("my work")
    (folder / SECOND).unlink()
    start(folder)
    assert (folder / FIRST).read_text() == "my work"
    assert names(folder) == [FIRST, SECOND]


def test_a_full_disk_leaves_no_half_lesson(folder, monkeypatch, capsys):
    def write_half(path, contents):
        with path.open("wb") as file:
            file.write(contents[:20])
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert start(folder) == 1
    assert names(folder) == []
    assert capsys.readouterr().err == "knnlab: No space left on device\n"


def test_restoring_changes_no_file(folder, capsys):
    start(folder)
    for name, new in [(SECOND, "clean-1"), ("04_clean-1_overlap.ipynb", "clean-2")]:
        (folder / name).write_text(f"my work in {name}")
        before = {path: path.read_bytes() for path in folder.iterdir()}
        assert main(["restore", "4", str(folder)]) == 0
        (copy,) = set(folder.iterdir()) - set(before)
        assert copy.name == f"04_{new}_overlap.ipynb"
        assert f"Open {copy.name} in {folder}" in capsys.readouterr().out
        assert json.loads(copy.read_bytes())["cells"][1]["outputs"] == []
        assert {path: path.read_bytes() for path in before} == before


def test_restoring_again_names_the_copy_that_is_still_clean(folder, capsys):
    start(folder)
    restore(4, folder)
    copy = folder / "04_clean-1_overlap.ipynb"
    saved = nbformat.read(copy, 4)
    saved.metadata["language_info"] = {"name": "python"}  # as Jupyter adds on saving
    nbformat.write(saved, copy)
    capsys.readouterr()
    restore(4, folder)
    assert f"Open {copy.name} in" in capsys.readouterr().out
    assert names(folder) == [FIRST, copy.name, SECOND]
    saved.cells[1].source = "my answer"
    nbformat.write(saved, copy)
    restore(4, folder)
    assert "04_clean-2_overlap.ipynb" in names(folder)


def test_restore_finds_the_folder_in_use(folder, tmp_path, monkeypatch, capsys):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.delenv("KNNLAB_LESSONS", raising=False)
    monkeypatch.chdir(tmp_path)
    default, served = tmp_path / "knnlab-lessons", tmp_path / "served"
    assert main(["restore", "4"]) == 1
    assert "knnlab restore 2 FOLDER" in capsys.readouterr().err
    assert not default.exists()

    def copies_after_restoring():
        assert main(["restore", "4"]) == 0
        return [len(list(place.glob("*_clean-*"))) for place in (default, served, folder)]

    for place in (default, served, folder):
        start(place)
    assert copies_after_restoring() == [1, 0, 0]
    monkeypatch.chdir(folder)
    assert copies_after_restoring() == [1, 0, 1]
    monkeypatch.setenv("KNNLAB_LESSONS", str(served))
    assert copies_after_restoring() == [1, 1, 1]


def test_restoring_a_deleted_lesson_gives_it_its_own_name(folder):
    main(["restore", "0", str(folder)])
    assert names(folder) == [FIRST]


@pytest.mark.parametrize("name", [4, "4", "04", "04_overlap", SECOND, "Overlap", f"x/{SECOND}"])
def test_names_of_a_lesson(name):
    assert lessons.find_lesson(name).name == SECOND


@pytest.mark.parametrize("name", ["", "40", "Untitled"])
def test_an_unknown_lesson_gets_the_list(name, folder, capsys):
    assert main(["restore", name, str(folder)]) == 1
    assert capsys.readouterr().err.endswith("one of: 00_hello, 04_overlap.\n")
    assert not folder.exists()


@pytest.mark.parametrize("place", [".", "notebooks", f"notebooks/{FIRST}"])
def test_the_originals_are_never_a_workspace(place, checkout):
    before = sorted(checkout.rglob("*"))
    assert start(checkout / place) == 1
    assert main(["restore", "0", str(checkout / place)]) == 1
    assert sorted(checkout.rglob("*")) == before


def test_a_new_folder_in_the_clone_is_ignored_by_git(checkout):
    assert [start(checkout / "mine"), start(checkout / "mine")] == [0, 0]
    assert "*" in (checkout / "mine/.gitignore").read_text().splitlines()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], ["--port", "9000"]),
        (["--port", "9000"], []),
        (["--no-browser"], ["--ServerApp.port_retries", "0"]),
        (["--port=9000"], ["-y"]),
    ],
)
def test_other_options_reach_jupyterlab(before, after, folder, monkeypatch):
    launches = []
    monkeypatch.setattr("knnlab.jupyter.launch.launch", lambda *given: launches.append(given))
    main(["start", *before, str(folder), *after])
    assert launches == [(folder / FIRST, before + after)]


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "knnlab", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "knnlab.cli" in loaded
    assert not loaded & {"numpy", "jupyterlab", "nbformat", "IPython", "traitlets"}
