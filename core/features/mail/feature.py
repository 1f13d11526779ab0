"""Declares the mail feature."""

from core.agent.toolbox import CHECK_TIMEOUT, BuiltinTool
from core.config.settings import Settings
from core.feature import Feature
from core.features.mail.tools import send_email


def _sign_in(settings: Settings) -> None:
    from core.features.mail import smtp  # Loaded only where mail is set up.

    assert settings.smtp_url
    with smtp.session(settings.smtp_url, CHECK_TIMEOUT):
        pass


FEATURE = Feature(
    name="mail",
    builtin_tools=[BuiltinTool(send_email, lambda settings: bool(settings.smtp_url), check=_sign_in)],
)
