"""Tries changed settings before they are stored, so that none replaces one that works."""

from collections.abc import Mapping

from cli import checks, config
from core.config.live import BadSetting, Finding
from core.config.settings import Settings
from core.features.admin import connections as admin_connections
from core.features.admin import settable
from core.features.admin.connections import Connection

_NOT_SAVED = "Nothing was saved."


def try_out(before: Settings, after: Settings, changes: Mapping[str, str]) -> list[Finding]:
    """Test each part that the changes affect, and raise `BadSetting` for the first that would not work."""
    if _only_removes_groups(before, changes):  # A secret can always be taken back.
        return []
    findings: list[Finding] = []
    for part in _affected(before, after):
        names = [name for name in settable.groups(before)[part.group] if name in changes]
        blamed = next(iter(names or changes))
        advice = _advice_on_withheld(part, before, after, changes)
        if after.platform(part.name) and part.connection(after) is None and advice:
            raise BadSetting(blamed, f"{_NOT_SAVED} {advice}")
        if part.connection(after) is None and not _renames_transcriber(part, before, after):
            continue
        for finding in checks.check_part(after, part.name):
            if finding.forbids_saving:
                raise BadSetting(blamed, f"{_NOT_SAVED} {part.title} failed its test. {finding.text} {advice}".strip())
            findings.append(finding)
    return findings


def _affected(before: Settings, after: Settings) -> list[Connection]:
    changed = {part.name for part in admin_connections.changed(before, after)}
    return [
        part
        for part in admin_connections.parts(after)
        if part.name in changed or _renames_transcriber(part, before, after)
    ]


def _renames_transcriber(part: Connection, before: Settings, after: Settings) -> bool:
    """Return whether the transcription model changes. It has its own name even on the reply model's server."""
    return part.name == "transcription" and before.transcription_model != after.transcription_model


def _only_removes_groups(before: Settings, changes: Mapping[str, str]) -> bool:
    touched = [names for names in settable.groups(before).values() if changes.keys() & set(names)]
    return not any(changes.values()) and all(changes.keys() >= set(names) for names in touched)


def _advice_on_withheld(part: Connection, before: Settings, after: Settings, changes: Mapping[str, str]) -> str:
    """Name the part's secrets that its new address is not given, if there are any."""
    withheld = [
        config.variable(name)
        for name in settable.groups(before)[part.group]
        if name in settable.sent_to(before)
        and name not in changes
        and getattr(before, name)
        and not getattr(after, name)
    ]
    if not withheld:
        return ""
    return f"A secret goes only to the server that it was given for, so enter {' and '.join(withheld)} again."
