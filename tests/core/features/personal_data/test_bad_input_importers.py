"""A history with any one value changed, or cut anywhere, is imported or is refused with its place."""

import json
import re
import secrets
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Fault
from tests.core.features.personal_data.test_import_formats import T, conversation, with_bo
from tests.support.archives import CASES, counts, jsonl, row
from tests.support.odd_text import BROKEN, MEGABYTE, RIGHT_TO_LEFT, seeded

AT = "2026-05-08T13:56:00Z"
SAID = {"id": 1, "key": "a" * 64, "conversation": "c", "speaker": "Ada", "origin": "member", "text": "Hi", "at": AT}
KNOWN = {"id": 1, "kind": "fact", "origin": "member", "text": "Ada says hi", "valid_from": AT, "valid_to": None}
KNOWN |= {"category": "", "title": "", "confidence": 1, "salience": 1, "uses": 0, "used_at": AT, "message_id": 1}
KNOWN |= {"sources": [{"kind": "message", "id": 1}], "links": [{"to": 2, "relation": "supersedes"}]}
EMOJI = {"type": "emoji", "name": "wave", "unicode": "1f44b"}
HISTORIES = {
    "history.jsonl": [row("Hi"), row("Hello", "Bo", id="m2")],
    "conversations.json": [conversation()],
    "claude/conversations.json": json.loads((CASES / "claude-conversations.json").read_text()),
    "rich/result.json": json.loads((CASES / "telegram-rich-message.json").read_text()),
    "result.json": with_bo(),
    "general/2024-05-18.json": [{"user": "U1", "text": ":wave:", "ts": f"{T}.01", "thread_ts": "1", "blocks": [EMOJI]}],
    "bethink.json": {
        "format": "bethink",
        "version": 1,
        "of": "person",
        "memories": [KNOWN, KNOWN | {"id": 2, "text": "Ada waves"}],
        "messages": [SAID | {"imported_id": "m1", "quote": "", "attachments": ["image"], "searchable": True}],
    },
}
VALUES = [
    *(None, True, -1, 0, 2**63 - 1, 10**30, 1e308, 1e-320, float("nan"), [], {}, [[]], [None], {"item": {}}),
    *("", " ", "\0", BROKEN, RIGHT_TO_LEFT, "f" * 30, "9" * 400, " ".join(map(str, range(3000)))),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "2026-05-08T13:56:00+23:59", "31/31/2026"),
]


def places(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places(value[key], (*path, key))


def written(name, place=(), value=None):
    history = deepcopy(HISTORIES[name])
    if place:
        reduce(getitem, place[:-1], history)[place[-1]] = value
    return "\n".join(map(json.dumps, history)) if name.endswith(".jsonl") else json.dumps(history)


def outcome(archive, name, text):
    """As someone new, to whom none of it is already there. Whatever is imported can be exported."""
    person = f"Ada{archive.rows('SELECT count(*) FROM accounts')[0][0]}"
    try:
        summary = archive.imports(archive.write(text, name), person)
    except Fault as refusal:
        return str(refusal)
    assert archive.exports(person)
    return summary


@pytest.mark.parametrize("name", HISTORIES)
@seeded(25)
@given(data=st.data())
def test_a_damaged_history_is_imported_or_refused(archive, name, data):
    text = written(name, data.draw(st.sampled_from([*places(HISTORIES[name])])), data.draw(st.sampled_from(VALUES)))
    text = text[: data.draw(st.sampled_from([None, None, None, -1, len(text) // 2]))]
    said = outcome(archive, name, text)
    assert said.startswith("Messages: ") or (name.rpartition("/")[2] in said and said.endswith("Nothing was imported."))


def test_deep_nesting_is_refused_before_it_fills_the_memory(archive):
    for name, history in HISTORIES.items():
        text = written(name, [*places(history)][-1], "HERE").replace('"HERE"', "[" * MEGABYTE)
        assert re.search("nested (too deeply|more than 200 deep)", outcome(archive, name, text))


def test_a_megabyte_is_a_message_but_not_a_date(archive):
    assert archive.imports([row(" ".join(f"w{number}" for number in range(MEGABYTE // 7)))]) == counts(1)
    with pytest.raises(Fault, match="is not a full date"):
        archive.imports([row("Hi", at=" (" * MEGABYTE)])


def test_a_name_too_long_for_an_index_is_cut(archive):
    name = secrets.token_hex(3000)
    assert archive.imports(jsonl(row("Hello", speaker=name))) == counts(1)
    assert archive.said("speaker") == [(f"{name[:499]}…",)]
