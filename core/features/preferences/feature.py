"""Declares the preferences feature."""

from core.base.i18n import N_
from core.feature import Feature, Help
from core.features.preferences import intents, language, timezone, tools
from core.routing.commands import Command

FEATURE = Feature(
    name="preferences",
    help=Help(N_("Settings"), [N_("set my timezone to Munich"), N_("no messages after ten"), N_("speak German")]),
    commands=[
        Command("timezone", N_("[CITY]"), N_("Show or set your time zone"), timezone.timezone),
        Command("language", N_("[LANGUAGE|auto]"), N_("Show or set this chat's language"), language.language),
    ],
    buttons={"zone.set": timezone.press, "language.set": language.press},
    tools=[tools.settings],
    intents=[intents.match],
)
