"""`bethink explain`: how a first message would be routed. It calls no model and stores nothing."""

import json
import sys
from collections.abc import Iterator
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel, JsonValue, ValidationError

from core.base.clock import SystemClock
from core.base.errors import Fault
from core.base.text import decode_lines, storable
from core.config.settings import Settings
from core.features.registry import FEATURES
from core.features.reminders import creating as reminder_creating
from core.features.reminders import matching as reminder_matching
from core.features.reminders.intents import ReminderRequest
from core.language.time import grammar
from core.language.time.formatting import format_time_with_zone
from core.language.time.recurrence import Timing, Unclear
from core.llm.embedder import Embedder
from core.routing import commands, router
from core.routing.explanation import explain
from core.routing.intents import Match
from core.routing.router import Situation

_FIRES = 3


class _Row(BaseModel):
    text: str
    now: datetime | None = None
    tz: ZoneInfo | None = None


def _read(text: str, command: commands.Invocation | None) -> router.Reading | None:
    """Return what the grammars make of it, unless that depends on what is stored."""
    if command and command.name == "remind":
        wanted = reminder_creating.read_command(command.words)
        return reminder_matching.to_set(wanted) if wanted else None
    reading = router.read(text, Situation(FEATURES.intents))
    return None if isinstance(reading, Match) and not reading.is_certain else reading


class Explainer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._embedder = Embedder(settings)
        if problem := None if self._embedder.is_off else self._embedder.fetch():
            print(f"Going by words alone. {problem}", file=sys.stderr)

    def _look(self, row: _Row) -> tuple[dict[str, JsonValue], list[str]]:
        settings, text, zone = self._settings, storable(row.text), row.tz or self._settings.timezone
        now = row.now or SystemClock().now()
        now = now if now.tzinfo else now.replace(tzinfo=zone)
        command = commands.invocation(text, FEATURES.commands)
        reading = _read(text, command)
        read = reading.parsed if isinstance(reading, Match) else reading
        route = router.route(text, reading, Situation(), self._embedder.embed_one(text), settings)
        if command and not read:
            route = router.as_command(route, command.name)
        timing = (
            grammar.resolve(read.when, now.astimezone(UTC), zone)
            if isinstance(read, ReminderRequest) and read.when
            else None
        )
        refusal = (
            reminder_creating.refusal_if_too_often(timing, is_costly=read.is_prompt)
            if isinstance(read, ReminderRequest) and isinstance(timing, Timing)
            else None
        )
        fires = timing.fires(zone, _FIRES) if isinstance(timing, Timing) and not refusal else []
        question = timing.question if isinstance(timing, Unclear) else refusal
        route = router.as_question(route) if question else route
        fields: dict[str, JsonValue] = {
            "mode": route.mode,
            "intent": route.intent,
            "kind": route.kind or None,
            "direct": route.direct,
            "confidence": round(route.confidence, 3),
            "subject": read.subject if isinstance(read, ReminderRequest) else None,
            "fires": [f"{fire.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for fire in fires],
        }
        words = explain(route)
        words += [f"Subject: {read.subject}"] if isinstance(read, ReminderRequest) else []
        words += (
            [f"Would say: {question}"]
            if question
            else [f"Fires: {format_time_with_zone(fire, zone)}" for fire in fires]
        )
        return fields, words

    def in_words(self, text: str) -> str:
        return "\n".join(self._look(_Row(text=text))[1])

    def rows(self) -> Iterator[str]:
        """One for each line of standard input. A bad line gets an error in its place, so that the order holds."""
        bad = []
        for number, line in enumerate(decode_lines(sys.stdin.buffer), 1):
            if line.strip():
                try:
                    yield json.dumps(self._look(_Row.model_validate(json.loads(line)))[0])
                except (ValueError, RecursionError, OverflowError) as error:
                    issue = error.errors()[0] if isinstance(error, ValidationError) else None
                    problem = (
                        f"{'.'.join(map(str, issue['loc'])) or 'the row'}: {issue['msg']}" if issue else str(error)
                    )
                    bad.append(f"line {number}: {problem}")
                    yield json.dumps({"error": bad[-1]})
        if bad:
            raise Fault(f"{bad[0]}{f' (and {len(bad) - 1} more)' * (len(bad) > 1)}.")
