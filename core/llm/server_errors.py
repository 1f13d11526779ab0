"""Reads a model server's error. Providers agree on neither the status nor the words, so both are consulted."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from core.base.i18n import N_
from core.base.text import clip
from core.llm.types import ModelError, ModelFailed, ModelRefused, ModelUnavailable, OutOfCredit, TimedOut

_LONGEST_RETRY_AFTER = timedelta(hours=1)
_QUOTING_KEYS = ("failed_generation", "flagged_input", "input")  # A person's or the model's words, not the server's.

_OVERFLOW = re.compile(
    r"context[ _](length|size|window|limit)|(prompt|input) (is )?too long|too many tokens|maximum number of tokens"
    r"|request[ _]too[ _]large|maximum (prompt|model) length|model token limit|reduce the length of the messages"
    r"|range of input length|`max_new_tokens` must be <=|max_model_len|exceeds max length"
)
_NAMED_WINDOWS = tuple(
    re.compile(pattern.replace("N", r"(\d[\d,]*)"))
    for pattern in (
        r"maximum (?:context|prompt|model) length (?:is|of) N",  # OpenAI, vLLM, DeepSeek, OpenRouter, xAI
        r"N maximum context length",  # Mistral
        r"context (?:size|length) (?:\(|of only |is only )N",  # llama.cpp, Together, LM Studio
        r"(?:tokens|context limit: \d+ \+ \d+) > N",  # Anthropic
        r"tokens allowed \(?N",  # Gemini
        r"model token limit: N",  # Kimi
        r"max_model_len=(?:max_total_tokens=)?N",  # vLLM
        r"while limit is N",  # Cerebras
        r"must be <= N",  # Text Generation Inference
        r"request too large.*?limit:? N",  # The tokens a minute of an account at OpenAI or Groq.
    )
)
_NO_CREDIT = re.compile(r"credit balance|insufficient[ _](quota|balance|credit|funds)|api usage limits|spend limit")
_BAD_KEY = re.compile(r"api[ _]key[ _](is )?(not valid|invalid|expired)|(invalid|incorrect|a valid) (x-)?api[ _-]key")
_FLAGGED = re.compile(r"flagged|moderation|content[ _](filter|policy|management)|high risk|content exists risk")


class ServerError(Exception):
    """What a server said instead of answering. The status is 0 for an error inside a stream that names none."""

    def __init__(self, status: int, body: object, headers: Mapping[str, str] | None = None) -> None:
        error = body.get("error", body) if isinstance(body, dict) else body
        fields = error if isinstance(error, dict) else {}
        code = fields.get("code") or fields.get("status_code")
        if not status and isinstance(code, int) and 400 <= code < 600:
            status = code
        self.status: int = status
        self.said = clip(" ".join(" ".join(_strings(error)).split()), 4000)
        self.text = self.said.lower()
        self.generation = fields.get("failed_generation")
        """What the model wrote, if Groq's own check of it failed."""
        self.retry_after = min(_retry_after(headers or {}, self.text), _LONGEST_RETRY_AFTER)
        super().__init__(self.said)

    @property
    def is_about_account(self) -> bool:
        return self.status in (401, 402, 429) or bool(_NO_CREDIT.search(self.text) or _BAD_KEY.search(self.text))

    @property
    def is_flagged(self) -> bool:
        return bool(_FLAGGED.search(self.text))

    @property
    def is_overflow(self) -> bool:
        """Whether the request, with its output cap, is too large ever to pass."""
        if self.status == 429:  # "Too many tokens" is also how a passing rate limit is worded.
            return "request too large" in self.text
        return self.status == 413 or bool(_OVERFLOW.search(self.text))

    @property
    def named_window(self) -> int | None:
        found = next(filter(None, (pattern.search(self.text) for pattern in _NAMED_WINDOWS)), None)
        return int(found[1].replace(",", "")) if found else None

    @property
    def affordable_tokens(self) -> int:
        """The output tokens that there is credit for, or 0. OpenRouter wants credit for the whole cap, and says so."""
        found = re.search(r"fewer max_tokens.*can only afford (\d+)", self.text)
        return int(found[1]) if found else 0

    @property
    def withheld_call(self) -> tuple[str, str] | None:
        """The name and arguments of a call that Groq would not pass on, as its tool or arguments were not declared."""
        named = re.search(r"(?:attempted to call tool '|parameters for tool )([\w.-]+)", self.said)
        if not named:
            return None
        written = str(self.generation or "")
        with suppress(ValueError, RecursionError):
            call, _ = json.JSONDecoder().raw_decode(written, max(written.find("{"), 0))
            is_wrapped = isinstance(call, dict) and call.keys() == {"name", "arguments"}
            return named[1], json.dumps(call["arguments"] if is_wrapped else call)
        return named[1], "unreadable"  # The tool refuses that, and its schema is then sent.

    def as_error(self) -> ModelError:
        """Return the `ModelError` that it amounts to.

        A `ModelRefused` is only a suspicion: the server may be refusing everybody.
        """
        detail = clip(self.said, 600)
        if self.status == 402 or _NO_CREDIT.search(self.text):
            return OutOfCredit(N_("the account is out of credit"), detail, 402, self.retry_after)
        if self.status == 401 or _BAD_KEY.search(self.text):
            return ModelUnavailable(N_("it refused the API key"), detail, 401)
        if self.status == 429:
            return ModelUnavailable(N_("it is over its rate limit or quota"), detail, 429, self.retry_after)
        if self.status == 404:
            return ModelUnavailable(N_("it does not know that model or address"), detail, 404)
        if self.status == 408:
            return TimedOut(N_("it timed out"), detail, 408)
        if self.status >= 500:
            return ModelFailed(N_("it answered HTTP {status}"), detail, self.status, self.retry_after)
        if self.is_flagged:
            return ModelRefused(N_("its provider's moderation refused it"), detail, self.status)
        if self.status:
            return ModelRefused(N_("it refused the request with HTTP {status}"), detail, self.status)
        return ModelFailed(N_("it reported an error"), detail)


def _strings(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, list):
        for child in node:
            yield from _strings(child)
    elif isinstance(node, dict):
        for key, child in node.items():
            if key not in _QUOTING_KEYS:
                yield from _strings(child)


def _retry_after(headers: Mapping[str, str], text: str) -> timedelta:
    """Return how long the server asks to wait.

    The header holds seconds or a date. Gemini sends none, and says it in words.
    """
    in_words = re.search(r"retry in ([\d.]+)s", text)
    written = headers.get("retry-after") or (in_words[1] if in_words else "0")
    with suppress(ValueError, OverflowError):
        return timedelta(seconds=max(float(written), 0))
    with suppress(ValueError, TypeError):
        return max(parsedate_to_datetime(written) - datetime.now(UTC), timedelta())
    return timedelta()
