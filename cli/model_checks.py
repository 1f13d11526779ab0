"""Tries a model at what Bethink will ask of it. A list of models proves neither the key nor the credit."""

import io
import time
import wave
from dataclasses import replace

from pydantic import BaseModel

from cli.config import variable
from core.base.text import clip
from core.config.live import Finding, ModelRole
from core.config.settings import Settings
from core.features.admin import settable
from core.llm.endpoint import Endpoint
from core.llm.structured import ask_for
from core.llm.targets import Target
from core.llm.types import ChatMessage, Json, ModelError, Prompt, Schema, UnusableAnswer

_OUTPUT_TOKENS = 2048  # Reasoning counts towards it.
_COMFORTABLE_WINDOW = 8192
_CITY: Json = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
_ASK_FOR_WEATHER = Prompt(
    (
        ChatMessage("system", "Use the tool, then answer in a few words."),
        ChatMessage("user", "What is the weather in Lima?"),
    ),
    (Schema("get_weather", "The weather in a city.", _CITY),),
)


class Capital(BaseModel):
    city: str


def check_model(settings: Settings, role: ModelRole, target: Target) -> list[Finding]:
    part = f"{role} model"
    endpoint = Endpoint(target, settings)
    began = time.monotonic()
    try:
        if role == "transcription":
            endpoint.transcribe("silence.wav", _silent_wav())
        else:
            endpoint.probe()
    except ModelError as error:
        failure = f"{target.model} at {target.base_url} failed: {_describe(error)}. {_remedy(role, error)}"
        return [Finding("fault", part, failure)]
    seconds = time.monotonic() - began
    findings = [Finding("ok", part, f"{target.model} at {target.base_url} answered in {seconds:.1f} s")]
    output_tokens = min(_OUTPUT_TOKENS, settings.models.output_tokens)
    if role in ("reply", "fallback"):
        findings.append(_check_tools(endpoint, f"{part}'s tools", output_tokens))
    if role != "transcription":
        findings.append(_check_structure(endpoint, f"{part}'s JSON", output_tokens))
    if role == "reply":
        findings.append(_check_window(endpoint, f"{part}'s window"))
    return findings


def _check_tools(endpoint: Endpoint, part: str, output_tokens: int) -> Finding:
    remedy = "Choose a model that can call tools. vLLM needs --enable-auto-tool-choice, and llama-server --jinja."
    try:
        answer = endpoint.complete(_ASK_FOR_WEATHER, output_tokens=output_tokens)
        if not endpoint.takes_tools:
            text = f"Its server takes no tools, so it can only talk. {remedy}"
            return Finding("fault", part, text, blocks_saving=False)
        if not answer.calls:
            return Finding("note", part, f"It did not call the tool that it was asked to, so it may not act. {remedy}")
        results = [ChatMessage("tool", "19 degrees and cloudy", answers=call.id) for call in answer.calls]
        lines = (*_ASK_FOR_WEATHER.lines, answer.as_message, *results)
        endpoint.complete(replace(_ASK_FOR_WEATHER, lines=lines), output_tokens=output_tokens)
    except ModelError as error:
        return Finding("fault", part, f"A tool call failed: {_describe(error)}. {remedy}")
    return Finding("ok", part, "It called a tool, and took its result")


def _check_structure(endpoint: Endpoint, part: str, output_tokens: int) -> Finding:
    remedy = "Bethink learns from conversations through such answers. Choose a more capable model."
    try:
        ask_for(
            Capital,
            "Name the capital of the country.",
            "Peru",
            lambda prompt: endpoint.complete(prompt, output_tokens=output_tokens),
        )
    except UnusableAnswer:
        return Finding("note", part, f"It did not answer in the form asked for. {remedy}")
    except ModelError as error:
        return Finding("fault", part, f"A structured answer failed: {_describe(error)}. {remedy}")
    return Finding("ok", part, "It answered in the form asked for")


def _check_window(endpoint: Endpoint, part: str) -> Finding:
    if (window := endpoint.window) is None:
        return Finding("note", part, "Its server does not say. Set BETHINK_MODEL_CONTEXT, or an overflow will tell.")
    text = f"{window.tokens:,} tokens, going by {window.source}"
    if window.tokens < _COMFORTABLE_WINDOW:
        remedy = "Long conversations and files are cut to fit. With Ollama, raise OLLAMA_CONTEXT_LENGTH."
        return Finding("note", part, f"{text}. {remedy}")
    return Finding("ok", part, text)


def _describe(error: ModelError) -> str:
    return f"{error} ({clip(error.detail, 160)})" if error.detail else str(error)


def _remedy(role: ModelRole, error: ModelError) -> str:
    model, url, key = map(variable, settable.provider(role))
    return {
        401: f"Check {key}.",
        402: "Add credit, or choose another model.",
        403: f"Check that {key} may use this model.",
        404: f"Check {model}, and that {url} ends as the server expects, usually in /v1.",
        429: "Check the account's quota, or try again later.",
    }.get(error.status, f"Check {url} and {model}, and that the server is running.")


def _silent_wav() -> bytes:
    with wave.open(audio := io.BytesIO(), "wb") as writer:
        writer.setparams((1, 2, 16000, 0, "NONE", ""))
        writer.writeframes(bytes(32000))
    return audio.getvalue()
