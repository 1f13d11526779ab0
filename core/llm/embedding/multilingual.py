"""The model for every language but English. A fitted linear map takes its vectors into the English model's space.

So each text has one vector, any two can be compared, and nothing is embedded again when a second language turns up.
"""

import os
import shutil
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from core.llm import converted_models
from core.llm.embedding.onnx_model import MOST_CHARACTERS, MOST_TOKENS, Vector, open_session, unit

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
"""The model whose space the map leads to."""

_PIECES = "sentencepiece.bpe.model"
_SOURCES = ("config.json", _PIECES, "model.safetensors")
_GRAPH = "encoder.onnx"
_WORDS = "words.float16"
# The model numbers its tokens one higher than SentencePiece does, after these.
_START, _END, _UNKNOWN = 0, 2, 3


def is_built(folder: Path) -> bool:
    return folder.exists()


def build(source: str, folder: Path) -> None:
    converted_models.build(source, _SOURCES, _convert, folder)


def _convert(published: Path, draft: Path) -> None:
    from core.llm.embedding.conversion import convert

    shutil.copyfile(published / _PIECES, draft / _PIECES)
    convert(published, draft / _GRAPH, draft / _WORDS)


class MultilingualModel:
    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor  # It takes less than half the memory of `tokenizers`.

        self._session = open_session(folder / _GRAPH)
        self._pieces = SentencePieceProcessor(str(folder / _PIECES))
        self._words = os.open(folder / _WORDS, os.O_RDONLY)
        self._row_bytes = 2 * self._session.get_inputs()[0].shape[-1]

    def encode(self, text: str) -> Vector:
        """Return a unit vector in the model's own space: the mean of its tokens' states."""
        pieces = self._pieces.encode(text[:MOST_CHARACTERS].encode(errors="replace"))[: MOST_TOKENS - 2]
        tokens = [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]
        rows = b"".join(os.pread(self._words, self._row_bytes, token * self._row_bytes) for token in tokens)
        words = np.frombuffer(rows, dtype="<f2").astype(np.float32).reshape(1, len(tokens), -1)
        return unit(self._session.run(None, {"words": words})[0][0].mean(axis=0))

    def embed(self, text: str) -> Vector:
        """Return a unit vector in the English model's space."""
        matrix, offset = _alignment()
        return unit(np.einsum("i,ij", self.encode(text), matrix) + offset)  # With `@`, BLAS's threads would spin.


load = cache(MultilingualModel)


@cache
def _alignment() -> tuple[Vector, Vector]:
    """Load the map, which benchmarks/fit_alignment.py fits."""
    with (files("configs") / "alignment.npz").open("rb") as file, np.load(file) as stored:
        return stored["matrix"].astype(np.float32), stored["offset"].astype(np.float32)
