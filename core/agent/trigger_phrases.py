"""Trigger phrases for tools that came with none. The model writes them once, when a turn first meets the tool."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from core.agent.request import Request
from core.agent.tools import Tool
from core.base.ids import AccountId
from core.base.text import clip, one_line, storable
from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelRefused
from core.people import accounts

JOB_KIND = "profile"
"""Its subject is the account that pays."""
_BATCH_SIZE = 15


class _Phrases(BaseModel):
    tool: str
    triggers: list[str] = Field(max_length=8)


class Profiles(BaseModel):
    tools: list[_Phrases]


@dataclass(frozen=True)
class _Stored:
    tool: str
    description: str
    triggers: list[str] | None


def triggers_of(request: Request, tools: Collection[Tool]) -> dict[str, tuple[str, ...]]:
    """Return each tool's trigger phrases, and plan the job that writes them for the tools that are new."""
    found = {tool.name: tool.triggers for tool in tools}
    missing = {tool.name: clip(storable(tool.schema.description), 600) for tool in tools if not tool.triggers}
    if not missing:
        return found
    sql = "SELECT tool, description, triggers FROM tool_profiles WHERE tool = ANY(%(names)s)"
    for stored in request.tx.all(_Stored, sql, names=list(missing)):
        found[stored.tool] = tuple(stored.triggers or ())
        del missing[stored.tool]
    if missing:
        request.tx.run(
            """
            INSERT INTO tool_profiles (tool, description)
            SELECT * FROM unnest(%(names)s::text[], %(descriptions)s::text[]) ORDER BY 1 ON CONFLICT DO NOTHING
            """,
            names=list(missing),
            descriptions=list(missing.values()),
        )
        scheduled_jobs.plan(request.tx, JOB_KIND, request.asker.id, request.now, request.conversation.chat_id)
    return found


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    """Have the model write phrases for some of the tools that lack them."""
    with runtime.leases.hold(JOB_KIND) as lease:
        with runtime.database.transaction() as tx:
            sql = f"SELECT tool, description, triggers FROM tool_profiles WHERE triggers IS NULL LIMIT {_BATCH_SIZE}"
            missing = tx.all(_Stored, sql)
            payer = accounts.get(tx, AccountId(job.subject))
        if not (lease and missing and models.has("background")):
            return None
        text = "\n".join(f"{each.tool}: {one_line(each.description, 600)}" for each in missing)
        try:
            written = models.structured("background", Profiles, prompt("profile"), text, payer).tools
        except ModelRefused:
            written = []  # They are still found by their names and descriptions.
        phrases = {each.tool: [one_line(storable(phrase), 80) for phrase in each.triggers] for each in written}
        with runtime.database.transaction() as tx:
            for each in missing:
                sql = "UPDATE tool_profiles SET triggers = %(triggers)s WHERE tool = %(tool)s"
                tx.run(sql, triggers=list(filter(None, phrases.get(each.tool, []))), tool=each.tool)
    return runtime.clock.now()
