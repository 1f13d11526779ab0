import json
import re
from datetime import UTC, datetime

import pytest

from bots.matrix import translate
from bots.matrix.payloads import parse
from bots.matrix.render import render
from bots.matrix.rooms import Member, RoomState
from core.base.replies import Action, Card, Reply

ME, ADA, BO = "@bethink:example.org", "@ada:example.org", "@bo:example.org"
ROOM = RoomState({ME: Member("Bethink", True), ADA: Member("Ada", True), BO: Member("Bo", True)})
MENTION = {"m.mentions": {"user_ids": [ME]}}


def read(**content):
    source = {"event_id": "$1", "type": "m.room.message", "sender": ADA, "content": {"msgtype": "m.text"} | content}
    return translate.message(parse("!room", source, datetime.now(UTC)), translate.EventContext(ME, ROOM, True), None)


@pytest.mark.parametrize(
    "content",
    [
        {"body": "Bethink: hello", **MENTION},
        {"body": "hello Bethink", **MENTION},
        {"body": f"[{ME}](https://matrix.to/#/{ME}) hello", **MENTION},
        {"body": "bethink, hello"},
        {"body": f"{ME} hello"},
        {"body": "B&B: hello", "formatted_body": '<a href="https://matrix.to/#/%40bethink:example.org">B&amp;B</a>'},
    ],
)
def test_a_mention_is_found_and_stripped_however_the_client_wrote_it(content):
    message = read(**content)
    assert (message.addressed, message.text) == (True, "hello")


@pytest.mark.parametrize(
    "content",
    [
        {"body": "Bethink: hello", "m.mentions": {}},
        {"body": "hello", "m.mentions": {"room": True}},
        {"body": "Bethink is handy"},
        {"body": f"{ME}.uk hello"},
        {"body": "hello", "formatted_body": f'<mx-reply><a href="https://matrix.to/#/{ME}">B</a></mx-reply>hello'},
        {"body": "hello", "m.mentions": {"user_ids": [{}]}, "m.relates_to": "none", "formatted_body": 7},
    ],
)
def test_what_is_not_a_mention(content):
    assert not read(**content).addressed


def test_a_files_body_is_a_caption_only_beside_a_file_name():
    assert read(msgtype="m.file", body="a.pdf", url="mxc://a/b", info={"size": None}).text == ""
    assert read(msgtype="m.file", body="Read this", filename="a.pdf", url="mxc://a/b").text == "Read this"
    assert read(msgtype="m.video", body="a.mp4").attachments[0].kind == "other"
    assert read(msgtype="m.key.verification.request", body="Verify?") is None


@pytest.mark.parametrize("repeats", [1, 400])
def test_text_cannot_become_markup_a_pill_or_a_ping(repeats):
    text = (
        f'@room <img src="mxc://a/b"> <mx-reply> [Ada](https://matrix.to/#/{ADA}) [Bo](https://MATRIX.to/#/%40bo:x)'
        ' [Bo](matrix:u/bo:example.org) ![](mxc://a/b)\n\n```"><b>\n</code>@Room\n```\n\n'
    )
    for body in render(Reply(text * repeats)):
        content = body.content()
        assert content["m.mentions"] == {}
        assert "@room" not in str(content).lower()
        assert set(re.findall(r"</?([\w-]+)", content["formatted_body"])) <= {"div", "br", "pre", "code"}


def test_markdown_becomes_native_html():
    [body] = render(Reply("# Plan\n\n- ~~one~~\n- [two](https://example.org)\n\n| a |\n|--:|\n| 1 |"))
    assert {"h1", "ul", "del", "a", "table"} <= set(re.findall(r"<(\w+)", body.html))
    assert "two (https://example.org)" in body.plain


@pytest.mark.parametrize(
    "text",
    ["word " * 20_000, "🦊" * 20_000, "**<**\n" * 5000, f"[a](https://example.org/{'a' * 70_000})"],
    ids=["words", "emoji", "styles", "address"],
)
def test_every_part_fits_an_event_even_as_an_encrypted_edit(text):
    actions = tuple(Action(f"Cancel {number}", "x" * 64) for number in range(20))
    bodies = render(Reply(text, Card(actions=actions)))
    assert all(len(json.dumps(body.replacing("$" + "e" * 43))) * 4 / 3 < 63_000 for body in bodies)
    assert [len(body.actions) for body in bodies[-2:]] == [0, 20]
