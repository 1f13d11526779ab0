"""One model on one server."""

import json
import logging
import time
from collections.abc import Callable, Generator
from contextlib import closing

import httpx2
import openai

from core.models import dialect
from core.models.dialect import Dialect
from core.models.stream import Assembly
from core.models.talk import (
    Json,
    ModelAway,
    ModelBroke,
    ModelError,
    ModelRefused,
    NoImages,
    Prompt,
    PromptTooLong,
)
from core.models.targets import Target
from core.settings import Settings
from core.text import clip

log = logging.getLogger(__name__)

_AWAY = {
    401: "it refused the API key",
    402: "the account is out of credit",
    403: "it refused access",
    404: "it does not know that model or address",
    408: "it timed out",
    429: "it is over its rate limit or quota",
}


class Endpoint:
    def __init__(self, target: Target, settings: Settings) -> None:
        self.target = target
        self.dialect = Dialect.guess(target.base_url)
        self._settings = settings
        self._client = openai.OpenAI(
            base_url=target.base_url,
            api_key=target.key.get_secret_value() if target.key else "unused",  # The SDK insists on one.
            max_retries=0,
            timeout=self._timeout(settings.model_timeout),
        )

    def _timeout(self, silence: float) -> openai.Timeout:
        return openai.Timeout(silence, connect=min(silence, self._settings.models.connect_timeout))

    def stream(
        self,
        prompt: Prompt,
        *,
        output_tokens: int,
        silence: float | None = None,
        on_chunk: Callable[[Assembly], None] | None = None,
    ) -> tuple[Assembly, int]:
        """Reads one completion to its end. Returns it with the size of its prompt in characters."""
        tuning = self._settings.models
        deadline = time.monotonic() + (silence or tuning.longest_call)
        speaking = self.dialect
        while True:
            body = speaking.body(self.target.model, prompt, output_tokens, tuning.temperature)
            assembly = Assembly(prompt)
            try:
                with closing(self._chunks(body, silence or self._settings.model_timeout)) as chunks:
                    for chunk in chunks:
                        assembly.add(chunk)
                        if time.monotonic() > deadline:
                            raise ModelBroke("it took too long")
                        if on_chunk:
                            on_chunk(assembly)
            except ModelError as error:
                if error.status not in (401, 429) and (adapted := speaking.after_refusal(body, error.detail)):
                    speaking = adapted
                    continue
                if error.status != 429 and dialect.refuses_images(prompt, error.detail):
                    raise NoImages("it does not take images", error.detail) from None
                if error.status != 429 and dialect.is_overflow(error.detail):
                    raise PromptTooLong("the prompt is longer than it can read", error.detail) from None
                raise
            if speaking != self.dialect:  # Only what worked is remembered.
                log.info("model.adapted model=%s %s", self.target.model, speaking)
                self.dialect = speaking
            return assembly, sum(len(line.text) for line in prompt.lines) + len(json.dumps(body.get("tools")))

    def _chunks(self, body: Json, silence: float) -> Generator[object, None, None]:
        try:
            # The typed `chat.completions` would turn away the chunks that other servers bend.
            with self._client.post(
                "/chat/completions",
                body=body,
                cast_to=object,
                options={"timeout": self._timeout(silence)},
                stream=True,
                stream_cls=openai.Stream[object],
            ) as stream:
                if "json" in stream.response.headers.get("content-type", ""):
                    yield json.loads(stream.response.read())
                else:
                    yield from stream
        except (openai.APIError, httpx2.HTTPError, ValueError, RecursionError) as error:
            raise _translate(error) from None

    def transcribe(self, name: str, audio: bytes) -> str:
        try:
            heard = self._client.audio.transcriptions.create(model=self.target.model, file=(name, audio))
            return heard if isinstance(heard, str) else heard.text or ""
        except (openai.APIError, ValueError, AttributeError) as error:
            raise _translate(error) from None

    def list_models(self) -> list[str]:
        try:
            return sorted(model.id for model in self._client.models.list(timeout=self._timeout(10)).data or [])
        except (openai.APIError, ValueError, AttributeError) as error:
            raise _translate(error) from None


def _translate(error: Exception) -> ModelError:
    detail = clip(" ".join(str(getattr(error, "body", None) or error).split()), 600)
    match error:
        case openai.APIStatusError(status_code=status) if status in _AWAY:
            return ModelAway(_AWAY[status], detail, status)
        case openai.APIStatusError(status_code=status) if status < 500:
            return ModelRefused(f"it refused the request with HTTP {status}", detail)
        case openai.APIStatusError(status_code=status):
            return ModelBroke(f"it answered HTTP {status}", detail, status)
        case openai.APITimeoutError() | httpx2.TimeoutException():
            return ModelAway("it timed out", detail)
        case openai.APIConnectionError() if isinstance(error.__cause__, httpx2.ConnectError):
            return ModelAway("it cannot be reached", detail)
    return ModelBroke("it broke off its answer", detail)
