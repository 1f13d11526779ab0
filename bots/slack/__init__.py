"""Slack, through slack-bolt."""

from importlib import resources

from bots.slack.settings import SlackSettings
from core.config.platform import Changes, Platform, SetupDialogue


def _set_up(dialogue: SetupDialogue) -> Changes:
    manifest = resources.files("configs") / "slack-manifest.yaml"
    dialogue.say(f"\nFor Slack, make an app at api.slack.com/apps from this manifest: {manifest}")
    if not (token := dialogue.offer("Bot token, xoxb-…", secret=True)):
        return {}
    app_token = dialogue.ask("App-level token for Socket Mode, xapp-… (Enter to use HTTP events)", secret=True)
    secret = "" if app_token else dialogue.ask("Signing secret", secret=True)
    return {"slack_bot_token": token, "slack_app_token": app_token or None, "slack_signing_secret": secret or None}


PLATFORM = Platform(
    name="slack",
    settings=SlackSettings,
    sign_in="slack_bot_token",
    address_pattern=r"\*|[A-Z0-9]+",
    command_prefix="/bethink ",
    adapter="bots.slack.adapter:SlackAdapter",
    checks="bots.slack.checks:check",
    setup=_set_up,
    uses_webhook=lambda settings: not SlackSettings.of(settings).slack_app_token,
    keeps_messages=False,
)
