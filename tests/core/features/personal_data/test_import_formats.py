import json
import re
import shutil
from pathlib import Path

import pytest

from core.base.errors import Fault
from core.base.events import Sender
from core.people import accounts
from tests.support.archives import CASES, counts

T = 1716040560
ASIDE = {"internal": 2, "replaced": 1}


def node(name, parent, role, *parts, kind="text", **more):
    content = {"content_type": kind, "parts": list(parts)}
    message = {"id": name, "author": {"role": role}, "create_time": T, "content": content, **more}
    return {name: {"parent": parent, "message": message}}


def conversation(current="a2"):
    mapping = (
        {"root": {"parent": None, "message": None}}
        | node("s", "root", "system", "Be helpful")
        | node("u", "s", "user", {"asset_pointer": "file-1"}, "Name my cat", kind="multimodal_text")
        | node("a1", "u", "assistant", "Tom")
        | node("call", "u", "assistant", "search(cats)", recipient="browser")
        | node("a2", "call", "assistant", "Miso", create_time=None)
    )
    return {"id": "c1", "title": "Cat", "create_time": T, "mapping": mapping, "current_node": current}


def zipped(folder):
    return Path(shutil.make_archive(folder, "zip", folder))


def test_chatgpt_follows_the_current_branch(archive):
    assert archive.imports([conversation()]) == counts(2, **ASIDE)
    assert archive.said() == [("Ada", "member", "Name my cat"), ("ChatGPT", "outside", "Miso")]
    archive.write({"id": "user-1"}, "gpt/user.json")
    archive.write([], "gpt/message_feedback.json")
    folder = archive.write([conversation("a1")], "gpt/conversations.json").parent
    assert archive.imports(zipped(folder)) == counts(1, 1, internal=1, replaced=2)


def test_a_json_document_may_have_any_encoding_and_half_an_emoji(archive):
    text = json.dumps([conversation()]).replace("Miso", r"Misé \ude00 \ud83d\ude00 \\ud83d \ud83d")
    assert archive.imports(text.encode("cp1252")) == counts(2, **ASIDE)
    assert archive.said("text")[1] == ("Misé \ufffd 😀 \\ud83d \ufffd",)
    assert archive.imports(text.encode("utf-16")) == archive.imports(text.encode("utf-8-sig")) == counts(0, 2, **ASIDE)


def telegram_message(number, sender, text, **more):
    name = {1: "Ada L", 2: "Bo"}[sender]
    said = {"id": number, "type": "message", "date": "2024-05-18T15:56:00", "text": text}
    return said | {"from": name, "from_id": f"user{sender}"} | more


def with_bo(*more):
    messages = [
        telegram_message(1, 1, ["See ", {"type": "text_link", "text": "this", "href": "https://example.org"}]),
        telegram_message(2, 2, "Lovely", date_unixtime=str(T)),
        telegram_message(3, 1, "I live in Oslo", forwarded_from="Cy"),
        telegram_message(4, 1, "", photo="photos/1.jpg"),
        {"id": 5, "type": "service", "date": "2024-05-18T15:57:00", "action": "phone_call", "text": ""},
    ]
    return {"name": "Bo", "type": "personal_chat", "id": 2, "messages": [*messages, *more]}


def test_telegram_one_chat_and_then_the_whole_account(archive):
    assert archive.imports(with_bo()) == counts(3, notice=1, no_text=1)
    group = {"name": "Club", "type": "private_group", "id": 9}
    group["messages"] = [telegram_message(1, 2, "Welcome"), telegram_message(2, 1, "Thanks")]
    whole = {"personal_information": {"user_id": 1}, "chats": {"list": [with_bo()]}, "left_chats": {"list": [group]}}
    assert archive.imports(json.dumps(whole, sort_keys=True)) == counts(2, 3, notice=1, no_text=1)
    assert archive.said() == [
        ("Ada L", "member", "See this (https://example.org)"),
        ("Bo", "outside", "Lovely"),
        ("Cy", "outside", "I live in Oslo"),
        ("Bo", "outside", "Welcome"),
        ("Ada L", "member", "Thanks"),
    ]
    assert {at.timestamp() for (at,) in archive.said("at")} == {T}


def test_slack_as_a_folder_and_as_a_zip(archive):
    with archive.database.transaction() as tx:
        on_slack = accounts.ensure(tx, "slack", Sender("U1", "Ada"), "code")
        tx.run("UPDATE accounts SET person_id = %(p)s WHERE id = %(a)s", p=archive.account(tx).person_id, a=on_slack.id)
    users = [{"id": "U1", "name": "ada", "profile": {"real_name": "Ada L"}}, {"id": "U2", "name": "bo"}]
    folder = archive.write(users, "acme/users.json").parent
    archive.write([{"id": "C1", "name": "general"}], "acme/channels.json")
    day = [
        {"subtype": "channel_join", "user": "U2", "text": "<@U2> has joined", "ts": f"{T}.000100"},
        {"user": "U1", "text": "<@U2> fish &amp; chips?", "ts": f"{T}.000200", "thread_ts": f"{T}.000200"},
        {"user": "U2", "text": "Unrelated", "ts": f"{T}.000300"},
    ]
    archive.write(day, "acme/general/2024-05-18.json")
    reply = {"user": "U2", "text": "Yes", "ts": f"{T + 86400}.000100", "thread_ts": f"{T}.000200"}
    archive.write([reply], "acme/general/2024-05-19.json")
    assert archive.imports(folder) == counts(3, notice=1)
    assert archive.said("speaker, origin, text, seq") == [
        ("Ada L", "member", "@bo fish & chips?", 1),
        ("bo", "outside", "Unrelated", 1),
        ("bo", "outside", "Yes", 2),
    ]
    assert archive.imports(zipped(folder)) == archive.imports(folder / "general") == counts(0, 3, notice=1)


def test_a_fault_names_its_place_and_stores_nothing(archive):
    looped = conversation() | {"mapping": node("a2", "a2", "user", "Hi")}
    for content, problem in [
        ([looped], "its own ancestor"),
        (json.dumps(with_bo(), indent=1).replace('"Bo",\n   "from_id"', "Bo"), "it is not valid JSON"),
        ('{"type": "personal_chat",\n"messages": [\n{"id": 1,', "line 3: it is not valid JSON, or was cut short"),
        ({"format": "bethink", "version": 99}, "Upgrade Bethink"),
        ([{"some": "thing"}], "no history that Bethink knows"),
        (CASES / "pretty-object.json", "pretty-object.json: it holds no history that Bethink knows"),
        (b"PK\x03\x04 cut short", "the zip is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 1"),
        (archive.folder / "absent", "No such file"),
    ]:
        with pytest.raises(Fault, match=re.escape(problem)):
            archive.imports(content)
    assert archive.said() == []


def test_an_odd_record_is_named_and_the_rest_is_imported(archive):
    odd = conversation()
    odd["mapping"]["a2"]["message"]["author"] = None
    said = archive.imports([{"id": "c0"}, odd])
    assert said.startswith(counts(1))
    assert said.endswith('2 unreadable (the first is history, conversation 1: "mapping" is missing).')
    said = archive.imports(with_bo({"id": 6, "text": "Hi"}, 7, telegram_message(8, 2, "Bye")))
    assert said.startswith(counts(4))
    assert '2 unreadable (the first is history, message 6 of the chat "Bo": "date" is missing)' in said


@pytest.mark.parametrize(
    ("name", "left_out", "texts"),
    [
        ("telegram-unsupported.json", {"not_exported": 1}, ["The gate code is on the fridge", "Thanks"]),
        ("telegram-rich-message.json", {}, ["Here is the plan", "The ferry leaves at 07:40 from pier 3."]),
        (
            "telegram-no-text-kinds.json",
            {},
            [
                *("Checklist: Camping\n- [ ] tent pegs", "Poll: Pizza or curry?\n- Pizza"),
                *("Contact: Plumber, +1 555 0100", "ok"),
            ],
        ),
        (
            "slack-attachments",
            {},
            [
                *("The office is shut on Friday.", "see this\n> Bo: Parking moves to level 2."),
                *("Nightly build\nFailed on step 4.", "Ask in #garden"),
            ],
        ),
        ("chatgpt-markers.json", {}, ["Where can we eat near the harbour?", "Try Blue Heron, open until ten."]),
        ("claude-conversations.json", {}, ["I planted leeks today.", "Water them weekly."]),
    ],
)
def test_exports_in_their_real_shapes(archive, name, left_out, texts):
    assert archive.imports(CASES / name) == counts(len(texts), **left_out)
    assert [text for (text,) in archive.said("text")] == texts
    assert archive.imports(CASES / name) == counts(0, len(texts), **left_out)


def test_telegram_desktops_rich_blocks(archive):
    def plain(text):
        return {"type": "plain", "text": text}

    link = {"type": "text_link", "href": "https://example.org", "text": plain("map")}
    rows = [{"cells": [{"text": plain("Day")}, {"text": plain("Cost")}]}]
    blocks = [
        {"type": "paragraph", "text": {"type": "concat", "text": [plain("The "), link]}},
        {"type": "list", "kind": "ordered", "start": 3, "items": [{"task_state": "none", "text": plain("Pack")}]},
        {"type": "list", "kind": "bullet", "items": [{"task_state": "checked", "text": plain("Book")}]},
        {"type": "table", "title": plain("Sums"), "rows": rows},
        {"type": "photo", "photo": "photos/1.jpg", "caption": {"text": plain("Pier"), "credit": {"type": "empty"}}},
    ]
    archive.imports(with_bo(telegram_message(6, 2, None, rich_message={"blocks": blocks})))
    assert archive.said("text")[-1] == (
        "The map (https://example.org)\n3. Pack\n- [x] Book\nSums\n| Day | Cost |\nPier",
    )


def test_what_was_forgotten_with_its_markers_stays_out(archive):
    [chat] = json.loads((CASES / "chatgpt-markers.json").read_text())
    archive.forgets(*chat["mapping"]["a1"]["message"]["content"]["parts"])
    assert archive.imports([chat]) == counts(1, 0, 1)


def test_a_damaged_day_of_slack_costs_only_its_end(archive):
    archive.write('[{"user": "U1", "text": "One", "ts": "1716040560.1"}, {"us', "acme/general/2024-05-18.json")
    day = [7, {"user": "U1", "text": "Two", "ts": "1716140560.1", "subtype": "added_later"}]
    said = archive.imports(archive.write(day, "acme/general/2024-05-19.json").parent.parent)
    assert archive.said("text") == [("One",), ("Two",)]
    assert "1 unreadable (acme/general/2024-05-19.json, message 1" in said
    assert "1 damaged, whole files or their ends (acme/general/2024-05-18.json, line 1" in said


def test_claudes_zip_without_reasoning_or_tools(archive):
    thinking, tool = {"type": "thinking", "thinking": "Hmm"}, {"type": "tool_use", "name": "search", "input": {}}
    placeholder = "```\nThis block is not supported on your current device yet.\n```"
    messages = [
        {"sender": "human", "text": "Read this", "content": [], "attachments": [{"file_name": "plan.txt"}]},
        {"sender": "assistant", "text": "HmmDone", "content": [thinking, tool, {"type": "text", "text": "Done"}]},
        {"sender": "assistant", "text": "Hmm", "content": [thinking]},
        {"sender": "assistant", "text": f"One\n{placeholder}"},
        {"sender": "human", "text": "", "files": [{"file_name": "a.png"}]},
    ]
    archive.write([{"uuid": "u1", "full_name": "Ada"}], "claude/users.json")
    archive.write([{"uuid": "p1", "docs": []}], "claude/projects.json")
    chats = [{"uuid": "c1", "created_at": "2026-03-01T10:00:00.123456Z", "chat_messages": messages}]
    folder = archive.write(chats, "claude/conversations.json").parent
    assert archive.imports(zipped(folder)) == counts(3, no_text=1, internal=1)
    assert archive.said("speaker, origin, text, attachments") == [
        ("Ada", "member", "Read this", ["file plan.txt"]),
        ("Claude", "outside", "Done", []),
        ("Claude", "outside", "One", []),
    ]


def test_a_role_is_known_however_it_is_typed_and_never_guessed(archive):
    archive.imports(json.dumps([conversation()]).replace('"user"', '" User"'))
    claude = (CASES / "claude-conversations.json").read_text()
    assert "1 unreadable" in archive.imports(claude.replace('"human"', '"Human"').replace('"assistant"', '"other"'))
    assert archive.said("speaker") == [("Ada",), ("ChatGPT",), ("Ada",)]


def test_an_empty_export_says_so(archive):
    assert archive.imports("") == f"{counts(0)} It holds no messages. If it should, export it again."


def test_a_history_of_another_kind_beside_it_is_named(archive):
    archive.write("18/05/2024, 15:56 - Bo: Hi", "both/chat.txt")
    said = archive.imports(archive.write(with_bo(), "both/result.json").parent)
    assert said.endswith("another kind of history: both/chat.txt. Import that by itself.")
