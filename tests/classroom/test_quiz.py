"""The papers, their key and the question banks agree with answers worked out from the page."""

import json
import math
import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from bs4 import BeautifulSoup

from knnlab.cli import main
from knnlab.jupyter.lessons import find_lesson

HOMEWORK = Path(__file__).parents[2] / "docs/homework.ipynb"
IMPORTS = """from knnlab.exercises.checker import Calculation
from knnlab.exercises.question import Question, right, wrong"""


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
        answer = [line.text.split()[1] for line in key.select(".problem:first-child .right")]
        labels = [line.text.split(":")[0] for line in paper.select(".problem:first-child .blank")]
        assert labels == ["Manhattan", "Euclidean", "Chebyshev"]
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
        assert "Write a fraction as a decimal." in text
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


def notebook(path, *cells):
    path.parent.mkdir(exist_ok=True)
    cells = [nbformat.v4.new_code_cell(source) for source in (IMPORTS, *cells)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return path


def calculation(result, more=""):
    """A private cell whose solution gives this, from the number n."""
    return (
        f"# private\ndef answer(n):\n    return {result}\n"
        f"task = Calculation(answer, prompt='Take n = {{n}}.', given={{'n': 2}}, {more})"
    )


VARY = "vary=lambda random: {'n': random.integers(2, 9)}"


def canvas_items(path):
    with zipfile.ZipFile(path) as bank:
        (name,) = (name for name in bank.namelist() if re.search(r"/text2qti_\w+\.xml", name))
        return ElementTree.fromstring(bank.read(name)).findall(".//{*}item")


def canvas_limits(item):
    return [float(item.findtext(f".//{{*}}{end}")) for end in ("vargte", "varlte")]


def apartment_distance(text):
    area, rent = re.search(r"differ by (\d+) m² and by (\d+)", text).groups()
    return int(area) / 80 + int(rent) / 1200


def test_an_instructors_calculation_reaches_the_papers_the_key_and_both_banks(tmp_path, capsys):
    assert quiz("03", HOMEWORK, "--out", tmp_path / "q") == 0
    assert "`spreading` is left out" in capsys.readouterr().out
    papers, keys = (
        sections(tmp_path / "q/print-all.html"),
        sections(tmp_path / "q-key/answers.html"),
    )
    asked = [paper.select(".problem")[4].text for paper in papers]
    assert len(set(asked)) == 4
    for text, key in zip(asked, keys, strict=True):
        shown = key.select(".problem")[4]
        _, value, _, margin = shown.select_one(".right").text.split()
        assert (float(value), margin) == (
            pytest.approx(apartment_distance(text), abs=1e-3),
            "0.0051)",
        )
        assert "You added square meters to euros." in shown.text
    for path in (tmp_path / "q").rglob("*.html"):
        assert not re.search("You added|instructor|Rubric|area_gap", path.read_text("utf-8"))

    gift = (tmp_path / "q-key/moodle.gift").read_text(encoding="utf-8")
    found = re.findall(r"^::homework.*?::(.*)\{#(.+)\.\.(.+)\}$", gift, re.M)
    items = canvas_items(tmp_path / "q-key/canvas.zip")[-20:]
    found += [(item.findtext(".//{*}mattext"), *canvas_limits(item)) for item in items]
    assert len(found) == 40
    for text, low, high in found:
        right = apartment_distance(text)
        assert [float(low), float(high)] == pytest.approx([right - 0.0051, right + 0.0051])


def test_two_notebooks_keep_their_own_data_and_helpers_under_the_same_names(tmp_path):
    paths = []
    for name, rate in ("a", 10), ("b", 100):
        cell = calculation("tools.rate() * n").replace("def ", "import tools\ndef ")
        paths.append(notebook(tmp_path / name / f"{name}.ipynb", cell))
        helper = "from pathlib import Path\ndef rate(): return int(Path('rate.txt').read_text())"
        (tmp_path / name / "tools.py").write_text(helper)
        (tmp_path / name / "rate.txt").write_text(str(rate))
    assert quiz(*paths, "--out", tmp_path / "q") == 0
    key = sections(tmp_path / "q-key/answers.html")[0]
    assert [line.text for line in key.select(".right")] == ["Answer: 20", "Answer: 200"]
    assert len(canvas_items(tmp_path / "q-key/canvas.zip")) == 2


def test_questions_need_no_name_and_may_share_a_prompt(tmp_path):
    question = "Question('Which is true?', right('{}', 'Secret.'), wrong('Never', 'No.'))"
    cells = question.format("One"), f"q = {question.format('Two')}\nq", f"q = {question.format(3)}"
    assert quiz(notebook(tmp_path / "own.ipynb", *cells), "--out", tmp_path / "q") == 0
    key = sections(tmp_path / "q-key/answers.html")[0]
    assert [line.text.strip() for line in key.select(".right")] == ["One ✓", "Two ✓", "3 ✓"]
    assert "Secret" not in (tmp_path / "q/print-all.html").read_text(encoding="utf-8")
    assert len(canvas_items(tmp_path / "q-key/canvas.zip")) == 3


def test_an_edited_lesson_gives_the_problems_that_it_kept_and_the_new_ones(tmp_path):
    lesson = json.loads(find_lesson(3).read_bytes())
    lesson["cells"] = [c for c in lesson["cells"] if "ex.one_typo" not in "".join(c["source"])]
    lesson["cells"] += [nbformat.v4.new_code_cell(code) for code in (IMPORTS, calculation("n"))]
    copy = tmp_path / find_lesson(3).name
    copy.write_text(json.dumps(lesson))
    for out, notebooks, count in ("copy", [copy], 4), ("both", [3, copy], 5):
        assert quiz(*notebooks, "--out", tmp_path / out) == 0
        paper = sections(tmp_path / out / "print-all.html")[0]
        assert len(paper.select(".problem")) == count
        assert ("extra zero" in paper.text) == (out == "both")
        assert "Take n = 2." in paper.text


@pytest.mark.parametrize(
    ("result", "lines", "in_moodle"),
    [
        ("'Adelie'", ["Answer: Adelie"], ["=Adelie"]),
        ("n > 1", ["Answer: True"], ["=True =yes"]),
        ("[n - 2, 'cat']", ["Entry 1: 0", "Entry 2: cat"], ["#-0.001..0.001", "=cat"]),
        ("{'near': 'a', 'far': 'b'}", ["near: a", "far: b"], ["=a", "=b"]),
        ("{'b', 'a'}", ["Answer: a, b (in any order)"], []),
    ],
)
def test_an_answer_need_not_be_a_number(tmp_path, capsys, result, lines, in_moodle):
    assert quiz(notebook(tmp_path / "own.ipynb", calculation(result)), "--out", tmp_path / "q") == 0
    said = capsys.readouterr().out
    assert "has no `vary`" in said
    key = sections(tmp_path / "q-key/answers.html")[0]
    assert [line.text for line in key.select(".right")] == lines
    assert len(sections(tmp_path / "q/print-all.html")[0].select(".blank")) == len(lines)
    gift = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("q-key/*.gift"))
    assert re.findall(r"(?m)\{(.*)\}$", gift) == in_moodle
    assert ("The banks leave out" in said) == (not in_moodle)


def test_the_lines_do_not_give_away_the_length_of_an_answer(tmp_path):
    path = notebook(tmp_path / "own.ipynb", calculation("list(range(n))", VARY))
    assert quiz(path, "--out", tmp_path / "q") == 0
    for key in sections(tmp_path / "q-key/answers.html"):
        n = int(re.search(r"n = (\d)", key.text)[1])
        assert key.select_one(".right").text == "Answer: " + "0, 1, 2, 3, 4, 5, 6, 7"[: 3 * n - 2]
    assert [len(paper.select(".blank")) for paper in sections(tmp_path / "q/print-all.html")] == [
        1
    ] * 4


@pytest.mark.parametrize(
    ("result", "more", "written", "right", "wrong"),
    [
        ("n / 6", "", "0.33333", 0.3333, 0.33),
        ("n * 1.5e-7", "", "3e-07", 3e-7, 3.1e-7),
        ("n * 1e-20", "tolerance=1e-22", "2e-20", 2.005e-20, 2.02e-20),
        ("n * 0.0025", "tolerance=0.005", "0.005", 0.001, 0.011),
        ("n * 61728394506", "", "123456789012", 123456789012, 123456789013),
        ("n * 1e23 / 3", "", "6.66666666667e+22", 6.667e22, 6.7e22),
    ],
)
def test_small_and_large_answers_keep_their_digits(tmp_path, result, more, written, right, wrong):
    path = notebook(tmp_path / "own.ipynb", calculation(result, more))
    assert quiz(path, "--out", tmp_path / "q") == 0
    key = sections(tmp_path / "q-key/answers.html")[0]
    assert key.select_one(".right").text.split()[1] == written
    assert ("four significant digits" in key.text) == ("/" in result)
    gift = (tmp_path / "q-key/moodle.gift").read_text(encoding="utf-8")
    low, high = map(float, re.search(r"\{#(.+)\.\.(.+)\}", gift).groups())
    assert low <= right <= high
    assert not low <= wrong <= high
    (item,) = canvas_items(tmp_path / "q-key/canvas.zip")
    power = re.search(r"<mn>10</mn>.*?<mn>(\d+)", item.findtext(".//{*}mattext"))
    scale = 10 ** int(power[1]) if power else 1
    low, high = (round(limit, 4) for limit in canvas_limits(item))
    assert low <= round(right * scale, 4) <= high
    assert not low <= round(wrong * scale, 4) <= high


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("x = 1", "no Calculation and no Question"),
        (calculation("None"), "not a number or a word"),
        (calculation("list(range(13))"), "more than 12 values"),
        (calculation("n").replace("Take", "![a map](map.png)"), "needs a picture"),
        ("Question('Which?', right('a', ''), right('b', ''))", "exactly one right option"),
        ("Question('Which?', right('a', ''), wrong('a', ''))", "all different"),
        (calculation("1 / (n - 2)"), "cell 2 ('# private'): ZeroDivisionError"),
        (calculation("n * 1e-12"), "Set a smaller `tolerance`"),
        (calculation("n", VARY).replace("{n}", "2"), "same text but different answers"),
        ("from knnlab.exercises import lesson03 as ex\nex.three_ways.tolerance = 1", "not see"),
    ],
)
def test_a_notebook_that_gives_no_quiz_is_explained(tmp_path, capsys, cell, message):
    path = notebook(tmp_path / "own.ipynb", cell)
    assert quiz(3, path, "--out", tmp_path / "q") == 1
    assert message in "".join(capsys.readouterr())
    assert list(tmp_path.iterdir()) == [path]


def test_two_notebooks_with_one_file_name_are_refused(tmp_path, capsys):
    paths = [notebook(tmp_path / name / "own.ipynb", calculation("n")) for name in "ab"]
    assert quiz(*paths, "--out", tmp_path / "q") == 1
    assert "called own.ipynb. Rename one." in capsys.readouterr().err


def test_where_papers_allow_rounding_every_version_accepts_it(tmp_path):
    own = notebook(tmp_path / "own.ipynb", calculation("100 / 3 if n % 2 else 123.125", VARY))
    assert quiz(own, "--out", tmp_path / "q", "--seed", "a") == 0
    limits = [canvas_limits(item) for item in canvas_items(tmp_path / "q-key/canvas.zip")]
    assert {low <= 123.1 <= high for low, high in limits if low > 100} == {True}


def test_numpys_numbers_are_printed_plainly(tmp_path):
    vary = "vary=lambda random: {'n': list(random.integers(2, 9, 2))}"
    own = notebook(tmp_path / "own.ipynb", calculation("sum(n)", vary))
    assert quiz(own, "--out", tmp_path / "q") == 0
    assert re.search(r"n = \[\d, \d\]", sections(tmp_path / "q/print-all.html")[0].text)


def test_questions_in_a_list_are_taken(tmp_path):
    several = "more = [Question(text, right('a', ''), wrong('b', '')) for text in ('X?', 'Y?')]"
    assert quiz(notebook(tmp_path / "own.ipynb", several), "--out", tmp_path / "q") == 0
    assert len(sections(tmp_path / "q/print-all.html")[0].select(".problem")) == 2
