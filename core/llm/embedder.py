"""Sentence embeddings from a local ONNX model or a server. Without either, their users fall back to words."""

import logging
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from pgvector import HalfVector

from core.config.settings import Settings
from core.db import part_failures
from core.db.database import Database
from core.language.detection import detect_language
from core.llm import redaction
from core.llm.converted_models import cached_at
from core.llm.embedder_endpoint import EmbeddingEndpoint
from core.llm.embedding import multilingual, onnx_model
from core.llm.embedding.foreign import foreignness
from core.llm.embedding.onnx_model import OnnxModel
from core.llm.embedding.onnx_model import Vector as Vector
from core.llm.embedding.other_languages import RETRY_AFTER_SECONDS, OtherLanguages

log = logging.getLogger(__name__)

_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_REPORT_EVERY_SECONDS = 60


class Embedder:
    def __init__(self, settings: Settings, database: Database | None = None, *, waits: bool = False) -> None:
        """Set up the model that the settings name.

        Whoever embeds what people said gives the database, which knows the secrets that a server must not see.
        A command `waits` for the multilingual model when a text first needs it. A turn does not.
        """
        self._waits = waits
        self._has_waited = False
        self._database = database
        self.name = settings.embedding_model
        self.is_off = self.name.lower() == "none"
        own = Path(self.name).expanduser()
        self._is_from_hub = not own.is_dir()
        self._folder = cached_at(settings, self.name) if self._is_from_hub else own
        self._model: OnnxModel | None = None
        self._lock = threading.Lock()
        self._reported: tuple[str, float] | None = None
        self._endpoint = None
        if settings.embedding_base_url and not self.is_off:
            self._endpoint = EmbeddingEndpoint(settings)
            # Two servers may mean different models by one name, and their vectors must never meet.
            self.name += f" at {urlsplit(settings.embedding_base_url).netloc.rpartition('@')[2]}"
        self.other_languages = OtherLanguages(settings) if self.name == multilingual.ENGLISH_MODEL else None
        """The default model's companion. Any other model gets every text."""

    def _weights(self) -> Path | None:
        found = (self._folder / name for name in _WEIGHTS if (self._folder / name).exists())
        return next(found, None) if (self._folder / _TOKENIZER).exists() else None

    def prepare(self) -> None:
        """Start the download if there is need. Nothing waits for it."""

        def keep_trying() -> None:
            while problem := self.fetch():
                log.warning("embedder.missing Search is by words alone for now. %s", problem)
                threading.Event().wait(RETRY_AFTER_SECONDS)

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
        """Return a unit vector for each text, or None while any of them has no model."""
        each = self.embed_each(texts)
        vectors = [vector for vector in each or () if vector is not None]
        return vectors if each is not None and len(vectors) == len(texts) else None

    def embed_each(self, texts: Sequence[str]) -> Sequence[Vector | None] | None:
        """Return None while there is no model at all, and None for each text whose language has none yet."""
        if self._endpoint:
            vectors = self._endpoint.embed(redaction.redact_texts(self._database, texts))
            self._report(self._endpoint.problem if vectors is None else "")
            return vectors
        if (model := self._loaded()) is None:
            return None
        foreign = self.are_foreign(texts)
        other = self.other_languages.obtain(waits=self._waits) if self.other_languages and any(foreign) else None
        chosen = (other if is_foreign else model for is_foreign in foreign)
        return [each.embed(text) if each else None for each, text in zip(chosen, texts, strict=True)]

    def are_foreign(self, texts: Sequence[str]) -> list[bool]:
        """Return whether each text is for the multilingual model. One in doubt is, once any text surely was."""
        if self.other_languages is None or (model := self._loaded()) is None:
            return [False] * len(texts)
        verdicts = [foreignness(text, model.knows) for text in texts]
        if "surely" in verdicts:
            self.other_languages.note_need()
        return [verdict != "no" and self.other_languages.is_needed for verdict in verdicts]

    def fetch_for(self, text: str) -> None:
        """Wait for the default models if a text is not English."""
        if self.other_languages is None:
            return
        if self.is_loading and not self._has_waited and detect_language(text) not in (None, "en"):
            self._has_waited = True
            self.fetch()
        if self.are_foreign([text])[0]:
            self.other_languages.obtain(waits=True)

    @property
    def language_problem(self) -> str:
        """Why the multilingual model could not be had when a text needed it, and the remedy."""
        return self.other_languages.problem if self.other_languages else ""

    @property
    def is_loading(self) -> bool:
        """Whether the default model is still to come, without which no text can be told to be foreign."""
        return self.other_languages is not None and self._loaded() is None and not self.is_off

    def _loaded(self) -> OnnxModel | None:
        with self._lock:
            weights = self._weights() if self._model is None and not self.is_off else None
            if weights:
                try:
                    self._model = onnx_model.load(weights, self._folder / _TOKENIZER)
                except Exception as error:  # Nor do onnxruntime's.
                    log.error("embedder.unusable Search is by words alone. Check BETHINK_EMBEDDING_MODEL. %s", error)
                    self.is_off = True
        return self._model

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


def as_halfvec(vector: Vector | None) -> HalfVector | None:
    """Return the vector as a parameter for a `halfvec` column."""
    return None if vector is None else HalfVector(vector)
