"""The model for other languages: when it is brought in, and how it is converted."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from safetensors.numpy import save_file

from cli import config
from core.llm.embedder import Embedder
from core.llm.embedding import multilingual
from core.llm.embedding.onnx_model import open_session
from tests.support.program import inherited

WIDTH, HEADS, INNER = 32, 4, 48
DENSE = {f"attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")}
DENSE |= {
    "attention.output.dense": (WIDTH, WIDTH),
    "intermediate.dense": (INNER, WIDTH),
    "output.dense": (WIDTH, INNER),
}


@pytest.fixture
def embedder(cluster, tmp_path):
    return Embedder(config.load(inherited() | {"BETHINK_HOME": str(tmp_path)}))


@pytest.fixture
def published(tmp_path):
    """A folder with a BERT of one layer and random weights."""
    shapes = {f"embeddings.{name}_embeddings.weight": (9, WIDTH) for name in ("word", "position", "token_type")}
    for name, shape in DENSE.items():
        shapes |= {f"encoder.layer.0.{name}.weight": shape, f"encoder.layer.0.{name}.bias": shape[:1]}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for part in ("weight", "bias")}
    draw = np.random.default_rng(0)
    weights = {
        name: draw.normal(name.endswith("Norm.weight"), 0.2, shape).astype("f4") for name, shape in shapes.items()
    }
    (folder := tmp_path / "published").mkdir()
    save_file(weights, folder / "model.safetensors")
    sizes = {"hidden_size": WIDTH, "num_attention_heads": HEADS, "num_hidden_layers": 1, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(sizes))
    (folder / "sentencepiece.bpe.model").touch()
    return folder, weights


def bert(weights, tokens):
    def dense(states, name):
        return states @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def normalized(states, name):
        standard = (states - states.mean(-1, keepdims=True)) / states.std(-1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, position, kind = (
        weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
    )
    states = normalized(word[tokens] + position[: len(tokens)] + kind[0], "embeddings")
    query, key, value = (dense(states, name).reshape(len(tokens), HEADS, -1) for name in list(DENSE)[:3])
    odds = np.exp(np.einsum("ihd,jhd->hij", query, key) / math.sqrt(WIDTH / HEADS))
    attended = np.einsum("hij,jhd->ihd", odds / odds.sum(-1, keepdims=True), value).reshape(len(tokens), -1)
    states = normalized(states + dense(attended, "attention.output.dense"), "encoder.layer.0.attention.output")
    inner = dense(states, "intermediate.dense")
    inner = inner * (1 + np.vectorize(math.erf)(inner / math.sqrt(2))) / 2
    return normalized(states + dense(inner, "output.dense"), "encoder.layer.0.output")


def test_the_graph_computes_what_bert_does_whoever_builds_it(published, tmp_path):
    source, weights = published
    folder = tmp_path / "cache" / "model"
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: multilingual.build(str(source), folder), range(3)))
    tokens = [0, 7, 3, 8, 2]
    words = np.fromfile(folder / "words.float16", dtype="<f2").reshape(-1, WIDTH)[tokens].astype("f4")
    [[states]] = open_session(folder / "encoder.onnx").run(None, {"words": words[None]})
    np.testing.assert_allclose(states, bert(weights, tokens), atol=0.08)
    assert sorted(path.name for path in folder.parent.iterdir()) == ["model", "model.lock"]


def test_a_conversion_that_fails_leaves_no_model(published, tmp_path):
    source, _ = published
    (source / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(Exception, match="header"):
        multilingual.build(str(source), tmp_path / "cache" / "model")
    assert [path.name for path in (tmp_path / "cache").iterdir()] == ["model.lock"]


def test_english_never_brings_the_model_in(embedder):
    texts = ["merci beaucoup", "im not sure", "Call Szczepański", "π is about 3", "We ate bœuf bourguignon in Besançon"]
    assert embedder.embed(texts)
    assert not embedder.other_languages.is_needed


def test_a_doubtful_text_is_foreign_once_another_surely_was(embedder, tmp_path):
    assert embedder.are_foreign(["Zahnarzttermin", "I keep bees"]) == [False, False]
    embedder.embed_one("Morgen muss ich früh aufstehen")
    restarted = Embedder(config.load(inherited() | {"BETHINK_HOME": str(tmp_path)}))
    assert restarted.are_foreign(["Zahnarzttermin", "I keep bees"]) == [True, False]


def test_a_translation_lies_beside_its_english(embedder):
    translations = [
        "Der Zug hat Verspätung",
        "Поезд опаздывает",
        "火车晚点了",
        "Tren gecikti",
        "تأخر القطار",
        "रेलगाड़ी देर से है",
    ]
    english, other, *translated = embedder.embed(["The train is late", "She bakes rye bread", *translations])
    assert min(english @ each for each in translated) > 0.55
    assert max(other @ each for each in translated) < 0.2
