"""`bethink explain`: how a first message would be routed. It calls no model and stores nothing."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from pydantic import BaseModel, JsonValue, ValidationError

from core.base.clock import SystemClock
from core.base.errors import Fault
from core.base.text import decode_lines, storable
from core.config.settings import Settings
from core.features.registry import FEATURES
from core.features.reminders import creating as reminder_creating
from core.features.reminders import intents as reminder_intents
from core.features.reminders import matching as reminder_matching
from core.features.reminders import planning as reminder_planning
from core.features.reminders.intents import ReminderRequest
from core.language.time.formatting import format_time_with_zone
from core.language.time.recurrence import Unclear
from core.llm.embedder import Embedder
from core.routing import commands, router
from core.routing.explanation import explain
from core.routing.intents import Match
from core.routing.router import Situation

_FIRES_SHOWN = 3


class _Row(BaseModel):
    text: str
    now: datetime | None = None
    tz: ZoneInfo | None = None


@dataclass(frozen=True)
class _Explanation:
    fields: dict[str, JsonValue]
    lines: list[str]


def _read(text: str, command: commands.Invocation | None) -> router.Reading | None:
    """Return what the grammars make of it, unless that depends on what is stored."""
    if command and command.name == "remind":
        wanted = reminder_intents.read_command(command.words)
        return reminder_matching.to_set(wanted) if wanted else None
    reading = router.read(text, Situation(FEATURES.intents))
    return None if isinstance(reading, Match) and not reading.is_certain else reading


def _plan_reminder(request: ReminderRequest, now: datetime, zone: ZoneInfo) -> tuple[list[datetime], str | None]:
    """Return the first times at which it would fire, or else what Bethink would say instead of setting it."""
    timing = reminder_planning.ring_timing(request, now.astimezone(UTC), zone)
    if isinstance(timing, Unclear):
        return [], timing.question
    if refusal := reminder_creating.refusal_if_too_often(timing, is_costly=request.is_prompt):
        return [], refusal
    return timing.fires(zone, _FIRES_SHOWN), None


def _describe(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    issue = error.errors()[0]
    field = ".".join(map(str, issue["loc"])) or "the row"
    return f"{field}: {issue['msg']}"


class Explainer:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._embedder = Embedder(settings, waits=True)
        if not self._embedder.is_off and (problem := self._embedder.fetch()):
            print(f"Going by words alone. {problem}", file=sys.stderr)

    def _explain(self, row: _Row) -> _Explanation:
        text = storable(row.text)
        zone = row.tz or self._settings.timezone
        now = row.now or SystemClock().now()
        if not now.tzinfo:
            now = now.replace(tzinfo=zone)

        command = commands.invocation(text, FEATURES.commands)
        reading = _read(text, command)
        parsed = reading.parsed if isinstance(reading, Match) else reading
        route = router.route(text, reading, Situation(), self._embedder.embed_one(text), self._settings)
        if command and not parsed:
            route = router.as_command(route, command.name)

        reminder = parsed if isinstance(parsed, ReminderRequest) else None
        fires, question = _plan_reminder(reminder, now, zone) if reminder else ([], None)
        if question:
            route = router.as_question(route)

        fields: dict[str, JsonValue] = {
            "mode": route.mode,
            "intent": route.intent,
            "kind": route.kind or None,
            "direct": route.direct,
            "confidence": round(route.confidence, 3),
            "subject": reminder.subject if reminder else None,
            "fires": [f"{fire.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for fire in fires],
        }
        lines = explain(route)
        if reminder:
            lines.append(f"Subject: {reminder.subject}")
        if question:
            lines.append(f"Would say: {question}")
        lines += [f"Fires: {format_time_with_zone(fire, zone)}" for fire in fires]
        return _Explanation(fields, lines)

    def as_text(self, text: str) -> str:
        return "\n".join(self._explain(_Row(text=text)).lines)

    def rows(self) -> Iterator[str]:
        """Yield JSON for each line of standard input. A bad line gets an error in its place, so the order holds."""
        errors = []
        for number, line in enumerate(decode_lines(sys.stdin.buffer), 1):
            if not line.strip():
                continue
            try:
                row = _Row.model_validate(json.loads(line))
                yield json.dumps(self._explain(row).fields)
            except (ValueError, RecursionError, OverflowError) as error:
                errors.append(f"line {number}: {_describe(error)}")
                yield json.dumps({"error": errors[-1]})
        if errors:
            more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
            raise Fault(f"{errors[0]}{more}.")
