"""/help, and the first hello."""

import pytest

from core.features.registry import FEATURES


def test_help_shows_a_few_things_to_try_and_every_command_on_a_button(ada):
    ada.says("/help")
    overview = ada.hears()
    assert all(subject in overview.text for subject in ("Reminders", "Memory", "Lists", "Settings"))
    assert len(overview.text) < 800
    ada.presses(overview, "All commands")
    listing = ada.hears().text
    assert all(f"/{name}" in listing for name, command in FEATURES.commands.items() if command.only != "by the owner")
    assert ada.asks("/help all") == listing


@pytest.mark.parametrize("words", ["settings", "/quiet", "Quiet"])
def test_help_narrows_to_a_subject_or_a_command(ada, words):
    answer = ada.asks(f"/help {words}")
    assert "/quiet" in answer
    assert "/remind" not in answer


@pytest.mark.parametrize("name", ["root", "Admin", "ubuntu"])
def test_nobody_is_greeted_by_a_machines_login(ada, name):
    ada.name = name
    for greeting in (ada.asks("/start"), ada.asks("/start"), ada.asks("hello")):
        assert greeting.startswith("Hi! ")
