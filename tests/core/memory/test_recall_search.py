"""Languages, dates, embedders and the command line."""

import json
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.language.recall import periods, question
from tests.support.waiting import eventually

NOW = datetime(2027, 1, 12, 10, 15, tzinfo=UTC)


class Embeddings(BaseHTTPRequestHandler):
    """To this model, texts are about animals or they are not."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.keys.add(self.headers["Authorization"])
        vectors = [[2, 0] if "otter" in text or "animal" in text else [0, 2] for text in texts]
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{"embedding": vector} for vector in vectors]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    with ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.status, server.keys = 200, set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("on 8 May, 2023", ("2023-05-08", "2023-05-09")),
        ("on May 8th", ("2026-05-08", "2026-05-09")),
        ("in December", ("2026-12-01", "2027-01-01")),
        ("in 2024", ("2024-01-01", "2025-01-01")),
        ("last week", ("2027-01-04", "2027-01-11")),
        ("last Tuesday", ("2027-01-05", "2027-01-06")),
        ("two days ago", ("2027-01-10", "2027-01-11")),
        ("may I ask April?", None),
        ("on 30 February", None),
    ],
)
def test_a_question_names_a_period(text, days):
    period = periods.named_in(text, NOW)
    assert (period and (f"{period.start:%F}", f"{period.end:%F}")) == days


def test_a_speaker_is_named_only_by_their_name():
    asked = question.read("Will it be ada's turn?", ["Ada Byron", "Will", "Bo"], NOW)
    assert (asked.speakers, asked.subject) == ({"Ada Byron"}, "Will it be turn?")


def test_scripts_without_spaces_are_found_by_words_alone(stopped):
    ada = stopped.start(BETHINK_EMBEDDING_MODEL="none").ada
    said = {
        "猫": "我的猫叫小白",
        "パスポートはどこ": "パスポートは金庫の中です",
        "กุญแจ": "กุญแจอยู่ใต้พรม",
        "열쇠": "열쇠는 서랍에",
    }
    for text in said.values():
        ada.asks(text)
    for query, text in said.items():
        assert f"Ada: {text}" in ada.asks(f"/recall {query}").splitlines()[0]


def test_a_new_model_embeds_everything_again_and_its_failure_leaves_words(stopped, endpoint):
    ada = stopped.start().ada
    ada.asks("Pim is an otter")
    stopped.start(
        BETHINK_CHORES__LOST_AFTER=1,  # The stopped worker may still take one job, and drop it.
        BETHINK_EMBEDDING_MODEL="zoo",
        BETHINK_EMBEDDING_BASE_URL=f"http://127.0.0.1:{endpoint.server_port}/v1",
        BETHINK_EMBEDDING_API_KEY="zoo-key-1234",
    )
    eventually(lambda: stopped.count("message_vectors WHERE embedder LIKE 'zoo%'") == 2)
    assert "Pim" in ada.asks("/recall animal")
    assert endpoint.keys == {"Bearer zoo-key-1234"}
    stopped.rows("UPDATE messages SET text = 'Pim is a boat' WHERE text = 'Pim is an otter' RETURNING id")
    eventually(lambda: stopped.count("message_vectors WHERE embedding = '[0,1]'") == 1)
    endpoint.status = 500
    assert "Pim is a boat" in ada.asks("/recall boat")


def test_the_command_ranks_imported_history_for_its_person_alone(program):
    rows = [("m1", "Bo", "Where did you move to?"), ("m2", "Ada", "Lisbon, in the end"), ("m3", "Bo", "Lovely")]
    lines = [
        json.dumps({"id": key, "speaker": who, "text": text, "at": "2026-05-08T13:56:00Z"}) for key, who, text in rows
    ]
    (program.folder / "chat.jsonl").write_text("\n".join(lines))
    assert program.run("import", "chat.jsonl", "--person", "ada").returncode == 0
    typed = '{"query": "Where did Ada move to?"}\nnonsense\n{"query": ""}'
    done = program.run("recall", "--jsonl", "--person", "ada", "--limit", "2", typed=typed)
    found, bad, empty = map(json.loads, done.stdout.splitlines())
    assert {hit["id"] for hit in found["hits"]} == {"m1", "m2"}
    assert (bad["error"], empty, done.returncode) == ("line 2: it is not JSON", {"hits": []}, 1)
    for_another = program.run("recall", "Lisbon", "--person", "bo")
    assert (for_another.stdout, for_another.returncode) == ("", 0)
    assert "Nothing is stored" in for_another.stderr
