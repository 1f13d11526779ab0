"""Sentence embeddings from a local ONNX model or a server. Without either, their users fall back to words."""

import logging
import os
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray
from pgvector import HalfVector

from core.config.settings import Settings
from core.db import part_failures
from core.db.database import Database
from core.llm import redaction
from core.llm.embedder_endpoint import EmbeddingEndpoint

log = logging.getLogger(__name__)

Vector = NDArray[np.float32]

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_LONGEST = 256  # tokens
_REPORT_EVERY_SECONDS = 60
_RETRY_AFTER_SECONDS = 300


class Embedder:
    def __init__(self, settings: Settings, database: Database | None = None) -> None:
        """Set up the model that the settings name.

        Whoever embeds what people said gives the database, which knows the secrets that a server must not see.
        """
        self._database = database
        self.name = settings.embedding_model
        self.is_off = self.name.lower() == "none"
        own = Path(self.name).expanduser()
        self._is_from_hub = not own.is_dir()
        self._folder = settings.cache / "models" / re.sub(r"[^\w.-]", "--", self.name) if self._is_from_hub else own
        self._model: _OnnxModel | None = None
        self._lock = threading.Lock()
        self._reported: tuple[str, float] | None = None
        self._endpoint = None
        if settings.embedding_base_url and not self.is_off:
            self._endpoint = EmbeddingEndpoint(settings)
            # Two servers may mean different models by one name, and their vectors must never meet.
            self.name += f" at {urlsplit(settings.embedding_base_url).netloc.rpartition('@')[2]}"

    def _weights(self) -> Path | None:
        found = (self._folder / name for name in _WEIGHTS if (self._folder / name).exists())
        return next(found, None) if (self._folder / _TOKENIZER).exists() else None

    def prepare(self) -> None:
        """Start the download if there is need. Nothing waits for it."""

        def keep_trying() -> None:
            while problem := self.fetch():
                log.warning("embedder.missing Search is by words alone for now. %s", problem)
                threading.Event().wait(_RETRY_AFTER_SECONDS)

        if not (self.is_off or self._endpoint or self._weights()):
            threading.Thread(target=keep_trying, name="embedder", daemon=True).start()

    def fetch(self) -> str | None:
        """Download the model unless it is here. Return what went wrong, and the remedy."""
        if self._endpoint:
            return None if self._endpoint.embed(["a test"]) else self._endpoint.problem
        if self._is_from_hub and not self._weights():
            from huggingface_hub import errors, hf_hub_download

            try:
                hf_hub_download(self.name, _TOKENIZER, local_dir=self._folder)
                for name in _WEIGHTS:
                    with suppress(errors.EntryNotFoundError):
                        hf_hub_download(self.name, name, local_dir=self._folder)
                        break
            except Exception as error:  # The hub's errors share no base class.
                cause = type(error).__name__
                return f"Could not download {self.name} ({cause}). Check BETHINK_EMBEDDING_MODEL and the network."
        if not self._weights():
            return f"{self.name} has no {_TOKENIZER} with ONNX weights. Check BETHINK_EMBEDDING_MODEL."
        return None

    def embed(self, texts: Sequence[str]) -> list[Vector] | None:
        """Return a unit vector for each text, or None while there is no model."""
        if self._endpoint:
            vectors = self._endpoint.embed(redaction.redact_texts(self._database, texts))
            self._report(self._endpoint.problem if vectors is None else "")
            return vectors
        with self._lock:
            weights = self._weights() if self._model is None and not self.is_off else None
            if weights:
                try:
                    self._model = _load(weights, self._folder / _TOKENIZER)
                except Exception as error:  # Nor do onnxruntime's.
                    log.error("embedder.unusable Search is by words alone. Check BETHINK_EMBEDDING_MODEL. %s", error)
                    self.is_off = True
        return [self._model.embed(text) for text in texts] if self._model else None

    def _report(self, problem: str) -> None:
        """Tell the owner's pages how the server is doing: at once if that has changed, and otherwise now and then."""
        report = (problem, time.monotonic() // _REPORT_EVERY_SECONDS)
        if self._database is None or report == self._reported:
            return
        with self._database.separate_transaction() as tx:
            if problem:
                part_failures.record(tx, "embedding", f"{problem} Until then, search is by words alone.")
            else:
                part_failures.clear(tx, "embedding")
        self._reported = report

    def embed_one(self, text: str) -> Vector | None:
        vectors = self.embed([text])
        return vectors[0] if vectors else None


class _OnnxModel:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or it reports to Microsoft. It is read on import.
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Turns already run side by side, and idle helpers spin.
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = {each.name for each in self._session.get_inputs()}
        self._tokenizer: Any = tokenizers.Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)

    def embed(self, text: str) -> Vector:
        """Embed one text alone: with quantised weights, its vector would depend on the others in a batch."""
        ids = np.array([self._tokenizer.encode(text[: _LONGEST * 10]).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        pooled: Vector = output.mean(axis=0) if output.ndim == 2 else output
        return pooled / np.float32(np.linalg.norm(pooled) or 1)


_load = cache(_OnnxModel)


def as_halfvec(vector: Vector | None) -> HalfVector | None:
    """Return the vector as a parameter for a `halfvec` column."""
    return None if vector is None else HalfVector(vector)
