"""The models of an install, asked by role."""

import copy
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from core.clock import Clock
from core.database import Database
from core.models import reasoning, usage
from core.models.embedder import Embedder
from core.models.schemas import json_schema
from core.models.slots import Slots
from core.models.stream import Assembly
from core.models.talk import (
    Completion,
    Line,
    ModelAway,
    ModelBroke,
    ModelError,
    ModelRefused,
    Prompt,
    Role,
    Schema,
)
from core.models.targets import connect, targets, transcription_target
from core.models.transcriber import Transcriber
from core.people.accounts import Account
from core.prompts import prompt as read_prompt
from core.settings import Settings

log = logging.getLogger(__name__)

Answer = TypeVar("Answer", bound=BaseModel)

_ANSWERS_TO_CLEAR = 20  # An answer may only have quoted the tag, so enough without one clear the suspicion.

PING = Prompt((Line("user", "Say OK."),))


class Watcher(Protocol):
    def __call__(self, preview: Callable[[], str], /) -> None:
        """Called as a completion streams in. It may read the text so far, or raise to end the call."""


class Models:
    def __init__(self, settings: Settings, database: Database, clock: Clock, earlier: "Models | None" = None) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock
        self._message_id: int | None = None
        self.embedder: Embedder = earlier.embedder if earlier else Embedder(settings)
        self.transcriber = Transcriber(settings)
        wanted = targets(settings)
        shared = {target: connect(target, settings) for target in set(wanted.values())}
        self._endpoints = {role: shared[target] for role, target in wanted.items()}
        self._slots: dict[str, Slots] = {target.base_url: Slots(settings.model_concurrency) for target in shared}
        self._slots |= earlier._slots if earlier else {}

    def following(self, settings: Settings) -> "Models":
        """These, or new ones if the settings name others. Calls under way go on, and count towards the same limits."""
        if settings is self._settings or _read_from(settings) == _read_from(self._settings):
            return self
        return Models(settings, self._database, self._clock, self)

    def answering(self, message_id: int | None) -> "Models":
        """The same, with their tokens put down to a message."""
        models = copy.copy(self)
        models._message_id = message_id
        return models

    def has(self, role: Role) -> bool:
        return role in self._endpoints

    def complete(self, role: Role, prompt: Prompt, payer: Account, watcher: Watcher | None = None) -> Completion:
        """Asks the role's model and, if that fails, the fallback."""
        urgent = role != "background"
        try:
            return self._call(role, prompt, payer, watcher, urgent)
        except ModelError as first:
            if role == "triage" or not self.has("fallback"):
                raise
            try:
                return self._call("fallback", prompt, payer, watcher, urgent)
            except ModelError as second:
                # While either is only away, the request is worth keeping.
                raise (first if isinstance(first, ModelAway) else second) from None

    def structured(self, role: Role, shape: type[Answer], instructions: str, text: str, payer: Account) -> Answer:
        """An answer that fits `shape`. The schema is in the prompt too, as some servers ignore the parameter."""
        schema = Schema(shape.__name__, "", json_schema(shape))
        system = f"{instructions}\n{read_prompt('structured')} {json.dumps(schema.parameters)}"
        prompt = Prompt((Line("system", system), Line("user", text)), answer=schema)
        for _ in range(2):
            written = self.complete(role, prompt, payer).text
            try:
                return shape.model_validate_json(written[written.find("{") : written.rfind("}") + 1])
            except ValidationError as error:
                again = f"That does not fit: {describe(error)}. Reply with the JSON object alone."
                prompt = replace(prompt, lines=(*prompt.lines, Line("assistant", written), Line("user", again)))
        raise ModelRefused("it did not answer in the form asked for")

    def blames_request(self, error: ModelAway) -> bool:
        """Whether the reply model, having broken on a request, can answer a trivial one."""
        if isinstance(error, ModelBroke):
            with suppress(ModelError):
                assembly, size = self._endpoints["reply"].stream(PING, output_tokens=16)
                assembly.finish(size, starts_unmarked=False)
                return True
        return False

    def _call(self, role: Role, prompt: Prompt, payer: Account, watcher: Watcher | None, urgent: bool) -> Completion:
        tuning = self._settings.models
        endpoint = self._endpoints[role]
        try:
            # Reasoning counts towards the cap, and can use all of it.
            for output_tokens in (tuning.output_tokens, tuning.output_tokens * 4):
                with self._slots[endpoint.target.base_url].take(urgent=urgent):
                    completion = self._stream(role, prompt, payer, watcher, output_tokens)
                if completion.text or completion.calls:
                    return completion
                if not completion.cut_short:
                    break
            raise ModelRefused("its answer was empty")
        except ModelError as error:
            log.warning("model.failed role=%s model=%s %s: %s", role, endpoint.target.model, error, error.detail)
            raise

    def _stream(
        self, role: Role, prompt: Prompt, payer: Account, watcher: Watcher | None, output_tokens: int
    ) -> Completion:
        endpoint = self._endpoints[role]
        name = f"{endpoint.target.base_url.rpartition('@')[2]} {endpoint.target.model}"
        with self._database.statement() as tx:
            unmarked = bool(
                tx.run(
                    "SELECT FROM unmarked_reasoners WHERE endpoint = %(name)s AND answers_without < %(most)s",
                    name=name,
                    most=_ANSWERS_TO_CLEAR,
                )
            )

        def on_chunk(assembly: Assembly) -> None:
            if watcher:
                watcher(lambda: assembly.preview(starts_unmarked=unmarked))

        if watcher:
            watcher(str)  # It may have been stopped while it waited for a slot.
        assembly, size = endpoint.stream(
            prompt,
            output_tokens=output_tokens,
            silence=self._settings.models.triage_timeout if role == "triage" else None,
            on_chunk=on_chunk,
        )
        completion = assembly.finish(size, starts_unmarked=unmarked)
        with self._database.statement() as tx:  # The two statements do not depend on each other.
            usage.record(tx, payer, role, completion.tokens, self._clock.now(), self._message_id)
            if (is_seen := bool(reasoning.unmarked_end(assembly.text))) or unmarked:
                tx.run(
                    """
                    INSERT INTO unmarked_reasoners AS u VALUES (%(name)s) ON CONFLICT (endpoint)
                    DO UPDATE SET answers_without = CASE WHEN %(is_seen)s THEN 0 ELSE u.answers_without + 1 END
                    """,
                    name=name,
                    is_seen=is_seen,
                )
        return completion


def _read_from(settings: Settings) -> object:
    return targets(settings), transcription_target(settings), settings.model_timeout


def describe(error: ValidationError) -> str:
    """What was wrong with a model's JSON, for the model to read."""
    return "; ".join(f"{'.'.join(map(str, issue['loc'])) or 'JSON'}: {issue['msg']}" for issue in error.errors())
