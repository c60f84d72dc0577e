"""DINOv2, small (Oquab and others 2024), with its linear layers in 8-bit integers. Apache-2.0."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from quadrat.arrays import Array
from quadrat.features.checkpoint import Checkpoint
from quadrat.features.networks.graph import Graph, Runner
from quadrat.features.networks.network import SHRINK, NetworkExtractor
from quadrat.features.resampling import interpolation
from quadrat.messages import Message

_LAYERS, _HEADS, _WIDTH = 12, 6, 384
_TRAINED_PATCH, _TRAINED_GRID = 14, 37
# The first layer is resampled to patches of this side, which fall on the grid of the other families.
PATCH = 16


@dataclass(frozen=True, eq=False)
class Dino(NetworkExtractor):
    """The last layer's patch tokens."""

    name = "dino"
    title = Message("objects that a pretrained network sees")
    cost = 0.9
    start = (0.05, 0.33)
    width = _WIDTH
    components = 32
    checkpoint = Checkpoint(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        88_249_960,
    )

    @property
    def stride(self) -> int:
        return PATCH * SHRINK

    @staticmethod
    def build(weights: Mapping[str, Array]) -> Callable[[Array], Array]:
        run, shrink = _encoder(weights), interpolation(PATCH, _TRAINED_PATCH)
        kernel = shrink.T @ weights["embeddings.patch_embeddings.projection.weight"] @ shrink
        kernel = np.ascontiguousarray(kernel.transpose(2, 3, 1, 0).reshape(-1, _WIDTH))
        positions = weights["embeddings.position_embeddings"][0]
        summary = weights["embeddings.cls_token"][0] + positions[:1]
        grid = (positions[1:] + weights["embeddings.patch_embeddings.projection.bias"]).reshape(
            _TRAINED_GRID, -1
        )

        @lru_cache(8)
        def places(rows: int, columns: int) -> Array:
            lines = (interpolation(_TRAINED_GRID, rows) @ grid).reshape(rows, _TRAINED_GRID, _WIDTH)
            return np.asarray(interpolation(_TRAINED_GRID, columns) @ lines).reshape(-1, _WIDTH)

        def describe(picture: Array) -> Array:
            rows, columns = (side // PATCH for side in picture.shape[:2])
            patches = picture.reshape(rows, PATCH, columns, -1).swapaxes(1, 2).reshape(rows * columns, -1)
            [tokens] = run(np.vstack([summary, patches @ kernel + places(rows, columns)])[None])
            return tokens[0, 1:].reshape(rows, columns, _WIDTH)

        return describe


def _encoder(weights: Mapping[str, Array]) -> Runner:
    graph, state = Graph("tokens"), "tokens"

    def normed(source: str, name: str) -> str:
        return graph(
            "LayerNormalization", source, weights[f"{name}.weight"], weights[f"{name}.bias"], epsilon=1e-6
        )

    def linear(source: str, name: str, layer_scale: str = "") -> str:
        weight, bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        if layer_scale:
            scale = weights[f"{layer_scale}.lambda1"]
            weight, bias = weight * scale[:, None], bias * scale
        return graph.quantised_linear(source, weight, bias)

    for layer in range(_LAYERS):
        at = f"encoder.layer.{layer}"
        seen = normed(state, f"{at}.norm1")
        query, key, value = (
            linear(seen, f"{at}.attention.attention.{part}") for part in ("query", "key", "value")
        )
        attended = graph.attention(query, key, value, _HEADS)
        state = graph("Add", state, linear(attended, f"{at}.attention.output.dense", f"{at}.layer_scale1"))
        hidden = graph("Gelu", linear(normed(state, f"{at}.norm2"), f"{at}.mlp.fc1"))
        state = graph("Add", state, linear(hidden, f"{at}.mlp.fc2", f"{at}.layer_scale2"))
    return graph.runner([normed(state, "layernorm")])
