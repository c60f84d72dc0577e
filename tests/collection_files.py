"""Small collections with a known truth."""

import numpy as np
from affine import Affine

from image_files import write_raster
from made_scenes import fields

SIZES = {"north": (60, 70), "south": (45, 90), "east": (50, 40)}


def image_and_truth(name, shift=0.0):
    height, width = SIZES[name]
    truth = np.roll(fields(90, 15, 3), 4 * len(name) + height, axis=1)[:height, :width]
    spectra = np.random.default_rng(0).uniform(500, 3000, (4, 4))
    noise = np.random.default_rng(height).normal(0, 40, (4, height, width))
    return (spectra[:, truth] * (1 + shift) + noise).astype(np.uint16), truth


def write_images(folder, names=("north", "south"), **options):
    """Images side by side in `images`, and their truths in `masks`. Returns the images' paths."""
    paths = []
    for name in names:
        place = {"transform": Affine(10, 0, 500_000 + 2000 * list(SIZES).index(name), 0, -10, 4_000_000)}
        values, truth = image_and_truth(name)
        paths.append(write_raster(folder / "images" / f"{name}.tif", values, **place | options))
        write_raster(folder / "masks" / f"{name}_mask.tif", truth, **place | options)
    return paths
