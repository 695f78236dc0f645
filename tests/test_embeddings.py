"""The bundled embeddings, and the real model from Hugging Face that made them."""

import os
import socket
import sys
import tomllib

import numpy as np
import pytest
from tokenizers import Tokenizer

from knnlab import datasets, explorers
from knnlab.datasets._files import DATA
from knnlab.datasets.encoder import _fetch


@pytest.fixture(scope="module")
def encoder():
    pytest.importorskip("onnxruntime")
    loaded = datasets.load_encoder()
    if loaded is None and not os.environ.get("CI"):
        pytest.skip("needs the network once")
    return loaded


def test_each_text_has_a_row_of_length_one():
    definitions, kinds = datasets.definitions()
    assert definitions.index.is_unique and definitions.is_unique and kinds.nunique() == 10
    assert set(datasets.descriptions()) <= set(definitions.index)
    for table in (datasets.definition_embeddings(), datasets.query_embeddings()):
        assert table.shape[1] == 384
        np.testing.assert_allclose(np.linalg.norm(table, axis=1), 1, rtol=1e-5)


def test_all_the_bundled_data_is_small():
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 12e6


def test_the_model_gives_the_similarities_that_its_makers_publish(encoder):
    # From the quickstart of Sentence Transformers, which runs the model on PyTorch.
    texts = ["The weather is lovely today.", "It's so sunny outside!", "He drove to the stadium."]
    lovely, sunny, stadium = map(encoder, texts)
    found = [lovely @ sunny, lovely @ stadium, sunny @ stadium]
    assert found == pytest.approx([0.6660, 0.1046, 0.1411], abs=1e-4)


def test_the_bundled_rows_are_the_models(encoder):
    definitions = datasets.definitions()[0].iloc[::400]
    stored = datasets.definition_embeddings().loc[definitions.index].set_axis(definitions)
    for table in (stored, datasets.query_embeddings()):
        assert min(row.to_numpy() @ encoder(text) for text, row in table.iterrows()) > 0.9999


def test_texts_are_cut_into_the_tokens_that_hugging_faces_library_finds(encoder):
    theirs = Tokenizer.from_file(_fetch("tokenizer.json")).compile()
    odd = [
        "",
        "Crème BRÛLÉE, İzmir",
        "日本語です 🙂 한국어",
        "ΟΔΟΣ ёж",
        "$5+x^2 «don’t»",
        "very " * 200,
    ]
    odd += ["a\tb\nc\xa0d\u200be\0f\ufffdg", "a" * 100, "a" * 101, "unaffable x🙂"]
    for text in [*odd, *datasets.definitions()[0].iloc[::20]]:
        assert encoder.token_numbers(text) == list(theirs.encode(text, padding=None).ids)


def test_any_typed_text_is_searched_without_pytorch(encoder):
    explorer = explorers.typed_search("a very young hound", encoder)
    assert "By meaning, “puppy” is first" in explorer.caption
    for text in ["?", "日本語 🙂", "very " * 2000, "[SEP] $x$ <b>"]:
        assert "” is first" in explorer.set(query=text).caption.partition("By meaning")[2]
    assert "torch" not in sys.modules


def test_without_the_extra_one_line_says_how_to_get_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert datasets.load_encoder() is None
    (line,) = capsys.readouterr().out.splitlines()
    project = tomllib.loads((DATA.parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    # With a version, pip could replace a library that Colab's own libraries depend on.
    names = [each.partition(">=")[0] for each in project["optional-dependencies"]["embeddings"]]
    assert line.partition("%pip install")[2].split() == names


@pytest.fixture
def dead_hub(encoder, monkeypatch):
    """A socket that stands in for Hugging Face, and never answers."""
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{server.getsockname()[1]}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", address)
        yield server


@pytest.mark.parametrize("listens", [False, True])
def test_without_the_network_one_line_says_so(dead_hub, listens, monkeypatch, tmp_path, capfd):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    if listens:
        dead_hub.listen()
    assert datasets.load_encoder() is None
    said = capfd.readouterr()
    (line,) = (said.out + said.err).splitlines()
    assert "Check your internet connection" in line


def test_once_fetched_the_model_needs_no_network(dead_hub):
    assert datasets.load_encoder()("a word").shape == (384,)
