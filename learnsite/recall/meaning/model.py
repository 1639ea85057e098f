"""Turning a text into a vector, with a sentence model that ONNX Runtime runs."""

from __future__ import annotations

import os
from functools import lru_cache

import numpy as np
import tokenizers

from learnsite.recall.meaning import MeaningUnavailable
from learnsite.recall.meaning.model_files import ModelFiles

# A vector's length. Its numbers then fit a byte each, which changes a similarity by about 0.003.
LENGTH = 127
_MAX_TOKENS = 256
# The share of a text's letters that are in longer tokens. For a script that a model knows, it is
# over 0.6. For another, it is at most 0.2.
_LEAST_KNOWN = 1 / 3


class Model:
    """A loaded model. Several threads may use it at once."""

    def __init__(self, files: ModelFiles) -> None:
        # Otherwise ONNX Runtime reports to its maker, from the moment that it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        tokenizer = tokenizers.Tokenizer.from_file(files.tokenizer)
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text to each core is faster than all cores on one
        providers = ["CPUExecutionProvider"]
        self._network = onnxruntime.InferenceSession(files.network, options, providers)
        self._inputs = [one.name for one in self._network.get_inputs()]

    def knows(self, text: str) -> bool:
        """Return whether the model knows a text's script.

        If not, it reads letter by letter, and all texts in that script seem to mean the same.
        """
        start = text[:_MAX_TOKENS]
        if start.isascii():
            return True
        tokens = (self._tokenizer.decode([token]) for token in self._tokenizer.encode(start).ids)
        in_longer_tokens = sum(count for count in map(_letters, tokens) if count > 1)
        return in_longer_tokens >= _LEAST_KNOWN * _letters(start)

    def embed(self, text: str) -> bytes:
        """Return a text's vector. In a batch, it would depend a little on the other texts."""
        tokens = self._tokenizer.encode(text)
        given = {
            "input_ids": tokens.ids,
            "attention_mask": tokens.attention_mask,
            "token_type_ids": tokens.type_ids,
        }
        inputs = {name: np.array([given[name]], np.int64) for name in self._inputs}
        # A model gives a vector for each token, or else their mean already.
        mean = np.atleast_2d(self._network.run(None, inputs)[0][0]).mean(axis=0)
        vector: bytes = np.round(mean / np.linalg.norm(mean) * LENGTH).astype(np.int8).tobytes()
        return vector


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


@lru_cache(maxsize=1)  # the MCP server loads it once
def load(files: ModelFiles) -> Model:
    """Return the model in some files, after making sure that it runs."""
    try:
        model = Model(files)
        model.embed("test")
    except Exception as error:  # both libraries raise a plain `Exception` for a bad file
        cause = str(error).partition("\n")[0]
        raise MeaningUnavailable(f"The model in {files.network} does not run: {cause}") from error
    return model
