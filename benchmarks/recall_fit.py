"""Fits configs/recall.json.

Usage: python -m benchmarks.recall_fit [--data DIR]
"""

import argparse
import json
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.explained import read_rows
from benchmarks.harness import fresh_install
from cli import config, wiring
from core.chat import chats
from core.llm.embedder import Embedder
from core.memory import index, ranking, search
from core.people import accounts
from tests.support.program import inherited

SHRINK = 0.004  # Towards small weights, which carry over better to other kinds of chat.
PENALTIES = ("is_question",)  # Every other feature may only raise a score.


@dataclass(frozen=True)
class Example:
    conversation: str
    columns: dict
    is_evidence: np.ndarray


@contextmanager
def running_install():
    """Yield a fresh install whose servers stay up between commands."""
    with fresh_install() as program:
        program.variables = {"BETHINK_HOME": str(program.home), "BETHINK_TIMEZONE": "UTC"}
        with wiring.opened(config.load(inherited() | program.variables)) as runtime:
            yield program, runtime


def reader_for(tx, runtime, embedder, person):
    audience = chats.private_audience(tx, accounts.find(tx, accounts.TERMINAL, person).id)
    return search.MemorySearch(tx, audience, runtime.settings, embedder, runtime.clock.now())


def import_as(program, runtime, path, person, **settings):
    process = program.start("import", str(path), "--person", person, **settings)
    assert process.wait() == 0, process.output()
    with runtime.database.transaction() as tx:
        return accounts.find(tx, accounts.TERMINAL, person).scope_id


def import_all(program, runtime, data):
    """Import each conversation as a person of its own, and return their questions."""
    questions, embedder = {}, Embedder(runtime.settings)
    assert (problem := embedder.fetch()) is None, problem
    for path in sorted((data / "locomo").glob("*.messages.jsonl")):
        name = path.name.partition(".")[0]
        assert index.embed_scope(runtime.database, embedder, import_as(program, runtime, path.resolve(), name))
        questions[name] = [row for row in read_rows(path.with_name(f"{name}.questions.jsonl")) if row["evidence"]]
    assert questions, f"no conversations in {data / 'locomo'}"
    return questions


def pools(runtime, questions):
    """Return the candidates of each question, with the embedder and without."""
    found = {}
    for variant, model in (("meaning", runtime.settings.embedding_model), ("words", "none")):
        embedder = Embedder(runtime.settings.model_copy(update={"embedding_model": model}))
        found[variant] = []
        for name, rows in questions.items():
            for row in rows:
                with runtime.database.transaction() as tx:
                    pool = search.gather(reader_for(tx, runtime, embedder, name), row["query"], "open")
                found[variant].append((name, row["evidence"], pool))
    return found


def examples(found):
    return {
        variant: [
            Example(name, ranking.features(pool), np.array([hit.imported_id in evidence for hit in pool.hits]))
            for name, evidence, pool in rows
            if any(hit.imported_id in evidence for hit in pool.hits)
        ]
        for variant, rows in found.items()
    }


def fit(rows):
    """Return the weights of a softmax over each question's candidates, fitted to favour the evidence."""
    names = [name for name in rows[0].columns if any(row.columns[name].any() for row in rows)]
    matrix = np.column_stack([np.concatenate([row.columns[name] for row in rows]) for name in names])
    wanted = np.concatenate([row.is_evidence / row.is_evidence.sum() for row in rows])
    sizes = [len(row.is_evidence) for row in rows]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(weights):
        scores = matrix @ weights
        scores -= np.repeat(np.logaddexp.reduceat(scores, starts), sizes)
        slope = (np.exp(scores) - wanted) @ matrix / len(rows)
        return -wanted @ scores / len(rows) + SHRINK * weights @ weights, slope + 2 * SHRINK * weights

    bounds = [(None, 0) if name in PENALTIES else (0, None) for name in names]
    weights = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True) if round(weight, 2)}


def write(by_variant, target, *, without=None):
    fitted = {name: fit([row for row in rows if row.conversation != without]) for name, rows in by_variant.items()}
    target.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.recall_fit")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    with running_install() as (program, runtime):
        found = pools(runtime, import_all(program, runtime, data))
        write(examples(found), Path(__file__).parents[1] / "configs" / "recall.json")
