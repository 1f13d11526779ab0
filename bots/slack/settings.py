"""Slack's settings."""

from typing import Annotated

from pydantic import PositiveFloat, SecretStr

from core.config.fields import Key, Url, matching
from core.config.platform import FormField, PlatformSettings
from core.config.tuning import SettingsGroup

BotToken = Annotated[SecretStr, matching(r"xox[a-z][!-~]+", "must be the bot token, which starts with xoxb-")]
AppToken = Annotated[SecretStr, matching(r"xapp-[!-~]+", "must be an app-level token, which starts with xapp-")]


class SlackTuning(SettingsGroup):
    """Internal. Times are in seconds."""

    send_timeout: PositiveFloat = 10
    ping_every: PositiveFloat = 10
    """A socket that gives no pong in half of this is replaced."""
    backfill_every: PositiveFloat = 3
    """Between reads of missed messages, which get at most 20 of Slack's 50 a minute."""


class SlackSettings(PlatformSettings):
    slack_bot_token: Annotated[
        BotToken | None,
        FormField(
            "Bot token",
            "Starts with xoxb-. Make the app from configs/slack-manifest.yaml",
            switches_on=True,
            sent_to="slack_api_url",
        ),
    ] = None
    """The Bot User OAuth Token, which starts with `xoxb-`."""
    slack_app_token: Annotated[
        AppToken | None,
        FormField("App-level token", "Starts with xapp-. For Socket Mode", switches_on=True, sent_to="slack_api_url"),
    ] = None
    """An app-level token, which starts with `xapp-`, for Socket Mode."""
    slack_signing_secret: Annotated[
        Key | None, FormField("Signing secret", "For HTTP events, without an app-level token", switches_on=True)
    ] = None
    """For signed HTTP events, when there is no app-level token."""
    slack_api_url: Annotated[Url, FormField("Web API server")] = "https://slack.com/api"
    """The root of the Web API."""

    slack: SlackTuning = SlackTuning()
