"""Fits the router's classifier: python -m benchmarks.fit_router [--data DIR] rewrites configs/router.npz."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks.explained import read_rows
from cli import config
from core.llm.embedder import Embedder
from core.routing.classifier import BUCKETS, LABELS, features, tf_idf
from tests.support.program import inherited

STRENGTH = 20  # The inverse of the regularisation.
BALANCE = 0.5  # Four rows in five are "other". A rare intent weighs by this power of its rarity.
MEANING = 0.7  # The embedding's length, beside the words' 1.
HERE = Path(__file__).parent


def embedded(rows):
    """Return the rows, each with its vector, and the embedder's name."""
    with tempfile.TemporaryDirectory() as home:
        embedder = Embedder(config.load(inherited() | {"BETHINK_HOME": home}))
    assert (problem := embedder.fetch()) is None, problem
    vectors = embedder.embed([row["text"] for row in rows])
    return [row | {"vector": vector} for row, vector in zip(rows, vectors, strict=True)], embedder.name


def own_rows():
    """Return model-written chat that the public sets lack: statements, look-alikes, and changes to reminders."""
    labelled = json.loads((HERE / "router_examples.json").read_text())
    return [{"text": text, "label": label} for label, texts in labelled.items() for text in texts]


def fit(rows, embedder, target):
    counts = [features(row["text"]) for row in rows]
    seen_in = np.bincount([bucket for count in counts for bucket in count], minlength=BUCKETS)
    rarity = (np.log((1 + len(rows)) / (1 + seen_in)) + 1).astype(np.float32)
    buckets, values = zip(*(tf_idf(count, rarity) for count in counts), strict=True)
    starts = np.cumsum([0, *map(len, buckets)])
    words = sparse.csr_matrix((np.concatenate(values), np.concatenate(buckets), starts), (len(rows), BUCKETS))
    used = np.flatnonzero(seen_in)
    labels = np.array([LABELS.index(row["label"]) for row in rows])
    balance = dict(enumerate((len(rows) / len(LABELS) / np.bincount(labels)) ** BALANCE))

    def regress(inputs):
        model = LogisticRegression(C=STRENGTH, class_weight=balance, max_iter=300).fit(inputs, labels)
        by_bucket = np.zeros((BUCKETS, len(LABELS)))
        by_bucket[used] = model.coef_.T[: len(used)]
        return by_bucket, model.coef_.T[len(used) :] * MEANING, model.intercept_

    meaning = sparse.csr_matrix(np.array([row["vector"] for row in rows]) * MEANING)
    weights = {}
    weights["words"], weights["meaning"], weights["bias"] = regress(sparse.hstack([words[:, used], meaning], "csr"))
    weights["words_alone"], _, weights["bias_alone"] = regress(words[:, used])
    half_precision = {name: array.astype(np.float16) for name, array in (weights | {"rarity": rarity}).items()}
    np.savez_compressed(target, embedder=embedder, **half_precision)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    rows, embedder = embedded(read_rows(parser.parse_args().data / "routing.jsonl") + own_rows())
    fit(rows, embedder, HERE.parent / "configs/router.npz")
