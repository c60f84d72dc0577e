"""Checks Quadrat's ONNX graphs against the networks' reference implementations, on a real photograph.

    python tests/benchmarks/networks.py

It needs QUADRAT_TEST_DATA, the weights, and `pip install torch timm transformers`. Nothing is downloaded.
"""

import os
import time
from pathlib import Path

import numpy as np
import rasterio
import timm
import torch
import transformers

from quadrat.features.networks.dino import Dino
from quadrat.features.networks.resnet import Resnet
from quadrat.features.resampling import doubled
from quadrat.io.weights import WEIGHTS


def resized(picture, side):
    planes = torch.from_numpy(picture).permute(2, 0, 1)[None]
    return torch.nn.functional.interpolate(planes, size=(side, side), mode="bilinear")


def reference_resnet(state):
    network = timm.create_model("resnet18").eval()
    network.load_state_dict(state)

    def describe(picture):
        stages = network.forward_intermediates(
            resized(picture, len(picture)), indices=[1, 2, 3], stop_early=True, intermediates_only=True
        )
        fine, middle, wide = (each[0].sqrt().permute(1, 2, 0).numpy() for each in stages)
        return np.concatenate([fine, doubled(np.concatenate([middle, doubled(wide)], axis=2))], axis=2)

    return describe


def reference_dino(state):
    """Its patches have 14 pixels a side to Quadrat's 16, so it sees the picture that much smaller."""
    shape = transformers.Dinov2Config(hidden_size=384, num_attention_heads=6, image_size=518, patch_size=14)
    network = transformers.Dinov2Model.from_pretrained(None, config=shape, state_dict=state).eval()

    def describe(picture):
        count = len(picture) // 16
        return (
            network(resized(picture, 14 * count)).last_hidden_state[0, 1:].reshape(count, count, -1).numpy()
        )

    return describe


def timed(describe, picture):
    describe(picture)
    start = time.process_time()
    return describe(picture), time.process_time() - start


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    with rasterio.open(Path(os.environ["QUADRAT_TEST_DATA"], "data", "loveda_1", "image.tif")) as dataset:
        photograph = np.moveaxis(dataset.read(window=((0, 288), (0, 288))), 0, -1) / np.float32(255)
    photograph = (photograph - np.float32([0.485, 0.456, 0.406])) / np.float32([0.229, 0.224, 0.225])
    print("| Network | Mean cosine | Least cosine | Times as fast |\n| --- | --- | --- | --- |")
    for family, reference in ((Resnet, reference_resnet), (Dino, reference_dino)):
        weights = WEIGHTS.load(family.checkpoint)
        ours, own_time = timed(family.build(weights), photograph)
        theirs, their_time = timed(
            reference({key: torch.tensor(each) for key, each in weights.items()}), photograph
        )
        cosines = (ours * theirs).sum(axis=2) / np.linalg.norm(ours, axis=2) / np.linalg.norm(theirs, axis=2)
        speed = their_time / own_time
        print(f"| {family.name} | {cosines.mean():.4f} | {cosines.min():.4f} | {speed:.1f} |")
