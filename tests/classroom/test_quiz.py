"""The papers, their key and the question banks agree with answers worked out from the page."""

import math
import re
import zipfile
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from knnlab.cli import main


def quiz(*words):
    return main(["quiz", *map(str, words)])


def sections(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").select("section")


def three_distances(text):
    x, z = (map(int, row.split(",")) for row in re.findall(r"\((\d+, \d+, \d+)\)", text))
    gaps = [abs(a - b) for a, b in zip(x, z, strict=True)]
    return [sum(gaps), math.hypot(*gaps), max(gaps)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    rows = ["id,name", "007,<b>Zoë</b> & co", *(f"s{n},Student {n}" for n in range(11))]
    (folder / "roster.csv").write_text("\n".join(rows), encoding="utf-8")
    assert quiz("05", "3", "--out", folder / "q1", "--roster", folder / "roster.csv") == 0
    return folder


def test_each_student_has_other_numbers_and_the_key_has_their_answers(folder):
    papers, keys = sections(folder / "q1/print-all.html"), sections(folder / "q1-key/answers.html")
    assert "<b>Zoë</b> & co (007)" in papers[0].header.text
    assert sections(folder / "q1/papers/007.html") == papers[:1]
    assert len({paper.select_one(".problem").text for paper in papers}) == 12
    for paper, key in zip(papers, keys, strict=True):
        answer = re.findall(r"[\d.]+", key.select_one(".problem .right").text)[:3]
        expected = three_distances(paper.select_one(".problem").text)
        assert list(map(float, answer)) == pytest.approx(expected, abs=1e-3)
        options = [[li.text for li in page.select(".options li")] for page in (paper, key)]
        assert options[0] == [text.replace(" ✓", "") for text in options[1]]
        assert [text.strip()[:3] for text in options[1] if "✓" in text][1] == "1.1"


def test_nothing_that_is_handed_out_holds_an_answer(folder):
    for path in (folder / "q1").rglob("*.*"):
        assert not re.search(r'✓|class="(right|mistakes)"|--seed', path.read_text(encoding="utf-8"))


def test_the_canvas_bank_accepts_the_right_numbers(folder):
    with zipfile.ZipFile(folder / "q1-key/canvas.zip") as bank:
        (name,) = (name for name in bank.namelist() if re.search(r"/text2qti_\w+\.xml", name))
        items = ElementTree.fromstring(bank.read(name)).findall(".//{*}item")
    numeric = [item for item in items if item.get("title").startswith("03 three ways")]
    assert len(numeric) == 60
    for item in numeric:
        right = three_distances(item.findtext(".//{*}mattext"))[int(item.get("title")[-1]) - 1]
        low, high = (float(item.findtext(f".//{{*}}{end}")) for end in ("vargte", "varlte"))
        assert low < round(right, 1) < high < low + 0.11


def test_the_canvas_bank_declares_the_points_that_one_student_can_earn(folder):
    with zipfile.ZipFile(folder / "q1-key/canvas.zip") as bank:
        names = sorted(name for name in bank.namelist() if re.search(r"/.*\.xml", name))
        about, quiz = (ElementTree.fromstring(bank.read(name)) for name in names)
    possible = sum(
        int(group.findtext("{*}selection_number")) * float(group.findtext(".//{*}points_per_item"))
        for group in quiz.findall(".//{*}selection")
    )
    assert [float(each.text) for each in about.findall(".//{*}points_possible")] == [possible] * 2


def test_the_moodle_bank_accepts_the_right_numbers(folder):
    bank = (folder / "q1-key/moodle.gift").read_text(encoding="utf-8")
    found = re.findall(r"^::03 three ways, part (\d).*?::(.*)\{#(.+)\.\.(.+)\}$", bank, re.M)
    assert len(found) == 60
    for part, text, low, high in found:
        assert float(low) < round(three_distances(text)[int(part) - 1], 1) < float(high)
    (choice,) = re.findall(r"^::03 whose range.*", bank, re.M)
    assert re.findall(r"(?<!\\)=<div><p>(...)", choice) == ["1.1"]


def test_a_seed_repeats_a_quiz_and_a_quiz_is_never_overwritten(tmp_path, capsys):
    for name in "ab":
        assert quiz(13, "--out", tmp_path / name / "q", "--versions", 2, "--seed", "x") == 0
    first, second = (tmp_path / name / "q/print-all.html" for name in "ab")
    assert quiz(13, "--out", tmp_path / "a/q") == 1
    assert "never overwritten" in capsys.readouterr().err
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.parametrize(
    ("words", "message"), [(["00"], "no problems for lesson"), ([3, "--versions", 0], "1 to 500")]
)
def test_an_impossible_quiz_is_refused(tmp_path, capsys, words, message):
    assert quiz(*words, "--out", tmp_path / "q") == 1
    assert message in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
