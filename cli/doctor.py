"""`bethink doctor`: checks every part, and names the remedy for each fault."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from datetime import timedelta

from cli import config, platforms, stored
from cli.checks import as_line, check_tools
from cli.model_checks import check_model
from cli.servers.embedded import servers
from cli.wiring import open_toolbox
from core.base.clock import SystemClock
from core.base.errors import Fault
from core.base.text import clip, pluralize
from core.chat import backlog as chat_backlog
from core.config.live import Finding
from core.config.settings import Settings
from core.db import pause, schema
from core.db.database import Database
from core.features.health import readiness, restored
from core.features.registry import FEATURES
from core.llm.embedder import Embedder
from core.llm.embedding.other_languages import OtherLanguages
from core.llm.targets import targets
from core.people import codes
from jobs.signals import check_redis

_MIN_FREE_BYTES = 200_000_000
_OVERDUE = timedelta(minutes=2)
_RECENT = timedelta(days=7)


def doctor() -> bool:
    """Print each finding as it comes, and return whether all is well."""
    try:
        layered = stored.layer_over(config.load())
    except Fault as fault:
        print(as_line(Finding("fault", "settings", str(fault)), None))
        return False
    settings = layered.settings
    faults = len(layered.problems)
    for line in (*layered.problems, *layered.withheld):
        print(as_line(Finding("fault" if line in layered.problems else "note", "settings", line), settings))
    for check in (_check_settings, _check_servers, _check_models, _check_embedder, _check_tools, _check_platforms):
        for finding in check(settings):
            print(as_line(finding, settings), flush=True)
            if finding.level == "fault":
                faults += 1
    print(f"{pluralize(faults, 'fault')} found." if faults else "No faults found.")
    return not faults


def _check_settings(settings: Settings) -> Iterator[Finding]:
    yield Finding("ok", "settings", f"data is in {settings.home}; the default time zone is {settings.timezone.key}")
    for line in config.unknown(config.environment(), settings.home):
        yield Finding("note", "settings", line)
    file = config.file_in(settings.home)
    if file.exists() and file.stat().st_mode & 0o077:
        yield Finding("fault", "settings", f"Other users can read {file}. Run: chmod 600 {file}")
    if (free := shutil.disk_usage(settings.home).free) < _MIN_FREE_BYTES:
        yield Finding("fault", "disk", f"Only {free // 10**6} MB are free under {settings.home}. Make room there.")


def _check_servers(settings: Settings) -> Iterator[Finding]:
    try:
        with servers(settings) as addresses:
            try:
                check_redis(addresses.redis_url)
                yield Finding("ok", "Redis", "external" if settings.redis_url else "embedded Valkey")
            except Fault as fault:
                yield Finding("fault", "Redis", str(fault))
            yield from _check_database(settings, addresses.database_url)
    except Fault as fault:
        yield Finding("fault", "servers", str(fault))


def _check_database(settings: Settings, url: str) -> Iterator[Finding]:
    with schema.connect(url) as connection:
        vector = connection.execute(
            "SELECT default_version FROM pg_available_extensions WHERE name = 'vector'"
        ).fetchone()
        version = connection.info.server_version // 10000
        pending = schema.pending(connection)
    if vector is None:
        yield Finding("fault", "PostgreSQL", "pgvector is missing. Install it on the server in DATABASE_URL.")
        return
    kind = "external" if settings.database_url else "embedded"
    yield Finding("ok", "PostgreSQL", f"{kind}, version {version}, with pgvector {vector[0]}")
    if pending:
        yield Finding(
            "note", "PostgreSQL", f"{pluralize(len(pending), 'migration')} will be applied at the next start."
        )
        return
    now = SystemClock().now()
    with closing(Database(url, settings.database)) as database, database.transaction() as tx:
        backlog = chat_backlog.backlog(tx, overdue=now - _OVERDUE, since=now - _RECENT)
        is_claimed = codes.is_claimed(tx)
        roles = readiness.roles(tx, settings, now)
        storage = [readiness.check_writable(tx), *readiness.check_disk(settings)]
        pause_notes = [pause.NOTICE, *restored.overdue(tx, now, settings.timezone)] if pause.is_on(tx) else []
    yield from (Finding("fault", "storage", check.problem) for check in storage if check.problem)
    if pause_notes:
        yield from (Finding("note", "paused", line) for line in pause_notes)
        return
    if any(role.state != "absent" for role in roles):  # With none at all, Bethink is simply not running.
        for role in roles:
            yield Finding("ok" if role.state == "ok" else "fault", f"running {role.part}", role.problem or "at work")
    if platforms.set_in(settings) and not is_claimed:
        yield Finding("note", "owner", "Nobody has claimed the bot. Send it the code that bethink run prints.")
    for count, noun, text in (
        (backlog.unanswered, "message", "waiting for a worker. Start bethink run, or the worker and clock roles."),
        (backlog.parked, "message", "waiting for the model to come back."),
        (backlog.unsent, "outgoing message", "waiting for a gateway. Start bethink run, or the gateway role."),
        (backlog.set_aside, "message", "set aside this week. Search the log for turn.failed."),
        (backlog.undeliverable, "outgoing message", "undeliverable this week. Search the log for outbox.not_sent."),
    ):
        if count:
            yield Finding("note", "queues", f"{pluralize(count, noun)} {text}")


def _check_models(settings: Settings) -> Iterator[Finding]:
    wanted = targets(settings)
    if not wanted and settings.openai_base_url:
        yield Finding("fault", "reply model", "OPENAI_BASE_URL is set but BETHINK_MODEL is not. Name the model to use.")
    elif not wanted:
        text = "None is set, so only commands and reminders work. Run bethink setup, or set BETHINK_MODEL."
        yield Finding("note", "reply model", text)
    for role, target in wanted.items():
        if role == "reply" or target != wanted["reply"]:
            yield from check_model(settings, role, target)


def _check_embedder(settings: Settings) -> Iterator[Finding]:
    embedder = Embedder(settings)
    problem = "BETHINK_EMBEDDING_MODEL is none." if embedder.is_off else embedder.fetch()
    if problem or embedder.embed_one("a test") is None:
        problem = problem or f"{embedder.name} cannot be loaded. Check BETHINK_EMBEDDING_MODEL."
        yield Finding("note", "embeddings", f"Search is by words alone, not by meaning. {problem}")
    else:
        yield Finding("ok", "embeddings", embedder.name)
        if embedder.other_languages:
            yield _check_other_languages(embedder.other_languages)


def _check_other_languages(other: OtherLanguages) -> Finding:
    if not (other.is_needed or other.is_off):
        return Finding("ok", "languages", f"{other.name} is fetched once a text is not English")
    if problem := other.fetch():
        return Finding("note", "languages", f"What is not English is searched by words alone. {problem}")
    return Finding("ok", "languages", other.name)


def _check_tools(settings: Settings) -> Iterator[Finding]:
    yield from check_tools(settings)
    built_in = {each.tool.name for each in FEATURES.builtin_tools if each.is_on(settings)}
    with open_toolbox(settings, wait=True) as toolbox:
        if added := [tool.name for tool in toolbox.tools() if tool.name not in built_in]:
            yield Finding("ok", "tools", clip(", ".join(added), 300))
        yield from (Finding("fault", "tools", problem) for problem in toolbox.problems())


def _check_platforms(settings: Settings) -> Iterator[Finding]:
    yield from (Finding("fault", "settings", line) for line in settings.left_out)
    wanted = platforms.set_in(settings)
    if not wanted:
        yield Finding("note", "platforms", "None is set, so only the terminal works. Run bethink setup to add one.")
    for platform in wanted:
        yield from platforms.check(platform, settings)
