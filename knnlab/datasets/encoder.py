"""From a typed sentence to its embedding. This needs the extra "embeddings", and one download."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from knnlab.core.table import Array
from knnlab.datasets import word_pieces

# all-MiniLM-L6-v2 (Apache 2.0), in the ONNX format, which runs without PyTorch.
MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the one that made the bundled embeddings
# By name and with no versions, so that pip replaces none of the libraries that Colab has.
EXTRA = "huggingface-hub onnxruntime"
MOST_TOKENS = 128  # with the two that mark the start and the end
PATIENCE = 3  # seconds to wait for a first answer from Hugging Face


class Encoder:
    """Call it with a text, and it returns the text's embedding: 384 numbers, of length 1.

    It reads the first 128 tokens, which is about 100 words.
    """

    def __init__(self) -> None:
        from onnxruntime import InferenceSession, disable_telemetry_events

        disable_telemetry_events()
        tokenizer = json.loads(Path(_fetch("tokenizer.json")).read_bytes())
        self.vocabulary: dict[str, int] = tokenizer["model"]["vocab"]
        self.network = InferenceSession(_fetch("onnx/model.onnx"))

    def token_numbers(self, text: str) -> list[int]:
        tokens = word_pieces.tokens(text, self.vocabulary)[: MOST_TOKENS - 2]
        return [self.vocabulary[token] for token in ["[CLS]", *tokens, "[SEP]"]]

    def __call__(self, text: str) -> Array:
        numbers = self.token_numbers(text)
        inputs = {
            "input_ids": [numbers],
            "attention_mask": [[1] * len(numbers)],  # Every token counts,
            "token_type_ids": [[0] * len(numbers)],  # and all belong to one text.
        }
        row_per_token = self.network.run(None, inputs)[0][0]
        mean = row_per_token.mean(axis=0)
        return mean / np.linalg.norm(mean)


def load_encoder() -> Encoder | None:
    """The model that made the bundled embeddings. If it cannot be had, say why and return None."""
    try:
        return Encoder()
    except ImportError:
        print(f'The extra "embeddings" is not installed. To add it, run: %pip install {EXTRA}')
    except Exception as error:  # Each library on the way has its own errors for a lost connection.
        print(
            f"The model could not be fetched from Hugging Face ({type(error).__name__}). "
            "Check your internet connection, and run this cell again."
        )
    return None


def _fetch(file: str) -> str:
    """The path of one of the model's files. It is downloaded once, into Hugging Face's cache."""
    import huggingface_hub as hub

    if not hub.try_to_load_from_cache(MODEL, file, revision=REVISION):
        # With no network this fails at once, where the download would keep trying for minutes.
        hub.get_hf_file_metadata(hub.hf_hub_url(MODEL, file, revision=REVISION), timeout=PATIENCE)
        print(f"Downloading {file}. This is needed only once.", flush=True)
    with _without_progress_bars():
        return hub.hf_hub_download(MODEL, file, revision=REVISION)


@contextmanager
def _without_progress_bars() -> Iterator[None]:
    """A progress bar is a widget. In a reopened notebook, it would read "model not found"."""
    from huggingface_hub import utils

    were_shown = not utils.are_progress_bars_disabled()
    utils.disable_progress_bars()
    try:
        yield
    finally:
        if were_shown:
            utils.enable_progress_bars()
