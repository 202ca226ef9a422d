"""Building the ONNX graph of a BERT-like model from its weights, with no PyTorch.

The graph takes the tokens' summed embeddings, as texts by tokens by dimensions. The texts of a batch
are equally long, so nothing is padded or masked.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from lexloom.core.compute.arrays import Array
from lexloom.embeddings.neural.design import Design

_RUNTIME = "com.microsoft"
# Without VNNI, x86 adds two byte products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_GELU_ZERO = 38  # GELU is never below -0.17, so most of a byte's range can be positive.


def build(design: Design, weights: Mapping[str, Array], quantize: bool) -> bytes:
    """Give the model's graph. With `quantize`, its large products are made in 8-bit integers."""
    graph = _Graph(design, weights, quantize)
    shape, flat = graph.node("Shape", "tokens"), np.array([-1, design.width])
    inputs = [_floats("tokens"), *([_floats("distances")] if design.family == "mpnet" else [])]
    rows = graph.norm(graph.node("Reshape", "tokens", flat), "embeddings.LayerNorm")
    for layer in range(design.layers):
        at = f"encoder.layer.{layer}."
        attended = graph.node("Reshape", graph.attention(rows, at, shape), flat)
        rows = graph.residual(rows, attended, f"{at}attention.output")
        hidden = graph.node("Gelu", graph.linear(rows, f"{at}intermediate.dense"))
        rows = graph.residual(rows, hidden, f"{at}output", _GELU_ZERO)
    output = _floats(graph.node("Reshape", rows, shape))
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=9,
    )
    return model.SerializeToString()  # type: ignore[no-any-return]


def _floats(name: str) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)


class _Graph:
    """Collects nodes. A value in it goes by its name, and has a row for each token."""

    def __init__(self, design: Design, weights: Mapping[str, Array], quantize: bool) -> None:
        self.design, self.weights, self.quantize = design, weights, quantize
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, [*map(self._named, inputs)], [name], **attributes))
        return name

    def norm(self, rows: str, name: str) -> str:
        scale, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.node("LayerNormalization", rows, scale, bias, epsilon=self.design.epsilon)

    def residual(self, before: str, rows: str, name: str, zero: int = 128) -> str:
        summed = self.node("Add", self.linear(rows, f"{name}.dense", zero=zero), before)
        return self.norm(summed, f"{name}.LayerNorm")

    def linear(self, rows: str, name: str, zero: int = 128) -> str:
        product = self._product(rows, self.weights[f"{name}.weight"], zero)
        return self.node("Add", product, self.weights[f"{name}.bias"])

    def attention(self, rows: str, at: str, shape: str) -> str:
        names = [f"{at}attention.self.{part}" for part in ("query", "key", "value")]
        weight, bias = (
            np.concatenate([self.weights[f"{name}.{kind}"] for name in names])
            for kind in ("weight", "bias")
        )
        joined = self._product(rows, weight, 128)
        self.nodes.append(helper.make_node("Split", [joined], names, axis=1, num_outputs=3))
        inputs = [*(self.node("Reshape", name, shape) for name in names), bias]
        inputs += ["", "distances"] if self.design.family == "mpnet" else []
        return self.node(
            "MultiHeadAttention", *inputs, domain=_RUNTIME, num_heads=self.design.heads
        )

    def _product(self, rows: str, weight: Array, zero: int) -> str:
        """Multiply by a layer's weights. Each token gets its own scale, and so its batch has no say."""
        if not self.quantize:
            return self.node("MatMul", rows, weight.T)
        scales = np.maximum(np.abs(weight).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        integers = np.rint(weight / scales[:, np.newaxis]).astype(np.int8).T
        is_signed = zero != _GELU_ZERO
        sizes = self.node("ReduceMax", self.node("Abs", rows) if is_signed else rows, np.array([1]))
        sizes = self.node("Max", sizes, np.float32(1e-12 if is_signed else 1))
        step, origin = np.float32(1 / (255 - zero)), np.uint8(zero)
        levels = self.node("QuantizeLinear", self.node("Div", rows, sizes), step, origin)
        product = self.node(
            "MatMulIntegerToFloat", levels, integers, step, scales, origin, domain=_RUNTIME
        )
        return self.node("Mul", product, sizes)

    def _named(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
