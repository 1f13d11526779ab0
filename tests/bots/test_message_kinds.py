"""Whatever a person sends is read, or they are told that it cannot be."""

import json
from datetime import UTC, datetime

import pytest

from bots.matrix import translate as matrix
from bots.matrix.payloads import parse
from bots.slack.payloads import Post
from bots.slack.translate import overheard
from bots.telegram.content import parse_update
from bots.telegram.translate import Me, translate
from core.base.events import UNKNOWN_KIND, Edit
from tests.bots.matrix.test_translating import ADA, ME, ROOM
from tests.bots.slack.test_formats import SAID, event_of
from tests.standins.matrix_stage import MatrixStage
from tests.standins.slack_stage import SlackStage
from tests.support.archives import CASES

NOW = datetime(2027, 1, 12, tzinfo=UTC)
CANNOT_READ = "I can't read that kind of message."
ENVELOPE = {"message_id": 5, "date": 1798550000, "chat": {"id": 1, "type": "private"}}
ENVELOPE["from"] = {"id": 1, "is_bot": False, "first_name": "Ada"}
GROUP = {"id": -100, "type": "supergroup"}


def on_telegram(update="message", **fields):
    return translate(parse_update({"update_id": 1, update: ENVELOPE | fields}, None), Me(9, "the_bot"), NOW)


def paragraph(text):
    return {"type": "paragraph", "text": text}


def rich(*blocks):
    return {"rich_message": {"blocks": list(blocks)}}


def test_telegram_rich_messages_and_checklists_are_answered(ada, model):
    lines = (CASES / "telegram-live-updates.jsonl").read_text().splitlines()
    first, second = (json.loads(line)["message"] for line in lines)
    assert ada.asks(None, rich_message=first["rich_message"]).endswith("07:40. What should I pack?")
    ada.asks(None, checklist=second["checklist"])
    assert model.requests[-1].last.endswith("Checklist: Camping\n- [ ] tent pegs")
    assert ada.asks(None, hologram={"id": 1}).startswith(CANNOT_READ)


def test_a_caption_is_answered_and_both_sides_are_told_that_the_video_was_not_seen(ada, model):
    video = {"file_id": "v", "file_unique_id": "v", "width": 1, "height": 1, "duration": 1}
    model.will("A bird, perhaps.")
    answer = ada.asks(None, video=video, caption="What is this?")
    assert answer.startswith("A bird, perhaps.\n\nI can't read that video.")
    assert model.requests[-1].question == "[sent: video, which you cannot open]\nWhat is this?"


def test_a_rich_message_keeps_its_structure_links_and_photos():
    link = {"type": "url", "text": {"type": "bold", "text": "the map"}, "url": "https://example.org"}
    items = [{"label": "1.", "blocks": [paragraph("Pack")]}]
    items += [{"label": "2.", "blocks": [paragraph("Book")], "has_checkbox": True, "is_checked": True}]
    photo = [{"file_id": "p", "file_unique_id": "p", "width": 9, "height": 9}]
    [message] = on_telegram(
        **rich(
            {"type": "heading", "text": "Trip", "size": 1},
            paragraph(["See ", link, " at ", {"type": "strikethrough", "text": "8"}, " 9"]),
            {"type": "list", "items": items},
            {"type": "table", "cells": [[{"text": "Day"}, {"text": "Cost"}], [{}, {"text": "4"}]], "caption": "Sums"},
            {"type": "details", "summary": "More", "blocks": [{"type": "pre", "text": "ls", "language": "sh"}]},
            {"type": "blockquote", "blocks": [paragraph("Go")], "credit": "Bo"},
            {"type": "mathematical_expression", "expression": "x^2"},
            {"type": "collage", "blocks": [{"type": "photo", "photo": photo, "caption": {"text": "Pier"}}]},
            {"type": "added_later", "text": "Still read"},
        )
    )
    assert message.text.splitlines() == [
        *("# Trip", "See the map (https://example.org) at ~~8~~ 9", "1. Pack", "- [x] Book"),
        *("| Day | Cost |", "|  | 4 |", "Sums", "More", "```sh", "ls", "```", "> Go", "Bo", "x^2", "Pier"),
        "Still read",
    ]
    assert [(file.kind, file.ref) for file in message.attachments] == [("image", "p")]


def test_a_rich_message_is_read_when_quoted_pinned_edited_or_addressed():
    ferry = rich(paragraph("Ferry at 7"))
    assert on_telegram(text="When?", reply_to_message=ENVELOPE | ferry)[0].quoted.text == "Ferry at 7"
    assert on_telegram(pinned_message=ENVELOPE | ferry)[0].pinned.text == "Ferry at 7"
    [edit] = on_telegram("edited_message", **ferry)
    assert (type(edit), edit.text) == (Edit, "Ferry at 7")
    by_name = {"type": "mention", "text": "@the_bot", "username": "the_bot"}
    by_link = {"type": "text_mention", "text": "Bethink", "user": {"id": 9}}
    said = [on_telegram(chat=GROUP, **rich(paragraph([who, " hi"])))[0] for who in (by_name, by_link, "Bo")]
    assert [message.addressed for message in said] == [True, True, False]


def test_a_quotation_from_another_chat_is_read():
    elsewhere = {"origin": {"type": "hidden_user", "date": 1, "sender_user_name": "Bo"}}
    [message] = on_telegram(text="True?", external_reply=elsewhere, quote={"text": "Shut on Friday", "position": 0})
    assert message.quoted.text == "Shut on Friday"


@pytest.mark.parametrize(
    ("fields", "text", "unreadable"),
    [
        ({"contact": {"first_name": "Ines", "phone_number": "+1 555"}}, "Contact: Ines, +1 555", []),
        ({"poll": {"question": "Tea?", "options": [{"text": "Yes"}]}}, "Poll: Tea?\n- Yes", []),
        ({"game": {"in a shape": "that the library refuses"}}, "", ["game"]),
        ({"text": "Hello", "link_preview_options": 7}, "Hello", []),
        ({"hologram": {}, "caption": "Look"}, "Look", ["kind of message"]),
        (rich({"type": "added_later"}), "", ["kind of message"]),
        ({}, "", ["kind of message"]),
    ],
)
def test_other_kinds_on_telegram(fields, text, unreadable):
    [message] = on_telegram(**fields)
    assert (message.text, [file.name for file in message.attachments]) == (text, unreadable)


@pytest.mark.parametrize(
    "fields", [{"new_chat_title": "Us"}, {"video_chat_started": {}}, {"gift": {}}, {"checklist_tasks_done": {}}]
)
def test_telegrams_service_messages_get_no_reply(fields):
    assert on_telegram(**fields) == []


def cell(*elements):
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": list(elements)}]}


ROWS = [
    [{"type": "raw_text", "text": "a < b"}, {"type": "raw_text", "text": ""}, {"type": "raw_number", "value": 0}],
    [cell({"type": "user", "user_id": "UBO"}), cell({"type": "link", "url": "https://example.org", "text": "plan"})],
]
PASTED = [{"fallback": "[no preview available]", "blocks": [{"type": "table", "rows": ROWS}]}]
TABLE = "| a < b |  | 0 |\n| @Bo | plan https://example.org |"


def test_a_table_pasted_in_slack_is_read():
    typed = [cell({"type": "text", "text": "hello"})]
    assert event_of(SAID | {"blocks": typed, "attachments": PASTED}).text == f"hello\n{TABLE}"
    assert event_of(SAID | {"blocks": typed + PASTED[0]["blocks"]}).text == f"hello\n{TABLE}"
    assert event_of(SAID | {"text": "", "attachments": PASTED}).text == TABLE
    change = {"type": "message", "subtype": "message_changed", "channel": "C1", "ts": "101.1", "previous_message": SAID}
    assert event_of(change | {"message": SAID | {"attachments": PASTED}}).text == f"hello\n{TABLE}"


def test_a_date_in_a_pasted_table_is_read():
    rows = [[cell({"type": "date", "timestamp": 1800000000, "format": "{date}"})]]
    assert event_of(SAID | {"blocks": [{"type": "table", "rows": rows}]}).text == "hello\n| 2027-01-15 08:00 UTC |"


def test_a_links_preview_is_not_the_persons_words():
    preview = {"from_url": "https://example.org", "text": "!erase", "blocks": PASTED[0]["blocks"]}
    assert event_of(SAID | {"attachments": [preview]}).text == "hello"


def test_an_apps_alert_is_read_whole_and_once():
    def words(text):
        return {"type": "mrkdwn", "text": text}

    buttons = [{"type": "button", "action_id": "a", "text": words("Mute")}]
    buttons += [{"type": "button", "text": words("Open"), "url": "https://example.org"}]
    blocks = [
        {"type": "header", "text": {"type": "plain_text", "text": "Disk full"}},
        {"type": "section", "text": words("on db-2, <@UBO>"), "fields": [words("Used: 99%")]},
        {"type": "container", "child_blocks": [{"type": "context", "elements": [words("since 03:00")]}]},
        {"type": "actions", "elements": buttons},
    ]
    legacy = {"pretext": "Also", "fields": [{"title": "Zone", "value": "eu"}], "fallback": "Alert"}
    post = Post(ts="1", bot_id="B2", text="Disk full", blocks=blocks, attachments=[legacy])
    assert overheard(post, {"UBO": "Bo"}).text.splitlines() == [
        *("Disk full", "on db-2, @Bo", "Used: 99%", "since 03:00", "Open (https://example.org)", "Also", "Zone: eu")
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"subtype": "hologram", "text": "<@UBOT> sent a hologram"},
        {"text": "<@UBOT>", "blocks": [{"type": "hologram"}]},
        {"text": "", "channel": "D1", "attachments": [{"list": {"id": "F1"}}]},
    ],
)
def test_a_kind_that_slack_adds_is_owed_a_reply(fields):
    message = event_of(SAID | fields)
    assert (message.addressed, message.text, message.attachments) == (True, "", (UNKNOWN_KIND,))


@pytest.mark.full_world
def test_slack_from_end_to_end(stopped):
    ada = stopped.add(SlackStage).ada
    stopped.start()
    ada.says("Which is cheaper?", attachments=PASTED)
    ada.hears()
    assert "Which is cheaper?\n| a < b |  | 0 |" in stopped.model.requests[-1].last
    ada.says("", blocks=[{"type": "hologram"}])
    assert ada.hears().text.startswith(CANNOT_READ)


def on_matrix(kind, content):
    event = parse("!room", {"event_id": "$1", "type": kind, "sender": ADA, "content": content}, NOW)
    message = matrix.message(event, matrix.EventContext(ME, ROOM, False), None)
    return message and (message.text, message.attachments)


OLD_TEXT, OLD_POLL = "org.matrix.msc1767.text", "org.matrix.msc3381.poll.start"
POLL = {"question": {"m.text": [{"body": "Tea?"}]}, "answers": [{"m.text": [{"body": "Yes"}]}]}


@pytest.mark.parametrize(
    ("kind", "content", "expected"),
    [
        ("m.poll.start", {"m.poll": POLL}, ("Poll: Tea?\n- Yes", ())),
        (
            OLD_POLL,
            {OLD_POLL: {"question": {OLD_TEXT: "Tea?"}, "answers": [{OLD_TEXT: "No"}]}},
            ("Poll: Tea?\n- No", ()),
        ),
        ("m.room.message", {"msgtype": "nic.custom.confetti", "body": "I passed"}, ("I passed", ())),
        ("m.room.message", {"msgtype": "m.hologram", "body": "a hologram"}, ("", (UNKNOWN_KIND,))),
        ("m.hologram", {"m.text": [{"body": "a hologram"}]}, ("", (UNKNOWN_KIND,))),
        ("org.matrix.msc3381.poll.end", {OLD_TEXT: "The poll has ended"}, None),
        ("m.call.candidates", {"call_id": "1"}, None),
        ("m.room.message", {"msgtype": "m.notice", "body": "Beep"}, None),
        ("m.room.message", {}, None),
    ],
)
def test_kinds_on_matrix(kind, content, expected):
    assert on_matrix(kind, content) == expected


@pytest.mark.full_world
def test_matrix_from_end_to_end(stopped):
    ada = stopped.add(MatrixStage).ada
    stopped.start()
    assert ada.asks("a hologram", msgtype="m.hologram").startswith(CANNOT_READ)
    ada.app.send(ada.room, {"m.poll": POLL}, "m.poll.start")
    ada.hears()
    assert stopped.model.requests[-1].last.endswith("Poll: Tea?\n- Yes")
