"""The router on routing.jsonl. Each fifth is routed by a classifier that was fitted without it."""

import statistics
import tempfile
import time
from pathlib import Path

from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

from benchmarks import fit_router
from benchmarks.explained import explained, read_rows
from benchmarks.harness import Figure
from cli import config
from core.features.registry import FEATURES
from core.routing import router


def measure(data):
    rows, embedder = fit_router.embedded(read_rows(data / "routing.jsonl"))
    own, _ = fit_router.embedded(fit_router.own_rows())
    labels, with_embedder, words_alone = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        weights = Path(folder) / "fold.npz"
        folds = StratifiedKFold(5, shuffle=True, random_state=0).split(rows, [row["label"] for row in rows])
        for fitted, held_out in folds:
            fit_router.fit([rows[index] for index in fitted] + own, embedder, weights)
            labels += [rows[index]["label"] for index in held_out]
            asked = [{"text": rows[index]["text"]} for index in held_out]
            with_embedder += explained(asked, BETHINK_ROUTER__WEIGHTS=weights)
            words_alone += explained(asked, BETHINK_ROUTER__WEIGHTS=weights, BETHINK_EMBEDDING_MODEL="none")
        settings = config.load({"BETHINK_HOME": folder})

    def f1(answers):
        return f1_score(labels, [answer["intent"] for answer in answers], average="macro")

    yield Figure(f"macro-F1 over {len(rows):,} rows", f1(with_embedder), at_least=0.94)
    yield Figure("macro-F1 with no embedder", f1(words_alone))
    others = [answer["direct"] for label, answer in zip(labels, with_embedder, strict=True) if label == "other"]
    yield Figure('% of "other" rows handled directly', 100 * statistics.mean(others), at_most=0.5)
    situation, spent = router.Situation(FEATURES.intents), []
    for row in rows:
        began = time.perf_counter()
        router.route(row["text"], router.read(row["text"], situation), situation, row["vector"], settings)
        spent.append(1000 * (time.perf_counter() - began))
    yield Figure("ms to route, after the embedding, p99", statistics.quantiles(spent, n=100)[-1], at_most=5)
