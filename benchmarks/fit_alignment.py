"""Fits configs/alignment.npz: the linear map from the multilingual model's space to the English model's.

Both models embed the same English texts. The multilingual one puts a translation beside its original, so the map
carries over to its other languages. No text of XQuAD or of the personal facts is used.

Usage: python -m benchmarks.fit_alignment --data DIR
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.explained import read_rows
from cli import config
from core.llm.converted_models import cached_at
from core.llm.embedder import Embedder
from core.llm.embedding import onnx_model
from tests.support.program import inherited

SAMPLES = {"beam/*.messages.jsonl": 2500, "locomo/*.messages.jsonl": 5000, "routing.jsonl": 5000}
WORDS = 14_000  # the English model's commonest, which cover the subjects that those sentences lack
PHRASES = 3000  # of a few words each, drawn at random
SHRINK = 0.5
# A fitted vector lacks the noise of a real one, so two of them are too alike. Less of the mean evens that out.
SHARE_OF_MEAN = 0.5


def texts_to_fit(data, vocabulary):
    draw = random.Random(0)
    texts = []
    for pattern, count in SAMPLES.items():
        said = (row["text"] for path in sorted(data.glob(pattern)) for row in read_rows(path))
        sentences = {each for text in said for each in re.split(r"(?<=[.?!])\s+|\n", text) if 20 < len(each) < 200}
        texts += draw.sample(sorted(sentences), count)
    words = [word for word in vocabulary if re.fullmatch("[a-z]{3,}", word)]
    return texts + words[:WORDS] + [" ".join(draw.sample(words, draw.randint(2, 5))) for _ in range(PHRASES)]


def fit(source, target):
    """Return the matrix and the offset of a ridge regression."""
    centred = source - source.mean(axis=0)
    matrix = np.linalg.solve(centred.T @ centred + SHRINK * np.eye(source.shape[1]), centred.T @ target)
    return matrix, SHARE_OF_MEAN * target.mean(axis=0) - source.mean(axis=0) @ matrix


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit_alignment")
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as home:
        settings = config.load(inherited() | {"BETHINK_HOME": home})
    embedder = Embedder(settings)
    assert (problem := embedder.fetch() or embedder.other_languages.fetch()) is None, problem
    folder = cached_at(settings, embedder.name)
    english = onnx_model.load(next(folder.glob("onnx/*.onnx")), folder / "tokenizer.json")
    texts = texts_to_fit(data, json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"])
    other = embedder.other_languages.loaded()
    matrix, offset = fit(np.array([*map(other.encode, texts)]), np.array([*map(english.embed, texts)]))
    target = Path(__file__).parent.parent / "configs/alignment.npz"
    np.savez_compressed(target, matrix=matrix.astype(np.float16), offset=offset.astype(np.float16))


if __name__ == "__main__":
    main()
