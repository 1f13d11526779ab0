"""What is a command, and what only begins with a slash."""

import pytest

from core.features.registry import FEATURES
from core.routing import commands


@pytest.mark.parametrize(
    "text",
    [
        "/etc is for what?",
        "/etc",
        "/tmp keeps filling up",
        "/bin or /sbin?",
        "/usr/bin/env python",
        "/home is full",
        "/home filled up overnight",
        "/export is mounted twice",
        "/status returns 500",
        "/dashboard doesn't load on my site",
        "/srv ist voll",
        "/nix takes 40 GB",
        "/shrug no idea",
        "/s",
    ],
)
def test_a_path_or_the_like_is_a_message(text):
    assert commands.invocation(text, FEATURES.commands) is None


@pytest.mark.parametrize(
    "text",
    ["/home", "!home", "/home please", "/export all", "/recall is it Friday?", "/help is there more?", "/stop is"],
)
def test_a_command_stays_a_command(text):
    assert commands.invocation(text, FEATURES.commands).is_known


def test_a_path_is_answered_and_a_mistyped_command_gets_help(world, ada, model):
    assert ada.asks("/remnd me at 5 to stir") == "I don't know /remnd. Did you mean /remind? /help lists the commands."
    assert "Did you mean /list?" in ada.asks("/lsit shopping")
    assert "Did you mean /pin?" in ada.asks("/pni")
    assert ada.asks("/settings") == "I don't know /settings. /help lists the commands."
    assert not model.requests
    assert ada.asks("/etc is for what?") == "You said: /etc is for what?"
