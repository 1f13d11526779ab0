"""Past a limit, a record is left out or the file is refused. The limits are lowered here to keep the files small."""

import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Fault
from core.features.personal_data.importers import limits, streams
from core.features.personal_data.importers.files import files_at
from tests.core.features.personal_data.test_import_formats import conversation, telegram_message, with_bo
from tests.support.archives import counts, jsonl, row
from tests.support.odd_text import seeded

LONG = 'a "quoted\\" 😀 ' + "word \\" * 100_000


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_TEXT", 100_000)
    monkeypatch.setattr(limits, "MOST_TOKENS", 1000)
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED", 1000)


@pytest.mark.parametrize(
    "history",
    [
        jsonl(row("One"), row(LONG), row("Two")),
        jsonl(row(LONG), row("One"), row("Two")),
        [row("One"), row(LONG), row("Two")],
        [row("One"), row("Wide") | {"extra": [[]] * 1000}, row("Two")],
        with_bo() | {"messages": [telegram_message(n, 2, text) for n, text in enumerate(["One", LONG, "Two"])]},
        "".join(f"18/05/2024, 15:56 - Bo: {text}\n" for text in ("One", LONG, "Two")),
        "".join(f"18/05/2024, 15:56 - Bo: {text}\n" for text in ("One", "line\n" * 50_000, "Two")),
    ],
    ids=range(7),
)
def test_a_record_past_a_limit_costs_only_itself(archive, history):
    said = archive.imports(history)
    assert said.startswith(f"{counts(2)} 1 left out: 1 too large")
    assert "over the limit of" in said
    assert archive.said("text") == [("One",), ("Two",)]


def test_a_long_string_that_is_no_message_costs_nothing(archive):
    assert archive.imports([conversation() | {"picture": LONG}]).startswith(counts(2))


@pytest.mark.parametrize(
    ("history", "limit"),
    [
        ('[{"mapping": ' + "1" * 300_000, "a value over the limit of 100,000 characters"),
        ('[{"mapping": {"' + "k" * 3000 + '": 1}}]', "a key over the limit of 2,000"),
        ({"format": "bethink", "version": 1, "of": "person", "messages": [{"text": LONG}]}, "limit of 100,000"),
    ],
    ids=range(3),
)
def test_a_file_past_a_limit_is_refused(archive, history, limit):
    with pytest.raises(Fault, match=limit):
        archive.imports(history)


def test_too_many_rows_lines_or_bytes_are_refused(archive, monkeypatch):
    for name, history, limit in [
        ("MOST_MESSAGES", jsonl(row("a")) * 4, "limit of 3 messages"),
        ("MOST_MESSAGES", jsonl(row("a")) + "x\n" * 4, "over 3 rows"),
        ("MOST_LINES", jsonl(row("a")) + "\n" * 4, "limit of 3 lines"),
        ("MOST_BYTES", jsonl(row("a")), "GB of text"),
    ]:
        monkeypatch.setattr(limits, name, 3)
        with pytest.raises(Fault, match=limit):
            archive.imports(history)


@pytest.mark.parametrize(("method", "why"), [(zipfile.ZIP_DEFLATED, "200 times"), (zipfile.ZIP_BZIP2, "unusual way")])
def test_a_zip_that_could_unpack_without_bound_is_refused(archive, method, why):
    with zipfile.ZipFile(archive.folder / "a.zip", "w", method) as packed:
        packed.writestr("conversations.json", " " * 5_000_000)
    with pytest.raises(Fault, match=why):
        archive.imports(archive.folder / "a.zip")


@seeded(100)
@given(st.lists(st.text('\\"u😀é\nd83', max_size=12), max_size=4), st.integers(1, 14))
def test_a_piece_may_end_anywhere(tmp_path, monkeypatch, texts, size):
    monkeypatch.setattr("core.features.personal_data.importers.files._PIECE", size)
    (tmp_path / "a.json").write_text(json.dumps(texts))
    with files_at(tmp_path / "a.json") as [file]:
        assert list(streams.elements(file)) == texts
