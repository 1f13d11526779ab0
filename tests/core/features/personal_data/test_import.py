import json
import re
from datetime import UTC, datetime

import pytest

from core.base.errors import Fault
from core.chat import chats
from core.features.personal_data.importers.dates import Dates
from core.features.personal_data.importing import Hints
from tests.support.archives import BERLIN, counts, jsonl, row


def test_rows_are_kept_in_order_in_a_chat_that_nothing_is_sent_to(archive):
    rows = [row("I moved to Lyon", "ａda"), row("Nice", "Bo", id=2), row("It is", "me", "2020-01-01", "m3")]
    assert archive.imports(jsonl(*rows)) == counts(3)
    assert archive.said("seq, imported_id, speaker, origin, author_id IS NOT NULL, consolidation, searchable") == [
        (1, "m1", "ａda", "member", True, "held", True),
        (2, "2", "Bo", "outside", False, "held", True),
        (3, "m3", "me", "member", True, "held", True),
    ]
    with archive.database.transaction() as tx:
        account = archive.account(tx)
        assert chats.home_of(tx, account.person_id) is None
        assert chats.private_of(tx, account.id) is None


def test_a_file_that_has_grown_adds_only_its_new_rows(archive):
    rows = [row("ok"), row("ok")]
    assert archive.imports(jsonl(*rows)) == counts(2)
    assert archive.imports(jsonl(*rows, row("ok"), row("more", id="m2"))) == counts(2, 2)
    assert archive.said("seq, text") == [(1, "ok"), (2, "ok"), (3, "ok"), (4, "more")]


def test_an_id_is_unique_only_within_its_file_and_person(archive):
    assert archive.imports(jsonl(row("one"))) == archive.imports(jsonl(row("two"))) == counts(1)
    assert archive.imports(jsonl(row("one")), person="Bo") == counts(1)
    assert len(set(archive.said("conversation_id"))) == 3


def test_what_was_forgotten_stays_out(archive):
    archive.forgets("my  PIN is 1234")
    assert archive.imports(jsonl(row("My pin is 1234"), row("Hello"))) == counts(1, 0, 1)
    assert archive.said("text") == [("Hello",)]


def test_forgetting_during_an_import_stops_it(archive):
    archive.imports("")
    with pytest.raises(Fault, match="Run the import again"):
        archive.imports(jsonl(row("secret")), on_progress=lambda *_: archive.forgets("secret"))
    assert archive.said() == []


def test_a_file_reads_the_same_however_it_was_saved(archive):
    text = jsonl(row("Café – 5 €"), row("“Tschüss”", "Zoë"))
    assert archive.imports(text) == counts(2)
    saved = [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")]
    saved += [text.replace("\n", ending) for ending in ("\r\n", "\r", "\n \n\n")] + ["\n" + text.strip()]
    saved += [[json.loads(line) for line in text.splitlines()]]
    saved += ["\n".join(json.dumps(json.loads(line), indent=2) for line in text.splitlines())]
    for content in saved:
        assert archive.imports(content) == counts(0, 2)


def test_what_postgresql_refuses_is_mended(archive):
    archive.imports(json.dumps(row("a\0b \ud83d\ttab\\n")))
    assert archive.said("text") == [("ab \ufffd\ttab\\n",)]


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ("{oops", "it is not valid JSON"),
        ("[1]", "it should be a JSON object"),
        ('{"speaker": "Ada", "at": "2024-01-01"}', '"text" is missing'),
        (json.dumps(row(None)), '"text"'),
        (json.dumps(row("x", at="01/02/2024")), '"01/02/2024" is ambiguous'),
    ],
)
def test_a_bad_row_is_named_and_the_rest_is_imported(archive, bad, problem):
    said = archive.imports(jsonl(row("a"), row("b"), row("c")) + f"\n{bad}\n" + jsonl(row("d")))
    assert said.startswith(f"{counts(4)} 1 left out: 1 unreadable (history, line 5: {problem}")
    assert archive.said("text") == [("a",), ("b",), ("c",), ("d",)]
    assert archive.imports(f"{bad}\n" + jsonl(row("e"))).startswith(f"{counts(1)} 1 left out")


def test_a_file_with_no_readable_row_is_refused(archive):
    with pytest.raises(Fault, match=re.escape('history, line 1: "01/02/2024" is ambiguous') + ".*--dates day-first"):
        archive.imports(jsonl(row("a", at="01/02/2024")))
    assert archive.said() == archive.rows("SELECT FROM accounts") == []
    archive.imports(jsonl(row("a", at="01/02/2024 12:00")), hints=Hints(date_order="month-first"))
    assert archive.said("at")[0][0].month == 1


def test_places_in_line_run_on_across_batches_and_progress_reaches_the_end(archive):
    text, progress = jsonl(*(row(f"number {number}") for number in range(2100))), []
    assert archive.imports(text, on_progress=lambda *told: progress.append(told)) == counts(2100)
    assert archive.said("seq") == [(seq,) for seq in range(1, 2101)]
    assert progress[0][0] < len(text)
    assert progress[-1] == (len(text), len(text))


@pytest.mark.parametrize(("later", "month"), [("13/02/2024", 2), ("02/13/2024", 1)])
def test_a_later_date_settles_an_ambiguous_one(archive, later, month):
    archive.imports(jsonl(row("a", at="01/02/2024 12:00"), row("b", at=later)))
    assert archive.said("at")[0][0].month == month


@pytest.mark.parametrize(
    "spelled",
    [
        "2024-05-18T13:56:00Z",
        "2024-05-18 15:56",
        "2024/5/18 15:56",
        "18.05.2024 15:56",
        "5/18/24 3:56 PM",
        "18-May-2024 15:56 CEST",
        "3:56 pm on 18 May, 2024",
        "May 18, 2024 9:56 AM EDT",
        "Sat, 18 May 2024 13:56:00 +0000",
        "Sat May 18 2024 15:56:00 GMT+0200 (Central European Summer Time)",
        "2024-05-18 13:56:00 UTC",
        "20240518155600",
        1716040560,
        1716040560000.0,
    ],
)
def test_spellings_of_one_time(spelled):
    assert Dates(BERLIN).read(spelled) == datetime(2024, 5, 18, 13, 56, tzinfo=UTC)


@pytest.mark.parametrize(
    "spelled", ["", "soon", "May 18", "15:56", "2024", 45430, "2024-02-30", "18 May 2024 9:00 IST"]
)
def test_a_time_is_never_guessed(spelled):
    with pytest.raises(ValueError, match="Write"):
        Dates(BERLIN).read(spelled)


def test_the_commands(program, tmp_path):
    (tmp_path / "chat.jsonl").write_text(jsonl(row("I moved to Lyon")))
    done = program.run("import", "chat.jsonl", "--person", "Ada")
    assert (done.returncode, done.stdout) == (0, counts(1) + "\n")
    [message] = json.loads(program.run("export", "--person", "ada").stdout)["messages"]
    assert (message["text"], message["origin"]) == ("I moved to Lyon", "member")
