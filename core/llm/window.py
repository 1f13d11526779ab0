"""Finds out how many tokens a model can hold: its prompt and its answer together."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from core.llm.server_errors import ServerError
from core.llm.targets import Target
from core.llm.transport import Transport
from core.llm.types import Json, ModelFailed

_OLLAMA_DEFAULT = 4096


@dataclass(frozen=True)
class Window:
    tokens: int
    source: Literal["its server", "BETHINK_MODEL_CONTEXT", "the genai-prices table", "Ollama's default", "an overflow"]


@dataclass(frozen=True)
class Room:
    """What a prompt can count on. A model that has shown no limit is taken to have a large window."""

    window: int = 128_000
    for_answer: int = 1024
    token_ratio: float = 1
    """The server's count of a prompt, over our estimate."""

    @property
    def for_prompt(self) -> int:
        return int((self.window - self.for_answer) / self.token_ratio)


class ListedModel(BaseModel):
    id: str = Field(validation_alias=AliasChoices("id", "name"))
    window: int | None = Field(
        None,
        validation_alias=AliasChoices(
            "max_model_len",  # vLLM
            AliasPath("meta", "n_ctx"),  # llama.cpp
            "context_length",  # OpenRouter, Kimi, and Ollama's list of loaded models
            "context_window",  # Groq
            "max_context_length",  # Mistral
            "max_input_tokens",  # Anthropic
        ),
    )


class ModelList(BaseModel):
    data: list[ListedModel] | None = None


class _LoadedModels(BaseModel):
    models: list[ListedModel]


class _OllamaModel(BaseModel):
    parameters: str = ""
    remote_host: str = ""
    model_info: Json = {}


def find_window(transport: Transport, target: Target, configured: int | None) -> Window | None:
    """Return the smaller of what the server says and what was configured. Failing both, use a table or a default.

    Raises `ModelUnavailable` if the server cannot be reached.
    """
    window = _from_list(transport, target) or _from_table(target) or _from_ollama(transport, target)
    if configured and window and window.source == "its server" and window.tokens < configured:
        return window
    if configured:
        return Window(configured, "BETHINK_MODEL_CONTEXT")
    return window


def _from_list(transport: Transport, target: Target) -> Window | None:
    try:
        listed = ModelList.model_validate(transport.get("/models")).data or []
    except (ServerError, ValidationError, ModelFailed):
        return None
    for model in listed:
        if model.window and (model.id == target.model or len(listed) == 1):  # llama.cpp answers to any name.
            return Window(model.window, "its server")
    return None


def _from_table(target: Target) -> Window | None:
    """Look the model up in the genai-prices table. That takes 30 MB, and knows only hosted providers."""
    if not target.base_url.startswith("https://"):
        return None
    from genai_prices.data_snapshot import get_snapshot

    with suppress(LookupError):
        _, model = get_snapshot().find_provider_model(target.model, None, None, target.base_url)
        if model.context_window:
            return Window(model.context_window, "the genai-prices table")
    return None


def _from_ollama(transport: Transport, target: Target) -> Window | None:
    """Ask Ollama for the window.

    It cuts a long prompt without a word, and settles on a window only as it loads the model.
    """
    root = target.base_url.removesuffix("/").removesuffix("/v1")

    def loaded_window() -> int | None:
        loaded = _LoadedModels.model_validate(transport.get(f"{root}/api/ps")).models
        names = (target.model.lower(), f"{target.model.lower()}:latest")
        return next((model.window for model in loaded if model.id.lower() in names), None)

    try:
        tokens = loaded_window()
    except (ServerError, ValidationError, ModelFailed):
        return None  # It is not Ollama.
    if not tokens:
        with suppress(ServerError, ValidationError):
            transport.post(f"{root}/api/generate", {"model": target.model})  # With no prompt, this only loads it.
            tokens = loaded_window()
    if not tokens:
        with suppress(ServerError, ValidationError):
            shown = transport.post(f"{root}/api/show", {"model": target.model})
            tokens = _described_window(_OllamaModel.model_validate(shown), target)
    return Window(tokens, "its server") if tokens else Window(_OLLAMA_DEFAULT, "Ollama's default")


def _described_window(model: _OllamaModel, target: Target) -> int | None:
    """Return the window in a model's description.

    This is for an older Ollama, and for a model in its cloud, which is never loaded and has its whole window.
    """
    if found := re.search(r"^num_ctx\s+(\d+)", model.parameters, re.MULTILINE):
        return int(found[1])
    if model.remote_host or target.model.endswith("cloud"):
        lengths = (value for key, value in model.model_info.items() if key.endswith(".context_length"))
        return next((length for length in lengths if isinstance(length, int)), None)
    return None
