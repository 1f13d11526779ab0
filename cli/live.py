"""The settings of a running process, which follow what the owner stores."""

import logging
import re
import threading
from collections.abc import Mapping
from functools import reduce

from cli import config, layering, logs
from cli.layering import Layered
from core.base.clock import Clock
from core.base.errors import Fault
from core.config.live import BadSetting, Finding, SettingView
from core.config.schedules import Schedule
from core.config.settings import Settings
from core.config.tuning import SettingsGroup
from core.db import part_failures
from core.db.database import Database
from core.features.admin import connections as admin_connections
from core.features.admin import encryption, settable, store
from core.features.admin.store import StoredSetting
from core.features.registry import FEATURES
from core.scheduler import periodic

log = logging.getLogger(__name__)

_MAX_LENGTH = 10_000
_NOT_SETTINGS = ("left_out", "variables")  # `variables` is the whole environment, with its secrets.
_LOGIN = re.compile(r"(?<=://)[^/]*@")


class LiveConfiguration:
    def __init__(self, host: Settings, database: Database, clock: Clock) -> None:
        self._host = host
        self._database = database
        self._clock = clock
        self._lock = threading.Lock()
        with database.transaction() as tx:
            self._version = store.version(tx)
            stored = store.read(tx, host)
        self._layered = layering.layered(host, stored)
        self._log_new_problems([])

    @property
    def settings(self) -> Settings:
        return self._layered.settings

    @property
    def problems(self) -> list[str]:
        return [*self._layered.problems, *self.settings.left_out, *self._layered.withheld]

    @property
    def unusable(self) -> list[str]:
        return self._layered.problems

    def refresh(self) -> None:
        with self._database.statement() as tx:
            if store.version(tx) == self._version:
                return
        with self._lock:
            with self._database.transaction() as tx:
                version = store.version(tx)
                stored = store.read(tx, self._host)
            if version == self._version:
                return
            try:
                before = self._layered
                self._layered = layering.layered(self._host, stored)
                self._log_new_problems([*before.problems, *before.withheld])
            except Fault as fault:
                log.error("settings.not_applied %s", fault)
            self._version = version

    def _log_new_problems(self, known: list[str]) -> None:
        logs.add_secrets(self.settings.secrets())
        for level, lines in ((logging.ERROR, self._layered.problems), (logging.INFO, self._layered.withheld)):
            for line in lines:
                if line not in known:
                    log.log(level, "settings.unused %s", line)

    def shown(self) -> dict[str, SettingView]:
        self.refresh()
        layered = self._layered
        settable_names = settable.names(layered.settings)
        public = [
            name
            for name, value in layered.settings
            if not isinstance(value, SettingsGroup) and name not in _NOT_SETTINGS
        ]

        def show(name: str) -> SettingView:
            text = _as_text(reduce(getattr, name.split("."), layered.settings))
            return SettingView(
                name,
                config.variable(*name.split(".")),
                None if layered.settings.is_secret(name) else _LOGIN.sub("[secret]@", text) or None,
                is_set=bool(text),
                is_secret=layered.settings.is_secret(name),
                is_settable=name in settable_names,
                is_stored=name in layered.stored,
                source=layered.sources.get(name, "default"),
            )

        return {name: show(name) for name in (*public, *settable.groups(layered.settings)["schedule"])}

    def change(self, changes: Mapping[str, str | None]) -> list[Finding]:
        from cli import setting_checks  # It imports the model's client library, which is slow.

        texts = _normalize_all(self._host, changes)
        with self._database.transaction() as tx:
            version = store.version(tx)
            before = layering.layered(self._host, store.read(tx, self._host))
        findings = setting_checks.try_out(before.settings, self._with_changes(before, texts).settings, texts)
        self.store(texts, tested_at=version if findings else None)
        return findings

    def store(self, changes: Mapping[str, str | None], tested_at: int | None = None) -> None:
        """Store valid changes without a test. `tested_at` is the version of the settings that they were tested on."""
        texts = _normalize_all(self._host, changes)
        with self._database.transaction() as tx:
            store.begin_change(tx)
            if tested_at is not None and store.version(tx) != tested_at + 1:
                raise Fault("Nothing was saved, as the settings were changed during the test. Try again.")
            before = layering.layered(self._host, store.read(tx, self._host))
            after = self._with_changes(before, texts)
            store.drop(tx, texts)
            for name in texts.keys() & after.stored.keys():
                try:
                    store.write(tx, self._host, name, after.stored[name])
                except OSError as error:
                    cause = f"Cannot use {encryption.key_file(self._host)} ({error.strerror})."
                    raise BadSetting(name, f"{cause} Mend it, or set BETHINK_SECRET_KEY.") from None
            new, old = after.settings, before.settings
            for part in admin_connections.changed(old, new):
                part_failures.clear(tx, part.name)
            if (new.schedule, new.timezone) != (old.schedule, old.timezone):
                periodic.plan_all(tx, new, FEATURES, self._clock.now())
        log.info("settings.changed names=%s", ",".join(texts))
        self.refresh()

    def _with_changes(self, before: Layered, texts: Mapping[str, str]) -> Layered:
        """Return the settings as they would be with these stored. Raises `BadSetting` if they would not be valid."""
        given = {name: text for name, text in texts.items() if text}
        config.load(self._host.variables | {"BETHINK_HOME": str(self._host.home)}, given)  # Even if overridden.
        stored = {name: each for name, each in before.stored.items() if name not in texts}
        stored |= {name: StoredSetting(text) for name, text in given.items()}
        stored |= {
            name: StoredSetting(text, layering.server_for(name, self._host, stored)) for name, text in given.items()
        }
        after = layering.layered(self._host, stored)
        for name, line in after.faults.items():
            if name in given or name not in before.faults:
                raise BadSetting(name, line)
        return after

    def check(self, part: str) -> list[Finding]:
        from cli import checks

        self.refresh()
        settings = self.settings
        findings: list[Finding] = []
        for each in admin_connections.parts(settings):
            if each.group == part and not settings.platform(each.name) and each.connection(settings):
                findings += self._check_and_record(settings, each.name)
        return findings or checks.check_part(settings, part)

    def _check_and_record(self, settings: Settings, part: str) -> list[Finding]:
        """Test a model or a tool, and record the outcome as a use of it.

        A platform is not recorded here: its gateway reports for itself.
        """
        from cli import checks

        findings = checks.check_part(settings, part)
        with self._database.statement() as tx:
            if fault := next((finding for finding in findings if finding.forbids_saving), None):
                part_failures.record(tx, part, fault.text)
            else:
                part_failures.clear(tx, part)
        return findings


def _normalize_all(host: Settings, changes: Mapping[str, str | None]) -> dict[str, str]:
    return {name: _normalize(host, name, text or "") for name, text in changes.items()}


def _normalize(host: Settings, name: str, text: str) -> str:
    if name not in settable.names(host):
        if name in type(host).model_fields:
            raise BadSetting(name, f"{config.variable(name)} can be set only on the host.")
        raise BadSetting(name, f"{name!r} is not a setting.")
    variable = config.variable(*name.split("."))
    text = text.strip() if host.is_secret(name) else " ".join(text.split())
    if len(text) > _MAX_LENGTH or re.search("[\0-\x1f\ud800-\udfff]", text):
        raise BadSetting(name, f"{variable} must be plain text of {_MAX_LENGTH:,} characters at most.")
    if _LOGIN.search(text) and not host.is_secret(name):
        raise BadSetting(name, f"{variable} is stored unencrypted, so an address with a login must be set on the host.")
    return text


def _as_text(value: object) -> str:
    """Return a value as it would be written in the environment."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:g}"
        case tuple():
            return ", ".join(map(str, value))
        case Schedule():
            return value.written
    return str(value)
