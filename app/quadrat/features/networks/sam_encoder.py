"""The image encoder of SAM 2.1: Hiera, tiny (Ryali and others 2023), and its feature pyramid."""

from collections.abc import Mapping

import numpy as np

from quadrat.arrays import Array
from quadrat.features.networks.graph import Graph, Runner

SIDE = 1024
"""Of the pictures that it was trained on. Smaller ones are quicker, but give worse masks."""
_PATCH = 4
_BLOCKS = (1, 2, 7, 2)
_WIDTHS = (96, 192, 384, 768)
_HEAD_WIDTH = 96
_WINDOWS = (8, 4, 14, 7)
_GLOBAL_BLOCKS = (5, 7, 9)
_BACKBONE, _NECK = "vision_encoder.backbone", "vision_encoder.neck.convs"


def encoder(weights: Mapping[str, Array], quantised: bool) -> Runner:
    """From a normalised (1, 3, side, side) picture, which it resizes to `SIDE`, to three levels of features.

    They are (1, 256, 256, 32), (1, 128, 128, 64) and (1, 64, 64, 256). If `quantised`, the linear layers
    run in 8-bit integers.
    """
    return _Hiera(weights, quantised).runner()


class _Hiera:
    """Writes the graph. Features are (1, size, size, width) between the blocks."""

    def __init__(self, weights: Mapping[str, Array], quantised: bool) -> None:
        self._weights, self._quantised, self._graph = weights, quantised, Graph("picture")

    def runner(self) -> Runner:
        graph, weights, size = self._graph, self._weights, SIDE // _PATCH
        stem = (weights[f"{_BACKBONE}.patch_embed.projection.{part}"] for part in ("weight", "bias"))
        picture = graph("Resize", "picture", "", "", np.array([1, 3, SIDE, SIDE]), mode="cubic")
        patches = graph("Conv", picture, *stem, strides=[_PATCH] * 2, pads=[3] * 4)
        state = graph("Transpose", graph("Add", patches, self._positions(size)), perm=[0, 2, 3, 1])
        stages, number = [], 0
        for stage, count in enumerate(_BLOCKS):
            for block in range(count):
                # A stage's first block halves the size, and still has the windows of the stage before.
                pools = stage > 0 and block == 0
                window = size if number in _GLOBAL_BLOCKS else _WINDOWS[stage - pools]
                state = self._block(state, f"{_BACKBONE}.blocks.{number}", size, window, stage, pools)
                size, number = size // (1 + pools), number + 1
            stages.append(state)
        return graph.runner(self._pyramid(stages))

    def _positions(self, size: int) -> str:
        graph, weights = self._graph, self._weights
        whole = weights[f"{_BACKBONE}.pos_embed"]
        spread = graph("Resize", whole, "", "", np.array([1, _WIDTHS[0], size, size]), mode="cubic")
        repeats = size // _WINDOWS[0]
        tiled = graph("Tile", weights[f"{_BACKBONE}.pos_embed_window"], np.array([1, 1, repeats, repeats]))
        return graph("Add", spread, tiled)

    def _block(self, state: str, name: str, size: int, window: int, stage: int, pools: bool) -> str:
        graph, width, shrink = self._graph, _WIDTHS[stage], 1 + pools
        seen = self._normed(state, f"{name}.layer_norm1")
        if pools:
            state = self._pooled(self._linear(seen, f"{name}.proj"), size, width)
        across = -(-size // window)
        if extra := across * window - size:
            seen = graph("Pad", seen, np.array([0, 0, 0, 0, 0, extra, extra, 0]))
        windows = self._regrouped(seen, (across, window, across, window), (across**2, window**2, -1))
        parts = (np.split(self._weights[f"{name}.attn.qkv.{part}"], 3) for part in ("weight", "bias"))
        query, key, value = (self._affine(windows, *each) for each in zip(*parts, strict=True))
        if pools:
            query = self._shaped(self._pooled(query, window, width), across**2, -1, width)
        attended = graph.attention(query, key, value, width // _HEAD_WIDTH)
        window, size = window // shrink, size // shrink
        whole = across * window
        attended = self._regrouped(attended, (across, across, window, window), (1, whole, whole, -1))
        if extra:
            attended = graph("Slice", attended, np.array([0, 0]), np.array([size, size]), np.array([1, 2]))
        state = graph("Add", state, self._linear(attended, f"{name}.attn.proj"))
        hidden = self._linear(self._normed(state, f"{name}.layer_norm2"), f"{name}.mlp.proj_in")
        return graph("Add", state, self._linear(graph("Gelu", hidden), f"{name}.mlp.proj_out"))

    def _pyramid(self, stages: list[str]) -> list[str]:
        graph, weights = self._graph, self._weights

        def convolution(name: str) -> tuple[Array, Array]:
            return weights[f"{name}.weight"][:, :, 0, 0], weights[f"{name}.bias"]

        def apply(source: str, weight: Array, bias: Array) -> str:
            return graph("Add", graph("MatMul", source, weight.T), bias)

        levels = []
        for stage in range(2):
            # The decoder's projection of a fine level follows the neck's directly, so the two make one.
            (first, offset), (second, bias) = map(
                convolution, (f"{_NECK}.{3 - stage}", f"mask_decoder.conv_s{stage}")
            )
            levels.append(apply(stages[stage], second @ first, second @ offset + bias))
        middle, coarse = (apply(stages[stage], *convolution(f"{_NECK}.{3 - stage}")) for stage in (2, 3))
        coarse = graph("Resize", coarse, "", np.array([1, 2, 2, 1], np.float32), mode="nearest")
        return [*levels, graph("Add", graph("Add", middle, coarse), weights["no_memory_embedding"])]

    def _regrouped(self, source: str, split: tuple[int, ...], joined: tuple[int, ...]) -> str:
        """Cuts features into windows, or puts windows back together: both swap the two middle axes."""
        swapped = self._graph("Transpose", self._shaped(source, *split, -1), perm=[0, 2, 1, 3, 4])
        return self._shaped(swapped, *joined)

    def _pooled(self, source: str, size: int, width: int) -> str:
        """The largest of each 2 x 2, in squares of this size."""
        quads = self._shaped(source, -1, size // 2, 2, size // 2, 2, width)
        return self._graph("ReduceMax", quads, np.array([2, 4]), keepdims=0)

    def _shaped(self, source: str, *shape: int) -> str:
        return self._graph("Reshape", source, np.array(shape))

    def _normed(self, source: str, name: str) -> str:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph("LayerNormalization", source, weight, bias, epsilon=1e-6)

    def _linear(self, source: str, name: str) -> str:
        return self._affine(source, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def _affine(self, source: str, weight: Array, bias: Array) -> str:
        if self._quantised:
            return self._graph.quantised_linear(source, weight, bias)
        return self._graph("Add", self._graph("MatMul", source, weight.T), bias)
