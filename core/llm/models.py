"""The models of an install, asked by role."""

import copy
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Protocol
from uuid import UUID

from core.base.clock import Clock
from core.base.events import MOST_FAILURES
from core.base.i18n import N_
from core.base.ids import TopicId
from core.config.settings import Settings
from core.db import part_failures
from core.db.database import Database, Outage
from core.llm import cache_hints, prices, reasoning, unmarked_reasoning, usage
from core.llm.embedder import Embedder
from core.llm.redaction import redact_prompt
from core.llm.slots import Slots
from core.llm.stream import StreamedCompletion
from core.llm.structured import Answer, ask_for
from core.llm.targets import connect, targets, transcription_target
from core.llm.transcriber import Transcriber
from core.llm.types import (
    Completion,
    ModelError,
    ModelFailed,
    ModelRefused,
    ModelUnavailable,
    Prompt,
    PromptTooLong,
    RequestDeferred,
    Role,
    TimedOut,
    Tokens,
    TooSlow,
    UnusableAnswer,
)
from core.llm.window import Room
from core.people.accounts import Account

log = logging.getLogger(__name__)


class PreviewCallback(Protocol):
    def __call__(self, preview: Callable[[], str], /) -> None:
        """Follow a completion as it streams in. It may read the text so far, or raise to end the call."""


class Models:
    def __init__(self, settings: Settings, database: Database, clock: Clock, earlier: "Models | None" = None) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock
        self._message_id: int | None = None
        self._topic_id: TopicId | None = None
        self._is_unattended = False
        self._install_id = cache(partial(_read_install_id, database))
        self._failures = 0
        self.embedder: Embedder = earlier.embedder if earlier else Embedder(settings, database)
        self.transcriber = Transcriber(settings, database)
        wanted = targets(settings)
        shared = {target: connect(target, settings) for target in set(wanted.values())}
        self._endpoints = {role: shared[target] for role, target in wanted.items()}
        self._slots: dict[str, Slots] = {target.base_url: Slots(settings.model_concurrency) for target in shared}
        if earlier:
            self._slots |= earlier._slots

    def with_settings(self, settings: Settings) -> "Models":
        """Return these models, or new ones if the settings name others.

        Calls under way go on, and count towards the same limits.
        """
        if settings is self._settings or _model_settings(settings) == _model_settings(self._settings):
            return self
        return Models(settings, self._database, self._clock, self)

    def for_message(self, message_id: int | None) -> "Models":
        """Return the same models, with their tokens put down to a message."""
        models = copy.copy(self)
        models._message_id = message_id
        return models

    def for_turn(self, message_id: int | None, topic_id: TopicId, *, is_unattended: bool) -> "Models":
        """Return the same models, for a turn in a conversation. A background call is unattended in any case."""
        models = self.for_message(message_id)
        models._topic_id = topic_id
        models._is_unattended = is_unattended
        return models

    def retrying(self, failures: int) -> "Models":
        """Return the same models, for work that has failed so many times that the fault may be its own."""
        models = copy.copy(self)
        models._failures = failures
        return models

    @property
    def _keeps_failing(self) -> bool:
        return self._failures >= MOST_FAILURES

    def has(self, role: Role) -> bool:
        return role in self._endpoints

    def room(self, role: Role) -> Room:
        """Return what is known so far of the window of the role's model."""
        return self._endpoints[role].room if self.has(role) else Room()

    def learn_windows(self, *roles: Role) -> None:
        """Ask the servers of these roles' models for their windows, if that is not done, and if they answer."""
        for role in filter(self.has, roles):
            with suppress(ModelUnavailable):
                _ = self._endpoints[role].window

    def is_answering(self, role: Role) -> bool:
        """Return whether the role's model answers a trivial request just now."""
        try:
            self._endpoints[role].probe()
        except ModelUnavailable:
            return False
        return True

    def complete(
        self, role: Role, prompt: Prompt, payer: Account, watcher: PreviewCallback | None = None
    ) -> Completion:
        """Ask the role's model and, if that fails, the fallback. Neither is sent a secret from an earlier turn."""
        prompt = redact_prompt(self._database, prompt, payer.id, self._message_id)
        if self._topic_id and cache_hints.turn_start(prompt.lines):
            prompt = replace(prompt, cache_key=cache_hints.key_for(self._install_id(), self._topic_id))
        urgent = role != "background"
        try:
            return self._call(role, prompt, payer, watcher, urgent=urgent)
        except ModelError as first:
            if role == "triage" or not self.has("fallback") or _is_fixed_by_shrinking(first, prompt):
                raise
            try:
                return self._call("fallback", prompt, payer, watcher, urgent=urgent)
            except ModelError as second:
                # While either is only unavailable, the request is worth keeping.
                says_more = isinstance(second, RequestDeferred) or _is_fixed_by_shrinking(second, prompt)
                if isinstance(first, ModelUnavailable) and not says_more:
                    raise first from None
                raise second from None

    def structured(self, role: Role, shape: type[Answer], instructions: str, text: str, payer: Account) -> Answer:
        return ask_for(shape, instructions, text, lambda prompt: self.complete(role, prompt, payer))

    def _call(
        self, role: Role, prompt: Prompt, payer: Account, watcher: PreviewCallback | None, *, urgent: bool
    ) -> Completion:
        cap = self._settings.models.output_tokens
        target = self._endpoints[role].target
        try:
            for output_tokens in (cap, cap * 4):  # Reasoning counts towards the cap, and can use all of it.
                with self._slots[target.base_url].take(urgent=urgent):
                    completion = self._stream(role, prompt, payer, watcher, output_tokens=output_tokens, urgent=urgent)
                if completion.text or completion.calls:
                    return completion
                if not completion.cut_short:
                    break
            raise UnusableAnswer(N_("its answer was empty"))
        except ModelError as error:
            if not _is_fixed_by_shrinking(error, prompt):
                log.warning("model.failed role=%s model=%s %s: %s", role, target.model, error, error.detail)
            diagnosed = self._diagnose(role, error, prompt)
            if isinstance(diagnosed, ModelUnavailable):
                with self._database.statement() as tx:
                    part_failures.record(tx, self._part(role), f"Its latest call failed: {diagnosed}.")
            raise diagnosed from None

    def _part(self, role: Role) -> Role:
        """Return the role under which the owner set up this role's model."""
        return "reply" if self._endpoints[role] is self._endpoints["reply"] else role

    def _diagnose(self, role: Role, error: ModelError, prompt: Prompt) -> ModelError:
        """Find out whether a failure is the request's or the endpoint's, by asking the endpoint something trivial."""
        is_last_overflow = isinstance(error, PromptTooLong) and bool(error.detail) and not prompt.can_shrink
        is_refusal = type(error) in (ModelRefused, UnusableAnswer) or is_last_overflow
        breaks_again = isinstance(error, ModelFailed) and self._failures > 0 and not error.retry_after
        is_deferred = isinstance(error, ModelUnavailable) and error.status not in (0, 401) and self._keeps_failing
        if role == "triage" or not (is_refusal or breaks_again or is_deferred):
            return error
        try:
            self._endpoints[role].probe()
        except ModelUnavailable as unavailable:
            return unavailable
        if is_refusal:
            return error
        if not breaks_again:
            return RequestDeferred(error.reason, error.detail, error.status, error.retry_after)
        refusal = TooSlow if isinstance(error, TimedOut) else ModelRefused
        return refusal(error.reason, error.detail, error.status)

    def _stream(
        self,
        role: Role,
        prompt: Prompt,
        payer: Account,
        watcher: PreviewCallback | None,
        *,
        output_tokens: int,
        urgent: bool,
    ) -> Completion:
        endpoint = self._endpoints[role]
        with self._database.statement() as tx:
            habit = unmarked_reasoning.habit_of(tx, endpoint.target.name)

        begun: StreamedCompletion | None = None

        def on_progress(streamed: StreamedCompletion) -> None:
            nonlocal begun
            begun = streamed
            if watcher:
                watcher(lambda: streamed.preview(may_start_unmarked=habit != "clear"))

        if watcher:
            watcher(lambda: "")  # It may have been stopped while it waited for a slot.
        try:
            streamed = endpoint.stream(
                prompt,
                output_tokens=output_tokens,
                time_limit=self._settings.models.triage_timeout if role == "triage" else None,
                on_progress=on_progress,
                waits_alone=self._keeps_failing,  # The probe that follows a failure tells whether all must wait.
            )
            completion = streamed.finish(starts_unmarked=habit == "unmarked")
        except Exception:
            if begun and begun.pieces:  # An answer that was stopped or broke off is charged for all the same.
                with suppress(Outage):
                    self._record(role, begun.tokens(), payer, urgent=urgent)
            raise
        self._record(role, completion.tokens, payer, urgent=urgent)
        was_unmarked = bool(reasoning.unmarked_end(streamed.text))
        could_reason = not (prompt.answer or completion.cut_short)  # A schema can leave it no way to.
        with self._database.statement() as tx:  # The statements do not depend on each other.
            part_failures.clear(tx, self._part(role))
            if was_unmarked or (could_reason and habit != "clear"):
                unmarked_reasoning.note_answer(tx, endpoint.target.name, was_unmarked=was_unmarked)
        return completion

    def _record(self, role: Role, tokens: Tokens, payer: Account, *, urgent: bool) -> None:
        now = self._clock.now()
        cost = prices.cost_of(self._endpoints[role].target, tokens, now)
        call = usage.Call(role, tokens, cost, self._is_unattended or not urgent, self._message_id)
        with self._database.statement() as tx:
            usage.record(tx, self._settings, payer, call, now)


def _read_install_id(database: Database) -> UUID:
    with database.statement() as tx:
        install_id: UUID = tx.value("SELECT id FROM install")
    return install_id


def _is_fixed_by_shrinking(error: ModelError, prompt: Prompt) -> bool:
    return isinstance(error, PromptTooLong) and prompt.can_shrink


def _model_settings(settings: Settings) -> object:
    limits = settings.model_timeout, settings.model_context
    return targets(settings), transcription_target(settings), limits, settings.timezone  # Usage is dated in that zone.
