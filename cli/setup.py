"""`bethink setup`: asks for a model and for each platform, checks each, and saves them."""

import getpass
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bots import registry
from cli import config, platforms, stored
from cli.backups import recovery_key
from cli.checks import as_line
from cli.logs import redact
from cli.model_checks import check_model
from core.base.errors import Fault
from core.config.live import Finding
from core.config.platform import Changes, Platform
from core.config.settings import Settings
from core.features.admin.presets import PRESETS, Preset
from core.llm.endpoint import Endpoint
from core.llm.targets import targets

_NONE = Preset("None (commands and reminders only)")
_PROVIDERS = (*PRESETS, _NONE)
_MODELS_SHOWN = 12


def setup() -> None:
    variables = config.environment()
    folder = config.home(variables)
    saved: Changes = {}
    steps: list[tuple[Callable[[Changes], Changes], Callable[[Settings], list[Finding]]]] = [(_ask_model, _check_model)]
    steps += [(partial(_ask_platform, platform), partial(platforms.check, platform)) for platform in registry.PLATFORMS]
    for ask, check in steps:
        changes = _ask_until_it_works(ask, check, saved)
        saved |= changes
        path = config.save(folder, changes)  # After each step, so that leaving halfway loses nothing.
        if changes:
            _replace_stored(changes)
    for name, value in saved.items():
        if variables.get(config.variable(name), value) != value:
            _say(f"{config.variable(name)} is also set in the environment or .env, and that one wins. Unset it.")
    recovery_key.ensure(config.load())
    print(f"Saved in {path}, which only you can read.")


def _replace_stored(changes: Changes) -> None:
    """Drop what the dashboard has stored for these settings, as that would win over the file."""
    try:
        if dropped := stored.drop_overrides(config.load(), changes):
            _say(f"This replaces what the dashboard had stored for {', '.join(sorted(map(config.variable, dropped)))}.")
    except Fault as fault:
        _say(f"If the dashboard has stored these settings too, its values still win. {redact(str(fault))}")


def _ask_until_it_works(
    ask: Callable[[Changes], Changes], check: Callable[[Settings], Sequence[Finding]], saved: Changes
) -> Changes:
    while True:
        try:
            changes = ask(saved)
            settings = config.load(changes=saved | changes) if any(changes.values()) else None
        except Fault as fault:
            _say(str(fault))
            continue
        findings = check(settings) if settings else []
        for finding in findings:
            _say(as_line(finding, settings))
        if all(finding.level != "fault" for finding in findings):
            return changes
        if _ask("Keep it anyway? (y/N)").lower() in ("y", "yes"):
            return changes


def _ask_model(saved: Changes) -> Changes:
    _say("\nWhich model should Bethink use?")
    for number, provider in enumerate(_PROVIDERS, 1):
        _say(f"  {number}. {provider.name}")
    current = None
    with suppress(Fault):
        current = stored.layer_over(config.load()).settings.model
    answer = _ask(f"Number (Enter keeps {current})" if current else "Number")
    if current and not answer:
        return {}
    provider = _provider_for(answer.lower())
    if provider is _NONE:
        return dict.fromkeys(("model", "openai_base_url", "openai_api_key"))
    if answer.startswith("http"):
        url = answer
    elif provider.asks_url:
        url = _ask("Address, usually ending in /v1", provider.url)
    else:
        url = provider.url
    config.load(changes=saved | {"openai_base_url": url})  # A mistyped address is refused before the key is asked for.
    question = "API key (Enter for none)" if provider.asks_url else "API key"
    key = _ask(question, secret=True) if provider.asks_key else ""
    changes: Changes = {"openai_base_url": url, "openai_api_key": key or None}
    settings = config.load(changes=saved | changes | {"model": "any"})
    offered = Endpoint(targets(settings)["reply"], settings).list_models()
    if offered:
        more = ", and more" if len(offered) > _MODELS_SHOWN else ""
        _say(f"It offers: {', '.join(offered[:_MODELS_SHOWN])}{more}")
    if provider.advice:
        _say(provider.advice)
    while not (model := _ask("Model name", offered[0] if len(offered) == 1 else "")):
        pass
    return changes | {"model": model}


def _provider_for(answer: str) -> Preset:
    for number, provider in enumerate(_PROVIDERS, 1):
        by_url = answer.startswith("http") and provider.asks_url and not provider.url
        if by_url or answer in (str(number), provider.name.split()[0].lower()):
            return provider
    raise Fault(f"Give a number from 1 to {len(_PROVIDERS)}.")


def _check_model(settings: Settings) -> list[Finding]:
    return check_model(settings, "reply", targets(settings)["reply"])


def _ask_platform(platform: Platform, _: Changes) -> Changes:
    return platform.setup(_TerminalDialogue())


class _TerminalDialogue:
    def say(self, text: str) -> None:
        _say(text)

    def ask(self, question: str, *, secret: bool = False) -> str:
        return _ask(question, secret=secret)

    def offer(self, question: str, *, secret: bool = False) -> str:
        """Ask a question that the end of the input skips, as Enter does."""
        try:
            return _ask(f"{question} (Enter skips)", secret=secret)
        except EOFError:
            _say("")
            return ""

    def validate(self, changes: Changes) -> None:
        config.load(changes=changes)


def _say(text: str) -> None:
    print(text, file=sys.stderr)


def _ask(question: str, default: str = "", *, secret: bool = False) -> str:
    prompt = f"{question} [{default}]: " if default else f"{question}: "
    if secret and sys.stdin.isatty():
        return getpass.getpass(prompt, sys.stderr).strip()
    print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()):
        raise EOFError
    return line.strip() or default
