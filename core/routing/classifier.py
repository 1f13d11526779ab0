"""A logistic regression that guesses a message's intent. benchmarks/fit_router.py fits its weights."""

import itertools
import re
import zlib
from collections import Counter
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from core.llm.embedder import Vector

Label = Literal["reminder_set", "reminder_query", "list_change", "list_query", "social", "other"]
LABELS: tuple[Label, ...] = get_args(Label)

BUCKETS = 2**16
_LONGEST = 300


def features(text: str) -> Counter[int]:
    """Count the words, pairs of words and pieces of words, each hashed to a bucket."""
    words = re.findall(r"\w+", text[:_LONGEST].lower().replace("'", "").replace("’", ""))
    pairs = (f"{first} {second}" for first, second in itertools.pairwise(["^", *words, "$"]))
    padded = [f" {word} " for word in words]
    pieces = (f"#{word[at : at + size]}" for word in padded for size in (3, 4) for at in range(len(word) - size + 1))
    return Counter(zlib.crc32(gram.encode(errors="replace")) % BUCKETS for gram in (*words, *pairs, *pieces))


def tf_idf(counts: Counter[int], idf: NDArray[np.float32]) -> tuple[list[int], NDArray[np.float32]]:
    """Return the buckets, and their TF-IDF values as a unit vector."""
    buckets = list(counts)
    values = (1 + np.log(np.array(list(counts.values()), dtype=np.float32))) * idf[buckets]
    return buckets, values / np.float32(np.linalg.norm(values) or 1)


class Classifier:
    """The fitted model. It has two sets of weights, so that it works without the embedder that it was fitted with."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self._embedder = str(stored["embedder"])
            self._weights = {name: stored[name].astype(np.float32) for name in stored.files if name != "embedder"}

    def guess(self, text: str, vector: Vector | None, embedder: str) -> dict[Label, float]:
        """Return the probability of each label."""
        weights = self._weights
        buckets, values = tf_idf(features(text), weights["rarity"])
        if vector is not None and embedder == self._embedder:
            logits = values @ weights["words"][buckets] + vector @ weights["meaning"] + weights["bias"]
        else:
            logits = values @ weights["words_alone"][buckets] + weights["bias_alone"]
        odds = np.exp(logits - logits.max())
        return dict(zip(LABELS, (odds / odds.sum()).tolist(), strict=True))


@cache
def classifier(path: str = "") -> Classifier:
    return Classifier(Path(path or str(files("configs") / "router.npz")))
