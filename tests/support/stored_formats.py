"""Lists the Python names that are stored data: JSON fields, job kinds, button actions and tools' parameters.

`python -m tests.support.stored_formats` adds what is new to the golden file. No line is ever taken out of it, unless a
migration rewrites what was stored.
"""

import inspect

from pydantic import TypeAdapter

from bots.matrix import cross_signing, device, records, rooms
from bots.matrix import render as matrix_render
from bots.matrix import translate as matrix_translate
from bots.slack import gaps
from bots.slack import render as slack_render
from bots.telegram import render as telegram_render
from bots.terminal import adapter as terminal
from cli.backups.archive import Manifest
from core.agent import journal
from core.agent.approval_cards import Question
from core.base.events import Overheard
from core.base.replies import Action, Reply
from core.chat import web_chat
from core.features.calendar.tools import calendar
from core.features.host_tools.files import files
from core.features.host_tools.run_command import run_command
from core.features.mail.tools import send_email
from core.features.persona.context import Context
from core.features.personal_data.document import Document
from core.features.registry import FEATURES
from core.features.reminders.drafts import Draft
from core.features.reminders.store import Occurrence, Plan
from core.features.tasks import plan
from core.features.web.page import read_page
from core.features.web.search import search_web
from core.language.time.recurrence import Recurrence
from core.routing.router import Route
from core.routing.scoring import Adjustments, Trust
from core.scheduler import periodic
from tests.support.paths import DATA

GOLDEN = DATA / "stored_formats.txt"
REQUIRED = " is required"

COLUMNS = {
    "approvals.journal": list[journal.Step],
    "approvals.question": Question,
    "context_events.changes": dict[str, str],
    "install.adjustments": Adjustments,
    "install.trust": Trust,
    "journal.entry": journal.Step,
    "outbox.reply": Reply,
    "persona_changes.persona": dict[str, float],
    "pulses.problems": dict[str, str],
    "rapports.context": Context,
    "rapports.persona": dict[str, float],
    "reminder_drafts.draft": Draft,
    "reminders.before": Plan,
    "reminders.put_off": list[Occurrence],
    "reminders.repeat": Recurrence,
    "decisions.route": Route,
    "thought_plans.steps": list[plan.Step],
    "web_posts.actions": list[Action],
}
"""Every jsonb column."""

OTHER_JSON = {
    "backup manifest": Manifest,
    "export": Document,
    "matrix attachment": matrix_translate.FileRef,
    "matrix device": device.Device,
    "matrix identity": cross_signing._Identity,
    "matrix part": matrix_render.Body,
    "matrix room": rooms.RoomStatus,
    "matrix undecrypted": list[records.UndecryptedEvent],
    "slack gaps": gaps.Gaps,
    "slack part": slack_render.Body,
    "telegram part": telegram_render.Body,
    "terminal part": terminal._Body,
    "thread attachment": list[Overheard],
    "web part": web_chat.Post,
}

TOOLS = (*FEATURES.tools.values(), calendar, files, read_page, run_command, search_web, send_email)


def facts_of(path, schema, definitions, within=()):
    """One line for each field, type and allowed value in a JSON schema."""
    if reference := schema.get("$ref"):
        if reference not in within:
            yield from facts_of(path, definitions[reference.rpartition("/")[2]], definitions, (*within, reference))
    elif discriminator := schema.get("discriminator"):
        for tag, variant in discriminator["mapping"].items():
            yield from facts_of(f"{path}<{tag}>", {"$ref": variant}, definitions, within)
    elif variants := schema.get("anyOf"):
        for variant in variants:
            yield from facts_of(path, variant, definitions, within)
    elif "enum" in schema or "const" in schema:
        yield from (f"{path}: {value!r}" for value in schema.get("enum") or [schema["const"]])
    else:
        yield f"{path}: {schema.get('type', 'any')}"
        yield from (f"{path}.{name}{REQUIRED}" for name in schema.get("required", []))
        for step, child in _children(schema):
            yield from facts_of(path + step, child, definitions, within)


def _children(schema):
    yield from ((f".{name}", child) for name, child in schema.get("properties", {}).items())
    yield from ((f"[{place}]", child) for place, child in enumerate(schema.get("prefixItems", [])))
    for step, keyword in (("[]", "items"), (".*", "additionalProperties")):
        if isinstance(schema.get(keyword), dict):
            yield step, schema[keyword]


def _button_facts(action, handler):
    """A button holds its action and a count of ids, which its handler must go on taking."""
    for ids in range(6):
        try:
            inspect.signature(handler).bind("request", *range(ids))
        except TypeError:
            continue
        yield f"button {action}{':ID' * ids}"


def current():
    schemas = {name: TypeAdapter(shape).json_schema() for name, shape in (COLUMNS | OTHER_JSON).items()}
    schemas |= {f"tool {tool.name}": tool.schema.parameters for tool in TOOLS}
    return {
        *(fact for name, schema in schemas.items() for fact in facts_of(name, schema, schema.get("$defs", {}))),
        *(fact for action, handler in FEATURES.buttons.items() for fact in _button_facts(action, handler)),
        *(f"job {kind}" for kind in FEATURES.jobs | periodic.jobs_of(FEATURES)),
    }


def pinned():
    return set(GOLDEN.read_text().splitlines())


def breaking_changes(stored, facts):
    """What is gone, and the fields that are now demanded of objects that were stored without them."""
    gone = {fact for fact in stored - facts if not fact.endswith(REQUIRED)}
    required = {fact for fact in facts - stored if fact.endswith(REQUIRED)}
    return sorted(gone | {fact for fact in required if f"{fact.rpartition('.')[0]}: object" in stored})


if __name__ == "__main__":
    if breaking := breaking_changes(pinned(), current()):
        raise SystemExit("\n".join(["These changes would break what is stored:", *breaking]))
    GOLDEN.write_text("".join(f"{fact}\n" for fact in sorted(pinned() | current())))
