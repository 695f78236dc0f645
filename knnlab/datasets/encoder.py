"""From a typed sentence to its embedding. This needs the extra "embeddings", and one download."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from knnlab.core.table import Array

# all-MiniLM-L6-v2 (Apache 2.0), in the ONNX format, which runs without PyTorch.
MODEL = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the one that made the bundled embeddings
# By name, since "knnlab[embeddings]" would also replace libraries that Colab depends on.
EXTRA = '"huggingface-hub>=1" onnxruntime "tokenizers>=1"'
PATIENCE = 3  # seconds to wait for a first answer from Hugging Face


class Encoder:
    """Call it with a text, and it returns the text's embedding: 384 numbers, of length 1.

    It reads the first 128 tokens, which is about 100 words.
    """

    def __init__(self) -> None:
        from onnxruntime import InferenceSession, disable_telemetry_events
        from tokenizers import CompiledTokenizer, Tokenizer

        disable_telemetry_events()
        self.tokenizer: CompiledTokenizer = Tokenizer.from_file(_fetch("tokenizer.json")).compile()
        self.network = InferenceSession(_fetch("onnx/model.onnx"))

    def __call__(self, text: str) -> Array:
        tokens = self.tokenizer.encode(text, padding=None)
        inputs = {
            "input_ids": [tokens.ids],
            "attention_mask": [tokens.attention_mask],
            "token_type_ids": [tokens.type_ids],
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
