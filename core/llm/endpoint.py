"""One model on one server."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import timedelta

from pydantic import ValidationError

from core.base.i18n import N_, _, format_number
from core.config.settings import Settings
from core.llm.dialect import Dialect
from core.llm.server_errors import ServerError
from core.llm.stream import StreamedCompletion
from core.llm.targets import Target, targets
from core.llm.tokens import estimate_prompt
from core.llm.transport import Transport
from core.llm.types import (
    ChatMessage,
    Completion,
    ModelFailed,
    ModelRefused,
    ModelUnavailable,
    NoImages,
    Prompt,
    PromptTooLong,
    TimedOut,
)
from core.llm.window import ModelList, Room, Window, find_window

log = logging.getLogger(__name__)

PROBE = Prompt((ChatMessage("user", "Say OK."),))

_PROBE_TOKENS = 256
_ROOM_TO_ANSWER = 1024  # Tokens that a prompt must leave free, or a quarter of a small window.
_SHORTEST_CAP = 256
_SMALLEST_WINDOW = 2048
_HIGHEST_TOKEN_RATIO = 2
_RELEARN_AFTER = timedelta(hours=1)  # Servers are upgraded, and restarted with other options.
_ABOUT_IMAGES = re.compile(r"image|vision|multimodal|content.{0,40}(string|type)")


@dataclass
class _Learned:
    dialect: Dialect
    window: Window | None
    token_ratio: float = 1
    """The server's count of the last prompt, over our estimate."""
    overflowed_at: int | None = None
    """The shortest prompt that was too long, where the window is not known."""
    since: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class _Attempt:
    dialect: Dialect
    output_tokens: int
    should_keep_dialect: bool = True
    """Its dialect is worth keeping if it works."""


class Endpoint:
    def __init__(self, target: Target, settings: Settings) -> None:
        self.target = target
        self._settings = settings
        self._transport = Transport(target, settings)
        self._learned: _Learned | None = None
        self._paused: tuple[float, ModelUnavailable] | None = None

    @property
    def window(self) -> Window | None:
        return self._current_learned().window

    @property
    def room(self) -> Room:
        """What has been learned of its window so far. It asks no server."""
        learned = self._learned
        if learned and learned.window:
            return Room(learned.window.tokens, _room_to_answer(learned.window), learned.token_ratio)
        if learned and learned.overflowed_at:
            return Room(learned.overflowed_at, learned.overflowed_at // 4)
        return Room()

    @property
    def takes_tools(self) -> bool:
        return self._current_learned().dialect.tools

    def complete(self, prompt: Prompt, *, output_tokens: int) -> Completion:
        return self.stream(prompt, output_tokens=output_tokens).finish()

    def probe(self) -> None:
        """Ask something trivial, and raise `ModelUnavailable` if the server will not answer even that."""
        try:
            answer = self.complete(PROBE, output_tokens=min(_PROBE_TOKENS, self._settings.models.output_tokens))
        except ModelRefused as refusal:
            reason = N_("it refused access") if refusal.status == 403 else N_("it refuses every request")
            raise ModelUnavailable(reason, refusal.detail, refusal.status) from None
        if not (answer.text or answer.calls or answer.cut_short or answer.reasoning):
            raise ModelUnavailable(N_("its answers are empty"))

    def stream(
        self,
        prompt: Prompt,
        *,
        output_tokens: int,
        time_limit: float | None = None,
        on_progress: Callable[[StreamedCompletion], None] | None = None,
        waits_alone: bool = False,
    ) -> StreamedCompletion:
        """Read one completion to its end, rewriting the request for as long as the server's refusals suggest how.

        A Retry-After holds for everybody's requests, unless this one `waits_alone`.
        """
        self._check_pause()
        learned = self._current_learned()
        estimate = estimate_prompt(prompt)
        attempt = _Attempt(learned.dialect, _fit_cap(learned, estimate, output_tokens))
        while True:
            streamed = StreamedCompletion(prompt, self.target.name)
            try:
                self._read(streamed, attempt, time_limit, on_progress)
            except ServerError as server_error:
                call = server_error.withheld_call if prompt.tools else None
                if call is None:
                    attempt = self._next_attempt(attempt, prompt, server_error, waits_alone=waits_alone)
                    continue
                name, arguments = call
                streamed.add_withheld_call(name, arguments)
            if attempt.should_keep_dialect and attempt.dialect != learned.dialect:
                log.info("model.adapted model=%s %s", self.target.model, attempt.dialect)
                learned.dialect = attempt.dialect
            if counted := streamed.counted_prompt_tokens:
                _learn_from_count(learned, counted, estimate)
            return streamed

    def _read(
        self,
        streamed: StreamedCompletion,
        attempt: _Attempt,
        time_limit: float | None,
        on_progress: Callable[[StreamedCompletion], None] | None,
    ) -> None:
        tuning = self._settings.models
        longest = time_limit or tuning.longest_call
        silence = min(longest, self._settings.model_timeout) if attempt.dialect.stream else longest
        began = heard_at = time.monotonic()
        pieces = 0

        def on_bytes() -> None:
            nonlocal heard_at, pieces
            now = time.monotonic()
            if streamed.pieces > pieces:
                heard_at = now
                pieces = streamed.pieces
            if now - heard_at > silence:
                raise TimedOut(N_("it timed out"))
            if now - began > longest:
                raise TimedOut(N_("it took too long"))
            if on_progress:
                on_progress(streamed)

        body = attempt.dialect.body(self.target, streamed.prompt, attempt.output_tokens, tuning.temperature)
        headers = attempt.dialect.cache_hints.headers(streamed.prompt)
        with closing(self._transport.chunks(body, headers, silence, on_bytes)) as chunks:
            for chunk in chunks:
                streamed.add(chunk)

    def _next_attempt(
        self, attempt: _Attempt, prompt: Prompt, server_error: ServerError, *, waits_alone: bool
    ) -> _Attempt:
        """Return a request that may do better, or else raise the error to give up with."""
        if _SHORTEST_CAP <= server_error.affordable_tokens < attempt.output_tokens:
            return replace(attempt, output_tokens=server_error.affordable_tokens)
        if server_error.is_overflow:
            return self._after_overflow(attempt, prompt, server_error)
        if server_error.generation is not None and prompt.answer and attempt.dialect.answer_formats:
            return replace(attempt, dialect=replace(attempt.dialect, answer_formats=False), should_keep_dialect=False)
        if dialect := attempt.dialect.after_refusal(prompt, server_error):
            return replace(attempt, dialect=dialect)
        has_images = any(line.images for line in prompt.lines)
        is_about_images = _ABOUT_IMAGES.search(server_error.text) and not server_error.is_flagged
        if has_images and is_about_images and not server_error.is_about_account:
            raise NoImages(N_("it does not take images"), server_error.said) from None
        error = server_error.as_error()
        if isinstance(error, ModelUnavailable) and error.retry_after and not waits_alone:
            self._paused = time.monotonic() + error.retry_after.total_seconds(), error
        raise error from None

    def _after_overflow(self, attempt: _Attempt, prompt: Prompt, server_error: ServerError) -> _Attempt:
        """Return a request with a lower output cap, as some servers count that against the window, or give up."""
        learned = self._current_learned()
        if tokens := server_error.named_window:
            learned.window = Window(tokens, "an overflow")
        cap = _fit_cap(learned, estimate_prompt(prompt), attempt.output_tokens)
        if cap == attempt.output_tokens:
            cap = _room_to_answer(learned.window)
        if cap < attempt.output_tokens:
            return replace(attempt, output_tokens=cap)
        estimate = max(estimate_prompt(prompt), _SMALLEST_WINDOW)
        learned.overflowed_at = min(estimate, learned.overflowed_at or estimate)
        raise _too_long(learned.window, server_error.said) from None

    def _check_pause(self) -> None:
        """Honour Retry-After, for everybody's requests."""
        if self._paused:
            until, error = self._paused
            if (left := until - time.monotonic()) > 0:
                unavailable = ModelUnavailable if isinstance(error, ModelFailed) else type(error)
                raise unavailable(error.reason, error.detail, error.status, timedelta(seconds=left))

    def _current_learned(self) -> _Learned:
        if not self._learned or time.monotonic() - self._learned.since > _RELEARN_AFTER.total_seconds():
            is_reply_model = self.target == targets(self._settings).get("reply")
            configured = self._settings.model_context if is_reply_model else None
            window = find_window(self._transport, self.target, configured)
            self._learned = _Learned(Dialect.guess(self.target.base_url, self.target.model), window)
        return self._learned

    def transcribe(self, name: str, audio: bytes) -> str:
        self._check_pause()
        try:
            return self._transport.transcribe(self.target.model, name, audio)
        except ServerError as server_error:
            if server_error.status == 403 and not server_error.is_flagged:
                raise ModelUnavailable(N_("it refused access"), server_error.said, 403) from None
            raise server_error.as_error() from None

    def list_models(self) -> list[str]:
        """Return the names of the server's models, or none if it does not say."""
        with suppress(ServerError, ModelUnavailable, ValidationError):
            return sorted(model.id for model in ModelList.model_validate(self._transport.get("/models")).data or [])
        return []


def _room_to_answer(window: Window | None) -> int:
    return min(_ROOM_TO_ANSWER, window.tokens // 4) if window else _ROOM_TO_ANSWER


def _fit_cap(learned: _Learned, estimate: int, wanted: int) -> int:
    """Return the output cap that the window has room for beside the prompt."""
    if learned.window is None:
        return wanted
    free = learned.window.tokens - round(estimate * learned.token_ratio)
    if free < min(wanted, _room_to_answer(learned.window)):
        raise _too_long(learned.window)
    return min(wanted, free)


def _learn_from_count(learned: _Learned, counted: int, estimate: int) -> None:
    """Correct later estimates, and refuse the answer to a prompt that the server has cut to its window."""
    if learned.window and learned.window.tokens - counted in (0, 1):
        learned.token_ratio = _HIGHEST_TOKEN_RATIO
        raise _too_long(learned.window)
    if estimate > 2 * _SHORTEST_CAP:
        learned.token_ratio = min(max(counted / estimate, 1), _HIGHEST_TOKEN_RATIO)


def _too_long(window: Window | None, detail: str = "") -> PromptTooLong:
    if window is None:
        return PromptTooLong(_("it is longer than it can read"), detail)
    limit = format_number(window.tokens)
    return PromptTooLong(
        _("it is longer than it can read, which is {limit} tokens with its answer", limit=limit), detail
    )
