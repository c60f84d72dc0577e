"""Writes an ONNX graph one operator at a time, and runs it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from quadrat.arrays import Array
from quadrat.features.networks.runtime import inference_session

_OPSET, _IR_VERSION = 20, 9
_CONTRIBUTED = "com.microsoft"
# Without VNNI, a processor adds pairs of 8-bit products in 16 bits. Weights of 7 bits cannot overflow that.
_LARGEST_WEIGHT = 63

Runner = Callable[..., list[Array]]
"""From float32 inputs, in order, to the outputs. Any thread may call it, and it uses that thread alone."""


class Graph:
    def __init__(self, *inputs: str) -> None:
        self._inputs = inputs
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def __call__(self, operator: str, *inputs: str | Array, domain: str = "", **attributes: Any) -> str:
        """Returns the name of the operator's output."""
        from onnx import helper, numpy_helper

        names = []
        for each in inputs:
            if not isinstance(each, str):
                self._constants.append(
                    numpy_helper.from_array(each, each := f"constant{len(self._constants)}")
                )
            names.append(each)
        output = f"{operator}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def quantised_linear(self, tokens: str, weight: Array, bias: Array) -> str:
        """`tokens @ weight.T + bias`, in integers."""
        scale = np.abs(weight).max(axis=1) / np.float32(_LARGEST_WEIGHT) + np.float32(1e-20)
        whole = np.rint(weight / scale[:, None]).astype(np.int8).T
        return self("DynamicQuantizeMatMul", tokens, whole, scale, "", bias, domain=_CONTRIBUTED)

    def attention(self, query: str, key: str, value: str, heads: int) -> str:
        return self("MultiHeadAttention", query, key, value, domain=_CONTRIBUTED, num_heads=heads)

    def runner(self, outputs: Sequence[str]) -> Runner:
        from onnx import TensorProto, helper

        inputs, results = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
            for names in (self._inputs, outputs)
        )
        model = helper.make_model(
            helper.make_graph(self._nodes, "network", inputs, results, self._constants),
            ir_version=_IR_VERSION,
            opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(_CONTRIBUTED, 1)],
        )
        session = inference_session(model.SerializeToString())
        names = self._inputs
        return lambda *given: session.run(None, dict(zip(names, given, strict=True)))
