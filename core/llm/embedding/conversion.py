"""Turns the safetensors of a BERT encoder into an 8-bit ONNX graph, without PyTorch.

The table of word vectors is most of a multilingual model. It is written to a file of its own, to be read a row at a
time, so the graph takes a text's word vectors and returns each token's state.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_WORDS = "embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 10_000
_LARGEST_WEIGHT = 63  # Seven bits. With eight, sums overflow on processors that lack VNNI.
_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators


def convert(source: Path, graph: Path, words: Path) -> None:
    """Write the graph, and the word vectors as float16, of the model in the folder `source`."""
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    file = source / "model.safetensors"
    with safe_open(file, framework="numpy") as weights:
        onnx.save(_Encoder(config, weights).model(), graph)
        rows = weights.get_slice(_WORDS).get_shape()[0]
    with words.open("wb") as stream:
        for start in range(0, rows, _ROWS_AT_ONCE):
            with safe_open(file, framework="numpy") as weights:  # What was read stays in memory until it is closed.
                part = weights.get_slice(_WORDS)[start : min(start + _ROWS_AT_ONCE, rows)]
            stream.write(part.astype("<f2").tobytes())


class _Encoder:
    """Builds the graph for one text. Each method adds nodes, and returns the name of their result."""

    def __init__(self, config: dict[str, Any], weights: Any) -> None:
        self._config = config
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        states = self._embeddings("words")
        for layer in range(self._config["num_hidden_layers"]):
            states = self._layer(states, f"encoder.layer.{layer}")
        shape: list[int | str] = [1, "tokens", self._config["hidden_size"]]
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info("words", TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(states, TensorProto.FLOAT, shape)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8)

    def _embeddings(self, words: str) -> str:
        positions = self._weight("embeddings.position_embeddings.weight")
        table = self._constant(positions + self._weight("embeddings.token_type_embeddings.weight")[0])
        used = self._node("Slice", table, self._constant(np.array([0])), self._node("Shape", words, start=1, end=2))
        return self._normalized_sum(words, used, "embeddings")

    def _layer(self, states: str, name: str) -> str:
        parts = (self._dense(states, f"{name}.attention.self.{part}") for part in ("query", "key", "value"))
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=heads)
        attended = self._dense(attended, f"{name}.attention.output.dense")
        states = self._normalized_sum(attended, states, f"{name}.attention.output")
        widened = self._node("Gelu", self._dense(states, f"{name}.intermediate.dense"), domain=_RUNTIME)
        return self._normalized_sum(self._dense(widened, f"{name}.output.dense"), states, f"{name}.output")

    def _dense(self, states: str, name: str) -> str:
        matrix = self._weight(f"{name}.weight").T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / _LARGEST_WEIGHT
        rounded = self._constant(np.round(matrix / scales).astype(np.int8))
        bias = self._constant(self._weight(f"{name}.bias"))
        return self._node("DynamicQuantizeMatMul", states, rounded, self._constant(scales), "", bias, domain=_RUNTIME)

    def _normalized_sum(self, one: str, other: str, name: str) -> str:
        scale, bias = (self._constant(self._weight(f"{name}.LayerNorm.{part}")) for part in ("weight", "bias"))
        total = self._node("Add", one, other)
        return self._node("LayerNormalization", total, scale, bias, epsilon=self._config["layer_norm_eps"])

    def _weight(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(name), dtype=np.float32)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def _node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name
