"""Matrix's settings."""

import re
from typing import Annotated

from pydantic import AfterValidator, PositiveFloat, SecretStr

from core.config.fields import Key, Url
from core.config.platform import FormField, PlatformSettings
from core.config.tuning import SettingsGroup


def _check_user_id(user: str) -> str:
    if not re.fullmatch(r"@[^\s:]+:\S+", user):
        raise ValueError("must look like @bethink:example.org")
    return user


UserId = Annotated[str, AfterValidator(_check_user_id)]


class MatrixTuning(SettingsGroup):
    """Internal. Times are in seconds."""

    long_poll: PositiveFloat = 25
    stall_margin: PositiveFloat = 10
    send_timeout: PositiveFloat = 20
    key_wait: PositiveFloat = 60
    """For the key to a message that cannot be decrypted yet."""


class MatrixSettings(PlatformSettings):
    matrix_user_id: Annotated[
        UserId | None, FormField("The bot's account", "Such as @bethink:example.org", switches_on=True)
    ] = None
    """The bot's account, such as `@bethink:example.org`."""
    matrix_homeserver: Annotated[
        Url | None, FormField("Homeserver", "Such as https://matrix.example.org", switches_on=True)
    ] = None
    """The bot's homeserver, such as `https://matrix.example.org`."""
    matrix_password: Annotated[
        SecretStr | None, FormField("Password", switches_on=True, sent_to="matrix_homeserver")
    ] = None
    """The password of the bot's account."""
    matrix_access_token: Annotated[
        Key | None, FormField("Access token", "In place of a password", switches_on=True, sent_to="matrix_homeserver")
    ] = None
    """An access token, in place of the password."""

    matrix: MatrixTuning = MatrixTuning()
