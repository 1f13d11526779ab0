"""How long `bethink recall --jsonl` takes from a question's line to its answer's, the embedding included."""

import json
import statistics
import subprocess
import time
from datetime import UTC, datetime, timedelta

from benchmarks import recall_fit
from benchmarks.explained import read_rows
from benchmarks.harness import Figure
from core.llm.embedder import Embedder
from core.memory import index
from tests.support.program import BETHINK, inherited

TARGETS = {10_000: 40, 100_000: 150}
QUESTIONS = 200
WARM_UP = 10
MESSAGES_AT_ONCE = 20


def _fill(program, runtime, real, size, sources):
    """Import the real messages over and over, through three years, each with its original's vector a little moved."""
    path, began = program.folder / f"{size}.jsonl", datetime(2022, 1, 1, tzinfo=UTC)
    with path.open("w") as file:
        for number in range(size):
            at = began + timedelta(days=3 * 365) * (number // MESSAGES_AT_ONCE * MESSAGES_AT_ONCE / size)
            print(json.dumps(real[number % len(real)] | {"id": str(number), "at": at.isoformat()}), file=file)
    scope_id = recall_fit.import_as(program, runtime, path, f"p{size}", BETHINK_EMBEDDING_MODEL="none")
    for copy in range(size // len(real) + 1):
        with runtime.database.transaction() as tx:
            tx.run(
                """
                WITH originals AS MATERIALIZED (
                    SELECT DISTINCT ON (text) text, embedder, embedding
                    FROM messages m JOIN message_vectors ON message_id = id WHERE m.scope_id = ANY(%(sources)s)
                ), nudge AS MATERIALIZED (
                    SELECT array_agg((random() - 0.5) / 100)::halfvec AS by
                    FROM generate_series(1, (SELECT vector_dims(embedding) FROM originals LIMIT 1))
                )
                INSERT INTO message_vectors
                SELECT id, scope_id, embedder, l2_normalize(embedding + by)
                FROM messages JOIN originals USING (text), nudge
                WHERE scope_id = %(scope_id)s AND imported_id = ANY(%(ids)s) ON CONFLICT DO NOTHING
                """,
                sources=sources,
                scope_id=scope_id,
                ids=[str(number) for number in range(copy * len(real), (copy + 1) * len(real))],
            )
    assert index.embed_scope(runtime.database, Embedder(runtime.settings), scope_id)


def _waits(program, person, queries):
    command, waits = [BETHINK, "recall", "--jsonl", "--person", person], []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=program.folder, env=inherited() | program.variables, **pipes) as process:
        for query in queries[-WARM_UP:] + queries:
            began = time.perf_counter()
            print(json.dumps({"query": query}), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            waits.append((time.perf_counter() - began) * 1000)
            assert json.loads(answer)["hits"]
    return waits[WARM_UP:]


def figures(program, runtime, questions, data):
    real = [row for name in questions for row in read_rows(data / "locomo" / f"{name}.messages.jsonl")]
    queries = [row["query"] for rows in questions.values() for row in rows]
    queries = queries[:: max(len(queries) // QUESTIONS, 1)][:QUESTIONS]
    with runtime.database.transaction() as tx:
        sources = [recall_fit.reader_for(tx, runtime, None, name).audience.own for name in questions]
    for size, target in TARGETS.items():
        _fill(program, runtime, real, size, sources)
        waits = _waits(program, f"p{size}", queries)
        yield Figure(f"median recall with {size:,} messages in a scope, ms", statistics.median(waits))
        yield Figure(f"p95 with {size:,}, ms", statistics.quantiles(waits, n=20)[-1], at_most=target)


def measure(data):
    with recall_fit.running_install() as (program, runtime):
        yield from figures(program, runtime, recall_fit.import_all(program, runtime, data), data)
