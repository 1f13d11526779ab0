"""HTTP to one model server. It raises a `ServerError` for what the server says, and a `ModelError` for the rest."""

import json
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
import openai

from core.base.i18n import N_
from core.base.text import one_line
from core.config.settings import Settings
from core.llm.server_errors import ServerError
from core.llm.targets import Target
from core.llm.types import Json, ModelFailed, ModelUnavailable, TimedOut
from core.net import addresses

_LOOKUP_SECONDS = 10


class Transport:
    def __init__(self, target: Target, settings: Settings) -> None:
        self._base_url = target.base_url
        self._has_login = bool(target.key) or "@" in target.base_url
        self._connect_timeout = settings.models.connect_timeout
        self._client = openai.OpenAI(
            base_url=target.base_url,
            api_key=target.key.get_secret_value() if target.key else "unused",  # The SDK insists on one.
            max_retries=0,
            timeout=self._timeout(settings.model_timeout),
        )

    def _timeout(self, silence: float) -> openai.Timeout:
        return openai.Timeout(silence, connect=min(silence, self._connect_timeout))

    @contextmanager
    def _request(self) -> Iterator[None]:
        if self._has_login and addresses.is_cleartext(self._base_url):
            raise ModelUnavailable(
                N_("its address is on the internet and not encrypted, so no login is sent there (use https://)")
            )
        with _translated():
            yield

    def chunks(
        self, body: Json, headers: dict[str, str], silence: float, on_bytes: Callable[[], None]
    ) -> Generator[object, None, None]:
        """Yield a completion's chunks. `on_bytes` is called whenever anything arrives, a keep-alive comment too."""
        # The typed `chat.completions` would turn away the chunks that other servers bend.
        with (
            self._request(),
            self._client.post(
                "/chat/completions",
                body=body,
                cast_to=object,
                options={"timeout": self._timeout(silence), "headers": headers},
                stream=True,
                stream_cls=openai.Stream[object],
            ) as stream,
        ):
            response = stream.response
            assert isinstance(response.stream, httpx2.SyncByteStream)
            response.stream = _WatchedStream(response.stream, on_bytes)
            if "json" not in response.headers.get("content-type", ""):
                yield from stream
                return
            whole = json.loads(response.read())
            if isinstance(whole, dict) and whole.get("error"):
                raise ServerError(0, whole)
            yield whole

    def transcribe(self, model: str, name: str, audio: bytes) -> str:
        with self._request():
            heard = self._client.audio.transcriptions.create(model=model, file=(name, audio))
            return heard if isinstance(heard, str) else getattr(heard, "text", None) or ""

    def get(self, url: str) -> Any:
        with self._request():
            return self._client.get(url, cast_to=object, options={"timeout": self._timeout(_LOOKUP_SECONDS)})

    def post(self, url: str, body: Json) -> Any:
        with self._request():
            return self._client.post(url, body=body, cast_to=object)


class _WatchedStream(httpx2.SyncByteStream):
    def __init__(self, stream: httpx2.SyncByteStream, on_bytes: Callable[[], None]) -> None:
        self._stream = stream
        self._on_bytes = on_bytes

    def __iter__(self) -> Iterator[bytes]:
        for data in self._stream:
            yield data
            self._on_bytes()

    def close(self) -> None:
        self._stream.close()


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        raise ServerError(error.status_code, error.body, error.response.headers) from None
    except (openai.APIConnectionError, httpx2.HTTPError) as error:
        cause = error.__cause__ if isinstance(error, openai.APIConnectionError) else error
        detail = one_line(str(cause or error), 600)
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout):
            raise ModelUnavailable(N_("it cannot be reached"), detail) from None
        if isinstance(cause, httpx2.TimeoutException):
            raise TimedOut(N_("it timed out"), detail) from None
        raise ModelFailed(N_("it broke off its answer"), detail) from None
    except openai.APIError as error:
        raise ServerError(0, error.body or error.message) from None
    except (ValueError, RecursionError) as error:
        raise ModelFailed(N_("it broke off its answer"), one_line(str(error), 600)) from None
