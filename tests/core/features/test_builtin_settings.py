import subprocess
import sys

import pytest

from core.base.errors import Fault
from tests.support.tool_caller import Caller, tools_of

EVERYTHING = {
    "searxng_url": "http://ada:first%2Fword@search.test",
    "read_pages": True,
    "smtp_url": "smtps://ada%40example.org:second@mail.test",
    "email_from": "ada@example.org",
    "caldav_url": "https://ada:third@dav.test/ada/",
    "folders": "/srv/shared",
    "commands": "uptime\ndf -h ...",
}


def test_only_the_web_is_on_until_more_is_configured(settings):
    assert [tool.name for tool in tools_of(settings)] == ["search_web", "read_page", "weather"]


def test_each_tool_declares_what_it_does(tmp_path):
    tools = tools_of(Caller(tmp_path, **EVERYTHING).settings)
    assert {tool.name: (tool.effect, tool.read_actions, tool.is_private) for tool in tools} == {
        "search_web": ("fetches", (), False),
        "read_page": ("fetches", (), False),
        "weather": ("fetches", (), False),
        "send_email": ("acts", (), True),
        "calendar": ("acts", ("list",), True),
        "files": ("acts", ("list", "read"), True),
        "run_command": ("acts", (), True),
    }
    assert all(tool.triggers and tool.guide and len(tool.summary) < 60 for tool in tools)
    assert tools[-2].schema.description.endswith("/srv/shared.")
    assert tools[-1].schema.description.endswith("`uptime`, `df -h ...`.")


def test_the_passwords_are_secrets(tmp_path):
    settings = Caller(tmp_path, **EVERYTHING).settings
    assert settings.secrets() == {"first%2Fword", "first/word", "second", "third"}
    assert not any(secret in repr(settings) for secret in ("first%2Fword", ":second", "third"))


def test_lists_can_be_written_as_toml(tmp_path):
    (tmp_path / "config.toml").write_text('commands = ["echo a, b", "uptime"]\nfolders = ["/srv/a,b"]')
    settings = Caller(tmp_path).settings
    assert (settings.commands, str(*settings.folders)) == (("echo a, b", "uptime"), "/srv/a,b")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("searxng_url", "search.test"),
        ("read_pages", "perhaps"),
        ("private_hosts", "wiki.lan:8080"),
        ("private_hosts", "10.0.0.0/80"),
        ("smtp_url", "http://ada:sesame@mail.test"),
        ("smtp_url", "smtp://ada:sesame/x@mail.test"),
        ("smtp_url", "smtp://ada:sesame@mail.test:port"),
        ("smtp_url", "smtp://ada:sesame@mail..test"),
        ("email_from", "Ada"),
        ("email_from", "ada@"),
        ("email_from", "a@example.org, b@example.org"),
        ("email_from", "a@example.org\nBcc: b@example.org"),
        ("email_from", None),
        ("caldav_url", "https://ada:sesame#@dav.test"),
        ("folders", "Documents"),
        ("commands", "uptime,df"),
        ("commands", "echo 'sesame"),
        ("commands", "..."),
        ("commands", "cp ... /srv"),
        ("commands", "./backup"),
        ("commands", "ps | head"),
    ],
)
def test_a_bad_setting_gives_one_line_that_names_it(tmp_path, name, value):
    variables = {key: each for key, each in (EVERYTHING | {name: value}).items() if each is not None}
    with pytest.raises(Fault, match=f"BETHINK_{name.upper()}") as fault:
        _ = Caller(tmp_path, **variables).settings
    assert "\n" not in str(fault.value)
    assert "sesame" not in str(fault.value)


def test_the_catalogue_loads_no_heavy_library():
    code = "import sys, core.features.registry; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {*loaded} & {
        *("icalendar", "lxml", "pypdfium2", "recurring_ical_events", "smtplib", "ddgs", "trafilatura", "mammoth"),
        *("faster_whisper", "matplotlib", "pydantic_monty", "python_calamine"),
    }
