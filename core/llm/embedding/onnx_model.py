"""Runs a model that is published as ONNX."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

MOST_TOKENS = 256
MOST_CHARACTERS = 10 * MOST_TOKENS


def open_session(graph: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or it reports to Microsoft. It is read on import.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Turns already run side by side, and idle helpers spin.
    options.enable_cpu_mem_arena = False
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def unit(vector: Vector) -> Vector:
    return vector / np.float32(np.linalg.norm(vector) or 1)


class OnnxModel:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import tokenizers

        self._session = open_session(weights)
        self._inputs = {each.name for each in self._session.get_inputs()}
        self._tokenizer: Any = tokenizers.Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)

    def knows(self, word: str) -> bool:
        """Return whether a word in lower case is whole in the model's vocabulary."""
        return self._tokenizer.token_to_id(word) is not None

    def embed(self, text: str) -> Vector:
        """Embed one text alone: with quantised weights, its vector would depend on the others in a batch."""
        ids = np.array([self._tokenizer.encode(text[:MOST_CHARACTERS]).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return unit(output.mean(axis=0) if output.ndim == 2 else output)


load = cache(OnnxModel)
