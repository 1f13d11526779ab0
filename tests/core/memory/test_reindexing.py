"""What was stored before stems and vectors followed each text's language."""

from contextlib import closing

import pytest

from cli import config
from core.chat import chats
from core.db import schema
from core.db.database import Database
from core.llm.converted_models import cached_at
from core.llm.embedder import Embedder, as_halfvec
from core.llm.embedding import onnx_model
from core.memory import index, reindexing, search
from core.memory.forgetting import matching
from tests.support.archives import NOW, Archive, jsonl, row
from tests.support.program import inherited

BEFORE_STEMS = 29
TEXTS = ["Я играю на скрипке", "Wir haben uns zwei Häuser angesehen", "I keep bees", "The printer is broken"]


@pytest.fixture
def upgraded(cluster, tmp_path):
    """Every text has the English model's vector, as it had then."""
    settings = config.load(inherited() | {"BETHINK_HOME": str(tmp_path)})
    folder = cached_at(settings, settings.embedding_model)
    english = onnx_model.load(next(folder.glob("onnx/*.onnx")), folder / "tokenizer.json")
    url = cluster.new_database(migrated=False)
    with schema.connect(url) as connection:
        for migration in schema.migrations()[:BEFORE_STEMS]:
            schema.apply(connection, migration)
    with closing(Database(url, settings.database)) as database:
        archive = Archive(url, database, tmp_path)
        archive.imports(
            jsonl(*(row(text, id=text, at=f"2026-05-0{day}T12:00:00Z") for day, text in enumerate(TEXTS, 1)))
        )
        with database.transaction() as tx:
            for text in TEXTS:
                sql = """
                    INSERT INTO message_vectors
                    SELECT id, scope_id, %(name)s, %(vector)s FROM messages WHERE text = %(text)s
                """
                tx.run(sql, name=settings.embedding_model, vector=as_halfvec(english.embed(text)), text=text)
            tx.run(
                """
                INSERT INTO memories (kind, scope_id, origin, title, text, at, embedder, embedding)
                SELECT 'fact', scope_id, 'member', '', 'Ада боится пауков', at, embedder, embedding
                FROM messages JOIN message_vectors USING (scope_id) LIMIT 1
                """
            )
    schema.migrate(url)
    with closing(Database(url, settings.database)) as database:
        yield Archive(url, database, tmp_path), settings


def test_earlier_rows_stay_searchable_while_they_are_indexed_again(upgraded, monkeypatch):
    monkeypatch.setattr(reindexing, "_BATCH_SIZE", 2)
    archive, settings = upgraded
    embedder = Embedder(settings)

    def best(query):
        with archive.database.transaction() as tx:
            audience = chats.private_audience(tx, archive.account(tx).id)
            hits = search.search(search.MemorySearch(tx, audience, settings, embedder, NOW), query, "eager", most=5)
        return [(hit.text, bool(hit.matched)) for hit in hits[:1]]

    english_rows = "SELECT xmin::text FROM message_vectors WHERE message_id > 2 ORDER BY message_id"
    before = archive.rows(english_rows)
    with archive.database.transaction() as tx:
        account = archive.account(tx)
        index.plan_missing(tx, embedder, NOW)
        to_forget = matching.find(tx, [account.scope_id], embedder, "скрипка", by=[account.id], similar=1)
    assert archive.rows("SELECT subject FROM errands WHERE kind = 'embed'") == [(account.scope_id,)]
    assert [each.text for each in to_forget] == [TEXTS[0]]
    assert (best("скрипке"), best("honey")) == ([(TEXTS[0], True)], [(TEXTS[2], False)])
    assert best("Haus") != [(TEXTS[1], True)]

    while index.embed_some(archive.database, embedder, account.scope_id):
        pass
    assert (best("Haus"), best("паук")) == ([(TEXTS[1], True)], [("Ада боится пауков", True)])
    assert (best("violin"), best("spiders")) == ([(TEXTS[0], False)], [("Ада боится пауков", False)])
    assert archive.rows(english_rows) == before
    assert not archive.rows(f"SELECT FROM {reindexing.STALE_SCOPES}")
