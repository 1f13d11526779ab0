"""The share of a question's evidence among the first ten hits of `bethink recall`, with no chat model."""

import json
import math
import statistics
from collections import Counter
from functools import partial

from benchmarks import recall_fit
from benchmarks.harness import Figure

TOP = 10


def recalled_ids(program, person, rows, top=TOP, **settings):
    typed = "\n".join(json.dumps({"query": row["query"]}) for row in rows)
    done = program.run("recall", "--jsonl", "--person", person, "--limit", str(top), typed=typed, **settings)
    assert done.returncode == 0, done.stderr
    return [[hit["id"] for hit in json.loads(line)["hits"]] for line in done.stdout.splitlines()]


def _bm25(runtime, person, rows):
    """Rank by textbook BM25 (k1 1.2, b 0.75) over the speaker and the text, with the same stems and stop words."""
    stems = "ARRAY(SELECT lexeme FROM unnest(to_tsvector('english', {})) stems, unnest(positions) places)"
    with runtime.database.transaction() as tx:
        scope_id = recall_fit.reader_for(tx, runtime, None, person).audience.own
        text = stems.format("concat(speaker, ': ', text)")
        stored = tx.column(f"SELECT imported_id || {text} FROM messages WHERE scope_id = %(id)s", id=scope_id)
        queries = [tx.value(f"SELECT {stems.format('%(query)s')}", query=row["query"]) for row in rows]
    messages = {key: Counter(terms) for key, *terms in stored}
    typical = statistics.mean(terms.total() for terms in messages.values())
    counts = Counter(term for terms in messages.values() for term in terms)
    rarity = {term: math.log(1 + (len(messages) - count + 0.5) / (count + 0.5)) for term, count in counts.items()}

    def score(terms, query):
        damping = 1.2 * (0.25 + 0.75 * terms.total() / typical)
        return sum(rarity[term] * terms[term] / (terms[term] + damping) for term in query if term in terms)

    return [sorted(messages, key=lambda key: -score(messages[key], query))[:TOP] for query in queries]


def figures(program, runtime, questions):
    def share(find):
        return statistics.mean(
            len(set(row["evidence"]) & set(ids)) / len(set(row["evidence"]))
            for person, rows in questions.items()
            for row, ids in zip(rows, find(person, rows), strict=True)
        )

    asked = sum(map(len, questions.values()))
    recalled = partial(recalled_ids, program)
    yield Figure(f"evidence recall@10 over {asked} questions", share(recalled), at_least=0.84)
    yield Figure("BM25 alone", share(partial(_bm25, runtime)))
    yield Figure("with no embedder", share(partial(recalled, BETHINK_EMBEDDING_MODEL="none")))
    examples = recall_fit.examples(recall_fit.pools(runtime, questions))

    def left_out(person, rows):
        recall_fit.write(examples, weights := program.folder / f"{person}.json", without=person)
        return recalled_ids(program, person, rows, BETHINK_MEMORY__WEIGHTS=weights)

    yield Figure("with each conversation left out of the fitting", share(left_out), at_least=0.84)


def measure(data):
    with recall_fit.running_install() as (program, runtime):
        yield from figures(program, runtime, recall_fit.import_all(program, runtime, data))
