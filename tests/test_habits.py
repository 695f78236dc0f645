"""What learners really do: skip cells, run them twice, save, and come back later."""

import os
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from knnlab.reminder import reminder

expect.set_options(timeout=60_000)

EXPLORER = "explorers.neighbors"
CELLS = [
    {"id": "a", "cell_type": "markdown", "source": "prose = 1"},
    {"id": "b", "cell_type": "code", "source": ["%xmode Plain\n", "import numpy as np"]},
    {"id": "c", "cell_type": "code", "source": "broken = ("},
    {"id": "d", "cell_type": "code", "source": "X, y = load()\ndef f():\n    local = 1"},
    {"id": "e", "cell_type": "code", "source": "total += 1"},
    {"id": "f", "cell_type": "code", "source": "later = 1"},
]


def test_the_reminder_names_the_cell():
    assert "first code cell" in reminder("np", CELLS, "e", "")
    assert "starts “X, y = load()”" in reminder("y", CELLS, "e", "")
    assert "starts “later = 1”" in reminder("later", CELLS, "not saved yet", "later")


@pytest.mark.parametrize("name", ["nq", "numpy", "prose", "load", "local", "total", "later"])
def test_no_reminder_when_running_the_cells_above_would_not_help(name):
    assert reminder(name, CELLS, "e", "") is None


def test_the_reminder_in_a_kernel_that_vs_code_starts(tmp_path):
    """VS Code starts a plain kernel, and puts the notebook's path among its names."""
    sources = ["import knnlab as course", "course", "later", "later = 1"]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    notebook.cells[0].source = f"__vsc_ipynb_file__ = {str(tmp_path / 'mine.ipynb')!r}"
    NotebookClient(notebook, allow_errors=True).execute()
    skipped, too_early = (str(cell.outputs) for cell in notebook.cells[1:3])
    assert "Run the first code cell first" in skipped and "Execute Above Cells" in skipped
    assert "NameError" in too_early and "cell first" not in too_early


def test_restoring_in_a_kernel_whose_environment_nobody_activated(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.delenv("KNNLAB_LESSONS", raising=False)
    (tmp_path / "01_lazy_vs_eager.ipynb").write_text("my work")
    sources = ["!knnlab restore 1", "from knnlab.jupyter import restore; restore(1)"]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    NotebookClient(notebook).execute(cwd=tmp_path)
    assert all("Open 01_clean-1_" in str(cell.outputs) for cell in notebook.cells)
    assert len(list(tmp_path.glob("*.ipynb"))) == 2


def test_the_reminder_loads_nothing_heavy():
    code = "import sys, knnlab.reminder; print({'numpy', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_learner_who_forgot_the_first_cell_is_told(lab):
    with lab.open("00") as lesson:
        lesson.run(EXPLORER)
        expect(lesson.cell(EXPLORER)).to_contain_text("Run the first code cell first: “explorers”")
        lesson.command("notebook:run-all-above")
        lesson.run(EXPLORER)
        expect(lesson.cell(EXPLORER).get_by_role("status")).to_contain_text("of 3 neighbors")


def test_a_saved_lesson_reopens_with_a_picture_and_starts_afresh(lab):
    with lab.open("00") as lesson:
        cell = lesson.run_all().cell(EXPLORER)
        cell.get_by_role("slider").press("ArrowRight")
        expect(cell.get_by_role("status")).to_contain_text("of 4 ")
        lesson.run(EXPLORER)
        expect(lesson.cell(EXPLORER).get_by_role("status")).to_contain_text("of 3 ")
        lesson.save()

    with lab.open("00") as lesson:
        cell = lesson.cell(EXPLORER)
        expect(cell).to_contain_text("This is a saved view")
        expect(cell.locator("img")).to_be_visible()
        expect(cell).not_to_contain_text("model not found")
        assert lesson.run_all().errors() == []
        expect(lesson.cell(EXPLORER).get_by_role("status")).to_contain_text("of 3 ")


def test_typing_in_the_place_for_a_written_answer_just_works(lab):
    answer = "dd, a bad x-axis makes my 3 birds look alike."  # Each letter is a command elsewhere.
    with lab.open("02") as lesson:
        before = [cell["cell_type"] for cell in lesson.cells()]
        place = before.index("raw")
        lesson.cell(place).click()
        lesson.page.keyboard.type(answer)
        lesson.page.keyboard.press("Shift+Enter")
        lesson.cell(place).dblclick()
        lesson.page.keyboard.press("End")
        lesson.page.keyboard.type(" And more.")
        saved = lesson.save()["cells"]
    assert [cell["cell_type"] for cell in saved] == before
    assert "".join(saved[place]["source"]) == f"{answer} And more."


def test_removing_only_the_hash_sign_gives_help(lab):
    with lab.open("00") as lesson:
        lesson.run("as ex")
        for call, shown in [(".hint()", "Hint 1"), (".solution()", "def gap(")]:
            lesson.cell(call).locator(".cm-content").click()
            for key in ("Home", "Delete", "Shift+Enter"):
                lesson.page.keyboard.press(key)
            expect(lesson.cell(call).locator(".jp-OutputArea")).to_contain_text(shown)


def test_restoring_from_a_cell_keeps_what_is_not_saved_yet(lab):
    with lab.open("01") as lesson:
        lesson.cell("as ex").locator(".cm-content").click()
        lesson.page.keyboard.press("ControlOrMeta+a")
        lesson.page.keyboard.insert_text("!knnlab restore 1")
        lesson.page.keyboard.press("Shift+Enter")
        expect(lesson.cell("!knnlab")).to_contain_text("Open 01_clean-1_lazy_vs_eager.ipynb")
        assert "!knnlab restore 1" in str(lesson.save())  # A changed file would bring up a dialog.
        lesson.page.locator(".jp-DirListing-item", has_text="clean-1").dblclick()
        expect(lesson.page.locator(".jp-Notebook:visible")).to_contain_text("lesson01 as ex")


def test_restoring_from_a_terminal_uses_the_folder_on_the_screen(lab):
    with lab.open("03") as lesson:
        lesson.command("terminal:create-new")
        lesson.page.locator(".xterm").click()
        lesson.page.keyboard.type("knnlab restore 03\n")
        expect(lesson.page.locator(".jp-DirListing")).to_contain_text("03_clean-1_")
