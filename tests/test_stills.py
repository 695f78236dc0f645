import copy
import json

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from knnlab.stills import HINT, WIDGET_VIEW, keep_stills

WIDGET_WITH_STILL = """
import base64, io
import ipywidgets, PIL.Image

picture = io.BytesIO()
PIL.Image.new("RGB", (120, 60), "teal").save(picture, "png")
bundle = ipywidgets.Button(description="Alive")._repr_mimebundle_()
bundle["image/png"] = base64.b64encode(picture.getvalue()).decode()
display(bundle, raw=True, metadata={"knnlab": {"still": True}})
"""


def notebook_with(*metadatas):
    data = {WIDGET_VIEW: {"model_id": "1"}, "image/png": "AAAA", "text/plain": "a widget"}
    outputs = [new_output("display_data", dict(data), metadata=each) for each in metadatas]
    return new_notebook(cells=[new_markdown_cell("text"), new_code_cell(outputs=outputs)])


def test_only_marked_outputs_lose_their_widget():
    notebook = notebook_with({"knnlab": {"still": True}}, {}, {"knnlab": "something else"})
    keep_stills(notebook)
    marked, *others = notebook.cells[1].outputs
    assert marked.data == {"image/png": "AAAA", "text/plain": "a widget"}
    assert [WIDGET_VIEW in output.data for output in others] == [True, True]


def test_the_hint_is_added_once():
    notebook = notebook_with({"knnlab": {"still": True}}, {"knnlab": {"still": True}})
    keep_stills(notebook, hint=True)
    once = copy.deepcopy(notebook)
    keep_stills(notebook, hint=True)
    assert notebook == once
    assert json.dumps(notebook, ensure_ascii=False).count(HINT) == 1
    nbformat.validate(notebook)


def test_the_latest_view_replaces_the_opening_one():
    def blank(still):
        metadata = {"knnlab": {"view": {"still": still, "words": "k: 9 <b>"}}}
        return new_output("display_data", {"text/html": ""}, metadata=metadata)

    notebook = notebook_with(*[{"knnlab": {"still": True}}] * 2)
    outputs = notebook.cells[1].outputs
    outputs.insert(1, blank([{"image/png": "BBBB"}, {"image/png": {"width": 7}}]))
    bare = copy.deepcopy(notebook)
    keep_stills(bare)
    moved, untouched = bare.cells[1].outputs
    assert (moved.data["image/png"], untouched.data["image/png"]) == ("BBBB", "AAAA")
    assert moved.metadata["image/png"] == {"width": 7}
    keep_stills(notebook, hint=True)
    assert notebook.cells[1].outputs[1]["data"] == {"text/plain": "k: 9 <b>"}
    nbformat.validate(notebook)


def test_a_reopened_notebook_shows_the_picture(lab):
    notebook = new_notebook(cells=[new_code_cell(WIDGET_WITH_STILL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, lab.server.directory / "widget.ipynb")

    with lab.open("widget.ipynb") as lesson:
        assert lesson.run_all().errors() == []
        for _ in range(2):  # JupyterLab must not take the hook's change for someone else's edit.
            assert WIDGET_VIEW not in json.dumps(lesson.save())
        lesson.cell(0).get_by_role("button", name="Alive").wait_for()

    with lab.open("widget.ipynb") as lesson:
        output = lesson.cell(0).locator(".jp-OutputArea")
        output.get_by_text("This is a saved view").wait_for()
        assert "That discards this view" in output.inner_text()
        output.locator("img").wait_for()
        assert "model not found" not in output.inner_text()
        lesson.run_all()
        output.get_by_role("button", name="Alive").wait_for()
        assert "saved view" not in output.inner_text()
