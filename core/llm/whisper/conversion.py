"""Converts Whisper's safetensors for CTranslate2, whose own converter needs PyTorch.

It is run as a program, so that the memory that it takes is given back.
"""

import json
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Weights = Mapping[str, NDArray[Any]]

_TIMESTAMP_STEP = 0.02  # seconds


def convert(published: Path, converted: Path) -> None:
    shape = json.loads((published / "config.json").read_text())
    generation = json.loads((published / "generation_config.json").read_text())
    with safe_open(published / "model.safetensors", "numpy") as stored:  # Whisper was trained at half precision.
        weights = {name: stored.get_tensor(name).astype(np.float16) for name in stored.offset_keys()}
    sizes = (shape[f"{half}_{size}"] for half in ("encoder", "decoder") for size in ("layers", "attention_heads"))
    spec = WhisperSpec(*sizes)
    _fill_half(spec.encoder, weights, "model.encoder")
    _fill_half(spec.decoder, weights, "model.decoder")
    _fill(spec.encoder.conv1, weights, "model.encoder.conv1")
    _fill(spec.encoder.conv2, weights, "model.encoder.conv2")
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = weights["model.decoder.embed_tokens.weight"]
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.register_vocabulary(_vocabulary(published, shape["vocab_size"]))
    weights.clear()
    spec.validate()
    spec.optimize(quantization="int8_float32")
    spec.save(str(converted))
    for name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(published / name, converted / name)


def _vocabulary(published: Path, size: int) -> list[str]:
    ids = Tokenizer.from_file(str(published / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=lambda token: ids[token])
    return tokens + [f"<|{step * _TIMESTAMP_STEP:.2f}|>" for step in range(size - len(tokens))]


def _fill_half(half: Any, weights: Weights, path: str) -> None:
    half.position_encodings.encodings = weights[f"{path}.embed_positions.weight"]
    _fill_norm(half.layer_norm, weights, f"{path}.layer_norm")
    for number, layer in enumerate(half.layer):
        at = f"{path}.layers.{number}"
        _fill_attention(layer.self_attention, weights, f"{at}.self_attn", ("qkv",))
        if f"{at}.encoder_attn.q_proj.weight" in weights:
            _fill_attention(layer.attention, weights, f"{at}.encoder_attn", ("q", "kv"))
        _fill(layer.ffn.linear_0, weights, f"{at}.fc1")
        _fill(layer.ffn.linear_1, weights, f"{at}.fc2")
        _fill_norm(layer.ffn.layer_norm, weights, f"{at}.final_layer_norm")


def _fill_attention(attention: Any, weights: Weights, path: str, groups: tuple[str, ...]) -> None:
    """Fill in an attention layer. The projections of each group are stacked into one, and keys have no bias."""
    no_bias = np.zeros_like(weights[f"{path}.q_proj.bias"])
    for linear, group in zip(attention.linear, groups, strict=False):
        linear.weight = np.concatenate([weights[f"{path}.{part}_proj.weight"] for part in group])
        linear.bias = np.concatenate([weights.get(f"{path}.{part}_proj.bias", no_bias) for part in group])
    _fill(attention.linear[-1], weights, f"{path}.out_proj")
    _fill_norm(attention.layer_norm, weights, f"{path}_layer_norm")


def _fill(layer: Any, weights: Weights, path: str) -> None:
    layer.weight, layer.bias = weights[f"{path}.weight"], weights[f"{path}.bias"]


def _fill_norm(norm: Any, weights: Weights, path: str) -> None:
    norm.gamma, norm.beta = weights[f"{path}.weight"], weights[f"{path}.bias"]


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
