"""Checks Quadrat's ONNX graphs of SAM 2.1 against Transformers, on a real photograph, with one thread each.

    python tests/benchmarks/sam.py

It needs QUADRAT_TEST_DATA, the weights, and `pip install torch transformers`. Nothing is downloaded.
"""

import os
import time
from pathlib import Path

import numpy as np
import rasterio
import torch
import transformers

from quadrat.features.networks.sam import CHECKPOINT, Cue, Prompt, Sam
from quadrat.features.networks.sam_encoder import SIDE
from quadrat.io.weights import WEIGHTS


class Reference:
    def __init__(self, weights):
        state = {key: torch.tensor(each) for key, each in weights.items()}
        config = transformers.Sam2Config()
        config.mask_decoder_config.dynamic_multimask_via_stability = False
        self._network = transformers.Sam2Model.from_pretrained(None, config=config, state_dict=state).eval()

    def encode(self, picture):
        normalised = (picture - np.float32([0.485, 0.456, 0.406])) / np.float32([0.229, 0.224, 0.225])
        return self._network.get_image_embeddings(torch.from_numpy(normalised).permute(2, 0, 1)[None])

    def masks(self, encoding, prompts, several=True):
        """Transformers counts from the centre of the first pixel, and takes a box apart from the points."""
        points = [[x * SIDE - 0.5, y * SIDE - 0.5] for x, y, cue in prompts if cue <= Cue.INSIDE]
        box = [side * SIDE - 0.5 for x, y, cue in prompts if cue > Cue.INSIDE for side in (x, y)]
        cues = [int(cue) for *_, cue in prompts if cue <= Cue.INSIDE]
        found = self._network(
            image_embeddings=encoding,
            input_points=torch.tensor([[points]]) if points else None,
            input_labels=torch.tensor([[cues]]) if points else None,
            input_boxes=torch.tensor([[box]]) if box else None,
            multimask_output=several,
        )
        return found.pred_masks[0, 0].numpy(), found.iou_scores[0, 0].numpy()


def timed(work, *arguments):
    work(*arguments)
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def trials():
    """Clicks, boxes, and boxes with a click to add and a click to cut away."""
    for x, y in np.random.default_rng(0).uniform(0.1, 0.9, (8, 2)).tolist():
        box = [Prompt(x - 0.06, y - 0.05, Cue.TOP_LEFT), Prompt(x + 0.06, y + 0.05, Cue.BOTTOM_RIGHT)]
        yield from ([Prompt(x, y, Cue.INSIDE)], box)
        yield [*box, Prompt(x, y, Cue.INSIDE), Prompt(x + 0.05, y, Cue.OUTSIDE)]


def every_mask(reference, encoding, prompts):
    parts = zip(*(reference.masks(encoding, prompts, several) for several in (False, True)), strict=True)
    return tuple(map(np.concatenate, parts))


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    with rasterio.open(Path(os.environ["QUADRAT_TEST_DATA"], "data", "loveda_1", "image.tif")) as dataset:
        photograph = np.moveaxis(dataset.read(), 0, -1) / np.float32(255)
    weights, click = WEIGHTS.load(CHECKPOINT), next(trials())
    reference = Reference(weights)
    theirs, their_encoding_time = timed(reference.encode, photograph)
    their_click_time = timed(reference.masks, theirs, click)[1]
    expected = [every_mask(reference, theirs, prompts) for prompts in trials()]
    print("| Encoder | Median IoU with their masks | Least | Largest gap in a score | Encoding | A click |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, quantised in (("32-bit floats", False), ("8-bit integers, as used", True)):
        sam = Sam(weights, quantised)
        ours, encoding_time = timed(sam.encode, photograph)
        click_time, overlaps, gaps = timed(sam.masks, ours, click)[1], [], []
        for prompts, (true_logits, true_scores) in zip(trials(), expected, strict=True):
            logits, scores = sam.masks(ours, prompts)
            own, true = logits > 0, true_logits > 0
            overlaps += list(((own & true).sum(axis=(1, 2)) + 1) / ((own | true).sum(axis=(1, 2)) + 1))
            gaps.append(np.abs(scores - true_scores).max())
        print(
            f"| {name} | {np.median(overlaps):.4f} | {min(overlaps):.4f} | {max(gaps):.4f} "
            f"| {encoding_time:.2f} s, {their_encoding_time / encoding_time:.1f} times as fast "
            f"| {click_time:.3f} s, {their_click_time / click_time:.1f} times as fast |"
        )
