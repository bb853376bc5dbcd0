"""Writes a BERT-like model's published weights as an 8-bit ONNX graph, so that it runs without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_FUSED = "com.microsoft"
_LARGEST_WEIGHT = 63
"""Seven bits: with eight, sums overflow on processors that lack VNNI."""


class _Graph:
    def __init__(self, weights: dict[str, NDArray[np.float32]], epsilon: float) -> None:
        self.weights, self._epsilon = weights, epsilon
        self.nodes, self.constants = list[NodeProto](), list[TensorProto]()

    def constant(self, value: NDArray[np.generic]) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant {len(self.constants)}"))
        return self.constants[-1].name

    def add(self, operator: str, *inputs: str, domain: str = "", name: str = "", **settings: Any) -> str:
        output = name or f"value {len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], None, None, domain, **settings))
        return output

    def lookup(self, table: NDArray[np.float32], ids: str) -> str:
        rows = self.add("Gather", self.constant(table.astype(np.float16)), ids)
        return self.add("Cast", rows, to=TensorProto.FLOAT)

    def dense(self, value: str, layer: str) -> str:
        matrix = self.weights[f"{layer}.weight"].T
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-9) / _LARGEST_WEIGHT
        whole, bias = np.round(matrix / scales).astype(np.int8), self.weights[f"{layer}.bias"]
        stored = (whole, scales, np.zeros(len(scales), np.int8), bias)
        return self.add("DynamicQuantizeMatMul", value, *map(self.constant, stored), domain=_FUSED)

    def normalised(self, value: str, skipped: str, layer: str) -> str:
        stored = (self.constant(self.weights[f"{layer}.LayerNorm.{part}"]) for part in ("weight", "bias"))
        return self.add(
            "SkipLayerNormalization", value, skipped, *stored, domain=_FUSED, epsilon=self._epsilon
        )


def converted(config_file: Path, weights_file: Path) -> bytes:
    """The graph takes the `tokens`, `types` and `places` of one text, and gives its `logits`."""
    config = json.loads(config_file.read_bytes())
    weights = {
        name.removeprefix(f"{config['model_type']}."): w for name, w in load_file(weights_file).items()
    }
    graph = _Graph(weights, config["layer_norm_eps"])
    # RoBERTa counts places from after its padding token.
    first = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
    words = graph.lookup(weights["embeddings.word_embeddings.weight"], "tokens")
    types = graph.lookup(weights["embeddings.token_type_embeddings.weight"], "types")
    places = graph.lookup(weights["embeddings.position_embeddings.weight"][first:], "places")
    states = graph.normalised(words, graph.add("Add", types, places), "embeddings")
    for layer in range(config["num_hidden_layers"]):
        states = _layer(graph, states, f"encoder.layer.{layer}", config["num_attention_heads"])
    graph.add("Identity", _head(graph, states), name="logits")
    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, [1, "n"]) for n in ("tokens", "types", "places")
    ]
    outputs = [helper.make_tensor_value_info("logits", TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def _layer(graph: _Graph, states: str, layer: str, heads: int) -> str:
    projected = (graph.dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
    attended = graph.add("MultiHeadAttention", *projected, domain=_FUSED, num_heads=heads)
    mixed = graph.dense(attended, f"{layer}.attention.output.dense")
    states = graph.normalised(mixed, states, f"{layer}.attention.output")
    widened = graph.add("FastGelu", graph.dense(states, f"{layer}.intermediate.dense"), domain=_FUSED)
    return graph.normalised(graph.dense(widened, f"{layer}.output.dense"), states, f"{layer}.output")


def _head(graph: _Graph, states: str) -> str:
    """A start and an end for each token, or one score from the first."""
    if "qa_outputs.weight" in graph.weights:
        return graph.dense(states, "qa_outputs")
    first = graph.add("Gather", states, graph.constant(np.array([0])), axis=1)
    return graph.dense(graph.add("Tanh", graph.dense(first, "pooler.dense")), "classifier")
