"""A project keeps the reading of its picture that it was labelled on, although a new one would differ."""

from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from image_files import opened
from quadrat.workflow.session.starting import open_project

PICTURES = Path(__file__).parent / "format_2/pictures"


def digest(scene, pixels):
    """A sum that changes if any label's values do, or if labels trade places."""
    return (scene.read_pixels(pixels).values.T * np.arange(len(pixels))).sum(dtype=float) / len(pixels) ** 2


@pytest.mark.parametrize(
    ("name", "count", "in_release"),
    [
        ("collar.jpg", 257, 98.917),
        ("cube.nc", 69, 103.482),
        ("paletted.png", 275, 51.822),
        ("turned.jpg", 275, 101.67),
        ("void.png", 275, 80.075),
    ],
)
def test_labels_keep_their_pixels(name, count, in_release):
    with closing(open_project((PICTURES / name).with_suffix(".quadrat"), read_only=True)) as session:
        pixels = session.labels().pixels
        assert session.scene.read_pixels(pixels).valid.sum() == count
        assert digest(session.scene, pixels) == pytest.approx(in_release, abs=0.001)
    afresh = opened(PICTURES / name)
    is_same = digest(afresh, pixels) == pytest.approx(in_release, abs=0.001)
    assert not (is_same and afresh.read_pixels(pixels).valid.all())
