"""Reads what a server says that a call used. A figure that makes no sense is ignored, and never fails the call."""

from collections.abc import Iterator

from pydantic import JsonValue

from core.llm.types import Tokens

_LARGEST = 10**15
_TICKS_PER_DOLLAR = 10**10

_USAGE = (
    "usage",
    "choices.0.usage",  # Kimi's streams
    "x_groq.usage",
)
_CACHE_READS = (
    "prompt_tokens_details.cached_tokens",  # OpenAI, and most that follow it
    "prompt_cache_hit_tokens",  # DeepSeek
    "cached_tokens",  # Kimi
    "cache_read_input_tokens",  # Proxies to Anthropic
)
_CACHE_WRITES = ("prompt_tokens_details.cache_write_tokens", "cache_creation_input_tokens")


def read(chunk: JsonValue) -> Tokens | None:
    """Return the usage in a chunk of a completion, or None if it has no count of the prompt."""
    usage = next((found for found in _at(chunk, *_USAGE) if _number(found, "prompt_tokens")), None)
    if usage is None:
        return None
    prompt = int(_number(usage, "prompt_tokens"))
    # xAI and Gemini charge for reasoning, but count it only in the total.
    completion = int(max(_number(usage, "completion_tokens"), _number(usage, "total_tokens") - prompt))
    cached = min(int(_number(usage, *_CACHE_READS) or _number(chunk, "timings.cache_n")), prompt)  # llama.cpp
    written = min(int(_number(usage, *_CACHE_WRITES)), prompt - cached)
    return Tokens(prompt, completion, cached=cached, cache_written=written, cost=_cost(usage))


def _cost(usage: JsonValue) -> float | None:
    if (ticks := next(_numbers(usage, "cost_in_usd_ticks"), None)) is not None:  # xAI
        return ticks / _TICKS_PER_DOLLAR
    cost = next(_numbers(usage, "cost"), None)  # OpenRouter
    if cost is not None and any(_at(usage, "is_byok")):  # With the owner's key for the provider, that is only its fee.
        return cost + _number(usage, "cost_details.upstream_inference_cost")
    return cost


def _number(node: JsonValue, *paths: str) -> float:
    return next(filter(None, _numbers(node, *paths)), 0)


def _numbers(node: JsonValue, *paths: str) -> Iterator[float]:
    return (found for found in _at(node, *paths) if isinstance(found, int | float) and 0 <= found < _LARGEST)


def _at(node: JsonValue, *paths: str) -> Iterator[JsonValue]:
    """Yield what stands at each of the dotted paths that exists."""
    for path in paths:
        found = node
        for step in path.split("."):
            if step == "0" and isinstance(found, list) and found:
                found = found[0]
            else:
                found = found.get(step) if isinstance(found, dict) else None
        if found is not None:
            yield found
