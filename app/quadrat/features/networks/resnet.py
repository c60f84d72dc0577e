"""ResNet-18 (He and others 2016), as trained on ImageNet by Wightman and others (2021). Apache-2.0."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from quadrat.arrays import Array
from quadrat.features.checkpoint import Checkpoint
from quadrat.features.networks.graph import Graph
from quadrat.features.networks.network import NetworkExtractor
from quadrat.features.resampling import doubled
from quadrat.messages import Message


@dataclass(frozen=True, eq=False)
class Resnet(NetworkExtractor):
    """The square roots of its first three stages."""

    name = "resnet"
    title = Message("fine patterns that a pretrained network sees")
    cost = 0.3
    start = (0.05, 0.17)
    components = 24
    checkpoint = Checkpoint(
        "timm/resnet18.a1_in1k",
        "491b427b45c94c7fb0e78b5474cc919aff584bbf",
        "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
        46_807_446,
    )

    @staticmethod
    def build(weights: Mapping[str, Array]) -> Callable[[Array], Array]:
        graph = Graph("picture")

        def convolved(source: str, convolution: str, norm: str, stride: int = 1) -> str:
            scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + np.float32(1e-5))
            bias = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale
            kernel = weights[f"{convolution}.weight"] * scale[:, None, None, None]
            return graph("Conv", source, kernel, bias, strides=[stride] * 2, pads=[kernel.shape[2] // 2] * 4)

        stem = graph("Relu", convolved("picture", "conv1", "bn1", 2))
        state, stages = graph("MaxPool", stem, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4), []
        for stage in (1, 2, 3):
            for block in (0, 1):
                at, stride = f"layer{stage}.{block}", 2 if stage > 1 and block == 0 else 1
                inner = graph("Relu", convolved(state, f"{at}.conv1", f"{at}.bn1", stride))
                if stride == 2:
                    state = convolved(state, f"{at}.downsample.0", f"{at}.downsample.1", stride)
                state = graph("Relu", graph("Add", state, convolved(inner, f"{at}.conv2", f"{at}.bn2")))
            stages.append(graph("Transpose", graph("Sqrt", state), perm=[0, 2, 3, 1]))
        run = graph.runner(stages)

        def describe(picture: Array) -> Array:
            fine, middle, wide = (
                each[0] for each in run(np.ascontiguousarray(picture.transpose(2, 0, 1)[None]))
            )
            return np.concatenate([fine, doubled(np.concatenate([middle, doubled(wide)], axis=2))], axis=2)

        return describe
