"""Ordinary slips with sheets and downloads must not change a mark without a word."""

import csv
import os
import shutil
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from classroom_tools import filled, grade, knnlab, read, retype, save, snapshot

EXAMPLE = Path(__file__).parents[2] / "docs" / "homework.ipynb"
RIGHT = "def spread(values):\n    return max(values) - min(values)"
WRONG = RIGHT.replace(" - ", " + ")
SHEET = "hw-grades/grades.csv"


def assign(folder):
    options = ["--out", folder / "hw", "--roster", folder / "r.csv"]
    assert knnlab("assign", folder / "homework.ipynb", *options) == 0


def hand_in(folder, batch, code, day):
    notebook = filled(folder / "hw/ada/homework.ipynb", spread=code, written="Because.")
    path = save(notebook, folder / batch / "ada/homework.ipynb")
    date = datetime(2026, 10, day, 12).timestamp()
    os.utime(path, (date, date))
    return folder / batch


def mark_and_delay(folder, *batches):
    row = grade(folder, *batches)["ada"]
    return row["homework spread"], row["late"].partition(",")[0]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    (folder / "r.csv").write_text("id\nada\nbob\n")
    shutil.copy(EXAMPLE, folder / "homework.ipynb")
    assign(folder)
    grade(folder, hand_in(folder, "first", RIGHT, day=1), "--due", "2026-10-01 12:00")
    return folder


@pytest.mark.parametrize(
    ("number_format", "adjustment", "total"),
    [
        ("0%", "-50%", "1"),
        ("0.0%", "-50%", "1"),
        ("General", "-0.5", "1.5"),
        ('0.0"%"', "-0.5", "1.5"),
    ],
)
def test_a_percent_in_a_workbook_is_a_share(folder, number_format, adjustment, total):
    with (folder / SHEET).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    book = openpyxl.Workbook()
    for row in [[], *rows]:
        book.active.append([text or None for text in row])
    cell = book.active.cell(3, rows[0].index("adjustment") + 1, -0.5)
    cell.number_format = number_format
    book.save(folder / "ann.xlsx")
    row = grade(folder, folder / "ann.xlsx")["ada"]
    assert (row["adjustment"], row["total"]) == (adjustment, total)


def test_a_file_that_is_handed_in_again_counts_from_then_on(folder):
    second = hand_in(folder, "second", WRONG, day=2)
    third = hand_in(folder, "third", RIGHT, day=3)
    assert mark_and_delay(folder, second) == ("0", "1 d")
    assert mark_and_delay(folder, third) == ("2", "2 d")
    fresh = hand_in(folder, "fresh", RIGHT, day=9)
    for batch in (third, fresh, second, folder / "first"):
        assert mark_and_delay(folder, batch) == ("2", "2 d")


def test_fresh_copies_change_neither_order_nor_lateness(folder):
    assert mark_and_delay(folder, hand_in(folder, "first", RIGHT, day=2)) == ("2", "")
    assert mark_and_delay(folder, hand_in(folder, "second", WRONG, day=3)) == ("0", "2 d")
    copies = hand_in(folder, "second", WRONG, day=8), hand_in(folder, "first", RIGHT, day=9)
    assert mark_and_delay(folder, *copies) == ("0", "2 d")


def test_a_record_from_before_returns_were_kept_is_read(folder):
    (path,) = (folder / "hw-grades/record/papers").glob("*.json")
    stored = read(path)
    del stored["back_after"]
    save(stored, path)
    assert mark_and_delay(folder) == ("2", "")


@pytest.mark.parametrize("edited", ["written (4)", "written"])
def test_points_that_are_changed_in_a_heading_are_refused(folder, capsys, edited):
    path = folder / SHEET
    retype(path, "ada", homework_written="2")
    typed = path.read_bytes()
    path.write_bytes(typed.replace(b"written (3)", edited.encode()))
    before = snapshot(folder)
    assert knnlab("grade", "--key", folder / "hw-key") != 0
    assert "To change the points, edit the notebook" in capsys.readouterr().err
    assert snapshot(folder) == before
    path.write_bytes(typed)
    assert grade(folder)["ada"]["homework written"] == "2"


def test_a_sheet_from_before_the_points_were_corrected_is_read(folder):
    copy = shutil.copy(folder / SHEET, folder / "ann.csv")
    source = folder / "homework.ipynb"
    source.write_bytes(source.read_bytes().replace(b"(3 points)", b"(4 points)"))
    assign(folder)
    grade(folder)
    assert b"written (4)" in (folder / SHEET).read_bytes()
    retype(copy, "ada", homework_written="2")
    assert grade(folder, copy)["ada"]["homework written"] == "2"
