"""A new user uploads a messy file in a real browser, and reaches an explained prediction."""

import pytest
from lab import PANEL
from playwright.sync_api import expect

from knnlab import datasets

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def lesson(lab):
    with lab.open("14") as opened:
        opened.run_all()
        assert opened.errors() == []
        yield opened


def upload(lesson, path):
    cell = lesson.cell("explorers.own_data")
    cell.get_by_role("tab", name="1 File").click()
    with lesson.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(path)
    return cell


def test_a_messy_file_is_taken_to_an_explained_prediction(lesson, tmp_path):
    X, y = datasets.iris()
    table = X.set_axis(["<b>größe</b>", "$x_1$", "c", "d"], axis=1).assign(art=y, nr=range(150))
    text = table.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    (path := tmp_path / "blüten.csv").write_bytes(f"Blüten 2024\r\n\r\n{text}".encode("cp1252"))

    cell = upload(lesson, path)
    expect(cell).to_contain_text("encoding='cp1252'")
    cell.get_by_label("Keywords").fill("encoding='cp1252'")
    cell.get_by_label("Keywords").press("Enter")
    expect(cell).to_contain_text("blüten.csv: 150 rows, 6 columns")
    expect(cell.locator("th:visible").first).to_have_text("<b>größe</b>")
    expect(cell.locator("th:visible").nth(1)).to_have_text("$x_1$")

    cell.get_by_role("button", name="Next: the columns").click()
    cell.get_by_label("Target").select_option(value="5. art")
    expect(cell).to_contain_text("Ignored 'nr'")
    cell.get_by_role("button", name="Run", exact=True).click()
    expect(cell.get_by_role("status")).to_contain_text("on 30 rows")

    cell.get_by_role("tab", name="4 Explain").click()
    cell.locator("textarea:visible").fill("<b>größe</b>: 6,9\n$x_1$: 3\nc: 6\nd: 2.3")
    cell.get_by_role("button", name="Predict this row").click()
    expect(cell).to_contain_text("Predicted 'virginica'")
    # The notebook gets the view once the picture has rested for a moment.
    lesson.page.wait_for_function(
        f'JSON.stringify({PANEL}.content.model.toJSON()).includes("blüten.csv")', polling=200
    )
    (explorer,) = [c for c in lesson.save()["cells"] if "own_data()" in "".join(c["source"])]
    kept = str(explorer["outputs"])
    assert "on 30 rows" in kept and "def score_on_test_rows" in kept and "blüten.csv" in kept
    assert "laid eggs" not in kept and "widget-view" not in kept


def test_a_file_past_the_websocket_limit_arrives_and_one_past_ours_is_refused(lesson, tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("n,text\n" + "".join(f"{n},{'word' * 3000}\n" for n in range(1000)))
    expect(upload(lesson, path)).to_contain_text("large.csv: 1,000 rows")
    with path.open("wb") as file:
        file.truncate(50_000_001)
    expect(upload(lesson, path)).to_contain_text("over the limit of 50 MB")
