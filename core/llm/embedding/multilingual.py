"""The model for every language but English. A fitted linear map takes its vectors into the English model's space.

So each text has one vector, any two can be compared, and nothing is embedded again when a second language turns up.
"""

import fcntl
import os
import shutil
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from core.base import atomic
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
    return (folder / _GRAPH).exists()


def build(source: str, folder: Path) -> None:
    """Convert the model, from the hub or a folder, into `folder`. Of several processes one does, and the rest wait."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    downloads, draft = (folder.with_name(f"{folder.name}.{suffix}") for suffix in ("download", "draft"))
    with folder.with_name("converting.lock").open("a") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        if is_built(folder):
            return
        published = Path(source).expanduser()
        if not published.is_dir():
            published = _download(source, downloads)
        shutil.rmtree(draft, ignore_errors=True)
        try:
            _convert(published, draft)
            shutil.rmtree(folder, ignore_errors=True)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            shutil.rmtree(downloads, ignore_errors=True)


def _download(name: str, folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    for file in _SOURCES:
        hf_hub_download(name, file, local_dir=folder)
    return folder


def _convert(published: Path, draft: Path) -> None:
    from core.llm.embedding.conversion import convert

    draft.mkdir()
    shutil.copyfile(published / _PIECES, draft / _PIECES)
    convert(published, draft / _GRAPH, draft / _WORDS)
    for file in draft.iterdir():
        atomic.sync(file)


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
