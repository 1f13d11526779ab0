"""Plain words for a person's settings. Each request becomes the command that does the same."""

from core.agent.request import Request
from core.base.replies import Reply
from core.language import setting_requests
from core.language.setting_requests import SettingRequest
from core.language.time.zones import find_zone_in_any_language
from core.routing.commands import Invocation
from core.routing.intents import Match


def match(text: str) -> Match | None:
    wanted = setting_requests.read(text)
    return Match(wanted, _carry_out, wanted.command, needs_mention=True) if wanted else None


def _carry_out(request: Request, wanted: SettingRequest) -> Reply | None:
    invocation = Invocation(wanted.command, wanted.words, request.features.commands)
    is_unknown_place = wanted.command == "timezone" and wanted.words and not find_zone_in_any_language(wanted.words)
    if not invocation.is_known or (is_unknown_place and request.settings.model):  # A model knows the smaller towns.
        return None
    return invocation.run(request)
