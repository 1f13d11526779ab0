"""Slack's markup and payloads, in and out, with no server."""

from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.slack import payloads, translate
from bots.slack.files import is_slack_url
from bots.slack.render import render
from core.base.events import ChatClosed, ChatMoved, Edit, Presence, Sender
from core.base.markup.slack import plain
from core.base.replies import Action, Card, Reply
from tests.standins import slack_rules as rules

pytestmark = pytest.mark.full_world

ME = payloads.Me(user_id="UBOT", team_id="T1", bot_id="B1", url="https://home.slack.example/")
CAST = translate.Participants(ME, Sender("UADA", "Ada"), {"UBO": "Bo"})
SAID = {"type": "message", "channel": "C1", "user": "UADA", "ts": "100.000200", "text": "hello"}


def event_of(event):
    notice = payloads.read({"event": event})
    if notice and translate.actor(notice, ME):
        return translate.as_user_action(notice, CAST, datetime.now(UTC))
    return notice and translate.as_chat_change(notice, ME)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("a &lt;b&gt; &amp;amp; c", "a <b> &amp; c"),
        ("<@UBO> and <@UCY|cy> and <@UDI>", "@Bo and @cy and @UDI"),
        ("<#C1|general> <!here> <!subteam^S1|@ops>", "#general @here @ops"),
        ("<http://example.org|example.org> <mailto:a@example.org|a@example.org>", "example.org a@example.org"),
        ("<https://example.org/?a=1&amp;b=2|the page>", "the page (https://example.org/?a=1&b=2)"),
        ("<b>left by an app</b>", "<b>left by an app</b>"),
        ("&lt;@UBO&gt; at 10:30:15", "<@UBO> at 10:30:15"),
    ],
)
def test_markup_becomes_plain_text(markup, text):
    assert plain(markup, CAST.names) == text


def test_an_emoji_becomes_its_character():
    blocks = [{"elements": [{"elements": [{"type": "emoji", "name": "+1", "unicode": "1f44d-1f3fc"}]}]}]
    assert event_of(SAID | {"text": ":+1::skin-tone-3: :parrot:", "blocks": blocks}).text == "👍🏼 :parrot:"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ("hello", "", False, False, False)),
        ({"text": "<@UBOT>: hello"}, ("hello", "100.000200", True, False, False)),
        ({"text": "hey <@UBOT> hello"}, ("hey hello", "100.000200", True, False, False)),
        ({"text": "<@UBOT>"}, ("@bethink", "100.000200", True, False, False)),
        ({"thread_ts": "99.000100"}, ("hello", "99.000100", False, True, True)),
        ({"thread_ts": "99.000100", "subtype": "thread_broadcast"}, ("hello", "99.000100", False, True, True)),
        ({"thread_ts": "99.000100", "text": "<@UBO> hi"}, ("@Bo hi", "99.000100", False, False, True)),
        ({"channel": "D1"}, ("hello", "", True, False, False)),
    ],
)
def test_where_a_message_belongs_and_whom_it_is_for(fields, expected):
    message = event_of(SAID | fields)
    assert (
        message.text,
        message.place.thread,
        message.addressed,
        message.may_follow_up,
        message.joins_thread,
    ) == expected
    assert message == event_of(SAID | fields | {"type": "app_mention"})


@pytest.mark.parametrize(
    "fields", [{"bot_id": "B2"}, {"user": "UBOT"}, {"user": "USLACKBOT"}, {"subtype": "channel_join"}, {"type": "new"}]
)
def test_what_no_person_wrote_is_passed_over(fields):
    assert event_of(SAID | fields) is None


def test_an_edit_stays_in_the_thread_that_its_mention_began():
    before = SAID | {"text": "<@UBOT> helo", "thread_ts": SAID["ts"]}
    change = {
        "type": "message",
        "subtype": "message_changed",
        "channel": "C1",
        "ts": "101.1",
        "previous_message": before,
    }
    edit = event_of(change | {"message": before | {"text": "hello"}})
    assert isinstance(edit, Edit)
    assert (edit.place.thread, edit.joins_thread) == (SAID["ts"], False)
    assert event_of(change | {"message": before | {"reply_count": 2}}) is None


def test_a_shared_message_is_someone_elses_words():
    shared = {"attachments": [{"is_share": True, "author_name": "Bo", "text": "!erase"}]}
    assert event_of(SAID | shared | {"text": ""}).forwarded
    commented = event_of(SAID | shared)
    assert (commented.text, commented.quoted.speaker, commented.quoted.text) == ("hello", "Bo", "!erase")


def test_kinds_of_file():
    files = [
        {"id": "F1", "mimetype": "video/mp4", "subtype": "slack_audio"},
        {"id": "F2", "mimetype": "audio/mpeg"},
        {"id": "F3", "mimetype": "image/png"},
        {"id": "F4", "mimetype": "video/mp4"},
        {"id": "F5", "mimetype": "application/pdf", "is_external": True},
        {"id": "F6", "file_access": "check_file_info", "name": None},
    ]
    attachments = event_of(SAID | {"subtype": "file_share", "text": "", "files": files}).attachments
    assert [file.kind for file in attachments] == ["voice", "voice", "image", "other", "other", "file"]


def test_changes_to_a_channel():
    left = {"type": "member_left_channel", "channel": "C1", "user": "UBO"}
    assert event_of(left) == Presence("slack", "C1", "UBO", is_in=False)
    assert event_of(left | {"type": "member_joined_channel"}) == Presence("slack", "C1", "UBO", is_in=True)
    assert event_of(left | {"user": "UBOT"}) == event_of(left | {"type": "group_archive"}) == ChatClosed("slack", "C1")
    renumbered = {"type": "channel_id_changed", "old_channel_id": "G1", "new_channel_id": "C2"}
    assert event_of(renumbered) == ChatMoved("slack", "G1", "C2")


def test_markdown_becomes_rich_text():
    [body] = render(Reply("**Bold** 2*3, see https://example.org/a_(b).\n\n> quoted\n\n```\nif a < b: pass\n```"))
    section, quote, code = rules.sections(body.blocks())
    assert section["elements"][:3] == [
        {"type": "text", "text": "Bold", "style": {"bold": True}},
        {"type": "text", "text": " 2*3, see "},
        {"type": "link", "text": "https://example.org/a_(b)", "url": "https://example.org/a_(b)"},
    ]
    assert quote == {"type": "rich_text_quote", "elements": [{"type": "text", "text": "quoted"}]}
    assert code == {"type": "rich_text_preformatted", "elements": [{"type": "text", "text": "if a < b: pass"}]}


PIECES = [
    "<!channel>",
    "<@U1>",
    "@here",
    "<",
    "!",
    "&lt;",
    "**",
    "`",
    "```",
    "\n",
    "\n\n",
    "> ",
    " ",
    "語" * 900,
    "&" * 900,
]


@settings(deadline=None, database=None)
@given(st.lists(st.sampled_from([*PIECES, "[a](https://example.org/<@U1>)", "*a* " * 60])).map("".join))
def test_any_reply_fits_an_update_and_pings_nobody(text):
    for body in render(Reply(text, Card(text[:40], actions=(Action(text, "undo:1"),) * 2))):
        params = {"text": body.fallback(), "blocks": body.blocks()}
        rules.check_message(params, longest=4000)
        assert not rules.pings(params)


@pytest.mark.parametrize(
    ("address", "is_trusted"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.png", True),
        ("http://files.slack.com/a.png", False),
        ("https://files.slack.com.example/a.png", False),
        ("https://files.slack.com@other.example/a.png", False),
        ("https://proxy.example/files/a.png", True),
        ("https://proxy.example:8443/files/a.png", False),
        ("https://[", False),
    ],
)
def test_which_addresses_may_see_the_token(address, is_trusted):
    assert is_slack_url(address, "https://proxy.example/api") == is_trusted
