"""Embeddings from an OpenAI-compatible server. A turn must not wait long for one, or twice for one that is down."""

import logging
import time
from collections.abc import Sequence
from datetime import timedelta

import httpx2
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, FiniteFloat, ValidationError

from core.config.settings import Settings
from core.net import addresses

log = logging.getLogger(__name__)

_LONGEST = 2000  # characters
_BATCH_SIZE = 32  # Some servers take no more.
_PAUSE_AFTER_FAILURE = timedelta(seconds=30)  # how long a server that failed is left alone


class _Embedding(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat]


class _EmbeddingResponse(BaseModel):
    data: list[_Embedding]


class EmbeddingEndpoint:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        key = settings.embedding_api_key
        self._client = httpx2.Client(headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else {})
        self._paused_until = 0.0
        self.problem = ""

    def embed(self, texts: Sequence[str]) -> list[NDArray[np.float32]] | None:
        if time.monotonic() < self._paused_until:
            return None
        url = self._settings.embedding_base_url or ""
        try:
            if (self._settings.embedding_api_key or "@" in url) and addresses.is_cleartext(url):
                raise PermissionError
            vectors = []
            for start in range(0, len(texts), _BATCH_SIZE):
                vectors += self._request(texts[start : start + _BATCH_SIZE])
            return vectors
        except PermissionError:
            cause = f"it {addresses.CLEARTEXT}; use https://"
        except httpx2.HTTPStatusError as error:
            cause = f"it answered {error.response.status_code}"
        except httpx2.HTTPError as error:
            cause = type(error).__name__
        except (ValidationError, ValueError):
            cause = "its answer is not one embedding for each text"
        self.problem = (
            f"The embeddings server failed ({cause})."
            " Check BETHINK_EMBEDDING_BASE_URL, BETHINK_EMBEDDING_API_KEY and BETHINK_EMBEDDING_MODEL."
        )
        log.warning("embedder.away Search is by words alone for now. %s", self.problem)
        self._paused_until = time.monotonic() + _PAUSE_AFTER_FAILURE.total_seconds()
        return None

    def _request(self, texts: Sequence[str]) -> list[NDArray[np.float32]]:
        settings = self._settings
        response = self._client.post(
            f"{settings.embedding_base_url}/embeddings",
            # An empty text is refused, and would fail its whole batch.
            json={"model": settings.embedding_model, "input": [text[:_LONGEST].strip() or "." for text in texts]},
            timeout=settings.memory.embedding_timeout * len(texts),
        )
        data = sorted(
            _EmbeddingResponse.model_validate_json(response.raise_for_status().content).data, key=lambda row: row.index
        )
        vectors = np.array([row.embedding for row in data], dtype=np.float32)
        if len(vectors) != len(texts) or not vectors.size:
            raise ValueError
        return [vector / np.float32(np.linalg.norm(vector) or 1) for vector in vectors]
