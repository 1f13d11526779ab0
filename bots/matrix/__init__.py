"""Matrix, through matrix-nio."""

from bots.matrix.settings import MatrixSettings
from core.base.errors import Fault
from core.config.platform import Changes, Platform, SetupDialogue


def _set_up(dialogue: SetupDialogue) -> Changes:
    dialogue.say("\nFor Matrix, register an account for the bot.")
    if not (user := dialogue.offer("Its id, such as @bethink:example.org")):
        return {}
    dialogue.validate({"matrix_user_id": user})  # A mistyped id is refused before its domain is asked.
    homeserver = dialogue.ask("Homeserver (Enter looks it up)") or _look_up_homeserver(dialogue, user)
    password = dialogue.ask("Password (Enter to use an access token)", secret=True)
    token = "" if password else dialogue.ask("Access token", secret=True)
    return {
        "matrix_user_id": user,
        "matrix_homeserver": homeserver,
        "matrix_password": password or None,
        "matrix_access_token": token or None,
    }


def _look_up_homeserver(dialogue: SetupDialogue, user: str) -> str:
    from bots.matrix import discovery  # It imports an HTTP client, which most commands do without.

    try:
        homeserver = discovery.find_homeserver(user)
    except Fault as fault:
        dialogue.say(str(fault))
        return dialogue.ask("Homeserver")
    dialogue.say(f"It is at {homeserver}.")
    return homeserver


PLATFORM = Platform(
    name="matrix",
    settings=MatrixSettings,
    sign_in="matrix_user_id",
    address_pattern=r"(\*|@[^\s:]+):\S+",
    command_prefix="!",
    adapter="bots.matrix.adapter:MatrixAdapter",
    checks="bots.matrix.checks:check",
    setup=_set_up,
    most_buttons=10,  # Its buttons are reactions, and the keycaps end at ten.
    stored_login="Matrix's login. As a new device, the bot cannot read earlier encrypted messages",
)
