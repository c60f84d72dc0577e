"""The mask decoder of SAM 2.1: a transformer in which the prompts and the picture attend to each other."""

from collections.abc import Mapping

import numpy as np

from quadrat.arrays import Array
from quadrat.features.networks.graph import Graph, Runner

_MASKS = 4
_HEADS, _LAYERS, _WIDTH = 8, 2, 256
_FIRST_MASK_TOKEN = 2


def decoder(weights: Mapping[str, Array], places: Array) -> Runner:
    """From the (1, prompts, 256) embedded prompts and the encoder's three outputs, to masks and their scores.

    `places` is the (size, size, 256) embedding of the coarsest features' positions. The masks are
    (4 * size, 4 * size, 4) logits, and the four scores are the IoU that the network expects of each.
    """
    own = {name.removeprefix("mask_decoder."): each for name, each in weights.items()}
    return _Decoder(own).runner(places)


class _Decoder:
    def __init__(self, weights: Mapping[str, Array]) -> None:
        self._weights, self._graph = weights, Graph("prompts", "fine", "middle", "coarse")

    def runner(self, places: Array) -> Runner:
        graph, weights, size = self._graph, self._weights, len(places)
        outputs = np.vstack(
            [weights[f"{name}.weight"] for name in ("obj_score_token", "iou_token", "mask_tokens")]
        )
        image = graph("Add", "coarse", weights["prompt_encoder.no_mask_embed.weight"])
        tokens, image = self._transformed(
            graph("Concat", outputs[None], "prompts", axis=1),
            graph("Reshape", image, np.array([1, -1, _WIDTH])),
            graph("Identity", places.reshape(1, -1, _WIDTH)),
        )
        image = graph("Add", self._doubled(image, "upscale_conv1", size), "middle")
        image = graph("Gelu", self._normed(image, "upscale_layer_norm", 1e-6))
        image = graph("Gelu", graph("Add", self._doubled(image, "upscale_conv2", 2 * size), "fine"))

        def head(token: int, name: str) -> str:
            source = graph("Gather", tokens, np.array(token), axis=1)
            return self._perceptron(source, name, "proj_in", "layers.0", "proj_out")

        filters = [
            head(_FIRST_MASK_TOKEN + mask, f"output_hypernetworks_mlps.{mask}") for mask in range(_MASKS)
        ]
        masks = graph("MatMul", image, graph("Transpose", graph("Concat", *filters, axis=0)))
        scores = graph("Sigmoid", head(1, "iou_prediction_head"))
        return graph.runner([graph("Squeeze", each, np.array([0])) for each in (masks, scores)])

    def _transformed(self, first: str, image: str, places: str) -> tuple[str, str]:
        """The tokens and the image afterwards. The tokens as they `first` were serve as their positions."""
        tokens = first

        def add(left: str, right: str) -> str:
            return self._graph("Add", left, right)

        for layer in range(_LAYERS):
            at = f"transformer.layers.{layer}"
            if layer == 0:
                tokens = self._attended(tokens, tokens, tokens, f"{at}.self_attn")
            else:
                placed = add(tokens, first)
                tokens = add(tokens, self._attended(placed, placed, tokens, f"{at}.self_attn"))
            tokens, keys = self._normed(tokens, f"{at}.layer_norm1"), add(image, places)
            read = self._attended(add(tokens, first), keys, image, f"{at}.cross_attn_token_to_image")
            tokens = self._normed(add(tokens, read), f"{at}.layer_norm2")
            hidden = self._perceptron(tokens, f"{at}.mlp", "proj_in", "proj_out")
            tokens = self._normed(add(tokens, hidden), f"{at}.layer_norm3")
            told = self._attended(keys, add(tokens, first), tokens, f"{at}.cross_attn_image_to_token")
            image = self._normed(add(image, told), f"{at}.layer_norm4")
        name = "transformer.final_attn_token_to_image"
        read = self._attended(add(tokens, first), add(image, places), image, name)
        return self._normed(add(tokens, read), "transformer.layer_norm_final_attn"), image

    def _attended(self, query: str, key: str, value: str, name: str) -> str:
        query, key, value = (
            self._linear(source, f"{name}.{part}_proj")
            for source, part in zip((query, key, value), "qkv", strict=True)
        )
        return self._linear(self._graph.attention(query, key, value, _HEADS), f"{name}.o_proj")

    def _doubled(self, image: str, name: str, size: int) -> str:
        """A transposed convolution of 2 x 2 with a stride of 2, which gives each cell four of its own."""
        graph, kernel = self._graph, self._weights[f"{name}.weight"]
        quads = graph("MatMul", image, kernel.transpose(0, 2, 3, 1).reshape(len(kernel), -1))
        rows = graph("Transpose", graph("Reshape", quads, np.array([size, size, 2, -1])), perm=[0, 2, 1, 3])
        finer = graph("Reshape", rows, np.array([1, 2 * size, 2 * size, -1]))
        return graph("Add", finer, self._weights[f"{name}.bias"])

    def _perceptron(self, source: str, name: str, *layers: str) -> str:
        for layer in layers[:-1]:
            source = self._graph("Relu", self._linear(source, f"{name}.{layer}"))
        return self._linear(source, f"{name}.{layers[-1]}")

    def _normed(self, source: str, name: str, epsilon: float = 1e-5) -> str:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self._graph("LayerNormalization", source, weight, bias, epsilon=epsilon)

    def _linear(self, source: str, name: str) -> str:
        product = self._graph("MatMul", source, self._weights[f"{name}.weight"].T)
        return self._graph("Add", product, self._weights[f"{name}.bias"])
