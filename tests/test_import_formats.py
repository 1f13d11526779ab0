import json
import re
import shutil
from pathlib import Path

import pytest

from core.errors import Fault
from core.events import Sender
from core.people import accounts
from tests.archives import counts

T = 1716040560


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
    assert archive.imports([conversation()]) == counts(2)
    assert archive.said() == [("Ada", "member", "Name my cat"), ("ChatGPT", "outside", "Miso")]
    archive.write({"id": "user-1"}, "gpt/user.json")
    archive.write([], "gpt/message_feedback.json")
    assert archive.imports(zipped(archive.write([conversation("a1")], "gpt/conversations.json").parent)) == counts(1, 1)


def test_a_json_document_may_have_any_encoding_and_half_an_emoji(archive):
    text = json.dumps([conversation()]).replace("Miso", r"Misé \ude00 \ud83d\ude00 \\ud83d \ud83d")
    assert archive.imports(text.encode("cp1252")) == counts(2)
    assert archive.said("text")[1] == ("Misé \ufffd 😀 \\ud83d \ufffd",)
    assert archive.imports(text.encode("utf-16")) == archive.imports(text.encode("utf-8-sig")) == counts(0, 2)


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
    assert archive.imports(with_bo()) == counts(3)
    group = {"name": "Club", "type": "private_group", "id": 9}
    group["messages"] = [telegram_message(1, 2, "Welcome"), telegram_message(2, 1, "Thanks")]
    whole = {"personal_information": {"user_id": 1}, "chats": {"list": [with_bo()]}, "left_chats": {"list": [group]}}
    assert archive.imports(json.dumps(whole, sort_keys=True)) == counts(2, 3)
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
    assert archive.imports(folder) == counts(3)
    assert archive.said("speaker, origin, text, seq") == [
        ("Ada L", "member", "@bo fish & chips?", 1),
        ("bo", "outside", "Unrelated", 1),
        ("bo", "outside", "Yes", 2),
    ]
    assert archive.imports(zipped(folder)) == archive.imports(folder / "general") == counts(0, 3)


def test_a_fault_names_its_place_and_stores_nothing(archive):
    looped = conversation() | {"mapping": node("a2", "a2", "user", "Hi")}
    for content, problem in [
        ([conversation(), {"id": "c2"}], 'conversation 2: "mapping" is missing'),
        ([looped], "its own ancestor"),
        (with_bo({"id": 6, "text": "Hi"}), 'message 6 of the chat "Bo": "date" is missing'),
        (json.dumps(with_bo(), indent=1).replace('"Bo",\n   "from_id"', "Bo"), "it is not valid JSON"),
        ('{"type": "personal_chat",\n"messages": [\n{"id": 1,', "line 3: it is not valid JSON, or was cut short"),
        ({"format": "bethink", "version": 99}, "Upgrade Bethink"),
        ([{"some": "thing"}], "no history that Bethink knows"),
        (b"PK\x03\x04 cut short", "the zip is damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 1"),
        (archive.folder / "absent", "No such file"),
    ]:
        with pytest.raises(Fault, match=re.escape(problem)):
            archive.imports(content)
    assert archive.said() == []
